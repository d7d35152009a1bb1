// The figures of Fonseca & Martins (2020). Each pair is unlabelled and labelled.
import { readFileSync } from "node:fs";

export const SYSTEMS = ["marginal", "hinge", "second", "bert-marginal", "bert-hinge", "bert-second"] as const;
export const TITLES = ["Marginal", "Hinge", "Second order", "BERT, marginal", "BERT, hinge", "BERT, second order"];
export type Pair = readonly [unlabelled: number, labelled: number];

export interface Treebank {
  code: string;
  name: string;
  words: number;
  /** Table 1, in the order of SYSTEMS. */
  scores: Pair[];
}

const pairsIn = (cells: readonly string[]): Pair[] =>
  cells.map((cell) => {
    const [unlabelled, labelled] = cell.split("/").map(Number);
    return [unlabelled, labelled];
  });

export const TREEBANKS: Treebank[] = readFileSync(new URL("table-1.tsv", import.meta.url), "utf8")
  .trim()
  .split(/\r?\n/)
  .slice(1)
  .map((line) => {
    const [code, name, thousands, ...cells] = line.split("\t");
    return { code, name, words: 1000 * Number(thousands), scores: pairsIn(cells) };
  });

/** For a run named TREEBANK/SYSTEM, if the paper has it. */
export function publishedLas(run: string): number | undefined {
  const [treebank, system] = run.split("/");
  const scores = TREEBANKS.find(({ code }) => code === treebank)?.scores;
  return scores?.[(SYSTEMS as readonly string[]).indexOf(system)]?.[1];
}

/** Table 2, over all 19 treebanks. */
export const MATCHES = {
  sentenceMatch: pairsIn("47.36/37.25 49.05/38.34 51.14/39.79 51.87/41.63 53.23/42.42 54.39/42.88".split(" ")),
  modifierSetMatch: pairsIn("75.38/71.41 76.51/72.42 77.90/73.75 78.82/75.11 79.34/75.50 80.14/76.13".split(" ")),
};

/** Table 3: dev scores of the marginal system, without tagging as a second task and with it. */
export const MULTITASK: Record<string, Pair[]> = {
  ar_padt: pairsIn(["87.23/82.86", "87.17/82.94"]),
  cs_pdt: pairsIn(["92.51/90.25", "92.93/90.77"]),
  en_ewt: pairsIn(["90.17/87.48", "90.61/87.97"]),
  grc_perseus: pairsIn(["78.43/72.92", "79.09/73.72"]),
  zh_gsd: pairsIn(["83.49/79.18", "83.65/79.70"]),
};

/** Words a second on a Titan Xp GPU. */
export const SPEEDS = { hinge: 2000, second: 600, "bert-hinge": 1600, "bert-second": 460 };
