// The decoders alone, on synthetic scores. These are the figures of docs/decoding.md.
import { cpus } from "node:os";
import { chuLiuEdmonds } from "../src/decode/chu-liu-edmonds.ts";
import { eisner } from "../src/decode/eisner.ts";
import { treeMarginals } from "../src/decode/matrix-tree.ts";
import { scoreParts } from "../src/decode/part-functions.ts";
import { enumerateParts } from "../src/decode/parts.ts";
import { bestSecondOrderTree, type SecondOrderTree } from "../src/decode/second-order.ts";
import { arcsFrom, prunedModel, seeded } from "../test/decode/random-scores.ts";

const lengths = Array.from({ length: 720 }, (_, index) => 5 + (index % 36));
const wordCount = lengths.reduce((sum, words) => sum + words);
const mean = <Item>(items: Item[], of: (item: Item) => number | boolean): number =>
  items.reduce((sum, item) => sum + Number(of(item)), 0) / items.length;

function microsecondsPerWord<Item>(items: Item[], run: (item: Item) => unknown): number {
  const times = Array.from({ length: 8 }, () => {
    const start = performance.now();
    for (const item of items) run(item);
    return performance.now() - start;
  });
  return Number(((1000 * Math.min(...times)) / wordCount).toFixed(1));
}

console.log(`${cpus()[0].model}, Node ${process.version}`);
const random = seeded(1);
const tables = lengths.map((words, seed) => {
  const { size, values } = prunedModel(seed, { words }).arcs;
  return arcsFrom(words, (head: number, dep: number) => Math.max(values[dep * size + head], -12 + 2 * random.normal()));
});
for (const decode of [chuLiuEdmonds, eisner, treeMarginals]) {
  console.log(decode.name, microsecondsPerWord(tables, decode), "µs a word");
}

const rows: Record<string, number>[] = [];
for (const [margin, deviation] of [
  [6, 0.5],
  [4, 0.5],
  [3, 1],
  [1, 1],
]) {
  const problems = lengths.map((words, seed) => {
    const model = prunedModel(seed, { words, margin, deviation });
    return { arcs: model.arcs, scores: scoreParts(enumerateParts(model.arcs), model) };
  });
  for (const stepSize of [0.5, 0.05]) {
    const decode = ({ arcs, scores }: (typeof problems)[number]): SecondOrderTree =>
      bestSecondOrderTree(enumerateParts(arcs), scores, { stepSize });
    const results = problems.map(decode);
    const percent = (of: (tree: SecondOrderTree) => boolean): number => Number((100 * mean(results, of)).toFixed(1));
    rows.push({
      margin,
      deviation,
      stepSize,
      "% at once": percent(({ iterations }) => iterations === 0),
      "% unbranched": percent(({ certifiedWithoutBranching }) => certifiedWithoutBranching),
      "% certified": percent(({ status }) => status === "certified"),
      iterations: Number(mean(results, ({ iterations }) => iterations).toFixed(1)),
      "µs a word": microsecondsPerWord(problems, decode),
    });
  }
}
console.table(rows);
