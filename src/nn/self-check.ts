import { allocatePacked, type Kernels, Precision } from "./kernels.ts";
import { elementsOf, rowsOf } from "./matrix.ts";

/** The product's sizes fill whole tiles and panels, and leave some rows, lanes and columns over. */
const [ROWS, SIZE] = [19, 68];

/** Throws unless a small product comes out right in every precision. */
export function checkKernels(kernels: Kernels): void {
  const [b, out] = [kernels.allocate(SIZE, SIZE), kernels.allocate(ROWS, SIZE)];
  // The matrix is filled with −1, 0 and 1 in a scrambled order, because every precision holds those almost exactly.
  const values = elementsOf(b);
  for (let at = 0; at < values.length; at++) values[at] = (((at * at) % 1009) % 3) - 1;
  const expected = new Float32Array(ROWS * SIZE);
  for (let at = 0; at < expected.length; at++) {
    const col = at % SIZE;
    for (let term = 0; term < SIZE; term++) expected[at] += values[at - col + term] * values[term * SIZE + col];
  }
  for (const [name, precision] of Object.entries(Precision)) {
    const packed = allocatePacked(kernels, SIZE, SIZE, precision);
    kernels.pack(packed, b, false);
    kernels.multiply(out, rowsOf(b, 0, ROWS), false, packed, null);
    if (!elementsOf(out).every((value, at) => Math.abs(value - expected[at]) < 0.1)) {
      throw new Error(`their ${name} product failed a self-check`);
    }
  }
}
