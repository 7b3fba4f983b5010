using System;
using Gridswarm.Interop;
using static Gridswarm.Interop.Native;

namespace Gridswarm;

/// <summary>
/// A rectangle of cells, with its layers, terrain and kinds of unit. Threads may search it at once,
/// but not while one edits it. An edit's rectangle is clipped to the grid.
/// </summary>
public sealed unsafe class Grid : IDisposable
{
    /// <summary>The weight that stands for a solid cell.</summary>
    public const float Solid = float.PositiveInfinity;

    /// <summary>Makes a grid whose top-left cell is (0, 0).</summary>
    /// <param name="width">How many columns it has.</param>
    /// <param name="height">How many rows it has.</param>
    /// <param name="weights">One for each cell, row by row: from 0 to 1,000,000, or <see cref="Solid"/>. Without any, all are 1.</param>
    public Grid(int width, int height, ReadOnlySpan<float> weights = default)
        : this(new Rect(0, 0, width, height), weights)
    {
    }

    /// <summary>Makes a grid whose origin may be negative.</summary>
    /// <param name="bounds">The cells that it covers.</param>
    /// <param name="weights">One for each cell, row by row: from 0 to 1,000,000, or <see cref="Solid"/>. Without any, all are 1.</param>
    public Grid(Rect bounds, ReadOnlySpan<float> weights = default) : this(Create(bounds, weights))
    {
    }

    internal Grid(GsGrid* made) => Handle = new(made, gs_grid_free, nameof(Grid));

    /// <summary>The cells that it covers.</summary>
    public Rect Bounds
    {
        get
        {
            var bounds = Info().bounds;
            return new(bounds.x, bounds.y, (int)bounds.width, (int)bounds.height);
        }
    }

    /// <summary>Rises with every edit.</summary>
    public ulong Revision => Info().revision;

    internal Handle<GsGrid> Handle { get; }

    /// <summary>Reads a map file, in the format that its extension names.</summary>
    /// <param name="path">The file.</param>
    /// <param name="legend">What its symbols mean, such as <c>F=1.5,W=solid</c>.</param>
    public static Grid Load(string path, string? legend = null)
    {
        GsGrid* made;
        fixed (byte* file = Utf8(path, nameof(path)), symbols = legend is null ? default : Utf8(legend, nameof(legend)))
        {
            Check(gs_grid_load(file, symbols, &made));
        }
        return new(made);
    }

    /// <summary>Makes the grid that was saved. An index that was in use is built again on the solver's threads.</summary>
    public static Grid Restore(ReadOnlySpan<byte> snapshot, Solver solver)
    {
        using var threads = Given(solver, nameof(solver)).Handle.Change();
        GsGrid* made;
        fixed (byte* data = snapshot)
        {
            Check(gs_grid_restore(data, (nuint)snapshot.Length, threads.Pointer, &made));
        }
        return new(made);
    }

    /// <summary>A grid that is edited apart from this one. It is cheap: they share what neither changes.</summary>
    public Grid Clone()
    {
        using var grid = Handle.Read();
        GsGrid* made;
        Check(gs_grid_clone(grid.Pointer, &made));
        return new(made);
    }

    /// <summary>Reads the weight of each cell of a rectangle, row by row. Outside the grid it is <see cref="Solid"/>.</summary>
    public void Read(Rect rect, Span<float> weights)
    {
        using var grid = Handle.Read();
        fixed (float* values = weights)
        {
            Check(gs_grid_read(grid.Pointer, rect.Native, values, (nuint)weights.Length));
        }
    }

    /// <summary>Whether a unit can stand at both positions and get from the first to the second. It takes no search.</summary>
    public bool IsConnected(Cell from, Cell to, Options? options = null)
    {
        using var grid = Handle.Read();
        using var chosen = Options.Read(options);
        bool connected;
        Check(gs_grid_connected(grid.Pointer, chosen.Pointer, from.Native, to.Native, &connected));
        return connected;
    }

    /// <summary>Makes any edit.</summary>
    /// <param name="json">A line of a request file, such as <c>{"mark": [5, 5, 1, 1], "layer": "trees"}</c>.</param>
    public void Apply(string json)
    {
        using var grid = Handle.Change();
        fixed (byte* text = Utf8(json, nameof(json)))
        {
            Check(gs_grid_apply(grid.Pointer, text));
        }
    }

    /// <summary>Makes a rectangle solid or open. Its cells keep their weights.</summary>
    public void FillSolid(Rect rect, bool solid)
    {
        using var grid = Handle.Change();
        Check(gs_grid_fill_solid(grid.Pointer, rect.Native, solid));
    }

    /// <summary>Sets the weight of a rectangle, solid cells included.</summary>
    public void FillWeight(Rect rect, float weight)
    {
        using var grid = Handle.Change();
        Check(gs_grid_fill_weight(grid.Pointer, rect.Native, weight));
    }

    /// <summary>Replaces the cells of a rectangle, row by row, by weights or <see cref="Solid"/>.</summary>
    public void Paste(Rect rect, ReadOnlySpan<float> weights)
    {
        using var grid = Handle.Change();
        fixed (float* values = weights)
        {
            Check(gs_grid_paste(grid.Pointer, rect.Native, values, (nuint)weights.Length));
        }
    }

    /// <summary>Sets the height of each cell of a rectangle, row by row.</summary>
    public void PasteHeights(Rect rect, ReadOnlySpan<float> heights)
    {
        using var grid = Handle.Change();
        fixed (float* values = heights)
        {
            Check(gs_grid_paste_heights(grid.Pointer, rect.Native, values, (nuint)heights.Length));
        }
    }

    /// <summary>Sets the value of each cell of a rectangle in a cost map, row by row. The edit <c>paint</c> creates a cost map.</summary>
    public void PasteCosts(string costMap, Rect rect, ReadOnlySpan<float> costs)
    {
        using var grid = Handle.Change();
        fixed (byte* name = Utf8(costMap, nameof(costMap), stackalloc byte[128]))
        fixed (float* values = costs)
        {
            Check(gs_grid_paste_costs(grid.Pointer, name, rect.Native, values, (nuint)costs.Length));
        }
    }

    /// <summary>Builds an index for each kind of unit, which speeds searches up and survives every edit.</summary>
    /// <param name="solver">The threads to build it on.</param>
    /// <param name="options">Those of an index, such as <c>removable</c> and <c>labels</c>.</param>
    public void Prepare(Solver solver, Options? options = null)
    {
        using var grid = Handle.Change();
        using var threads = Given(solver, nameof(solver)).Handle.Change();
        using var chosen = Options.Read(options);
        Check(gs_grid_prepare(grid.Pointer, threads.Pointer, chosen.Pointer));
    }

    /// <summary>Spends up to a budget on the repairs that edits have left in the index. Searches are exact without this, only slower.</summary>
    /// <returns>Whether the index is whole again.</returns>
    public bool MendIndex(Solver solver, ulong budget)
    {
        using var grid = Handle.Change();
        using var threads = Given(solver, nameof(solver)).Handle.Change();
        bool whole;
        Check(gs_grid_mend_index(grid.Pointer, threads.Pointer, budget, &whole));
        return whole;
    }

    /// <summary>A hash for peers to compare, which is cheap enough for every tick.</summary>
    public ulong Digest()
    {
        using var grid = Handle.Read();
        ulong digest;
        Check(gs_grid_digest(grid.Pointer, &digest));
        return digest;
    }

    /// <summary>A snapshot, which any host, machine and later release can restore.</summary>
    public byte[] Save()
    {
        using var grid = Handle.Read();
        return Native.Save(bytes => gs_grid_save(grid.Pointer, bytes));
    }

    /// <inheritdoc/>
    public void Dispose() => Handle.Dispose();

    private static GsGrid* Create(Rect bounds, ReadOnlySpan<float> weights)
    {
        GsGrid* made;
        fixed (float* values = weights)
        {
            Check(gs_grid_new(bounds.Native, values, (nuint)weights.Length, &made));
        }
        return made;
    }

    private GsGridInfo Info()
    {
        using var grid = Handle.Read();
        var info = new GsGridInfo { size = (nuint)sizeof(GsGridInfo) };
        Check(gs_grid_info(grid.Pointer, &info));
        return info;
    }
}
