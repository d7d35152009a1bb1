import { describe, expect, test } from "vitest";
import { unannotated } from "../../src/models/network.ts";
import { firstOrderScores, sum, totalWeight, treesOf, weightedTrees } from "./enumerate.ts";
import { example } from "./examples.ts";
import { COMPACT, NO_NOISE, tinyDefinition, tinyModel } from "./tiny-model.ts";

// With no tags given and no position terms, the loss is the tree's alone.
const modelWith = async (changes) => tinyModel(await tinyDefinition(COMPACT, { ...NO_NOISE, ...changes }));
const FULL = "a/_/3/det sat/_/0/root cat/_/2/nsubj go/_/1/obj";

describe("the marginal loss is −log P(what is given)", () => {
  function surprisal(model, gold) {
    const scores = firstOrderScores(model, gold);
    return -Math.log(totalWeight(weightedTrees(scores, gold)) / totalWeight(weightedTrees(scores, unannotated(gold))));
  }

  describe.each([true, false])("labels.joint=%s", (joint) => {
    test.each([
      ["a whole tree", FULL],
      ["a lone word", "go/_/0/root"],
      ["all heads, no labels", "a/_/3 sat/_/0 cat/_/2 go/_/1"],
      ["some arcs", "a/_/3/det sat cat/_/2 go"],
      ["nothing", "a sat cat go"],
    ])("%s", async (_, text) => {
      const model = await modelWith({ "labels.joint": joint });
      expect(model.loss([example(text)])).toBeCloseTo(surprisal(model, example(text)), 9);
    });
  });

  test.each(["a/_/_/det sat cat/_/2 go/_/_/obj", "a sat/_/_/root cat go"])(
    "joint labels without heads: %s",
    async (text) => {
      const model = await modelWith({ "labels.joint": true });
      expect(model.loss([example(text)])).toBeCloseTo(surprisal(model, example(text)), 9);
    },
  );
});

describe("the hinge loss is the largest violation of the margin", () => {
  test.each([
    ["a wrong head costs 2 and a wrong label 1", true, { head: 2, label: 1 }],
    ["with hinge.labels off, only a wrong head costs", false, { head: 1, label: 0 }],
  ])("%s", async (_, labels, costs) => {
    const model = await modelWith({ loss: "hinge", "labels.joint": true, "hinge.labels": labels });
    const gold = example(FULL);
    const { size, arc, label } = firstOrderScores(model, gold);
    function violation(head, word) {
      const [dep, goldHead, goldLabel] = [word + 1, gold.heads[word], gold.deprels[word]];
      const cost = (name) => (head !== goldHead ? costs.head : name !== goldLabel ? costs.label : 0);
      const best = Math.max(...Object.entries(label(head, dep)).map(([name, score]) => score + cost(name)));
      return arc(head, dep) + best - arc(goldHead, dep) - label(goldHead, dep)[goldLabel];
    }
    const violations = treesOf(size).map((tree) => sum(tree.slice(1).map(violation), Number));
    expect(model.loss([gold])).toBeCloseTo(Math.max(...violations), 9);
  });
});
