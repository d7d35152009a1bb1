import { describe, expect, test } from "vitest";
import { scoreHeads } from "../../../src/models/convolutional/arc-scores.ts";
import { buildConvolutionalNetwork } from "../../../src/models/convolutional/network.ts";
import { createPairEncoder } from "../../../src/models/convolutional/pair-encoder.ts";
import { labelsOf } from "../../../src/models/labels.ts";
import { unannotated } from "../../../src/models/network.ts";
import { buildVectorTable } from "../../../src/models/vectors.ts";
import { elementsOf } from "../../../src/nn/matrix.ts";
import { within } from "../../../src/nn/parameters.ts";
import { Random } from "../../../src/nn/random.ts";
import { allTrees } from "../../decode/enumerate.ts";
import { backends } from "../../nn/backends.ts";
import { checkGradients } from "../../nn/gradient-check.ts";
import { referenceKernels } from "../../nn/reference-kernels.ts";
import { example, PARTIAL_TREES, TREEBANK } from "../examples.ts";
import { CONVOLUTIONAL, tinyDefinition, tinyModel } from "../tiny-model.ts";
import { literalNetwork } from "./literal.ts";

/** Each word depends on the one before. Some words and tags are unknown to the model. */
function chainOf(length) {
  const random = new Random("chain", length);
  const pick = (items) => items[Math.floor(random.uniform() * items.length)];
  const word = (_, i) => [
    pick(["a", "Cat", "sat", "eats", "unused", "r2d2"]),
    pick(["DET", "NOUN", "VERB", "X"]),
    i,
    i ? "obj" : "root",
  ];
  return example(Array.from({ length }, (_, i) => word(_, i).join("/")).join(" "));
}

/** For each example, s(h, m) at m · n + h. */
function fastScores({ definition, weights, onTape }, examples) {
  const { settings, windows, vectors } = definition;
  const own = within(weights, "arcs");
  const pretrained = vectors ? buildVectorTable(weights, vectors) : null;
  const encode = createPairEncoder(own, { ...windows, settings, pretrained }, settings.arcs);
  const output = own.table("output", 1, settings.arcs.hiddenSize, null);
  return onTape((tape) =>
    encode(tape, examples).map((vectorsOf, i) => [
      ...elementsOf(
        scoreHeads(
          tape,
          vectorsOf,
          output,
          { words: examples[i].forms.length, modifiers: [...examples[i].forms.keys()] },
          0,
        ).value,
      ),
    ]),
  );
}

describe("the fast scores are the literal network's", () => {
  // With the threshold at 10, 2K + 1 is 23, 25 and 27 words.
  const examples = [1, 2, 7, 30].map(chainOf);

  test.each([
    { window: 1, vectors: false },
    { window: 3, vectors: true },
    { window: 5, vectors: false },
  ])("with %j", async (changes) => {
    const definition = await tinyDefinition(CONVOLUTIONAL, { ...changes, "distances.threshold": 10 });
    const literal = literalNetwork(definition, "arcs");
    const expected = examples.flatMap((own) =>
      own.forms.flatMap((_, m) => own.forms.flatMap((_, h) => literal(own, h, m))),
    );
    // The reference kernels read the lookup tables at every position. The others keep running maxima.
    for (const [name, kernels] of [["reference", referenceKernels], ...backends]) {
      const errors = fastScores(tinyModel(definition, { kernels }), examples)
        .flat()
        .map((score, i) => Math.abs(score - expected[i]));
      expect(errors).toHaveLength(expected.length);
      expect(Math.max(...errors), name).toBeLessThan(name === "reference" ? 1e-10 : 1e-4);
    }
  });

  test("and a word far from both ends of an arc can change its score", async () => {
    const model = tinyModel(await tinyDefinition(CONVOLUTIONAL));
    const endings = ["a/DET", "cat/NOUN", "sat/VERB", "go/X"];
    const scores = fastScores(
      model,
      endings.map((last) => example(`${"a/DET ".repeat(20)}${last}`)),
    );
    expect(new Set(scores.map((ofPairs) => ofPairs[1].toFixed(4))).size).toBeGreaterThan(1);
  });
});

const crossEntropy = (scores, gold) => Math.log(scores.reduce((total, x) => total + Math.exp(x), 0)) - scores[gold];

test("each word's head and label have a softmax of their own, with the root as its own head", async () => {
  const definition = await tinyDefinition(CONVOLUTIONAL, { vectors: true });
  const [arcs, labels] = ["arcs", "labels"].map((stage) => literalNetwork(definition, stage));
  const { classOf } = labelsOf(definition.parser);
  const expected = { "arcs.": 0, "labels.": 0 };
  for (const own of TREEBANK) {
    for (const [m, head] of own.heads.entries()) {
      const gold = head === 0 ? m : head - 1;
      expected["arcs."] += crossEntropy(
        own.forms.flatMap((_, h) => arcs(own, h, m)),
        gold,
      );
      expected["labels."] += crossEntropy(labels(own, gold, m), classOf(own.deprels[m]));
    }
  }
  const model = tinyModel(definition);
  for (const [prefix, loss] of Object.entries(expected)) expect(model.loss(TREEBANK, { prefix })).toBeCloseTo(loss, 9);
});

test.each(["arcs.", "labels."])("the updates of %s share out a sentence's loss", async (prefix) => {
  const model = tinyModel(
    await tinyDefinition(CONVOLUTIONAL, { "arcs.wordsPerUpdate": 5, "labels.wordsPerUpdate": 1 }),
  );
  const whole = chainOf(11);
  const shares = buildConvolutionalNetwork(model.definition, model.weights).divide(whole, { prefix });
  expect(shares).toHaveLength({ "arcs.": 3, "labels.": 11 }[prefix]);
  expect(model.loss(shares, { prefix })).toBeCloseTo(model.loss([whole], { prefix }), 9);
});

test("the tagger learns a long sentence in even pieces", async () => {
  const model = tinyModel(await tinyDefinition(CONVOLUTIONAL, { "tagger.wordsPerUpdate": 5 }));
  const whole = chainOf(11);
  const pieces = buildConvolutionalNetwork(model.definition, model.weights).divide(whole, { prefix: "tagger." });
  expect(pieces.map(({ forms }) => forms.length)).toEqual([4, 3, 4]);
  for (const column of ["forms", "upos"]) expect(pieces.flatMap((piece) => piece[column])).toEqual(whole[column]);
});

test("the parse is the literal network's best tree, under the tags that were predicted", async () => {
  const definition = await tinyDefinition(CONVOLUTIONAL);
  const literal = literalNetwork(definition, "arcs");
  const words = unannotated(chainOf(5));
  const [{ upos, heads }] = tinyModel(definition).predict([words]);
  const scores = words.forms.map((_, m) => words.forms.flatMap((_, h) => literal({ ...words, upos }, h, m)));
  const total = (tree) => tree.reduce((sum, head, m) => sum + scores[m][head === 0 ? m : head - 1], 0);
  const trees = allTrees({ size: 6, values: [] }).map((tree) => tree.slice(1));
  expect(total(heads)).toBe(Math.max(...trees.map(total)));
});

describe("every parameter's gradient matches central differences", () => {
  test.each([
    // Thirteen words repeat some, reach beyond the clip, and fill more than one block of pairs.
    ...["arcs.", "labels.", "tagger."].map((prefix) => [
      `whole trees, in ${prefix}`,
      { "words.capitals": true },
      [...TREEBANK, chainOf(13)],
      prefix,
    ]),
    ["vectors, and gaps in the annotation", { vectors: true, window: 5 }, PARTIAL_TREES, ""],
  ])("%s", async (_, changes, examples, prefix) => {
    const definition = await tinyDefinition(CONVOLUTIONAL, changes);
    checkGradients(
      (parameters) => {
        const network = buildConvolutionalNetwork(definition, parameters);
        return (tape) => network.loss(tape, examples, { prefix });
      },
      { samples: 8, deviation: 0.35, prefix },
    );
  });
});

test.each([
  ["skip.probability", 1e-9, /^(arcs|labels)\./],
  ["skip.gradient", 1, /^arcs\./],
  ["skip.taggerLoss", 1e9, /^tagger\./],
])("%s=%d leaves no gradient in %s, and the loss as it was", async (key, value, skipped) => {
  const [exact, skipping] = [{}, { [key]: value }].map((changes) => tinyDefinition(CONVOLUTIONAL, changes));
  const { loss, gradients } = tinyModel(await skipping).differentiate(TREEBANK);
  expect(loss).toBe(tinyModel(await exact).loss(TREEBANK));
  for (const [name, gradient] of Object.entries(gradients)) {
    expect(
      gradient.every((slope) => slope === 0),
      name,
    ).toBe(skipped.test(name));
  }
});
