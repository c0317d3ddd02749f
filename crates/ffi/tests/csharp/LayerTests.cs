// What the C# layer itself promises.
internal static class LayerTests
{
    public static void AFaultIsAnExceptionWithItsStatusAndMessage()
    {
        Sim sim = Corridor();
        var unknown = Throws<SkirmishException>(() => sim.Spawn("Wälker", At(1, 0)));
        Require(unknown.Status == Status.Invalid && unknown.Message.Contains("`Wälker`") && unknown.Message.Contains("`Walker`"));
        Require(Throws<SkirmishException>(() => sim.Spawn(null!, At(1, 0))).Status == Status.BadPointer);
        Require(Throws<SkirmishException>(() => sim.Spawn("Walker", At(1, 0), new SpawnDef())).Status == Status.Invalid);
        sim.Dispose();
        sim.Dispose();
        Require(Throws<SkirmishException>(() => sim.Step(Dt)).Status == Status.Stale);
    }

    public static void ASteadyStepAllocatesNothing()
    {
        using var scenario = Scenario.Load("guardian.ron", WorkshopFiles);
        using Sim sim = scenario.Start(), start = sim.Clone();
        sim.SetPhysics(new Wall());
        int letters = 0;
        long Play()
        {
            sim.CopyFrom(start);
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int tick = 0; tick < 200; tick++)
            {
                sim.BeginStep(Dt);
                sim.SetPoses(sim.Poses());
                sim.FinishStep();
                foreach (SimEvent e in sim.Events())
                {
                    letters += e.Name.Length;
                }
                foreach (ActorState actor in sim.Actors())
                {
                    letters += sim.AnimationLayers(actor.Actor).Count + (int)sim.Attribute(actor.Actor, "Health");
                    sim.SetKey(actor.Actor, "SelfActor", sim.Key(actor.Actor, "SelfActor"));
                }
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        // The first time grows the buffers and learns the names.
        Require(Play() > 0 && Play() == 0 && letters > 0);
    }

    public static void EveryEventOfTheBuiltInScenariosHasItsKindAndName()
    {
        var kinds = new HashSet<EventKind>();
        foreach (string name in new[] { "ambush", "keep", "stealth", "firefight", "village" })
        {
            using var scenario = Scenario.Load(name + ".ron", WorkshopFiles);
            using Sim sim = scenario.Start();
            for (int tick = 0; tick < 200; tick++)
            {
                sim.Step(0.1f);
                Slice<SimEvent> events = sim.Events();
                for (int i = 0; i < events.Count; i++)
                {
                    // The text starts with Rust's name of the kind, and quotes any name.
                    var (e, text) = (events[i], sim.EventText((uint)i));
                    string kind = e.Kind.ToString().StartsWith("Door", StringComparison.Ordinal) ? "Door" : e.Kind.ToString();
                    Require(e.Kind == EventKind.Warning || (text.Split(' ')[0] == kind && text.Contains('"') == (e.Name != "")), text);
                    kinds.Add(e.Kind);
                }
            }
        }
        Require(kinds.Count >= 25, $"only {kinds.Count} kinds");
    }

    public static void TheGamesPhysicsHidesAndItsExceptionsComeOut()
    {
        using Sim sim = Corridor();
        ActorId worker = sim.Spawn("Worker", At(2, 0)), player = sim.Spawn("Player", At(8, 0));
        var wall = new Wall { Blocks = ignored => ignored.Contains(player) ? true : throw new InvalidDataException() };
        sim.SetPhysics(wall);
        sim.Step(Dt);
        Require(!sim.Belief(worker, player).IsSensed);
        sim.SetPhysics(null);
        sim.Step(Dt);
        Require(sim.Belief(worker, player) is { IsSensed: true, Awareness: 1, Position.X: 8 });
        sim.SetPhysics(new Wall { Blocks = _ => throw new NotSupportedException() });
        Throws<NotSupportedException>(() => sim.Step(Dt));
        Require(sim.Clock().Tick == 3);
    }

    public static void UnitysAxesAreAMirrorImage()
    {
        // In Unity, a yaw of 90 degrees faces +X, and this floor faces up.
        UnityEngine.Vector3[] corners = [new(0, 0, 0), new(0, 0, 20), new(20, 0, 0)];
        using var scenery = Scenery.Create();
        scenery.AddTriangles(corners.Select(it => it.ToSkirmish()).ToArray(), UnityAxes.TrianglesFromUnity([0, 1, 2]));
        using var ground = Ground.Bake(Workshop, scenery);
        using var sim = Sim.Create(Workshop, ground);
        ActorId walker = sim.Spawn("Walker", UnityAxes.Mirror(At(2, 3)));
        sim.OrderMove(walker, new UnityEngine.Vector3(12, 0, 3).ToSkirmish());
        Require(sim.Await(EventKind.MoveEnded).Outcome == MoveOutcome.Arrived);
        ActorState state = sim.Actor(walker);
        Require(Math.Abs(UnityAxes.YawToUnity(state.Yaw) - 90) < 2 && Math.Abs(UnityAxes.YawFromUnity(90) - state.Yaw) < 0.04);
        Require(Math.Abs(state.Position.ToUnity().z - 3) < 0.1);
    }

    public static void TheDebuggerRecordsAndDraws()
    {
        using Sim sim = Corridor();
        using var recorder = Recorder.Create("A corridor", 0);
        ActorId worker = sim.Spawn("Worker", At(2, 0));
        sim.Step(Dt);
        ulong digest = sim.Digest();
        recorder.Record(sim);
        Require(sim.Digest() == digest && recorder.ToHtml().TrimEnd().EndsWith("</html>", StringComparison.Ordinal));
        Require(sim.Draw(Overlays.Sight, worker).Count > 0 && sim.Draw(Overlays.Weapons).Count == 0);
        Require(sim.DrawNavmeshes().Count >= 4);
    }

    public static void TheLiveServerGivesItsPage()
    {
        using Sim sim = Corridor();
        using var live = Live.Start("A corridor", 0);
        using var browser = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        Require(live.ShouldStep() && !live.Button("Reset"));
        sim.Step(Dt);
        live.Record(sim);
        Require(browser.GetStringAsync(live.Url()).Result.StartsWith("<!doctype html>", StringComparison.Ordinal));
    }

    private sealed class Wall : IPhysics
    {
        public Func<IgnoredActors, bool> Blocks { get; init; } = _ => false;

        public bool Cast(in Probe probe, IgnoredActors ignored, out float fraction)
        {
            fraction = 0.5f;
            return Blocks(ignored);
        }

        public bool Overlaps(in Probe probe, IgnoredActors ignored) => false;
    }
}
