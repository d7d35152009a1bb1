import { count } from "../../document/messages.ts";
import type { AttachmentShares, Bucket } from "../../evaluate/analysis.ts";
import type { Metrics } from "../../evaluate/metrics.ts";
import { type Share, scoreOf } from "../../evaluate/score.ts";
import type { Report, SystemReport } from "../../evaluate/systems.ts";
import { formatCount, formatDifference, formatPercent } from "../numbers.ts";

export interface Cell {
  text: string;
  /** The counts or the interval behind the figure. */
  detail?: string;
  stressed?: boolean;
}

/** The content of a table, for a terminal or a page. The first cell of each row is that row's name. */
export interface Table {
  header: string[];
  rows: Cell[][];
}

/** File names are too long to head columns, so systems go by A to Z, then A2 and so on. */
export function letterOf(index: number): string {
  return String.fromCharCode(65 + (index % 26)) + (index < 26 ? "" : Math.floor(index / 26) + 1);
}

const systemHeader = (systems: readonly SystemReport[], whenAlone: string): string[] =>
  systems.length === 1 ? [whenAlone] : systems.map((_, index) => letterOf(index));

const countCell = (value: number): Cell => ({ text: formatCount(value) });
const percentCell = (value: number | null): Cell => ({ text: formatPercent(value) });

/** A cell for each system. The best is stressed, unless all have the same score. */
function rivalCells(rivals: readonly { percent: number | null; detail: string }[]): Cell[] {
  const values = rivals.map(({ percent }) => percent ?? 0);
  const [worst, best] = [Math.min(...values), Math.max(...values)];
  return rivals.map(({ percent, detail }) => ({
    ...percentCell(percent),
    detail,
    stressed: percent === best && best > worst,
  }));
}

function shareRow(name: string, shares: readonly Share[]): Cell[] {
  const rivals = shares.map(({ percent, correct }) => ({ percent, detail: formatCount(correct) }));
  return [{ text: name }, countCell(shares[0].total), ...rivalCells(rivals)];
}

export function describeGold({ gold, options }: Report): string {
  const size = `${count(gold.sentences, "sentence")}, ${count(gold.words, "word")}`;
  return `${size}, punctuation ${options.punctuation ? "included" : "left out"}`;
}

/** Every figure of one system's metrics. */
export function metricsTable(metrics: Metrics): Table {
  return {
    header: ["Metric", "Precision", "Recall", "F1", "Aligned acc.", "Correct", "Gold", "System"],
    rows: (Object.keys(metrics) as (keyof Metrics)[]).map((name) => {
      const score = metrics[name];
      return [
        { text: name },
        percentCell(score.precision),
        percentCell(score.recall),
        { ...percentCell(score.f1), stressed: true },
        "alignedAccuracy" in score ? percentCell(score.alignedAccuracy) : { text: "" },
        ...[score.correct, score.gold, score.system].map(countCell),
      ];
    }),
  };
}

export function f1Table({ systems }: Report): Table {
  return {
    header: ["F1", "Gold", ...systemHeader(systems, "F1")],
    rows: (Object.keys(systems[0].metrics) as (keyof Metrics)[]).map((name) => {
      const scores = systems.map(({ metrics }) => metrics[name]);
      const rivals = scores.map(({ f1, correct }) => ({ percent: f1, detail: formatCount(correct) }));
      return [{ text: name }, countCell(scores[0].gold), ...rivalCells(rivals)];
    }),
  };
}

export function matchTable({ systems }: Report): Table {
  const rowsOf = (name: string, matchOf: (system: SystemReport) => AttachmentShares): Cell[][] =>
    (["unlabelled", "labelled"] as const).map((kind) => {
      const shares = systems.map((system) => matchOf(system)[kind]);
      return shareRow(`${name}, ${kind}`, shares);
    });
  return {
    header: ["Exactly right", "Gold", ...systemHeader(systems, "Percent")],
    rows: [
      ...rowsOf("Sentences", (system) => system.sentenceMatch),
      ...rowsOf("Modifier sets", (system) => system.modifierSetMatch),
      ...rowsOf("Non-projective arcs", (system) => system.nonProjectiveRecall),
    ],
  };
}

export function comparisonTable({ comparisons }: Report): Table {
  return {
    header: ["Systems", "Metric", "Difference", "95% interval"],
    rows: comparisons.flatMap(({ baseline, system, metrics }) =>
      Object.entries(metrics).map(([name, { difference, low, high }], index) => [
        { text: index === 0 ? `${letterOf(system)} − ${letterOf(baseline)}` : "" },
        { text: name },
        { text: formatDifference(difference), stressed: low > 0 || high < 0 },
        { text: `${formatDifference(low)} to ${formatDifference(high)}` },
      ]),
    ),
  };
}

const FEW_SENTENCES = 30;

export function describeBootstrap({ gold, options }: Report): string {
  const method = `Paired bootstrap over sentences, ${formatCount(options.resamples)} resamples.`;
  return gold.sentences < FEW_SENTENCES ? `${method} With so few sentences the intervals are too narrow.` : method;
}

export function bucketTable({ systems }: Report, name: string, buckets: readonly Bucket[][]): Table {
  return {
    header: [name, "Words", ...systemHeader(systems, "LAS")],
    rows: buckets[0].map(({ range }, index) => {
      const shares = buckets.map((ofSystem) => ofSystem[index]);
      return shareRow(range.replace("-", "–"), shares);
    }),
  };
}

export function relationTable({ systems }: Report): Table {
  // A relation that only some systems use comes last, and is missing from the others.
  const relations = new Set(systems.flatMap((system) => system.relations.map(({ relation }) => relation)));
  return {
    header: ["Relation", "Gold", ...systemHeader(systems, "F1")],
    rows: [...relations].map((relation) => {
      const scores = systems.map((system) => system.relations.find((score) => score.relation === relation));
      const rivals = scores.map((score = { relation, ...scoreOf(0, 0, 0) }) => ({
        percent: score.gold + score.system > 0 ? score.f1 : null,
        detail: `${formatCount(score.correct)}/${formatCount(score.system)}`,
      }));
      return [{ text: relation }, countCell(scores[0]?.gold ?? 0), ...rivalCells(rivals)];
    }),
  };
}

const CONFUSIONS_SHOWN = 15;

/** The confusions that are commonest over all systems together. */
export function confusionTable({ systems }: Report): Table {
  const rows = new Map<string, { total: number; cells: Cell[] }>();
  for (const [index, { confusions }] of systems.entries()) {
    for (const { gold, system, count, rightHead } of confusions) {
      const name = `${gold} → ${system}`;
      const row = rows.get(name) ?? { total: 0, cells: systems.map((): Cell => ({ text: "0", detail: "0" })) };
      rows.set(name, row);
      row.total += count;
      row.cells[index] = { ...countCell(count), detail: formatCount(rightHead) };
    }
  }
  const commonest = [...rows].sort(([, a], [, b]) => b.total - a.total).slice(0, CONFUSIONS_SHOWN);
  return {
    header: ["Gold → system", ...systemHeader(systems, "Words")],
    rows: commonest.map(([name, { cells }]) => [{ text: name }, ...cells]),
  };
}
