import { elementsOf, indexOf, repeated } from "../../nn/matrix.ts";
import { blockDots } from "../../nn/operations.ts";
import { Tape, type Tensor, view } from "../../nn/tape.ts";
import type { PairVectors } from "./pair-encoder.ts";

/** This many pairs go through the hidden layer at a time: few enough for the cache, however long the sentence. */
const PAIRS_AT_ONCE = 144;

/**
 * s(h, m) = output · vector(h, m), with a row for each of the modifiers and a column for each word as its head.
 *
 * Nothing is kept for the backward pass. Most pairs get a gradient below `negligible`, so it is cheaper, and takes far
 * less memory, to compute the others again.
 */
export function scoreHeads(
  tape: Tape,
  vectorsOf: PairVectors,
  output: Tensor,
  { words, modifiers }: { words: number; modifiers: readonly number[] },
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

  /** Visits the places among the scores a few at a time, along with their pairs of words. */
  function inSlices(places: Int32Array, visit: (slice: Int32Array, pairs: Int32Array) => void): void {
    for (let first = 0; first < places.length; first += PAIRS_AT_ONCE) {
      const slice = places.subarray(first, first + PAIRS_AT_ONCE);
      const pairs = new Int32Array(2 * slice.length);
      for (let i = 0; i < slice.length; i++) {
        pairs[2 * i] = slice[i] % words;
        pairs[2 * i + 1] = modifiers[Math.floor(slice[i] / words)];
      }
      arena.scoped(() => visit(slice, pairs));
    }
  }

  const scores = tape.tensor(modifiers.length, words);
  const places = new Int32Array(modifiers.length * words).map((_, place) => place);
  const forgetful = new Tape(kernels, arena);
  inSlices(places, ([first], pairs) => elementsOf(scores.value).set(elementsOf(score(forgetful, pairs).value), first));

  return tape.record(scores, (dScores) => {
    const gradients = elementsOf(dScores);
    const worthwhile = places.filter((place) => Math.abs(gradients[place]) > negligible);
    inSlices(worthwhile, (slice, pairs) => {
      const again = new Tape(kernels, arena, tape.random);
      const { gradient } = score(again, pairs);
      for (let i = 0; gradient && i < slice.length; i++) gradient.values[indexOf(gradient, i, 0)] = gradients[slice[i]];
      again.backward();
    });
  });
}
