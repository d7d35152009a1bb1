// The records as charts.
import { markup } from "../../src/render/markup.ts";
import { type LineChart, lineChart, swatch } from "../../src/render/report/chart.ts";
import { STYLE } from "../../src/render/report/style.ts";
import { SYSTEMS, TITLES, TREEBANKS } from "./published.ts";
import { BUCKETS, pooled, type Records, type RunRecord } from "./records.ts";

export interface Figure {
  title: string;
  file: string;
  svg: string;
}

const AXES = { bySentenceLength: "Sentence length", byDependencyLength: "Dependency length", byDepth: "Depth" };
/** The first evaluations are so low that they would flatten the rest of a curve. */
const SKIPPED_EVALUATIONS = 2;

function figureOf(name: string, chart: LineChart): Figure {
  const legend = chart.series.map(
    (series, index) => markup`<svg x="430" y="${30 + 22 * index}" width="11" height="11">${swatch(index)}</svg>
<text x="448" y="${40 + 22 * index}" font-size="12" fill="var(--faint)">${series.name}</text>`,
  );
  const svg = markup`<svg xmlns="http://www.w3.org/2000/svg" width="580" height="290" font-family="sans-serif">
<style>${STYLE}</style><svg width="420" height="290">${lineChart(chart)}</svg>${legend}</svg>\n`;
  return { title: chart.title, file: `${name.toLowerCase().replaceAll(" ", "-")}.svg`, svg: svg.source };
}

const systemsOn = (records: Records, treebank: string): { name: string; run: RunRecord }[] =>
  SYSTEMS.flatMap((system, index) => {
    const run = records.get(`${treebank}/${system}`);
    return run ? { name: TITLES[index], run } : [];
  });

/** The paper's three charts of error analysis, for each treebank. */
export function analysisFigures(records: Records): Figure[] {
  return TREEBANKS.flatMap(({ code, name: treebank }) => {
    const systems = systemsOn(records, code);
    if (systems.length === 0) return [];
    return BUCKETS.map((kind) => {
      // Whole numbers come first among an object's keys, so "root" is put back in front of them.
      const ranges = Object.keys(systems[0].run.buckets[kind]);
      const categories = [...ranges.filter((range) => range === "root"), ...ranges.filter((range) => range !== "root")];
      return figureOf(`${code} ${AXES[kind]}`, {
        title: `LAS by ${AXES[kind].toLowerCase()} on ${treebank}`,
        xLabel: AXES[kind],
        yLabel: `Test LAS, ${treebank}`,
        categories,
        detached: Number(categories[0] === "root"),
        series: systems.map(({ name, run }) => ({
          name,
          values: categories.map((range) => pooled([run.buckets[kind][range]])),
        })),
      });
    });
  });
}

export function curveFigures(records: Records): Figure[] {
  return TREEBANKS.flatMap(({ code, name: treebank }) => {
    const curves = systemsOn(records, code).map(({ name, run }) => ({
      name,
      points: new Map(run.curve.slice(SKIPPED_EVALUATIONS)),
    }));
    const batches = [...new Set(curves.flatMap(({ points }) => [...points.keys()]))].sort((a, b) => a - b);
    if (batches.length === 0) return [];
    return figureOf(`${code} curves`, {
      title: `Dev LAS during training on ${treebank}`,
      xLabel: "Batches",
      yLabel: `Dev LAS, ${treebank}`,
      categories: batches.map(String),
      detached: 0,
      series: curves.map(({ name, points }) => ({ name, values: batches.map((batch) => points.get(batch) ?? null) })),
    });
  });
}
