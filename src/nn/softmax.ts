import { accumulate } from "./kernels.ts";
import { elementsOf, type Floats, indexOf, type Matrix } from "./matrix.ts";
import type { Tape, Tensor } from "./tape.ts";

export interface Softmax {
  readonly probabilities: Matrix;
  /** Returns log Σ exp over one row of the scores. */
  logSum(row: number): number;
}

export function softmax({ kernels, arena }: Tape, scores: Matrix): Softmax {
  const probabilities = arena.matrix(scores.rows, scores.cols);
  const normalisers = arena.matrix(scores.rows, 2);
  kernels.softmax(probabilities, normalisers, scores);
  const { values, offset } = normalisers;
  return { probabilities, logSum: (row) => values[offset + 2 * row] + Math.log(values[offset + 2 * row + 1]) };
}

/** Σ −log softmax(row)[target] over the rows whose target is not −1, times `weight`. Adds its gradient to the scores'. */
export function crossEntropy(tape: Tape, { value, gradient }: Tensor, targets: Int32Array, weight = 1): number {
  return tape.arena.scoped(() => {
    const { probabilities, logSum } = softmax(tape, value);
    let loss = 0;
    for (let row = 0; row < value.rows; row++) {
      const first = indexOf(probabilities, row, 0);
      if (targets[row] < 0) probabilities.values.fill(0, first, first + value.cols);
      else {
        loss += logSum(row) - value.values[indexOf(value, row, targets[row])];
        // ∂L/∂score = softmax − [is the target]
        probabilities.values[first + targets[row]] -= 1;
      }
    }
    if (gradient) accumulate(tape.kernels, gradient, probabilities, weight);
    return weight * loss;
  });
}

/** Finds the column of each row's highest score, and the first of any that tie. The result lives in the arena. */
export function bestColumns({ kernels, arena }: Tape, scores: Matrix): Floats {
  const best = arena.matrix(scores.rows, 1);
  kernels.bestColumns(best, scores);
  return elementsOf(best);
}
