import { allocatePacked, type Kernels, Precision } from "./kernels.ts";
import { elementsOf } from "./matrix.ts";

/** Throws unless a tiny product comes out right in every precision. */
export function checkKernels(kernels: Kernels): void {
  const [a, out] = [kernels.allocate(2, 2), kernels.allocate(2, 2)];
  elementsOf(a).set([1, -2, 3, 4]);
  const square = [-5, -10, 15, 10];
  for (const [name, precision] of Object.entries(Precision)) {
    const packed = allocatePacked(kernels, 2, 2, precision);
    kernels.pack(packed, a, false);
    kernels.multiply(out, a, false, packed, null);
    if (!elementsOf(out).every((value, i) => Math.abs(value - square[i]) < 0.2)) {
      throw new Error(`their ${name} product failed a self-check`);
    }
  }
}
