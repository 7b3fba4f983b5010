using System;
using Gridswarm.Interop;

namespace Gridswarm;

/// <summary>A cell, or the position of a unit, which is its top-left cell.</summary>
/// <param name="X">The column.</param>
/// <param name="Y">The row.</param>
public readonly record struct Cell(int X, int Y)
{
    internal GsCell Native => new() { x = X, y = Y };
}

/// <summary>A point, in cells: the cell (0, 0) runs from 0 to 1.</summary>
/// <param name="X">Along the columns.</param>
/// <param name="Y">Along the rows.</param>
public readonly record struct Point(double X, double Y)
{
    internal GsPoint Native => new() { x = X, y = Y };
}

/// <summary>A rectangle of cells.</summary>
/// <param name="X">Its first column.</param>
/// <param name="Y">Its first row.</param>
/// <param name="Width">How many columns it has.</param>
/// <param name="Height">How many rows it has.</param>
public readonly record struct Rect(int X, int Y, int Width, int Height)
{
    internal GsRect Native => Width < 0 || Height < 0
        ? throw new GridswarmException(ErrorCode.Refused, $"{this} has a negative side")
        : new() { x = X, y = Y, width = (uint)Width, height = (uint)Height };
}

/// <summary>How a request or an order ended.</summary>
public enum Status : byte
{
    /// <summary>There is a path.</summary>
    Found = GsStatus.Found,
    /// <summary>There is none, and this one comes nearest.</summary>
    Partial = GsStatus.Partial,
    /// <summary>The request makes no sense for its grid.</summary>
    Invalid = GsStatus.Invalid,
    /// <summary>The start or the goal is outside the grid.</summary>
    OutOfBounds = GsStatus.OutOfBounds,
    /// <summary>The unit cannot stand at its start.</summary>
    StartBlocked = GsStatus.StartBlocked,
    /// <summary>A limit on cost, work or nodes stopped the search.</summary>
    OverLimit = GsStatus.OverLimit,
    /// <summary>No path exists.</summary>
    Unreachable = GsStatus.Unreachable,
    /// <summary>It was withdrawn from a queue.</summary>
    Cancelled = GsStatus.Cancelled,
    /// <summary>Edits broke its path twice, and this is the part that can be walked.</summary>
    Stale = GsStatus.Stale,
    /// <summary>Other units are in the way.</summary>
    Blocked = GsStatus.Blocked,
    /// <summary>The unit that it chased or fled was removed.</summary>
    QuarryGone = GsStatus.QuarryGone,
}

/// <summary>The kind of a refusal.</summary>
public enum ErrorCode
{
    /// <summary>A span has the wrong length.</summary>
    Misuse = GsResult.Misuse,
    /// <summary>A value, an option, an edit or a command makes no sense.</summary>
    Refused = GsResult.Refused,
    /// <summary>The unit was removed or never added, or the ticket's request has left the queue.</summary>
    Stale = GsResult.Stale,
    /// <summary>Every slot of the queue is taken.</summary>
    QueueFull = GsResult.QueueFull,
    /// <summary>A file cannot be read, or is no map.</summary>
    File = GsResult.File,
    /// <summary>The bytes are no snapshot of this kind, or are damaged.</summary>
    Snapshot = GsResult.Snapshot,
    /// <summary>The system would not give the memory or the threads.</summary>
    NoResources = GsResult.NoResources,
    /// <summary>A fault in the library. Dispose of what the call was changing.</summary>
    Internal = GsResult.Internal,
}

/// <summary>A call was refused, and changed nothing. A path that is not found is a <see cref="Status"/>.</summary>
public sealed class GridswarmException : Exception
{
    internal GridswarmException(ErrorCode code, string message) : base(message) => Code = code;

    /// <summary>The kind of refusal.</summary>
    public ErrorCode Code { get; }
}

/// <summary>The versions of the native library.</summary>
public static unsafe class Library
{
    /// <summary>The release, such as "0.2.0".</summary>
    public static string Version => Native.Text(Native.gs_version());

    /// <summary>Peers in a lockstep game, and a replay and its player, must agree on this.</summary>
    public static int AlgorithmVersion => (int)Native.gs_algorithm_version();

    /// <summary>The format that snapshots are written in. All earlier ones are read.</summary>
    public static int SnapshotVersion => (int)Native.gs_snapshot_version();
}

/// <summary>Budgets count work and never time, so they do the same on every machine.</summary>
public static class Budget
{
    /// <summary>A budget that runs to the end.</summary>
    public const ulong Unlimited = ulong.MaxValue;
}
