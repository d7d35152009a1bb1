// A large ready model, from raw text to trees and entities, beside nothing but XLM-R's forward pass in PyTorch.
// Run it under `taskset --cpu-list 0` for the speed on one core. The treebank gives the text and PyTorch's sentences.
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadParser } from "../src/entries/index.ts";
import { cutIntoBatches } from "../src/models/batches.ts";
import { readVocabulary } from "../src/models/transformer/tokenizer.ts";
import { nodeHost } from "../src/node/host.ts";
import { findTransformer } from "../src/node/hub/transformers.ts";
import { openPretrained } from "../src/pipeline/pretrained.ts";
import { CLI } from "./cli.ts";
import { printMachine, printTable, readArguments } from "./command.ts";
import { measure, scratch } from "./processes.ts";
import { PYTHON, startPyTorch } from "./pytorch.ts";
import { median, ratio, takeTurns, wordsPerSecond } from "./rounds.ts";
import { readAll } from "./treebank.ts";

const { operands, options } = readArguments(["CODE", "SENTENCES.conllu"], { rounds: 3, words: 2000 });
const [code, treebank] = operands;
const files = await findTransformer("FacebookAI/xlm-roberta-base", {});
const { markers, split } = readVocabulary((await openPretrained(nodeHost, files)).tokenizer);
const parts = cutIntoBatches(await readAll(treebank), ({ words }) => words.length, options.words);
/** Round 0 only warms up. */
const sentencesOf = (round: number): string[] => parts[round % parts.length].map(({ text }) => text ?? "");
const wordsOf = (round: number): number => parts[round % parts.length].flatMap(({ words }) => words).length;

const [parser, peer] = [await loadParser(code, { large: true }), await startPyTorch(dirname(files.config))];
printMachine();
console.log(`PyTorch ${peer.version}`);
const speeds = await takeTurns(
  {
    Rootward: (round) =>
      wordsPerSecond(wordsOf(round), () => parser.parse(sentencesOf(round).join(" "), { entities: true })),
    "PyTorch fp32": async (round) => {
      const ids = sentencesOf(round).map((text) => [markers[0], ...split(text), markers[1]]);
      return wordsOf(round) / (await peer.secondsFor(ids, "fp32"));
    },
  },
  options.rounds,
);
peer.close();
printTable(
  ["Warm", "words/s", "÷ PyTorch"],
  Object.entries(speeds).map(([name, own]) => [name, median(own), ratio(own, speeds["PyTorch fp32"])]),
);

const [sentence, page] = [sentencesOf(0).slice(0, 1), [1, 2, 3].flatMap(sentencesOf)].map((own, place) => {
  const path = join(scratch, `${place}.txt`);
  writeFileSync(path, own.map((text, at) => text + (at % 5 === 4 ? "\n\n" : " ")).join(""));
  return path;
});
const parse = [process.execPath, CLI, "parse", "--model", code, "--large", "--entities"];
const ONE_PASS = `import sys, transformers as t
t.AutoModel.from_pretrained(sys.argv[1])(**t.AutoTokenizer.from_pretrained(sys.argv[1])(open(sys.argv[2]).read(), return_tensors="pt"))`;
const commands: [string, string[], number][] = [
  ["Rootward, one sentence", [...parse, sentence], 1],
  ["transformers, one sentence", [PYTHON, "-c", ONE_PASS, dirname(files.config), sentence], 1],
  [`Rootward, ${3 * options.words} words`, [...parse, "--threads", "2", page], 2],
];
printTable(
  ["From start to exit", "cores", "seconds", "peak MB"],
  commands.map(([name, command, cores]) => {
    const costs = Array.from({ length: options.rounds }, () => measure(command, cores));
    return [
      name,
      cores,
      median(costs.map(({ seconds }) => seconds)).toFixed(1),
      median(costs.map(({ megabytes }) => megabytes)),
    ];
  }),
);
