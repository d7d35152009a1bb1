import { describe, expect, test } from "vitest";
import { chuLiuEdmonds } from "../../src/decode/chu-liu-edmonds.ts";
import { scoreParts } from "../../src/decode/part-functions.ts";
import { enumerateParts } from "../../src/decode/parts.ts";
import { bestSecondOrderTree, relaxSecondOrder } from "../../src/decode/second-order.ts";
import { treeIndicators } from "../../src/decode/tree-parts.ts";
import { allTrees, highest, isSingleRootTree, secondOrderScore } from "./enumerate.ts";
import { arcsFrom, prunedModel, randomModel, remembered, seeded } from "./random-scores.ts";

function prepare(model) {
  const layout = enumerateParts(model.arcs);
  return { model, layout, scores: scoreParts(layout, model) };
}

function decode(model, options) {
  const { layout, scores } = prepare(model);
  return bestSecondOrderTree(layout, scores, options);
}

function total(scores, values) {
  const dot = (type) => scores[type]?.reduce((sum, score, part) => sum + score * values[type][part], 0) ?? 0;
  return dot("arcs") + dot("siblings") + dot("grandparents");
}

function mapArcs(model, change) {
  return { ...model, arcs: { size: model.arcs.size, values: model.arcs.values.map(change) } };
}

const small = (seed, options) => randomModel(seed, { words: 1 + (seed % 5), ...options });
const families = {
  "weak parts": (seed) => small(seed, { deviation: 0.3 }),
  "strong parts": (seed) => small(seed),
  "huge parts": (seed) => small(seed, { deviation: 300 }),
  "siblings only": (seed) => ({ ...small(seed), grandparent: undefined }),
  "grandparents only": (seed) => ({ ...small(seed), sibling: undefined }),
  "a large offset": (seed) => mapArcs(small(seed), (score) => score + 1e4),
  "a favoured root": (seed) => mapArcs(small(seed), (score, i) => score + (i % (2 + (seed % 5)) === 0 ? 5 : 0)),
  "masked arcs": (seed) => randomModel(seed, { words: 2 + (seed % 6), density: 0.45 }),
  "pruned arcs": (seed) => prunedModel(seed, { words: 8, margin: 1, deviation: 1 }),
  ties: (seed) => {
    const draw = () => random.below(3);
    const random = seeded(seed);
    return { arcs: arcsFrom(1 + (seed % 5), draw), sibling: remembered(draw), grandparent: remembered(draw) };
  },
};

describe.each(Object.keys(families))("with %s", (family) => {
  const all = Array.from({ length: 80 }, (_, seed) => {
    const problem = prepare(families[family](seed));
    return { ...problem, optimum: highest(allTrees(problem.model.arcs), (t) => secondOrderScore(problem.model, t)) };
  });
  const cases = all.filter(({ optimum }) => optimum > -Infinity);

  test("branch and bound certifies the enumerated optimum, or reports that there is no tree", () => {
    for (const { model, layout, scores, optimum } of all) {
      if (optimum === -Infinity) {
        expect(() => bestSecondOrderTree(layout, scores)).toThrow("no tree");
        continue;
      }
      const { heads, score, status } = bestSecondOrderTree(layout, scores, { maxBranches: Infinity });
      expect(isSingleRootTree(heads)).toBe(true);
      expect(status).toBe("certified");
      expect(secondOrderScore(model, heads)).toBeCloseTo(optimum, 6);
      expect(score).toBeCloseTo(optimum, 6);
    }
  });

  test.each([
    { maxBranches: 0, stepSize: 0.05 },
    { maxBranches: 0, maxIterations: 2 },
    { maxBranches: 3, maxIterations: 3 },
    { maxBranches: Infinity, maxIterations: 1 },
  ])("the bounds enclose the optimum, and certificates are true, under %o", (options) => {
    for (const { model, layout, scores, optimum } of cases) {
      const result = bestSecondOrderTree(layout, scores, options);
      expect(result.score).toBeCloseTo(secondOrderScore(model, result.heads), 6);
      expect(result.upperBound).toBeGreaterThan(optimum - 1e-6);
      expect(result.branches).toBeLessThanOrEqual(options.maxBranches);
      if (result.status === "certified") expect(result.score).toBeCloseTo(optimum, 6);
      else expect(result.upperBound).toBeGreaterThan(result.score);
    }
  });

  test("the relaxed values score between the optimum and the bound", () => {
    for (const { layout, scores, optimum } of cases) {
      const { values, upperBound, status } = relaxSecondOrder(layout, scores, { maxIterations: 5000 });
      expect(status).not.toBe("iteration-limit");
      // A converged iterate is feasible only to within the residuals, so its score is off in proportion.
      const sizes = Object.values(scores).flatMap((list) => Array.from(list ?? [], Math.abs));
      const slack = status === "certified" ? 1e-6 : 1e-3 * sizes.reduce((sum, size) => sum + size);
      expect(total(scores, values)).toBeGreaterThan(optimum - slack);
      expect(total(scores, values)).toBeLessThan(upperBound + slack);
    }
  });
});

describe("fractional solutions", () => {
  const fractional = Array.from({ length: 30 }, (_, seed) => prepare(randomModel(seed, { words: 6 })))
    .map((problem) => ({ ...problem, ...relaxSecondOrder(problem.layout, problem.scores) }))
    .filter(({ status }) => status === "converged");
  const sumWhere = (values, wanted) => values.reduce((sum, value, part) => sum + (wanted(part) ? value : 0), 0);

  test("occur, and branch and bound then gives the certificate", () => {
    expect(fractional.length).toBeGreaterThan(5);
    for (const { layout, scores, values } of fractional) {
      expect(values.arcs.some((value) => value > 0.1 && value < 0.9)).toBe(true);
      expect(bestSecondOrderTree(layout, scores)).toMatchObject({
        status: "certified",
        certifiedWithoutBranching: false,
      });
      expect(bestSecondOrderTree(layout, scores, { maxBranches: 0 })).toMatchObject({
        status: "converged",
        branches: 0,
      });
    }
  });

  test("give every part a value that agrees with its arcs, the root's and the fixed parts included", () => {
    for (const { layout, values } of fractional) {
      const { arcs, siblings, grandparents } = layout;
      expect(sumWhere(values.siblings, (part) => siblings.outer[part] === arcs.size)).toBeCloseTo(2 * arcs.size - 1, 1);
      values.arcs.forEach((value, arc) => {
        const [head, dep] = [arcs.head[arc], arcs.dep[arc]];
        const asOuter = sumWhere(values.siblings, (i) => siblings.head[i] === head && siblings.outer[i] === dep);
        const asInner = sumWhere(values.siblings, (i) => siblings.head[i] === head && siblings.inner[i] === dep);
        const chains = sumWhere(
          values.grandparents,
          (i) => grandparents.head[i] === head && grandparents.dep[i] === dep,
        );
        const errors = [asOuter - value, asInner - value, chains - (head === 0 ? 0 : value)];
        expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.02);
      });
    }
  });
});

test("the hinge loss has the gradient z − z*", () => {
  const { model, layout, scores } = prepare(prunedModel(3, { words: 9, margin: 1 }));
  const gold = treeIndicators(layout, allTrees(model.arcs)[0]);
  const loss = (changed) => bestSecondOrderTree(layout, changed).score - total(changed, gold);
  const { values, status } = relaxSecondOrder(layout, scores);
  expect(status).toBe("certified");
  expect(loss(scores)).toBeGreaterThan(0);
  for (const type of ["arcs", "siblings", "grandparents"]) {
    scores[type].forEach((score, part) => {
      const at = (by) => loss({ ...scores, [type]: scores[type].with(part, score + by) });
      expect((at(1e-4) - at(-1e-4)) / 2e-4).toBeCloseTo(values[type][part] - gold[type][part], 6);
    });
  }
});

test("without second-order scores the result is that of Chu-Liu-Edmonds", () => {
  for (let seed = 0; seed < 40; seed++) {
    const { arcs } = randomModel(seed, { words: 1 + (seed % 12) });
    const expected = { heads: chuLiuEdmonds(arcs), certifiedWithoutBranching: true };
    expect(decode({ arcs })).toMatchObject(expected);
    expect(decode({ arcs, sibling: () => 0, grandparent: () => 0 })).toMatchObject(expected);
  }
});

test("a stand-in of -1e9 for absent arcs does not loosen the certificate", () => {
  for (let seed = 0; seed < 30; seed++) {
    const model = prunedModel(seed, { words: 7, margin: 0, deviation: 1 });
    expect(decode(mapArcs(model, (score) => Math.max(score, -1e9))).score).toBeCloseTo(decode(model).score, 4);
  }
});

test.each([
  ["every word is forced", 7, (head, dep) => (head === dep - 1 ? 1 : -Infinity)],
  ["all scores are equal", 9, () => 1],
])("no iteration is needed when %s", (_, words, score) => {
  const result = decode({ arcs: arcsFrom(words, score), sibling: () => 1, grandparent: () => 1 });
  expect(isSingleRootTree(result.heads)).toBe(true);
  // n arcs, 3n + 1 sibling parts and n − 1 grandparent parts
  expect(result).toMatchObject({ score: 5 * words, status: "certified", iterations: 0 });
});

test("400 words are certified, with the same result whatever was decoded in between", () => {
  const model = prunedModel(5, { words: 400, margin: 3 });
  const result = decode(model);
  expect(result.status).toBe("certified");
  expect(result.iterations).toBeGreaterThan(0);
  expect(isSingleRootTree(result.heads)).toBe(true);
  expect(result.score).toBeCloseTo(secondOrderScore(model, result.heads), 6);
  decode(randomModel(1, { words: 7 }));
  expect(decode(model)).toEqual(result);
});

test("float32 scores are decoded in float64", () => {
  const { layout, scores } = prepare(randomModel(2, { words: 6 }));
  const convert = (Type, from) => Object.fromEntries(Object.entries(from).map(([key, list]) => [key, Type.from(list)]));
  const narrow = convert(Float32Array, scores);
  expect(bestSecondOrderTree(layout, narrow)).toEqual(bestSecondOrderTree(layout, convert(Float64Array, narrow)));
});

test("scores that do not fit the layout are refused", () => {
  const { layout, scores } = prepare(randomModel(2, { words: 3 }));
  expect(() => relaxSecondOrder(layout, { ...scores, siblings: new Float32Array(2) })).toThrow("but 2 scores");
  expect(() => relaxSecondOrder(layout, { ...scores, arcs: scores.arcs.with(0, -Infinity) })).toThrow("part (0, 1)");
});
