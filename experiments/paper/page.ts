// Writes the results page and its charts from the records.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { Command } from "commander";
import { analysisFigures, curveFigures, type Figure } from "./figures.ts";
import { contestsIn } from "./orders.ts";
import { TREEBANKS } from "./published.ts";
import { RECORDS, readRecords } from "./records.ts";
import * as tables from "./tables.ts";

const program = new Command("page.ts").argument("[records]", "the page is written beside them", RECORDS).parse();
const [path] = program.processedArgs as string[];
if (!existsSync(path)) program.error(`There is no file ${path}.`);
const folder = dirname(path);
const records = readRecords(path);
const absent = TREEBANKS.filter((treebank) => !tables.treebanksShown(records).includes(treebank));
const prose = (file: string): string => readFileSync(new URL(file, import.meta.url), "utf8");

/** Writes the figures, and returns the Markdown that shows them. */
function shown(figures: readonly Figure[]): string {
  for (const { file, svg } of figures) writeFileSync(join(folder, file), svg);
  return figures.map(({ title, file }) => `![${title}](${file})`).join("\n\n") || "Not run.";
}

const page = `# Fonseca & Martins (2020), rerun

Scores are on UD 2.3 with gold words, and the paper's figures are in brackets. This page is generated from the records
in \`${basename(path)}\`, by [the commands that made them](../paper/README.md). Our runs are far shorter than the paper's, and
[depart from it](#departures-from-the-paper) in other ways too.

${resolve(path) === RECORDS ? prose("findings.md") : ""}

## First against second order

The paper finds that the second order helps, most of all on whole sentences and long arcs, and on large treebanks. With
\`biaffine\`, the first order is the hinge system, which has the same loss. Every measure is labelled and on the test
set, and an arc's length is that of the gold arc.

${tables.orderTable(contestsIn(records))}

_Seeds_ counts the runs of each order, and a score is their mean; Tables 1 and 2 have the first seed alone. The intervals
are a paired bootstrap over test sentences. They leave out the variation between runs.

## Our best recipe

A fine-tuned xlm-roberta-base, beside the best of the paper's six systems. It was run once on each treebank, with the same
settings on all but for the number of batches. Each record has the whole command.

${tables.bestTable(records)}

## Table 1: attachment scores

${tables.scoreTable(records)}

${absent.length > 0 ? `Not run: ${absent.map(({ name }) => name).join(", ")}.` : ""}

## Table 2: exact matches

Each cell is unlabelled / labelled. The paper pools its treebanks, so compare the gaps within a row, not the levels.

${tables.matchTable(records, "Whole sentences", "sentenceMatch")}

${tables.matchTable(records, "Modifier sets", "modifierSetMatch")}

## The three figures

Over its 19 treebanks, the paper finds the second order ahead on sentences of more than 10 words, on arcs longer than 4
and, without BERT, at depths 2 to 9. The deepest points here rest on a few dozen words each, and are mostly noise.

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
number of threads differ, and each record names its own. Pruner recall is of the gold arcs of the dev set, and in the paper is 98.91 on
Turkish and above 99 elsewhere. The curves leave out the first two evaluations.

${tables.runTable(records)}

${shown(curveFigures(records))}

${prose("departures.md")}`;
writeFileSync(join(folder, `${basename(path, extname(path))}.md`), page.replace(/\n{3,}/g, "\n\n"));
