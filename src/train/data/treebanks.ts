// Several treebanks in one run. The model answers in the conventions of the first, and borrows from the others.

import { UsageError } from "../../document/errors.ts";
import { count } from "../../document/messages.ts";
import type { Example } from "../../models/network.ts";
import type { TrainingOptions } from "../options.ts";
import type { TrainingSettings } from "../settings.ts";
import { pathsOf, totalWords } from "./read.ts";

/** What ends the name of a treebank's part, as in train-a.conllu or batch12.conllu.gz. */
const PART = /(?:[-_.][a-z]|[-_.]?\d+)?(?:\.(?:conll(?:up?|x)?|jsonl|vrt))?(?:\.gz)?$/i;

/** More files than this in one folder are taken for the documents of one treebank. */
const MAX_TREEBANKS_IN_FOLDER = 5;
/** Fewer sentences show no conventions, so files that are this small are taken for pieces of one treebank. */
export const MIN_TREEBANK_SENTENCES = 20;

/** The files of each treebank. Those whose paths differ only in a last number or letter are parts of one. */
function treebanksIn(paths: readonly string[]): string[][] {
  const folderOf = (path: string): string => path.replace(/[^/\\]*$/, "");
  const names = [...new Set(paths.map((path) => path.replace(PART, "")))];
  const holdsDocuments = (folder: string): boolean =>
    names.filter((name) => folderOf(name) === folder).length > MAX_TREEBANKS_IN_FOLDER;
  const stems = paths.map((path) => (holdsDocuments(folderOf(path)) ? folderOf(path) : path.replace(PART, "")));
  return [...new Set(stems)].map((stem) => paths.filter((_, file) => stems[file] === stem));
}

/** The training and dev data of each treebank. Dev files belong to the treebanks in turn. */
export function sourcesOf(
  { train, dev }: TrainingOptions,
  { treebanks: { pooled } }: TrainingSettings,
): Pick<TrainingOptions, "train" | "dev">[] {
  const [treebanks, devFiles] = [treebanksIn(pathsOf(train)), pathsOf(dev)];
  if (pooled || treebanks.length < 2) return [{ train, dev }];
  if (devFiles.length > treebanks.length) {
    const problem = `There are ${count(devFiles.length, "dev file")} for ${count(treebanks.length, "treebank")}.`;
    throw new UsageError("BAD_OPTION", `${problem} Give one for each, in the order of --train.`);
  }
  return treebanks.map((files, place) => ({
    train: files,
    dev: place === 0 && devFiles.length === 0 ? dev : devFiles[place],
  }));
}

/** Files are told apart by their names alone, so the user is told what was made of them. */
export function noticesOf(
  sources: ReturnType<typeof sourcesOf>,
  { treebanks: { pooled } }: TrainingSettings,
  followsFirst: boolean,
): string[] {
  if (pooled) return [];
  const treebanks = sources.map(({ train }) => pathsOf(train));
  const nameOf = ([first, ...rest]: string[]): string =>
    rest.length > 0 ? `${first} and ${count(rest.length, "more file")}` : first;
  const notices = treebanks
    .filter((files) => files.length > 1)
    .map((files) => `${nameOf(files)} are read as parts of one treebank, as their names or their number suggest.`);
  if (treebanks.length < 2) return notices;
  const effect = followsFirst
    ? `and the model will answer in the conventions of ${nameOf(treebanks[0])}`
    : "but this parser cannot tell them apart, and will mix their conventions";
  const remedy = "If they are really one, add --set treebanks.pooled=true.";
  return [...notices, `There are ${treebanks.length} treebanks, ${effect}. ${remedy}`];
}

export function tooSmallNotice({ train }: Pick<TrainingOptions, "train">): string {
  const problem = `${pathsOf(train)[0]} has fewer than ${MIN_TREEBANK_SENTENCES} trees, so all the files are read as one treebank.`;
  return `${problem} To keep the others apart, add its trees to one of them.`;
}

export const inFirstTreebank = ({ treebank }: Example): boolean => treebank === undefined;

/** The lexicon gives one lemma for a form and tag, so where the first treebank has one, no other may outvote it. */
export function deferLemmas(first: readonly Example[], others: readonly Example[]): void {
  const keyOf = ({ forms, upos }: Example, word: number): string => `${forms[word]}\t${upos[word]}`;
  const settled = new Set(
    first.flatMap(
      (example) => example.lemmas?.flatMap((lemma, word) => (lemma === null ? [] : keyOf(example, word))) ?? [],
    ),
  );
  for (const example of others) {
    if (example.lemmas)
      example.lemmas = example.lemmas.map((lemma, word) => (settled.has(keyOf(example, word)) ? null : lemma));
  }
}

/**
 * One pass over the largest treebank, and as much of each other as makes its share of the words proportional to
 * size^(1 / temperature).
 */
export function tempered(examples: readonly Example[], temperature: number): readonly Example[] {
  const treebanks = [...new Set(examples.map(({ treebank }) => treebank))].map((name) =>
    examples.filter(({ treebank }) => treebank === name),
  );
  const largest = Math.max(...treebanks.map(totalWords));
  return treebanks.flatMap((own) => {
    const passes = (largest / totalWords(own)) ** (1 - 1 / temperature);
    return Array.from({ length: Math.round(passes * own.length) }, (_, at) => own[Math.floor(at / passes)]);
  });
}
