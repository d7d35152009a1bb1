// The definition of every kernel, as plain float64 loops. The compiled back ends are tested against it.
import {
  Activation,
  HADAMARD_SIZE,
  type Kernels,
  type LstmDirection,
  type LstmRecurrence,
  type Operations,
  type Packed,
  Precision,
} from "../../src/nn/kernels.ts";
import { columnsOf, indexOf, type Matrix, matrixOf, repeated, rowOf, rowsOf } from "../../src/nn/matrix.ts";
import { scramble } from "../../src/nn/random.ts";

const at = (matrix: Matrix | null, row: number, col: number): number =>
  matrix && row >= 0 ? matrix.values[indexOf(matrix, row, col)] : 0;

function assign(out: Matrix, value: (row: number, col: number) => number): void {
  for (let row = 0; row < out.rows; row++) {
    for (let col = 0; col < out.cols; col++) out.values[indexOf(out, row, col)] = value(row, col);
  }
}

function addAt(out: Matrix, row: number, col: number, value: number): void {
  if (row >= 0) out.values[indexOf(out, row, col)] += value;
}

function sum(count: number, term: (index: number) => number): number {
  let total = 0;
  for (let index = 0; index < count; index++) total += term(index);
  return total;
}

const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));

/** Each activation, with its derivative in terms of its output. */
const ACTIVATIONS: Record<Activation, { apply(x: number): number; slope(y: number): number }> = {
  [Activation.relu]: { apply: (x) => Math.max(0, x), slope: (y) => (y > 0 ? 1 : 0) },
  [Activation.sigmoid]: { apply: sigmoid, slope: (y) => y * (1 - y) },
  [Activation.tanh]: { apply: Math.tanh, slope: (y) => 1 - y * y },
  [Activation.hardTanh]: { apply: (x) => Math.min(1, Math.max(-1, x)), slope: (y) => (y * y < 1 ? 1 : 0) },
};

/** Row `index` of x, or its column, rounded as one vector of a dot product. */
function operand(x: Matrix, index: number, isColumn: boolean, precision: Precision, isLeft: boolean): Float64Array {
  const vector = new Float64Array(isColumn ? x.rows : x.cols).map((_, i) =>
    isColumn ? at(x, i, index) : at(x, index, i),
  );
  const toMultiple = (value: number, step: number): number => (step === 0 ? 0 : Math.round(value / step) * step);
  if (precision === Precision.fp32) return vector;
  if (precision === Precision.bf16) {
    return vector.map((value) => toMultiple(value, 2 ** (Math.floor(Math.log2(Math.abs(value))) - 7)));
  }
  // A left vector has a step for each piece of 768 terms.
  const length = isLeft ? 768 : vector.length;
  for (let first = 0; first < vector.length; first += length) {
    const piece = vector.subarray(first, first + length);
    const [low, high] = [Math.min(0, ...piece), Math.max(0, ...piece)];
    const int8Step = isLeft ? (high - low) / 126 : Math.max(high, -low) / 127;
    const step = precision === Precision.int8 ? int8Step : Math.hypot(...piece) / 32000;
    piece.set(piece.map((value) => toMultiple(value, step)));
  }
  return vector;
}

const blank = (rows: number, cols: number): Matrix => matrixOf(new Float64Array(rows * cols), rows, cols);

/** Visits each head of each sequence with its softmax, its dropout's factors, and a way to cut out its part. */
function forEachHead(
  [x, starts, heads, rate, seed]: [Matrix, Int32Array, number, number, number],
  visit: (p: Matrix, mask: Matrix, own: (matrix: Matrix, third?: number) => Matrix) => void,
): void {
  const size = x.cols / 3 / heads;
  for (let n = 0; n < (starts.length - 1) * heads; n++) {
    const [first, end] = starts.subarray(Math.floor(n / heads));
    const own = (matrix: Matrix, third = 0): Matrix =>
      columnsOf(rowsOf(matrix, first, end - first), (third * heads + (n % heads)) * size, size);
    const [q, k, p, mask] = [own(x, 0), own(x, 1), blank(end - first, end - first), blank(end - first, end - first)];
    assign(p, (i, j) => sum(size, (col) => at(q, i, col) * at(k, j, col)) / Math.sqrt(size));
    operations.softmax(p, blank(p.rows, 2), p);
    operations.fill(mask, 1);
    operations.dropout(mask, mask, rate, seed + n, null, null);
    visit(p, mask, own);
  }
}

const columnsAsRows = ({ values, offset, depth, cols }: Packed): Matrix => matrixOf(values, cols, depth, offset);

const gatesOf = (gates: Matrix): Matrix[] =>
  [0, 1, 2, 3].map((k) => columnsOf(gates, (k * gates.cols) / 4, gates.cols / 4));

const activatedGates = (gates: Matrix, row: number, col: number): number[] =>
  [sigmoid, sigmoid, Math.tanh, sigmoid].map((squash, k) => squash(at(gates, row, (k * gates.cols) / 4 + col)));

const tanhOfSum = (terms: Matrix[], triples: Int32Array, t: number, col: number): number =>
  Math.tanh(sum(3, (k) => at(terms[k], triples[4 * t + 1 + k], col)));

const rowForDistance = ({ rows }: Matrix, distance: number): number =>
  Math.min(rows - 1, Math.max(0, distance + (rows - 1) / 2));

const normalDensity = (x: number): number => Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);

/** Φ(x) = ½ + Φ′(x) · (x + x³ / 3 + x⁵ / (3 · 5) + …) */
function normalBelow(x: number): number {
  if (Math.abs(x) > 9) return Number(x > 0);
  let series = 0;
  for (let term = x, odd = 3; Math.abs(term) > 1e-18; term *= (x * x) / odd, odd += 2) series += term;
  return 0.5 + normalDensity(x) * series;
}

/** A row with mean 0 and variance 1, and the deviation that it was divided by. */
function standardized(x: Matrix, row: number, epsilon: number): { z: number[]; deviation: number } {
  const mean = sum(x.cols, (col) => at(x, row, col)) / x.cols;
  const deviation = Math.sqrt(sum(x.cols, (col) => (at(x, row, col) - mean) ** 2) / x.cols + epsilon);
  return { z: Array.from(rowOf(x, row), (value) => (value - mean) / deviation), deviation };
}

/** −1 to the power of the number of bits that are set. */
const paritySign = (bits: number): number => (bits === 0 ? 1 : -paritySign(bits & (bits - 1)));

/** An entry of the orthogonal matrix that mixes `count` sections. */
function mixing(count: number, i: number, j: number): number {
  if (count % 2 === 0) return (mixing(count / 2, i >> 1, j >> 1) * paritySign(i & j & 1)) / Math.SQRT2;
  return count === 1 ? 1 : Number(i === j) - 2 / count;
}

const operations: Operations = {
  packedLength: (depth, cols) => depth * cols,
  pack(out, x, transposed) {
    const columns = columnsAsRows(out);
    for (let col = 0; col < out.cols; col++)
      rowOf(columns, col).set(operand(x, col, !transposed, out.precision, false));
  },
  multiply(out, a, transposed, b, start) {
    const rows = Array.from({ length: out.rows }, (_, row) => operand(a, row, transposed, b.precision, true));
    const columns = columnsAsRows(b);
    assign(out, (row, col) => at(start, row, col) + sum(b.depth, (k) => rows[row][k] * at(columns, col, k)));
  },
  multiplyRotated(out, a, b, start) {
    const rotated = blank(a.rows, a.cols);
    operations.hadamard(rotated, a);
    operations.multiply(out, rotated, false, b, start);
  },

  fill: (out, value) => assign(out, () => value),
  scaleAdd: (out, x, factor, start) => assign(out, (row, col) => at(start, row, col) + factor * at(x, row, col)),
  multiplyElements: (out, a, b, start) =>
    assign(out, (row, col) => at(start, row, col) + at(a, row, col) * at(b, row, col)),
  activate: (out, x, activation) => assign(out, (row, col) => ACTIVATIONS[activation].apply(at(x, row, col))),
  activateBackward: (dx, y, dy, activation) =>
    assign(dx, (row, col) => at(dx, row, col) + at(dy, row, col) * ACTIVATIONS[activation].slope(at(y, row, col))),
  dropout: (out, x, rate, seed, masks, start) =>
    assign(out, (row, col) => {
      const draw = scramble(scramble(scramble(seed) + (masks ? masks[row] : row)) + col) >>> 16;
      return at(start, row, col) + (draw < Math.floor(Math.fround(rate) * 65536) ? 0 : at(x, row, col) / (1 - rate));
    }),
  sumOfSquares: (x) => sum(x.rows, (row) => sum(x.cols, (col) => at(x, row, col) ** 2)),
  adam(value, gradient, mean, variance, gradientScale, beta1, beta2, rate, epsilon, shrink) {
    const g = (row: number, col: number): number => gradientScale * at(gradient, row, col);
    assign(mean, (row, col) => beta1 * at(mean, row, col) + (1 - beta1) * g(row, col));
    assign(variance, (row, col) => beta2 * at(variance, row, col) + (1 - beta2) * g(row, col) ** 2);
    assign(value, (row, col) => {
      return shrink * at(value, row, col) - (rate * at(mean, row, col)) / (Math.sqrt(at(variance, row, col)) + epsilon);
    });
    assign(gradient, () => 0);
  },

  transpose: (out, x) => assign(out, (row, col) => at(x, col, row)),
  gatherRows: (out, x, rows) => assign(out, (row, col) => at(x, rows[row], col)),
  scatterRows(out, x, rows) {
    for (let row = 0; row < x.rows; row++) {
      for (let col = 0; col < x.cols; col++) addAt(out, rows[row], col, at(x, row, col));
    }
  },
  maxPool: (out, x, starts) =>
    assign(out, (group, col) => {
      let best = -Infinity;
      for (let row = starts[group]; row < starts[group + 1]; row++) best = Math.max(best, at(x, row, col));
      return best;
    }),
  maxPoolBackward(dx, x, y, dy, starts) {
    for (let group = 0; group < y.rows; group++) {
      for (let col = 0; col < y.cols; col++) {
        let row = starts[group];
        while (row < starts[group + 1] - 1 && at(x, row, col) !== at(y, group, col)) row++;
        addAt(dx, row, col, at(dy, group, col));
      }
    }
  },
  softmax(out, normalisers, x) {
    for (let row = 0; row < x.rows; row++) {
      const largest = Math.max(...rowOf(x, row));
      rowOf(normalisers, row).set([largest, sum(x.cols, (col) => Math.exp(at(x, row, col) - largest))]);
    }
    assign(out, (row, col) => Math.exp(at(x, row, col) - at(normalisers, row, 0)) / at(normalisers, row, 1));
  },

  bestColumns: (out, x) => assign(out, (row) => rowOf(x, row).indexOf(Math.max(...rowOf(x, row)))),

  poolPairs: (out, winners, x, byHead, byModifier, pairs) =>
    assign(out, (p, col) => {
      const mark = (table: Matrix, distance: number): number => at(table, rowForDistance(table, distance), col);
      const sums = Array.from({ length: x.rows }, (_, i) => {
        return at(x, i, col) + mark(byModifier, i - pairs[2 * p + 1]) + mark(byHead, i - pairs[2 * p]);
      });
      const best = Math.max(...sums);
      if (winners) rowOf(winners, p)[col] = sums.indexOf(best);
      return best;
    }),
  poolPairsBackward(dx, dByHead, dByModifier, dy, winners, pairs) {
    for (let p = 0; p < dy.rows; p++) {
      for (const [col, i] of rowOf(winners, p).entries()) {
        if (!(i >= 0 && i < dx.rows)) continue;
        addAt(dx, i, col, at(dy, p, col));
        addAt(dByHead, rowForDistance(dByHead, i - pairs[2 * p]), col, at(dy, p, col));
        addAt(dByModifier, rowForDistance(dByModifier, i - pairs[2 * p + 1]), col, at(dy, p, col));
      }
    }
  },

  blockDots: (out, blocks, vectors) =>
    assign(out, (row, k) => sum(vectors.cols, (i) => at(blocks, row, k * vectors.cols + i) * at(vectors, row, i))),
  addBlockSums: (out, blocks, weights) =>
    assign(out, (row, i) => {
      return at(out, row, i) + sum(weights.cols, (k) => at(blocks, row, k * out.cols + i) * at(weights, row, k));
    }),
  outerProducts: (out, weights, vectors, start) =>
    assign(out, (row, col) => {
      const [k, i] = [Math.floor(col / vectors.cols), col % vectors.cols];
      return at(start, row, col) + at(weights, row, k) * at(vectors, row, i);
    }),

  lstmCell(hidden, cell, gates, previousCell) {
    // c = f ⊙ c′ + i ⊙ g,  h = o ⊙ tanh(c)
    assign(cell, (row, col) => {
      const [i, f, g] = activatedGates(gates, row, col);
      return f * at(previousCell, row, col) + i * g;
    });
    assign(hidden, (row, col) => activatedGates(gates, row, col)[3] * Math.tanh(at(cell, row, col)));
  },
  lstmLayer(out, scratch, x, steps, ...both) {
    const table = blank(out.rows, 4 * out.cols);
    const [forward, backward] = [0, 1].map((half) => {
      const [input, bias, ...recurrence] = both.slice(5 * half, 5 * half + 5) as LstmDirection;
      operations.multiply(columnsOf(table, half * input.cols, input.cols), x, false, input, repeated(bias, x.rows));
      return recurrence;
    });
    const rows = Int32Array.from({ length: x.rows }, (_, row) => row);
    operations.lstmLayerFromSums(out, scratch, table, rows, steps, ...forward, ...backward);
  },
  lstmLayerFromSums(out, _scratch, table, tableRows, steps, ...both) {
    const size = out.cols / 2;
    for (const half of [0, 1]) {
      const [recurrent, ...initial] = both.slice(3 * half, 3 * half + 3) as LstmRecurrence;
      const sums = columnsOf(table, half * 4 * size, 4 * size);
      for (let sequence = 0; sequence < steps[1]; sequence++) {
        const rows = Array.from(steps.subarray(0, -1), (first) => first + sequence).filter(
          (row, t) => row < steps[t + 1],
        );
        const [hidden, cell] = initial.map((state) => matrixOf(Float64Array.from(rowOf(state, 0)), 1, state.cols));
        const gates = blank(1, 4 * size);
        for (const row of half === 0 ? rows : rows.reverse()) {
          operations.multiply(gates, hidden, false, recurrent, rowsOf(sums, tableRows[row], 1));
          operations.lstmCell(hidden, cell, gates, cell);
          rowOf(out, row).set(hidden.values, half * size);
        }
      }
    }
  },
  attend: (out, _scratch, x, ...layer) =>
    forEachHead([x, ...layer], (p, mask, own) => {
      const v = own(x, 2);
      assign(own(out), (i, col) => sum(p.cols, (j) => at(p, i, j) * at(mask, i, j) * at(v, j, col)));
    }),
  attendBackward: (dx, _scratch, x, dy, ...layer) =>
    forEachHead([x, ...layer], (p, mask, own) => {
      const [q, k, v] = [0, 1, 2].map((third) => own(x, third));
      const [dq, dk, dv] = [0, 1, 2].map((third) => own(dx, third));
      const [d, dp, ds] = [own(dy), blank(p.rows, p.cols), blank(p.rows, p.cols)];
      assign(dp, (i, j) => at(mask, i, j) * sum(d.cols, (col) => at(d, i, col) * at(v, j, col)));
      const means = Array.from({ length: p.rows }, (_, i) => sum(p.cols, (j) => at(p, i, j) * at(dp, i, j)));
      assign(ds, (i, j) => (at(p, i, j) * (at(dp, i, j) - means[i])) / Math.sqrt(q.cols));
      assign(dq, (i, col) => at(dq, i, col) + sum(p.cols, (j) => at(ds, i, j) * at(k, j, col)));
      assign(dk, (j, col) => at(dk, j, col) + sum(p.rows, (i) => at(ds, i, j) * at(q, i, col)));
      assign(dv, (j, col) => at(dv, j, col) + sum(p.rows, (i) => at(p, i, j) * at(mask, i, j) * at(d, i, col)));
    }),
  lstmCellBackward(gates, dCell, dHidden, previousCell) {
    const parts = gatesOf(gates);
    assign(dCell, (row, col) => {
      const [i, f, g, o] = activatedGates(gates, row, col);
      const [previous, dh] = [at(previousCell, row, col), at(dHidden, row, col)];
      const squashed = Math.tanh(f * previous + i * g);
      const dc = at(dCell, row, col) + dh * o * (1 - squashed ** 2);
      const sums = [
        dc * g * i * (1 - i),
        dc * previous * f * (1 - f),
        dc * i * (1 - g * g),
        dh * squashed * o * (1 - o),
      ];
      for (const [k, part] of parts.entries()) part.values[indexOf(part, row, col)] = sums[k];
      return dc * f;
    });
  },

  gelu: (out, x) => assign(out, (row, col) => at(x, row, col) * normalBelow(at(x, row, col))),
  geluBackward: (dx, x, dy) =>
    assign(dx, (row, col) => {
      const value = at(x, row, col);
      return at(dx, row, col) + at(dy, row, col) * (normalBelow(value) + value * normalDensity(value));
    }),
  layerNorm(out, x, gain, bias, epsilon) {
    const rows = Array.from({ length: x.rows }, (_, row) => standardized(x, row, epsilon).z);
    assign(out, (row, col) => at(gain, 0, col) * rows[row][col] + at(bias, 0, col));
  },
  layerNormBackward(dx, dGain, dBias, x, gain, dy, epsilon) {
    for (let row = 0; row < x.rows; row++) {
      const { z, deviation } = standardized(x, row, epsilon);
      const dz = z.map((_, col) => at(gain, 0, col) * at(dy, row, col));
      const shift = sum(x.cols, (col) => dz[col]) / x.cols;
      const slope = sum(x.cols, (col) => dz[col] * z[col]) / x.cols;
      for (let col = 0; col < x.cols; col++) {
        addAt(dx, row, col, (dz[col] - shift - z[col] * slope) / deviation);
        addAt(dGain, 0, col, at(dy, row, col) * z[col]);
        addAt(dBias, 0, col, at(dy, row, col));
      }
    }
  },
  hadamard(out, x) {
    const rotated = blank(x.rows, x.cols);
    assign(rotated, (row, col) => {
      const place = col % HADAMARD_SIZE;
      const term = (i: number): number =>
        paritySign(i & place) * (scramble(i) >>> 31 ? -1 : 1) * at(x, row, col - place + i);
      return sum(HADAMARD_SIZE, term) / Math.sqrt(HADAMARD_SIZE);
    });
    assign(out, (row, col) => {
      const section = Math.floor(col / HADAMARD_SIZE) % 6;
      const first = col - section * HADAMARD_SIZE;
      const count = Math.min(6, Math.ceil((x.cols - first) / HADAMARD_SIZE));
      return sum(count, (other) => mixing(count, section, other) * at(rotated, row, first + other * HADAMARD_SIZE));
    });
  },

  tripleScores: (out, w, a, b, c, triples) =>
    assign(out, (t) => sum(w.cols, (col) => at(w, triples[4 * t], col) * tanhOfSum([a, b, c], triples, t, col))),
  tripleScoresBackward(dw, da, db, dc, dScores, w, a, b, c, triples) {
    for (let t = 0; t < dScores.rows; t++) {
      for (let col = 0; col < w.cols; col++) {
        const y = tanhOfSum([a, b, c], triples, t, col);
        const dSum = at(dScores, t, 0) * at(w, triples[4 * t], col) * (1 - y * y);
        addAt(dw, triples[4 * t], col, at(dScores, t, 0) * y);
        for (const [k, gradient] of [da, db, dc].entries()) addAt(gradient, triples[4 * t + 1 + k], col, dSum);
      }
    }
  },
};

export const referenceKernels: Kernels = {
  ...operations,
  // No other thread can join these kernels, so no real handle describes them.
  handle: { backend: "reference" } as never,
  trainingPrecision: Precision.fp32,
  allocate: blank,
};
