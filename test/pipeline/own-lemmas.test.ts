import { expect, test } from "vitest";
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
