// Named entities in every kind of output, from a toy model in which a harbour is a place and "old Corp" a firm.
import { afterAll, expect, test } from "vitest";
import { decodeSentences, enhance, formatConllu, loadParser, parseConllu } from "../../src/entries/index.ts";
import { rootward } from "../cli/run.ts";
import { collect, written } from "../english.ts";
import { scratch } from "../node/scratch.ts";
import { toyTreebank } from "../toy-treebank.ts";
import { toyModel } from "./toy-model.ts";

const TAGS = { harbour: "B-LOC", old: "B-ORG", Corp: "I-ORG" };
const trees = toyTreebank(200);
for (const { words } of trees)
  for (const [at, word] of words.entries()) if (words[at - 1]?.form === "old") word.form = "Corp";
const iob = trees
  .map(({ words }) =>
    words.map(({ form }) => `${form}\t${(Object.hasOwn(TAGS, form) && TAGS[form]) || "O"}\n`).join(""),
  )
  .join("\n");
const set = { "segmenter.enabled": true, "segmenter.batches": 30, "recognizer.weight": 4 };
const bytes = await toyModel({ train: trees, entities: scratch({ iob }, afterAll)("iob"), maxBatches: 200, set });
const [parser, model] = [await loadParser(bytes), scratch({ bytes }, afterAll)("bytes")];

const TEXT = "the old\nCorp passes the harbour .";
const summaryOf = ({ entities }) => entities.map(({ type, text }) => `${type} ${text}`);
const EXPECTED = ["ORG old Corp", "LOC harbour"];

test("an entity has its type, the sentence's own words, its text and its offsets", () => {
  const [sentence] = parser.parse(TEXT, { entities: true }).sentences;
  const { words, entities } = sentence;
  expect(entities).toEqual([
    { type: "ORG", words: words.slice(1, 3), text: "old Corp", start: 4, end: 12 },
    { type: "LOC", words: [words[5]], text: "harbour", start: 24, end: 31 },
  ]);
  const enhanced = enhance(sentence);
  for (const own of [sentence, enhanced]) expect(own.entities[1].words[0]).toBe(own.words[5]);
  expect(words.flatMap(({ misc }) => misc.filter((entry) => entry.startsWith("NER")))).toEqual([
    "NER=B-ORG",
    "NER=I-ORG",
    "NER=B-LOC",
  ]);
});

test("a sentence has the list only when asked, and then even if it is empty", () => {
  const entitiesIn = (text, options?) => parser.parse(text, options).sentences[0].entities;
  expect([entitiesIn(TEXT), entitiesIn("the gull sees the gull .", { entities: true })]).toEqual([undefined, []]);
});

test("CoNLL-U is the same by either way of writing it, and it and JSON Lines read back with their entities", async () => {
  const { sentences } = parser.parse(TEXT, { entities: true });
  const conllu = (await collect(parser.parseToConllu([TEXT], { entities: true }))).join("");
  expect(conllu).toBe(sentences.map(formatConllu).join(""));
  const jsonl = await written(parseConllu(conllu), "jsonl");
  expect(summaryOf(JSON.parse(jsonl))).toEqual(EXPECTED);
  const [read] = await collect(decodeSentences(jsonl, { format: "jsonl" }));
  expect(read.entities[1].words[0]).toBe(read.words[5]);
});

test("a new parse replaces the entities that a sentence has only if it is asked for entities", () => {
  const [given] = parser.parse(TEXT).sentences;
  given.words[0].misc.push("ner=S-PER");
  const [kept, replaced] = [{}, { entities: true }].map((options) => summaryOf(parser.annotate([given], options)[0]));
  expect([kept, replaced]).toEqual([["PER the"], EXPECTED]);
});

test("a table gets a column for them, and a search of raw text finds them", async () => {
  const table = await rootward(["parse", "--model", model, "--entities", "--to", "tsv"], TEXT);
  const column = table.stdout.split(/\r?\n/).map((row) => row.split("\t").at(-1));
  expect(column.slice(0, 8)).toEqual(["ner", "O", "B-ORG", "I-ORG", "O", "O", "B-LOC", "O"]);
  const trees = await rootward(["parse", "--model", model, "--entities"], TEXT);
  expect((await rootward(["convert", "--entities", "--to", "tsv"], trees.stdout)).stdout).toBe(table.stdout);
  const counts = await rootward(["search", "{ner:LOC}", "--model", model, "--count-by", "form"], TEXT);
  expect(counts.stdout).toMatch(/harbour\t1/);
});

test.each([
  ["tree", /old .* ╮ ORG\n.*Corp .* ╯\n.*passes .*\w\n.*\n.*harbour .* ─ LOC\n/],
  ["svg", /class="entity".*>ORG<.*\n.*class="entity".*>LOC</],
  ["latex", /B-\{\}ORG.*I-\{\}ORG.*B-\{\}LOC/],
])("a drawing as %s shows them", async (format, pattern) => {
  expect((await rootward(["parse", "--model", model, "--entities", "--to", format], TEXT)).stdout).toMatch(pattern);
});

test("a model without a recognizer says so", async () => {
  const plain = await loadParser(await toyModel({ maxBatches: 1, set: { "segmenter.batches": 1 } }));
  expect(() => plain.parse("Hi.", { entities: true })).toThrow(/finds no named entities/);
});
