using System;
using System.Diagnostics.CodeAnalysis;
using Gridswarm.Interop;
using static Gridswarm.Interop.Native;

namespace Gridswarm;

/// <summary>Names one request of one queue, for ever.</summary>
/// <param name="Key">The key that it was submitted with.</param>
/// <param name="Tick">The first tick that could work on it.</param>
/// <param name="Serial">How many came before it with the same key and tick.</param>
public readonly record struct Ticket(ulong Key, ulong Tick, ulong Serial)
{
    internal GsTicket Native => new() { key = Key, tick = Tick, serial = Serial };
}

/// <summary>How far a request has come.</summary>
public enum Progress : byte
{
    /// <summary>No search for it is under way.</summary>
    Waiting = GsProgress.Waiting,
    /// <summary>Its search is suspended until a later tick.</summary>
    Searching = GsProgress.Searching,
    /// <summary>Its routes are ready to be drained.</summary>
    Finished = GsProgress.Finished,
    /// <summary>It was drained, released or replaced.</summary>
    Gone = GsProgress.Gone,
}

/// <summary>How a queue stands.</summary>
/// <param name="Ticks">The ticks so far.</param>
/// <param name="Work">The work spent in them.</param>
/// <param name="LongestWait">The ticks that the oldest pending request has waited.</param>
/// <param name="Pending">Requests without a result, suspended ones included.</param>
/// <param name="Finished">Results that are not yet drained.</param>
/// <param name="Suspended">Searches that are suspended.</param>
public readonly record struct QueueStats(ulong Ticks, ulong Work, ulong LongestWait, int Pending, int Finished, int Suspended);

/// <summary>Answers requests a budget at a time, with the same results on the same ticks on every peer.</summary>
[SuppressMessage("Naming", "CA1711", Justification = "It has this name in every host.")]
public sealed unsafe class RequestQueue : IDisposable
{
    private readonly Handle<GsQueue> _handle;
    private Handle<GsGrid>.Lease[] _leases = [];

    /// <summary>Makes an empty queue. An argument that is 0 has its default.</summary>
    /// <param name="slots">The requests that may be pending, or finished and not yet drained: 65,536.</param>
    /// <param name="ageing">A request's priority rises by 1 for every so many ticks that it waits: never.</param>
    /// <param name="maxSuspended">The searches that may be suspended: 64.</param>
    /// <param name="maxSuspendedBytes">The memory that they may hold: 256 MiB.</param>
    public RequestQueue(uint slots = 0, uint ageing = 0, uint maxSuspended = 0, ulong maxSuspendedBytes = 0)
        : this(Create(new() { slots = slots, ageing = ageing, max_suspended = maxSuspended, max_suspended_bytes = maxSuspendedBytes }))
    {
    }

    private RequestQueue(GsQueue* made) => _handle = new(made, gs_queue_free, nameof(RequestQueue));

    /// <summary>Makes the queue that was saved, with the same tickets.</summary>
    public static RequestQueue Restore(ReadOnlySpan<byte> snapshot)
    {
        GsQueue* made;
        fixed (byte* data = snapshot)
        {
            Check(gs_queue_restore(data, (nuint)snapshot.Length, &made));
        }
        return new(made);
    }

    /// <summary>Gives a request a slot.</summary>
    /// <param name="grid">The grid that it will be searched on.</param>
    /// <param name="starts">Several share one search, and give a route each.</param>
    /// <param name="goal">What they make for.</param>
    /// <param name="options">The kind of unit, and how to search.</param>
    /// <param name="key">Orders requests of one priority and tick, the lowest first. A unit's id makes a good key.</param>
    /// <param name="tag">Any number, which comes back with the routes.</param>
    /// <param name="priority">Higher runs first.</param>
    /// <param name="replace">Whether it first releases every pending request that has its key.</param>
    /// <param name="gridNumber">Which of a tick's grids that is.</param>
    public Ticket Submit(
        Grid grid, ReadOnlySpan<Cell> starts, in Goal goal, Options? options = null,
        ulong key = 0, ulong tag = 0, int priority = GS_DEFAULT_PRIORITY, bool replace = false, uint gridNumber = 0)
    {
        using var queue = _handle.Change();
        using var map = Given(grid, nameof(grid)).Handle.Read();
        using var chosen = Options.Read(options);
        Ticket ticket;
        fixed (Cell* from = starts, list = goal.List)
        fixed (byte* layer = goal.LayerName)
        {
            var target = goal.Pinned(list, layer);
            var submission = new GsSubmission
            {
                size = (nuint)sizeof(GsSubmission),
                starts = (GsCell*)from,
                start_count = (nuint)starts.Length,
                goal = &target,
                options = chosen.Pointer,
                key = key,
                tag = tag,
                priority = priority,
                grid_number = gridNumber,
                replace = replace,
            };
            Check(gs_queue_submit(queue.Pointer, map.Pointer, &submission, (GsTicket*)&ticket));
        }
        return ticket;
    }

    /// <summary>Gives the request of one start a slot. The other arguments are those of a group's.</summary>
    public Ticket Submit(
        Grid grid, Cell start, in Goal goal, Options? options = null,
        ulong key = 0, ulong tag = 0, int priority = GS_DEFAULT_PRIORITY, bool replace = false, uint gridNumber = 0) =>
        Submit(grid, new ReadOnlySpan<Cell>(&start, 1), goal, options, key, tag, priority, replace, gridNumber);

    /// <summary>Works on the pending requests until none is left or the budget is spent. A search that runs out goes on in a later tick.</summary>
    public void Tick(Solver solver, Grid grid, ulong budget) =>
        Tick(solver, System.Runtime.InteropServices.MemoryMarshal.CreateReadOnlySpan(ref grid, 1), budget);

    /// <summary>The same for several grids, which requests name by their numbers.</summary>
    public void Tick(Solver solver, ReadOnlySpan<Grid> grids, ulong budget)
    {
        using var queue = _handle.Change();
        using var threads = Given(solver, nameof(solver)).Handle.Change();
        Array.Resize(ref _leases, Math.Max(_leases.Length, grids.Length));
        Span<IntPtr> pointers = grids.Length <= 64 ? stackalloc IntPtr[64] : new IntPtr[grids.Length];
        try
        {
            for (int number = 0; number < grids.Length; number++)
            {
                _leases[number] = Given(grids[number], nameof(grids)).Handle.Read();
                pointers[number] = (IntPtr)_leases[number].Pointer;
            }
            fixed (IntPtr* all = pointers)
            {
                Check(gs_queue_tick(queue.Pointer, threads.Pointer, (GsGrid**)all, (nuint)grids.Length, budget));
            }
        }
        finally
        {
            Array.ForEach(_leases, static lease => lease.Dispose());
            Array.Clear(_leases, 0, _leases.Length);
        }
    }

    /// <summary>Fills <paramref name="routes"/> with those of every finished request, in the order of delivery, and frees their slots.</summary>
    public void Drain(Routes routes)
    {
        using var queue = _handle.Change();
        using var answers = Given(routes, nameof(routes)).Handle.Change();
        Check(gs_queue_drain(queue.Pointer, answers.Pointer));
        routes.CopyFrom(answers.Pointer);
    }

    /// <summary>How far a request has come.</summary>
    public Progress Poll(Ticket ticket)
    {
        using var queue = _handle.Read();
        GsProgress progress;
        Check(gs_queue_poll(queue.Pointer, ticket.Native, &progress));
        return (Progress)progress;
    }

    /// <summary>Forgets a request, pending or finished, and frees its slot.</summary>
    /// <returns>Whether there was one.</returns>
    public bool Release(Ticket ticket)
    {
        using var queue = _handle.Change();
        var result = gs_queue_release(queue.Pointer, ticket.Native);
        Check(result == GsResult.Stale ? GsResult.Ok : result);
        return result == GsResult.Ok;
    }

    /// <summary>Finishes every pending request as <see cref="Status.Cancelled"/>, as for a change of scene.</summary>
    public void CancelAll()
    {
        using var queue = _handle.Change();
        Check(gs_queue_cancel_all(queue.Pointer));
    }

    /// <summary>Its depth, waiting time and work. This takes time in proportion to the depth.</summary>
    public QueueStats Stats()
    {
        using var queue = _handle.Read();
        var stats = new GsQueueStats { size = (nuint)sizeof(GsQueueStats) };
        Check(gs_queue_stats(queue.Pointer, &stats));
        return new(stats.ticks, stats.work, stats.longest_wait, (int)stats.pending, (int)stats.finished, (int)stats.suspended);
    }

    /// <summary>A queue with exactly the same future, suspended searches included, to roll back to.</summary>
    public RequestQueue Clone()
    {
        using var queue = _handle.Read();
        GsQueue* made;
        Check(gs_queue_clone(queue.Pointer, &made));
        return new(made);
    }

    /// <summary>A hash for peers to compare, which is cheap enough for every tick.</summary>
    public ulong Digest()
    {
        using var queue = _handle.Read();
        ulong digest;
        Check(gs_queue_digest(queue.Pointer, &digest));
        return digest;
    }

    /// <summary>
    /// A snapshot. Saving disturbs nothing, but suspended searches are not stored: when a peer joins
    /// from it, all others call <see cref="RestartSearches"/> between the same two ticks.
    /// </summary>
    public byte[] Save()
    {
        using var queue = _handle.Read();
        return Native.Save(bytes => gs_queue_save(queue.Pointer, bytes));
    }

    /// <summary>Drops every suspended search. Their requests keep their turns and begin again.</summary>
    public void RestartSearches()
    {
        using var queue = _handle.Change();
        Check(gs_queue_restart_searches(queue.Pointer));
    }

    /// <inheritdoc/>
    public void Dispose() => _handle.Dispose();

    private static GsQueue* Create(GsQueueOptions options)
    {
        GsQueue* made;
        options.size = (nuint)sizeof(GsQueueOptions);
        Check(gs_queue_new(&options, &made));
        return made;
    }
}
