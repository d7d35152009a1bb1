// Trees that another model made. There may be too many to hold, so they are dealt into portions, as cards are, and each
// portion is read from the files again when its turn comes.
import { RootwardError } from "../../document/errors.ts";
import type { Sentence } from "../../document/sentence.ts";
import type { Example } from "../../models/network.ts";

export interface Portions {
  count: number;
  /** These are the words of all the portions together. */
  words: number;
  read(portion: number): Promise<Example[]>;
}

interface Dealt<Held> {
  first: Held[];
  count: number;
  sentences: number;
  words: number;
}

/** Reads the sentences once. The portions double in number whenever the first grows past `maxWords`. */
export async function firstPortion<Held>(
  sentences: AsyncIterable<Sentence>,
  maxWords: number,
  hold: (sentence: Sentence) => Held,
  check: (sentence: Sentence) => void,
): Promise<Dealt<Held>> {
  let kept: { held: Held; words: number }[] = [];
  let [count, seen, words, keptWords] = [1, 0, 0, 0];
  for await (const sentence of sentences) {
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
  return { first: kept.map(({ held }) => held), count, sentences: seen, words };
}

export async function laterPortion<Held>(
  sentences: AsyncIterable<Sentence>,
  dealt: Omit<Dealt<unknown>, "first">,
  portion: number,
  hold: (sentence: Sentence) => Held,
): Promise<Held[]> {
  const kept: Held[] = [];
  let [seen, words] = [0, 0];
  for await (const sentence of sentences) {
    words += sentence.words.length;
    if (seen++ % dealt.count === portion) kept.push(hold(sentence));
  }
  if (seen === dealt.sentences && words === dealt.words) return kept;
  const remedy = "Give files that stay as they are, and no pipe, or hold it all with --set silver.maxWords=null.";
  throw new RootwardError("SILVER_CHANGED", `The silver data was not the same when it was read again. ${remedy}`);
}
