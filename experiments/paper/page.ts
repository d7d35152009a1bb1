// Writes the results page and its charts from the records.
// Usage: npx tsx experiments/paper/page.ts [RECORDS] [FOLDER]
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { markup } from "../../src/render/markup.ts";
import { lineChart, swatch } from "../../src/render/report/chart.ts";
import { STYLE } from "../../src/render/report/style.ts";
import { SYSTEMS, TREEBANKS } from "./published.ts";
import { BUCKETS, pooled, RECORDS, readRecords } from "./records.ts";
import * as tables from "./tables.ts";

const [path = RECORDS, folder = dirname(path)] = process.argv.slice(2);
const records = readRecords(path);

const AXES = { bySentenceLength: "Sentence length", byDependencyLength: "Dependency length", byDepth: "Depth" };

/** Writes a figure, and returns the Markdown that shows it. */
function figure(kind: (typeof BUCKETS)[number]): string[] {
  const systems = SYSTEMS.map((system, index) => ({
    name: tables.TITLES[index],
    runs: tables.comparableRuns(records, system),
  })).filter(({ runs }) => runs.length > 0);
  if (systems.length === 0) return [];
  // Whole numbers come first among an object's keys, so "root" is put back in front of them.
  const ranges = Object.keys(systems[0].runs[0].buckets[kind]);
  const categories = [...ranges.filter((range) => range === "root"), ...ranges.filter((range) => range !== "root")];
  const series = systems.map(({ name, runs }) => ({
    name,
    values: categories.map((range) => pooled(runs.map(({ buckets }) => buckets[kind][range]))),
  }));
  const title = `LAS by ${AXES[kind].toLowerCase()}`;
  const detached = Number(categories[0] === "root");
  const chart = lineChart({ title, xLabel: AXES[kind], yLabel: "LAS", categories, detached, series });
  const legend = series.map(
    ({ name }, index) => markup`<svg x="430" y="${30 + 22 * index}" width="11" height="11">${swatch(index)}</svg>
<text x="448" y="${40 + 22 * index}" font-size="12" fill="var(--faint)">${name}</text>`,
  );
  const svg = markup`<svg xmlns="http://www.w3.org/2000/svg" width="580" height="290" font-family="sans-serif">
<style>${STYLE}</style><svg width="420" height="290">${chart}</svg>${legend}</svg>\n`;
  const file = `${AXES[kind].toLowerCase().replace(" ", "-")}.svg`;
  writeFileSync(join(folder, file), svg.source);
  return [`![${title}](${file})`];
}

const absent = TREEBANKS.filter(({ code }) => !SYSTEMS.some((system) => records.has(`${code}/${system}`)));

writeFileSync(
  join(folder, "paper.md"),
  `# Fonseca & Martins (2020), rerun

This page is generated from the records in \`paper.jsonl\`. [The method](../paper/README.md) lists where it departs from
the paper. The paper's figures are in brackets.

## Did the second order help?

The intervals are a paired bootstrap over test sentences, with the seeds pooled. They leave out the variation between
runs.

${tables.orderTable(records)}

## Table 1: attachment scores

${tables.scoreTable(records)}

${absent.length > 0 ? `No system of this table has been run on ${absent.map(({ name }) => name).join(", ")}.` : ""}

## Table 2: exact matches

The paper pools all 19 treebanks, so compare the gaps between systems, not the levels.

${tables.matchTable(records)}

## The three figures

${BUCKETS.flatMap(figure).join("\n\n") || "Not run."}

## Table 3: tagging as a second task

${tables.multitaskTable(records)}

## Parsing speed

The paper's speeds are means over its treebanks, on a Titan Xp GPU. Ours are in fp32, with start-up.

${tables.speedTable(records)}

## Our best recipe

${tables.bestTable(records)}
`,
);
