import { type Markup, markup } from "../markup.ts";

export interface LineChart {
  title: string;
  xLabel: string;
  yLabel: string;
  categories: readonly string[];
  /** How many of the first categories are off the scale of the rest, and so are not joined to them. */
  detached: number;
  /** A percentage for each category. `null` leaves a gap. */
  series: readonly { name: string; values: readonly (number | null)[] }[];
}

const WIDTH = 420;
const HEIGHT = 290;
const PLOT = { left: 36, right: WIDTH - 4, top: 28, bottom: HEIGHT - 46 };

/** Shapes tell the series apart where colours cannot: a circle, a square, two triangles and a diamond. */
const SHAPES = [
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "m-3.5-3.5h7v7h-7z",
  "m0-5l4.5 8.5h-9z",
  "m0-5l5 5l-5 5l-5-5z",
  "m0 5l4.5-8.5h-9z",
];

/** The style sheet has this many series colours. With the five shapes they make 30 distinct pairs. */
const COLOURS = 6;

const seriesClass = (index: number): string => `series-${index % COLOURS}`;
const shapeOf = (index: number): string => SHAPES[index % SHAPES.length];

/** The marker of a series, sized to sit in a line of text. */
export function swatch(index: number): Markup {
  const path = markup`<path class="marker" d="M0 0${shapeOf(index)}"/>`;
  return markup`<svg class="swatch ${seriesClass(index)}" viewBox="-6 -6 12 12" aria-hidden="true">${path}</svg>`;
}

/** Round percentages that enclose the values in at most six steps. */
function ticksFor(values: readonly number[]): number[] {
  const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 100];
  const step = [1, 2, 5, 10].find((size) => Math.ceil(most / size) - Math.floor(least / size) <= 6) ?? 20;
  const last = Math.max(1, Math.ceil(most / step));
  const first = Math.min(last - 1, Math.floor(least / step));
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

export function lineChart({ title, xLabel, yLabel, categories, detached, series }: LineChart): Markup {
  const ticks = ticksFor(series.flatMap(({ values }) => values.filter((value) => value !== null)));
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  const x = (index: number) => (PLOT.left + ((index + 0.5) / categories.length) * (PLOT.right - PLOT.left)).toFixed(1);
  const y = (value: number) => (PLOT.bottom - ((value - low) / (high - low)) * (PLOT.bottom - PLOT.top)).toFixed(1);

  const grid = ticks.map(
    (tick) => markup`<path class="grid" d="M${PLOT.left} ${y(tick)}H${PLOT.right}"/>
<text x="${PLOT.left - 8}" y="${y(tick)}" dy="0.35em" text-anchor="end">${tick}</text>`,
  );
  const labels = categories.map(
    (category, index) => markup`<text x="${x(index)}" y="${PLOT.bottom + 20}" text-anchor="middle">${category}</text>`,
  );
  const lines = series.map(({ name, values }, seriesIndex) => {
    const points = values.flatMap((value, index) => {
      if (value === null) return [];
      return { at: `${x(index)} ${y(value)}`, joined: index > detached && values[index - 1] !== null };
    });
    return markup`<g class="${seriesClass(seriesIndex)}"><title>${name}</title>
<path class="line" d="${points.map(({ at, joined }) => (joined ? `L${at}` : `M${at}`))}"/>
<path class="marker" d="${points.map(({ at }) => `M${at}${shapeOf(seriesIndex)}`)}"/></g>`;
  });
  return markup`<svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">
<text x="0" y="12">${yLabel}</text>
<text x="${(PLOT.left + PLOT.right) / 2}" y="${HEIGHT - 5}" text-anchor="middle">${xLabel}</text>
${grid}${labels}${lines}</svg>`;
}
