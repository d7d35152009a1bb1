import { allocatePacked, type Kernels, Precision } from "./kernels.ts";
import { elementsOf, type Matrix, rowsOf } from "./matrix.ts";

/** The product's sizes fill whole tiles and panels, and leave some rows, lanes and columns over. */
const [ROWS, SIZE] = [19, 68];

function timesVector({ values, offset, rows, cols }: Matrix, vector: number[]): number[] {
  const sums = new Array<number>(rows).fill(0);
  for (let at = 0; at < rows * cols; at++) sums[Math.floor(at / cols)] += values[offset + at] * vector[at % cols];
  return sums;
}

/** Throws unless a small product comes out right in every precision. */
export function checkKernels(kernels: Kernels): void {
  const [b, out] = [kernels.allocate(SIZE, SIZE), kernels.allocate(ROWS, SIZE)];
  // The matrix is filled with −1, 0 and 1 in a scrambled order, because every precision holds those almost exactly.
  const values = elementsOf(b);
  for (let at = 0; at < values.length; at++) values[at] = (((at * at) % 1009) % 3) - 1;
  // Each row of the product is checked by a weighted sum, a · (b · w), since the whole product would slow every start.
  const weights = Array.from({ length: SIZE }, (_, col) => 1 + col / SIZE);
  const expected = timesVector(rowsOf(b, 0, ROWS), timesVector(b, weights));
  for (const [name, precision] of Object.entries(Precision)) {
    const packed = allocatePacked(kernels, SIZE, SIZE, precision);
    kernels.pack(packed, b, false);
    kernels.multiply(out, rowsOf(b, 0, ROWS), false, packed, null);
    if (!timesVector(out, weights).every((value, row) => Math.abs(value - expected[row]) < 0.1)) {
      throw new Error(`their ${name} product failed a self-check`);
    }
  }
}
