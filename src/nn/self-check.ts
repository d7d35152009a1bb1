import { allocatePacked, type Kernels, Precision } from "./kernels.ts";
import { elementsOf } from "./matrix.ts";

/** AMX takes only products that are at least this deep. */
const DEPTH = 64;

/** Throws unless a small product comes out right in every precision. */
export function checkKernels(kernels: Kernels): void {
  const [a, out] = [kernels.allocate(DEPTH, DEPTH), kernels.allocate(DEPTH, DEPTH)];
  // a[r, c] = (r + 1) · (−1)ᶜ, so a · a = −a · DEPTH / 2. Its transpose would give another product.
  const values = elementsOf(a);
  for (let at = 0; at < values.length; at++) values[at] = (Math.floor(at / DEPTH) + 1) * (at % 2 === 0 ? 1 : -1);
  for (const [name, precision] of Object.entries(Precision)) {
    const packed = allocatePacked(kernels, DEPTH, DEPTH, precision);
    kernels.pack(packed, a, false);
    kernels.multiply(out, a, false, packed, null);
    if (!elementsOf(out).every((value, at) => Math.abs(value / values[at] + DEPTH / 2) < 2)) {
      throw new Error(`their ${name} product failed a self-check`);
    }
  }
}
