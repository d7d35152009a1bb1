import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatConllu, loadParser } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { mixed } from "../../src/train/data/curriculum.ts";
import { firstPortion, laterPortion } from "../../src/train/data/silver.ts";
import { scratch } from "../node/scratch.ts";
import { NO_SEGMENTER, TINY, toyTreebank } from "../toy-treebank.ts";

const gold = toyTreebank(60);
const PROBE = ["the gull sees the ferry .".split(" ")];
/** The gold trees never have this word, or its label. */
const WITH_NEW_WORD = ["the gull sees the ferry indeed".split(" ")];

function withNewWord(trees) {
  for (const { words } of trees) Object.assign(words.at(-1), { form: "indeed", upos: "INTJ", deprel: "discourse" });
  return trees;
}
const labelOfNewWord = async ({ out }) => (await loadParser(out)).annotate(WITH_NEW_WORD)[0].words[5].deprel;

const optionsFor = (silver, set) => ({
  train: gold,
  dev: gold.slice(0, 20),
  silver,
  out: scratch()("model.safetensors"),
  threads: 1,
  maxBatches: 100,
  set: { ...TINY, ...NO_SEGMENTER, evaluateEvery: 100, averaging: 0, ...set },
});

function fileOf(sentences) {
  const path = scratch()("silver.conllu");
  writeFileSync(path, sentences.map(formatConllu).join(""));
  return path;
}

test("the gold sentences get their share of an epoch", () => {
  const example = (form) => ({ forms: [form] });
  const epoch = mixed([example("gold")], Array(90).fill(example("silver")), { silver: { goldShare: 0.1 } });
  expect([epoch.length, epoch.filter(({ forms }) => forms[0] === "gold").length]).toEqual([100, 10]);
});

test.each([
  ["in its closing stretch", 99, {}],
  ["in a later portion", 15, { "silver.maxWords": 1500 }],
])("silver teaches what gold lacks, and a run that is stopped %s resumes exactly", async (_, stopAt, set) => {
  const silver = fileOf(withNewWord(toyTreebank(300, 2)));
  const [whole, broken] = [1, 2].map(() => optionsFor(silver, { "silver.closingShare": 0.025, recase: 0.1, ...set }));
  await train(whole);
  const stop = new AbortController();
  const onProgress = ({ batches }) => batches === stopAt && stop.abort();
  await expect(train(broken, { signal: stop.signal, onProgress })).rejects.toThrow();
  await train({ ...broken, resume: true });
  const parse = async ({ out }) => (await loadParser(out)).annotate(PROBE, { confidence: true });
  expect(await labelOfNewWord(whole)).toBe("discourse");
  expect(await parse(broken)).toEqual(await parse(whole));
});

test.each([
  [true, "silver"],
  [false, "gold"],
])("with silver.xpos %s, the XPOS of the %s trees prevails", async (xpos, wanted) => {
  const tagged = (trees, tag) =>
    trees.map((tree) => ({ ...tree, words: tree.words.map((word) => ({ ...word, xpos: tag })) }));
  const silver = fileOf(tagged(toyTreebank(600, 2), "silver"));
  const options = optionsFor(silver, { silver: { xpos, closingShare: 0 }, rules: false });
  await train({ ...options, train: tagged(gold, "gold") });
  const [{ words }] = (await loadParser(options.out)).annotate(PROBE);
  expect(new Set(words.map((word) => word.xpos))).toEqual(new Set([wanted]));
});

test("sentences of bare words take no place in the network's batches", async () => {
  const blank = { lemma: null, upos: null, xpos: null, feats: {}, head: null, deprel: null };
  const bare = toyTreebank(600, 2).map((tree) => ({
    ...tree,
    words: tree.words.map((word) => ({ ...word, ...blank })),
  }));
  const batchesOn = async (trees) =>
    (await train({ ...optionsFor(undefined, { maxEpochs: 2 }), train: trees })).batches;
  expect(await batchesOn([...gold, ...bare])).toBe(await batchesOn(gold));
});

describe("portions", () => {
  test.each([30, 100, 1000, 1e6])("of at most %i words hold every sentence once", async (maxWords) => {
    const sentences = toyTreebank(203);
    const placeOf = (sentence) => sentences.indexOf(sentence);
    const { first, ...dealt } = await firstPortion(sentences, maxWords, placeOf, () => {});
    const portions = [first];
    for (let portion = 1; portion < dealt.count; portion++)
      portions.push(await laterPortion(sentences, dealt, portion, placeOf));
    expect(portions.flat().sort((a, b) => a - b)).toEqual([...sentences.keys()]);
    expect(first.flatMap((place) => sentences[place].words).length).toBeLessThanOrEqual(maxWords);
  });

  test("are all learnt from", async () => {
    const parses = [];
    for (const changed of [null, null, 1, 2, 3]) {
      const silver = toyTreebank(400, 2);
      if (changed) silver[changed].words[0].deprel = "amod";
      const options = { ...optionsFor(silver, { "silver.maxWords": 1500, "batch.words": 700 }), maxBatches: 12 };
      await train(options);
      parses.push(JSON.stringify((await loadParser(options.out)).annotate(PROBE, { alternatives: 1 })));
    }
    expect(parses.map((parse) => parse === parses[0])).toEqual([true, true, false, false, false]);
  });

  test("are all checked before training starts", async () => {
    const silver = toyTreebank(600, 2);
    silver[599].words[0].head = 99;
    const onProgress = () => expect.unreachable();
    await expect(train(optionsFor(silver, { "silver.maxWords": 1500 }), { onProgress })).rejects.toThrow(/99/);
  });

  test("are all remembered by a checkpoint", async () => {
    const silver = toyTreebank(600, 2);
    const options = optionsFor(silver, { "silver.maxWords": 1500 });
    const stop = new AbortController();
    await expect(train(options, { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow();
    silver[599].words[0].deprel = "amod";
    await expect(train({ ...options, resume: true })).rejects.toThrow(/other data/);
  });

  test("of a file that changes are refused", async () => {
    const silver = fileOf(toyTreebank(600, 2));
    const onProgress = () => writeFileSync(silver, formatConllu(gold[0]));
    await expect(train(optionsFor(silver, { "silver.maxWords": 1500 }), { onProgress })).rejects.toMatchObject({
      code: "SILVER_CHANGED",
    });
  });
});
