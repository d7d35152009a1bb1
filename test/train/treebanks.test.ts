import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { formatConllu, loadParser } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { collectRules } from "../../src/models/rules/collect.ts";
import { noticesOf, sourcesOf, tempered } from "../../src/train/data/treebanks.ts";
import { checkpointPath } from "../../src/train/run/files.ts";
import { example } from "../models/examples.ts";
import { scratch } from "../node/scratch.ts";
import { NO_SEGMENTER, TINY, toyConllu, toyTreebank } from "../toy-treebank.ts";

function treebank(count, seed, change) {
  const sentences = toyTreebank(count, seed);
  for (const word of sentences.flatMap(({ words }) => words)) change(word);
  return sentences.map(formatConllu).join("");
}
const ours = (word) => Object.assign(word, { xpos: word.upos.toLowerCase(), lemma: word.form });
/** The larger treebank has no XPOS, other lemmas, and another label for articles. */
const theirs = (word) =>
  Object.assign(word, { lemma: `${word.form}_`, deprel: word.deprel === "det" ? "article" : word.deprel });

async function trained(set) {
  const path = scratch({
    "ours.conllu": treebank(30, 1, ours),
    "theirs.conllu": treebank(300, 2, theirs),
    "our-dev.conllu": treebank(20, 3, ours),
    "their-dev.conllu": treebank(20, 4, theirs),
  });
  const [files, dev] = [["ours", "theirs"], set["treebanks.pooled"] ? ["their-dev"] : ["our-dev", "their-dev"]].map(
    (names) => names.map((name) => path(`${name}.conllu`)),
  );
  const out = path("model.safetensors");
  const result = await train({
    train: files,
    dev,
    out,
    threads: 1,
    maxBatches: 200,
    set: { ...TINY, ...NO_SEGMENTER, ...set },
  });
  const [{ words }] = (await loadParser(out)).annotate(["the gull sees the ferry .".split(" ")]);
  return { result, article: words[0] };
}

test("a model answers in the first treebank's conventions, and learns the other's beside them", async () => {
  const { result, article } = await trained({});
  expect(article).toMatchObject({ deprel: "det", xpos: "det", lemma: "the" });
  const [other] = Object.values(result.otherDev);
  expect(Math.min(result.dev.LAS, result.dev.XPOS, other.LAS)).toBeGreaterThan(90);
  expect(other.XPOS).toBeUndefined();
});

test("pooled, the larger treebank outvotes the first", async () => {
  const { article } = await trained({ "treebanks.pooled": true });
  expect(article).toMatchObject({ deprel: "article", xpos: null, lemma: "the_" });
});

test("numbered and lettered files are parts of one treebank, and dev files go to the treebanks in turn", () => {
  const sources = (files, dev?) => sourcesOf({ train: files, dev }, { treebanks: { pooled: false } });
  expect(sources(["ru/train-a.conllu", "uk/train.conllu.gz", "ru/train-b.conllu"], "dev")).toEqual([
    { train: ["ru/train-a.conllu", "ru/train-b.conllu"], dev: "dev" },
    { train: ["uk/train.conllu.gz"], dev: undefined },
  ]);
  expect(sources(["batch9.conllu", "batch10.conllu"])).toHaveLength(1);
  expect(sources(["train-a.conllup", "train-b.jsonl.gz"])).toHaveLength(1);
  expect(sources(["train.conllu", "train-pud.conllu"])).toHaveLength(2);
  expect(() => sources(["one", "two"], ["a", "b", "c"])).toThrow("3 dev files for 2 treebanks");
});

test.each([
  [1, 25],
  [2, 50],
  [1000, 100],
])("at temperature %i, a treebank of 25 sentences beside one of 100 gives an epoch %i", (temperature, expected) => {
  const examples = Array.from({ length: 125 }, (_, at) => ({ forms: ["a"], treebank: at < 25 ? undefined : 0 }));
  const epoch = tempered(examples, temperature);
  expect([epoch.length - 100, new Set(epoch).size]).toEqual([expected, 125]);
});

test("the user is told which files were joined, and is promised no conventions that the parser cannot keep", () => {
  const settings = { treebanks: { pooled: false } };
  const notices = (files, followsFirst) => noticesOf(sourcesOf({ train: files }, settings), settings, followsFirst);
  expect(notices(["only.conllu"], true)).toEqual([]);
  expect(notices(["bank1.conllu", "bank2.conllu"], true)).toEqual([expect.stringContaining("parts of one treebank")]);
  expect(notices(["gsd", "pud"], true)).toEqual([expect.stringContaining("in the conventions of gsd.")]);
  expect(notices(["gsd", "pud"], false)).toEqual([expect.stringContaining("cannot tell them apart")]);
});

test("a checkpoint from before treebanks were told apart goes on with its files pooled", async () => {
  const path = scratch({ "ours.conllu": treebank(10, 1, ours), "theirs.conllu": treebank(10, 2, theirs) });
  const [files, out] = [[path("ours.conllu"), path("theirs.conllu")], path("model.safetensors")];
  const options = { train: files, out, threads: 1, maxBatches: 4, set: { ...TINY, ...NO_SEGMENTER } };
  const stop = new AbortController();
  const pooled = { ...options, set: { ...options.set, "treebanks.pooled": true } };
  await expect(train(pooled, { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow();
  // Spaces take the settings' place, so that the file's header keeps its length.
  const bytes = readFileSync(checkpointPath(out), "latin1");
  const older = bytes.replace(/\\"treebanks\\":\{.*?\},/, (settings) => " ".repeat(settings.length));
  expect(older).not.toBe(bytes);
  writeFileSync(checkpointPath(out), older, "latin1");
  expect(await train({ ...options, resume: true })).toMatchObject({ batches: 4 });
});

test("many documents in a folder, or files of a few sentences, are still one treebank", async () => {
  const documents = ["art", "bio", "court", "essay", "news", "vlog"].map((name) => `gum/${name}.conllu`);
  expect(sourcesOf({ train: [...documents, "ewt/train.conllu"] }, { treebanks: {} }).map(({ train }) => train)).toEqual(
    [documents, ["ewt/train.conllu"]],
  );

  const path = scratch({
    "tiny.conllu": treebank(1, 1, ours),
    "empty.conllu": "",
    "large.conllu": treebank(40, 2, ours),
  });
  const [files, notices] = [["tiny", "empty", "large"].map((name) => path(`${name}.conllu`)), []];
  const options = {
    train: files,
    out: path("model.safetensors"),
    threads: 1,
    maxBatches: 1,
    set: { ...TINY, ...NO_SEGMENTER },
  };
  await train(options, { onNotice: (notice) => notices.push(notice) });
  expect(notices.join()).toMatch(/3 training sentences will be held out.* on 38 sentences/);
});

test("an auxiliary that only a further treebank has may still be one", () => {
  const withAuxiliary = (lemma) =>
    Array(3).fill({ ...example(`${lemma}/AUX/2/aux go/VERB/0/root`), lemmas: [lemma, "go"] });
  expect(collectRules(withAuxiliary("will"), undefined, false, withAuxiliary("would")).auxiliaries).toEqual([
    "will",
    "would",
  ]);
});

test("a file that is too small to be a treebank is named as the reason for pooling", async () => {
  const path = scratch({ gsd: toyConllu(30), pud: toyConllu(30, 2), tiny: toyConllu(5, 3) });
  const notices = [];
  const options = { out: path("model.safetensors"), maxBatches: 1, threads: 1, set: { ...TINY, ...NO_SEGMENTER } };
  await train(
    { ...options, train: ["gsd", "pud", "tiny"].map((name) => path(name)) },
    { onNotice: (own) => notices.push(own) },
  );
  expect(notices[0]).toMatch(/tiny has fewer than 20 trees/);
});
