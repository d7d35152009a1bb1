// Where training and parsing spend their time, on one thread: in each kernel, or outside them all.

import { totalWords } from "../src/models/batches.ts";
import { type Kernels, type Packed, Precision } from "../src/nn/kernels.ts";
import { nodeHost } from "../src/node/host.ts";
import { loadKernels } from "../src/node/kernels.ts";
import { loadParser } from "../src/pipeline/load-parser.ts";
import type { PresetName } from "../src/train/presets.ts";
import { percent, printMachine, printTable, readArguments } from "./command.ts";
import { startTraining } from "./training.ts";
import { countWords, readTrainingSet, sample } from "./treebank.ts";

const { operands, options } = readArguments(["TREEBANK_FOLDER"], {
  preset: "compact",
  batches: 12,
  "parse-words": 20_000,
  // A trained model to parse with, in place of the one that the batches made.
  model: "",
});

const WARM_UP_BATCHES = 3;
const spent = new Map<string, { milliseconds: number; calls: number; operations: number }>();

/** Products are told apart by precision, and their floating-point operations counted. */
function classify(kernel: string, args: unknown[]): [name: string, operations: number] {
  if (kernel !== "multiply") return [kernel, 0];
  const [{ rows }, { depth, cols, precision }] = [args[0] as { rows: number }, args[3] as Packed];
  return [`multiply ${Object.keys(Precision)[precision]}`, 2 * rows * depth * cols];
}

/** The time of a call includes passing its arguments. */
function timed(kernels: Kernels): Kernels {
  const wrapped = Object.entries(kernels).map(([kernel, run]) => {
    if (typeof run !== "function" || kernel === "allocate" || kernel === "packedLength") return [kernel, run];
    function call(...args: unknown[]): unknown {
      const start = performance.now();
      const result = run(...args);
      const milliseconds = performance.now() - start;
      const [name, operations] = classify(kernel, args);
      const total = spent.get(name) ?? { milliseconds: 0, calls: 0, operations: 0 };
      total.milliseconds += milliseconds;
      total.calls++;
      total.operations += operations;
      spent.set(name, total);
      return result;
    }
    return [kernel, call];
  });
  return Object.fromEntries(wrapped);
}

async function profile(task: string, words: number, work: () => unknown): Promise<void> {
  spent.clear();
  const start = performance.now();
  await work();
  const whole = performance.now() - start;
  const kernels = [...spent].sort(([, a], [, b]) => b.milliseconds - a.milliseconds);
  const inside = kernels.reduce((total, [, { milliseconds }]) => total + milliseconds, 0);
  printTable(
    [`${task}, ${Math.round((1000 * words) / whole)} words/s`, "time", "calls", "GFLOP/s"],
    [
      ["All kernels", percent(inside, whole)],
      ...kernels.map(([name, { milliseconds, calls, operations }]) => [
        `  ${name}`,
        percent(milliseconds, whole),
        calls,
        operations > 0 ? operations / milliseconds / 1e6 : "",
      ]),
      ["JavaScript, decoders included", percent(whole - inside, whole)],
    ],
  );
}

printMachine();
const sentences = await readTrainingSet(operands[0]);
const kernels = timed(loadKernels("auto"));

const training = await startTraining(sentences, { preset: options.preset as PresetName }, kernels, 1);
const batches = Array.from({ length: WARM_UP_BATCHES + options.batches }, (_, number) => training.batch(number));
for (const batch of batches.splice(0, WARM_UP_BATCHES)) await training.step(batch);
await profile(`Training ${options.preset}`, totalWords(batches.flat()), async () => {
  for (const batch of batches) await training.step(batch);
});

const parser = await loadParser({ ...nodeHost, loadKernels: async () => kernels }, options.model || training.model());
const text = sample(sentences, options["parse-words"], 1);
parser.annotate(sample(sentences, options["parse-words"] / 4, 0));
await profile("Parsing in int8", countWords(text), () => parser.annotate(text));
