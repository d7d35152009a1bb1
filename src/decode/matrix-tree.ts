import { type ArcScores, checkArcScore, noTree } from "./arc-scores.ts";
import { chuLiuEdmonds } from "./chu-liu-edmonds.ts";
import { eliminate, eliminateInLogSpace } from "./elimination.ts";
import { doubles } from "./small-arrays.ts";

export interface TreeMarginals {
  /** log Z, where Z sums exp(score) over all trees with exactly one child of the root. */
  logPartition: number;
  /** The probability of each arc, laid out like the scores. Absent arcs, row 0 and the diagonal hold 0. */
  marginals: { size: number; values: Float64Array };
}

/** Smaller weights become 0, which `eliminate` tolerates and which spares it slow subnormal arithmetic. */
const SMALLEST_LOG_WEIGHT = -300;

/**
 * Computes the partition function and arc marginals of the distribution over trees (Koo et al. 2007), in O(n³). It is
 * quicker if it may leave out the arcs of which every tree is less likely than the best by the factor `negligible`.
 */
export function treeMarginals(arcs: ArcScores, negligible = 0): TreeMarginals {
  const { size } = arcs;
  if (size === 1) return { logPartition: 0, marginals: { size, values: new Float64Array(1) } };
  const highest = highestScores(arcs);
  // A tree scores at most Σ highest, less what any one of its arcs scores below the highest of its word.
  const floor = negligible > 0 ? Math.log(negligible) - leastRegret(arcs, highest) : -Infinity;
  return fromWeights(arcs, highest, Math.max(floor, SMALLEST_LOG_WEIGHT)) ?? fromLogWeights(arcs, highest);
}

/** Each word's best score. Taking it off the word's arcs lowers every tree's score alike, and so changes no marginal. */
function highestScores({ size, values }: ArcScores): Float64Array {
  const highest = doubles(size);
  for (let dep = 1; dep < size; dep++) {
    let best = -Infinity;
    for (let head = 0, arc = dep * size; head < size; head++, arc++) {
      if (!(values[arc] <= best) && head !== dep) best = checkArcScore(values[arc], head, dep);
    }
    if (best === -Infinity) throw noTree();
    highest[dep] = best;
  }
  return highest;
}

/** How much less the best tree scores than the best arcs of all the words. */
function leastRegret(arcs: ArcScores, highest: Float64Array): number {
  const heads = chuLiuEdmonds(arcs);
  let regret = 0;
  for (let dep = 1; dep < arcs.size; dep++) regret += highest[dep] - arcs.values[dep * arcs.size + heads[dep]];
  return regret;
}

function total(values: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at];
  return sum;
}

function fromWeights({ size, values: scores }: ArcScores, highest: Float64Array, floor: number): TreeMarginals | null {
  const values = new Float64Array(size * size);
  const weights = doubles(size * size);
  for (let dep = 1; dep < size; dep++) {
    for (let head = 0, arc = dep * size; head < size; head++, arc++) {
      const score = scores[arc] - highest[dep];
      if (score > floor && head !== dep) values[arc] = weights[arc] = Math.exp(score);
    }
  }
  const elimination = eliminate(weights, size, Math.exp(floor));
  if (elimination === null) return null;

  const { logPartition, nodeAt, gradient } = elimination;
  for (let m = 1; m < size; m++) {
    const row = nodeAt[m] * size;
    // μ = W ⊙ ∂ log Z / ∂W
    for (let h = 0; h < size; h++) {
      const arc = row + nodeAt[h];
      if (values[arc] > 0) values[arc] = asProbability(values[arc] * gradient[m * size + h]);
    }
  }
  return { logPartition: logPartition + total(highest), marginals: { size, values } };
}

/** Handles graphs in which every tree needs arcs that are hundreds of nats worse than their words' favourites. */
function fromLogWeights({ size, values: scores }: ArcScores, highest: Float64Array): TreeMarginals {
  const values = new Float64Array(size * size).fill(-Infinity);
  for (let dep = 1; dep < size; dep++) {
    for (let head = 0; head < size; head++)
      if (head !== dep) values[dep * size + head] = scores[dep * size + head] - highest[dep];
  }
  const final = values.slice();
  const { logPartition, nodeAt, gradient } = eliminateInLogSpace(final, size);

  values.fill(0, 0, size);
  for (let m = 1; m < size; m++) {
    for (let h = 0; h < size; h++) {
      const arc = nodeAt[m] * size + nodeAt[h];
      // An arc gets its own fraction of the weight that its entry had gathered by the end.
      const fraction = values[arc] === -Infinity ? 0 : Math.exp(values[arc] - final[m * size + h]);
      values[arc] = asProbability(fraction * gradient[m * size + h]);
    }
  }
  return { logPartition: logPartition + total(highest), marginals: { size, values } };
}

/** Rounding can leave a marginal just outside [0, 1]. */
function asProbability(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}
