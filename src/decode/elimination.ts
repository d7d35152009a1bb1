import { noTree } from "./arc-scores.ts";
import { doubles, integers } from "./small-arrays.ts";

// The matrix-tree determinant by Gaussian elimination in which each pivot is recomputed as a sum of arc weights.
// Nothing is subtracted on the way to log Z, so confident scores do not cancel as they do in the plain determinant.
//
// Matrices hold (head, dep) at `dep * size + head`. The word to remove is first swapped to the last live position,
// so the live words are always 1..k and every inner loop is contiguous.

export interface Elimination {
  /** log Z of the weights given. */
  logPartition: number;
  /** Pivoting moves the nodes, and this array holds the node that ended up at each position. */
  nodeAt: Int32Array;
  /** ∂ log Z / ∂W in `eliminate`, and ∂ log Z / ∂ log W in `eliminateInLogSpace`, by position. */
  gradient: Float64Array;
}

/** Weights that underflow can be neglected only beside pivots far above the underflow threshold. */
const SMALLEST_PIVOT = 1e-100;
/** For an x below this, exp(x) adds nothing to 1 in float64. */
const NEGLIGIBLE = -40;

/**
 * Eliminates the words of `weights` in place, which must have zeros in row 0 and on the diagonal. Returns null if there
 * is no tree, or if a pivot is too small for float64. An arc that arises on the way is dropped if it weighs no more than `least`.
 */
export function eliminate(weights: Float64Array, size: number, least: number): Elimination | null {
  const nodeAt = identity(size);
  // d_m = Σ W(h, m) over the live words h, leaving the root out.
  const pivots = doubles(size);
  // A large pivot keeps the multipliers W(k, m) / d_k small. But removing a word costs a row for each word that it can
  // head, so pivots are ranked as shares of the square of that number.
  const costs = doubles(size).fill(1);
  for (let m = 1; m < size; m++) {
    let sum = 0;
    for (let h = 1; h < size; h++) {
      if (weights[m * size + h] === 0) continue;
      sum += weights[m * size + h];
      costs[h]++;
    }
    pivots[m] = sum;
  }
  for (let h = 1; h < size; h++) costs[h] *= costs[h];

  let logPartition = 0;
  for (let k = size - 1; k > 1; k--) {
    let next = k;
    for (let m = 1; m < k; m++) if (pivots[m] * costs[nodeAt[next]] > pivots[next] * costs[nodeAt[m]]) next = m;
    moveTo(k, next, pivots, weights, nodeAt);
    if (pivots[k] < SMALLEST_PIVOT) return null;
    logPartition += Math.log(pivots[k]);
    const intoK = k * size;
    for (let m = 1; m < k; m++) {
      const intoM = m * size;
      if (weights[intoM + k] <= least) {
        weights[intoM + k] = 0;
        continue;
      }
      const viaK = weights[intoM + k] / pivots[k];
      // W(h, m) += W(h, k) · W(k, m) / d_k, for h ≠ m
      weights[intoM] += weights[intoK] * viaK;
      // The arc m → k is hidden meanwhile, which keeps the diagonal at zero.
      const back = weights[intoK + m];
      weights[intoK + m] = 0;
      let sum = 0;
      for (let h = 1; h < k; h++) sum += weights[intoM + h] += weights[intoK + h] * viaK;
      weights[intoK + m] = back;
      pivots[m] = sum;
    }
  }
  const rootWeight = weights[size];
  if (!(rootWeight >= SMALLEST_PIVOT && rootWeight <= 1 / SMALLEST_PIVOT)) return null;
  // log Z = log W(0, last word) + Σ log d_k
  logPartition += Math.log(rootWeight);
  return { logPartition, nodeAt, gradient: differentiate(weights, pivots, size) };
}

/** Differentiates `eliminate` in reverse mode. A word's row and column are still as they were when it was removed. */
function differentiate(weights: Float64Array, pivots: Float64Array, size: number): Float64Array {
  const gradient = doubles(size * size);
  gradient[size] = 1 / weights[size];
  for (let k = 2; k < size; k++) {
    const intoK = k * size;
    let throughK = 0;
    // Two rows at a time halve the traffic on row k. If their number is odd, the root's row of zeros makes up the pair.
    // A word that cannot have k as its head is passed over, since G(k, m) would only be multiplied by zero.
    for (let m = k - 1; m > 0; m--) {
      if (weights[m * size + k] === 0) continue;
      const intoA = m * size;
      do m--;
      while (m > 0 && weights[m * size + k] === 0);
      const intoB = m * size;
      const viaA = weights[intoA + k] / pivots[k];
      const viaB = weights[intoB + k] / pivots[k];
      // G(k, m) = Σ_h G(h, m) W(h, k) / d_k  and  t_h = Σ_m G(h, m) W(k, m) / d_k
      let sumA = 0;
      let sumB = 0;
      for (let h = 0; h < k; h++) {
        const weight = weights[intoK + h];
        const a = gradient[intoA + h];
        const b = gradient[intoB + h];
        sumA += a * weight;
        sumB += b * weight;
        gradient[intoK + h] += a * viaA + b * viaB;
      }
      gradient[intoA + k] = sumA / pivots[k];
      gradient[intoB + k] = sumB / pivots[k];
      throughK += sumA * viaA + sumB * viaB;
    }
    // G(h, k) = t_h + (1 − Σ_j t_j W(j, k)) / d_k, where the root takes no part in d_k
    const ofPivot = (1 - throughK) / pivots[k];
    for (let h = 1; h < k; h++) gradient[intoK + h] += ofPivot;
  }
  return gradient;
}

/** Does what `eliminate` does on log weights, with `-Infinity` on the diagonal. It is slower, but cannot underflow. */
export function eliminateInLogSpace(logWeights: Float64Array, size: number): Elimination {
  const nodeAt = identity(size);
  const logPivots = doubles(size);
  for (let m = 1; m < size; m++) logPivots[m] = logSumExp(logWeights, m * size + 1, (m + 1) * size);

  let logPartition = 0;
  for (let k = size - 1; k > 1; k--) {
    let next = k;
    for (let m = 1; m < k; m++) if (logPivots[m] > logPivots[next]) next = m;
    moveTo(k, next, logPivots, logWeights, nodeAt);
    if (logPivots[k] === -Infinity) throw noTree();
    logPartition += logPivots[k];
    for (let m = 1; m < k; m++) {
      const viaK = logWeights[m * size + k] - logPivots[k];
      if (viaK === -Infinity) continue;
      for (let h = 0; h < k; h++) {
        if (h !== m) logWeights[m * size + h] = logAddExp(logWeights[m * size + h], logWeights[k * size + h] + viaK);
      }
      logPivots[m] = logSumExp(logWeights, m * size + 1, m * size + k);
    }
  }
  if (logWeights[size] === -Infinity) throw noTree();
  logPartition += logWeights[size];
  return { logPartition, nodeAt, gradient: differentiateInLogSpace(logWeights, logPivots, size) };
}

/** Does what `differentiate` does, but keeps G ⊙ W, which stays in range where its two factors do not. */
function differentiateInLogSpace(logWeights: Float64Array, logPivots: Float64Array, size: number): Float64Array {
  const gradient = doubles(size * size);
  gradient[size] = 1;
  for (let k = 2; k < size; k++) {
    let throughK = 0;
    for (let m = 1; m < k; m++) {
      const viaK = logWeights[m * size + k] - logPivots[k];
      if (viaK === -Infinity) continue;
      for (let h = 0; h < k; h++) {
        // The fraction of W(h, m) that came from the path h → k → m.
        const logFraction = logWeights[k * size + h] + viaK - logWeights[m * size + h];
        if (h === m || !(logFraction > NEGLIGIBLE)) continue;
        const flow = gradient[m * size + h] * Math.exp(logFraction);
        gradient[m * size + k] += flow;
        gradient[k * size + h] += flow;
        throughK += flow;
      }
    }
    for (let h = 1; h < k; h++) {
      gradient[k * size + h] += (1 - throughK) * Math.exp(logWeights[k * size + h] - logPivots[k]);
    }
  }
  return gradient;
}

/** Swaps the next word to remove into the last live position. */
function moveTo(last: number, next: number, pivots: Float64Array, matrix: Float64Array, nodeAt: Int32Array): void {
  const size = nodeAt.length;
  if (next === last) return;
  for (let i = 0; i < size; i++) swap(matrix, next * size + i, last * size + i);
  for (let i = 1; i < size; i++) swap(matrix, i * size + next, i * size + last);
  swap(pivots, next, last);
  const node = nodeAt[next];
  nodeAt[next] = nodeAt[last];
  nodeAt[last] = node;
}

function swap(values: Float64Array, i: number, j: number): void {
  const value = values[i];
  values[i] = values[j];
  values[j] = value;
}

function identity(size: number): Int32Array {
  const nodes = integers(size);
  for (let i = 0; i < size; i++) nodes[i] = i;
  return nodes;
}

function logAddExp(a: number, b: number): number {
  const larger = Math.max(a, b);
  const gap = -Math.abs(a - b);
  return gap > NEGLIGIBLE ? larger + Math.log1p(Math.exp(gap)) : larger;
}

function logSumExp(values: Float64Array, from: number, to: number): number {
  let largest = -Infinity;
  for (let i = from; i < to; i++) if (values[i] > largest) largest = values[i];
  let sum = 0;
  for (let i = from; i < to; i++) if (values[i] - largest > NEGLIGIBLE) sum += Math.exp(values[i] - largest);
  return largest + Math.log(sum);
}
