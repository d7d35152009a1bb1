import { expect, test } from "vitest";
import { evaluateSystems } from "../../src/evaluate/systems.ts";
import { formatDifference, formatPercent } from "../../src/render/numbers.ts";
import { lineChart } from "../../src/render/report/chart.ts";
import { renderReport } from "../../src/render/report/page.ts";
import { formatReport } from "../../src/render/report/text.ts";
import { tree } from "../evaluate/trees.ts";

const repeated = (file, description) => ({ file, sentences: Array.from({ length: 40 }, () => tree(description)) });
const gold = repeated("gold.conllu", "a/2/det b/3/nsubj c/0/root d/3/obj");
const flawed = repeated("flawed.conllu", "a/2/det b/3/nsubj c/0/root d/3/obl");

/** The cells of each table row, joined by spaces. */
const rowsOf = (page) => page.match(/<tr>.*?<\/tr>/g).map((row) => row.replace(/(<.*?>)+/g, " ").trim());

test("exact ties round to the even digit", () => {
  expect([3.125, 3.375, 3.625, 3.875, 3.126, null].map(formatPercent)).toEqual([
    "3.12",
    "3.38",
    "3.62",
    "3.88",
    "3.13",
    "–",
  ]);
  expect([-3.125, 0, 1].map(formatDifference)).toEqual(["−3.12", "0.00", "+1.00"]);
});

test("the page gives each figure with its counts", () => {
  expect(rowsOf(renderReport(evaluateSystems(gold, [flawed, gold])))).toEqual(
    expect.arrayContaining([
      "LAS 160 75.00 120 100.00 160",
      "LAS +25.00 +25.00 to +25.00",
      "Sentences, labelled 40 0.00 0 100.00 40",
      "1–10 160 75.00 120 100.00 160",
      "11–20 0 – 0 – 0",
      "obj 40 0.00 0/0 100.00 40/40",
      "obl 0 0.00 0/40 – 0/0",
      "obj → obl 40 40 0 0",
    ]),
  );
});

test("file names and relations are escaped", () => {
  const name = `<script>"&'`;
  const page = renderReport(
    evaluateSystems({ ...gold, file: name }, [repeated(name, `a/2/${name} b/3 c/0 d/3`), gold]),
  );
  expect(page).not.toContain("<script");
  expect(rowsOf(page)).toContain("det → &#60;script&#62;&#34;&#38;&#39; 40 40 0 0");
});

test.each([
  ["a perfect system", evaluateSystems(gold, [gold])],
  ["many systems", evaluateSystems(gold, Array(7).fill(flawed), { resamples: 100 })],
  ["nothing to score", evaluateSystems(repeated("g", "!/0"), [repeated("s", "!/0")], { punctuation: false })],
])("the page for %s is whole and refers to nothing outside", (_, report) => {
  const page = renderReport(report);
  expect(page.match(/<svg class="chart"/g)).toHaveLength(3);
  expect(page).not.toMatch(/NaN|Infinity|undefined|null|false|\[object|https?:|src=|href=|url\(/);
  expect(renderReport(JSON.parse(JSON.stringify(report)))).toBe(page);
});

test("a chart puts points level with their ticks, and joins neither gaps nor detached points", () => {
  const values = [90, 80, 70, null, 60];
  const labels = { title: "", xLabel: "", yLabel: "", categories: [..."abcde"] };
  const { source } = lineChart({ ...labels, detached: 1, series: [{ name: "", values }] });
  const steps = [...source.match(/class="line" d="(.*?)"/)[1].matchAll(/([ML])[\d.]+ ([\d.]+)/g)];
  const tickAt = (y) => Number(source.match(new RegExp(`y="${y}"[^>]*>(\\d+)<`))[1]);
  expect(steps.map(([, command, y]) => `${command}${tickAt(y)}`)).toEqual(["M90", "M80", "L70", "M60"]);
  expect(Number(steps[0][2])).toBeLessThan(Number(steps[1][2]));
});

test("the text stars the differences whose interval excludes zero", () => {
  const text = formatReport(evaluateSystems(gold, [gold, flawed]));
  expect(text).toMatch(/^B − A +UAS +0\.00 +0\.00 to 0\.00$/m);
  expect(text).toMatch(/^ +LAS +−25\.00 +−25\.00 to −25\.00 \*$/m);
  expect(text).not.toContain("few sentences");
  const tiny = { file: "tiny", sentences: gold.sentences.slice(0, 2) };
  expect(formatReport(evaluateSystems(tiny, [tiny, tiny]))).toContain("few sentences");
});
