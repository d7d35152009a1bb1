// Trees that another model made. There may be too many to hold, so they are dealt into portions, as cards are, and each
// portion is read from the files again when its turn comes.
import { RootwardError } from "../../document/errors.ts";
import type { Sentence } from "../../document/sentence.ts";
import type { Example } from "../../models/network.ts";
import { hashOf, mix } from "../../text/forms/hashed.ts";
import { pathsOf, type TreebankOptions } from "../options.ts";
import type { TrainingSettings } from "../settings.ts";
import { createInterner, forgetBlankColumns } from "./examples.ts";
import { checkHasTrees, type TreeReader } from "./trees.ts";

interface Deal {
  count: number;
  /** The number of words in all the portions together. */
  words: number;
  /** This hash changes with any cell of any sentence, which shows if a file is not the same when it is read again. */
  hash: number;
}

export interface SilverPortions extends Deal {
  read(portion: number): Promise<Example[]>;
}

/** Reads the first portion, which is all of the data unless that has more than `maxWords`. */
export async function readSilver(
  reader: TreeReader,
  sources: readonly TreebankOptions[],
  { maxWords, xpos }: TrainingSettings["silver"],
): Promise<{ silver: Example[]; portions: SilverPortions }> {
  async function* sentences(role: string | null): AsyncIterable<Sentence> {
    let place = 0;
    for (const source of sources) {
      for await (const sentence of reader.sentencesIn(source, source.train, role))
        for (let copies = copiesAt(place++, source.weight); copies > 0; copies--)
          yield xpos ? sentence : withoutXpos(sentence);
    }
  }
  const check = (sentence: Sentence): unknown => reader.exampleOf(sentence, (text) => text);
  const limit = maxWords ?? Infinity;
  const { first: silver, ...dealt } = await firstPortion(sentences("silver"), limit, reader.withSurface, check);
  const paths = sources.flatMap(({ train }) => pathsOf(train));
  if (sources.length > 0) checkHasTrees(silver, paths, "silver");
  async function read(portion: number): Promise<Example[]> {
    const intern = createInterner();
    const examples = await laterPortion(sentences(null), dealt, portion, (sentence) =>
      reader.exampleOf(sentence, intern),
    );
    forgetBlankColumns(examples);
    return examples;
  }
  return { silver, portions: { ...dealt, read } };
}

/** A column that is blank throughout counts as not annotated. */
const withoutXpos = (sentence: Sentence): Sentence => ({
  ...sentence,
  words: sentence.words.map((word) => ({ ...word, xpos: null })),
});

/** How often to take the sentence at a place in its list, so that on average each is taken `weight` times. */
const copiesAt = (place: number, weight = 1): number => Math.ceil((place + 1) * weight) - Math.ceil(place * weight);

function hashWith(hash: number, { words }: Sentence): number {
  const cells = words.map((word) => [word.form, word.lemma, word.upos, word.xpos, word.feats, word.head, word.deprel]);
  return mix(hash, hashOf(JSON.stringify(cells)));
}

/** Reads the sentences once. The portions double in number whenever the first grows past `maxWords`. */
export async function firstPortion<Held>(
  sentences: AsyncIterable<Sentence>,
  maxWords: number,
  hold: (sentence: Sentence) => Held,
  check: (sentence: Sentence) => void,
): Promise<Deal & { first: Held[] }> {
  let kept: { held: Held; words: number }[] = [];
  let [count, seen, words, keptWords, hash] = [1, 0, 0, 0, 0];
  for await (const sentence of sentences) {
    hash = hashWith(hash, sentence);
    words += sentence.words.length;
    if (seen++ % count > 0) {
      check(sentence);
      continue;
    }
    kept.push({ held: hold(sentence), words: sentence.words.length });
    keptWords += sentence.words.length;
    if (keptWords <= maxWords) continue;
    [count, kept] = [2 * count, kept.filter((_, place) => place % 2 === 0)];
    keptWords = kept.reduce((sum, own) => sum + own.words, 0);
  }
  return { first: kept.map(({ held }) => held), count, words, hash };
}

export async function laterPortion<Held>(
  sentences: AsyncIterable<Sentence>,
  dealt: Deal,
  portion: number,
  hold: (sentence: Sentence) => Held,
): Promise<Held[]> {
  const kept: Held[] = [];
  let [seen, hash] = [0, 0];
  for await (const sentence of sentences) {
    hash = hashWith(hash, sentence);
    if (seen++ % dealt.count === portion) kept.push(hold(sentence));
  }
  if (hash === dealt.hash) return kept;
  const remedy = "Give files that stay as they are, and no pipe, or hold it all by setting silver.maxWords to null.";
  throw new RootwardError("SILVER_CHANGED", `The silver data was not the same when it was read again. ${remedy}`);
}
