// The records as charts.
import { markup } from "../../src/render/markup.ts";
import { type LineChart, lineChart, swatch } from "../../src/render/report/chart.ts";
import { STYLE } from "../../src/render/report/style.ts";
import { SYSTEMS, TITLES, TREEBANKS } from "./published.ts";
import { BUCKETS, comparableRuns, pooled, type Records } from "./records.ts";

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

/** The paper's three. Each pools a system's test words over its treebanks. */
export function analysisFigures(records: Records): Figure[] {
  const systems = SYSTEMS.map((system, index) => ({
    name: TITLES[index],
    runs: comparableRuns(records, system),
  })).filter(({ runs }) => runs.length > 0);
  if (systems.length === 0) return [];
  return BUCKETS.map((kind) => {
    // Whole numbers come first among an object's keys, so "root" is put back in front of them.
    const ranges = Object.keys(systems[0].runs[0].buckets[kind]);
    const categories = [...ranges.filter((range) => range === "root"), ...ranges.filter((range) => range !== "root")];
    const series = systems.map(({ name, runs }) => ({
      name,
      values: categories.map((range) => pooled(runs.map(({ buckets }) => buckets[kind][range]))),
    }));
    const [xLabel, detached] = [AXES[kind], Number(categories[0] === "root")];
    const title = `LAS by ${xLabel.toLowerCase()}`;
    return figureOf(xLabel, { title, xLabel, yLabel: "Test LAS", categories, detached, series });
  });
}

export function curveFigures(records: Records): Figure[] {
  return TREEBANKS.flatMap(({ code, name }) => {
    const curves = SYSTEMS.flatMap((system, index) => {
      const curve = records.get(`${code}/${system}`)?.curve.slice(SKIPPED_EVALUATIONS);
      return curve?.length ? { name: TITLES[index], curve } : [];
    });
    if (curves.length === 0) return [];
    return figureOf(`${code} curves`, {
      title: `Dev LAS during training on ${name}`,
      xLabel: "Batches",
      yLabel: `Dev LAS, ${name}`,
      categories: curves[0].curve.map(([batch]) => String(batch)),
      detached: 0,
      series: curves.map((own) => ({ name: own.name, values: own.curve.map(([, las]) => las) })),
    });
  });
}
