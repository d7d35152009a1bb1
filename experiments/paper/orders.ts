// First against second order, by a paired bootstrap over the test sentences.
import { differenceOf, resample, type Tally } from "../../src/evaluate/bootstrap.ts";
import { RIVALS } from "./grid.ts";
import { publishedLas, TREEBANKS } from "./published.ts";
import { LONG_ARC, pooled, type Records, type RunRecord, type SentenceCounts } from "./records.ts";

export interface Contest {
  name: string;
  measure: string;
  /** How many runs each order has. */
  seeds: number[];
  /** Each order has one score, with its seeds pooled. */
  scores: (number | null)[];
  gain: ReturnType<typeof differenceOf>;
  publishedGain: number | undefined;
}

const MEASURES: Record<string, (sentences: RunRecord["sentences"]) => SentenceCounts> = {
  LAS: ({ arcs }) => arcs,
  "Whole sentences": ({ arcs: { correct, total } }) => ({
    correct: correct.map((count, at) => Number(count === total[at])),
    total: total.map(() => 1),
  }),
  [`Arcs of length ${LONG_ARC} and more`]: ({ longArcs }) => longArcs,
  "Other arcs": ({ arcs, longArcs }) => ({
    correct: arcs.correct.map((count, at) => count - longArcs.correct[at]),
    total: arcs.total.map((count, at) => count - longArcs.total[at]),
  }),
};

/** Several seeds count as one system, with their counts added up sentence by sentence. */
function tallyOf(seeds: readonly SentenceCounts[]): Tally {
  const added = (part: keyof SentenceCounts): Int32Array =>
    Int32Array.from(seeds[0][part], (_, at) => seeds.reduce((sum, counts) => sum + counts[part][at], 0));
  // A tally counts the words of the gold file and of the parse.
  return { correct: added("correct"), words: added("total").map((total) => 2 * total) };
}

const scoreOf = ({ correct, words }: Tally): number | null =>
  pooled([...correct].map((count, at) => [count, words[at] / 2]));

function contestsBetween(name: string, sides: readonly RunRecord[][]): Contest[] {
  const [before, after] = sides.map(([run]) => publishedLas(run.name));
  const seeds = sides.map(({ length }) => length);
  return Object.entries(MEASURES).map(([measure, countsOf]) => {
    const tallies = sides.map((runs) => tallyOf(runs.map(({ sentences }) => countsOf(sentences))));
    const [first, second] = resample(tallies, { resamples: 10_000, seed: 1 });
    const publishedGain = measure === "LAS" ? before && after && after - before : undefined;
    return { name, measure, seeds, scores: tallies.map(scoreOf), gain: differenceOf(second, first), publishedGain };
  });
}

export function contestsIn(records: Records): Contest[] {
  return TREEBANKS.flatMap(({ code, name }) =>
    Object.entries(RIVALS).flatMap(([title, sides]) => {
      const runs = sides.map((systems) => systems.flatMap((system) => records.get(`${code}/${system}`) ?? []));
      return runs.every(({ length }) => length > 0) ? contestsBetween(`${name} with ${title}`, runs) : [];
    }),
  );
}
