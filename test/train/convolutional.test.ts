import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { evaluate } from "../../src/entries/evaluate.ts";
import { loadParser } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { judge, unfinishedSubnetworks } from "../../src/train/run/rollback.ts";
import { progressOf, runState } from "../../src/train/run/state.ts";
import { rootward } from "../cli/run.ts";
import { tree } from "../evaluate/trees.ts";
import { scratch } from "../node/scratch.ts";
import { NO_SEGMENTER, TINY_CONVOLUTIONAL, toyConllu, toyTreebank } from "../toy-treebank.ts";

const toy = (out, { set, ...more } = {}) => ({
  preset: "convolutional",
  train: toyTreebank(60, 1),
  dev: toyTreebank(20, 2),
  out,
  threads: 1,
  ...more,
  set: { ...TINY_CONVOLUTIONAL, ...NO_SEGMENTER, ...set },
});

test("the tagger and both stages fit ten sentences perfectly", async () => {
  const [ten, out] = [toyTreebank(10, 1), scratch()("model.safetensors")];
  const set = { "words.minCount": 1, schedule: "constant", rollback: false, maxEpochs: 100, patience: 100 };
  await train(toy(out, { train: ten, dev: ten, set }));
  const words = ten.map((sentence) => sentence.words.map(({ form }) => form));
  const { UPOS, LAS } = evaluate(ten, (await loadParser(out)).annotate(words)).metrics;
  expect([UPOS.f1, LAS.f1]).toEqual([100, 100]);
});

test("kept tags decide the tree, and kept heads bind it", async () => {
  // The words are all alike, so only the tags tell the head from its dependent.
  const pair = (verb) => {
    const sentence = tree(verb === 1 ? "fish/0/root fish/1/obj" : "fish/2/nsubj fish/0/root");
    for (const word of sentence.words) word.upos = word.id === verb ? "VERB" : "NOUN";
    return sentence;
  };
  const [pairs, out] = [[1, 2].map(pair), scratch()("model.safetensors")];
  await train(toy(out, { train: Array(100).fill(pairs).flat(), dev: pairs }));
  const parser = await loadParser(out);
  const scoreWith = (keep) => evaluate(pairs, parser.annotate(pairs, { keep })).metrics;
  expect([scoreWith(["upos"]).LAS.f1, scoreWith(["head"]).UAS.f1]).toEqual([100, 100]);
  expect(scoreWith([]).LAS.f1).toBeLessThanOrEqual(50);
});

test("a run gives the same bytes on any number of threads, whole or interrupted", async () => {
  const path = scratch();
  const options = (name, threads) => toy(path(`${name}.safetensors`), { threads, set: { maxEpochs: 3 } });
  await train(options("whole", 1));
  const stop = new AbortController();
  const onProgress = ({ batches }) => batches === 8 && stop.abort();
  await expect(train(options("broken", 4), { onProgress, signal: stop.signal })).rejects.toThrow(/abort/);
  await train({ ...options("broken", 2), resume: true });
  expect(readFileSync(path("broken.safetensors")).equals(readFileSync(path("whole.safetensors")))).toBe(true);
});

test("the model has each network's best weights, however the epochs after them went", async () => {
  const path = scratch();
  const options = toy(path("model.safetensors"), {
    set: { "optimizer.rate": 0.3, schedule: "constant", maxEpochs: 8 },
  });
  const { log } = await train(options);
  const entries = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const parser = await loadParser(options.out);
  for (const [name, metric, keep] of [
    ["arcs", "UAS", ["upos"]],
    ["labels", "LAS", ["upos", "head"]],
    ["tagger", "UPOS", []],
  ]) {
    const verdicts = entries.flatMap(({ parts }) => parts[name] ?? []);
    expect(
      verdicts.some(({ outcome }) => outcome !== "kept"),
      name,
    ).toBe(true);
    const { metrics } = evaluate(options.dev, parser.annotate(options.dev, { keep }));
    expect(metrics[metric].f1, name).toBeCloseTo(Math.max(...verdicts.map(({ score }) => score)), 1);
  }
});

test("a network stops for good only when its score falls while its loss rises", () => {
  const [state, part] = [runState.parse({ sinceEvaluation: { words: 1, seconds: 1 } }), { prefix: "arcs." }];
  const epochs = [
    [70, 3],
    [72, 4],
    [72, 5],
    [71, 4],
    [71.5, 5],
    [71, 6],
  ];
  const outcomes = epochs.map(([score, loss]) => {
    progressOf(state, part).recentLoss = loss;
    return judge(state, part, score).outcome;
  });
  expect(outcomes).toEqual(["kept", "kept", "rolled back", "rolled back", "rolled back", "stopped"]);
  expect(unfinishedSubnetworks({ subnetworks: [part] }, runState.parse(JSON.parse(JSON.stringify(state))))).toEqual([]);
});

test("the command warns of kept tags from another tag set", async () => {
  const path = scratch({ "ud.conllu": toyConllu(2), "penn.conllu": toyConllu(2).replaceAll("\tPUNCT\t", "\tSENT\t") });
  await train(toy(path("model.safetensors"), { maxBatches: 1 }));
  const warningFor = async (name) =>
    (await rootward(["parse", "--model", path("model.safetensors"), "--keep", "upos", path(name)])).stderr;
  expect(await warningFor("penn.conllu")).toMatch(/never saw the tags of 2 words, such as SENT/);
  expect(await warningFor("ud.conllu")).toBe("");
});

test("a CoNLL 2006 treebank, with several roots and no UD labels, is learnt from", async () => {
  const rows = ["1 Ja _ Int Int _ 0 ROOT _ _", "2 hij _ Pron Pron _ 3 su _ _", "3 komt _ V V _ 0 ROOT _ _", "", ""];
  const path = scratch({ "nl.conll": rows.join("\n").replaceAll(" ", "\t").repeat(100) });
  await train(toy(path("model.safetensors"), { train: path("nl.conll"), dev: undefined }));
  const [{ words }] = (await loadParser(path("model.safetensors"))).annotate([["Ja", "hij", "komt"]]);
  expect(words[1]).toMatchObject({ upos: "Pron", head: 3, deprel: "su" });
  expect(words.filter(({ head }) => head === 0)).toHaveLength(1);
});
