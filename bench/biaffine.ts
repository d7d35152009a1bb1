// The `biaffine` preset against the same network in PyTorch, on the same weights, sentences and threads.
import type { Sentence } from "../src/document/sentence.ts";
import { loadParser } from "../src/entries/index.ts";
import { cutIntoBatches, totalWords, wordCount } from "../src/models/batches.ts";
import type { Example } from "../src/models/network.ts";
import { loadKernels } from "../src/node/kernels.ts";
import { exampleOf } from "../src/pipeline/examples.ts";
import { printMachine, printSpeeds, readArguments } from "./command.ts";
import { parsingRace } from "./parsing-race.ts";
import { startPeer } from "./peer.ts";
import { ratio, type Side, takeTurns, wordsPerSecond } from "./rounds.ts";
import { startTraining, type Training } from "./training.ts";
import { readTrainingSet, sample } from "./treebank.ts";

const { operands, options } = readArguments(["TREEBANK_FOLDER"], {
  threads: 2,
  "train-rounds": 7,
  "batch-words": 1000,
  "parse-rounds": 3,
  // A stream is shared out in chunks of 3,000 words, so this gives each of two threads two.
  "parse-words": 12_000,
  // A CPU without bf16 emulates it, many times slower. On one that has it, raise this to a whole batch or more.
  "bf16-words": 100,
});
const { threads } = options;
const sentences = await readTrainingSet(operands[0]);
const peer = startPeer("biaffine-peer.py", threads);

/** Both precisions get the same few sentences, since a small batch is slower in any. */
async function reportBf16(task: "train" | "parse", examples: readonly Example[]): Promise<void> {
  const [few] = cutIntoBatches(examples, wordCount, options["bf16-words"]);
  const side =
    (bf16: boolean): Side =>
    async () =>
      totalWords(few) / (await peer[task](few, bf16)).seconds;
  const { bf16, fp32 } = await takeTurns({ bf16: side(true), fp32: side(false) }, 1);
  const speeds = `${Math.round(bf16[0])} words/s in bf16 autocast, ${Math.round(fp32[0])} in fp32`;
  console.log(`PyTorch on just ${totalWords(few)} words: ${speeds}.`);
}

/** Returns the model that the steps made, whose trees are a fairer load for a decoder than random ones. */
async function compareTraining(): Promise<Uint8Array> {
  const settings = { preset: "biaffine", set: { "batch.words": options["batch-words"] } } as const;
  const ours = await startTraining(sentences, settings, loadKernels("auto"), threads);
  const alone = await startTraining(sentences, settings, loadKernels("auto"), 1);
  console.log(`PyTorch ${await peer.load(ours.model())}, ${threads} threads`);

  const side =
    ({ batch, step }: Training): Side =>
    (round) =>
      wordsPerSecond(totalWords(batch(round)), () => step(batch(round)));
  const sides: Record<string, Side> = {
    "PyTorch fp32": async (round) =>
      totalWords(ours.batch(round)) / (await peer.train(ours.batch(round), false)).seconds,
    Rootward: side(ours),
    "Rootward, one thread": side(alone),
  };
  const { Rootward, ...others } = await takeTurns(sides, options["train-rounds"]);
  printSpeeds("Training", { Rootward, ...others });
  await reportBf16("train", ours.batch(0));
  await Promise.all([ours.close(), alone.close()]);
  return ours.model();
}

async function compareParsing(model: Uint8Array): Promise<void> {
  const [int8, fp32] = [await loadParser(model), await loadParser(model, { precision: "fp32" })];
  await peer.load(model);
  const textOf = (round: number): Sentence[] => sample(sentences, options["parse-words"], round);
  const { ourSide: side, peerSide, withoutSearch, printAgreement } = parsingRace(peer, textOf, []);
  const sides: Record<string, Side> = {
    "PyTorch fp32": peerSide,
    "Rootward int8": side(int8, threads),
    "Rootward int8, one thread": side(int8, 1),
    "Rootward fp32": side(fp32, threads),
  };
  const { "Rootward int8": ours, ...others } = await takeTurns(sides, options["parse-rounds"]);
  printSpeeds("Parsing", { "Rootward int8": ours, ...others, "PyTorch fp32, tree search not counted": withoutSearch });
  console.log(`Rootward fp32 ÷ PyTorch fp32: ${ratio(others["Rootward fp32"], others["PyTorch fp32"])}.`);
  printAgreement(fp32);
  await reportBf16(
    "parse",
    textOf(0).map((sentence) => exampleOf(sentence, [])),
  );
  await Promise.all([int8.close(), fp32.close()]);
}

printMachine();
try {
  await compareParsing(await compareTraining());
} finally {
  peer.close();
}
