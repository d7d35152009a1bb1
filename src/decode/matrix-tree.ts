import { type ArcScores, checkArcScore, noTree } from "./arc-scores.ts";
import { eliminate, eliminateInLogSpace } from "./elimination.ts";

export interface TreeMarginals {
  /** log Z, where Z sums exp(score) over all trees with exactly one child of the root. */
  logPartition: number;
  /** The probability of each arc, laid out like the scores. Absent arcs, row 0 and the diagonal hold 0. */
  marginals: { size: number; values: Float64Array };
}

/** Smaller weights become 0, which `eliminate` tolerates and which spares it slow subnormal arithmetic. */
const SMALLEST_LOG_WEIGHT = -300;

/** Computes the partition function and arc marginals of the distribution over trees (Koo et al. 2007), in O(n³). */
export function treeMarginals(arcs: ArcScores): TreeMarginals {
  const { size } = arcs;
  if (size === 1) return { logPartition: 0, marginals: { size, values: new Float64Array(1) } };
  return fromWeights(arcs) ?? fromLogWeights(arcs);
}

function fromWeights(arcs: ArcScores): TreeMarginals | null {
  const { size } = arcs;
  const { values, shift } = shifted(arcs);
  for (let i = 0; i < values.length; i++) values[i] = values[i] > SMALLEST_LOG_WEIGHT ? Math.exp(values[i]) : 0;
  const elimination = eliminate(values.slice(), size);
  if (elimination === null) return null;

  const { logPartition, nodeAt, gradient } = elimination;
  for (let m = 1; m < size; m++) {
    const row = nodeAt[m] * size;
    // μ = W ⊙ ∂ log Z / ∂W
    for (let h = 0; h < size; h++) {
      values[row + nodeAt[h]] = asProbability(values[row + nodeAt[h]] * gradient[m * size + h]);
    }
  }
  return { logPartition: logPartition + shift, marginals: { size, values } };
}

/** Handles graphs in which every tree needs arcs that are hundreds of nats worse than their words' favourites. */
function fromLogWeights(arcs: ArcScores): TreeMarginals {
  const { size } = arcs;
  const { values, shift } = shifted(arcs);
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
  return { logPartition: logPartition + shift, marginals: { size, values } };
}

/** Moves each word's best score to 0. Every tree's score falls by the same `shift`, so the marginals do not change. */
function shifted({ size, values: scores }: ArcScores): { values: Float64Array; shift: number } {
  const values = new Float64Array(size * size).fill(-Infinity, 0, size);
  let shift = 0;
  for (let dep = 1; dep < size; dep++) {
    const row = dep * size;
    let best = -Infinity;
    for (let head = 0; head < size; head++) {
      if (!(scores[row + head] <= best) && head !== dep) best = checkArcScore(scores[row + head], head, dep);
    }
    if (best === -Infinity) throw noTree();
    for (let head = 0; head < size; head++) values[row + head] = scores[row + head] - best;
    values[row + dep] = -Infinity;
    shift += best;
  }
  return { values, shift };
}

/** Rounding can leave a marginal just outside [0, 1]. */
function asProbability(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}
