import { describe, expect, test } from "vitest";
import { unannotated } from "../../src/models/network.ts";
import { isProjective, secondOrderScore } from "../decode/enumerate.ts";
import { agrees, bestOf, firstOrderScores, headChances, partScores, sum, treesOf, weightedTrees } from "./enumerate.ts";
import { example, TREEBANK } from "./examples.ts";
import { COMPACT, PAPER, tinyDefinition, tinyModel } from "./tiny-model.ts";

const GIVEN = [
  ["nothing", "a cat eats go"],
  ["heads", "a/_/4 cat eats/_/1 go"],
  ["labels", "a/_/_/obj cat eats/_/_/det go"],
  ["the root's label", "a cat eats/_/_/root go"],
  ["heads and labels", "a/_/3/det cat/_/_/nsubj eats go/_/3"],
].map(([name, text]) => [name, example(text)]);

async function modelsOf(base, changes = {}) {
  const definition = await tinyDefinition(base, changes);
  return [1, 2, 3, 4].map((seed) => tinyModel(definition, { seed }));
}

const closeTo = (numbers) => numbers.map((number) => expect.closeTo(number, 9));
const treeOf = ({ heads }) => [-1, ...heads];

/** The given label, or else the best that goes with the head. */
const labelsOn = (tree, { label }, { deprels }) =>
  deprels.map((deprel, word) => {
    const scores = label(tree[word + 1], word + 1);
    const names = Object.keys(scores).filter((name) => (name === "root") === (tree[word + 1] === 0));
    return deprel ?? bestOf(names, (name) => scores[name]);
  });

/** Each arc's weight with its given label, or else with its best. A label that is modelled apart adds only if given. */
function bestArcs({ size, arc, label }, { deprels }, { labels: { joint } }) {
  const values = new Float64Array(size * size).map((_, index) => {
    const [head, dep] = [index % size, Math.floor(index / size)];
    const scores = label(head, dep);
    return arc(head, dep) + (scores[deprels[dep - 1]] ?? (joint ? Math.max(...Object.values(scores)) : 0));
  });
  return { size, values };
}

describe.each([
  ["the paper's model", PAPER],
  ["compact", COMPACT],
])("%s", (_, base) => {
  test.each(GIVEN)("given %s, a marginal model has the most expected right heads", async (_, given) => {
    for (const model of await modelsOf(base)) {
      const scores = firstOrderScores(model, given);
      const trees = weightedTrees(scores, given);
      const { tree } = bestOf(trees, (own) => sum(headChances(trees, own.tree), Number));
      const deprels = labelsOn(tree, scores, given);
      const labelChances = deprels.map((deprel, word) => {
        const own = scores.label(tree[word + 1], word + 1);
        return given.deprels[word] === null ? Math.exp(own[deprel]) / sum(Object.values(own), Math.exp) : 1;
      });
      const confidence = { head: closeTo(headChances(trees, tree)), deprel: closeTo(labelChances) };
      expect(model.predict([given], { confidence: true })).toMatchObject([
        { heads: tree.slice(1), deprels, confidence },
      ]);
    }
  });

  test.each(GIVEN)("given %s, a hinge model has the best score", async (_, given) => {
    for (const model of await modelsOf(base, { loss: "hinge" })) {
      const scores = firstOrderScores(model, given);
      const arcs = bestArcs(scores, given, model.definition.settings);
      const trees = treesOf(scores.size).filter((tree) => agrees(tree, given));
      const tree = bestOf(trees, (own) => secondOrderScore({ arcs }, own));
      expect(model.predict([given])).toMatchObject([{ heads: tree.slice(1), deprels: labelsOn(tree, scores, given) }]);
    }
  });

  test("a projective parse is the best of the trees without crossing arcs", async () => {
    let crossing = 0;
    for (const model of await modelsOf(base)) {
      for (const [, given] of GIVEN) {
        const trees = weightedTrees(firstOrderScores(model, given), given);
        const projective = trees.map(({ tree }) => tree).filter(isProjective);
        const best = bestOf(projective, (tree) => sum(headChances(trees, tree), Number));
        expect(treeOf(model.predict([given], { projective: true })[0])).toEqual(best);
        if (!isProjective(treeOf(model.predict([given])[0]))) crossing++;
      }
    }
    expect(crossing).toBeGreaterThan(0);
  });

  describe("at order 2", () => {
    function bestAmong(model, given, isCandidate) {
      const arcs = bestArcs(firstOrderScores(model, given), given, model.definition.settings);
      const scores = { arcs, ...partScores(model, given) };
      const trees = treesOf(arcs.size).filter(
        (tree) => agrees(tree, given) && tree.every((head, dep) => dep === 0 || isCandidate(dep * arcs.size + head)),
      );
      return bestOf(trees, (tree) => secondOrderScore(scores, tree));
    }

    test.each(GIVEN)("given %s, with nothing pruned, the tree is the best of all", async (_, given) => {
      for (const model of await modelsOf(base, { order: 2, pruner: { maxHeads: 10, threshold: 0 } })) {
        const heads = bestAmong(model, given, () => true).slice(1);
        expect(model.predict([given])).toMatchObject([{ heads, certified: true }]);
      }
    });

    test("a given arc is kept even where the pruner would have dropped it", async () => {
      const free = example("a cat eats go");
      for (const model of await modelsOf(base, { order: 2, pruner: { maxHeads: 2, threshold: 0 } })) {
        const [{ candidates }] = model.predict([free]);
        const head = [0, 2, 3, 4].find((head) => !candidates.includes(5 + head));
        const given = example(`a/_/${head} cat eats go`);
        const [prediction] = model.predict([given]);
        expect(prediction.heads[0]).toBe(head);
        expect(treeOf(prediction)).toEqual(bestAmong(model, given, (arc) => prediction.candidates.includes(arc)));
      }
    });

    test("with both kinds of part turned off, the arcs alone decide", async () => {
      let changed = 0;
      for (const model of await modelsOf(base, { order: 2, pruner: { maxHeads: 10, threshold: 0 } })) {
        const given = unannotated(GIVEN[0][1]);
        const settings = { ...model.definition.settings, siblings: false, grandparents: false };
        const arcs = bestArcs(firstOrderScores(model, given), given, settings);
        const best = bestOf(treesOf(arcs.size), (tree) => secondOrderScore({ arcs }, tree));
        expect(treeOf(model.predict([given], { settings })[0])).toEqual(best);
        if (String(treeOf(model.predict([given])[0])) !== String(best)) changed++;
      }
      expect(changed).toBeGreaterThan(0);
    });
  });

  describe.each([1, 2])("contradictory constraints at order %i", (order) => {
    test.each([
      ["two roots", "a/_/_/root cat eats/_/_/root", /exactly one word must be the root/],
      ["a root beside HEAD 0", "a/_/0 cat eats/_/_/root", /exactly one word must be the root/],
      ["no word left for the root", "a/_/_/det cat/_/1 eats/_/_/obj", /exactly one word must be the root/],
      ["a root with a head", "a cat/_/1/root eats", /Word 2 has HEAD 1 and DEPREL root/],
      ["another label on HEAD 0", "a cat eats/_/0/obj", /Word 3 has HEAD 0 and DEPREL obj/],
    ])("%s", async (_, text, problem) => {
      const model = tinyModel(await tinyDefinition(base, { order }));
      const predict = () => model.predict([example(text)]);
      expect(predict).toThrow(expect.objectContaining({ code: "CONTRADICTORY_CONSTRAINTS" }));
      expect(predict).toThrow(/^made-up\.conllu:1: /);
      expect(predict).toThrow(problem);
    });
  });

  test("given arcs that cross cannot be completed projectively", async () => {
    const model = tinyModel(await tinyDefinition(base));
    const predict = () => model.predict([example("a/_/3 cat/_/4 eats go")], { projective: true });
    expect(predict).toThrow(/^made-up\.conllu:1: .*projective/);
  });
});

test("features that are folded into the weights of FEATS give the tags that they give when added up", async () => {
  const definition = await tinyDefinition(COMPACT);
  const examples = TREEBANK.map((example) => unannotated(example));
  const models = Array.from({ length: 12 }, (_, seed) => tinyModel(definition, { seed }));
  const feats = (hasFixedWeights) =>
    models.flatMap((model) => model.predict(examples, {}, hasFixedWeights)).flatMap((own) => own.feats);
  const addedUp = feats(false);
  expect(new Set(addedUp).size).toBeGreaterThan(1);
  expect(feats(true)).toEqual(addedUp);
});
