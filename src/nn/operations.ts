// Differentiable operations on tensors. Each has its backward step inside it.
import { type Activation, accumulate, copy, Precision } from "./kernels.ts";
import { columnsOf, repeated, rowsOf } from "./matrix.ts";
import { constant, type Tape, type Tensor } from "./tape.ts";

const BLOCK_ROWS = 48;

/** a + factor · b */
export function add(tape: Tape, a: Tensor, b: Tensor, factor = 1): Tensor {
  const { kernels } = tape;
  const y = tape.tensor(a.value.rows, a.value.cols);
  kernels.scaleAdd(y.value, b.value, factor, a.value);
  return tape.record(y, (dy) => {
    if (a.gradient) accumulate(kernels, a.gradient, dy);
    if (b.gradient) accumulate(kernels, b.gradient, dy, factor);
  });
}

/** Computes y + x for a y that nothing else will read. Outside training the sum overwrites y. */
export function addTo(tape: Tape, y: Tensor, x: Tensor): Tensor {
  if (tape.training) return add(tape, y, x);
  accumulate(tape.kernels, y.value, x.value);
  return y;
}

export function multiplyElements(tape: Tape, a: Tensor, b: Tensor): Tensor {
  const { kernels } = tape;
  const y = tape.tensor(a.value.rows, a.value.cols);
  kernels.multiplyElements(y.value, a.value, b.value, null);
  return tape.record(y, (dy) => {
    if (a.gradient) kernels.multiplyElements(a.gradient, dy, b.value, a.gradient);
    if (b.gradient) kernels.multiplyElements(b.gradient, dy, a.value, b.gradient);
  });
}

/** Multiplies each row of x by its entry in the column `factors`. */
export function scaleRows(tape: Tape, x: Tensor, factors: Tensor): Tensor {
  const { kernels } = tape;
  const y = tape.tensor(x.value.rows, x.value.cols);
  kernels.outerProducts(y.value, factors.value, x.value, null);
  return tape.record(y, (dy) => {
    if (x.gradient) kernels.addBlockSums(x.gradient, dy, factors.value);
    if (!factors.gradient) return;
    const dots = tape.arena.matrix(dy.rows, 1);
    kernels.blockDots(dots, dy, x.value);
    accumulate(kernels, factors.gradient, dots);
  });
}

export function activate(tape: Tape, x: Tensor, activation: Activation): Tensor {
  const y = tape.tensor(x.value.rows, x.value.cols);
  tape.kernels.activate(y.value, x.value, activation);
  return tape.record(y, (dy) => x.gradient && tape.kernels.activateBackward(x.gradient, y.value, dy, activation));
}

/** Computes x · Φ(x) (Hendrycks & Gimpel 2016). Outside training nothing needs x again, so the result overwrites it. */
export function gelu(tape: Tape, x: Tensor): Tensor {
  const y = tape.training ? tape.tensor(x.value.rows, x.value.cols) : x;
  tape.kernels.gelu(y.value, x.value);
  return tape.record(y, (dy) => x.gradient && tape.kernels.geluBackward(x.gradient, x.value, dy));
}

/** Applies inverted dropout, in training only. Rows with equal entries in `masks` lose the same columns. */
export function dropout(tape: Tape, x: Tensor, rate: number, masks: Int32Array | null = null): Tensor {
  if (!tape.random || rate === 0) return x;
  const seed = tape.random.seed();
  const y = tape.tensor(x.value.rows, x.value.cols);
  tape.kernels.dropout(y.value, x.value, rate, seed, masks, null);
  return tape.record(y, (dy) => x.gradient && tape.kernels.dropout(x.gradient, dy, rate, seed, masks, x.gradient));
}

/** Takes the given rows of x, and a row of zeros for an index of −1. */
export function gatherRows(tape: Tape, x: Tensor, rows: Int32Array): Tensor {
  const { cols } = x.value;
  const y = x.gradient ? tape.tensor(rows.length, cols) : constant(tape.arena.matrix(rows.length, cols));
  tape.kernels.gatherRows(y.value, x.value, rows);
  return tape.record(y, (dy) => {
    if (x.gradient) tape.kernels.scatterRows(x.gradient, dy, rows);
    if (x.usedRows) for (const row of rows) if (row >= 0) x.usedRows.add(row);
  });
}

/** Row g of the result is the sum of the rows of x whose entry in `groups` is g. */
export function sumRows(tape: Tape, x: Tensor, groups: Int32Array, groupCount: number): Tensor {
  const { kernels } = tape;
  const y = tape.tensor(groupCount, x.value.cols);
  kernels.fill(y.value, 0);
  kernels.scatterRows(y.value, x.value, groups);
  return tape.record(y, (dy) => {
    if (!x.gradient) return;
    const spread = tape.arena.matrix(groups.length, dy.cols);
    kernels.gatherRows(spread, dy, groups);
    accumulate(kernels, x.gradient, spread);
  });
}

/** Takes the column-wise maximum over each run of rows from starts[g] up to starts[g + 1]. */
export function maxPool(tape: Tape, x: Tensor, starts: Int32Array): Tensor {
  const y = tape.tensor(starts.length - 1, x.value.cols);
  tape.kernels.maxPool(y.value, x.value, starts);
  return tape.record(y, (dy) => x.gradient && tape.kernels.maxPoolBackward(x.gradient, x.value, y.value, dy, starts));
}

/** For each pair h, m, takes the column-wise maximum over i of x[i] + byHead(i − h) + byModifier(i − m). */
export function poolPairs(tape: Tape, x: Tensor, byHead: Tensor, byModifier: Tensor, pairs: Int32Array): Tensor {
  const y = tape.tensor(pairs.length / 2, x.value.cols);
  const winners = y.gradient && tape.arena.matrix(y.value.rows, y.value.cols);
  tape.kernels.poolPairs(y.value, winners, x.value, byHead.value, byModifier.value, pairs);
  return tape.record(y, (dy) => {
    const [dx, dByHead, dByModifier] = [x, byHead, byModifier].map(
      ({ value, gradient }) => gradient ?? tape.zeros(value.rows, value.cols),
    );
    if (winners) tape.kernels.poolPairsBackward(dx, dByHead, dByModifier, dy, winners, pairs);
  });
}

/** Joins the tensors side by side. */
export function concatenate(tape: Tape, parts: readonly Tensor[]): Tensor {
  if (parts.length === 1) return parts[0];
  const { kernels } = tape;
  const firsts = [0];
  for (const { value } of parts) firsts.push(firsts[firsts.length - 1] + value.cols);
  const y = tape.tensor(parts[0].value.rows, firsts[parts.length]);
  for (const [i, { value }] of parts.entries()) copy(kernels, columnsOf(y.value, firsts[i], value.cols), value);
  return tape.record(y, (dy) => {
    for (const [i, { gradient }] of parts.entries()) {
      if (gradient) accumulate(kernels, gradient, columnsOf(dy, firsts[i], gradient.cols));
    }
  });
}

/**
 * Runs `compute` on all rows. Outside training it gets a few rows at a time, so that its intermediate results stay in
 * the cache.
 */
export function inRowBlocks(
  tape: Tape,
  rows: number,
  cols: number,
  compute: (first: number, count: number) => Tensor,
): Tensor {
  if (tape.training) return compute(0, rows);
  const y = tape.tensor(rows, cols);
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    const block = rowsOf(y.value, first, Math.min(BLOCK_ROWS, rows - first));
    tape.arena.scoped(() => copy(tape.kernels, block, compute(first, block.rows).value));
  }
  return y;
}

/** Appends a column of ones to x, which lets a bilinear form carry its own biases. */
export function appendOne(tape: Tape, x: Tensor): Tensor {
  const one = tape.arena.matrix(1, 1);
  tape.kernels.fill(one, 1);
  return concatenate(tape, [x, constant(repeated(one, x.value.rows))]);
}

export function transpose(tape: Tape, x: Tensor): Tensor {
  const { kernels } = tape;
  const y = tape.tensor(x.value.cols, x.value.rows);
  kernels.transpose(y.value, x.value);
  return tape.record(y, (dy) => {
    if (!x.gradient) return;
    const turned = tape.arena.matrix(dy.cols, dy.rows);
    kernels.transpose(turned, dy);
    accumulate(kernels, x.gradient, turned);
  });
}

/** a · bᵀ: the dot product of every row of a with every row of b, in full precision. */
export function pairwiseDots(tape: Tape, a: Tensor, b: Tensor): Tensor {
  const { kernels } = tape;
  const y = tape.tensor(a.value.rows, b.value.rows);
  kernels.multiply(y.value, a.value, false, tape.packed(b.value, true, Precision.fp32), null);
  return tape.record(y, (dy) => {
    if (a.gradient) kernels.multiply(a.gradient, dy, false, tape.packed(b.value, false, Precision.fp32), a.gradient);
    if (b.gradient) kernels.multiply(b.gradient, dy, true, tape.packed(a.value, false, Precision.fp32), b.gradient);
  });
}

/** Row r of `blocks` is a k × d matrix, which multiplies row r of `vectors`. */
export function blockDots(tape: Tape, blocks: Tensor, vectors: Tensor): Tensor {
  const { kernels } = tape;
  const y = tape.tensor(blocks.value.rows, blocks.value.cols / vectors.value.cols);
  kernels.blockDots(y.value, blocks.value, vectors.value);
  return tape.record(y, (dy) => {
    if (blocks.gradient) kernels.outerProducts(blocks.gradient, dy, vectors.value, blocks.gradient);
    if (vectors.gradient) kernels.addBlockSums(vectors.gradient, blocks.value, dy);
  });
}

/** Scores each four indices s, i, j, k of `triples` as w[s] · tanh(a[i] + b[j] + c[k]), and returns a column. */
export function tripleScores(tape: Tape, w: Tensor, tables: readonly Tensor[], triples: Int32Array): Tensor {
  const y = tape.tensor(triples.length / 4, 1);
  tape.kernels.tripleScores(y.value, w.value, tables[0].value, tables[1].value, tables[2].value, triples);
  return tape.record(y, (dy) => {
    const [a, b, c] = tables;
    const [dw, da, db, dc] = [w, a, b, c].map(({ value, gradient }) => gradient ?? tape.zeros(value.rows, value.cols));
    tape.kernels.tripleScoresBackward(dw, da, db, dc, dy, w.value, a.value, b.value, c.value, triples);
  });
}
