// The records as Markdown tables, with the paper's figure in brackets after each of ours.
import { differenceOf, resample, type Tally } from "../../src/evaluate/bootstrap.ts";
import { SEEDS } from "./grid.ts";
import { MATCHES, MULTITASK, type Pair, SPEEDS, SYSTEMS, TREEBANKS } from "./published.ts";
import { pooled, type Records, type RunRecord } from "./records.ts";

const NOT_RUN = "not run";
export const TITLES = ["Marginal", "Hinge", "Second order", "BERT, marginal", "BERT, hinge", "BERT, second order"];

function table(titles: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return "Not run.";
  return [titles, titles.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

const pair = (scores?: readonly (number | null)[]): string =>
  scores?.map((score) => score?.toFixed(2)).join(" / ") ?? NOT_RUN;
const beside = (ours: Parameters<typeof pair>[0], theirs?: Pair): string =>
  theirs ? `${pair(ours)} (${pair(theirs)})` : pair(ours);
const signed = (value: number): string => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

/** A system's runs, on the treebanks where all three systems with its encoder have been run. */
export function comparableRuns(records: Records, system: string): RunRecord[] {
  const group = SYSTEMS.filter((other) => other.startsWith("bert-") === system.startsWith("bert-"));
  return TREEBANKS.filter(({ code }) => group.every((other) => records.has(`${code}/${other}`))).flatMap(
    ({ code }) => records.get(`${code}/${system}`) ?? [],
  );
}

export function scoreTable(records: Records): string {
  const rows = TREEBANKS.filter(({ code }) => SYSTEMS.some((system) => records.has(`${code}/${system}`))).map(
    ({ code, name, scores }) => [
      name,
      ...SYSTEMS.map((system, index) => beside(records.get(`${code}/${system}`)?.test, scores[index])),
    ],
  );
  return table(["Test UAS / LAS", ...TITLES], rows);
}

export function matchTable(records: Records): string {
  const runs = SYSTEMS.map((system) => comparableRuns(records, system));
  const row = (title: string, kind: keyof typeof MATCHES): string[] => [
    title,
    ...runs.map((own, index) => {
      const shares = [0, 1].map((part) => pooled(own.map(({ matches }) => matches[kind][part])));
      return beside(own.length > 0 ? shares : undefined, MATCHES[kind][index]);
    }),
  ];
  const treebanks = runs.map((own) => own.map(({ name }) => name.split("/")[0]).join(", "));
  const rows = [
    row("Whole sentence", "sentenceMatch"),
    row("Modifier set", "modifierSetMatch"),
    ["Over", ...treebanks],
  ];
  return table(["Unlabelled / labelled", ...TITLES], runs.flat().length > 0 ? rows : []);
}

export function multitaskTable(records: Records): string {
  const rows = TREEBANKS.filter(({ code }) => records.has(`${code}/no-tagging`)).map(({ code, name }) => [
    name,
    ...["no-tagging", "marginal"].map((system, index) =>
      beside(records.get(`${code}/${system}`)?.dev, MULTITASK[code]?.[index]),
    ),
  ]);
  return table(["Dev UAS / LAS", "Without tagging", "With tagging"], rows);
}

export function speedTable(records: Records): string {
  const rows = Object.entries(SPEEDS).flatMap(([system, theirs]) =>
    comparableRuns(records, system).map(({ name, wordsPerSecond, machine }) => [
      name,
      `${wordsPerSecond.toLocaleString("en")} (${theirs.toLocaleString("en")})`,
      machine,
    ]),
  );
  return table(["Run", "Words/s", "Processor"], rows);
}

export function bestTable(records: Records): string {
  const rows = TREEBANKS.flatMap(({ code, name, scores }) => {
    const [ours, theirs] = [records.get(`${code}/best`)?.test[1], Math.max(...scores.map(([, las]) => las))];
    return ours === undefined ? [] : [[name, `${ours.toFixed(2)} (${theirs.toFixed(2)})`, signed(ours - theirs)]];
  });
  return table(["Treebank", "Test LAS", "Against the paper's best"], rows);
}

/** Several seeds count as one system, with their words added up sentence by sentence. */
function tallyOf(runs: readonly RunRecord[]): Tally {
  const added = (part: keyof RunRecord["sentences"]): Int32Array =>
    Int32Array.from(runs[0].sentences[part], (_, at) => runs.reduce((sum, run) => sum + run.sentences[part][at], 0));
  return { correct: added("correct"), words: added("words").map((words) => 2 * words) };
}

export function orderTable(records: Records): string {
  const compact = (order: number): string[] => SEEDS.map((seed) => `compact-order${order}-seed${seed}`);
  const contests = {
    "`biaffine`": [["hinge"], ["second"]],
    "`biaffine` with BERT": [["bert-hinge"], ["bert-second"]],
    "`compact`": [compact(1), compact(2)],
  };
  const rows = TREEBANKS.flatMap(({ code, name }) =>
    Object.entries(contests).flatMap(([title, sides]) => {
      if (!sides.flat().every((system) => records.has(`${code}/${system}`))) return [];
      const runs = sides.map((systems) => systems.flatMap((system) => records.get(`${code}/${system}`) ?? []));
      const [first, second] = resample(runs.map(tallyOf), { resamples: 10_000, seed: 1 });
      const { difference, low, high } = differenceOf(second, first);
      const scores = runs.map((own) => own.map(({ test }) => test[1].toFixed(2)).join(", "));
      const verdict = low > 0 ? "It helped" : high < 0 ? "It hurt" : "No clear difference";
      return [[name, title, ...scores, `${signed(difference)} (${signed(low)} to ${signed(high)})`, verdict]];
    }),
  );
  return table(["Treebank", "Preset", "Order 1 LAS", "Order 2 LAS", "Gain (95% interval)", "Verdict"], rows);
}
