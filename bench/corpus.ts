// One worker against two, and the queue against `parse`, on a Redis that this starts on loopback. A run's time goes from
// the start of `submit` to the end of the last worker. A one-thread process is held to a core of its own, since it would
// otherwise borrow the idle one for its garbage collector and compiler.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startRedis } from "../test/corpus/redis.ts";
import { rootward, rootwardOn } from "./cli.ts";
import { printMachine, printSpeeds, readArguments } from "./command.ts";
import { paragraphsOf } from "./prose.ts";
import { type Side, takeTurns, wordsPerSecond } from "./rounds.ts";

const { operands, options } = readArguments(["TREEBANK.conllu"], { copies: 10, rounds: 1, "shard-bytes": 500_000 });
const folder = mkdtempSync(join(tmpdir(), "rootward-"));
const text = `${(await paragraphsOf(operands[0])).join("\n\n")}\n\n`.repeat(options.copies);
const [input, out, words] = [join(folder, "corpus.txt"), join(folder, "out"), text.split(/\s+/).length];
writeFileSync(input, text);
const redis = await startRedis(folder);

/** Every run starts new processes, so there is nothing to warm up in round 0. */
const timed =
  (work: () => Promise<unknown>): Side =>
  async (round) =>
    round === 0 ? 0 : wordsPerSecond(words, work).finally(() => rmSync(out, { recursive: true }));
const queue = ["--queue", redis.url];
const queued = (cores: readonly number[]): Side =>
  timed(async () => {
    await rootward("corpus", "submit", input, "--out", out, ...queue, "--shard-bytes", options["shard-bytes"]);
    await Promise.all(
      cores.map((core) => rootwardOn(core, "corpus", "work", ...queue, "--threads", 1, "--until-empty")),
    );
  });

printMachine();
try {
  const speeds = await takeTurns(
    {
      parseOnTwo: timed(() => rootward("parse", input, "-o", out, "--threads", 2)),
      two: queued([0, 1]),
      one: queued([0]),
      parseOnOne: timed(() => rootwardOn(0, "parse", input, "-o", out, "--threads", 1)),
    },
    options.rounds,
  );
  printSpeeds("Two one-thread workers", {
    "two workers": speeds.two,
    "one worker": speeds.one,
    "parse, two threads": speeds.parseOnTwo,
  });
  printSpeeds("One", { "one worker": speeds.one, "parse, one thread": speeds.parseOnOne });
} finally {
  await redis.kill();
  rmSync(folder, { recursive: true });
}
