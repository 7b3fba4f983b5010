using System;
using Gridswarm.Interop;
using static Gridswarm.Interop.Native;

namespace Gridswarm;

/// <summary>
/// Grids, a queue and units that step together. Peers that give it the same commands before the same
/// steps have the same <see cref="Digest"/>, in any host. A command that is refused changes nothing.
/// </summary>
public sealed unsafe class Simulation : IDisposable
{
    private readonly Handle<GsSimulation> _handle;
    private UnitEvent[] _events = [];

    /// <summary>Makes one with no units, on a clone of a grid, which is its grid 0.</summary>
    public Simulation(Grid grid) : this(Create(Given(grid, nameof(grid))))
    {
    }

    private Simulation(GsSimulation* made) => _handle = new(made, gs_simulation_free, nameof(Simulation));

    /// <summary>The steps so far.</summary>
    public ulong Steps
    {
        get
        {
            using var game = _handle.Read();
            return Info(game.Pointer).steps;
        }
    }

    /// <summary>How many units there are.</summary>
    public int UnitCount
    {
        get
        {
            using var game = _handle.Read();
            return (int)Info(game.Pointer).units;
        }
    }

    /// <summary>Makes the simulation that any host saved. An index is built again on the solver's threads.</summary>
    public static Simulation Restore(ReadOnlySpan<byte> snapshot, Solver solver)
    {
        using var threads = Given(solver, nameof(solver)).Handle.Change();
        GsSimulation* made;
        fixed (byte* data = snapshot)
        {
            Check(gs_simulation_restore(data, (nuint)snapshot.Length, threads.Pointer, &made));
        }
        return new(made);
    }

    /// <summary>One with exactly the same future, to roll back to. They share what neither changes.</summary>
    public Simulation Clone()
    {
        using var game = _handle.Read();
        GsSimulation* made;
        Check(gs_simulation_clone(game.Pointer, &made));
        return new(made);
    }

    /// <summary>Adds a clone of a grid, such as a team's view of the map.</summary>
    /// <returns>Its number.</returns>
    public uint AddGrid(Grid grid)
    {
        using var game = _handle.Change();
        using var map = Given(grid, nameof(grid)).Handle.Read();
        uint number;
        Check(gs_simulation_add_grid(game.Pointer, map.Pointer, &number));
        return number;
    }

    /// <summary>A clone of one of its grids as that is now, to search on or to read.</summary>
    public Grid CloneGrid(uint number = 0)
    {
        using var game = _handle.Read();
        GsGrid* made;
        Check(gs_simulation_grid(game.Pointer, number, &made));
        return new(made);
    }

    /// <summary>Sets how much time a step is, in the unit of speeds. It is 0.05 at first.</summary>
    public void SetStepTime(double time)
    {
        using var game = _handle.Change();
        Check(gs_simulation_set_step_time(game.Pointer, time));
    }

    /// <summary>
    /// Sets the most work that a step spends on searches. Units then set off a step or more after their
    /// order. With <see cref="Budget.Unlimited"/>, as at first, each has its path at once.
    /// </summary>
    public void SetBudget(ulong budget)
    {
        using var game = _handle.Change();
        Check(gs_simulation_set_budget(game.Pointer, budget));
    }

    /// <summary>Carries out any command.</summary>
    /// <param name="json">A line of a script, such as <c>{"ally": [1, 2]}</c>.</param>
    /// <param name="solver">The threads that build an index.</param>
    /// <returns>The unit that it added, if any.</returns>
    public UnitId? Apply(string json, Solver solver)
    {
        using var game = _handle.Change();
        using var threads = Given(solver, nameof(solver)).Handle.Change();
        UnitId added;
        fixed (byte* text = Utf8(json, nameof(json), stackalloc byte[512]))
        {
            Check(gs_simulation_apply(game.Pointer, threads.Pointer, text, (ulong*)&added));
        }
        return added == UnitId.None ? null : added;
    }

    /// <summary>Adds a unit.</summary>
    public UnitId Add(in Unit unit)
    {
        using var game = _handle.Change();
        using var mover = Options.Read(unit.Mover);
        var given = new GsUnit
        {
            size = (nuint)sizeof(GsUnit),
            position = unit.Position.Native,
            radius = unit.Radius,
            speed = unit.Speed,
            heading = unit.Heading,
            mover = mover.Pointer,
            tag = unit.Tag,
            team = unit.Team,
            mass = unit.Mass,
            turn_rate = unit.TurnRate,
            acceleration = unit.Acceleration,
            collision_group = unit.CollisionGroup,
            grid = unit.Grid,
            collides_with = unit.CollidesWith ?? 0,
            collides_apart = unit.CollidesWith.HasValue,
            hold = unit.Hold,
            slowed_by_weights = unit.SlowedByWeights,
        };
        ulong id;
        Check(gs_simulation_add(game.Pointer, &given, &id));
        return new(id);
    }

    /// <summary>Gives one unit an order.</summary>
    public void Send(UnitId unit, in Order order) => Send(new ReadOnlySpan<UnitId>(&unit, 1), order);

    /// <summary>Gives units an order as a squad.</summary>
    public void Send(ReadOnlySpan<UnitId> units, in Order order)
    {
        using var game = _handle.Change();
        using var chosen = Options.Read(order.Options);
        fixed (UnitId* ids = units)
        fixed (Point* via = order.Via.Span)
        fixed (Cell* list = order.Goal.List)
        fixed (byte* layer = order.Goal.LayerName)
        {
            var goal = order.Goal.Pinned(list, layer);
            var given = new GsOrder
            {
                size = (nuint)sizeof(GsOrder),
                aim = (uint)order.Aim,
                point = order.Point.Native,
                goal = &goal,
                other = order.Other.Value,
                distance = order.Distance,
                via = (GsPoint*)via,
                via_count = (nuint)order.Via.Length,
                options = chosen.Pointer,
                engage = order.Engage.HasValue,
                notice = order.Engage?.Notice ?? 0,
                range = order.Engage?.Range ?? 0,
                formation = (uint)order.Formation,
                facing = order.Facing.Native,
                spacing = order.Spacing,
                patrol = order.Patrol,
                after = order.After,
                persist = order.Persist,
                claim = order.Claim,
                keep_together = order.KeepTogether,
            };
            Check(gs_simulation_send(game.Pointer, (ulong*)ids, (nuint)units.Length, &given));
        }
    }

    /// <summary>Makes units idle.</summary>
    public void Stop(ReadOnlySpan<UnitId> units)
    {
        using var game = _handle.Change();
        fixed (UnitId* ids = units)
        {
            Check(gs_simulation_stop(game.Pointer, (ulong*)ids, (nuint)units.Length));
        }
    }

    /// <summary>Removes units.</summary>
    public void Remove(ReadOnlySpan<UnitId> units)
    {
        using var game = _handle.Change();
        fixed (UnitId* ids = units)
        {
            Check(gs_simulation_remove(game.Pointer, (ulong*)ids, (nuint)units.Length));
        }
    }

    /// <summary>Has units hold position, or releases them.</summary>
    public void Hold(ReadOnlySpan<UnitId> units, bool hold = true)
    {
        using var game = _handle.Change();
        fixed (UnitId* ids = units)
        {
            Check(gs_simulation_hold(game.Pointer, (ulong*)ids, (nuint)units.Length, hold));
        }
    }

    /// <summary>Makes a rectangle of one of its grids solid or open, as a building goes up or comes down.</summary>
    public void FillSolid(Rect rect, bool solid, uint gridNumber = 0)
    {
        using var game = _handle.Change();
        Check(gs_simulation_fill_solid(game.Pointer, gridNumber, rect.Native, solid));
    }

    /// <summary>Moves the units by one step, on the solver's threads.</summary>
    /// <returns>What happened. The next step overwrites it.</returns>
    public ReadOnlySpan<UnitEvent> Step(Solver solver)
    {
        using var game = _handle.Change();
        using var threads = Given(solver, nameof(solver)).Handle.Change();
        Check(gs_simulation_step(game.Pointer, threads.Pointer));
        nuint count = Info(game.Pointer).events;
        if ((int)count > _events.Length)
        {
            _events = new UnitEvent[2 * count];
        }
        fixed (UnitEvent* events = _events)
        {
            Check(gs_simulation_events(game.Pointer, (GsEvent*)events, (nuint)sizeof(UnitEvent), (nuint)_events.Length, &count));
        }
        return _events.AsSpan(0, (int)count);
    }

    /// <summary>Plays a script as <c>gridswarm simulate</c> does: its lines, and then on until the units have come to rest.</summary>
    /// <param name="script">The bytes of its file.</param>
    /// <param name="solver">The threads to play it on.</param>
    /// <param name="mostSteps">It stops after so many, the script's own included.</param>
    public void Play(ReadOnlySpan<byte> script, Solver solver, ulong mostSteps = 72_000)
    {
        using var game = _handle.Change();
        using var threads = Given(solver, nameof(solver)).Handle.Change();
        fixed (byte* text = script)
        {
            Check(gs_simulation_play(game.Pointer, threads.Pointer, text, (nuint)script.Length, mostSteps));
        }
    }

    /// <summary>Fills spans with every unit, in the order of their ids. Each span is empty, or has room for <see cref="UnitCount"/>.</summary>
    /// <param name="ids">Their ids.</param>
    /// <param name="positions">Where they are.</param>
    /// <param name="velocities">In cells a second.</param>
    /// <param name="headings">In degrees from +x towards +y.</param>
    /// <param name="states">What they are doing.</param>
    /// <param name="enemies">The enemy that each is after, or <see cref="UnitId.None"/>.</param>
    /// <param name="tags">The game's own numbers.</param>
    /// <returns>How many units there are.</returns>
    public int ReadUnits(
        Span<UnitId> ids = default, Span<Point> positions = default, Span<Point> velocities = default,
        Span<double> headings = default, Span<UnitState> states = default, Span<UnitId> enemies = default, Span<ulong> tags = default)
    {
        int capacity = int.MaxValue;
        foreach (int length in stackalloc[] { ids.Length, positions.Length, velocities.Length, headings.Length, states.Length, enemies.Length, tags.Length })
        {
            capacity = length == 0 ? capacity : Math.Min(capacity, length);
        }
        using var game = _handle.Read();
        nuint count;
        fixed (void* id = ids, position = positions, velocity = velocities, heading = headings, state = states, enemy = enemies, tag = tags)
        {
            var columns = new GsUnitColumns
            {
                size = (nuint)sizeof(GsUnitColumns),
                capacity = (nuint)capacity,
                ids = (ulong*)id,
                positions = (GsPoint*)position,
                velocities = (GsPoint*)velocity,
                headings = (double*)heading,
                states = (GsUnitState*)state,
                enemies = (ulong*)enemy,
                tags = (ulong*)tag,
            };
            Check(gs_simulation_units(game.Pointer, &columns, &count));
        }
        return (int)count;
    }

    /// <summary>Finds the units whose bodies are at most a distance from a point, in an order that is the same on every peer.</summary>
    /// <returns>How many there are. <paramref name="units"/> gets as many as fit.</returns>
    public int Near(Point point, double distance, Span<UnitId> units)
    {
        using var game = _handle.Read();
        nuint count;
        fixed (UnitId* ids = units)
        {
            Check(gs_simulation_near(game.Pointer, point.Native, distance, (ulong*)ids, (nuint)units.Length, &count));
        }
        return (int)count;
    }

    /// <summary>The enemy whose edge is nearest to a unit's own, if that is within a distance.</summary>
    public UnitId? NearestEnemy(UnitId unit, double distance)
    {
        using var game = _handle.Read();
        UnitId enemy;
        Check(gs_simulation_nearest_enemy(game.Pointer, unit.Value, distance, (ulong*)&enemy));
        return enemy == UnitId.None ? null : enemy;
    }

    /// <summary>A hash for peers to compare, which is cheap enough for every step.</summary>
    public ulong Digest()
    {
        using var game = _handle.Read();
        ulong digest;
        Check(gs_simulation_digest(game.Pointer, &digest));
        return digest;
    }

    /// <summary>
    /// A snapshot, which any host can restore. Saving disturbs nothing, but suspended searches are not
    /// stored: when a peer joins from it, all others apply <c>{"restart": true}</c> before the same step.
    /// </summary>
    public byte[] Save()
    {
        using var game = _handle.Read();
        return Native.Save(bytes => gs_simulation_save(game.Pointer, bytes));
    }

    /// <inheritdoc/>
    public void Dispose() => _handle.Dispose();

    private static GsSimulation* Create(Grid grid)
    {
        using var map = grid.Handle.Read();
        GsSimulation* made;
        Check(gs_simulation_new(map.Pointer, &made));
        return made;
    }

    private static GsSimulationInfo Info(GsSimulation* game)
    {
        var info = new GsSimulationInfo { size = (nuint)sizeof(GsSimulationInfo) };
        Check(gs_simulation_info(game, &info));
        return info;
    }
}
