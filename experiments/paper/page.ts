// Writes the results page and its charts from the records.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { analysisFigures, curveFigures, type Figure } from "./figures.ts";
import { contestsIn, verdictOn } from "./orders.ts";
import { SYSTEMS, TREEBANKS } from "./published.ts";
import { RECORDS, readRecords } from "./records.ts";
import * as tables from "./tables.ts";

const program = new Command("page.ts").argument("[records]", "the page is written beside them", RECORDS).parse();
const [path] = program.processedArgs as string[];
if (!existsSync(path)) program.error(`There is no file ${path}.`);
const folder = dirname(path);
const records = readRecords(path);
const contests = contestsIn(records);
const absent = TREEBANKS.filter(({ code }) => !SYSTEMS.some((system) => tables.isShown(records, `${code}/${system}`)));

/** Writes the figures, and returns the Markdown that shows them. */
function shown(figures: readonly Figure[]): string {
  for (const { file, svg } of figures) writeFileSync(join(folder, file), svg);
  return figures.map(({ title, file }) => `![${title}](${file})`).join("\n\n") || "Not run.";
}

const page = `# Fonseca & Martins (2020), rerun

Scores are on UD 2.3 with gold words, and the paper's figures are in brackets. This page is generated from the records
in \`paper.jsonl\`, by [the commands that made them](../paper/README.md). Our runs are far shorter than the paper's, and
[depart from it](#departures-from-the-paper) in other ways too.

## Did the second order help?

The paper finds that it does, most of all on whole sentences and long arcs, and on large treebanks. All three measures
here are labelled, on the test set.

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

Over its 19 treebanks, the paper finds the second order ahead on sentences of more than 10 words, on arcs longer than 4
and, without BERT, at depths 2 to 9.

${shown(analysisFigures(records))}

## Table 3: tagging as a second task

The paper has no Hungarian row.

${tables.multitaskTable(records)}

## Parsing speed

The paper's speeds are means over its treebanks, on a Titan Xp GPU. Ours are of one pass over the test set, on one
thread in fp32, without start-up. They are rough, since some were taken while the machine had other work:
[the benchmarks](../../docs/results.md) are the place to compare speeds.

${tables.speedTable(records)}

## The runs

Minutes are by the clock, on machines that had other work. They do not compare between runs: the processor and the
number of threads differ, and each record names its own. Pruner recall is of the gold arcs of the dev set. The curves
leave out the first two evaluations.

${tables.runTable(records)}

${shown(curveFigures(records))}

${readFileSync(new URL("departures.md", import.meta.url), "utf8")}`;
writeFileSync(join(folder, "paper.md"), page.replace(/\n{3,}/g, "\n\n"));
