using System.Reflection;
using System.Runtime.CompilerServices;

// Each public method of the classes named in Main is a test.
internal static class Checks
{
    internal const float Dt = 1f / 30;

    internal static readonly Files WorkshopFiles = Files.Builtin();
    internal static readonly Definitions Workshop = LoadWorkshop();

    private static int Main()
    {
        Type[] classes = [typeof(LayerTests), typeof(ActorTests), typeof(LevelTests)];
        var tests = classes.SelectMany(it => it.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToList();
        int failures = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException fault)
            {
                Console.Error.WriteLine($"{test.Name}: {fault.InnerException}");
                failures++;
            }
        }
        Console.WriteLine($"{tests.Count - failures} of {tests.Count} C# tests passed");
        return failures == 0 && tests.Count > 0 ? 0 : 1;
    }

    private static Definitions LoadWorkshop()
    {
        WorkshopFiles.Add("workshop.ron", File.ReadAllBytes("workshop.ron"));
        return Definitions.Load("workshop.ron", WorkshopFiles);
    }

    internal static void Require(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException(what);
        }
    }

    internal static T Throws<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T fault)
        {
            return fault;
        }
        throw new InvalidDataException("Nothing was thrown.");
    }

    internal static Vec3 At(float x, float z) => new(x, 0, z);

    internal static bool IsNear(Vec3 a, Vec3 b, float within = 0.01f) =>
        new System.Numerics.Vector3(a.X - b.X, a.Y - b.Y, a.Z - b.Z).Length() <= within;

    // Slabs 4 m deep, each from one X to another at a height.
    internal static Scenery Slabs(params (float From, float To, float Top)[] slabs)
    {
        var scenery = Scenery.Create();
        foreach (var (from, to, top) in slabs)
        {
            scenery.AddBox(new Vec3(from, top - 0.2f, -2), new Vec3(to, top, 2));
        }
        return scenery;
    }

    internal static Sim On(params (float From, float To, float Top)[] slabs)
    {
        using var scenery = Slabs(slabs);
        using var ground = Ground.Bake(Workshop, scenery);
        return Sim.Create(Workshop, ground);
    }

    internal static Sim Corridor() => On((0, 16, 0));

    // Steps until an event of this kind.
    internal static SimEvent Await(this Sim sim, EventKind kind)
    {
        for (int tick = 0; tick < 900; tick++)
        {
            sim.Step(Dt);
            foreach (SimEvent e in sim.Events())
            {
                if (e.Kind == kind)
                {
                    return e;
                }
            }
        }
        throw new TimeoutException($"No {kind} in 30 s.");
    }
}
