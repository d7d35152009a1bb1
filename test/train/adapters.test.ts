import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { evaluate } from "../../src/entries/evaluate.ts";
import { loadParser } from "../../src/entries/index.ts";
import { train, trainingSettings } from "../../src/entries/train.ts";
import { bytesSource, openSafetensors } from "../../src/formats/safetensors.ts";
import { tinyCheckpoint } from "../models/transformer/tiny-checkpoint.ts";
import { scratch } from "../node/scratch.ts";
import { NO_SEGMENTER, TINY, toyTreebank } from "../toy-treebank.ts";

const [trees, dev] = [toyTreebank(200, 1), toyTreebank(30, 2)];
/** The words' spellings say nothing, and the layers above the transformer see no neighbours, so only adapters can learn much. */
const BLIND = {
  ...TINY,
  ...NO_SEGMENTER,
  "words.size": 0,
  "characters.minCount": 8000,
  "characters.limit": 2,
  "encoder.sharedLayers": 0,
  "transformer.rank": 8,
  "transformer.rate": 0.02,
};

function toy({ set, ...more } = {}) {
  const [transformer, out] = [scratch(tinyCheckpoint())(), scratch()("model.safetensors")];
  const options = { train: trees, dev, out, transformer, preset: "accurate", order: 1, threads: 1, maxBatches: 100 };
  return { ...options, ...more, set: { ...BLIND, ...set } };
}
const tensorsOf = (path) => openSafetensors(bytesSource(readFileSync(path), path));
const lasOf = async (path) => evaluate(dev, (await loadParser(path)).annotate(dev)).metrics.LAS.f1;

test("adapters are learnt and stored without the transformer, parse as they did in training, and can be adapted", async () => {
  const options = toy();
  const result = await train(options);
  const frozen = await train(toy({ set: { "transformer.rank": 0 } }));
  expect(result.dev.LAS).toBeGreaterThan(frozen.dev.LAS + 3);
  expect([...tensorsOf(options.out).tensors.keys()].filter((name) => name.startsWith("transformer."))).toEqual([]);
  expect((await loadParser(options.out)).info.model.transformer).toMatchObject({ adapted: true, fineTuned: false });
  expect(Math.abs((await lasOf(options.out)) - result.dev.LAS)).toBeLessThan(1.5);

  const out = scratch()("adapted.safetensors");
  await train({
    init: options.out,
    train: trees,
    dev,
    out,
    threads: 1,
    maxBatches: 5,
    set: { ...NO_SEGMENTER, "characters.minCount": 8000 },
  });
  const [before, after] = [options.out, out].map((path) =>
    tensorsOf(path).floats("adapters.layers.0.attention.input.up"),
  );
  expect(after).not.toEqual(before);
  expect(await lasOf(out)).toBeGreaterThan(frozen.dev.LAS);
});

test("a run with adapters that is stopped and resumed ends as an unbroken one does", async () => {
  const whole = toy({ maxBatches: 8, set: { recase: 0.3, unpunctuate: 0.3 } });
  const broken = { ...whole, out: scratch()("model.safetensors"), resume: true };
  const stop = new AbortController();
  const onProgress = ({ batches }) => batches === 4 && stop.abort();
  await expect(train(broken, { signal: stop.signal, onProgress })).rejects.toThrow();
  for (const options of [whole, broken]) await train(options);
  expect(readFileSync(broken.out).equals(readFileSync(whole.out))).toBe(true);
});

test("the preset names its own transformer, and adapters need one that is frozen", async () => {
  expect(await trainingSettings({ preset: "accurate" })).toMatchObject({ order: 2, transformer: { rank: 32 } });
  expect(await trainingSettings({ preset: "accurate", fineTune: true })).toMatchObject({ transformer: { rank: 0 } });
  const set = { "transformer.rank": 4 };
  await expect(trainingSettings({ set })).rejects.toThrow("Name one with `transformer`");
  await expect(trainingSettings({ set, transformer: "a/b", fineTune: true })).rejects.toThrow("Leave out `fineTune`");
});
