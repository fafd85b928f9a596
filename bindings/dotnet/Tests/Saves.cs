static class Saves
{
    static readonly Vector3 Meadow = new(80, 6.6f, 170);

    static string AtTheMeadow(World world) => world.SurfaceName(world.Answer(new Hit(Meadow)).Surface);

    static Status Refusal(Action call) => Checks.Throws<UnderfootException>(call).Status;

    public static void ASaveComesBackFromBytesAndFromAFile(World world)
    {
        using var fresh = world.Clone();
        world.AddSphere(world.Surface("snow"), Meadow, 1, []);
        var crate = world.Spawn(world.Collider("Crate"), Matrix4x4.CreateTranslation(80, 50, 170));
        var folder = Directory.CreateTempSubdirectory();
        var path = Path.Combine(folder.FullName, "slot é.save");
        using var save = world.Save();
        save.Write(path);
        foreach (var read in new[] { Save.Open(path), Save.FromBytes(save.Bytes()) })
        {
            using var later = fresh.Clone();
            using (read) later.Restore(read);
            var under = later.AnswerCast(new Cast(new(80, 60, 170), new(0, -20, 0)), out var contact);
            Checks.Equal(("snow", "", true), (AtTheMeadow(later), later.Notices(), contact.Met));
            Checks.Equal(under.Collider, later.RestoredCollider(crate));
        }
        folder.Delete(true);
        Checks.Equal(Status.NotASave, Refusal(() => Save.FromBytes(new byte[100])));
        Checks.Equal(Status.Truncated, Refusal(() => Save.FromBytes(save.Bytes().AsSpan(..^1))));
    }

    public static void AClientFollowsDeltasInOrder(World server)
    {
        using var client = server.Clone();
        using var sent = server.Clone();
        server.SetCondition(server.Condition("rain"), true);
        var first = server.DeltaSince(sent);
        sent.CopyFrom(server);
        server.AddSphere(server.Surface("snow"), Meadow, 1, []);
        var second = server.DeltaSince(sent);

        Checks.Equal(Status.OutOfStep, Refusal(() => client.ApplyDelta(second)));
        client.ApplyDelta(first);
        Checks.Equal("wet_grass", AtTheMeadow(client));
        client.ApplyDelta(second);
        Checks.Equal(Status.Stale, Refusal(() => client.ApplyDelta(first)));
        Checks.Equal("snow", AtTheMeadow(client));
    }

    public static void AReplayedShotIsNotHeardTwiceAndARestoredLoopKeepsItsWalkers(World world)
    {
        using var frame = Frame.Create(1);
        using var snapshot = Frame.Create(2);
        var walker = frame.AddWalker(new WalkerSettings(4));
        (int, bool) Shoot()
        {
            frame.Begin(1 / 60f);
            frame.Resolve(world, [], [], [new Strike(new Hit(Meadow, impact: world.Impact("bullet")))]);
            return (frame.NewDecals().Length + frame.Sounds().Length, frame.Events()[0].Repeated);
        }
        snapshot.CopyFrom(frame);
        Checks.Equal(((2, false), false), (Shoot(), frame.IsReplaying()));
        frame.RollBack(snapshot);
        Checks.Equal((true, (0, true)), (frame.IsReplaying(), Shoot()));

        using var save = frame.Save(world);
        using var later = Frame.Create(3);
        later.Restore(world, save);
        Checks.Equal((4, 1), ((int)later.WalkerSettings(walker).Feet, later.PooledDecals().Length));
    }
}
