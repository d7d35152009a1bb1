import { Activation } from "../../nn/kernels.ts";
import { createLinear, type Layer, linear } from "../../nn/linear.ts";
import { type Matrix, repeated, reshaped, rowsOf } from "../../nn/matrix.ts";
import {
  activate,
  appendOne,
  blockDots,
  gatherRows,
  inRowBlocks,
  pairwiseDots,
  transpose,
} from "../../nn/operations.ts";
import { all, type Parameters, within } from "../../nn/parameters.ts";
import { Tape, type Tensor, view } from "../../nn/tape.ts";
import type { Batch } from "../encoder/batch.ts";
import { backpropagateTouched, type SentenceGradient } from "./sparse-gradient.ts";

export interface BiaffineScores {
  /** Every pair of one sentence: head → dep is row `dep * size + head`, with a column for each output. */
  ofAllPairs(sentence: number): Tensor;
  /** Scores a sentence's pairs one dependent at a time, with a row for each head. These scores take no gradient. */
  byDependent(sentence: number): (dep: number) => Matrix;
  /** One arc for each row of the batch, from the row given for it; −1 gives zeros. */
  ofArcs(headRows: Int32Array): Tensor;
}

/** `allPairs` says that every sentence will be asked for all its pairs, which is cheaper to prepare for in one go. */
export type BiaffineScorer = (tape: Tape, states: Tensor, batch: Batch, allPairs: boolean) => BiaffineScores;

/** All pairs among `nodes` rows from `first`. */
type PairScorer = (first: number, nodes: number) => Tensor;

interface ScorerShape {
  inputs: number;
  size: number;
  outputs: number;
  /** Whether the loss leaves nearly every score of `ofAllPairs` without a gradient, as a hinge does. */
  hasSparseGradient?: boolean;
}

/** The deep biaffine scorer of Dozat & Manning (2017): Bₖ(head, dep) = [a_dep; 1]ᵀ Uₖ [b_head; 1] for each output k. */
export function createBiaffineScorer(
  parameters: Parameters,
  { inputs, size, outputs, hasSparseGradient }: ScorerShape,
): BiaffineScorer {
  const roles = ["dep", "head"].map((role) => createLinear(within(parameters, role), inputs, size));
  // The matrices Uₖ are stacked, so that one product takes a head through all of them.
  const stackedU = within(parameters, "bilinear").weights("weight", outputs * (size + 1), size + 1, all(0), {
    sensitive: outputs === 1,
  });
  const applyU: Layer = (tape, heads) => linear(tape, heads, stackedU, null);

  function pairScorer(tape: Tape, [deps, heads]: readonly Tensor[], allPairs: boolean): PairScorer {
    const turned = allPairs ? applyU(tape, heads) : null;
    return (first, nodes) => {
      const own = (x: Tensor): Tensor => view(x, (matrix) => rowsOf(matrix, first, nodes));
      const blocks = turned ? own(turned) : applyU(tape, own(heads));
      const stacked = view(blocks, (matrix) => reshaped(matrix, nodes * outputs, size + 1));
      // The long operand goes on the left, where it need not be transposed.
      const byHead = pairwiseDots(tape, stacked, own(deps));
      return view(transpose(tape, byHead), (matrix) => reshaped(matrix, nodes * nodes, outputs));
    };
  }

  /** Scores pairs as `pairScorer` does, but off the tape and with a backward step of its own. */
  function sparsePairScorer(tape: Tape, vectors: readonly Tensor[], allPairs: boolean): PairScorer {
    const score = pairScorer(new Tape(tape.kernels, tape.arena), vectors, allPairs);
    const sentences: SentenceGradient[] = [];
    tape.record(vectors[0], () => backpropagateTouched(tape, stackedU, vectors, sentences));
    return (first, nodes) => {
      const gradient = tape.zeros(nodes * nodes, outputs);
      sentences.push({ first, nodes, gradient });
      return { value: score(first, nodes).value, gradient };
    };
  }

  return (tape, states, batch, allPairs) => {
    const [deps, heads] = roles.map((project) => {
      const hidden = activate(tape, project(tape, batch.drop(tape, states)), Activation.relu);
      return appendOne(tape, batch.drop(tape, hidden));
    });
    const scorePairs = (tape.training && hasSparseGradient ? sparsePairScorer : pairScorer)(
      tape,
      [deps, heads],
      allPairs,
    );
    const { starts } = batch;
    return {
      ofAllPairs: (sentence) => scorePairs(starts[sentence], starts[sentence + 1] - starts[sentence]),
      byDependent(sentence) {
        const [first, nodes] = [starts[sentence], starts[sentence + 1] - starts[sentence]];
        const ofSentence = view(heads, (matrix) => rowsOf(matrix, first, nodes));
        const blocks = applyU(tape, ofSentence).value;
        return (dep) => {
          const scores = tape.arena.matrix(nodes, outputs);
          tape.kernels.blockDots(scores, blocks, repeated(rowsOf(deps.value, first + dep, 1), nodes));
          return scores;
        };
      },
      ofArcs: (headRows) =>
        inRowBlocks(tape, [headRows.length, outputs], (first, count) => {
          const own = gatherRows(tape, heads, headRows.subarray(first, first + count));
          return blockDots(
            tape,
            applyU(tape, own),
            view(deps, (matrix) => rowsOf(matrix, first, count)),
          );
        }),
    };
  };
}
