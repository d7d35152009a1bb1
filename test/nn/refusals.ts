// A compiled kernel refuses a wrong call before it touches memory.
import assert from "node:assert/strict";
import type { Kernels, Packed } from "../../src/nn/kernels.ts";
import type { Matrix } from "../../src/nn/matrix.ts";
import type { Check } from "./agreement.ts";
import { cases, type KernelName, wrongCases } from "./kernel-cases.ts";
import { type Operands, withOperands } from "./operands.ts";

const [ROWS, COLS] = [5, 9];

type Faults = Record<string, unknown>;

const isView = (argument: unknown): argument is Matrix | Packed =>
  typeof argument === "object" && argument !== null && "values" in argument;

function wrongNumbers(view: Matrix | Packed): Faults {
  // A single row never takes a stride, so any will do.
  const shape = "stride" in view ? ["rows", "cols", ...(view.rows > 1 ? ["stride"] : [])] : ["depth", "cols"];
  const fields = ["offset", ...shape];
  return Object.fromEntries(
    fields.flatMap((field) =>
      [-(2 ** 31), 0.5, Number.NaN, 2 ** 30, 2 ** 32 + 1].map((value) => [
        `${field} ${value}`,
        { ...view, [field]: value },
      ]),
    ),
  );
}

function wrongShapes(view: Matrix | Packed): Faults {
  const shorter = "stride" in view ? { rows: view.rows - 1 } : { depth: view.depth - 1 };
  return { "a row short": { ...view, ...shorter }, "a column short": { ...view, cols: view.cols - 1 } };
}

function wrongBuffers(kernels: Kernels, view: Matrix | Packed): Faults {
  const { values, offset, cols } = view;
  const extent =
    "stride" in view ? (view.rows - 1) * view.stride + cols : kernels.packedLength(view.depth, cols, view.precision);
  return {
    "one element before its buffer": { ...view, offset: -1 },
    "one element past its buffer": { ...view, values: values.subarray(0, offset + extent - 1) },
    "in a Float64Array": { ...view, values: new Float64Array(values) },
    "in a Uint8Array": { ...view, values: new Uint8Array(values) },
    "in a plain array": { ...view, values: Array.from(values) },
    "in nothing": { ...view, values: null },
  };
}

function wrongIndices(name: KernelName, indices: Int32Array): Faults {
  const endingIn = (last: number): Int32Array => indices.slice().fill(last, -1);
  // The masks of dropout are keys, not places.
  const outside = name === "dropout" ? {} : { "index −2": endingIn(-2), "index 2³¹ − 1": endingIn(2 ** 31 - 1) };
  return { "an index short": indices.slice(0, -1), "indices as floats": new Float32Array(indices), ...outside };
}

function faultsOf(kernels: Kernels, name: KernelName, args: unknown[], argument: unknown): Faults {
  if (argument instanceof Int32Array) return wrongIndices(name, argument);
  if (!isView(argument)) return {};
  // A kernel's only matrix may have any shape, and the scores of bestColumns any width.
  const shapes = args.filter(isView).length > 1 ? wrongShapes(argument) : {};
  if (name === "bestColumns" && argument === args[1]) delete shapes["a column short"];
  return {
    ...wrongNumbers(argument),
    ...shapes,
    ...wrongBuffers(kernels, argument),
  };
}

function assertRefused(kernels: Kernels, make: Operands, name: KernelName, args: unknown[], fault: string): void {
  const contents = (): Buffer =>
    Buffer.concat(
      [...make.matrices, ...make.packings].map(({ values }) => {
        return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
      }),
    );
  const before = contents();
  assert.throws(() => Reflect.apply(kernels[name], null, args), new RegExp(`arguments of ${name} do not fit`), fault);
  assert(contents().equals(before), `${fault}: memory changed`);
}

export const refusesWrongCalls =
  (name: KernelName): Check =>
  (kernels) =>
    withOperands(kernels, (make) => {
      const args: unknown[] = cases[name][0](make, ROWS, COLS);
      for (const [position, argument] of args.entries()) {
        for (const [fault, spoilt] of Object.entries(faultsOf(kernels, name, args, argument))) {
          const wrong = args.map((other, i) => (i === position ? spoilt : other));
          assertRefused(kernels, make, name, wrong, `argument ${position}, ${fault}`);
        }
      }
      for (const [index, wrongCase] of (wrongCases[name] ?? []).entries()) {
        assertRefused(kernels, make, name, wrongCase(make, ROWS, COLS), `wrong case ${index}`);
      }
    });
