import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { type TrainingOptions, train } from "../../src/entries/train.ts";
import { bytesSource } from "../../src/formats/safetensors.ts";
import { readModel } from "../../src/pipeline/model-file.ts";
import { linesOf } from "../../src/text/forms/automaton.ts";
import { scratch } from "../node/scratch.ts";
import { TINY, toyTreebank } from "../toy-treebank.ts";

/** Trees whose nouns are all the given word. */
function treesWith(noun: string) {
  const sentences = toyTreebank(8);
  for (const word of sentences.flatMap(({ words }) => words)) {
    if (word.upos === "NOUN") word.form = noun;
    word.lemma = word.form;
  }
  return sentences;
}

/** Trains with a second treebank, and says which components learnt the noun that only it has. */
async function learntFrom(second: { language?: string; silver?: boolean }, set: TrainingOptions["set"] = {}) {
  const out = scratch({})("model.safetensors");
  const notices: string[] = [];
  await train(
    {
      train: treesWith("haven"),
      dev: treesWith("haven"),
      treebanks: [{ name: "second", train: treesWith("porto"), ...second }],
      set: { ...TINY, "treebanks.shareTokens": true, ...set },
      maxBatches: 1,
      threads: 1,
      out,
    },
    { onNotice: (notice) => notices.push(notice) },
  );
  const { encoder, lemmatizer, segmenter } = readModel(bytesSource(readFileSync(out), out)).definition;
  const lists = {
    network: encoder?.words,
    lemmatizer: lemmatizer && linesOf(lemmatizer.forms),
    segmenter: segmenter?.features,
  };
  const learners = Object.entries(lists).filter(([, list]) => list?.some((entry) => entry.includes("porto")));
  return { learners: learners.map(([name]) => name), notices: notices.join("\n") };
}

test("a silver treebank in another language teaches only the network", async () => {
  const [same, other] = [
    await learntFrom({ language: "nl", silver: true }, { language: "nl" }),
    await learntFrom({ language: "pt", silver: true }, { language: "nl" }),
  ];
  expect([same.learners, other.learners]).toEqual([["network", "lemmatizer", "segmenter"], ["network"]]);
});

test("a treebank that names a language is not taken to share it with a first one that names none", async () => {
  const { learners, notices } = await learntFrom({ language: "pt" });
  expect(learners).toEqual(["network"]);
  expect(notices).toMatch(/second is in pt.*set language=pt/);
});
