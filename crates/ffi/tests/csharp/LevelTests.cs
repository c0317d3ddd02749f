// Ground, what changes it, and navmeshes and crowds alone.
internal static class LevelTests
{
    private static SimEvent Walk(Sim sim, ActorId walker, Vec3 goal, EventKind passing)
    {
        TicketId ticket = sim.OrderMove(walker, goal);
        SimEvent passed = sim.Await(passing), end = sim.Await(EventKind.MoveEnded);
        Require(end.Ticket == ticket && end.Outcome == MoveOutcome.Arrived && IsNear(sim.Actor(walker).Position, goal, 0.7f));
        return passed;
    }

    public static void ADoorIsOpenedAndAnObstacleShutsTheWay()
    {
        using Sim sim = Corridor();
        var across = Shape.Box(new Vec3(8, 1, 0), new Vec3(2, 1, 0.1f), MathF.PI / 2);
        FixtureId door = sim.AddDoor(across);
        sim.FinishChanges();
        ActorId walker = sim.Spawn("Walker", At(2, 0));
        Require(Walk(sim, walker, At(14, 0), EventKind.DoorOpened).Fixture == door && sim.Door(door) == DoorState.Open);
        sim.RemoveFixture(door);
        sim.AddObstacle(Shape.Cylinder(new Vec3(8, 1, 0), 2, 2), Channels.All);
        sim.FinishChanges();
        sim.OrderMove(walker, At(2, 0));
        Require(sim.Await(EventKind.MoveEnded).Outcome == MoveOutcome.Partial);
    }

    public static void ALinkCrossesAGap()
    {
        using Sim sim = On((0, 6, 0), (9, 16, 0));
        LinkDef def = LinkDef.Default;
        (def.Kind, def.CustomKind) = (LinkKind.Custom, 7);
        FixtureId link = sim.AddLink(At(5, 0), At(10, 0), def);
        SimEvent crossing = Walk(sim, sim.Spawn("Walker", At(2, 0)), At(14, 0), EventKind.Link);
        Require(crossing is { Link: LinkKind.Custom, Number: 7 } && crossing.Fixture == link && IsNear(crossing.Vector, At(10, 0), 0.2f));
    }

    public static void ALiftCarriesAWalkerUp()
    {
        using Sim sim = On((0, 6, 0), (10, 16, 4));
        using Scenery deck = Slabs((-2, 2, 0));
        PlatformWaypoint[] stops = [new() { Position = At(8, 0) }, new() { Position = new Vec3(8, 4, 0) }];
        PlatformId lift = sim.AddPlatform(deck, stops);
        Require(Walk(sim, sim.Spawn("Walker", At(2, 0)), new Vec3(14, 4, 0), EventKind.Boarded).Platform == lift);
        Require(sim.Platforms()[0] is { Position.Y: 4, OpenStop: 1 });
    }

    public static void GroundLoadsFromNavFilesAndStreams()
    {
        using Scenery scenery = Slabs((0, 16, 0));
        using var baked = Ground.BakeChunk(Workshop, scenery, new Vec3(0, -2, -8), new Vec3(16, 4, 8));
        using Navmesh copy = baked.CopyNavmesh(baked.NavmeshCount() - 1), loaded = Navmesh.Load(copy.Save());
        using Ground chunk = Ground.FromNavmeshes(Workshop, scenery, loaded), empty = Ground.Empty(Workshop);
        using var sim = Sim.Create(Workshop, empty);
        ChunkId id = sim.LoadChunk(chunk);
        ActorId walker = sim.Spawn("Walker", At(2, 0));
        Walk(sim, walker, At(14, 0), EventKind.Spawned);
        sim.UnloadChunk(id);
        sim.Step(Dt);
        Require(sim.Actor(walker).Status == MoveStatus.GroundUnloaded);
    }

    public static void ANavmeshAndACrowdWorkAlone()
    {
        using var scenery = Scenery.Create();
        WorkshopFiles.Add("floor.obj", "v 0 0 0\nv 10 0 0\nv 10 10 0\nv 0 10 0\nf 1 2 3 4\n"u8.ToArray());
        scenery.AddFile("floor.obj", UpAxis.Z, 2, WorkshopFiles);
        using var mesh = Navmesh.Bake(scenery);
        Vec3 start = At(2, -10), goal = At(18, -10);
        mesh.AddObstacle(Shape.Box(new Vec3(10, 1, -10), new Vec3(1, 1, 4)));
        Require(!mesh.Raycast(start, goal).IsBlocked && mesh.Update(100) == 0 && mesh.Raycast(start, goal).IsBlocked);
        Require(mesh.FindPath(start, goal) is { End: PathEnd.Goal, Corners.Count: >= 4 });
        Require(mesh.FindPath(start, At(40, -10)).End == PathEnd.Partial && mesh.FindPath(At(40, 0), goal).End == PathEnd.NoPath);
        Require(mesh.Nearest(At(21, -10), 3) is { IsFound: true, Nearest.X: < 20 } && !mesh.Nearest(At(40, 0), 3).IsFound);

        using var crowd = Crowd.Create(mesh);
        AgentDef def = AgentDef.Default;
        (def.Radius, def.UserData) = (0.4f, 42);
        AgentId agent = crowd.Add(start, def);
        crowd.MoveTo(agent, goal, 0.1f);
        for (int tick = 0; tick < 600 && !crowd.Events().Any(it => it.Kind == AgentEventKind.Arrived); tick++)
        {
            crowd.Step(Dt);
        }
        Require(crowd.Agents()[0] is { Status: MoveStatus.Arrived, UserData: 42 } state && IsNear(state.Position, goal, 0.2f));
    }
}
