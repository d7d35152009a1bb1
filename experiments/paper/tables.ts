// The records as Markdown tables, with the paper's figure in brackets after each of ours.
import { PLANNED, RUNS } from "./grid.ts";
import type { Contest } from "./orders.ts";
import {
  MATCHES,
  MULTITASK,
  type Pair,
  publishedLas,
  SPEEDS,
  SYSTEMS,
  TITLES,
  TREEBANKS,
  type Treebank,
} from "./published.ts";
import { pooled, type Records } from "./records.ts";

const NOT_RUN = "not run";

function table(titles: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return "Not run.";
  return [titles, titles.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

const pair = (scores?: readonly (number | null)[]): string =>
  scores?.map((score) => score?.toFixed(2)).join(" / ") ?? NOT_RUN;
const beside = (ours: Parameters<typeof pair>[0], theirs?: Pair): string =>
  theirs ? `${pair(ours)} (${pair(theirs)})` : pair(ours);
const signed = (value: number): string => {
  const size = Math.abs(value).toFixed(2);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
};

function isShown(records: Records, run: string): boolean {
  const [treebank, system] = run.split("/");
  return PLANNED[treebank]?.includes(system) || records.has(run);
}

/** The treebanks that have a row in Tables 1 and 2. */
export const treebanksShown = (records: Records): Treebank[] =>
  TREEBANKS.filter(({ code }) => SYSTEMS.some((system) => isShown(records, `${code}/${system}`)));

export function scoreTable(records: Records): string {
  const rows = treebanksShown(records).map(({ code, name, scores }) => [
    name,
    ...SYSTEMS.map((system, index) => beside(records.get(`${code}/${system}`)?.test, scores[index])),
  ]);
  return table(["Test UAS / LAS", ...TITLES], rows);
}

export function matchTable(records: Records, title: string, kind: keyof typeof MATCHES): string {
  const rows = treebanksShown(records).map(({ code, name }) => [
    name,
    ...SYSTEMS.map((system) => pair(records.get(`${code}/${system}`)?.matches[kind].map((count) => pooled([count])))),
  ]);
  const published = ["The paper's 19 treebanks", ...MATCHES[kind].map((scores) => `(${pair(scores)})`)];
  return table([title, ...TITLES], [...rows, published]);
}

export function multitaskTable(records: Records): string {
  const rows = TREEBANKS.filter(({ code }) => code in MULTITASK || isShown(records, `${code}/no-tagging`)).map(
    ({ code, name }) => [
      name,
      ...["no-tagging", "marginal"].map((system, index) =>
        beside(records.get(`${code}/${system}`)?.dev, MULTITASK[code]?.[index]),
      ),
    ],
  );
  return table(["Dev UAS / LAS", "Without tagging", "With tagging"], rows);
}

export function speedTable(records: Records): string {
  const rows = Object.entries(SPEEDS).flatMap(([system, theirs]) =>
    TREEBANKS.map(({ code }) => `${code}/${system}`)
      .filter((name) => isShown(records, name))
      .map((name) => {
        const run = records.get(name);
        const speeds = `${run?.wordsPerSecond.toLocaleString("en") ?? NOT_RUN} (${theirs.toLocaleString("en")})`;
        return [`\`${name}\``, speeds, run?.machine ?? ""];
      }),
  );
  return table(["Run", "Words/s", "Processor"], rows);
}

export function bestTable(records: Records): string {
  const shown = TREEBANKS.filter(({ code }) => isShown(records, `${code}/best`));
  const rows = shown.map(({ code, name, scores }) => {
    const [ours, theirs] = [
      records.get(`${code}/best`)?.test,
      scores.toSorted((a, b) => b[1] - a[1] || b[0] - a[0])[0],
    ];
    return [name, beside(ours, theirs), ours ? signed(ours[1] - theirs[1]) : ""];
  });
  return table(["Treebank", "Test UAS / LAS (the paper's best)", "Gain in LAS"], rows);
}

export function orderTable(contests: readonly Contest[]): string {
  const rows = contests.map(({ name, seeds, measure, scores, gain: { difference, low, high }, publishedGain }) => [
    name,
    seeds.join(" / "),
    measure,
    ...scores.map((score) => pair([score])),
    `${signed(difference)} (${signed(low)} to ${signed(high)})`,
    low > 0 ? "**helped**" : high < 0 ? "**hurt**" : "unclear",
    publishedGain === undefined ? "" : signed(publishedGain),
  ]);
  return table(
    ["System", "Seeds", "Measure", "Order 1", "Order 2", "Gain (95% interval)", "Verdict", "The paper's gain"],
    rows,
  );
}

export function runTable(records: Records): string {
  const rows = RUNS.filter(({ name }) => isShown(records, name)).map(({ name, varies = name }) => {
    const [run, theirs] = [records.get(name), publishedLas(varies)];
    if (!run) return [`\`${name}\``, NOT_RUN, "", "", "", "", ""];
    return [
      `\`${name}\``,
      run.batches.toLocaleString("en"),
      run.minutes.toFixed(0),
      run.prunerRecall?.toFixed(2) ?? "",
      run.dev[1].toFixed(2),
      run.test[1].toFixed(2),
      theirs === undefined ? "" : signed(run.test[1] - theirs),
    ];
  });
  return table(["Run", "Batches", "Minutes", "Pruner recall", "Dev LAS", "Test LAS", "Against the paper"], rows);
}
