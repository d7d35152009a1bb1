import { UsageError } from "../../document/errors.ts";
import type { Report } from "../../evaluate/systems.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import { lineChart, swatch } from "./chart.ts";
import { STYLE } from "./style.ts";
import {
  bucketTable,
  type Cell,
  comparisonTable,
  confusionTable,
  describeBootstrap,
  describeGold,
  f1Table,
  letterOf,
  matchTable,
  metricsTable,
  relationTable,
  type Table,
} from "./tables.ts";

/** One HTML page with the charts and tables of a report. It runs no scripts and makes no requests. */
export function renderReport(report: Report): string {
  if (!report?.comparisons) throw new UsageError("NOT_A_REPORT", "Give renderReport what evaluateSystems returns.");
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Evaluation against ${report.gold.file}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
${heading(report)}
${report.comparisons.length > 0 ? scoresSideBySide(report) : scoresAlone(report)}
${BREAKDOWNS.map((breakdown) => chartSection(report, breakdown))}
${columns(relations(report), [matches(report), confusions(report)])}
</main>
</body>
</html>
`.source;
}

function heading(report: Report): Markup {
  const several = report.systems.length > 1;
  const systems = report.systems.map(
    ({ file }, index) => markup`<dt>${several ? keyOf(index) : "System"}</dt><dd><bdi>${file}</bdi></dd>`,
  );
  return markup`<h1>Parser evaluation</h1>
<dl><dt>Gold</dt><dd><bdi>${report.gold.file}</bdi> <small>${describeGold(report)}</small></dd>${systems}</dl>
<p>Scores are percentages, with the number right in small type.${several && " The best of a row is bold."}</p>`;
}

function scoresAlone({ systems }: Report): Markup {
  const note = "The metrics of the CoNLL 2018 shared task. Aligned accuracy leaves out words that were cut wrongly.";
  return section("Scores", note, table(metricsTable(systems[0].metrics)));
}

function scoresSideBySide(report: Report): Markup {
  const scores = section("Scores", "The metrics of the CoNLL 2018 shared task.", table(f1Table(report)));
  const note = `${describeBootstrap(report)} A difference in F1 is bold when its interval excludes zero.`;
  const inFull = report.systems.map(({ metrics }, index) => {
    const summary = markup`<summary>Precision and recall of ${letterOf(index)}</summary>`;
    return markup`<details>${summary}${table(metricsTable(metrics))}</details>`;
  });
  return markup`${columns(scores, section("Differences", note, table(comparisonTable(report))))}${inFull}`;
}

const BREAKDOWNS = [
  {
    key: "bySentenceLength",
    name: "Length",
    title: "LAS by sentence length",
    xLabel: "Words in the sentence",
    note: "The share of gold words with the right head and relation, by the length of their gold sentence.",
  },
  {
    key: "byDependencyLength",
    name: "Length",
    title: "LAS by dependency length",
    xLabel: "Distance to the head, in words",
    note: "The same share, by how far a word is from its gold head. Neighbours are at distance 1.",
  },
  {
    key: "byDepth",
    name: "Depth",
    title: "LAS by depth",
    xLabel: "Arcs below the root word",
    note: "The same share, by how deep a word is in the gold tree.",
  },
] as const;

function chartSection(report: Report, { key, name, title, xLabel, note }: (typeof BREAKDOWNS)[number]): Markup {
  const { systems } = report;
  const buckets = systems.map((system) => system[key]);
  const figures = bucketTable(report, name, buckets);
  const chart = lineChart({
    title,
    xLabel,
    yLabel: "LAS",
    categories: figures.rows.map(([range]) => range.text),
    detached: key === "byDependencyLength" ? 1 : 0,
    series: systems.map((system) => ({ name: system.file, values: system[key].map(({ percent }) => percent) })),
  });
  const legend = systems.length > 1 && markup`<figcaption>${systems.map((_, index) => keyOf(index))}</figcaption>`;
  return section(title, note, columns(markup`<figure>${chart}${legend}</figure>`, table(figures)));
}

function matches(report: Report): Markup {
  const note = `A sentence is right when all its arcs are. A word's modifier set is right when it has exactly its gold
dependents. A non-projective arc passes over a word that does not descend from its head.`;
  return section("Exact matches", note, table(matchTable(report)));
}

function relations(report: Report): Markup {
  const note = "LAS F1 by universal relation. The small figures are the arcs right, out of those the system proposed.";
  return section("Relations", note, table(relationTable(report)));
}

function confusions(report: Report): Markup {
  const figures = confusionTable(report);
  const note = "Words given the wrong relation. The small figure is how many of them have the right head.";
  const title = "Commonest confusions";
  return figures.rows.length > 0 ? section(title, note, table(figures)) : section(title, "There are none.", false);
}

const keyOf = (index: number): Markup => markup`<span>${swatch(index)}${letterOf(index)}</span>`;

function section(title: string, note: string, body: Content): Markup {
  return markup`<section>\n<h2>${title}</h2>\n<p>${note}</p>\n${body}\n</section>\n`;
}

/** Sets two parts of the page side by side where there is room, and otherwise one below the other. */
function columns(left: Content, right: Content): Markup {
  return markup`<div class="columns"><div>${left}</div><div>${right}</div></div>`;
}

function table({ header, rows }: Table): Markup {
  const headings = header.map((name, column) => {
    const isDetailed = rows[0]?.[column].detail !== undefined;
    return markup`<th scope="col"${isDetailed && markup` class="detailed"`}>${name}</th>`;
  });
  const body = rows.map(([name, ...cells]) => markup`<tr><th scope="row">${name.text}</th>${cells.map(cell)}</tr>\n`);
  // Giving every detail the room of the longest keeps the figures before them in line.
  const detailLength = rows.flat().reduce((longest, { detail = "" }) => Math.max(longest, detail.length), 0);
  return markup`<div class="scroll"><table style="--detail-length: ${detailLength}">
<thead><tr>${headings}</tr></thead>
<tbody>\n${body}</tbody></table></div>`;
}

function cell({ text, detail, stressed }: Cell): Markup {
  return markup`<td>${stressed ? markup`<b>${text}</b>` : text}${detail && markup`<small>${detail}</small>`}</td>`;
}
