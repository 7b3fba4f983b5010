using System;
using Gridswarm.Interop;
using static Gridswarm.Interop.Native;

namespace Gridswarm;

/// <summary>The routes of the last call that it was passed to. Keep one, and it reuses its memory.</summary>
public sealed unsafe class Routes : IDisposable
{
    private readonly Column<Status> _statuses = new();
    private readonly Column<double> _costs = new();
    private readonly Column<ulong> _work = new(), _tags = new();
    private readonly Column<Cell> _targets = new(), _waypoints = new();
    private readonly Column<nuint> _offsets = new();
    private readonly Column<bool> _byLink = new();
    private readonly Column<Ticket> _tickets = new();

    /// <summary>Makes one with no routes.</summary>
    public Routes()
    {
        GsRoutes* made;
        Check(gs_routes_new(&made));
        Handle = new(made, gs_routes_free, nameof(Routes));
    }

    /// <summary>How many routes there are.</summary>
    public int Count => Statuses.Length;

    /// <summary>The status of each route.</summary>
    public ReadOnlySpan<Status> Statuses => _statuses.Items;

    /// <summary>The cost of each route, which is infinite without a path.</summary>
    public ReadOnlySpan<double> Costs => _costs.Items;

    internal Handle<GsRoutes> Handle { get; }

    /// <summary>One route, which holds until these are next filled.</summary>
    public Route this[int index] => (uint)index < Count ? new(this, index) : throw new ArgumentOutOfRangeException(nameof(index));

    /// <summary>Goes through the routes in order, and allocates nothing.</summary>
    public Enumerator GetEnumerator() => new(this);

    /// <inheritdoc/>
    public void Dispose() => Handle.Dispose();

    internal void CopyFrom(GsRoutes* routes)
    {
        var view = new GsRoutesView { size = (nuint)sizeof(GsRoutesView) };
        Check(gs_routes_view(routes, &view));
        _statuses.CopyFrom(view.statuses, view.count);
        _costs.CopyFrom(view.costs, view.count);
        _work.CopyFrom(view.work, view.count);
        _targets.CopyFrom(view.targets, view.count);
        _offsets.CopyFrom(view.offsets, view.count + 1);
        _waypoints.CopyFrom(view.waypoints, view.offsets[view.count]);
        _byLink.CopyFrom(view.by_link, view.offsets[view.count]);
        _tickets.CopyFrom(view.tickets, view.count);
        _tags.CopyFrom(view.tags, view.count);
    }

    /// <summary>The answer to one start: a status, and perhaps a path.</summary>
    public readonly ref struct Route
    {
        private readonly Routes _all;
        private readonly int _index;

        internal Route(Routes all, int index) => (_all, _index) = (all, index);

        /// <summary>How the request ended.</summary>
        public Status Status => _all.Statuses[_index];

        /// <summary>What the path costs. It is infinite without one.</summary>
        public double Cost => _all.Costs[_index];

        /// <summary>The effort spent, which follows time but is the same on every machine.</summary>
        public ulong Work => _all._work.Items[_index];

        /// <summary>The cell of the goal that a found route met.</summary>
        public Cell? Target => Status == Status.Found ? _all._targets.Items[_index] : null;

        /// <summary>The start, each turn and the end. Two in a row lie on a straight or 45° line, or are a link.</summary>
        public ReadOnlySpan<Cell> Waypoints => _all._waypoints.Items[Own];

        /// <summary>For each waypoint, whether the path leaves it by a link.</summary>
        public ReadOnlySpan<bool> ByLink => _all._byLink.Items[Own];

        /// <summary>The ticket of its request, if it is from a queue.</summary>
        public Ticket Ticket => _all._tickets.Items.IsEmpty ? default : _all._tickets.Items[_index];

        /// <summary>The tag of its request, if it is from a queue.</summary>
        public ulong Tag => _all._tags.Items.IsEmpty ? 0 : _all._tags.Items[_index];

        private Range Own => (int)_all._offsets.Items[_index]..(int)_all._offsets.Items[_index + 1];
    }

    /// <summary>What <c>foreach</c> uses.</summary>
    public struct Enumerator
    {
        private readonly Routes _all;
        private int _index;

        internal Enumerator(Routes all) => (_all, _index) = (all, -1);

        /// <summary>The route in hand.</summary>
        public readonly Route Current => _all[_index];

        /// <summary>Moves on, and says whether there was another.</summary>
        public bool MoveNext() => ++_index < _all.Count;
    }
}
