// What a game does with actors.
internal static class ActorTests
{
    public static void EachKindOfKeyReadsBack()
    {
        using Sim sim = Corridor();
        ActorId worker = sim.Spawn("Worker", At(2, 0));
        Value Through(string key, Value value)
        {
            sim.SetKey(worker, key, value);
            return sim.Key(worker, key);
        }
        Require(Through("Flag", true).Flag && Through("Count", 7).WholeNumber == 7 && Through("Skill", 2).Number == 2);
        Require(Through("Mood", "Angry").Text == "Angry" && Through("Note", "Übel 😠").Text == "Übel 😠");
        Require(Through("Kin", "Walker").Text == "Walker" && Through("Wish", "Rest").Text == "Rest");
        Require(IsNear(Through("Post", At(1, 2)).Vector, At(1, 2)) && IsNear(Through("Aim", At(1, 2)).Vector, At(1, 2)));
        Require(Through("Friend", worker).Actor == worker && Through("Friend", default).Kind == ValueKind.Unset);
        Require(Throws<SkirmishException>(() => Through("Mood", "Glad")).Status == Status.Invalid);
        Throws<InvalidOperationException>(() => _ = Through("Skill", 0.5f).Flag);
    }

    public static void ADeclaredTaskStartsOutlivesASaveAndIsAborted()
    {
        using Sim sim = Corridor(), other = Corridor();
        ActorId worker = sim.Spawn("Worker", At(2, 0));
        sim.SetKey(worker, "Skill", 0.5f);
        sim.SetCondition(worker, "Carries", true, ("item", "Saw"));
        TicketId ticket = sim.Await(EventKind.TaskStarted).Ticket;
        other.Restore(sim.Save());
        Require(other.RunningTasks().Single() is { Name: "Work" } task && task.Ticket == ticket);
        Require(other.TaskArgument(ticket, "skill").Number == 0.5f && other.TaskArgument(ticket, "tool").Text == "Saw");
        other.SetCondition(worker, "Carries", false);
        Require(other.Await(EventKind.TaskAborted).Ticket == ticket && !other.FinishTask(ticket, true));
        Require(sim.FinishTask(ticket, true));
    }

    public static void TheGameMovesASteeredBodyBetweenTheHalves()
    {
        using Sim sim = Corridor();
        SpawnDef def = SpawnDef.Default;
        def.Team = 5;
        ActorId puppet = sim.Spawn("Puppet", At(2, 0), def);
        sim.OrderMove(puppet, At(9, 1));
        for (int tick = 0; tick < 150; tick++)
        {
            sim.BeginStep(Dt);
            ActorState it = sim.Actor(puppet);
            sim.SetPose(puppet, it.Position + it.WantedVelocity * Dt, it.WantedYaw, it.WantedVelocity);
            sim.FinishStep();
        }
        Require(IsNear(sim.Poses()[0].Position, At(9, 1), 0.7f) && sim.Actor(puppet) is { Team: 5, Archetype: "Puppet" });
    }

    public static void AnAbilityHitsCoolsDownAndAnEffectKills()
    {
        using Sim sim = Corridor();
        ActorId worker = sim.Spawn("Worker", At(4, 1)), player = sim.Spawn("Player", At(4, -0.3f));
        sim.SetWarpTarget(worker, "Target", player);
        Require(sim.TryActivate(worker, "Slash") && !sim.TryActivate(worker, "Slash") && Library.LastError != "");
        SimEvent hit = sim.Await(EventKind.Hit);
        Require(hit.Name == "Slash" && hit.Target == player && sim.Attribute(player, "Health") == 100 - hit.Amount);
        Require(sim.HasTag(worker, "Shared.Status.Swinging") && sim.AnimationLayers(worker).Last() is { Name: "Slash", IsMontage: true });
        Require(sim.TryApplyEffect(player, "Wound", 1, worker, "Shared.SetByCaller.BaseDamage", 1000));
        Require(sim.Await(EventKind.Died).Target == worker && sim.Actor(player) is { IsAlive: false, Health: 0 });
    }

    public static void NoisesAreHeardAndCluesFound()
    {
        using Sim sim = Corridor();
        sim.Spawn("Worker", At(2, 0));
        sim.MakeNoise(At(5, 1), 1);
        Require(sim.Await(EventKind.Sensed) is { Sense: Sense.Hearing, Target: ActorId.None, Position.X: 5 });
        sim.AddNoticeable(At(6, 0), "Clue");
        Require(sim.Await(EventKind.Noticed) is { Name: "Clue", Position.X: 6 });
    }

    public static void ABenchIsUsedAndASquadIsLed()
    {
        using Sim sim = Corridor();
        ActorId idler = sim.Spawn("Idler", At(2, 0)), walker = sim.Spawn("Walker", At(12, 0));
        ObjectId bench = sim.AddObject("Bench", At(7, 0), 0);
        Require(sim.Await(EventKind.Used).SmartObject == bench && sim.Slots()[0] is { IsOccupied: true } slot && slot.User == idler);
        SquadId squad = sim.AddSquad("Party", idler);
        sim.JoinSquad(walker, squad);
        sim.Promote(walker);
        Require(sim.SquadMembers(squad).SequenceEqual([walker, idler]) && sim.Actor(idler).Squad == squad);
    }

    public static void AnEditedFileIsTakenUpAndItsLossesListed()
    {
        using Sim sim = Corridor();
        ActorId worker = sim.Spawn("Worker", At(2, 0));
        sim.SetKey(worker, "Note", "Lost");
        sim.SetKey(worker, "Count", 3);
        string edited = File.ReadAllText("workshop.ron").Replace("\"Note\"", "\"Memo\"");
        WorkshopFiles.Add("edited.ron", System.Text.Encoding.UTF8.GetBytes(edited));
        using var definitions = Definitions.Load("edited.ron", WorkshopFiles);
        Require(sim.Reload(definitions) > 0 && sim.Losses().Contains("Note"));
        Require(sim.Key(worker, "Count").WholeNumber == 3 && sim.Key(worker, "Memo").Text == "");
    }

    public static void HalfStepsRunAScenarioAsWholeOnesDo()
    {
        string timed = "(include: [\"workshop.ron\"], scenario: (level: Field(room: 100), enemies: [(archetype: \"Walker\")], "
            + "fixtures: [Obstacle(shape: Cylinder(base: (2, 0, 2), radius: 0.5, height: 2), from: 0.2, until: 0.5)]))";
        WorkshopFiles.Add("timed.ron", System.Text.Encoding.UTF8.GetBytes(timed));
        using var scenario = Scenario.Load("timed.ron", WorkshopFiles);
        using Sim whole = scenario.Start(), halves = whole.Clone();
        string counts = "";
        for (int tick = 0; tick < 5; tick++)
        {
            whole.Step(0.125f);
            halves.BeginStep(0.125f);
            halves.FinishStep();
            counts += halves.Fixtures().Count;
        }
        Require(counts == "01100" && halves.Digest() == whole.Digest());
    }
}
