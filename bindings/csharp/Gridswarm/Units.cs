using System;
using System.Runtime.InteropServices;
using Gridswarm.Interop;

namespace Gridswarm;

/// <summary>Names one unit of a simulation. Ids count up from 0, and are never used twice.</summary>
/// <param name="Value">Its number, as scripts give it.</param>
public readonly record struct UnitId(ulong Value)
{
    /// <summary>The id that no unit has.</summary>
    public static UnitId None => new(ulong.MaxValue);
}

/// <summary>What a unit is doing.</summary>
public enum UnitState : byte
{
    /// <summary>It has no order.</summary>
    Idle = GsUnitState.Idle,
    /// <summary>It stands until it has a path or a place.</summary>
    Waiting = GsUnitState.Waiting,
    /// <summary>It is on its way.</summary>
    Moving = GsUnitState.Moving,
    /// <summary>It stands within range of the enemy that it is after.</summary>
    Engaged = GsUnitState.Engaged,
    /// <summary>It has met its order.</summary>
    Arrived = GsUnitState.Arrived,
    /// <summary>It has given up, and an event has said why.</summary>
    Failed = GsUnitState.Failed,
}

/// <summary>A unit to add. Angles are in degrees from +x towards +y, and rates by the second.</summary>
/// <param name="Position">Where it stands.</param>
/// <param name="Radius">In cells. With 0 it has no body, and passes through others.</param>
/// <param name="Speed">In cells a second.</param>
public readonly record struct Unit(Point Position, double Radius, double Speed)
{
    /// <summary>Units of other teams are its enemies, unless the teams are allies.</summary>
    public uint Team { get; init; }

    /// <summary>The way that it faces.</summary>
    public double Heading { get; init; }

    /// <summary>Options of a mover. Unless they give a size, it is as wide as the body.</summary>
    public Options? Mover { get; init; }

    /// <summary>Any number of the game's own.</summary>
    public ulong Tag { get; init; }

    /// <summary>A lighter body does not push it. 0 stands for 1.</summary>
    public float Mass { get; init; }

    /// <summary>How fast its heading can change. 0 is no limit.</summary>
    public float TurnRate { get; init; }

    /// <summary>How fast its speed can rise. 0 is no limit.</summary>
    public float Acceleration { get; init; }

    /// <summary>Bodies collide only within one group.</summary>
    public uint CollisionGroup { get; init; }

    /// <summary>The number of the grid that it plans on.</summary>
    public uint Grid { get; init; }

    /// <summary>The number of the grid whose walls stop it, if that is another.</summary>
    public uint? CollidesWith { get; init; }

    /// <summary>Whether it holds position, and is never pushed.</summary>
    public bool Hold { get; init; }

    /// <summary>Whether dearer ground slows it.</summary>
    public bool SlowedByWeights { get; init; }
}

/// <summary>How a squad stands at its end.</summary>
public enum Formation : uint
{
    /// <summary>As near to the point as each can.</summary>
    Blob = GsFormation.Blob,
    /// <summary>Side by side.</summary>
    Line = GsFormation.Line,
    /// <summary>In rows and columns.</summary>
    Box = GsFormation.Box,
}

/// <summary>Makes an order an attack-move. Both are gaps between the edges of bodies.</summary>
/// <param name="Notice">A unit turns on an enemy that is this near.</param>
/// <param name="Range">It stands while that enemy is this near.</param>
public readonly record struct Engagement(double Notice, double Range);

/// <summary>An order. Begin with a static method, and add to it by <c>with</c>.</summary>
public readonly struct Order
{
    /// <summary>How the units take on enemies, if they do.</summary>
    public Engagement? Engage { get; init; }

    /// <summary>The points to go by first.</summary>
    public ReadOnlyMemory<Point> Via { get; init; }

    /// <summary>Options of a request and of a goal.</summary>
    public Options? Options { get; init; }

    /// <summary>How a squad stands at its end.</summary>
    public Formation Formation { get; init; }

    /// <summary>The way that a line or a box faces.</summary>
    public Point Facing { get; init; }

    /// <summary>The distance between the members of a line or a box. 0 goes by their bodies.</summary>
    public double Spacing { get; init; }

    /// <summary>Whether the units go round its points for ever.</summary>
    public bool Patrol { get; init; }

    /// <summary>Whether it waits for their earlier orders to end.</summary>
    public bool After { get; init; }

    /// <summary>Whether they wait where it would fail.</summary>
    public bool Persist { get; init; }

    /// <summary>Whether each takes a cell of the goal for itself.</summary>
    public bool Claim { get; init; }

    /// <summary>Whether all go at the speed of the slowest.</summary>
    public bool KeepTogether { get; init; }

    internal GsAim Aim { get; init; }

    internal Point Point { get; init; }

    internal Goal Goal { get; init; }

    internal UnitId Other { get; init; }

    internal double Distance { get; init; }

    /// <summary>To a point.</summary>
    public static Order To(Point point) => new() { Aim = GsAim.Point, Point = point };

    /// <summary>To a goal. <see cref="Options"/> say how near.</summary>
    public static Order To(in Goal goal) => new() { Aim = GsAim.Goal, Goal = goal };

    /// <summary>To within a range of another unit, edge to edge.</summary>
    public static Order Chase(UnitId quarry, double range) => new() { Aim = GsAim.Chase, Other = quarry, Distance = range };

    /// <summary>To a distance from another unit.</summary>
    public static Order Flee(UnitId threat, double distance) => new() { Aim = GsAim.Flee, Other = threat, Distance = distance };
}

/// <summary>What happened to a unit. An order ends in one <see cref="Arrived"/> or one <see cref="Failed"/>, unless another replaces it.</summary>
public enum EventKind : byte
{
    /// <summary>A request for its path was answered, with a status.</summary>
    Answered = GsEventKind.Answered,
    /// <summary>It met its order.</summary>
    Arrived = GsEventKind.Arrived,
    /// <summary>It gave up, with a status.</summary>
    Failed = GsEventKind.Failed,
    /// <summary>Its persistent order would have failed with a status, and waits.</summary>
    Stalled = GsEventKind.Stalled,
    /// <summary>A building put it out of its goal, and it has its order again.</summary>
    Displaced = GsEventKind.Displaced,
    /// <summary>It turned on an enemy.</summary>
    Noticed = GsEventKind.Noticed,
    /// <summary>That enemy came within range.</summary>
    Engaged = GsEventKind.Engaged,
    /// <summary>That enemy is out of range again, or gone.</summary>
    Disengaged = GsEventKind.Disengaged,
    /// <summary>It is after no enemy any more, and goes on with its order.</summary>
    Resumed = GsEventKind.Resumed,
    /// <summary>It took a link.</summary>
    TookLink = GsEventKind.TookLink,
}

/// <summary>Something that happened in a step. Its kind says which other properties count.</summary>
/// <param name="Unit">Whom it happened to.</param>
/// <param name="Enemy">The enemy, or <see cref="UnitId.None"/>.</param>
/// <param name="From">The position that it left by a link.</param>
/// <param name="To">That link's other end.</param>
/// <param name="Kind">What happened.</param>
/// <param name="Status">How its request or its order ended.</param>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct UnitEvent(UnitId Unit, UnitId Enemy, Cell From, Cell To, EventKind Kind, Status Status);
