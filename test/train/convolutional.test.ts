import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { evaluate } from "../../src/entries/evaluate.ts";
import { loadParser } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { tree } from "../evaluate/trees.ts";
import { scratch } from "../node/scratch.ts";
import { TINY_CONVOLUTIONAL, toyTreebank } from "../toy-treebank.ts";

const toy = (out, { set, ...more } = {}) => ({
  preset: "convolutional",
  train: toyTreebank(60, 1),
  dev: toyTreebank(20, 2),
  out,
  threads: 1,
  ...more,
  set: { ...TINY_CONVOLUTIONAL, ...set },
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
  expect([scoreWith(["upos"]).LAS.f1, scoreWith([]).LAS.f1, scoreWith(["head"]).UAS.f1]).toEqual([100, 50, 100]);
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

test("a network whose dev score falls goes back to its best weights", async () => {
  const devScores = async (rollback) => {
    const [scores, set] = [[], { rollback, "optimizer.rate": 0.3, schedule: "constant", maxEpochs: 8 }];
    const onProgress = ({ evaluated, dev }) => evaluated && scores.push(dev.UPOS);
    await train(toy(scratch()("model.safetensors"), { set }), { onProgress });
    return scores;
  };
  const neverFalls = (scores) => scores.every((score, i) => i === 0 || score >= scores[i - 1]);
  expect([await devScores(true), await devScores(false)].map(neverFalls)).toEqual([true, false]);
});

test("a CoNLL 2006 treebank, with several roots and no UD labels, is learnt from", async () => {
  const rows = ["1 Ja _ Int Int _ 0 ROOT _ _", "2 hij _ Pron Pron _ 3 su _ _", "3 komt _ V V _ 0 ROOT _ _", "", ""];
  const path = scratch({ "nl.conll": rows.join("\n").replaceAll(" ", "\t").repeat(100) });
  await train(toy(path("model.safetensors"), { train: path("nl.conll"), dev: undefined }));
  const [{ words }] = (await loadParser(path("model.safetensors"))).annotate([["Ja", "hij", "komt"]]);
  expect(words[1]).toMatchObject({ upos: "Pron", head: 3, deprel: "su" });
  expect(words.filter(({ head }) => head === 0)).toHaveLength(1);
});
