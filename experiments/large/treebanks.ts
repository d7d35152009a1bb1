// Turns a row of the table of languages into the options of `train`.
import { join } from "node:path";
import type { Sentence } from "../../src/entries/index.ts";
import type { TreebankOptions } from "../../src/entries/train.ts";
import { cutIntoBatches } from "../../src/models/batches.ts";
import { everydayTreebanks } from "../languages/examples.ts";
import { treesIn } from "../languages/files.ts";
import type { Language } from "./languages.ts";

/** A run scores the entities of only these languages as it goes, since every evaluation takes time from training. */
const WATCHED_ENTITIES = ["en", "de", "ko", "ru", "zh"];

const withoutLemmas = (sentence: Sentence): Sentence => ({
  ...sentence,
  words: sentence.words.map((word) => ({ ...word, lemma: null })),
});

/** A main treebank has its language's code for its name, and a further one the ending of its file as well. */
export function treebanksOf(
  data: string,
  language: string,
  { folder, parts = [], others = {}, entities = [], weight, hasBadLemmas, respell }: Language,
  devWords: number,
): TreebankOptions[] {
  const trees = (path: string): string => join(data, `${path}.conllu.gz`);
  const tagged = (name: string): string => join(data, "entities", language, `${name}.iob2.gz`);
  const files = ["train", ...parts].map((part) => trees(`${folder}/${part}`));
  const main = {
    name: language,
    train: hasBadLemmas ? files.flatMap(treesIn).map(withoutLemmas) : files,
    dev: cutIntoBatches(treesIn(trees(`${folder}/dev`)), ({ words }) => words.length, devWords)[0],
    entities: entities.map(tagged),
    devEntities: WATCHED_ENTITIES.includes(language) ? [tagged("dev")] : [],
    weight,
  };
  const further = Object.entries(others).map(([path, own]) => ({
    name: path.replace(/.*train/, language),
    train: trees(path),
    weight: own,
  }));
  const respelt = respell && [...files, ...further.map(({ train }) => train)].flatMap(treesIn).flatMap(respell);
  const added = [...(respelt ? [{ name: language, train: respelt }] : []), ...everydayTreebanks(language, language)];
  return [main, ...added, ...further].map((treebank) => ({ ...treebank, language }));
}
