// Plays the guardian fight with a save in the middle, and then adds a herald whose task is in C#.
// Run it with the path of herald.ron.

using System;
using System.IO;
using Skirmish;

const int TickRate = 30;

using var files = Files.Builtin();
// The herald's file includes the built-in ones, so it must be among them.
files.Add("herald.ron", File.ReadAllBytes(args.Length > 0 ? args[0] : "herald.ron"));
using var scenario = Scenario.Load("guardian.ron", files);
using Sim first = scenario.Start(), second = scenario.Start();

Play(first, seconds: 10);
second.Restore(first.Save());
Play(second, seconds: 10);
// The same as that of `skirmish run guardian --seconds 20`.
Console.WriteLine($"digest {second.Digest():x16}");

using var definitions = Definitions.Load("herald.ron", files);
first.Reload(definitions);
first.Spawn("Herald", new Vec3(3, 0, 3));
Play(first, seconds: 1);

static void Play(Sim sim, int seconds)
{
    for (int tick = 0; tick < seconds * TickRate; tick++)
    {
        sim.Step(1f / TickRate);
        foreach (SimEvent e in sim.Events())
        {
            Handle(sim, e);
        }
        // A game would now draw each actor at its pose, from sim.Poses().
    }
}

static void Handle(Sim sim, SimEvent e)
{
    switch (e.Kind)
    {
        case EventKind.Hit:
            Console.WriteLine($"{e.Time,4:F1} s  {sim.Actor(e.Actor).Number} hits {sim.Actor(e.Target).Number} for {e.Amount:F0}");
            break;
        case EventKind.TaskStarted when e.Name == "Announce":
            ActorId foe = sim.TaskArgument(e.Ticket, "foe").Actor;
            Console.WriteLine($"the herald tells {sim.Actor(foe).Number}: {sim.TaskArgument(e.Ticket, "words").Text}");
            // A longer task keeps the ticket, and finishes in a later tick.
            sim.FinishTask(e.Ticket, succeeded: true);
            break;
        case EventKind.Branch when e.Name == "Announced":
            Console.WriteLine("the herald's tree goes on");
            break;
    }
}
