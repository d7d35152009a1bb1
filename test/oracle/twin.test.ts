// Whole models against their twin in PyTorch, which computes in float64 on the same weights.
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { relaxSecondOrder } from "../../src/decode/second-order.ts";
import { parameterSpecsOf } from "../../src/models/families.ts";
import { unannotated } from "../../src/models/network.ts";
import { Precision } from "../../src/nn/kernels.ts";
import { Random } from "../../src/nn/random.ts";
import { loadKernels } from "../../src/node/kernels.ts";
import { example, TREEBANK } from "../models/examples.ts";
import { COMPACT, NO_NOISE, PAPER, randomWeights, tinyDefinition, tinyModel } from "../models/tiny-model.ts";
import { lacks, runPython } from "./environment.ts";

vi.mock("../../src/decode/second-order.ts", { spy: true });

/** Long enough for an arc in every bucket of distances. */
const LONG = example(
  Array.from({ length: 28 }, (_, word) => {
    const form =
      ["a", "cat", "Eats", "go", "tact", "sat", "toast"][(word * word + (word >> 2)) % 7] + "s".repeat(word % 3);
    return word === 0 ? `${form}/VERB/0/root` : `${form}/NOUN/${word % 4 === 3 ? 1 : word}/${word % 3 ? "obj" : "det"}`;
  }).join(" "),
);

const CASES = [
  ["the paper's model", PAPER, {}],
  ["the paper's model with vectors", PAPER, { vectors: true }],
  ["the paper's model, hinge", PAPER, { loss: "hinge" }],
  ["the paper's model with vectors, hinge", PAPER, { loss: "hinge", vectors: true }],
  ["the paper's model, hinge on arcs only", PAPER, { loss: "hinge", "hinge.labels": false }],
  ["the paper's model, second order", PAPER, { order: 2 }],
  ["compact", COMPACT, {}],
  ["compact with vectors", COMPACT, { vectors: true }],
  ["compact, hinge", COMPACT, { loss: "hinge" }],
  ["compact, second order", COMPACT, { order: 2 }],
];

/** Errors are relative to the loss, and to the length of each parameter's gradient. */
const BACKENDS = [
  { backend: "reference", precision: "fp32", tolerance: 1e-9 },
  { backend: "native", precision: "fp32", tolerance: 2e-4 },
  { backend: "native", precision: "int16", tolerance: 1e-2 },
];

/** Each part with a value z, in the paper's order of indices. A null closes a side. */
function solutionOf({ arcs, siblings, grandparents }, { values }) {
  const listed = (type, ...columns) =>
    Array.from(values[type], (z, part) => [
      ...columns.map((nodes) => (nodes[part] < arcs.size ? nodes[part] : null)),
      z,
    ]).filter((entry) => entry.at(-1) !== 0);
  return {
    arcs: listed("arcs", arcs.head, arcs.dep),
    siblings: listed("siblings", siblings.head, siblings.inner, siblings.outer),
    grandparents: listed("grandparents", grandparents.head, grandparents.dep, grandparents.grandparent),
  };
}

/** Our results, and the twin's input. The twin is handed the draws of word dropout, and the second-order solutions. */
function run(definition, options) {
  const model = tinyModel(definition, options);
  const examples = [...TREEBANK, LONG];
  const random = new Random(1);
  const { mock: draws } = vi.spyOn(random, "uniform");
  const { mock: searches } = vi.mocked(relaxSecondOrder).mockClear();
  const ours = model.differentiate(model.prepare(examples), random);
  const weights = parameterSpecsOf(definition).map((spec) => {
    const values = [...randomWeights(spec)];
    return [spec.name, Array.from({ length: spec.rows }, () => values.splice(0, spec.cols))];
  });
  const input = {
    definition,
    weights: Object.fromEntries(weights),
    examples,
    draws: draws.results.map(({ value }) => value),
    solutions: searches.calls.map(([layout], index) => solutionOf(layout, searches.results[index].value)),
  };
  return {
    ours,
    input,
    predict: () =>
      model.predict(
        examples.map((example) => unannotated(example)),
        { order: 1 },
      ),
  };
}

describe.skipIf(lacks({ modules: ["torch", "numpy"] }))("the PyTorch twin", () => {
  const runs = new Map();

  beforeAll(async () => {
    const native = loadKernels("native");
    for (const [name, base, changes] of CASES) {
      const definition = await tinyDefinition(base, { ...NO_NOISE, ...changes });
      for (const { backend, precision } of BACKENDS) {
        const options = backend === "native" ? { kernels: native, precision: Precision[precision] } : {};
        runs.set(`${name} ${backend} ${precision}`, run(definition, options));
      }
    }
    const script = fileURLToPath(new URL("twin/check.py", import.meta.url));
    const results = JSON.parse(runPython([script], JSON.stringify([...runs.values()].map(({ input }) => input))));
    for (const [index, own] of [...runs.values()].entries()) own.twin = results[index];
  });

  describe.each(BACKENDS)("on the $backend kernels in $precision", ({ backend, precision, tolerance }) => {
    const runOf = (name) => runs.get(`${name} ${backend} ${precision}`);

    test.each(CASES)("has the loss and gradients of %s", (name) => {
      const { ours, twin } = runOf(name);
      expect(Math.abs(ours.loss / twin.loss - 1)).toBeLessThan(tolerance / 10);
      expect(Object.keys(ours.gradients).sort()).toEqual(Object.keys(twin.gradients).sort());
      for (const [parameter, expected] of Object.entries(twin.gradients)) {
        const error = Math.hypot(...expected.map((value, index) => value - ours.gradients[parameter][index]));
        expect(error / Math.hypot(...expected), parameter).toBeLessThan(tolerance);
      }
    });

    // Users parse in fp32 or int8, never in int16.
    const firstOrder = CASES.filter(([, , { order }]) => order !== 2 && precision === "fp32");
    test.each(firstOrder)("has the tags and trees of %s", (name) => {
      const { predict, twin } = runOf(name);
      expect(predict()).toEqual(twin.predictions);
    });
  });
});
