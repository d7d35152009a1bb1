// What int8 costs in accuracy and gains in speed, on one thread of each back end.
import type { Sentence } from "../src/document/sentence.ts";
import { evaluate } from "../src/entries/evaluate.ts";
import { loadParser } from "../src/entries/index.ts";
import { percent, printMachine, printTable, readArguments } from "./command.ts";
import { median, ratio, takeTurns } from "./rounds.ts";
import { inSlices, type SlicedRun } from "./slices.ts";
import { readAll } from "./treebank.ts";

const { operands, options } = readArguments(["MODEL", "GOLD.conllu"], { rounds: 10, sentences: 5000 });
const gold = (await readAll(operands[1])).slice(0, options.sentences);

printMachine();
const runs = new Map<string, SlicedRun>();
for (const backend of ["native", "wasm"] as const) {
  for (const precision of ["fp32", "int8"] as const) {
    const parser = await loadParser(operands[0], { backend, precision });
    const parse = (slice: Sentence[]): Sentence[] => parser.annotate(slice);
    runs.set(`${backend} ${precision}`, inSlices(gold, options.rounds, parse));
  }
}
const speeds = await takeTurns(Object.fromEntries([...runs].map(([name, { side }]) => [name, side])), options.rounds);

const arcsOf = (sentences: Sentence[]): string[] =>
  sentences.flatMap(({ words }) => words.map(({ head, deprel }) => `${head} ${deprel}`));
const lasOf = (sentences: Sentence[]): number => evaluate(gold, sentences).metrics.LAS.f1;
const [[baseline, { parsed: exact }]] = runs;
const exactArcs = arcsOf(exact);

printTable(
  [`${exactArcs.length} words`, "LAS", "change", "same arcs", "words/s", `÷ ${baseline}`],
  [...runs].map(([name, { parsed }]) => [
    name,
    lasOf(parsed).toFixed(2),
    (lasOf(parsed) - lasOf(exact)).toFixed(2),
    percent(arcsOf(parsed).filter((arc, word) => arc === exactArcs[word]).length, exactArcs.length),
    median(speeds[name]),
    ratio(speeds[name], speeds[baseline]),
  ]),
);
