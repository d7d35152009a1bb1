import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import { formatConllu, loadParser } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { bytesSource } from "../../src/formats/safetensors.ts";
import { collectRules } from "../../src/models/constraints/data.ts";
import { entriesIn } from "../../src/models/lemmatizer/lexicon.ts";
import { readModel } from "../../src/pipeline/model-file.ts";
import { tagSetsOf } from "../../src/train/data/tag-sets.ts";
import { deferLemmas, goldSourcesOf, tempered } from "../../src/train/data/treebanks.ts";
import { checkpointPath } from "../../src/train/run/files.ts";
import { rootward } from "../cli/run.ts";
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
    maxBatches: 130,
    set: { ...TINY, ...NO_SEGMENTER, ...set },
  });
  const [{ words }] = (await loadParser(out)).annotate(["the gull sees the ferry .".split(" ")]);
  return { result, article: words[0] };
}

test("a model answers in the first treebank's way, and learns the other's beside it", async () => {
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

test("files are one treebank, whatever their names and number, unless each has its own dev file", () => {
  const files = ["art", "bio", "court", "essay", "news", "vlog"].map((name) => `gum/${name}.conllu`);
  for (const train of [files, files.slice(0, 2)])
    expect(goldSourcesOf({ train, dev: "dev" })).toEqual([{ name: "1", train, dev: "dev" }]);
  expect(goldSourcesOf({ train: ["gsd", "pud"], dev: ["a", "b"] })).toEqual([
    { name: "1", train: ["gsd"], dev: "a" },
    { name: "2", train: ["pud"], dev: "b" },
  ]);
});

const BRIEF = { threads: 1, maxBatches: 1, set: { ...TINY, ...NO_SEGMENTER } };
const modelIn = (file) => readModel(bytesSource(readFileSync(file), file));
const inLanguage = (lemma) => treebank(5, 2, (word) => Object.assign(word, { form: `${lemma}x`, lemma }));

test("named treebanks stay apart however small, and one in another language lends no lemmas", async () => {
  const path = scratch({ a: treebank(9, 1, ours), b: inLanguage("near"), c: inLanguage("far"), d: toyConllu(3) });
  const treebanks = [
    { name: "main", language: "pt", train: path("a"), dev: path("a") },
    { name: "news", train: path("b"), dev: path("b") },
    { name: "galician", language: "gl", weight: 0.5, train: path("c") },
    { name: "news", train: path("d") },
  ];
  const { otherDev } = await train({ ...BRIEF, treebanks, out: path("m") });
  const { definition, provenance } = modelIn(path("m"));
  expect([definition.encoder.treebanks, provenance.trainingSettings.language, Object.keys(otherDev)]).toEqual([
    ["news", "galician"],
    "pt",
    [path("b")],
  ]);
  expect(
    ["near", "far"].map((lemma) => entriesIn(definition.lemmatizer.forms).some((entry) => entry.lemma === lemma)),
  ).toEqual([true, false]);

  await train({
    ...BRIEF,
    init: path("m"),
    treebanks: [treebanks[0], { name: "web", train: path("d") }, treebanks[2]],
    out: path("n"),
  });
  expect(modelIn(path("n")).definition.encoder.treebanks).toEqual(["news", "galician", "web"]);
});

test("a weight multiplies a treebank's share, and leaves no sentence out for good", () => {
  const examples = Array.from({ length: 30 }, (_, at) => ({
    forms: ["a"],
    treebank: at % 3,
    weight: [1, 3, 0.5][at % 3],
  }));
  const seen = [1, 2].flatMap((epoch) => tempered(examples, 2, epoch));
  expect([0, 1, 2].map((own) => seen.filter(({ treebank }) => treebank === own).length)).toEqual([20, 60, 10]);
  expect(new Set(seen).size).toBe(30);
});

test("the command takes named treebanks, and a silver one counts as often as its weight says", async () => {
  const path = scratch({ a: toyConllu(9), b: toyConllu(4, 2), c: JSON.stringify(BRIEF.set) });
  const command = [
    "train",
    "--out",
    path("m"),
    "--config",
    path("c"),
    "--max-batches",
    "1",
    "--threads",
    "1",
    "--treebanks",
  ];
  const { stderr } = await rootward([
    ...command,
    "name=gsd",
    "language=de",
    path("a"),
    "--treebanks",
    "name=lesson",
    "silver=true",
    "weight=3",
    path("b"),
  ]);
  expect(stderr).toContain(`${3 * toyTreebank(4, 2).flatMap(({ words }) => words).length} silver words`);
  expect((await rootward(["info", path("m")])).stdout).toMatch(/gsd \(de\), weight 1\n.*lesson, weight 3/);
  expect((await rootward([...command, path("a")])).stderr).toContain("Begin each treebank with name=");
});

test.each([
  [1, 25],
  [2, 50],
  [1000, 100],
])("at temperature %i, a treebank of 25 sentences beside one of 100 gives an epoch %i", (temperature, expected) => {
  const examples = Array.from({ length: 125 }, (_, at) => ({ forms: ["a"], treebank: at < 25 ? undefined : 0 }));
  const epoch = tempered(examples, temperature, 1);
  expect([epoch.length - 100, new Set(epoch).size]).toEqual([expected, 125]);
});

test("the user is told that files were joined, and is promised nothing that the parser cannot keep", async () => {
  const path = scratch({ gsd: toyConllu(9), pud: toyConllu(9, 2) });
  async function firstNotice(options) {
    const notices = [];
    await train(
      { ...BRIEF, train: [path("gsd"), path("pud")], out: path("m"), ...options },
      { onNotice: (own) => notices.push(own) },
    );
    return notices[0];
  }
  const dev = [path("gsd"), path("pud")];
  expect(await firstNotice({})).toContain("2 files are read as one treebank");
  expect(await firstNotice({ dev })).toMatch(/will annotate as .*gsd does/);
  expect(await firstNotice({ dev, preset: "convolutional", set: NO_SEGMENTER })).toContain("cannot tell them apart");
});

test.each([
  ["goes on with the treebanks that the names of its files made", ["a-1", "a-2", "b"], (bytes) => bytes],
  // Spaces take the settings' place, so that the file's header keeps its length.
  [
    "from before treebanks were told apart goes on pooled",
    ["a-1", "a-2", "b"],
    (bytes) => bytes.replace(/\\"treebanks\\":\{.*?\},/, (own) => " ".repeat(own.length)),
  ],
])("a checkpoint of format 2 %s", async (title, names, change) => {
  const path = scratch(Object.fromEntries(names.map((name, seed) => [name, treebank(20, seed + 1, ours)])));
  const [files, out] = [names.map((name) => path(name)), path("model.safetensors")];
  const options = { ...BRIEF, train: files, out, maxBatches: 4 };
  const apart = title.includes("pooled")
    ? {}
    : { train: files.slice(0, 2), treebanks: [{ name: "2", train: files[2] }] };
  async function interrupted(own) {
    const stop = new AbortController();
    await expect(train(own, { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toMatchObject({
      name: "AbortError",
    });
  }
  await interrupted({ ...options, ...apart });
  const older = readFileSync(checkpointPath(out), "latin1").replace('"formatVersion":"3"', '"formatVersion":"2"');
  writeFileSync(checkpointPath(out), change(older), "latin1");
  // The first resume writes the checkpoint in format 3, which must remember the same.
  await interrupted({ ...options, resume: true });
  expect(await train({ ...options, resume: true })).toMatchObject({ batches: 4 });
});

test("an auxiliary that only a further treebank has may still be one", () => {
  const withAuxiliary = (lemma) =>
    Array(3).fill({ ...example(`${lemma}/AUX/2/aux go/VERB/0/root`), lemmas: [lemma, "go"] });
  expect(
    collectRules([...withAuxiliary("will"), ...withAuxiliary("would").map((own) => ({ ...own, treebank: 0 }))], false)
      .auxiliaries,
  ).toEqual(["will", "would"]);
});

test("a further treebank lends no lemmas of a tag that it writes in another way", () => {
  const exampleOf = (forms, lemmaOf, treebank) => ({
    forms,
    upos: forms.map((form) => (/^[A-Z]/.test(form) ? "PROPN" : "NOUN")),
    lemmas: forms.map(lemmaOf),
    treebank,
  });
  const common = ["Oslo", "Riga", "Bern", "boats", "piers"];
  const singular = (form) => form.replace(/s$/, "");
  const others = [singular, (form) => singular(form).toLowerCase()].map((lemmaOf, treebank) =>
    exampleOf([...common, "Turku", "gulls"], lemmaOf, treebank),
  );
  deferLemmas([exampleOf(common, singular)], others);
  expect(others.map(({ lemmas }) => lemmas.filter(Boolean))).toEqual([["Turku", "gull"], ["gull"]]);
});

test("a later part of a treebank may have words alone, but a treebank may not", async () => {
  const words = [sentenceOf(["the", "gull", "sees", "."])];
  const run = (name) =>
    train({
      treebanks: [
        { name: "ours", train: toyTreebank(30) },
        { name, train: words },
      ],
      out: scratch()("model.safetensors"),
      threads: 1,
      maxBatches: 1,
      set: { ...TINY, ...NO_SEGMENTER },
    });
  expect((await run("ours")).batches).toBe(1);
  await expect(run("theirs")).rejects.toMatchObject({ code: "NO_TREES" });
});

test("a further treebank lends the sets of tags that the first would have had", () => {
  const tagged = (sets, more) => {
    const [upos, xpos, feats] = [0, 1, 2].map((column) => sets.map((set) => set.split(" ")[column]));
    return { forms: sets.map(() => "."), upos, xpos, feats, ...more };
  };
  const first = tagged(["VERB V3 Number=Sing|Person=3", "VERB V1 Number=Plur|Person=1", "PRON P Person=2"]);
  const lentBy = (sets, more) => tagSetsOf([first, tagged(sets, { treebank: 0, ...more })], {}).slice(3);
  const second = "Number=Sing|Person=2";
  expect(lentBy([`VERB verb ${second}`])).toEqual([`VERB\tV3\t${second}`]);
  const sameScheme = ["VERB V3 Number=Sing|Person=3", "PRON P Person=2", `VERB V2 ${second}`];
  expect(lentBy(sameScheme)).toEqual([`VERB\tV2\t${second}`]);
  expect(lentBy([`VERB verb ${second}`], { language: "eo" })).toEqual([]);
  expect(lentBy(["VERB verb Number=Dual|Person=3", "VERB verb Person=2", `NOUN noun ${second}`])).toEqual([]);
});
