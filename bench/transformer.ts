// A transformer's forward pass in each of our precisions and in PyTorch's, on the same sentences and one thread each.
import { dirname } from "node:path";
import { cutIntoBatches } from "../src/models/batches.ts";
import { TRANSFORMER_SCOPE } from "../src/models/transformer/definition.ts";
import { loadSplitter, type Subwords } from "../src/models/transformer/subwords.ts";
import { createTransformer, type Transformer } from "../src/models/transformer/transformer.ts";
import { Arena } from "../src/nn/arena.ts";
import { Precision } from "../src/nn/kernels.ts";
import { elementsOf, type Floats } from "../src/nn/matrix.ts";
import { declareParameters, loadParameters, type Parameters, parametersFrom, within } from "../src/nn/parameters.ts";
import { Tape } from "../src/nn/tape.ts";
import { nodeHost } from "../src/node/host.ts";
import { findTransformer } from "../src/node/hub/transformers.ts";
import { loadKernels } from "../src/node/kernels.ts";
import { openPretrained } from "../src/pipeline/pretrained.ts";
import { percent, printMachine, printTable, readArguments } from "./command.ts";
import { startPyTorch } from "./pytorch.ts";
import { median, ratio, type Side, takeTurns, wordsPerSecond } from "./rounds.ts";
import { readAll } from "./treebank.ts";

const { operands, options } = readArguments(["SENTENCES.conllu"], {
  transformer: "google-bert/bert-base-multilingual-cased",
  rounds: 3,
  subwords: 1000,
});
const files = await findTransformer(options.transformer, {});
const pretrained = await openPretrained(nodeHost, files);
const { architecture } = pretrained;
const kernels = loadKernels("auto");
const tape = new Tape(kernels, new Arena(kernels));

const peer = await startPyTorch(dirname(files.config));

// Sentences of a length go together, as they do in the parser. That spares PyTorch nearly all padding.
const split = await loadSplitter({ architecture, source: files.source }, pretrained.tokenizer);
const lengthOf = ({ ids }: Subwords): number => ids.length;
const sorted = (await readAll(operands[0]))
  .map(({ words }) => split(words.map(({ form }) => form)))
  .filter((sentence) => lengthOf(sentence) <= architecture.positions)
  .sort((a, b) => lengthOf(a) - lengthOf(b));
const batches = cutIntoBatches(sorted, lengthOf, options.subwords);
/** The rounds go from short sentences to long ones. Round 0 only warms up, for which a few will do. */
const batchOf = (round: number): Subwords[] =>
  round === 0
    ? batches[batches.length >> 1].slice(0, 4)
    : batches[Math.floor(((round - 0.5) * batches.length) / options.rounds)];
const sizeOf = (round: number): number => batchOf(round).reduce((total, sentence) => total + lengthOf(sentence), 0);

/** The vectors of each side in each round. */
const outputs: Record<string, Floats[]> = {};

function ourSide(name: string, precision: Precision): Side {
  const build = (parameters: Parameters): Transformer =>
    createTransformer(within(parameters, TRANSFORMER_SCOPE), architecture, 4);
  const transform = build(
    parametersFrom(loadParameters(kernels, declareParameters(build), pretrained.floats, precision)),
  );
  outputs[name] = [];
  return (round) =>
    wordsPerSecond(sizeOf(round), () =>
      tape.arena.scoped(() => outputs[name].push(elementsOf(transform(tape, batchOf(round)).value).slice())),
    );
}

const theirSide =
  (precision: string): Side =>
  async (round) =>
    sizeOf(round) /
    (await peer.secondsFor(
      batchOf(round).map(({ ids }) => ids),
      precision,
    ));

/** ‖x − exact‖ / ‖exact‖ over the vectors of every word. */
function errorOf(name: string): string {
  let [error, length] = [0, 0];
  for (const [round, exact] of outputs["Rootward fp32"].entries()) {
    for (const [i, value] of exact.entries()) {
      error += (outputs[name][round][i] - value) ** 2;
      length += value ** 2;
    }
  }
  return percent(Math.sqrt(error), Math.sqrt(length));
}

const sides: Record<string, Side> = { "PyTorch fp32": theirSide("fp32"), "PyTorch bf16": theirSide("bf16") };
for (const [name, precision] of Object.entries(Precision))
  sides[`Rootward ${name}`] = ourSide(`Rootward ${name}`, precision);
pretrained.close();
printMachine();
console.log(`${options.transformer}, PyTorch ${peer.version}, one thread each`);
const speeds = await takeTurns(sides, options.rounds);
peer.close();

printTable(
  ["Forward pass", "subwords/s", "÷ PyTorch fp32", "÷ PyTorch bf16", "error of the vectors"],
  Object.entries(speeds).map(([name, own]) => [
    name,
    median(own),
    ratio(own, speeds["PyTorch fp32"]),
    ratio(own, speeds["PyTorch bf16"]),
    name in outputs ? errorOf(name) : "",
  ]),
);
