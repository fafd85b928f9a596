switch (args)
{
    case ["test", var pack]: Checks.Run(pack); break;
    case ["manual", var library]: Manual.Run(library); break;
    case ["query", var pack]: Batch.Query(pack); break;
    case ["cast", var pack]: Casts.Query(pack); break;
    case ["bench", var pack]: Batch.Bench(pack); break;
    default: throw new ArgumentException("give test, query, cast or bench and the valley's pack, or manual and the library");
}
