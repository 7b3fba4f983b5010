using System;
using Gridswarm.Interop;
using static Gridswarm.Interop.Native;

namespace Gridswarm;

/// <summary>
/// What a unit makes for. The <see cref="Options"/> <c>min</c>, <c>max</c> and <c>sight</c> say how
/// near it must come. Make a goal of a list or a layer once, and keep it.
/// </summary>
public readonly unsafe struct Goal
{
    private readonly GsGoal _goal;

    private Goal(GsGoalKind kind, Cell cell = default, Rect rect = default, Cell[]? cells = null, byte[]? layer = null)
    {
        _goal = new GsGoal { kind = (uint)kind, cell = cell.Native, rect = rect.Native };
        (List, LayerName) = (cells, layer);
    }

    internal Cell[]? List { get; }

    internal byte[]? LayerName { get; }

    /// <summary>One position.</summary>
    public static Goal At(Cell position) => new(GsGoalKind.Cell, position);

    /// <summary>Any cell of a rectangle.</summary>
    public static Goal AnyOf(Rect rect) => new(GsGoalKind.Rect, rect: rect);

    /// <summary>Any cell of a list, which is copied.</summary>
    public static Goal AnyOf(ReadOnlySpan<Cell> cells) => new(GsGoalKind.Cells, cells: cells.ToArray());

    /// <summary>Any cell of the layer that has this name.</summary>
    public static Goal Layer(string name) => new(GsGoalKind.Layer, layer: Utf8(name, nameof(name)).ToArray());

    /// <summary>The same as <see cref="At"/>.</summary>
    public static implicit operator Goal(Cell position) => At(position);

    /// <summary>Its native form, given where <see cref="List"/> and <see cref="LayerName"/> are pinned.</summary>
    internal GsGoal Pinned(Cell* list, byte* layerName) => _goal with
    {
        size = (nuint)sizeof(GsGoal),
        cells = (GsCell*)list,
        cell_count = (nuint)(List?.Length ?? 0),
        layer = layerName,
    };
}

/// <summary>A kind of unit and how to search for it, for one grid and its clones. It never changes.</summary>
public sealed unsafe class Options : IDisposable
{
    private readonly Handle<GsOptions> _handle;

    /// <summary>
    /// Reads options, and adds their kind of unit to the grid if it is new. Peers make the same ones
    /// in the same order, and before preparing.
    /// </summary>
    /// <param name="grid">The grid whose layers and cost maps they name. It is null for options that only a simulation's units and orders take.</param>
    /// <param name="json">An object with the keys of a request file, such as <c>{"size": [2, 2], "max": 1.5}</c>.</param>
    public Options(Grid? grid, string json)
    {
        using var own = grid?.Handle.Change() ?? default;
        GsOptions* made;
        fixed (byte* text = Utf8(json, nameof(json)))
        {
            Check(gs_options_new(own.Pointer, text, &made));
        }
        _handle = new(made, gs_options_free, nameof(Options));
    }

    /// <inheritdoc/>
    public void Dispose() => _handle.Dispose();

    internal static Handle<GsOptions>.Lease Read(Options? options) => options?._handle.Read() ?? default;
}
