// Multi-head self-attention (Vaswani et al. 2017). It is a hundredth of a transformer's work, so it runs in fp32.
import { attentionScratchLength, type Packed, Precision } from "./kernels.ts";
import { columnsOf, type Matrix, rowsOf } from "./matrix.ts";
import type { Tape, Tensor } from "./tape.ts";

export interface AttentionOptions {
  heads: number;
  /** Training drops this share of the attention weights. */
  dropout: number;
}

/**
 * A row of x is a query, a key and a value, each of them all the heads side by side. The rows are sequences of the given
 * lengths, end to end, and attend only within their own.
 */
export function selfAttention(
  tape: Tape,
  x: Tensor,
  lengths: readonly number[],
  { heads, dropout }: AttentionOptions,
): Tensor {
  const { kernels, arena } = tape;
  const size = x.value.cols / 3;
  const headSize = size / heads;
  const factor = 1 / Math.sqrt(headSize);
  const y = tape.tensor(x.value.rows, size);
  const seed = dropout > 0 && tape.random ? tape.random.seed() : null;
  const right = (matrix: Matrix, transposed: boolean): Packed => tape.packed(matrix, transposed, Precision.fp32);

  /** Visits each head of each sequence. `ofHead` cuts the head's columns out of y's shape or a third of x. */
  function forEachHead(visit: (ofHead: (matrix: Matrix, third?: number) => Matrix, number: number) => void): void {
    for (let sequence = 0, row = 0; sequence < lengths.length; row += lengths[sequence++]) {
      for (let head = 0; head < heads; head++) {
        const ofHead = (matrix: Matrix, third = 0): Matrix =>
          columnsOf(rowsOf(matrix, row, lengths[sequence]), third * size + head * headSize, headSize);
        arena.scoped(() => visit(ofHead, sequence * heads + head));
      }
    }
  }

  /** P = softmax(Q · Kᵀ / √d). The backward step computes P again, so that no square matrix is kept for each head. */
  function weightsOf(queries: Matrix, keys: Matrix): Matrix {
    const weights = arena.matrix(queries.rows, keys.rows);
    kernels.multiply(weights, queries, false, right(keys, true), null);
    kernels.scaleAdd(weights, weights, factor, null);
    kernels.softmax(weights, arena.matrix(queries.rows, 2), weights);
    return weights;
  }

  function drop(weights: Matrix, head: number): Matrix {
    if (seed === null) return weights;
    const kept = arena.matrix(weights.rows, weights.cols);
    kernels.dropout(kept, weights, dropout, seed + head, null, null);
    return kept;
  }

  if (seed === null) {
    let rows = 0;
    const starts = Int32Array.from([0, ...lengths], (length) => (rows += length));
    const room = attentionScratchLength(Math.max(...lengths), headSize);
    arena.scoped(() => kernels.attend(y.value, arena.matrix(1, room), x.value, starts, heads));
  } else {
    forEachHead((ofHead, head) => {
      const weights = drop(weightsOf(ofHead(x.value, 0), ofHead(x.value, 1)), head);
      kernels.multiply(ofHead(y.value), weights, false, right(ofHead(x.value, 2), false), null);
    });
  }

  return tape.record(y, (dy) => {
    const { gradient } = x;
    if (!gradient) return;
    forEachHead((ofHead, head) => {
      const [q, k, v] = [0, 1, 2].map((third) => ofHead(x.value, third));
      const [dq, dk, dv] = [0, 1, 2].map((third) => ofHead(gradient, third));
      const weights = weightsOf(q, k);
      // Y = drop(P) · V, so dV += drop(P)ᵀ · dY and dP = drop(dY · Vᵀ).
      kernels.multiply(dv, drop(weights, head), true, right(ofHead(dy), false), dv);
      const dScores = arena.matrix(weights.rows, weights.cols);
      kernels.multiply(dScores, ofHead(dy), false, right(v, true), null);
      kernels.softmaxBackward(dScores, weights, drop(dScores, head));
      kernels.scaleAdd(dScores, dScores, factor, null);
      kernels.multiply(dq, dScores, false, right(k, false), dq);
      kernels.multiply(dk, dScores, true, right(q, false), dk);
    });
  });
}
