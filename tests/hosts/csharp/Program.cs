using Host;

Action program = args[0] switch
{
    "digest" => Game.Play,
    "first_roll" => FirstRoll.Run,
    "api" => ApiTests.Run,
    "collection" => CollectionTests.Run,
    "showing" => ShowingTests.Run,
    _ => throw new ArgumentException($"no program {args[0]}"),
};
program();
