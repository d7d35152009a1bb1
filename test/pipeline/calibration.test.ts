import { expect, test } from "vitest";
import { Random } from "../../src/nn/random.ts";
import { calibrated, fitScaling } from "../../src/pipeline/calibration.ts";

const sigmoid = (x) => 1 / (1 + Math.exp(-x));

test("the fit finds the temperature and offset that the outcomes were drawn with", () => {
  const random = new Random(1);
  const outcomes = Array.from({ length: 40_000 }, () => {
    const logit = 4 + 4 * random.normal();
    return { probability: sigmoid(logit), right: random.uniform() < sigmoid(logit / 2.5 - 0.5) };
  });
  const { temperature, offset } = fitScaling(outcomes);
  expect(temperature).toBeCloseTo(2.5, 1);
  expect(offset).toBeCloseTo(-0.5, 1);
});

test.each([[[]], [[true, true]], [[false, false]]])("outcomes %j still give probabilities in their order", (rights) => {
  const scaling = fitScaling(rights.map((right) => ({ probability: 1, right })));
  const results = [0, 0.3, 0.9, 1 + 1e-12].map((p) => calibrated(p, scaling));
  expect(results).toEqual(results.toSorted((a, b) => a - b));
  expect(results.filter((p) => !(p >= 0 && p <= 1))).toEqual([]);
});
