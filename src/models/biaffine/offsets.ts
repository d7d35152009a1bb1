// Each word says how much it likes a head, and a dependent, at each signed distance. Without this an LSTM must first
// learn to count, which a short training run cannot afford.
import { createLinear, type Layer } from "../../nn/linear.ts";
import { elementsOf, indexOf, type Matrix } from "../../nn/matrix.ts";
import { all, type Parameters } from "../../nn/parameters.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";

/** The bucket of each distance from 0 up. All longer distances share the bucket FARTHEST. */
const BUCKET_OF_DISTANCE = [0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 8, 8, 8, 8, 8, 9, 9, 9, 9, 9, 9, 9, 9, 9];
const FARTHEST = 10;
const OFFSET_BUCKETS = 2 * FARTHEST + 1;

/** No arc has length zero, so the root takes that bucket. */
function offsetBucket(head: number, dep: number): number {
  const distance = Math.abs(head - dep);
  const bucket = head === 0 ? 0 : distance < BUCKET_OF_DISTANCE.length ? BUCKET_OF_DISTANCE[distance] : FARTHEST;
  return head < dep ? FARTHEST - bucket : FARTHEST + bucket;
}

const REACH = BUCKET_OF_DISTANCE.length;
/** The bucket of each head − dep from −REACH to REACH, for a head that is not the root. */
const BUCKET_OF_OFFSET = Int32Array.from({ length: 2 * REACH + 1 }, (_, place) => offsetBucket(place + 1, REACH + 1));

/** Gives each row its scores of the buckets as a dependent, and then as a head. */
export function createOffsetScorer(parameters: Parameters, inputs: number): Layer {
  return createLinear(parameters, inputs, 2 * OFFSET_BUCKETS, { weights: all(0), bias: all(0) });
}

/** Adds to a sentence's arc scores in place, and copies them to `sums`. `root` is its first row of `offsets`. */
export function addOffsetScores(
  tape: Tape,
  sums: Float64Array,
  arcs: Tensor,
  offsets: Tensor,
  root: number,
  size: number,
): void {
  // No arc leads to the root, so its row is only cleared.
  sums.fill(0, 0, size);
  for (let dep = 1; dep < size; dep++) addToHeadsOf(dep, sums, arcs.value, offsets.value, root, size);
  const { gradient } = offsets;
  if (gradient) tape.record(arcs, (dArcs) => addOffsetGradients(gradient, dArcs, root, size));
}

/** A(h, m) += asDep[m, bucket] + asHead[h, bucket] */
function addToHeadsOf(
  dep: number,
  sums: Float64Array,
  arcs: Matrix,
  offsets: Matrix,
  root: number,
  size: number,
): void {
  const { values, stride } = offsets;
  const { values: scores, offset } = arcs;
  const asDep = indexOf(offsets, root + dep, 0);
  let asHead = indexOf(offsets, root, OFFSET_BUCKETS);
  for (let head = 0, arc = dep * size; head < size; head++, arc++, asHead += stride) {
    const bucket = head === 0 ? FARTHEST : BUCKET_OF_OFFSET[Math.max(0, Math.min(REACH + head - dep, 2 * REACH))];
    scores[offset + arc] += values[asDep + bucket] + values[asHead + bucket];
    sums[arc] = scores[offset + arc];
  }
}

function addOffsetGradients(dOffsets: Matrix, dArcs: Matrix, root: number, size: number): void {
  const dScores = elementsOf(dArcs);
  for (let dep = 1; dep < size; dep++) {
    for (let head = 0; head < size; head++) {
      const bucket = offsetBucket(head, dep);
      dOffsets.values[indexOf(dOffsets, root + dep, bucket)] += dScores[dep * size + head];
      dOffsets.values[indexOf(dOffsets, root + head, OFFSET_BUCKETS + bucket)] += dScores[dep * size + head];
    }
  }
}
