// Several treebanks in one run. The model answers as the first treebank would, and borrows from the others.
import { UsageError } from "../../document/errors.ts";
import { totalWords } from "../../models/batches.ts";
import type { Example } from "../../models/network.ts";
import { pathsOf, type TrainingOptions, type TreebankOptions } from "../options.ts";
import type { TrainingSettings } from "../settings.ts";
import { hasLabelledArc } from "./examples.ts";

/**
 * The gold treebanks, of which the option `train` is the first. Its files are one treebank, unless each has a dev file of
 * its own, or `numbers` gives each the number of its treebank. Those treebanks are named 1, 2 and so on.
 */
export function goldSourcesOf(options: TrainingOptions, numbers?: readonly number[]): TreebankOptions[] {
  const [first, ...others] = treebanksOf(options, numbers);
  const added = (["entities", "devEntities"] as const)
    .filter((key) => options[key] !== undefined)
    .map((key) => [key, [first[key], options[key]].flatMap(pathsOf)]);
  return [{ ...first, ...Object.fromEntries(added) }, ...others];
}

function treebanksOf({ train, dev, treebanks = [] }: TrainingOptions, numbers?: readonly number[]): TreebankOptions[] {
  const named = treebanks.filter(({ silver }) => !silver);
  const [files, devFiles] = [pathsOf(train), pathsOf(dev)];
  if (train === undefined) {
    if (dev === undefined) return named;
    if (named[0].dev === undefined) return named.with(0, { ...named[0], dev });
    throw new UsageError("BAD_OPTION", `The treebank ${named[0].name} has dev data of its own. Leave out \`dev\`.`);
  }
  const numberOf = numbers ?? files.map((_, place) => (devFiles.length === files.length ? place : 0));
  if (!numberOf.includes(1)) return [{ name: "1", train, dev }, ...named];
  const unnamed = [...new Set(numberOf)].map((number) => ({
    name: String(number + 1),
    train: files.filter((_, place) => numberOf[place] === number),
    dev: number === 0 && devFiles.length === 0 ? dev : devFiles[number],
  }));
  return [...unnamed, ...named];
}

/** The further treebanks that are not known to be in the model's language. They lend no lemmas or tokens. */
export function foreignTreebanks(
  { treebanks = [] }: TrainingOptions,
  first: TreebankOptions,
  settings: TrainingSettings,
  notify: (message: string) => void,
): TreebankOptions[] {
  if (settings.treebanks.pooled) return [];
  const ours = first.language ?? settings.language;
  const foreign = treebanks.filter(({ name, language = ours }) => name !== first.name && language !== ours);
  if (ours === null && foreign.length > 0) {
    const [{ name, language }] = foreign;
    const problem = `The treebank ${name} is in ${language}, and the first names no language, so it lends no lemmas.`;
    notify(`${problem} If the first is in ${language} too, set language=${language}.`);
  }
  return foreign;
}

export const inFirstTreebank = ({ treebank }: Example): boolean => treebank === undefined;

/** A further treebank that differs on more than this share of a tag's common words writes its lemmas in another way. */
const MAX_DISAGREEMENT = 0.2;

/**
 * The lexicon gives one lemma for a form and tag, so where the first treebank has one, no other may outvote it. Nor does
 * a treebank lend the lemmas of a tag on which it disagrees with the first, as when it writes names in lower case.
 */
export function deferLemmas(first: readonly Example[], others: readonly Example[]): void {
  const keyOf = ({ forms, upos }: Example, word: number): string => `${forms[word]}\t${upos[word]}`;
  const kindOf = ({ treebank, upos }: Example, word: number): string => `${treebank}\t${upos[word]}`;
  const settled = new Map<string, string[]>();
  for (const example of first) {
    for (const [word, lemma] of example.lemmas?.entries() ?? []) {
      const known = settled.get(keyOf(example, word)) ?? [];
      if (lemma !== null && !known.includes(lemma)) settled.set(keyOf(example, word), [...known, lemma]);
    }
  }

  // Each form counts once, so that one common word cannot decide for its tag.
  const [leeway, counted] = [new Map<string, number>(), new Set<string>()];
  for (const example of others) {
    for (const [word, lemma] of example.lemmas?.entries() ?? []) {
      const [known, kind] = [settled.get(keyOf(example, word)), kindOf(example, word)];
      if (!known || lemma === null || counted.has(`${kind}\t${example.forms[word]}`)) continue;
      counted.add(`${kind}\t${example.forms[word]}`);
      leeway.set(kind, (leeway.get(kind) ?? 1) + MAX_DISAGREEMENT - Number(!known.includes(lemma)));
    }
  }
  for (const example of others) {
    const isLent = (word: number): boolean =>
      !settled.has(keyOf(example, word)) && (leeway.get(kindOf(example, word)) ?? 0) >= 0;
    example.lemmas &&= example.lemmas.map((lemma, word) => (isLent(word) ? lemma : null));
  }
}

/** Multiples of this number are spread evenly between 0 and 1, however many are taken. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/**
 * One pass over the largest treebank, and as much of each other as makes its share of the words proportional to
 * size^(1 / temperature). The weights then multiply those shares. The sentences of a treebank that have entities but no
 * tree count as a treebank of their own. Sentences that are owed part of a turn take their turns in different epochs, so that none is left out for good.
 */
export function tempered(examples: readonly Example[], temperature: number, epoch: number): readonly Example[] {
  const groups = new Map<string, Example[]>();
  for (const example of examples) {
    const key = `${example.treebank} ${example.entities !== undefined && !hasLabelledArc(example)}`;
    if (!groups.get(key)?.push(example)) groups.set(key, [example]);
  }
  const treebanks = [...groups.values()];
  const largest = Math.max(...treebanks.map(totalWords));
  return treebanks.flatMap((own) => {
    const passes = (largest / totalWords(own)) ** (1 - 1 / temperature);
    return own.flatMap((example, place) => {
      const turnsBy = (end: number): number =>
        Math.floor(((0.5 + place * GOLDEN_RATIO) % 1) + end * passes * (example.weight ?? 1));
      return new Array<Example>(turnsBy(epoch) - turnsBy(epoch - 1)).fill(example);
    });
  });
}
