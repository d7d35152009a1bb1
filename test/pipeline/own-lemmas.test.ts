import { expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { readLexicon } from "../../src/formats/word-lists.ts";
import { isLexiconFile } from "../../src/node/read-files.ts";
import { rootward } from "../cli/run.ts";
import { collect, english } from "../english.ts";
import { scratch } from "../node/scratch.ts";

const lemmasIn = (text, lexicon) => english.parse(text, { lexicon }).sentences[0].words.map(({ lemma }) => lemma);

test.each([
  ["replaces the model's lemma", "The geese flew.", [["geese", "NOUN", "gander"]], "the gander fly ."],
  ["fits only its UPOS", "The geese flew.", [["geese", "VERB", "gander"]], "the goose fly ."],
  ["fits any UPOS with _", "The geese flew.", [["flew", "_", "soar"]], "the goose soar ."],
  ["fits the word with capitals", "Dogs bark.", [["dogs", "noun", "hound"]], "hound bark ."],
  ["with capitals does not fit the word without", "They saw us.", [["US", "_", "USA"]], "they see we ."],
  ["for a token goes to its word", "We gonna win.", [["gonna", "VERB", "shall"]], "we shall to win ."],
  ["for a token goes to its first word with _", "We gonna win.", [["gonna", "_", "shall"]], "we shall to win ."],
])("an entry %s", (_, text, lexicon, expected) => expect(lemmasIn(text, lexicon).join(" ")).toBe(expected));

test("of several entries for a word, the model's own lemma stays, and otherwise the first counts", () => {
  const entries = (...lemmas) => lemmas.map((lemma) => ["geese", "NOUN", lemma]);
  expect(lemmasIn("The geese flew.", entries("gander", "goose"))[1]).toBe("goose");
  expect(lemmasIn("The geese flew.", entries("gander", "gosling"))[1]).toBe("gander");
});

test("streams, given words and the enhanced graph all have the user's lemmas", async () => {
  const lexicon = [["at", "ADP", "upon"]];
  const conllu = (await collect(english.parseToConllu(["It leaves at noon."], { lexicon }))).join("");
  expect(conllu).toContain("\tat\tupon\t");
  const [{ words }] = english.annotate(["It leaves at noon .".split(" ")], { lexicon, enhanced: true });
  expect(words[3].deps).toBe("2:obl:upon");
});

test.each([
  [[["geese", "goose", "NOUN"]], /"geese" has "goose" for its UPOS/],
  [[["geese", "goose"]], /a form, a UPOS and a lemma/],
  [[["geese", "NOUN", "a\tb"]], /a form, a UPOS and a lemma/],
])("the lexicon %j is refused", (lexicon, message) => expect(() => lemmasIn("Hi.", lexicon)).toThrow(message));

test("--lexicon takes several files, and leaves those after them as input", async () => {
  const path = scratch({
    "a.tsv": "\ufeffform\tupos\tlemma\r\ngeese\tNOUN\tgander\r\n",
    "b.tsv": "flew\t_\tsoar\n",
    "posts.tsv": "id\ttext\tstars\n1\tThe geese flew.\t5\n",
  });
  const { stdout } = await rootward(["parse", "--lexicon", ...["a.tsv", "b.tsv", "posts.tsv"].map(path)]);
  expect(stdout).toMatch(/\tgeese\tgander\t.*\n.*\tflew\tsoar\t/);
  const over = await rootward(["parse", "--lexicon", path("a.tsv"), "-o", path("a.tsv")], "Hi.");
  expect(over.status).toBe(2);
});

test("an entry fits a word with a stress mark", async () => {
  const { sentences } = (await loadParser("ru")).parse("Я читаю кни́гу.", { lexicon: [["книгу", "_", "том"]] });
  expect(sentences[0].words[2].lemma).toBe("том");
});

const entriesIn = async (text) =>
  (await collect(readLexicon([text], { file: "mine" }))).map(({ form, upos, lemma }) => `${form} ${upos} ${lemma}`);

test.each([
  ["commas", 'geese, NOUN, goose\n"1,000",NUM,"1""000"\n', ["geese NOUN goose", '1,000 NUM 1"000']],
  ["semicolons", "Lemma;Word;POS\r\n1.5;1,5;NUM\r\n", ["1,5 NUM 1.5"]],
  ["marks between tabs", '"\tPUNCT\t"\n;\tPUNCT\t,\n', ['" PUNCT "', "; PUNCT ,"]],
  ["a title above its header", "My words\t\t\n\nform\tupos\tlemma\ngeese\tNOUN\tgoose\n", ["geese NOUN goose"]],
  ["no column of UPOS", "form\tlemma\ngeese\tgoose\n", ["geese _ goose"]],
  ["an empty UPOS", "geese\t\tgoose\n", ["geese _ goose"]],
])("a lexicon may have %s", async (_, text, entries) => expect(await entriesIn(text)).toEqual(entries));

test.each([
  ["geese\tgoose\n", /mine:1: .* has 2 cells/],
  ["geese NOUN goose\nmice\tNOUN\tmouse\n", /mine:1: .* has 1 cell/],
  ["mice\tNOUN\tmouse\n1,000,000 NUM million\n", /mine:2: .* has 1 cell/],
])("the file %j is refused", (text, message) => expect(entriesIn(text)).rejects.toThrow(message));

test("a table of texts is no lexicon, even if its second column is named like a UPOS", async () => {
  const path = scratch({ "posts.tsv": "id\tpart\ttext\n1\tintro\tThe geese flew.\n" });
  expect(await isLexiconFile(path("posts.tsv"), {})).toBe(false);
});
