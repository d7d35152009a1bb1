// The backward step of a biaffine scorer whose loss touches few of its scores.
import { linear, someOutputs } from "../../nn/linear.ts";
import { elementsOf, type Matrix } from "../../nn/matrix.ts";
import { blockDots, gatherRows } from "../../nn/operations.ts";
import type { Weights } from "../../nn/parameters.ts";
import { Tape, type Tensor } from "../../nn/tape.ts";

/** The gradient of one sentence's scores, laid out as in `ofAllPairs`, and the batch's row for its root. */
export interface SentenceGradient {
  first: number;
  nodes: number;
  gradient: Matrix;
}

/** The pairs whose score for one output has a gradient. */
interface Pairs {
  depRows: number[];
  headRows: number[];
  gradients: number[];
}

function touchedPairs(sentences: readonly SentenceGradient[]): Pairs[] {
  const byOutput: Pairs[] = [];
  for (const { first, nodes, gradient } of sentences) {
    const elements = elementsOf(gradient);
    for (let at = 0; at < elements.length; at++) {
      if (elements[at] === 0) continue;
      const [arc, output] = [Math.floor(at / gradient.cols), at % gradient.cols];
      byOutput[output] ??= { depRows: [], headRows: [], gradients: [] };
      byOutput[output].depRows.push(first + Math.floor(arc / nodes));
      byOutput[output].headRows.push(first + (arc % nodes));
      byOutput[output].gradients.push(elements[at]);
    }
  }
  return byOutput;
}

/** Scores just the touched pairs again, each through its own Uₖ, and carries their gradients back. */
export function backpropagateTouched(
  { kernels, arena, random }: Tape,
  stackedU: Weights,
  [deps, heads]: readonly Tensor[],
  sentences: readonly SentenceGradient[],
): void {
  const size = deps.value.cols;
  touchedPairs(sentences).forEach(({ depRows, headRows, gradients }, output) => {
    arena.scoped(() => {
      const tape = new Tape(kernels, arena, random);
      const U = someOutputs(tape, stackedU, output * size, size);
      const turned = linear(tape, gatherRows(tape, heads, Int32Array.from(headRows)), U, null);
      const { gradient } = blockDots(tape, turned, gatherRows(tape, deps, Int32Array.from(depRows)));
      if (gradient) elementsOf(gradient).set(gradients);
      tape.backward();
    });
  });
}
