// Each word says how much it likes a head, and a dependent, at each signed distance. Without this an LSTM must first
// learn to count, which a short training run cannot afford.
import { createLinear } from "../../nn/linear.ts";
import { elementsOf, indexOf } from "../../nn/matrix.ts";
import { all, type Parameters } from "../../nn/parameters.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import type { Batch } from "../encoder/batch.ts";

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

/** Adds to a sentence's arc scores, in place. */
export type OffsetScores = (arcs: Tensor, sentence: number) => void;

export function createOffsetScorer(
  parameters: Parameters,
  inputs: number,
): (tape: Tape, states: Tensor, batch: Batch) => OffsetScores {
  const project = createLinear(parameters, inputs, 2 * OFFSET_BUCKETS, { weights: all(0), bias: all(0) });
  return (tape, states, batch) => {
    const { value, gradient } = project(tape, batch.drop(tape, states));
    return (arcs, sentence) => {
      const [root, size] = [batch.starts[sentence], batch.starts[sentence + 1] - batch.starts[sentence]];
      const scores = elementsOf(arcs.value);
      // A(h, m) += asDep[m, bucket] + asHead[h, bucket]
      const { values, stride } = value;
      for (let dep = 1, arc = size; dep < size; dep++) {
        const asDep = indexOf(value, root + dep, 0);
        let asHead = indexOf(value, root, OFFSET_BUCKETS);
        scores[arc++] += values[asDep + FARTHEST] + values[asHead + FARTHEST];
        for (let offset = 1 - dep; offset < size - dep; offset++) {
          const bucket = BUCKET_OF_OFFSET[Math.min(Math.max(offset, -REACH), REACH) + REACH];
          asHead += stride;
          scores[arc++] += values[asDep + bucket] + values[asHead + bucket];
        }
      }
      tape.record(arcs, (dArcs) => {
        const dScores = elementsOf(dArcs);
        for (let dep = 1; gradient && dep < size; dep++) {
          for (let head = 0; head < size; head++) {
            const bucket = offsetBucket(head, dep);
            gradient.values[indexOf(gradient, root + dep, bucket)] += dScores[dep * size + head];
            gradient.values[indexOf(gradient, root + head, OFFSET_BUCKETS + bucket)] += dScores[dep * size + head];
          }
        }
      });
    };
  };
}
