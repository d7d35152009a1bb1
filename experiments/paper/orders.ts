// First against second order, by a paired bootstrap over the test sentences.
import { differenceOf, resample, type Tally } from "../../src/evaluate/bootstrap.ts";
import { SEEDS } from "./grid.ts";
import { publishedLas, TREEBANKS } from "./published.ts";
import type { Records, RunRecord } from "./records.ts";

export interface Contest {
  name: string;
  /** Each order's test LAS, for each seed. */
  scores: number[][];
  gain: ReturnType<typeof differenceOf>;
  publishedGain: number | undefined;
}

const compact = (order: number): string[] => SEEDS.map((seed) => `compact-order${order}-seed${seed}`);
const SIDES = {
  "`biaffine`": [["hinge"], ["second"]],
  "`biaffine` and BERT": [["bert-hinge"], ["bert-second"]],
  "`compact`": [compact(1), compact(2)],
};

/** Several seeds count as one system, with their words added up sentence by sentence. */
function tallyOf(runs: readonly RunRecord[]): Tally {
  const added = (part: keyof RunRecord["sentences"]): Int32Array =>
    Int32Array.from(runs[0].sentences[part], (_, at) => runs.reduce((sum, run) => sum + run.sentences[part][at], 0));
  // A tally counts the words of the gold file and of the parse.
  return { correct: added("correct"), words: added("words").map((words) => 2 * words) };
}

export function contestsIn(records: Records): Contest[] {
  return TREEBANKS.flatMap(({ code, name }) =>
    Object.entries(SIDES).flatMap(([title, sides]) => {
      if (!sides.flat().every((system) => records.has(`${code}/${system}`))) return [];
      const runs = sides.map((systems) => systems.flatMap((system) => records.get(`${code}/${system}`) ?? []));
      const [first, second] = resample(runs.map(tallyOf), { resamples: 10_000, seed: 1 });
      const [before, after] = sides.map(([system]) => publishedLas(`${code}/${system}`));
      return {
        name: `${name} with ${title}`,
        scores: runs.map((own) => own.map(({ test }) => test[1])),
        gain: differenceOf(second, first),
        publishedGain: before && after && after - before,
      };
    }),
  );
}

/** In plain words. */
export function verdictOn(contests: readonly Contest[]): string {
  const outcomeOf = ({ gain }: Contest): string =>
    gain.low > 0 ? "helped" : gain.high < 0 ? "hurt" : "made no clear difference";
  const sentences = [...new Set(contests.map(outcomeOf))].map((outcome) => {
    const names = contests.filter((contest) => outcomeOf(contest) === outcome).map(({ name }) => `on ${name}`);
    return `It **${outcome}** ${new Intl.ListFormat("en-GB").format(names)}.`;
  });
  return sentences.join(" ");
}
