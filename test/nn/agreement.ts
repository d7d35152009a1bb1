import assert from "node:assert/strict";
import type { Kernels } from "../../src/nn/kernels.ts";
import { type Operands, withOperands } from "./operands.ts";
import { referenceKernels } from "./reference-kernels.ts";

/** Makes its operands and calls kernels on them. What it returns is compared too, if that is a number. */
export type Computation = (kernels: Kernels, make: Operands) => unknown;

/** A check throws if the back end fails it. */
export type Check = (kernels: Kernels) => void;

/**
 * Checks that a back end leaves every matrix as the reference does, within `tolerance` · (1 + |expected|), and writes
 * nothing around them. The reference runs once, however many back ends are checked.
 */
export function agreement(label: string, tolerance: number, compute: Computation): Check {
  const outcome = (kernels: Kernels): Float64Array[] =>
    withOperands(kernels, (make) => {
      const result = compute(kernels, make);
      assert(make.guardsHold(), `${label}: wrote outside a view`);
      const buffers = make.matrices.map(({ values }) => new Float64Array(values));
      return [...buffers, Float64Array.of(typeof result === "number" ? result : 0)];
    });
  let expected: Float64Array[] | undefined;
  return (kernels) => {
    expected ??= outcome(referenceKernels);
    for (const [operand, values] of outcome(kernels).entries()) {
      const wanted = expected[operand];
      const isClose = (value: number, i: number): boolean =>
        value === wanted[i] || Math.abs(value - wanted[i]) / (1 + Math.abs(wanted[i])) <= tolerance;
      const at = values.findIndex((value, i) => !isClose(value, i));
      assert(at < 0, `${label}: operand ${operand} has ${values[at]} at ${at}, not ${wanted[at]}`);
    }
  };
}

export const allOf =
  (checks: Check[]): Check =>
  (kernels) => {
    for (const check of checks) check(kernels);
  };
