// What a model learns beside its network: from plain text, and from the habits of its treebank.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadParser, parseConllu } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { bytesSource, openSafetensors } from "../../src/formats/safetensors.ts";
import { entriesIn } from "../../src/models/lemmatizer/lexicon.ts";
import { Random } from "../../src/nn/random.ts";
import { packagePath } from "../../src/node/package.ts";
import { readModel } from "../../src/pipeline/model-file.ts";
import { findIn, Stop, tableOf } from "../../src/text/forms/known-words.ts";
import { readPlainText } from "../../src/train/text/plain-text.ts";
import { formsOf, written } from "../english.ts";
import { scratch } from "../node/scratch.ts";
import { toyModel } from "../pipeline/toy-model.ts";
import { oneWordEach, TINY, toyTreebank } from "../toy-treebank.ts";

const definitionIn = (file) => readModel(bytesSource(readFileSync(file), file)).definition;
const NO_SEGMENTER = { "segmenter.enabled": false };
const trained = async (sentences, options = {}) =>
  loadParser(await toyModel({ train: sentences, dev: sentences.slice(0, 10), ...options }));
test("a rule that the treebank breaks binds its model only with strictRules", async () => {
  const sentences = toyTreebank(150);
  for (const word of sentences.flatMap(({ words }) => words)) if (word.deprel === "amod") word.deprel = "conj";
  const parser = await trained(sentences, { maxBatches: 70, set: NO_SEGMENTER });
  const [{ words }] = parser.annotate(["the old gull sees the ferry .".split(" ")]);
  expect(words[1]).toMatchObject({ head: 3, deprel: "conj" });
  const strict = await trained(sentences, { maxBatches: 70, set: { ...NO_SEGMENTER, strictRules: true } });
  const [{ words: obeying }] = strict.annotate([words.map(({ form }) => form)]);
  expect(obeying.filter(({ id, head, deprel }) => deprel === "conj" && head > id)).toEqual([]);
});

test("with strictRules, a fixed expression of an older treebank keeps its label, and says what it acts as", async () => {
  const rows = ["1 gulls _ NOUN _ Number=Plur 2 nsubj", "2 dive _ VERB _ _ 0 root", "3 at _ ADP _ _ 2 advmod"];
  const tree = [...rows, "4 once _ ADV _ _ 3 fixed"].map((row) => `${row} _ _\n`.replaceAll(" ", "\t")).join("");
  const sentences = parseConllu(`${tree}\n`.repeat(100));
  const parser = await trained(sentences, { maxBatches: 70, set: { ...NO_SEGMENTER, strictRules: true } });
  const [{ words }] = parser.annotate(["gulls dive at once".split(" ")]);
  expect(words[2]).toMatchObject({ upos: "ADP", feats: { ExtPos: "ADV" }, deprel: "advmod" });
  expect(words[3]).toMatchObject({ head: 3, deprel: "fixed" });
});

describe("plain text", () => {
  const random = new Random("prose");
  const pick = (items) => items[Math.floor(items.length * random.uniform())];
  const sentence = () => {
    const object = pick(["the harbour", "the ferry", "Zorb. Quill", "Zorb. Marsh", "Quill", "Marsh"]);
    return `${pick(["The gull", "The ferry", "A gull"])} ${pick(["sees", "passes"])} ${object} ${pick(["at the harbour", "now"])}.`;
  };
  const paragraphs = Array.from({ length: 300 }, () => [sentence(), sentence(), sentence()].join(" "));

  test.each([
    ["a paragraph a line", paragraphs.join("\n")],
    ["wrapped lines", paragraphs.map((text) => text.replace(/(.{20,}?) /g, "$1\r\n")).join("\r\n\r\n")],
  ])("with %s shows an abbreviation, but takes no short last word for one", async (_, text) => {
    const read = async function* () {
      yield text;
    };
    const { stopAfter, factsOf } = findIn(tableOf((await readPlainText(["text"], ["Blip."], read, random)).facts));
    expect(["Zorb", "now", "Blip", "never"].map(stopAfter)).toEqual([
      Stop.leadsOn,
      Stop.endsSentence,
      Stop.abbreviation,
      Stop.unknown,
    ]);
    expect(["The", "Quill"].map((word) => factsOf(word).opens)).toEqual([5, 1]);
  });

  test("teaches the segmenter an abbreviation that the treebank lacks", async () => {
    const sentences = toyTreebank(150);
    for (const { words } of sentences) words[0].form = "The";
    const path = scratch({ "text.txt": paragraphs.join("\n") });
    const set = { "segmenter.size": 16, "segmenter.batches": 100 };
    const parser = await trained(sentences, { text: path("text.txt"), maxBatches: 1, set });
    expect(
      parser.segment("The gull sees Zorb. Marsh now. The ferry passes the harbour.").sentences.map(formsOf),
    ).toEqual([
      ["The", "gull", "sees", "Zorb.", "Marsh", "now", "."],
      ["The", "ferry", "passes", "the", "harbour", "."],
    ]);
  });

  test.each([
    ["", /has no words/],
    ["1\tIt\tit\tPRON\t_\t_\t0\troot\t_\t_\n", /is a treebank/],
  ])("of %j is refused", async (content, message) => {
    await expect(toyModel({ text: scratch({ "text.txt": content })("text.txt") })).rejects.toThrow(message);
  });
});

test("in a script without spaces, wrapping changes no word or sentence, and the text still comes back", async () => {
  const hanOf = (form) =>
    form === "." ? "。" : Array.from(form.slice(0, 3), (c) => String.fromCharCode(0x4e00 + c.charCodeAt(0))).join("");
  const sentences = toyTreebank(60);
  for (const word of sentences.flatMap(({ words }) => words))
    Object.assign(word, { form: hanOf(word.form), misc: ["SpaceAfter=No"] });
  const parser = await trained(sentences, { maxBatches: 1, set: { "segmenter.size": 16, "segmenter.batches": 80 } });
  const expected = sentences.slice(0, 5).map(formsOf);
  const text = expected.flat().join("").replace(/.{7}/g, "$&\n");
  const found = parser.segment(text).sentences;
  expect(found.map(formsOf)).toEqual(expected);
  expect(await written(parseConllu(await written(found)), "text")).toBe(text);
});

test("neither resuming nor refitting forgets the text and the lexicon that it is not given again", async () => {
  const path = scratch({ text: "They glorp here. ".repeat(50), list: "went\tVERB\tgo\n" });
  const trees = oneWordEach("VERB", ["walked walk", "asked ask"]);
  const run = {
    train: trees,
    dev: trees,
    threads: 1,
    maxBatches: 3,
    out: path("a"),
    set: { ...TINY, ...NO_SEGMENTER },
  };
  const stop = new AbortController();
  const begun = train(
    { ...run, text: path("text"), lexicon: path("list") },
    { signal: stop.signal, onProgress: () => stop.abort() },
  );
  await expect(begun).rejects.toMatchObject({ name: "AbortError" });
  await train({ ...run, resume: true });
  await train({ ...run, init: path("a"), out: path("b"), set: { refit: true, ...NO_SEGMENTER } });
  for (const { knownWords, lemmatizer } of ["a", "b"].map((name) => definitionIn(path(name))))
    expect([findIn(knownWords).factsOf("glorp").frequency, entriesIn(lemmatizer.listed)]).toEqual([
      6,
      [{ form: "went", tag: "VERB", lemma: "go" }],
    ]);
});

describe("refit", () => {
  const saved = (name) => packagePath("test/released/version-1", name);
  const options = {
    init: saved("compact.safetensors"),
    train: saved("trees.conllu"),
    dev: saved("trees.conllu"),
    threads: 1,
  };

  test("brings a model of format 1 up to date, and leaves its network as it was", async () => {
    const path = scratch({ "text.txt": "The gull sees it." });
    const out = path("new.safetensors");
    await expect(train({ ...options, out, text: path("text.txt") })).rejects.toThrow(/format 1.*refit=true/);
    await train({ ...options, out, text: path("text.txt"), set: { refit: true, "segmenter.batches": 2 } });
    const [before, after] = [options.init, out].map((file) => openSafetensors(bytesSource(readFileSync(file), file)));
    const network = [...before.tensors.keys()].filter((name) => /^(?:encoder|arcs|tagger)\./.test(name));
    expect(network.length).toBeGreaterThan(5);
    for (const name of network) expect(after.floats(name)).toEqual(before.floats(name));
    expect([...after.tensors.keys()]).toEqual(expect.arrayContaining(["knownWords", "lemmatizer.speller"]));
  });

  test("keeps the sets of tags that only the silver trees showed", async () => {
    const [path, gold, silver] = [scratch(), toyTreebank(30), toyTreebank(30, 2)];
    for (const word of silver.flatMap(({ words }) => words)) if (word.form === "the") word.upos = "INTJ";
    const run = { train: gold, dev: gold, threads: 1, maxBatches: 1 };
    await train({ ...run, silver, out: path("a"), set: { ...TINY, ...NO_SEGMENTER } });
    await train({ ...run, init: path("a"), out: path("b"), set: { refit: true, ...NO_SEGMENTER } });
    const [before, after] = ["a", "b"].map((name) => definitionIn(path(name)).constraints.tagSets);
    expect(before.some((set) => set.startsWith("INTJ"))).toBe(true);
    expect(after).toEqual(before);
  });

  test("is needed for a new segmenter, since adapting keeps that of format 1 and renews only the lemmatizer", async () => {
    const out = scratch()("new.safetensors");
    await train({ ...options, train: toyTreebank(3), out, maxBatches: 1 });
    const [before, after] = [await loadParser(options.init), await loadParser(out)];
    const text = "The gull's ferry sees New York. Zorks pass.";
    expect(after.segment(text)).toEqual(before.segment(text));
    const { lemmatizer, constraints } = definitionIn(out);
    expect([lemmatizer.edits.length > 0, constraints]).toEqual([true, undefined]);
    const lines = entriesIn(lemmatizer.forms).map((entry) => Object.values(entry).join("\t"));
    expect(lines).toEqual(expect.arrayContaining(definitionIn(options.init).lemmatizer1.lexicon));
  });

  test("needs a model, and adds nothing to its network", async () => {
    const [out, set] = [scratch()("new.safetensors"), { refit: true }];
    await expect(train({ ...options, init: undefined, out, set })).rejects.toThrow(/Name it with `init`/);
    const deeper = { ...set, "encoder.taggerLayers": 1 };
    await expect(train({ ...options, out, set: deeper })).rejects.toThrow(/refit trains no network/);
  });
});

test("a starting model's tagger cannot be turned off", async () => {
  const options = {
    init: "sv",
    train: toyTreebank(9),
    out: scratch()("model.safetensors"),
    set: { "tagger.enabled": false },
  };
  await expect(train(options)).rejects.toThrow("has a tagger, which cannot be taken out");
});
