using System.Runtime.InteropServices;

static class Checks
{
    static readonly Vector3 Meadow = new(80, 6.6f, 170);

    public static void Run(string pack)
    {
        foreach (var check in new[] { EditsShowAtOnce, WrongCallsThrow, OnlyAColumnThatIsLeftOutIsAbsent, ContactsStartFromTheDefaults, AWarmFrameMakesNoGarbage,
            Casts.TheFrameLoopCastsBesideContacts, Casts.WidthsAndCrossingsAgreeInEveryForm, Casts.WarmCastsMakeNoGarbage,
            Responses.OnlyAHitThatIsGivenAStrengthLands, Responses.TheFordIsWadedAndADrizzleHasAnAmount,
            Saves.ASaveComesBackFromBytesAndFromAFile, Saves.AClientFollowsDeltasInOrder,
            Saves.AReplayedShotIsNotHeardTwiceAndARestoredLoopKeepsItsWalkers })
        {
            using var world = World.Open(pack);
            check(world);
        }
        AMappedPackAnswers(pack);
        Frames.AWideWheelHasABlendATrackAndATyreOfItsOwn();
        Frames.BodiesKnockAndScrapeWithinABudget();
        UnitysArraysBake();
        AHitFromABareNewNamesNoTriangle();
        Console.WriteLine("the C# checks pass");
    }

    public static void Equal<T>(T expected, T found)
    {
        if (!Equals(expected, found)) throw new Exception($"expected {expected}, found {found}");
    }

    public static T Throws<T>(Action call) where T : Exception
    {
        try { call(); } catch (T thrown) { return thrown; }
        throw new Exception($"no {typeof(T)}");
    }

    static string At(World world, Vector3 position, ColliderId collider = 0) =>
        world.SurfaceName(world.Answer(new Hit(position, collider)).Surface);

    static void EditsShowAtOnce(World world)
    {
        var (grass, snow) = (world.Surface("grass"), world.Surface("snow"));
        Equal(1f, world.UnitsPerMetre());
        Equal("Grass", world.SurfaceText(grass, world.Key("audio_switch")));
        Equal(null, world.SurfaceText(grass, world.Key("noise")));
        Equal(1.4, world.SurfaceNumbers(grass, world.Key("tyre_curve"))[1]);
        Equal(0.9, world.EffectNumber(world.Effect("splash"), world.Key("noise"), 0));
        Equal(14u, world.EffectInfo(world.Effect("splash")).DustCount);
        using var reader = world.Clone();
        using var shared = SharedWorld.Create(world);
        var patch = world.AddSphere(snow, Meadow, 1, []);
        Equal("snow", At(world, Meadow));
        world.RemovePatch(patch);
        world.SetCondition(world.Condition("rain"), true);
        Equal("grass", At(reader, Meadow));
        shared.Publish(world);
        shared.Snapshot(reader);
        Equal("wet_grass", At(reader, Meadow));
        Equal("metal", At(world, Meadow, world.AddCollider("Tür", world.Classify(null, "Steel_01", null))));
        Equal(SurfaceId.None, world.Classify(null, "nothing", null));
        Equal("", world.SurfaceName(SurfaceId.None));
        var placed = Matrix4x4.CreateTranslation(5, 60, 5);
        Equal(placed, world.ColliderInfo(world.Spawn(world.Collider("Cart"), placed)).Transform);
    }

    static void WrongCallsThrow(World world)
    {
        Equal(true, Throws<UnderfootException>(() => world.Surface("gras")).Message.Contains("`grass`"));
        Equal(Status.NotAPack, Throws<UnderfootException>(() => Pack.FromBytes(new byte[999])).Status);
        Equal(Status.BakeFailed, Throws<UnderfootException>(() => Bake.FromToml("wrong = 1", null).Run()).Status);
        Throws<ArgumentException>(() => world.Resolve(new Hit[3], new Batch(2).Columns));
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Surface("grass"));
    }

    static void OnlyAColumnThatIsLeftOutIsAbsent(World world)
    {
        var (positions, surfaces) = (new[] { Meadow }, new SurfaceId[1]);
        void Resolve(ColliderId[]? colliders, float[]? frictions) => world.Resolve(
            new HitColumns { Positions = positions, Colliders = colliders }, new AnswerColumns { Surfaces = surfaces, Frictions = frictions });
        Resolve(null, null);
        Equal("grass", world.SurfaceName(surfaces[0]));
        Throws<ArgumentException>(() => Resolve([], null));
        Throws<ArgumentException>(() => Resolve(null, []));
        world.Resolve(ReadOnlySpan<Hit>.Empty, new Batch(0).Columns);
    }

    static void ContactsStartFromTheDefaults(World world)
    {
        using var frame = Frame.Create(7);
        var (walker, idle) = (frame.AddWalker(new WalkerSettings(2)), frame.AddWalker(new WalkerSettings(4)));
        var (foot, wheel) = (new Foot(walker, 1), new Wheel(frame.AddVehicle(new VehicleSettings(2)), 1));
        var (hit, contact) = (new Hit(Meadow), new FootContact(foot, new Hit(Meadow)));
        Equal((uint.MaxValue, 1f, -1, 1f), (contact.Layers, contact.Volume, contact.Hit.Triangle, new Strike(hit).Scale));
        frame.Begin(1);
        var thrown = Throws<UnderfootException>(() => frame.Resolve(world, [], [contact, new FootContact { Foot = foot, Hit = hit }], []));
        Equal(true, thrown.Message.Contains("item 1"));
        frame.ResolveAllWheels(world, [new WheelContact(wheel, hit) { Roll = 1 }], [contact], [new Strike(hit)]);
        Equal((true, false), (frame.TryGetLastStep(walker, out var step), frame.TryGetLastStep(idle, out _)));
        Equal((Skip.None, "grass"), (step.Skipped, world.SurfaceName(step.Surface)));
        Equal((true, true), (step.Foot == foot, step.Foot != new Foot(walker, 0)));
        Equal(2, new HashSet<Wheel> { wheel, new(wheel.Vehicle, 1), new(wheel.Vehicle, 0) }.Count);
    }

    static void AWarmFrameMakesNoGarbage(World world)
    {
        using var frame = Frame.Create(7);
        var car = frame.AddVehicle(VehicleSettings.Default with { Tyre = world.Impact("tyre") });
        var walker = frame.AddWalker(WalkerSettings.Default);
        var (hit, bullet, batch) = (new Hit(Meadow), world.Impact("bullet"), new Batch(1));
        var (wheels, feet, states) = (new WheelContact[4], new FootContact[2], new WheelState[4]);
        Strike[] strikes = [Strike.Default with { Hit = hit with { Impact = bullet } }];
        long before = 0, steps = 0, loops = 0;
        for (int tick = 0; tick < 1000; tick++)
        {
            if (tick == 500) before = GC.GetAllocatedBytesForCurrentThread();
            frame.Begin(1 / 60f);
            frame.Walk([0.05f]);
            int touching = 0, down = 0;
            foreach (var wheel in frame.DueWheels()) wheels[touching++] = new(wheel, hit) { Roll = 1 };
            foreach (var foot in frame.DueFeet()) feet[down++] = FootContact.Default with { Foot = foot, Hit = hit };
            frame.Resolve(world, wheels.AsSpan(0, touching), feet.AsSpan(0, down), strikes);
            steps += frame.Events().Length - 1;
            loops += frame.Loops().Length;
            _ = frame.Sounds().Length + frame.Dust().Length + frame.PooledDecals().Length + frame.Wheels(car, states);
            frame.TryGetLastStep(walker, out _);
            world.Resolve([hit], batch.Columns);
            world.Answer(hit);
        }
        Equal(before, GC.GetAllocatedBytesForCurrentThread());
        Equal((true, 4L), (steps is > 69 and < 73, loops));
        Equal((ulong)steps, frame.StepCounts(0).Steps);
        Equal(0.6f, states[3].Friction);
        Equal((0, bullet), (frame.Events()[^1].Strike, frame.Events()[^1].Impact));
        Equal("decals/crater", world.AssetName(frame.NewDecals()[^1].Asset));
    }

    /// <summary>For bindings that were built with UNDERFOOT_STATIC, in a program that has the library in it.</summary>
    static void AMappedPackAnswers(string path)
    {
        using var pack = Pack.Map(path);
        using var world = World.Create(pack);
        Equal("grass", At(world, Meadow));
    }

    static void AHitFromABareNewNamesNoTriangle()
    {
        using var bake = Bake.FromToml("""
            world.trust_triangles = true
            fallback.surface = "ice"
            surface = { ice = { materials = ["ice"] }, wood = { materials = ["wood"] } }
            """, null);
        using var scene = SceneData.Create();
        using var mesh = MeshData.Create([new(0, 0, 0), new(0, 0, 4), new(4, 0, 4), new(4, 0, 0)]);
        mesh.AddTriangles([0, 1, 2], scene.AddMaterial("ice"));
        mesh.AddTriangles([0, 2, 3], scene.AddMaterial("wood"));
        scene.AddNode("Deck", Matrix4x4.Identity, scene.AddMesh(mesh));
        bake.AddScene("level", scene);
        using var pack = bake.Run();
        using var world = World.Create(pack);
        var bare = new Hit { Position = new(3, 0, 1), Collider = world.Collider("Deck") };
        Hit[] hits = [bare, bare with { Triangle = 0 }, new Hit { Triangle = 0, Collider = bare.Collider }];
        var surfaces = new SurfaceId[3];
        world.Resolve(hits, new AnswerColumns { Surfaces = surfaces });
        Equal("wood ice ice", string.Join(' ', surfaces.Select(world.SurfaceName)));
        Equal("wood ice ice", string.Join(' ', hits.Select(hit => world.SurfaceName(world.Answer(hit).Surface))));
    }

    static void UnitysArraysBake()
    {
        using var bake = Bake.FromToml("""
            fallback.surface = "dirt"
            surface = { dirt = {}, ice = {}, wood = { materials = ["plank*"] } }
            atlas = [{ texture = "palette", regions = [{ surface = "ice", uv = [0, 0, 1, 0.5] }] }]
            [[terrain]]
            name = "Ground"
            size = [8, 10, 8]
            align = "corners"
            heightmap = "heights"
            layers = [{ surface = "dirt", weights = "splat0" }, { surface = "ice", weights = "splat4" }]
            """, null);
        var (heights, alphamaps) = (new float[3, 3], new float[3, 3, 5]);
        (heights[0, 2], alphamaps[0, 2, 4], alphamaps[2, 0, 0]) = (0.5f, 1, 1);
        bake.AddHeights("heights", heights);
        bake.AddLayers("splat", alphamaps);
        using var scene = SceneData.Create();
        using var mesh = MeshData.Create([new(0, 0, 0), new(0, 0, 4), new(4, 0, 4), new(4, 0, 0), new(9, 0, 0), new(9, 0, 4), new(13, 0, 0)]);
        mesh.AddUvs([new(0, 0), new(0, 1), new(1, 1), new(1, 0), new(), new(), new()], fromBottom: true);
        mesh.AddTriangles([0, 1, 2], scene.AddMaterial("Painted", texture: "Assets/palette.png"));
        mesh.AddTriangles([0, 2, 3], scene.AddMaterial("Planks"));
        mesh.AddTriangles([4, 5, 6], scene.AddMaterial("Tagged", "ice"));
        scene.AddNode("Deck", Matrix4x4.CreateTranslation(20, 0, 0), scene.AddMesh(mesh));
        bake.AddScene("level", scene);
        using var pack = bake.Run();
        using var world = World.Create(pack);
        Equal(true, bake.Warnings().Contains("`splat3` was given, but nothing uses it"));
        Equal(5, world.Ground(world.Collider("Ground"), new(8, 0, 0)).Y);
        Equal(("ice", "dirt"), (At(world, new(8, 5, 0)), At(world, new(0, 0, 8))));
        Equal(("ice", "dirt", "wood"), (At(world, new(20.5f, 0, 3)), At(world, new(20.5f, 0, 1)), At(world, new(23, 0, 1))));
        Equal("ice", At(world, new(30, 0, 1)));
    }
}
