import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { evaluate } from "../../src/entries/evaluate.ts";
import { formatConllu, loadParser } from "../../src/entries/index.ts";
import { train, trainingSettings } from "../../src/entries/train.ts";
import { bytesSource } from "../../src/formats/safetensors.ts";
import { entriesIn } from "../../src/models/lemmatizer/lexicon.ts";
import { encodeModel, readModel } from "../../src/pipeline/model-file.ts";
import { sampleExtracts } from "../../src/train/teaching/sample.ts";
import { withProjectedVectors } from "../../src/train/teaching/student.ts";
import { rootward } from "../cli/run.ts";
import { tinyCheckpoint } from "../models/transformer/tiny-checkpoint.ts";
import { scratch } from "../node/scratch.ts";
import { toyModel } from "../pipeline/toy-model.ts";
import { NO_SEGMENTER, TINY, toyTreebank } from "../toy-treebank.ts";

/** Toy trees with lemmas, in which a harbour is a place. */
function treesOf(count, seed) {
  const trees = toyTreebank(count, seed);
  for (const word of trees.flatMap(({ words }) => words)) {
    word.form = word.form.replace("New ", "");
    word.lemma = word.upos === "NOUN" ? word.form.replace(/s$/, "") : word.form;
    if (word.lemma === "harbour") word.misc = ["NER=B-LOC"];
  }
  return trees;
}
const textOf = (trees) => trees.map(({ words }) => `${words.map(({ form }) => form).join(" ")}\n`).join("");

const [transformer, unseen] = [scratch(tinyCheckpoint(), afterAll)(), treesOf(40, 3)];
const set = { "segmenter.batches": 30, "recognizer.weight": 4, language: "eo", licence: "CC0" };
const teacherBytes = await toyModel({ train: treesOf(200, 1), transformer, maxBatches: 250, set });
const teacher = scratch({ "teacher.safetensors": teacherBytes }, afterAll)("teacher.safetensors");

function lesson(more = {}) {
  const path = scratch({ "text.txt": textOf(treesOf(300, 2)) });
  const options = { teacher, text: path("text.txt"), out: path("small.safetensors"), threads: 1, maxBatches: 20 };
  return { path, options: { ...options, ...more, set: { ...TINY, "recognizer.weight": 4, ...more.set } } };
}

test("from plain text alone, a student learns trees and entities, and needs no transformer", async () => {
  const { path, options } = lesson({ maxBatches: 250 });
  const stages = new Set();
  await train(options, { onProgress: ({ stage }) => stages.add(stage) });
  const student = await loadParser(readFileSync(options.out));
  expect(student.info.model).toMatchObject({
    order: 2,
    transformer: null,
    licence: "CC0",
    settings: { language: "eo" },
    data: { train: [], teacher: "teacher.safetensors", text: ["text.txt"], init: null },
  });
  expect((await rootward(["info", options.out])).stdout).toMatch(/^Trained on +no gold trees/m);
  expect(evaluate(unseen, student.annotate(unseen)).metrics.LAS.f1).toBeGreaterThan(80);
  const [{ words, entities }] = student.parse("the gulls sees the harbour .", { entities: true }).sentences;
  expect([words[1].lemma, entities.map(({ text }) => text)]).toEqual(["gull", ["harbour"]]);
  expect(readModel(bytesSource(readFileSync(options.out), "")).definition.vectors).toMatchObject({ size: 8 });
  expect([...stages]).toEqual(["labelling", "parser"]);
  expect(readdirSync(path("small.lesson")).filter((name) => !/\.(?:conllu\.gz|log\.jsonl)$/.test(name))).toEqual([]);
});

test("a run that is stopped in either part ends as an unbroken one, and labels nothing twice", async () => {
  const [whole, broken] = [lesson({ maxBatches: 60 }), lesson({ maxBatches: 60 })];
  await train(whole.options);
  const stages = [];
  for (const stopsAt of [10, 2]) {
    const stop = new AbortController();
    function onProgress({ stage, batches }) {
      stages.push(stage);
      if (batches === stopsAt) stop.abort(new Error("Stopped."));
    }
    await expect(train({ ...broken.options, resume: true }, { signal: stop.signal, onProgress })).rejects.toThrow(
      "Stopped.",
    );
    await expect(train(broken.options)).rejects.toMatchObject({ code: "CHECKPOINT_EXISTS" });
    expect(existsSync(broken.options.out)).toBe(false);
  }
  await train({ ...broken.options, resume: true });
  expect(stages.filter((stage) => stage === "labelling")).toHaveLength(1);
  expect(readFileSync(broken.options.out).equals(readFileSync(whole.options.out))).toBe(true);
});

test("with gold trees in another encoding and a lexicon, a student learns its own lemmatizer", async () => {
  const given = scratch({
    "gold.conllu": Buffer.from(treesOf(30, 4).map(formatConllu).join(""), "latin1"),
    "text.txt": Buffer.from(textOf(treesOf(100, 2)), "latin1"),
    "forms.tsv": "geese\tNOUN\tgoose\n",
  });
  const files = { train: given("gold.conllu"), text: given("text.txt"), lexicon: given("forms.tsv") };
  const { options } = lesson({ ...files, encoding: "latin1", set: { "segmenter.batches": 5, "words.minCount": 1 } });
  await train(options);
  const { definition, provenance } = readModel(bytesSource(readFileSync(options.out), ""));
  expect(provenance.data).toMatchObject({ train: ["gold.conllu"], lexicon: ["forms.tsv"], silver: [] });
  expect(definition.encoder.words.filter((word) => word.startsWith("caf")).sort()).toEqual(["café", "cafés"]);
});

test("projected vectors give the same confidences in a smaller file", async () => {
  const rows = ["ferry", "gull", "the"].map(
    (word, row) => `${word} ${Array.from({ length: 30 }, (_, at) => Math.sin(at * row + 1)).join(" ")}\n`,
  );
  const bytes = await toyModel({ vectors: scratch({ "v.vec": rows.join("") })("v.vec"), set: NO_SEGMENTER });
  const projected = Buffer.concat([...encodeModel(withProjectedVectors(readModel(bytesSource(bytes, ""))), "fp32")]);
  const confidenceOf = async (model) =>
    (await loadParser(model, { precision: "fp32" })).annotate(unseen, { confidence: true })[0].confidence;
  expect(await confidenceOf(projected)).toBeCloseTo(await confidenceOf(bytes), 4);
  expect(projected.length).toBeLessThan(bytes.length);
});

test("a sample favours a small file, has no paragraph twice, and keeps its extracts as it grows", async () => {
  const lines = (name, count) => Array.from({ length: count }, (_, at) => `${name} ${"x".repeat(500)}${at}\n`).join("");
  const texts = { big: lines("big", 16_000), few: lines("few", 1000), again: lines("few", 20), new: lines("new", 9) };
  async function* read(file) {
    yield texts[file];
  }
  const files = ["big", "few", "again"];
  const [short, long] = await Promise.all([500_000, 1_700_000].map((length) => sampleExtracts(files, read, length)));
  expect(long.slice(0, 4)).toEqual(short.slice(0, 4));
  expect(await sampleExtracts([...files, "new"], read, 1_700_000)).toEqual(expect.arrayContaining(long));
  const paragraphs = long.flatMap(({ text }) => text.split("\n"));
  expect(new Set(paragraphs).size).toBe(paragraphs.length);
  // The larger file is sixteen times the size, and so has four times the share.
  expect(long.filter(({ file }) => file === "few").length / long.length).toBeCloseTo(0.2, 1);
});

test("a short file of text is read more often, and the teacher's lemmas can be left out", async () => {
  const given = scratch({
    "gold.conllu": treesOf(30, 4).map(formatConllu).join(""),
    "long.txt": textOf(treesOf(900, 2)),
    "short.txt": "the zebras sees the harbour .\n",
    "forms.tsv": "geese\tNOUN\tgoose\n",
  });
  const files = {
    train: given("gold.conllu"),
    text: [given("long.txt"), given("short.txt")],
    lexicon: given("forms.tsv"),
  };
  const { options } = lesson({
    ...files,
    set: { "segmenter.batches": 5, "words.minCount": 4, "silver.lemmas": false },
  });
  await train(options);
  const { encoder, lemmatizer } = readModel(bytesSource(readFileSync(options.out), "")).definition;
  expect(encoder.words).toContain("zebras");
  expect(entriesIn(lemmatizer.forms).map(({ form }) => form)).not.toContain("zebras");
});

test("a finished first part is not taken for that of other text", async () => {
  const { path, options } = lesson();
  const stop = new AbortController();
  const onNotice = (notice) => /now learns the second/.test(notice) && stop.abort(new Error("Stopped."));
  await expect(train(options, { signal: stop.signal, onNotice })).rejects.toThrow("Stopped.");
  writeFileSync(path("text.txt"), textOf(treesOf(300, 5)));
  await expect(train({ ...options, resume: true })).rejects.toThrow(/first.safetensors was made from other text/);
});

test("a finished first part is taken only for that of the same gold sentences", async () => {
  const given = scratch(
    Object.fromEntries([4, 5].map((seed) => [`${seed}.conllu`, treesOf(30, seed).map(formatConllu).join("")])),
  );
  const { options } = lesson({ train: given("4.conllu"), set: { "segmenter.enabled": false } });
  const stop = new AbortController();
  const onNotice = (notice) => /now learns the second/.test(notice) && stop.abort(new Error("Stopped."));
  await expect(train(options, { signal: stop.signal, onNotice })).rejects.toThrow("Stopped.");
  for (const other of [given("5.conllu"), undefined])
    await expect(train({ ...options, train: other, resume: true })).rejects.toThrow(/other text or gold sentences/);
  await train({ ...options, resume: true });
  expect((await loadParser(readFileSync(options.out))).info.model.data.train).toEqual(["4.conllu"]);
});

test("a small file goes before many large ones, and files that are left out are named", async () => {
  const texts = { "a.txt": textOf(treesOf(200, 5)), "b.txt": textOf(treesOf(300, 6)), "c.txt": textOf(treesOf(9, 7)) };
  const [text, notices] = [Object.keys(texts).map((name) => scratch(texts)(name)), []];
  const { options } = lesson({ text, set: { "silver.taughtWords": 500, "segmenter.enabled": false } });
  await train(options, { onNotice: (notice) => notices.push(notice) });
  expect(notices.join("\n")).toMatch(/before it reached 1 file, such as .*b\.txt/);
  expect(readModel(bytesSource(readFileSync(options.out), "")).definition.segmenter).toBeUndefined();
});

const faulty = scratch({ "cycle.conllu": "1\ta\t_\tX\t_\t_\t1\tdep\t_\t_\n\n", "words.tsv": "geese\n" }, afterAll);

test.each([
  [{ train: faulty("cycle.conllu") }, /cycle.conllu/],
  [{ dev: faulty("cycle.conllu") }, /cycle.conllu/],
  [{ lexicon: faulty("words.tsv") }, /words.tsv/],
  [{ text: undefined }, /needs plain text/],
  [{ init: "en" }, /Leave out `init`/],
  [{ preset: "accurate" }, /Leave out `preset`/],
  [{ teacher: "de" }, /large model of de\. Add `large`/],
  [{ out: teacher }, /is the model of `teacher`/],
])("%j is refused before any work", async (more, message) => {
  const { path, options } = lesson(more);
  await expect(train(options)).rejects.toThrow(message);
  expect([readdirSync(path()), statSync(teacher).size]).toEqual([["text.txt"], teacherBytes.length]);
});

test("the settings of a student can be printed", async () => {
  expect(await trainingSettings({ teacher })).toMatchObject({ order: 2, storage: "int8", language: "eo" });
});
