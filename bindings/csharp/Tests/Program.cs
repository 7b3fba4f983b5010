// The tests of the package. `check` builds them in a project of their own, with the manual's examples.
using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading;
using Gridswarm;

using var solver = new Solver(2);
using var routes = new Routes();
Expect(Library.Version.Length > 0 && Library.AlgorithmVersion >= 3 && Library.SnapshotVersion >= 3 && solver.Threads == 2);
Paths();
Queue();
TypedCommandsAreTheirLines();
AFight();
Misuse();
ARaceIsAnException();
ASteadyTickAllocatesNothing();
Manual.Run();
Console.WriteLine("ok");

static void Expect(bool holds, [CallerLineNumber] int line = 0)
{
    if (!holds)
    {
        throw new InvalidDataException($"line {line}");
    }
}

static T Throws<T>(Action action) where T : Exception
{
    try
    {
        action();
    }
    catch (T error)
    {
        return error;
    }
    throw new InvalidDataException($"no {typeof(T).Name} was thrown");
}

static Grid Yard() => new(new Rect(-1, 0, 5, 3), [1, 1, Grid.Solid, 1, 1, 1, 1, Grid.Solid, 1, 1, 1, 1, 3, 1, 1]);

static Simulation OpenField()
{
    using var grid = new Grid(32, 16);
    var game = new Simulation(grid);
    Expect(game.AddGrid(grid) == 1);
    return game;
}

void Paths()
{
    using var grid = Yard();
    solver.Solve(grid, [new(0, 0), new(1, 0)], [new(2, 0), new(0, 0)], routes);
    Expect(routes.Count == 2 && routes.Costs[0] == 8 && routes.Statuses[1] == Status.StartBlocked);
    Expect(routes[0].Waypoints[1] == new Cell(0, 2) && routes[0].Target == new Cell(2, 0) && routes[0].Work > 0);
    Expect(routes[1].Waypoints.IsEmpty && routes[1].Target is null);

    var gap = new Rect(1, 2, 1, 1);
    grid.Apply("""{"mark": [3, 2, 1, 1], "layer": "örtchen"}""");
    grid.Apply("""{"paint": [0, 0, 1, 1], "cost_map": "threat", "value": 0}""");
    using Options wary = new(grid, """{"pays": {"threat": 2}, "max": 1}"""), goat = new(grid, """{"max_climb": 1}""");
    grid.Prepare(solver);
    grid.FillWeight(gap, 0.5f);
    grid.PasteCosts("threat", gap, [5]);
    grid.PasteHeights(gap, [2]);
    Expect(grid.MendIndex(solver, Budget.Unlimited) && grid.IsConnected(new(0, 0), new(2, 0)) && !grid.IsConnected(new(0, 0), new(2, 0), goat));
    foreach (var goal in new[] { new Cell(3, 2), Goal.AnyOf(new Rect(3, 2, 1, 1)), Goal.AnyOf([new Cell(3, 2)]), Goal.Layer("örtchen") })
    {
        solver.SolveGroup(grid, [new(0, 2), new(-1, 2)], goal, routes, wary);
        Expect(routes.Costs.SequenceEqual([11.5, 12.5]));
    }

    using FlowField towards = solver.FieldTowards(grid, new Cell(1, 2)), from = solver.FieldFrom(grid, new Cell(1, 2));
    Expect(towards.Cost(new(0, 2)) == 0.5 && from.Cost(new(0, 2)) == 1 && towards.Next(new(0, 2)) == new Cell(1, 2) && towards.IsCurrent(grid));
    var table = new double[2];
    solver.Distances(grid, [new(0, 2)], [new(1, 2), new(1, 0)], table);
    Expect(table[0] == 0.5 && double.IsPositiveInfinity(table[1]));
    using Grid clone = grid.Clone(), restored = Grid.Restore(grid.Save(), solver);
    grid.Paste(gap, [Grid.Solid]);
    grid.FillSolid(new(2, 2, 1, 1), true);
    grid.Apply("""{"link": [[0, 0], [3, 0]], "cost": 2}""");
    solver.Solve(grid, [new(0, 0)], [new(2, 0)], routes);
    Expect(routes[0].ByLink.SequenceEqual([true, false, false]) && !towards.IsCurrent(grid));
    Expect(clone.Digest() == restored.Digest() && clone.Digest() != grid.Digest() && grid.Revision == clone.Revision + 3);

    using var loaded = Grid.Load(Path.Combine(args[0], "forest.map"), "F=2.5");
    var weights = new float[2];
    loaded.Read(new(1, 0, 1, 2), weights);
    Expect(weights[0] == 2.5f && weights[1] == Grid.Solid && loaded.Bounds == new Rect(0, 0, 3, 2));
}

void Queue()
{
    using Grid small = Yard(), open = new(24, 24);
    using var slow = new Options(open, """{"algorithm": "dijkstra"}""");
    using var queue = new RequestQueue(slots: 2);
    var trip = queue.Submit(open, new Cell(0, 0), new Cell(23, 0), slow, key: 7, tag: 70, priority: 1, gridNumber: 1);
    var squad = queue.Submit(small, [new(0, 0), new(0, 1)], new Cell(0, 2));
    Expect(Throws<GridswarmException>(() => queue.Submit(small, new Cell(0, 0), new Cell(0, 1))).Code == ErrorCode.QueueFull);
    queue.Tick(solver, [small, open], 300);
    Expect(queue.Poll(trip) == Progress.Searching && queue.Poll(squad) == Progress.Finished && queue.Stats() is { Ticks: 1, Pending: 1, Finished: 1, Suspended: 1 });
    using RequestQueue clone = queue.Clone(), restored = RequestQueue.Restore(queue.Save());
    Expect(clone.Digest() == queue.Digest() && restored.Digest() != queue.Digest());
    clone.RestartSearches();
    Expect(clone.Digest() == restored.Digest() && clone.Release(squad) && !clone.Release(squad));
    clone.CancelAll();
    clone.Drain(routes);
    Expect(routes.Statuses is [Status.Cancelled]);
    queue.Tick(solver, [small, open], Budget.Unlimited);
    queue.Drain(routes);
    Expect(routes.Costs.SequenceEqual([2.0, 1, 23]) && routes[2].Ticket == trip && routes[2].Tag == 70 && trip.Key == 7);
}

void TypedCommandsAreTheirLines()
{
    using Simulation typed = OpenField(), written = OpenField();
    using Options relaxed = new(null, """{"corners": "relaxed"}"""), beside = new(null, """{"max": 1.5}""");
    UnitId first = new(0), second = new(1);
    var tank = new Unit(new(9.5, 9.5), 0.7, 3) { Heading = 90, Mover = relaxed, Tag = 77, Team = 2, Mass = 5, TurnRate = 120, Acceleration = 8 };
    (Action, string)[] commands =
    [
        (() => typed.Add(new(new(2.5, 2.5), 0.4, 4)), """{"add": [2.5, 2.5]}"""),
        (() => typed.Add(new(new(2.5, 4.5), 0.4, 4)), """{"add": [2.5, 4.5]}"""),
        (() => typed.Add(tank with { CollisionGroup = 3, Grid = 1, CollidesWith = 0, Hold = true, SlowedByWeights = true }), """
            {"add": [9.5, 9.5], "radius": 0.7, "speed": 3, "heading": 90, "corners": "relaxed", "tag": 77, "team": 2, "mass": 5,
             "turn_rate": 120, "acceleration": 8, "collision_group": 3, "grid": 1, "collides_with": 0, "hold": true, "slowed_by_weights": true}
            """),
        (() => typed.Send([first, second], Order.To(new Point(20, 8)) with { Via = new Point[] { new(10, 2) }, Patrol = true, Engage = new(8, 0.5) }),
            """{"send": [0, 1], "to": [20, 8], "via": [[10, 2]], "patrol": true, "engage": {"notice": 8, "range": 0.5}}"""),
        (() => typed.Send([first, second], Order.To(new Point(20, 8)) with { Formation = Formation.Box, Facing = new(0, 1), Spacing = 2, KeepTogether = true }),
            """{"send": [0, 1], "to": [20, 8], "formation": "box", "facing": [0, 1], "spacing": 2, "keep_together": true}"""),
        (() => typed.Send(first, Order.To(Goal.AnyOf([new Cell(20, 2)])) with { Options = beside, Persist = true, After = true, Claim = true }),
            """{"send": [0], "goal": {"cells": [[20, 2]], "max": 1.5}, "persist": true, "after": true, "claim": true}"""),
        (() => typed.Send(first, Order.Chase(second, 0.3)), """{"send": [0], "chase": 1, "range": 0.3}"""),
        (() => typed.Send(second, Order.Flee(first, 6)), """{"send": [1], "flee": 0, "distance": 6}"""),
        (() => typed.Stop([first]), """{"stop": [0]}"""),
        (() => typed.Hold([first]), """{"hold": [0]}"""),
        (() => typed.FillSolid(new(5, 5, 2, 2), true, 1), """{"block": [5, 5, 2, 2], "grid": 1}"""),
        (() => typed.Remove([first]), """{"remove": [0]}"""),
    ];
    foreach (var (call, line) in commands)
    {
        ulong before = typed.Digest();
        call();
        Expect(written.Apply(line, solver).HasValue == line.Contains("add"));
        Expect(typed.Digest() == written.Digest() && typed.Digest() != before);
    }
    using var view = typed.CloneGrid(1);
    Expect(view.Revision == 1);
}

UnitEvent Await(Simulation game, EventKind kind)
{
    while (game.Steps < 400)
    {
        foreach (var happened in game.Step(solver))
        {
            if (happened.Kind == kind)
            {
                return happened;
            }
        }
    }
    throw new InvalidDataException($"no event of the kind {kind} came");
}

void AFight()
{
    using var game = OpenField();
    game.SetStepTime(0.1);
    game.SetBudget(5000);
    game.Apply("""{"link": [[2, 2], [3, 8]], "cost": 1}""", solver);
    UnitId hero = game.Add(new(new(2.5, 2.5), 0.4, 4)), foe = game.Add(new(new(12.5, 8.5), 0.4, 4) { Team = 1, Tag = 9 });
    game.Send(hero, Order.To(new Point(16.5, 8.5)) with { Engage = new(4, 1) });
    Expect(Await(game, EventKind.TookLink) is { From: (2, 2), To: (3, 8) } hop && hop.Enemy == UnitId.None);
    Expect(Await(game, EventKind.Engaged).Enemy == foe && game.NearestEnemy(foe, 2) == hero && game.NearestEnemy(foe, 0) is null);
    var (ids, enemies, positions, states, tags) = (new UnitId[3], new UnitId[2], new Point[2], new UnitState[2], new ulong[2]);
    Expect(game.ReadUnits(ids, positions, states: states, enemies: enemies, tags: tags) == 2 && game.Near(positions[1], 5, ids.AsSpan(2)) == 2);
    Expect(ids[1] == foe && enemies[0] == foe && positions[1] == new Point(12.5, 8.5) && states[0] == UnitState.Engaged && tags[1] == 9);
    game.Remove([foe]);
    using Simulation clone = game.Clone(), restored = Simulation.Restore(game.Save(), solver);
    foreach (var peer in new[] { game, clone, restored })
    {
        Expect(Await(peer, EventKind.Arrived).Unit == hero && peer.Digest() == game.Digest() && peer.UnitCount == 1);
    }
    game.FillSolid(new(20, 0, 1, 16), true);
    game.Send(hero, Order.To(new Point(30, 8)));
    Expect(Await(game, EventKind.Failed).Status == Status.Unreachable);
}

void Misuse()
{
    var (grid, game) = (Yard(), OpenField());
    game.Add(new(new(1, 1), 0.4, 4));
    game.Add(new(new(3, 3), 0.4, 4));
    (ErrorCode, string, Action)[] refusals =
    [
        (ErrorCode.Misuse, "2 values", () => new Grid(3, 3, [1, 1]).Dispose()),
        (ErrorCode.Refused, "negative", () => new Grid(-3, 3).Dispose()),
        (ErrorCode.Misuse, "goals", () => solver.Solve(grid, [default], [], routes)),
        (ErrorCode.Refused, "cölour", () => new Options(grid, """{"cölour": 1}""").Dispose()),
        (ErrorCode.File, "nowhere.map", () => Grid.Load("nowhere.map")),
        (ErrorCode.Snapshot, "holds a grid", () => Simulation.Restore(grid.Save(), solver)),
        (ErrorCode.Stale, "9", () => game.Stop([new(9)])),
        (ErrorCode.Misuse, "room for 1", () => game.ReadUnits(new UnitId[2], new Point[1])),
    ];
    foreach (var (code, words, call) in refusals)
    {
        Expect(Throws<GridswarmException>(call) is var error && error.Code == code && error.Message.Contains(words));
    }
    Throws<ArgumentException>(() => grid.Apply("{}\0"));
    Throws<ArgumentNullException>(() => solver.Solve(null, [], [], routes));
    Throws<ArgumentOutOfRangeException>(() => _ = routes[99].Cost);
    grid.Dispose();
    grid.Dispose();
    Expect(Throws<ObjectDisposedException>(() => solver.Solve(grid, [], [], routes)).ObjectName == nameof(Grid));
    // The game is left to its finalizer, and the solver is free again after each refusal.
    game.Step(solver);
}

void ARaceIsAnException()
{
    using var grid = new Grid(64, 64);
    using var over = new ManualResetEventSlim();
    var editor = new Thread(() =>
    {
        for (bool solid = false; !over.IsSet; solid = !solid)
        {
            try
            {
                grid.FillSolid(new(0, 0, 64, 64), solid);
            }
            catch (InvalidOperationException)
            {
            }
        }
    });
    editor.Start();
    var refusal = Throws<InvalidOperationException>(() =>
    {
        while (true)
        {
            grid.Digest();
        }
    });
    over.Set();
    editor.Join();
    Expect(refusal.Message.Contains("Another thread") && grid.Digest() != 0);
}

void ASteadyTickAllocatesNothing()
{
    using var game = OpenField();
    using var grid = game.CloneGrid();
    using var queue = new RequestQueue();
    var (positions, squad, starts) = (new Point[9], new UnitId[1], new Cell[1]);
    long Tick()
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        squad[0] = game.Add(new(new(2.5, 2.5), 0.4, 4));
        game.Send(squad, Order.To(new Point(9, 9)) with { Engage = new(4, 1) });
        game.Apply("""{"ally": [1, 2]}""", solver);
        Expect(!game.Step(solver).IsEmpty && game.ReadUnits(positions: positions) == 1 && game.Digest() != 0);
        game.Remove(squad);
        solver.Solve(grid, starts, starts, routes);
        queue.Submit(grid, starts[0], new Cell(9, 9));
        queue.Tick(solver, grid, Budget.Unlimited);
        queue.Drain(routes);
        foreach (var route in routes)
        {
            Expect(route.Waypoints.Length == 2);
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
    Expect(Tick() > 0);
    Tick();
    Expect(Tick() + Tick() + Tick() == 0);
}
