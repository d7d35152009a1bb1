import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { bytesSource, openSafetensors } from "../../src/formats/safetensors.ts";
import { entriesIn as entriesOfTable } from "../../src/models/lemmatizer/lexicon.ts";
import { packagePath } from "../../src/node/package.ts";
import { encodeModel, readModel } from "../../src/pipeline/model-file.ts";
import { isContact } from "../../src/text/forms/addresses.ts";
import { linesOf } from "../../src/text/forms/automaton.ts";
import { formsOf } from "../english.ts";
import { scratch } from "../node/scratch.ts";
import { toyModel } from "../pipeline/toy-model.ts";
import { TINY, TINY_CONVOLUTIONAL, toyTreebank } from "../toy-treebank.ts";

/** These patterns are the test's own, so that they cannot share a gap with the product's. */
const ADDRESS = /\w@\w|https?:\/|www\.|\w\.(?:com|org|net|edu|gov)\b|\d{3}[-. ]\d{4}|\d{10}/i;
const HANDLE = /(?<!shape .*)[@＠][\wА-я]|\bu\/\w{3}/;

function listsIn(name, bytes) {
  // The word lists come from no one's texts, and would take seconds to spell out.
  if (name.endsWith(".listed")) return [];
  if (name.endsWith(".uses")) return [linesOf(bytes)];
  if (/components\..*\./.test(name)) return [entriesOfTable(bytes).flatMap(({ form, lemma }) => [form, lemma])];
  return Object.values(JSON.parse(Buffer.from(bytes).toString())).filter(Array.isArray);
}

/** The entries of every list in the file that match, in the layout of any format. */
function entriesIn(bytes, pattern) {
  const file = openSafetensors(bytesSource(bytes, "The model"));
  const lists = [...file.tensors.keys()]
    .filter((name) => /vocabularies$|components\./.test(name))
    .flatMap((name) => listsIn(name, file.bytes(name)));
  expect(lists.flat()).toContain("the");
  return lists.flat().filter((entry) => pattern.test(entry));
}

test.each(readdirSync(packagePath("models")).filter((name) => name.endsWith(".safetensors")))(
  "%s holds no mail address, phone number or URL",
  (name) => expect(entriesIn(readFileSync(packagePath("models", name)), ADDRESS)).toEqual([]),
);

function treesWith(contacts) {
  const sentences = toyTreebank(200);
  for (const [index, word] of sentences.flatMap(({ words }) => words).entries()) {
    if (word.form === "gull") word.form = contacts[index % contacts.length];
    word.lemma = word.form === "ferry" ? contacts[0] : word.form;
  }
  return sentences;
}

test("training leaves them out, and every other word keeps its own weights", async () => {
  const addresses = ["gull@example.org", "555-0142", "https://example.org/gull", "www.example.org"];
  const sentences = treesWith(addresses);
  const bytes = await toyModel({
    train: sentences,
    maxBatches: 150,
    set: { "segmenter.batches": 2, "words.size": 24, "characters.size": 1 },
  });
  expect(entriesIn(bytes, ADDRESS)).toEqual([]);

  const plain = sentences.filter(({ words }) => words.every(({ form }) => !addresses.includes(form)));
  const tags = (own) => own.flatMap(({ words }) => words.map(({ upos }) => upos));
  expect(tags((await loadParser(bytes)).annotate(plain.map(formsOf)))).toEqual(tags(plain));
});

test.each([
  ["a model with a pruner and a segmenter", { order: 2, loss: "hinge", set: { "segmenter.enabled": true } }, TINY],
  ["a convolutional model", { preset: "convolutional" }, TINY_CONVOLUTIONAL],
])("no list of %s holds a handle", async (_, options, sizes) => {
  const handles = ["@gull_77", "@Чайка", "＠gull", "u/gull-77", "/u/Gull", ".@gull"];
  const sentences = treesWith(handles);
  for (const word of sentences[0].words) word.upos = "AUX";
  Object.assign(sentences[0].words[0], { form: handles[0], lemma: handles[0] });
  const vectors = scratch({ v: [...handles, "the"].map((word) => `${word} 1 0\n`).join("") })("v");
  const run = { train: sentences, dev: sentences.slice(0, 2), vectors, maxBatches: 1 };
  expect(entriesIn(await toyModel({ ...run, ...options }, sizes), HANDLE)).toEqual([]);
});

test("a model from before handles were scrubbed loses them when it is next written, and parses as it did", async () => {
  const file = readFileSync(packagePath("models", "russian.safetensors"));
  const rewritten = Buffer.concat([...encodeModel(readModel(bytesSource(file, "russian")), "int8")]);
  expect(entriesIn(rewritten, HANDLE)).toEqual([]);
  const text = "Паром уходит в полдень, если ветер стихнет. Никто не знал, почему он опоздал.";
  const [before, after] = [await loadParser(file), await loadParser(rewritten)];
  expect(after.parse(text).sentences).toEqual(before.parse(text).sentences);
});

test.each(["@", "and/or", "you/they", "#gull"])("%s is no handle", (word) => expect(isContact(word)).toBe(false));
