import { describe, expect, test, vi } from "vitest";
import { elementsOf } from "../../src/nn/matrix.ts";
import { Random } from "../../src/nn/random.ts";
import { packForTraining } from "../../src/nn/trainable.ts";
import { referenceKernels } from "../nn/reference-kernels.ts";
import { PARTIAL_TREES, TREEBANK } from "./examples.ts";
import { COMPACT, NO_NOISE, PAPER, tinyDefinition, tinyModel } from "./tiny-model.ts";

// The gradient treats two things as constants on purpose: the position terms inside the tree loss, and the solution z
// of the second-order search. So they are recorded in the first pass, and every later pass meets the same values.
const held = vi.hoisted(() => ({
  values: [],
  next: 0,
  hold(compute) {
    this.values[this.next] ??= compute();
    return this.values[this.next++];
  },
}));

vi.mock("../../src/decode/second-order.ts", async (original) => {
  const real = await original();
  return { ...real, relaxSecondOrder: (...args) => held.hold(() => real.relaxSecondOrder(...args)) };
});

vi.mock("../../src/models/biaffine/arc-model.ts", async (original) => {
  const real = await original();
  function withHeldPositions(sentence) {
    const own = elementsOf(sentence.arcTensor.value);
    const positions = held.hold(() => sentence.arcs.map((score, arc) => score - own[arc]));
    return { ...sentence, arcs: positions.map((term, arc) => term + own[arc]) };
  }
  function scoresOfSentence(scores, index) {
    const sentence = real.scoresOfSentence(scores, index);
    return scores.tape.training ? withHeldPositions(sentence) : sentence;
  }
  return { ...real, scoresOfSentence };
});

const STEP = 1e-6;

/** The loss's slope along a direction in one parameter, by central differences. */
function slopeAlong(model, examples, parameter, direction) {
  const values = elementsOf(parameter.value);
  const original = values.slice();
  function moveBy(step) {
    values.set(original.map((value, index) => value + step * direction[index]));
    packForTraining(referenceKernels, parameter);
  }
  const [above, below] = [STEP, -STEP].map((step) => {
    moveBy(step);
    held.next = 0;
    return model.loss(examples);
  });
  moveBy(0);
  return (above - below) / (2 * STEP);
}

const NOISE = {
  dropout: 0.2,
  "words.dropout": 0.2,
  "vectors.dropout": 0.2,
  "characters.dropout": 0.2,
  "encoder.recurrentDropout": 0.2,
  gumbel: true,
};
/** One layer is enough where the encoder is not what differs. */
const SHALLOW = { encoder: { sharedLayers: 1, taggerLayers: 0, parserLayers: 0 } };
const HINGE = { ...SHALLOW, loss: "hinge" };
const JOINT = { ...SHALLOW, "labels.joint": true };

describe("every parameter's gradient matches central differences", () => {
  test.each([
    ["the paper's model, with dropout", PAPER, NOISE, TREEBANK],
    ["compact, with dropout and vectors", COMPACT, { ...NOISE, vectors: true }, TREEBANK],
    ["the compact preset as it is now tuned", { preset: "compact", set: { "labels.size": 9 } }, NO_NOISE, TREEBANK],
    [
      "no dropout, a hidden tagger layer",
      COMPACT,
      { ...NO_NOISE, ...JOINT, tagger: { hiddenSize: 4, weight: 0.5 } },
      TREEBANK,
    ],
    ["hinge, joint labels", PAPER, { ...NOISE, ...HINGE, vectors: true }, TREEBANK],
    [
      "hinge, with cost and noise on arcs only",
      COMPACT,
      { ...NOISE, ...HINGE, ...JOINT, "hinge.labels": false },
      TREEBANK,
    ],
    ["hinge, separate labels", COMPACT, { ...NOISE, ...HINGE }, TREEBANK],
    ["partial trees, joint labels", PAPER, { ...NOISE, ...SHALLOW }, PARTIAL_TREES],
    ["partial trees, separate labels", COMPACT, { ...NOISE, ...SHALLOW }, PARTIAL_TREES],
    ["partial trees, hinge", COMPACT, { ...NOISE, ...HINGE, ...JOINT }, PARTIAL_TREES],
    ["second order, with a separate pruner", PAPER, { ...NOISE, ...HINGE, order: 2 }, TREEBANK],
    ["second order, with its own pruner", COMPACT, { ...NOISE, ...SHALLOW, order: 2 }, TREEBANK],
    ["second order, partial trees", COMPACT, { ...NOISE, ...SHALLOW, order: 2 }, PARTIAL_TREES],
  ])("%s", async (_, base, changes, sentences) => {
    const model = tinyModel(await tinyDefinition(base, changes));
    const examples = model.prepare(sentences);
    Object.assign(held, { values: [], next: 0 });
    const { gradients } = model.differentiate(examples);

    for (const parameter of model.parameters) {
      const { name } = parameter;
      // Every element has a share in a random direction, so a fault in any one of them shows.
      const random = new Random("direction", name);
      const direction = gradients[name].map(() => (random.uniform() < 0.5 ? -1 : 1) * (0.5 + random.uniform()));
      const slope = gradients[name].reduce((total, element, index) => total + element * direction[index], 0);
      const error = Math.abs(slope - slopeAlong(model, examples, parameter, direction));
      expect(error, name).toBeLessThan(1e-6 * (0.2 + Math.abs(slope)));
      expect(Math.abs(slope), `${name} takes part`).toBeGreaterThan(1e-5);
    }
  });
});
