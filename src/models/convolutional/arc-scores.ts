import { elementsOf, indexOf, repeated } from "../../nn/matrix.ts";
import { blockDots } from "../../nn/operations.ts";
import { Tape, type Tensor, view } from "../../nn/tape.ts";
import type { PairVectors } from "./pair-encoder.ts";

/** So many pairs go through the hidden layer at a time: few enough for the cache, however long the sentence. */
const BLOCK = 144;

/**
 * s(h, m) = output · vector(h, m), at row m and column h, for every pair of a sentence's words.
 *
 * Nothing is kept for the backward pass. Most pairs get a gradient below `negligible`, so it is cheaper, and takes far
 * less memory, to compute the others again.
 */
export function scoreAllPairs(
  tape: Tape,
  vectorsOf: PairVectors,
  output: Tensor,
  words: number,
  negligible: number,
): Tensor {
  const { kernels, arena } = tape;
  function score(own: Tape, pairs: Int32Array): Tensor {
    const vectors = vectorsOf(own, pairs);
    return blockDots(
      own,
      vectors,
      view(output, (row) => repeated(row, vectors.value.rows)),
    );
  }

  function inBlocks(isWanted: (arc: number) => boolean, visit: (pairs: Int32Array) => void): void {
    const pairs = new Int32Array(2 * BLOCK);
    let length = 0;
    for (let arc = 0; arc < words * words; arc++) {
      if (isWanted(arc)) {
        pairs[length++] = arc % words;
        pairs[length++] = Math.floor(arc / words);
      }
      if (length < pairs.length && (length === 0 || arc + 1 < words * words)) continue;
      arena.scoped(() => visit(pairs.subarray(0, length)));
      length = 0;
    }
  }

  const scores = tape.tensor(words, words);
  const forgetful = new Tape(kernels, arena);
  inBlocks(
    () => true,
    (pairs) => elementsOf(scores.value).set(elementsOf(score(forgetful, pairs).value), pairs[1] * words + pairs[0]),
  );

  return tape.record(scores, (dScores) => {
    const gradients = elementsOf(dScores);
    inBlocks(
      (arc) => Math.abs(gradients[arc]) > negligible,
      (pairs) => {
        const again = new Tape(kernels, arena, tape.random);
        const { gradient } = score(again, pairs);
        for (let pair = 0; gradient && pair < gradient.rows; pair++) {
          gradient.values[indexOf(gradient, pair, 0)] = gradients[pairs[2 * pair + 1] * words + pairs[2 * pair]];
        }
        again.backward();
      },
    );
  });
}
