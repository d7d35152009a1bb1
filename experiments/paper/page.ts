// Writes the results page and its charts from the records.
// Usage: npx tsx experiments/paper/page.ts [RECORDS] [FOLDER]
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { analysisFigures, curveFigures, type Figure } from "./figures.ts";
import { contestsIn, verdictOn } from "./orders.ts";
import { SYSTEMS, TREEBANKS } from "./published.ts";
import { RECORDS, readRecords } from "./records.ts";
import * as tables from "./tables.ts";

const [path = RECORDS, folder = dirname(path)] = process.argv.slice(2);
const records = readRecords(path);
const contests = contestsIn(records);
const absent = TREEBANKS.filter(({ code }) => !SYSTEMS.some((system) => records.has(`${code}/${system}`)));

/** Writes the figures, and returns the Markdown that shows them. */
function shown(figures: readonly Figure[]): string {
  for (const { file, svg } of figures) writeFileSync(join(folder, file), svg);
  return figures.map(({ title, file }) => `![${title}](${file})`).join("\n\n") || "Not run.";
}

const page = `# Fonseca & Martins (2020), rerun

Scores are on UD 2.3 with gold words, and the paper's figures are in brackets. This page is generated from the records
in \`paper.jsonl\`. [The method](../paper/README.md) lists where it departs from the paper.

## Did the second order help?

${verdictOn(contests)}

${tables.orderTable(contests)}

The intervals are a paired bootstrap over test sentences, with the seeds pooled. They leave out the variation between
runs.

## Our best recipe

A fine-tuned xlm-roberta-base, beside the best of the paper's six systems.

${tables.bestTable(records)}

## Table 1: attachment scores

${tables.scoreTable(records)}

${absent.length > 0 ? `Not run: ${absent.map(({ name }) => name).join(", ")}.` : ""}

## Table 2: exact matches

The paper pools all 19 treebanks, so compare the gaps between systems, not the levels.

${tables.matchTable(records)}

## The three figures

Each system is pooled over the same treebanks as in Table 2.

${shown(analysisFigures(records))}

## Table 3: tagging as a second task

${tables.multitaskTable(records)}

## Parsing speed

The paper's speeds are means over its treebanks, on a Titan Xp GPU. Ours are of one pass over the test set, on one
thread in fp32, without start-up.

${tables.speedTable(records)}

## The runs

Minutes are by the clock, on a machine that had other work. Pruner recall is of the gold arcs of the dev set.

${tables.runTable(records)}

${shown(curveFigures(records))}
`;
writeFileSync(join(folder, "paper.md"), page.replace(/\n{3,}/g, "\n\n"));
