import type { Alignment } from "./align.ts";
import { type Criterion, isCorrect } from "./criteria.ts";
import { countWhere, percent } from "./score.ts";

/** One system's F1 in percentage points less another's, with its 95% confidence interval. */
export interface Difference {
  difference: number;
  low: number;
  high: number;
}

export interface BootstrapSettings {
  resamples: number;
  seed: number;
}

/** F1 = 2 · Σ correct / Σ words, with one entry per gold sentence. `words` counts the gold and the system words. */
export interface Tally {
  correct: Int32Array;
  words: Int32Array;
}

/** One F1 on the whole test set, and on each resample. */
export interface ResampledScore {
  observed: number;
  resampled: Float64Array;
}

/** Systems may disagree on where sentences end, so a system word counts in the gold sentence where it starts. */
export function tallyOf(criterion: Criterion, alignment: Alignment): Tally {
  const { trees } = alignment.gold;
  const correct = Int32Array.from(trees, ({ nodes }) =>
    countWhere(nodes, (node) => criterion.counts(node) && isCorrect(node, criterion, alignment)),
  );
  const words = Int32Array.from(trees, ({ nodes }) => countWhere(nodes, criterion.counts));
  let sentence = 0;
  for (const node of alignment.system.nodes.filter(criterion.counts)) {
    while (node.start >= trees[sentence].end) sentence++;
    words[sentence]++;
  }
  return { correct, words };
}

/**
 * Scores the tallies on test sets drawn from the gold sentences with replacement (Koehn 2004). All tallies see the same
 * draws, which pairs them. O(resamples × sentences) for each.
 */
export function resample(tallies: readonly Tally[], { resamples, seed }: BootstrapSettings): ResampledScore[] {
  const timesDrawn = new Int32Array(tallies[0].words.length).fill(1);
  const scores = tallies.map((tally) => ({ observed: f1(tally, timesDrawn), resampled: new Float64Array(resamples) }));
  const random = mulberry32(seed);
  for (let round = 0; round < resamples; round++) {
    timesDrawn.fill(0);
    for (let draw = 0; draw < timesDrawn.length; draw++) timesDrawn[Math.floor(random() * timesDrawn.length)]++;
    for (const [index, tally] of tallies.entries()) scores[index].resampled[round] = f1(tally, timesDrawn);
  }
  return scores;
}

/** The percentile interval: the middle 95% of the differences between paired resamples. */
export function differenceOf(system: ResampledScore, baseline: ResampledScore): Difference {
  const differences = system.resampled.map((score, round) => score - baseline.resampled[round]).sort();
  const tail = Math.floor(0.025 * differences.length);
  return {
    difference: system.observed - baseline.observed,
    low: differences[tail],
    high: differences[differences.length - 1 - tail],
  };
}

function f1({ correct, words }: Tally, timesDrawn: Int32Array): number {
  let allCorrect = 0;
  let allWords = 0;
  for (let sentence = 0; sentence < timesDrawn.length; sentence++) {
    allCorrect += timesDrawn[sentence] * correct[sentence];
    allWords += timesDrawn[sentence] * words[sentence];
  }
  return percent(2 * allCorrect, allWords);
}

/** Tommy Ettinger's generator of numbers in [0, 1). Integer arithmetic makes it the same on every platform. */
function mulberry32(seed: number): () => number {
  const state = Int32Array.of(seed);
  return () => {
    state[0] += 0x6d2b79f5;
    let bits = Math.imul(state[0] ^ (state[0] >>> 15), state[0] | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}
