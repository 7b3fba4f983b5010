using System;
using Gridswarm.Interop;
using static Gridswarm.Interop.Native;

namespace Gridswarm;

/// <summary>
/// Threads, and the memory that they search in. Keep one. No answer depends on its number of
/// threads, which have ended when <see cref="Dispose"/> returns.
/// </summary>
public sealed unsafe class Solver : IDisposable
{
    /// <summary>Starts the threads.</summary>
    /// <param name="threads">How many work, the calling one included. 0 means one a core.</param>
    public Solver(int threads = 0)
    {
        GsSolver* made;
        uint started;
        Check(gs_solver_new(threads < 0 ? throw new ArgumentOutOfRangeException(nameof(threads)) : (uint)threads, &made));
        Handle = new(made, gs_solver_free, nameof(Solver));
        Check(gs_solver_threads(made, &started));
        Threads = (int)started;
    }

    /// <summary>How many threads it works on.</summary>
    public int Threads { get; }

    internal Handle<GsSolver> Handle { get; }

    /// <summary>Fills <paramref name="routes"/> with a path from each start to the goal beside it, in parallel.</summary>
    public void Solve(Grid grid, ReadOnlySpan<Cell> starts, ReadOnlySpan<Cell> goals, Routes routes, Options? options = null)
    {
        if (starts.Length != goals.Length)
        {
            throw new GridswarmException(ErrorCode.Misuse, $"{goals.Length} goals were given for {starts.Length} starts");
        }
        using var solver = Handle.Change();
        using var map = Given(grid, nameof(grid)).Handle.Read();
        using var chosen = Options.Read(options);
        using var answers = Given(routes, nameof(routes)).Handle.Change();
        fixed (Cell* from = starts, to = goals)
        {
            Check(gs_solve(solver.Pointer, map.Pointer, chosen.Pointer, (GsCell*)from, (GsCell*)to, (nuint)starts.Length, answers.Pointer));
        }
        routes.CopyFrom(answers.Pointer);
    }

    /// <summary>Fills <paramref name="routes"/> with a path from each start to one goal, by a search that they share.</summary>
    public void SolveGroup(Grid grid, ReadOnlySpan<Cell> starts, in Goal goal, Routes routes, Options? options = null)
    {
        using var solver = Handle.Change();
        using var map = Given(grid, nameof(grid)).Handle.Read();
        using var chosen = Options.Read(options);
        using var answers = Given(routes, nameof(routes)).Handle.Change();
        fixed (Cell* from = starts, list = goal.List)
        fixed (byte* layer = goal.LayerName)
        {
            var target = goal.Pinned(list, layer);
            Check(gs_solve_group(solver.Pointer, map.Pointer, chosen.Pointer, (GsCell*)from, (nuint)starts.Length, &target, answers.Pointer));
        }
        routes.CopyFrom(answers.Pointer);
    }

    /// <summary>
    /// Fills <paramref name="costs"/> with what the cheapest path from each source to each target costs, a
    /// row a source. It is infinite without a path.
    /// </summary>
    public void Distances(Grid grid, ReadOnlySpan<Cell> sources, ReadOnlySpan<Cell> targets, Span<double> costs, Options? options = null)
    {
        using var solver = Handle.Change();
        using var map = Given(grid, nameof(grid)).Handle.Read();
        using var chosen = Options.Read(options);
        fixed (Cell* from = sources, to = targets)
        fixed (double* table = costs)
        {
            Check(gs_distances(solver.Pointer, map.Pointer, chosen.Pointer, (GsCell*)from, (nuint)sources.Length, (GsCell*)to, (nuint)targets.Length, table, (nuint)costs.Length));
        }
    }

    /// <summary>The cheapest way from every position to a goal. The option <c>max_cost</c> leaves out all that costs more.</summary>
    public FlowField FieldTowards(Grid grid, in Goal goal, Options? options = null) => Field(grid, goal, options, outwards: false);

    /// <summary>The cheapest way from a source to every position. With the option <c>max_cost</c>, it is a unit's movement range.</summary>
    public FlowField FieldFrom(Grid grid, in Goal source, Options? options = null) => Field(grid, source, options, outwards: true);

    /// <inheritdoc/>
    public void Dispose() => Handle.Dispose();

    private FlowField Field(Grid grid, in Goal source, Options? options, bool outwards)
    {
        using var solver = Handle.Change();
        using var map = Given(grid, nameof(grid)).Handle.Read();
        using var chosen = Options.Read(options);
        GsField* made;
        fixed (Cell* list = source.List)
        fixed (byte* layer = source.LayerName)
        {
            var target = source.Pinned(list, layer);
            Check(gs_field_new(solver.Pointer, map.Pointer, chosen.Pointer, &target, outwards, &made));
        }
        return new(made);
    }
}

/// <summary>The cheapest cost between a source and every position, and the way. It never changes, so threads may share it.</summary>
public sealed unsafe class FlowField : IDisposable
{
    private readonly Handle<GsField> _handle;

    internal FlowField(GsField* made) => _handle = new(made, gs_field_free, nameof(FlowField));

    /// <summary>What the cheapest path costs. It is infinite if there is none.</summary>
    public double Cost(Cell position)
    {
        double cost;
        Read(new(&position, 1), new(&cost, 1), default);
        return cost;
    }

    /// <summary>The position that is one move nearer to the source. It is the same one on the source, and without a path.</summary>
    public Cell Next(Cell position)
    {
        Cell next;
        Read(new(&position, 1), default, new(&next, 1));
        return next;
    }

    /// <summary>Gives <see cref="Cost"/> and <see cref="Next"/> for many positions. Either output may be empty.</summary>
    public void Read(ReadOnlySpan<Cell> positions, Span<double> costs, Span<Cell> next)
    {
        if ((!costs.IsEmpty && costs.Length != positions.Length) || (!next.IsEmpty && next.Length != positions.Length) || positions.Overlaps(next))
        {
            throw new GridswarmException(ErrorCode.Misuse, "an output is as long as the positions, and apart from them");
        }
        using var field = _handle.Read();
        fixed (Cell* at = positions, nearer = next)
        fixed (double* values = costs)
        {
            Check(gs_field_read(field.Pointer, (GsCell*)at, (nuint)positions.Length, values, (GsCell*)nearer));
        }
    }

    /// <summary>Whether no edit to the grid that it was computed on can have changed it.</summary>
    public bool IsCurrent(Grid grid)
    {
        using var field = _handle.Read();
        using var map = Given(grid, nameof(grid)).Handle.Read();
        bool current;
        Check(gs_field_is_current(field.Pointer, map.Pointer, &current));
        return current;
    }

    /// <inheritdoc/>
    public void Dispose() => _handle.Dispose();
}
