import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import { flatten } from "../../src/document/settings.ts";
import { nodeTrainingHost } from "../../src/node/training-host.ts";
import { exampleOf } from "../../src/pipeline/examples.ts";
import { batchesOfEpoch } from "../../src/train/data/batching.ts";
import { budgetOf, learningRate, nearestLimit } from "../../src/train/optimize/schedule.ts";
import { resolveSettings } from "../../src/train/options.ts";
import { PRESETS } from "../../src/train/presets.ts";
import { scratch } from "../node/scratch.ts";

const resolve = (options) => resolveSettings(nodeTrainingHost, options);

test("a flag overrides --set, which overrides the file, which overrides the preset", async () => {
  const config = scratch({ "c.json": '{"encoder": {"size": 7, "sharedLayers": 3}, "arcs.size": 9, "seed": 4}' })(
    "c.json",
  );
  const { model, training } = await resolve({
    preset: "biaffine",
    config,
    set: { "encoder.size": 8, seed: 5 },
    seed: 6,
  });
  expect(model).toMatchObject({ encoder: { size: 8, sharedLayers: 3, highway: true }, arcs: { size: 9 } });
  expect(training.seed).toBe(6);
});

test("printed settings give the same settings back, whatever the preset then is", async () => {
  const settings = await resolve({ preset: "biaffine", order: 2 });
  const config = scratch({ "c.json": JSON.stringify({ ...settings.model, ...settings.training }) })("c.json");
  expect(await resolve({ config })).toEqual(settings);
  expect(settings).toMatchObject({
    model: { loss: "hinge" },
    training: { optimizer: { rate: 5e-4 }, batch: { words: 800 } },
  });
});

test("printed settings name their family, so they need no preset", async () => {
  const settings = await resolve({ preset: "convolutional" });
  expect(await resolve({ set: { ...settings.model, ...settings.training } })).toEqual(settings);
});

test.each([
  [{ preset: "compact", set: { family: "convolutional" } }, /Leave out `preset`/],
  [{ preset: "convolutional", set: { "tagger.window": 4 } }, /tagger\.window cannot be 4: .* odd/],
  [{ preset: "convolutional", order: 2 }, /order cannot be 2: .* only the first/],
  [{ set: { "encoder.sise": 8 } }, /no setting encoder\.sise\. Did you mean encoder\.size\?/],
  [{ set: { encoder: 8 } }, /It is a group: encoder\.size/],
  [{ set: JSON.parse('{"__proto__.size": 8}') }, /no setting __proto__/],
  [{ set: { dropout: 1.5 } }, /setting dropout cannot be 1\.5/],
  [{ set: { "encoder.size": "big" } }, /encoder\.size cannot be "big"/],
  [{ order: 3 }, /order cannot be 3/],
  [{ preset: "huge" }, /preset cannot be "huge"/],
])("%j is wrong usage", async (options, message) => {
  await expect(resolve(options)).rejects.toMatchObject({
    name: "RootwardError",
    message: expect.stringMatching(message),
  });
});

test.each(Object.keys(PRESETS))("the manual lists every setting of %s", async (preset) => {
  const manual = readFileSync(new URL("../../docs/settings.md", import.meta.url), "utf8");
  const { model, training } = await resolve({ preset });
  const keys = flatten({ ...model, ...training }).map(([key]) => key);
  expect(keys.filter((key) => !manual.includes(`\`${key}\``))).toEqual([]);
});

test("the linear schedule warms up, holds, and reaches zero with whichever limit comes first", async () => {
  const set = { "optimizer.rate": 1, warmupBatches: 9, decayShare: 0.5 };
  const { training } = await resolve({ maxBatches: 100, maxMinutes: 1, set });
  const rateAt = (batches, seconds) =>
    learningRate(
      training,
      { batches, epoch: 1 },
      nearestLimit(budgetOf(training, 1000), { batches, epochs: 0, minutes: seconds / 60 }).spent,
    );
  expect([rateAt(0, 0), rateAt(9, 1), rateAt(50, 1), rateAt(75, 1), rateAt(20, 45), rateAt(20, 60)]).toEqual([
    0.1, 1, 1, 0.5, 0.5, 0,
  ]);
});

test("the convolutional preset's rate is 0.01 / epoch from the first sentence", async () => {
  const { training } = await resolve({ preset: "convolutional" });
  expect([1, 2, 4].map((epoch) => learningRate(training, { batches: 0, epoch }, 0.9))).toEqual([0.01, 0.005, 0.0025]);
});

test.each([0, 0.5])("an epoch with mixing %d has every sentence once, in batches within the limit", async (mixing) => {
  const { training } = await resolve({ set: { batch: { words: 40, mixing } } });
  const examples = Array.from({ length: 200 }, (_, i) => exampleOf(sentenceOf(Array(1 + (i % 50)).fill(`${i}`)), []));
  const [first, second] = [1, 2].map((epoch) => batchesOfEpoch(examples, training, epoch));
  expect(first.flat()).toHaveLength(200);
  expect(new Set(first.flat()).size).toBe(200);
  const rows = (batch) => batch.reduce((total, { forms }) => total + forms.length + 1, 0);
  expect(first.filter((batch) => batch.length > 1 && rows(batch) > 40)).toEqual([]);
  expect(second).not.toEqual(first);
  const packing = (batches) =>
    batches
      .map((batch) => batch.map(({ forms }) => forms[0]).join())
      .sort()
      .join(";");
  expect(packing(first) === packing(second)).toBe(mixing === 0);
});
