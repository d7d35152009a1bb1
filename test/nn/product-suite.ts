// The matrix product, in every precision and on both sides of every boundary in its loops.
import assert from "node:assert/strict";
import { HADAMARD_SIZE, type Kernels, type LstmDirection, Precision } from "../../src/nn/kernels.ts";
import { columnsOf, type Matrix, rowsOf } from "../../src/nn/matrix.ts";
import { agreement, allOf, type Check } from "./agreement.ts";
import { lstmLayerOf, STARTS } from "./kernel-cases.ts";
import { type Operands, toRows, withOperands } from "./operands.ts";

const around = (...boundaries: number[]): number[] => boundaries.flatMap((size) => [size - 1, size, size + 1]);

// Tiles have 4 or 6 rows, vectors 4 to 16 lanes and panels 8 to 64 columns. A block has 192 rows, a piece 384 or
// 768 terms, and a lane 1, 2 or 4 of them.
const SHAPES = [
  ...around(2, 5, 8, 12, 16, 48, 64, 192, 384).map((rows) => [rows, 5, 17]),
  ...around(2, 4, 8, 16, 32, 64, 128).map((cols) => [7, 5, cols]),
  ...around(2, 4, 8, 16, 32, 64, 384, 768, 1536).map((depth) => [2, depth, 3]),
  ...[1, 2, 3, 4, 5, 6, 13].map((rows) => [rows, 21, 65]),
  ...around(16, 32).map((rows) => [rows, 70, rows + 1]),
  [7, 2100, 65],
  [193, 800, 2],
];

function matchesReference(precision: Precision): Check {
  const checks = SHAPES.flatMap(([rows, depth, cols], index) =>
    [false, true].map((transposed) => {
      // An int16 code can round the other way in float32 than in float64.
      const tolerance = (precision === Precision.int16 ? 2e-4 : 4e-6) * Math.sqrt(depth);
      const label = `${rows} × ${depth} × ${cols}, ${transposed ? "left" : "right"} transposed`;
      return agreement(label, tolerance, (kernels, make) => {
        const a = transposed ? make.matrix(depth, rows) : make.matrix(rows, depth);
        const b = transposed ? make.matrix(depth, cols) : make.matrix(cols, depth);
        const out = make.matrix(rows, cols);
        const start = STARTS[(index + Number(transposed)) % STARTS.length](make, out);
        kernels.multiply(out, a, transposed, make.packed(b, !transposed, precision), start);
      });
    }),
  );
  return allOf(checks);
}

/** The dot products of every row of a with every row of b, by both ways of encoding each operand. */
function dotsBothWays(kernels: Kernels, make: Operands, a: Matrix, b: Matrix, precision: Precision): number[][][] {
  const [turnedA, turnedB] = [a, b].map((x) => {
    const rows = toRows(x);
    return make.matrix(x.cols, x.rows, (_, row, col) => rows[col][row]);
  });
  const [direct, turned] = [make.matrix(a.rows, b.rows), make.matrix(a.rows, b.rows)];
  kernels.multiply(direct, a, false, make.packed(b, true, precision), null);
  kernels.multiply(turned, turnedA, true, make.packed(turnedB, false, precision), null);
  return [toRows(direct), toRows(turned)];
}

const dot = (x: number[], y: number[]): number => x.reduce((sum, value, i) => sum + value * y[i], 0);
const exactDots = (a: Matrix, b: Matrix): number[][] => toRows(a).map((x) => toRows(b).map((y) => dot(x, y)));

/** Rows whose sums in 16 bits come close to overflowing, for each length of run that kernels/runs.h chooses from. */
const int8IsExact: Check = (kernels) => {
  const patterns = [() => 1, () => -1, (col: number) => (col & 2 ? 1 : -1), (col: number) => (col % 29 < 20 ? 1 : -1)];
  // A half of a lane sums 4, 8 or 16 terms, and 16 · 32 · 64 = 8 · 32 · 128 = 2¹⁵.
  for (const left of [31, 32, 33, 63]) {
    for (const right of [31, 33, 63, 64, 65, 127]) {
      withOperands(kernels, (make) => {
        // The last two columns of each piece give it the scale 1. The sums stay below 2²⁴, so float32 holds them.
        const depth = 1090;
        const [a, b] = [
          { rows: 7, size: left, last: [63, -63] },
          { rows: 19, size: right, last: [0, 127] },
        ].map(({ rows, size, last }) =>
          make.matrix(rows, depth, (drawn, row, col) => {
            return last[(col < 768 ? 767 : depth - 1) - col] ?? Math.round(size * (patterns[row]?.(col) ?? drawn / 2));
          }),
        );
        const expected = exactDots(a, b);
        for (const dots of dotsBothWays(kernels, make, a, b, Precision.int8)) assert.deepEqual(dots, expected);
      });
    }
  }
};

const int8UsesItsRange: Check = (kernels) =>
  withOperands(kernels, (make) => {
    // Each row of a holds the 127 whole numbers from its own lowest on, so none needs rounding.
    const lowest = [0, -126, -1, -100, -63];
    const a = make.matrix(lowest.length, 300, (_, row, col) => lowest[row] + ((37 * col) % 127));
    const b = make.matrix(5, 300, (drawn, row, col) => (col === row ? 127 : Math.round(63 * drawn)));
    const expected = exactDots(a, b);
    for (const dots of dotsBothWays(kernels, make, a, b, Precision.int8)) assert.deepEqual(dots, expected);
  });

const int16NeverOverflows: Check = (kernels) => {
  for (const depth of [1, 2, 1024, 20_000]) {
    withOperands(kernels, (make) => {
      // Every row meets itself and its opposite, which is where a dot product is largest.
      const patterns = [
        () => 1,
        (col: number) => (-1) ** col,
        (col: number) => +(col === 0),
        (col: number) => +(col < 2),
      ];
      const x = make.matrix(8, depth, (_, row, col) => (row % 2 ? -1e6 : 1e6) * patterns[row >> 1](col));
      const expected = exactDots(x, x);
      for (const dots of dotsBothWays(kernels, make, x, x, Precision.int16)) {
        for (const [i, row] of dots.entries()) {
          const isClose = (value: number, j: number): boolean =>
            Math.abs(value - expected[i][j]) <= 0.01 * Math.sqrt(expected[i][i] * expected[j][j]);
          assert(row.every(isClose), `depth ${depth}: ${row} is not ${expected[i]}`);
        }
      }
    });
  }
};

const survivesTinyRows =
  (precision: Precision): Check =>
  (kernels) =>
    withOperands(kernels, (make) => {
      const magnitudes = [0, 1e-44, 1e-38, 1e-29, 1e-20, 1e-16, 1e-12, 1];
      const x = make.matrix(magnitudes.length, 37, (drawn, row) => drawn * magnitudes[row]);
      const expected = exactDots(x, x);
      for (const dots of dotsBothWays(kernels, make, x, x, precision)) {
        for (const [i, row] of dots.entries()) {
          for (const [j, value] of row.entries()) {
            // A vector below 1e-15 may count as zero. Larger ones keep their relative precision.
            const share = Math.min(magnitudes[i], magnitudes[j]) < 1e-15 ? 1 : 0.02;
            const allowed = share * Math.sqrt(expected[i][i] * expected[j][j]);
            const message = `${magnitudes[i]} by ${magnitudes[j]}: ${value} is not ${expected[i][j]}`;
            assert(Math.abs(value - expected[i][j]) <= allowed, message);
          }
        }
      }
    });

const ignoresNeighbours =
  (precision: Precision): Check =>
  (kernels) => {
    for (const transposed of [false, true]) {
      withOperands(kernels, (make) => {
        const [rows, depth, cols] = [200, 2060, 67];
        const a = transposed ? make.matrix(depth, rows) : make.matrix(rows, depth);
        const b = make.packed(make.matrix(depth, cols), false, precision);
        const bias = make.repeatedRow(rows, cols);
        const product = (first: number, count: number): number[][] => {
          const out = make.matrix(count, cols);
          const batch = (transposed ? columnsOf : rowsOf)(a, first, count);
          kernels.multiply(out, batch, transposed, b, rowsOf(bias, 0, count));
          return toRows(out);
        };
        const together = product(0, rows);
        for (const [index, count] of [1, 2, 3, 4, 5, 6, 7, 17, 1].entries()) {
          const first = 24 * index;
          assert.deepEqual(product(first, count), together.slice(first, first + count));
        }
      });
    }
  };

/** The layer gives the very bits of `multiply` and `lstmCell`, so a saved model parses as it did without it. */
const layerMatchesItsSteps =
  (precision: Precision): Check =>
  (kernels) =>
    withOperands(kernels, (make) => {
      const args = lstmLayerOf(make, [60, 55, 20, 20, 3], 37, 21, precision);
      const [out, , x, steps, ...both] = args;
      kernels.lstmLayer(...args);
      const gates = make.matrix(1, 4 * 21);
      for (const [half, order] of [
        [0, 1, 2, 3],
        [3, 2, 1, 0],
      ].entries()) {
        const [input, bias, recurrent, initialHidden, initialCell] = both.slice(5 * half) as LstmDirection;
        const [hidden, cell] = [make.matrix(1, 21), make.matrix(1, 21)];
        let previous = initialHidden;
        for (const [turn, t] of order.entries()) {
          // The sequence of rank 19 has four steps.
          const own = columnsOf(rowsOf(out, steps[t] + 19, 1), half * 21, 21);
          kernels.multiply(gates, rowsOf(x, steps[t] + 19, 1), false, input, bias);
          kernels.multiply(gates, previous, false, recurrent, gates);
          kernels.lstmCell(hidden, cell, gates, turn === 0 ? initialCell : cell);
          assert.deepEqual(toRows(own), toRows(hidden), `step ${t}`);
          previous = own;
        }
      }
    });

const rotatesAsItsSteps: Check = (kernels) =>
  withOperands(kernels, (make) => {
    const [a, rotated] = [0, 1].map(() => make.matrix(21, 9 * HADAMARD_SIZE));
    const b = make.packed(make.matrix(a.cols, 5), false, Precision.int8);
    const [fused, apart, start] = [0, 1, 2].map(() => make.matrix(a.rows, b.cols));
    kernels.multiplyRotated(fused, a, b, start);
    kernels.hadamard(rotated, a);
    kernels.multiply(apart, rotated, false, b, start);
    assert.deepEqual(toRows(fused), toRows(apart));
  });

const rotationKeepsDots: Check = (kernels) => {
  for (let sections = 1; sections <= 7; sections++) {
    withOperands(kernels, (make) => {
      const x = make.matrix(3, sections * HADAMARD_SIZE);
      const before = exactDots(x, x).flat();
      kernels.hadamard(x, x);
      const after = exactDots(x, x).flat();
      assert(
        after.every((value, i) => Math.abs(value - before[i]) < 1e-3),
        `${after} is not ${before}`,
      );
    });
  }
};

export const productSuite: [title: string, check: Check][] = [
  ...Object.entries(Precision).flatMap(([name, precision]): [string, Check][] => [
    [`${name} products match the reference`, matchesReference(precision)],
    [`${name} products survive zero and tiny rows`, survivesTinyRows(precision)],
    [`${name} products in an LSTM layer match those of its steps`, layerMatchesItsSteps(precision)],
    [`${name} products give a row the same bits alone and in any batch`, ignoresNeighbours(precision)],
  ]),
  ["int8 products are exact on integers that fit", int8IsExact],
  ["int8 products give a left row 126 steps wherever its range lies", int8UsesItsRange],
  ["int8 products of rotated rows match those of their steps", rotatesAsItsSteps],
  ["the rotation keeps dot products at every width", rotationKeepsDots],
  ["int16 products do not overflow on parallel rows", int16NeverOverflows],
];
