// The `convolutional` preset against its literal network in PyTorch, and how its time and memory grow.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Sentence } from "../src/document/sentence.ts";
import { loadParser, type Parser } from "../src/entries/index.ts";
import { totalWords } from "../src/models/batches.ts";
import { loadKernels } from "../src/node/kernels.ts";
import { printMachine, printSpeeds, printTable, readArguments } from "./command.ts";
import { parsingRace } from "./parsing-race.ts";
import { startPeer } from "./peer.ts";
import { median, type Side, takeTurns, wordsPerSecond } from "./rounds.ts";
import { startTraining } from "./training.ts";
import { readTrainingSet, sample, trainingFile } from "./treebank.ts";

const { operands, options } = readArguments(["TREEBANK_FOLDER"], {
  threads: 2,
  "train-rounds": 9,
  "parse-rounds": 3,
  "parse-words": 24_000,
  vectors: "",
});
const { threads } = options;
const sentences = await readTrainingSet(operands[0]);
const peer = startPeer("convolutional-peer.py", threads);

async function compareTraining(): Promise<Uint8Array> {
  const ours = await startTraining(sentences, { preset: "convolutional" }, loadKernels("auto"), threads);
  // Untrained networks skip nothing, and their trees are no fair load for a decoder.
  for (let batch = 1; batch <= 50; batch++) await ours.step(ours.batch(options["train-rounds"] + batch));
  console.log(`PyTorch ${await peer.load(ours.model())}, ${threads} threads. Only Rootward's side has a tagger.`);
  const sides: Record<string, Side> = {
    Rootward: (round) => wordsPerSecond(totalWords(ours.batch(round)), () => ours.step(ours.batch(round))),
    PyTorch: async (round) => totalWords(ours.batch(round)) / (await peer.train(ours.batch(round), false)).seconds,
  };
  printSpeeds("Training", await takeTurns(sides, options["train-rounds"]));
  await ours.close();
  return ours.model();
}

async function compareParsing(int8: Parser, fp32: Parser): Promise<void> {
  const textOf = (round: number): Sentence[] => sample(sentences, options["parse-words"], round);
  const { ourSide, peerSide, printAgreement } = parsingRace(peer, textOf, ["upos"]);
  const sides = { "Rootward int8": ourSide(int8, threads), "Rootward fp32": ourSide(fp32, threads), PyTorch: peerSide };
  printSpeeds("Parsing", await takeTurns(sides, options["parse-rounds"]));
  printAgreement(fp32);
}

async function measureGrowth(parser: Parser): Promise<void> {
  const lengths = [50, 100, 200, 400, 800];
  const forms = sentences.flatMap(({ words }) => words.map(({ form }) => form));
  const side =
    (length: number): Side =>
    (round) =>
      wordsPerSecond(length, () => parser.annotate([forms.slice(round * length, (round + 1) * length)]));
  const speeds = await takeTurns(Object.fromEntries(lengths.map((length) => [length, side(length)])), 9);
  const times = lengths.map((length) => (1000 * length) / median(speeds[length]));
  printTable(
    ["Words in the sentence", "ms", "exponent since the row above"],
    times.map((time, i) => [`${lengths[i]}`, time.toFixed(1), i > 0 ? Math.log2(time / times[i - 1]).toFixed(2) : ""]),
  );
}

/** Runs the built command in a process of its own. */
function peakMegabytes(...args: string[]): number {
  const report = `import { isMainThread } from "node:worker_threads";
    if (isMainThread) process.on("exit", () => console.log(process.resourceUsage().maxRSS));`;
  const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
  const command = ["--import", `data:text/javascript,${encodeURIComponent(report)}`, cli, ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, [...command, "--threads", `${threads}`], {
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return (1024 * Number(stdout.trim().split("\n").at(-1))) / 1e6;
}

function measureMemory(): void {
  const [folder, data] = [mkdtempSync(join(tmpdir(), "rootward-")), trainingFile(operands[0])];
  const model = join(folder, "model.safetensors");
  const settings = ["--preset", "convolutional", "--set", "maxEpochs=2"];
  if (options.vectors) settings.push("--vectors", options.vectors);
  try {
    printTable(
      ["Peak memory", "MB"],
      [
        ["Training for two epochs", peakMegabytes("train", ...settings, "--train", data, "--out", model)],
        ["Parsing the same file", peakMegabytes("parse", "--model", model, data, "-o", join(folder, "parsed.conllu"))],
      ],
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

printMachine();
try {
  const model = await compareTraining();
  const [int8, fp32] = [await loadParser(model), await loadParser(model, { precision: "fp32" })];
  await peer.load(model);
  await compareParsing(int8, fp32);
  await measureGrowth(int8);
} finally {
  peer.close();
}
measureMemory();
