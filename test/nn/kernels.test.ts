import { describe, expect, test } from "vitest";
import type { Kernels } from "../../src/nn/kernels.ts";
import { backends } from "./backends.ts";
import { cases } from "./kernel-cases.ts";
import { kernelSuite } from "./kernel-suite.ts";
import { referenceKernels } from "./reference-kernels.ts";

const functionsOf = (kernels: Kernels) =>
  Object.entries(kernels).flatMap(([name, member]) => (typeof member === "function" ? [name] : []));

test.each([["reference", referenceKernels], ...backends])("every operation of %s has a case", (_, kernels) => {
  const covered = Object.entries(cases).flatMap(([name, list]) => (list.length > 0 ? [name] : []));
  expect(functionsOf(kernels).sort()).toEqual([...covered, "allocate", "packedLength"].sort());
});

describe.each(backends)("%s", (_, kernels) => {
  test.each(kernelSuite)("%s", (_, check) => check(kernels));
});
