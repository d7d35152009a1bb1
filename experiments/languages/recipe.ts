// Makes the small models, in WORK. Stop it at any time: the same command goes on from where it was.
// Usage: node --import tsx experiments/languages/recipe.ts DATA WORK [CODE...]
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { TrainingOptions, TreebankOptions } from "../../src/entries/train.ts";
import { everydayText, everydayTreebanks } from "./examples.ts";
import { ifThere, modelWritten, treesIn } from "./files.ts";
import { isOneSentence, LANGUAGES, treebankName } from "./languages.ts";
import { lexiconsFor } from "./lexicons.ts";
import { make } from "./make.ts";

const [data, work, ...codes] = process.argv.slice(2);
if (!work) throw new Error("Give the folder of the data, and one to work in.");
mkdirSync(work, { recursive: true });

/** A few hundred everyday trees must hold their own against a whole treebank. */
const EVERYDAY_WEIGHT = 4;

/**
 * The table of languages overrides some of these. Three million words are all the plain text of any language but
 * English, and the batches make about 25 million. Several dev sets are too small to choose among a run's weights, so the
 * last are kept. Most of the treebanks are older than some of UD's rules, and the lexicons know more lemmas than a teacher.
 */
const SETTINGS = {
  maxBatches: 25_500,
  evaluateEvery: 25_500,
  strictRules: true,
  "silver.taughtWords": 3_000_000,
  "silver.maxWords": null,
  "silver.lemmas": false,
  "segmenter.batches": 10_000,
};

const filesIn = (folder: string): string[] => readdirSync(join(data, folder)).map((file) => join(data, folder, file));

function goldOf(code: string): TreebankOptions[] {
  const { treebanks, relabel, hasTwoScripts, hasPosts } = LANGUAGES[code];
  const given = treebanks.flatMap((path): TreebankOptions[] => {
    const [name, file] = [treebankName(hasTwoScripts ? treebanks[0] : path), join(data, path)];
    if (!hasPosts) return [{ name, train: relabel ? treesIn(file).map(relabel) : file }];
    const trees = treesIn(file);
    return [
      { name, train: trees.filter(isOneSentence) },
      { name: "posts", train: trees.filter((tree) => !isOneSentence(tree)) },
    ];
  });
  const everyday = everydayTreebanks(code, given[0].name, { relabel, weight: EVERYDAY_WEIGHT });
  return [...given, ...everyday].map((own) => ({ ...own, language: code }));
}

for (const code of codes.length > 0 ? codes : Object.keys(LANGUAGES)) {
  const { name, dev, relabel, moreText = [], set } = LANGUAGES[code];
  const gold = (): Pick<TrainingOptions, "treebanks" | "dev"> => ({
    treebanks: goldOf(code),
    dev: relabel ? treesIn(join(data, dev)).map(relabel) : join(data, dev),
  });
  const entities = (split: string): string[] => ifThere(join(data, "entities", code, `${split}.iob2.gz`));

  // A student is to annotate as the relabelled trees do, so its teacher must first learn that.
  const adapted = join(work, `${name}-teacher.safetensors`);
  if (relabel) await make(adapted, () => ({ ...gold(), init: code, large: true, maxBatches: 200, set: { blend: 0 } }));

  await make(join(work, `${name}.safetensors`), () => ({
    ...gold(),
    ...(relabel ? { teacher: adapted } : { teacher: code, large: true }),
    text: [...[...moreText, `languages/${code}/text`].flatMap(filesIn), ...everydayText(code, work)],
    entities: entities("train"),
    devEntities: entities("dev"),
    lexicon: lexiconsFor(code, data, work),
    abbreviations: modelWritten("abbreviations", `${code}.txt`)[0],
    set: { ...SETTINGS, ...set },
  }));
}
