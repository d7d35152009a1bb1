import { execFile } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { checkTree } from "../../src/document/check-tree.ts";
import { evaluate } from "../../src/entries/evaluate.ts";
import { loadParser } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { bytesSource, openSafetensors } from "../../src/formats/safetensors.ts";
import { nodeTrainingHost } from "../../src/node/training-host.ts";
import { batchesOfEpoch } from "../../src/train/data/batching.ts";
import { resolveSettings } from "../../src/train/options.ts";
import { train as trainOn } from "../../src/train/train.ts";
import { cli } from "../cli/run.ts";
import { openCheckpoint, tinyCheckpoint } from "../models/transformer/tiny-checkpoint.ts";
import { mockHub } from "../node/mock-hub.ts";
import { scratch } from "../node/scratch.ts";
import { NO_SEGMENTER, TINY, toyConllu, toyTreebank } from "../toy-treebank.ts";

const checkpoint = tinyCheckpoint();
const [trees, dev] = [toyTreebank(200, 1), toyTreebank(30, 2)];
/** Every word and character is unknown, and so is a word's length, so only the transformer can tell words apart. */
const BLIND = {
  ...TINY,
  ...NO_SEGMENTER,
  "words.size": 0,
  "characters.minCount": 8000,
  "characters.limit": 2,
  wordDropout: 0,
  "pruner.maxHeads": 4,
  "ad3.trainingIterations": 10,
};

function toy({ set, ...more } = {}) {
  const [transformer, out] = [scratch(checkpoint)(), scratch()("model.safetensors")];
  return { train: trees, dev, out, transformer, threads: 1, maxBatches: 90, ...more, set: { ...BLIND, ...set } };
}
/** The second order is slow on long sentences for as long as a model has learnt nothing. */
const SHORT = {
  train: trees.filter(({ words }) => words.length < 9),
  dev: dev.filter(({ words }) => words.length < 9),
};
const tensorsOf = (path) => openSafetensors(bytesSource(readFileSync(path), path));
const lasOf = (parser) => evaluate(dev, parser.annotate(dev)).metrics.LAS.f1;

describe("a frozen transformer", () => {
  test.each([
    ["on two threads of WebAssembly", { backend: "wasm", threads: 2 }],
    ["with a separate pruner", { order: 2, loss: "hinge" }],
  ])("is learnt from, and not stored, %s", async (_, more) => {
    const options = toy(more);
    await train(options);
    expect([...tensorsOf(options.out).tensors.keys()].filter((name) => name.includes("transformer."))).toEqual([]);
    const parser = await loadParser(options.out);
    expect(lasOf(parser)).toBeGreaterThan(85);
    expect(parser.info.model.transformer).toMatchObject({ folder: options.transformer, fineTuned: false });

    const streamed = [];
    for await (const sentence of parser.parseStream(trees, { threads: 2 })) streamed.push(sentence);
    await parser.close();
    expect(streamed).toEqual(parser.annotate(trees));
    const [long] = parser.annotate([trees.slice(0, 12).flatMap(({ words }) => words.map(({ form }) => form))]);
    expect(() => checkTree(long)).not.toThrow();
  });

  test("cut to its first layer is the same as one that never had a second", async () => {
    const cut = toy({ maxBatches: 5, set: { "transformer.depth": 1 } });
    const config = JSON.stringify({ ...JSON.parse(checkpoint["config.json"]), num_hidden_layers: 1 });
    const shallow = { ...toy({ maxBatches: 5 }), transformer: scratch({ ...checkpoint, "config.json": config })() };
    const whole = toy({ maxBatches: 5 });
    const answers = [];
    for (const options of [cut, shallow, whole]) {
      await train(options);
      answers.push((await loadParser(options.out)).annotate(dev, { confidence: true }));
    }
    expect(answers[0]).toEqual(answers[1]);
    expect(answers[0]).not.toEqual(answers[2]);
  });

  test("is all that those models have to go by", async () => {
    expect((await train(toy({ transformer: undefined }))).dev.LAS).toBeLessThan(75);
  });

  test("reads each sentence once, for the pruner and the parser together", async () => {
    const options = toy({ order: 2, loss: "hinge", maxBatches: 4, set: { evaluateEvery: 2 } });
    let rows = 0;
    async function loadKernels(backend) {
      const kernels = await nodeTrainingHost.loadKernels(backend);
      function gelu(out, x) {
        rows += x.rows;
        kernels.gelu(out, x);
      }
      return { ...kernels, gelu };
    }
    const split = await openCheckpoint(checkpoint).loadSplitter();
    const lengthOf = ({ words }) => split(words.map(({ form }) => form)).ids.length;
    const short = trees.filter((sentence) => lengthOf(sentence) <= 32);
    await trainOn({ ...nodeTrainingHost, loadKernels }, { ...options, train: short.slice(5), dev: short.slice(0, 5) });
    expect(rows).toBe(2 * short.reduce((total, sentence) => total + lengthOf(sentence), 0));
  });

  test("cannot be the pruner's alone", async () => {
    const pruner = toy({ maxBatches: 1 });
    await train(pruner);
    const second = { ...SHORT, order: 2, loss: "hinge", pruner: pruner.out, maxBatches: 1 };
    await train(toy(second));
    const another = scratch(tinyCheckpoint({ seed: 2 }))();
    for (const more of [{ transformer: undefined }, { transformer: another }, { fineTune: true }]) {
      await expect(train(toy({ ...second, ...more }))).rejects.toMatchObject({ code: "NOT_A_PRUNER" });
    }
  });
});

describe("fine-tuning", () => {
  test.each([
    ["on two threads", { threads: 2 }],
    ["with a separate pruner, stored in int8", { order: 2, loss: "hinge", set: { storage: "int8" } }],
  ])("makes a model that needs nothing else, %s", async (_, more) => {
    const options = toy({ fineTune: true, ...more });
    const result = await train(options);
    rmSync(options.transformer, { recursive: true });
    const las = lasOf(await loadParser(readFileSync(options.out)));
    expect(las).toBeGreaterThan(80);
    expect(Math.abs(las - result.dev.LAS)).toBeLessThan(2);
  });

  test("moves the transformer at its own rate, and its subword table not at all", async () => {
    const set = { warmupBatches: 0, averaging: 0, "optimizer.weightDecay": 0, "transformer.rate": 1e-4 };
    const options = toy({ fineTune: true, maxBatches: 2, set: { ...set, schedule: "constant" } });
    await train(options);
    const [before, after] = [openSafetensors(bytesSource(checkpoint["model.safetensors"], "")), tensorsOf(options.out)];
    function largestMove(ours, theirs) {
      const start = before.floats(theirs);
      return Math.max(...after.floats(`transformer.${ours}`).map((value, i) => Math.abs(value - start[i])));
    }
    expect(largestMove("subwords", "embeddings.word_embeddings.weight")).toBe(0);
    // Each of Adam's first steps moves a weight by about the rate at most.
    const move = largestMove("layers.0.feedForward.input.weight", "encoder.layer.0.intermediate.dense.weight");
    expect(move).toBeGreaterThan(5e-5);
    expect(move).toBeLessThan(2.1e-4);
  });

  test("needs a transformer", async () => {
    await expect(train(toy({ fineTune: true, transformer: undefined }))).rejects.toThrow("Name one with `transformer`");
  });
});

test.each([
  ["frozen", { order: 2, loss: "hinge" }],
  ["fine-tuned", { fineTune: true }],
])("a run with a %s transformer resumes to the same bytes, but not with another", async (_, more) => {
  const whole = toy({ ...SHORT, maxBatches: 12, ...more });
  await train(whole);
  const broken = { ...whole, out: scratch()("model.safetensors"), resume: true };
  const stop = new AbortController();
  const onProgress = ({ stage, batches }) => stage === "parser" && batches === 7 && stop.abort();
  await expect(train(broken, { onProgress, signal: stop.signal })).rejects.toMatchObject({ name: "AbortError" });
  const transformer = scratch(tinyCheckpoint({ seed: 2 }))();
  await expect(train({ ...broken, transformer })).rejects.toThrow("transformer");
  await train(broken);
  expect(readFileSync(broken.out).equals(readFileSync(whole.out))).toBe(true);
});

test("the paper's preset takes its values for BERT, and counts batches in subwords", async () => {
  const { model, training } = await resolveSettings(nodeTrainingHost, { preset: "biaffine", transformer: "any" });
  expect(model).toMatchObject({ wordDropout: 0.2, pruner: { threshold: 1e-8 } });
  expect(training.optimizer.rate).toBe(5e-4);
  const examples = new Array(10).fill({ forms: ["a"], subwords: { ids: new Int32Array(250) } });
  expect(
    batchesOfEpoch(examples, training, 1)
      .map(({ length }) => length)
      .sort(),
  ).toEqual([2, 4, 4]);
});

test("the command line downloads the transformer to train, and the same commit again to parse", async () => {
  const hub = await mockHub(checkpoint);
  const path = scratch({ "trees.conllu": toyConllu(30), "tiny.json": JSON.stringify(TINY) });
  const run = (home, line) => {
    const env = { HF_ENDPOINT: hub.url, HF_HOME: path(home) };
    return promisify(execFile)(process.execPath, [cli, ...line.split(" ")], { cwd: path(), env });
  };
  const trained = await run(
    "one",
    "train --train trees.conllu --out m --config tiny.json --max-batches 2 --threads 1 --transformer owner/tiny",
  );
  expect(trained.stderr).toContain("Downloading model.safetensors (1 MB).");
  const revision = hub.main;
  hub.main = "b".repeat(40);
  hub.requests.length = 0;
  expect((await run("two", "info m")).stdout).toContain(`owner/tiny@${revision}, frozen`);
  expect(hub.requests).toEqual([]);

  writeFileSync(path("words.txt"), "the gull sees the ferry");
  const parsed = await run("two", "parse words.txt --from horizontal --model m");
  expect(parsed.stderr).toContain("Downloading model.safetensors");
  expect(parsed.stdout).toContain("\troot\t");
});
