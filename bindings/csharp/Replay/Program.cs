// Plays a script of `gridswarm simulate`, and prints its digest last.
// A MAP that ends in .snapshot is a simulation to go on from, which any host may have saved.
using System;
using System.IO;
using Gridswarm;

int threads = 0;
if (args.Length is < 2 or > 4 || (args.Length > 2 && !(int.TryParse(args[2], out threads) && threads >= 0)))
{
    Console.Error.WriteLine("usage: replay MAP SCRIPT [THREADS [SNAPSHOT_OUT]]");
    return 2;
}
try
{
    using var solver = new Solver(threads);
    using var game = Begin(args[0], solver);
    game.Play(File.ReadAllBytes(args[1]), solver);
    if (args.Length > 3)
    {
        using var file = new FileStream(args[3], FileMode.CreateNew);
        file.Write(game.Save());
    }
    Console.WriteLine($"{game.UnitCount} units after {game.Steps} steps\n{game.Digest():x16}");
    return 0;
}
catch (Exception error) when (error is GridswarmException or IOException or UnauthorizedAccessException)
{
    Console.Error.WriteLine($"error: {error.Message}");
    return 2;
}

static Simulation Begin(string path, Solver solver)
{
    if (Path.GetExtension(path) == ".snapshot")
    {
        return Simulation.Restore(File.ReadAllBytes(path), solver);
    }
    using var grid = Grid.Load(path);
    return new Simulation(grid);
}
