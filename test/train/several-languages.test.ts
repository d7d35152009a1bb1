// One network learns two toy languages, which have the same words but other tags and labels, and their entities.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { type TrainingResult, train } from "../../src/entries/train.ts";
import { scratch } from "../node/scratch.ts";
import { NO_SEGMENTER, TINY, toyTreebank } from "../toy-treebank.ts";

function inLanguage(code, count, seed) {
  const sentences = toyTreebank(count, seed);
  for (const word of sentences.flatMap(({ words }) => words)) {
    word.xpos = `${code}-${word.upos}`;
    if (word.upos === "DET") Object.assign(word, { deprel: `det:${code}`, feats: { Kind: code } });
  }
  return sentences;
}
const treebank = (code, seed) => ({
  name: `${code}-news`,
  language: code,
  train: inLanguage(code, 80, seed),
  dev: inLanguage(code, 10, 9),
});

/** Three of the nouns are names, together with the adjectives before them. */
function iobOf(sentences) {
  const inEntity = (words, at) =>
    /^(?:gull|ferry|café)/.test(words[at]?.form) || (words[at]?.upos === "ADJ" && inEntity(words, at + 1));
  const tagOf = (words, at) => (!inEntity(words, at) ? "O" : inEntity(words, at - 1) ? "I-PER" : "B-PER");
  return sentences
    .map(({ words }) => words.map(({ form }, at) => `${form}\t${tagOf(words, at)}\n`).join(""))
    .join("\n");
}

const RUN = { threads: 1, set: NO_SEGMENTER };
const quietParser = (model) => loadParser(model, { onNotice() {} });
const articleBy = async (model) =>
  (await quietParser(model)).annotate(["the gull sees the ferry .".split(" ")])[0].words[0];
const folder = mkdtempSync(join(tmpdir(), "rootward-"));
const path = (name) => join(folder, name);
let result: TrainingResult;
afterAll(() => rmSync(folder, { recursive: true }));

beforeAll(async () => {
  // Half of the sentences with entities are among the trees.
  writeFileSync(path("train.iob2"), iobOf([...toyTreebank(40, 1), ...toyTreebank(40, 5)]));
  writeFileSync(path("dev.iob2"), iobOf(toyTreebank(40, 6)));
  result = await train({
    ...RUN,
    treebanks: [treebank("pt", 1), treebank("gl", 2)],
    entities: path("train.iob2"),
    devEntities: path("dev.iob2"),
    out: path("shared.safetensors"),
    maxBatches: 250,
    set: { ...TINY, ...NO_SEGMENTER, "tagger.hiddenSize": 24 },
  });
});

test("the network answers in the first language, and finds entities", async () => {
  expect(await articleBy(path("shared.safetensors"))).toMatchObject({
    xpos: "pt-DET",
    deprel: "det:pt",
    feats: { Kind: "pt" },
  });
  expect(result.dev.Entities).toBeGreaterThan(80);
  expect(result.otherDev["gl-news"].LAS).toBeGreaterThan(85);
});

test.each(["gl-news", "another name"])("refitting makes it answer in the second, for the treebank %s", async (name) => {
  const out = path(`${name}.safetensors`);
  const treebanks = [{ ...treebank("gl", 2), name }];
  const { dev } = await train({
    ...RUN,
    init: path("shared.safetensors"),
    treebanks,
    out,
    set: { ...NO_SEGMENTER, refit: true },
  });
  expect(await articleBy(out)).toMatchObject({ xpos: "gl-DET", deprel: "det:gl", feats: { Kind: "gl" } });
  expect(Math.min(dev.XPOS, dev.Feats, dev.LAS)).toBeGreaterThan(85);
  expect((await quietParser(out)).info.model.settings.language).toBe("gl");
});

test("a new language starts from the shared network, with none of another's tags or labels", async () => {
  const out = path("new.safetensors");
  const set = { ...NO_SEGMENTER, "optimizer.rate": 0.01 };
  await train({ ...RUN, init: path("shared.safetensors"), treebanks: [treebank("ca", 3)], out, maxBatches: 30, set });
  const words = (await quietParser(out)).annotate(toyTreebank(20, 7)).flatMap((sentence) => sentence.words);
  expect(JSON.stringify(words)).not.toMatch(/\b(?:pt|gl)\b/);
  expect(await articleBy(out)).toMatchObject({ xpos: "ca-DET", deprel: "det:ca" });
});

test("a file of entities in which nothing is tagged is refused", async () => {
  const empty = scratch({ "none.iob2": "the\tO\ngull\tO\n" });
  const options = { ...RUN, train: toyTreebank(9), entities: empty("none.iob2"), out: empty("model.safetensors") };
  await expect(train(options)).rejects.toMatchObject({ code: "NOT_IOB" });
});
