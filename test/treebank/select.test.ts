import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import { parseConllu } from "../../src/entries/index.ts";
import { selectSentences } from "../../src/entries/treebank.ts";
import { mostWorthCorrecting } from "../../src/treebank/select.ts";
import { rootward } from "../cli/run.ts";
import { scratch } from "../node/scratch.ts";

function parsed(text, confidence, deprel = "dep") {
  const sentence = sentenceOf(text.split(" "));
  for (const word of sentence.words)
    Object.assign(word, { head: 0, deprel, confidence: { head: confidence, deprel: 1 } });
  return sentence;
}
const chosen = async (sentences, count) => (await mostWorthCorrecting(sentences, count)).map(({ text }) => text);

test("doubt comes first, fragments last, and marks and repeats never", async () => {
  const sentences = [
    parsed("»", 0),
    parsed("Chapter One", 0),
    parsed("this one is quite sure", 0.99),
    parsed("that has 2 doubtful words", 0.5),
    parsed("That has 35 doubtful words !", 0.5),
  ];
  expect(await chosen(sentences, 9)).toEqual(["that has 2 doubtful words", "this one is quite sure", "Chapter One"]);
});

test("a second sentence with the same lessons gives way to a different one", async () => {
  const sentences = [parsed("a b c d e", 0.1), parsed("e d c b a", 0.11), parsed("f g h i j", 0.2, "obj")];
  const others = [parsed("j i h g f", 0.2, "obj")];
  expect(await chosen([...sentences, ...others], 2)).toEqual(["a b c d e", "f g h i j"]);
});

test("the best survive in a text that is longer than the shortlist", async () => {
  const spelt = (number) => String(number).replace(/\d/g, (digit) => "abcdefghij"[digit]);
  const sentences = Array.from({ length: 11_000 }, (_, at) =>
    parsed(`it is number ${spelt(at)}`, at === 7 ? 0.2 : 0.9),
  );
  expect(await chosen(sentences, 1)).toEqual(["it is number h"]);
});

test.each([0, 1.5, undefined])("a count of %s is refused", async (count) => {
  await expect(selectSentences(["It rains."], { count })).rejects.toThrow(/The option count/);
});

test("the command writes sound trees, leaves out what is done, and spares its input", async () => {
  const path = scratch({ "a.txt": "The old man the boats.\n\n»\n\nShe sold the boat. Time flies like an arrow.\n" });
  expect((await rootward(["select", path("a.txt"), "--count", "2", "-o", path("first.conllu")])).status).toBe(0);
  const first = parseConllu(readFileSync(path("first.conllu"), "utf8"));
  expect((await rootward(["check", path("first.conllu")])).stdout).toBe("Found 0 faults in 2 sentences.\n");

  const { stdout, stderr } = await rootward([
    "select",
    path("a.txt"),
    "--count",
    "2",
    "--exclude",
    path("first.conllu"),
  ]);
  expect(stderr).toContain("only 1 different sentence");
  expect(new Set([...first, ...parseConllu(stdout)].map(({ text }) => text)).size).toBe(3);
  expect((await rootward(["select", path("a.txt"), "--count", "1", "-o", path("a.txt")])).status).toBe(2);
});

test("the command splits text as it is told to, and says when nothing is left", async () => {
  const path = scratch({ "a.txt": "We met Qrt. Smith at gate A/7 today.\n", "short.txt": "Qrt.\n" });
  const splitting = ["--abbreviations", path("short.txt"), "--protect", "A/\\d", path("a.txt")];
  await rootward(["select", "--count", "5", "-o", path("a.conllu"), ...splitting]);
  const [{ words }] = parseConllu(readFileSync(path("a.conllu"), "utf8"));
  expect(words.map(({ form }) => form).join(" ")).toBe("We met Qrt. Smith at gate A/7 today .");
  expect((await rootward(["select", "--count", "5", "--exclude", path("a.conllu"), ...splitting])).stderr).toContain(
    "no new sentence",
  );
});
