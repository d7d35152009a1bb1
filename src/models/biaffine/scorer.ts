import { Activation } from "../../nn/kernels.ts";
import { createLinear, linear } from "../../nn/linear.ts";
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
import { all, type Parameters, type Weights, within } from "../../nn/parameters.ts";
import { someRows, Tape, type Tensor } from "../../nn/tape.ts";
import type { Batch } from "../encoder/batch.ts";
import { backpropagateTouched, type SentenceGradient } from "./sparse-gradient.ts";

/** `allPairs` says that every sentence will be asked for all its pairs, which is cheaper to prepare for in one go. */
export type BiaffineScorer = (tape: Tape, states: Tensor, batch: Batch, allPairs: boolean) => BiaffineScores;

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
  return (tape, states, batch, allPairs) => {
    const [deps, heads] = roles.map((project) => {
      const hidden = activate(tape, project(tape, batch.drop(tape, states)), Activation.relu);
      return appendOne(tape, batch.drop(tape, hidden));
    });
    return new BiaffineScores(tape, stackedU, deps, heads, allPairs, tape.training && hasSparseGradient === true);
  };
}

/** The scores of one batch. A sentence is given as its first row and its number of nodes. */
export class BiaffineScores {
  private readonly tape: Tape;
  private readonly stackedU: Weights;
  private readonly deps: Tensor;
  private readonly heads: Tensor;
  private readonly outputs: number;
  /** With a sparse gradient, pairs are scored on a tape that records nothing, and have a backward step of their own. */
  private readonly pairTape: Tape;
  private readonly sparse: SentenceGradient[] | null;
  /** U · [b; 1] for every row of the batch, if all pairs will be asked for. */
  private readonly turned: Tensor | null;

  constructor(tape: Tape, stackedU: Weights, deps: Tensor, heads: Tensor, allPairs: boolean, isSparse: boolean) {
    this.tape = tape;
    this.stackedU = stackedU;
    this.deps = deps;
    this.heads = heads;
    this.outputs = stackedU.forward.cols / heads.value.cols;
    this.pairTape = isSparse ? new Tape(tape.kernels, tape.arena) : tape;
    this.turned = allPairs ? linear(this.pairTape, heads, stackedU, null) : null;
    const sparse = isSparse ? [] : null;
    this.sparse = sparse;
    if (sparse) tape.record(deps, () => backpropagateTouched(tape, stackedU, [deps, heads], sparse));
  }

  /** Every pair of one sentence: head → dep is row `dep * nodes + head`, with a column for each output. */
  ofAllPairs(first: number, nodes: number): Tensor {
    const { pairTape, outputs } = this;
    const deps = someRows(this.deps, first, nodes);
    const blocks = reshape(this.blocksOf(pairTape, first, nodes), nodes * outputs, deps.value.cols);
    // A long operand goes on the left, where it need not be packed.
    const byDep =
      outputs === 1 ? pairwiseDots(pairTape, deps, blocks) : transpose(pairTape, pairwiseDots(pairTape, blocks, deps));
    const scores = reshape(byDep, nodes * nodes, outputs);
    if (!this.sparse) return scores;
    const gradient = this.tape.zeros(nodes * nodes, outputs);
    this.sparse.push({ first, nodes, gradient });
    return { value: scores.value, gradient };
  }

  /** Scores a sentence's pairs one dependent at a time, with a row for each head. These scores take no gradient. */
  byDependent(first: number, nodes: number): (dep: number) => Matrix {
    const { tape, deps, outputs } = this;
    const blocks = this.blocksOf(tape, first, nodes).value;
    return (dep) => {
      const scores = tape.arena.matrix(nodes, outputs);
      tape.kernels.blockDots(scores, blocks, repeated(rowsOf(deps.value, first + dep, 1), nodes));
      return scores;
    };
  }

  /** One arc for each row of the batch, from the row given for it; −1 gives zeros. */
  ofArcs(headRows: Int32Array): Tensor {
    const { tape, stackedU, deps, heads } = this;
    return inRowBlocks(tape, headRows.length, this.outputs, (first, count) => {
      const own = gatherRows(tape, heads, headRows.subarray(first, first + count));
      return blockDots(tape, linear(tape, own, stackedU, null), someRows(deps, first, count));
    });
  }

  private blocksOf(tape: Tape, first: number, nodes: number): Tensor {
    if (this.turned) return someRows(this.turned, first, nodes);
    return linear(tape, someRows(this.heads, first, nodes), this.stackedU, null);
  }
}

function reshape({ value, gradient }: Tensor, rows: number, cols: number): Tensor {
  return { value: reshaped(value, rows, cols), gradient: gradient && reshaped(gradient, rows, cols) };
}
