// The tutorial's commands, in order. The toy grammar is the new language, and its gold trees are the corrections.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { withIdAndText } from "../../src/document/metadata.ts";
import { formatConllu, parseConllu } from "../../src/entries/index.ts";
import { blocksOf, project } from "../manual.ts";
import { TINY, toyTreebank } from "../toy-treebank.ts";

const CORRECTIONS = { "dev-draft": "dev", "draft-1": "trees-1", "draft-2": "trees-2" };
const withoutSpaces = (text) => text.replace(/\s/g, "").toLowerCase();

test("the tutorial leads from raw text to a parser", { timeout: 300_000 }, () => {
  const gold = toyTreebank(600).map((sentence, index) => {
    sentence.words[0].form = "The";
    sentence.words.at(-2).misc = ["SpaceAfter=No"];
    return withIdAndText(sentence, index + 1);
  });
  const goldOf = new Map(gold.map((sentence) => [withoutSpaces(sentence.text), sentence]));
  const { path, shell } = project({
    "text.txt": gold.map(({ text }) => `${text}\n`).join(""),
    "tiny.json": JSON.stringify({ ...TINY, "segmenter.batches": 30 }),
  });
  const read = (name) => parseConllu(readFileSync(path(`${name}.conllu`), "utf8"));

  let output = "";
  for (const commands of blocksOf("docs/new-language.md", "sh")) {
    output = shell(
      commands.replace("rootward train", "rootward train --config tiny.json --max-batches 60 --threads 1"),
    );
    for (const [draft, trees] of Object.entries(CORRECTIONS)) {
      if (!existsSync(path(`${draft}.conllu`)) || existsSync(path(`${trees}.conllu`))) continue;
      const corrected = read(draft).flatMap(({ text }) => goldOf.get(withoutSpaces(text)) ?? []);
      writeFileSync(
        path(`${trees}.conllu`),
        corrected
          .map((own, at) =>
            formatConllu({
              ...own,
              comments: [`# sent_id = ${at}`, `# text = ${own.text}`, ...(at < 30 ? ["# done = yes"] : [])],
            }),
          )
          .join(""),
      );
    }
  }

  const texts = [...read("trees-1"), ...read("trees-2")].map(({ text }) => text);
  expect(new Set(texts).size).toBe(texts.length);
  expect(read("finished").map(({ text }) => text)).toEqual(texts.slice(0, 30));
  expect(texts.length).toBeGreaterThan(150);
  expect(Number(/^LAS +([\d.]+)/m.exec(output)[1])).toBeGreaterThan(50);
});

test("the manual's example of the library works", () => {
  const { node } = project({ "train.conllu": "# sent_id = a\n# text = Go\n1\tGo\tgo\tVerb\t_\t_\t0\troot\t_\t_\n\n" });
  expect(node(blocksOf("docs/treebanks.md", "js")[0])).toMatch(/^3 UPOS "Verb".*\nThe old man the boats\.\n$/s);
});
