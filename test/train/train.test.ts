import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import { evaluate } from "../../src/entries/evaluate.ts";
import { loadParser } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { scratch } from "../node/scratch.ts";
import { DEEP, NO_SEGMENTER, TINY, toyConllu, toyTreebank } from "../toy-treebank.ts";

const [trees, dev, unseen] = [toyTreebank(200, 1), toyTreebank(30, 2), toyTreebank(40, 3)];
const toy = (out, { set, ...more } = {}) => ({
  train: trees,
  dev,
  out,
  threads: 1,
  maxBatches: 100,
  ...more,
  set: { ...TINY, ...NO_SEGMENTER, ...set },
});
const scoresOf = async (model, options) =>
  evaluate(unseen, (await loadParser(model)).annotate(unseen, options)).metrics;

/** A model that has hardly been trained gives the second order a long search. */
const FEW = dev.slice(0, 3);
const BRISK = { wordDropout: 0.05, "pruner.maxHeads": 4, "ad3.trainingIterations": 10 };

/** Runs until the given batch of the given stage, and expects to be stopped there. */
async function interrupted(options, batch, stage = "parser") {
  const stop = new AbortController();
  const onProgress = (progress) => progress.stage === stage && progress.batches === batch && stop.abort();
  await expect(train(options, { onProgress, signal: stop.signal })).rejects.toMatchObject({ name: "AbortError" });
}

describe("every kind of model learns the toy grammar", () => {
  test.each([
    ["compact", { set: { "encoder.sharedLayers": 3 } }],
    ["compact on WebAssembly and two threads", { backend: "wasm", threads: 2 }],
    ["compact with the hinge loss", { loss: "hinge" }],
    ["compact of the second order", { order: 2 }],
    ["compact stored in int8", { set: { storage: "int8" } }],
    ["biaffine", { preset: "biaffine", set: { ...BRISK, ...DEEP } }],
    ["biaffine of the second order", { preset: "biaffine", order: 2, set: BRISK }],
  ])("%s", async (_, options) => {
    const out = scratch()("model.safetensors");
    const result = await train(toy(out, options));
    const { LAS, UPOS, UFeats } = await scoresOf(out);
    expect(Math.min(LAS.f1, UPOS.f1, UFeats.f1)).toBeGreaterThan(90);
    // The score that training reports is the score of the file that it wrote.
    const onDev = evaluate(dev, (await loadParser(out, { backend: options.backend })).annotate(dev)).metrics;
    expect(onDev.LAS.f1).toBeCloseTo(result.dev.LAS, 1);
    if (options.order === 2) {
      expect(result.dev.PrunerRecall).toBeGreaterThan(95);
      expect((await scoresOf(out, { order: 1 })).LAS.f1).toBeGreaterThan(90);
    }
  });
});

test("partial trees are learnt from", async () => {
  const partial = structuredClone(trees);
  for (const [i, { words }] of partial.entries()) {
    for (const word of words) {
      if ((i + word.id) % 2 === 0) word.head = null;
      if ((i + word.id) % 3 === 0) word.deprel = null;
    }
  }
  const [out, notices] = [scratch()("model.safetensors"), []];
  await train(toy(out, { train: partial }), { onNotice: (message) => notices.push(message) });
  expect(notices[0]).toMatch(/missing in 200 sentences/);
  expect((await scoresOf(out)).LAS.f1).toBeGreaterThan(90);
});

test("a partial tree that cannot be completed is reported before the first batch", async () => {
  const twoRoots = sentenceOf(["sees", "follows"]);
  for (const word of twoRoots.words) word.deprel = "root";
  const options = toy(scratch()("model.safetensors"), { train: [...trees, twoRoots] });
  const onProgress = () => expect.unreachable();
  await expect(train(options, { onProgress })).rejects.toThrow(/sees follows.*exactly one word must be the root/);
});

test("pre-trained vectors carry over to words that training never saw", async () => {
  // Only the vectors say which of two words is the head: training sees each word once, and spelling is cut to nothing.
  const pair = (i) => {
    const sentence = sentenceOf(i % 2 ? [`wh${i}`, `wd${i}`] : [`wd${i}`, `wh${i}`]);
    for (const word of sentence.words) {
      const isHead = word.form[1] === "h";
      Object.assign(word, { head: isHead ? 0 : 3 - word.id, deprel: isHead ? "root" : "dep" });
    }
    return sentence;
  };
  const pairs = Array.from({ length: 260 }, (_, i) => pair(i));
  const path = scratch({ "vectors.txt": pairs.map((_, i) => `wh${i} 1 0\nwd${i} 0 1\n`).join("") });
  const options = toy(path("model.safetensors"), {
    train: pairs.slice(0, 200),
    dev: pairs.slice(200),
    set: { "characters.minCount": 8000 },
  });
  expect((await train({ ...options, vectors: path("vectors.txt") })).dev.LAS).toBe(100);
  expect((await train(options)).dev.LAS).toBeLessThan(80);
});

describe("the same run gives the same bytes", () => {
  test.each([
    ["one thread", { threads: 1 }, "parser"],
    ["three threads", { threads: 3 }, "parser"],
    ["a pruner's stage", { order: 2, loss: "hinge" }, "pruner"],
    ["the stage after a pruner", { order: 2, loss: "hinge" }, "parser"],
  ])("%s, whole or interrupted", async (_, more, stage) => {
    const path = scratch();
    // An epoch of these trees has about five batches, so the run is interrupted in its second.
    const options = (name) =>
      toy(path(`${name}.safetensors`), {
        train: trees.slice(0, 70),
        dev: FEW,
        maxBatches: 16,
        set: { ...BRISK, evaluateEvery: 6 },
        ...more,
      });
    await train(options("whole"));
    await interrupted(options("broken"), 9, stage);
    expect(existsSync(path("broken.safetensors"))).toBe(false);
    await train({ ...options("broken"), resume: true });
    expect(readFileSync(path("broken.safetensors")).equals(readFileSync(path("whole.safetensors")))).toBe(true);
    const batchesLogged = readFileSync(path("broken.log.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).batch);
    expect(batchesLogged).toEqual([6, 12, 16]);
    expect(readdirSync(path(".")).filter((name) => name.includes("checkpoint"))).toEqual([]);
  });

  test("but another seed does not", async () => {
    const path = scratch();
    const [one, two] = await Promise.all(
      [1, 2].map((seed) => train(toy(path(`${seed}.safetensors`), { seed, maxBatches: 10 }))),
    );
    expect(one.dev).not.toEqual(two.dev);
  });
});

test("a checkpoint is never overwritten, or resumed with other settings or data", async () => {
  const path = scratch();
  const options = toy(path("model.safetensors"));
  await interrupted(options, 7);
  await expect(train(options)).rejects.toThrow(/unfinished run. Add `resume`/);
  await expect(train({ ...options, resume: true, seed: 2 })).rejects.toThrow(/made with seed=1, not 2/);
  await expect(train({ ...options, resume: true, train: trees.slice(1) })).rejects.toThrow(/other data/);
  // A smaller budget is allowed, and ends the run where it stands.
  expect(await train({ ...options, resume: true, maxBatches: 1 })).toMatchObject({ batches: 7, bestBatch: 7 });
  expect(existsSync(path("model.checkpoint.safetensors"))).toBe(true);
});

test("after a resume, the time left follows the new pace", async () => {
  const options = toy(scratch()("model.safetensors"), { maxBatches: 10 });
  await interrupted(options, 5);
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const left = new Map();
  function onProgress({ batches, secondsLeft }) {
    left.set(batches, secondsLeft);
    now += 60_000;
  }
  await train({ ...options, resume: true }, { onProgress });
  // Batches 6 to 8 have taken two minutes, and two batches remain.
  expect(left.get(8)).toBeCloseTo(80);
});

test("a pruner that another run left behind is not resumed from", async () => {
  const path = scratch();
  const options = (name, more) =>
    toy(path(`${name}.safetensors`), { dev: FEW, order: 2, loss: "hinge", maxBatches: 3, set: BRISK, ...more });
  await train(options("reused", { train: trees.slice(100) }));
  await train(options("reused", { resume: true }));
  await train(options("fresh"));
  expect(readFileSync(path("reused.safetensors")).equals(readFileSync(path("fresh.safetensors")))).toBe(true);
});

test("the model never replaces an input, under whatever name", async () => {
  const path = scratch({ trees: toyConllu(5) });
  symlinkSync(path("."), path("again"), "junction");
  await expect(train(toy(path("again/trees"), { train: path("trees") }))).rejects.toThrow(/names data, not a model/);
});

test("on the dev set, confidence at either order is right on average", async () => {
  // Labels that cannot be learnt, and that training has never met, make the network too sure of itself.
  const noisy = toyTreebank(60, 2);
  for (const { words } of noisy) for (const word of words) if (word.id % 3 === 0 && word.head) word.deprel = "dep";
  const out = scratch()("model.safetensors");
  await train(toy(out, { dev: noisy, order: 2, maxBatches: 60 }));
  const parser = await loadParser(out);
  for (const order of [1, 2]) {
    const parsed = parser.annotate(noisy, { order, confidence: true });
    const chances = parsed.flatMap(({ words }) => words.map(({ confidence }) => confidence.head * confidence.deprel));
    const expected = (100 * chances.reduce((a, b) => a + b)) / chances.length;
    expect(Math.abs(expected - evaluate(noisy, parsed).metrics.LAS.f1), `order ${order}`).toBeLessThan(2);
  }
});

test("training stops when the dev score has stopped rising, and keeps the best weights", async () => {
  const out = scratch()("model.safetensors");
  const result = await train(toy(out, { maxBatches: 5000, set: { evaluateEvery: 20, patience: 2 } }));
  expect(result).toMatchObject({ stoppedBy: "patience", bestBatch: result.batches - 40 });
  expect((await loadParser(out)).info.model.batches).toBe(result.bestBatch);
});

test("without dev data, the seed picks sentences to hold out", async () => {
  const notices = [];
  const options = toy(scratch()("model.safetensors"), { dev: undefined, maxBatches: 1, set: { holdOut: 0.1 } });
  await train(options, { onNotice: (message) => notices.push(message) });
  expect(notices.join("\n")).toMatch(/20 training sentences will be held out.*on 180 sentences/s);
});

test("a loss that stops being finite ends the run with advice", async () => {
  const options = toy(scratch()("model.safetensors"), { set: { "optimizer.rate": 1e30 } });
  await expect(train(options)).rejects.toMatchObject({ code: "TRAINING_DIVERGED" });
});

describe("faults are reported before any work", () => {
  const cycle =
    "# sent_id = s9\n1\ta\t_\t_\t_\t_\t0\troot\t_\t_\n2\tb\t_\t_\t_\t_\t3\tdep\t_\t_\n3\tc\t_\t_\t_\t_\t2\tdep\t_\t_\n\n";
  test.each([
    ["a cycle", { train: "cycle.conllu" }, /cycle\.conllu:3 \(sentence s9\).*cycle/],
    ["a cycle in dev", { dev: "cycle.conllu" }, /cycle\.conllu:3/],
    ["no trees", { train: "words.conllu" }, /words\.conllu has no word with both HEAD and DEPREL/],
    ["no sentences", { train: "empty.conllu" }, /empty\.conllu has no sentences/],
    ["a missing file", { vectors: "none.txt" }, /none\.txt/],
    ["an output that names data", { out: "words.conllu" }, /names data, not a model/],
    ["a missing folder", { out: "none/model.safetensors" }, /none/],
    ["a configuration that is not JSON", { config: "words.conllu" }, /not valid JSON/],
  ])("%s", async (_, files, message) => {
    const path = scratch({
      "cycle.conllu": cycle,
      "empty.conllu": "",
      "words.conllu": "1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n\n",
    });
    writeFileSync(path("train.conllu"), toyConllu(5));
    const named = Object.entries({ train: "train.conllu", ...files }).map(([option, name]) => [option, path(name)]);
    await expect(train(toy(path("model.safetensors"), Object.fromEntries(named)))).rejects.toThrow(message);
    expect(existsSync(path("model.log.jsonl"))).toBe(false);
  });
});
