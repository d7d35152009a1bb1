// One worker against two, and the queue against `parse`, on a Redis that this starts on loopback. A run's time goes from
// the start of `submit` to the end of the last worker.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startRedis } from "../test/corpus/redis.ts";
import { rootward } from "./cli.ts";
import { printMachine, printSpeeds, readArguments } from "./command.ts";
import { paragraphsOf } from "./prose.ts";
import { type Side, takeTurns, wordsPerSecond } from "./rounds.ts";

const { operands, options } = readArguments(["TREEBANK.conllu"], { copies: 5, rounds: 2, "shard-bytes": 250_000 });
const folder = mkdtempSync(join(tmpdir(), "rootward-"));
const text = `${(await paragraphsOf(operands[0])).join("\n\n")}\n\n`.repeat(options.copies);
const [input, out, words] = [join(folder, "corpus.txt"), join(folder, "out"), text.split(/\s+/).length];
writeFileSync(input, text);
const redis = await startRedis(folder);

const timed =
  (work: () => Promise<unknown>): Side =>
  () =>
    wordsPerSecond(words, work).finally(() => rmSync(out, { recursive: true }));
const queued = (workers: number): Side =>
  timed(async () => {
    await rootward(
      "corpus",
      "submit",
      input,
      "--out",
      out,
      "--queue",
      redis.url,
      "--shard-bytes",
      options["shard-bytes"],
    );
    await Promise.all(
      Array.from({ length: workers }, () =>
        rootward("corpus", "work", "--queue", redis.url, "--threads", 1, "--until-empty"),
      ),
    );
  });
const parsed = (threads: number): Side => timed(() => rootward("parse", input, "-o", out, "--threads", threads));

printMachine();
try {
  const speeds = await takeTurns(
    { two: queued(2), one: queued(1), parseOnTwo: parsed(2), parseOnOne: parsed(1) },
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
