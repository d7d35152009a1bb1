// The words of a text that say something of its language.
import type { WordFinder } from "../../text/forms/known-words.ts";
import { byUnit } from "../../text/forms/memo.ts";

/** No more than this much of a text is looked at. */
export const MAX_SAMPLE_LENGTH = 1000;

/** Addresses, numbers and names from code belong to no language. Each is a run of ASCII that has one of these signs. */
const SIGN = /[\d_@\\=<>{}[\]|`]|\w[./(]\w|[a-z][A-Z]/;
const NOT_PROSE = RegExp(`(?<![!-~])[!-~]*?(?:${SIGN.source})[!-~]*`, "g");
/**
 * A letter of the listed scripts says as much as a short word of others. The first two branches find common words that
 * the last would find too, but without Unicode's properties, which are slow.
 */
const WORD =
  /(?:[A-Za-z]+|[А-я]+)(?=[ -@])|[\u4e00-\u9fa5\uac00-\ud7a3]|(?![ -@])(?:\p{sc=Latin}[\p{sc=Latin}\p{M}]*|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]|\p{L}[\p{L}\p{M}]*)/gu;

export function proseOf(text: string): string {
  const start = text.trimStart().slice(0, MAX_SAMPLE_LENGTH).normalize();
  return SIGN.test(start) ? start.replace(NOT_PROSE, " ") : start;
}

export const spellingsIn = (prose: string): string[] => prose.match(WORD) ?? [];

export interface Word {
  readonly text: string;
  /** This is the word's frequency in the main model's language, on the scale of `WordFacts`. */
  readonly frequency: number;
  readonly isLatin: boolean;
  readonly isLower: boolean;
  readonly isCapitalised: boolean;
}

const [LATIN, LOWER, CAPITALISED] = [1, 2, 4];
const traitsOf = (letter: string): number =>
  (/^\p{sc=Latin}/u.test(letter) ? LATIN : 0) |
  (/^\p{Ll}/u.test(letter) ? LOWER : /^\p{Lu}/u.test(letter) ? CAPITALISED : 0);
const traitsOfUnit = byUnit(traitsOf);

function wordOf(text: string, known: WordFinder): Word {
  const first = text.codePointAt(0) as number;
  const traits = first > 0xffff ? traitsOf(text) : traitsOfUnit(first);
  return {
    text,
    frequency: known.frequencyOf(text),
    isLatin: (traits & LATIN) > 0,
    isLower: (traits & LOWER) > 0,
    isCapitalised: (traits & CAPITALISED) > 0,
  };
}

export function createWordReader(known: WordFinder): (prose: string) => Word[] {
  // In Chinese and Korean every letter is a word, and they soon recur. Remembering longer words does not pay.
  const letters = new Map<number, Word>();
  return (prose) => {
    const words: Word[] = [];
    for (const text of spellingsIn(prose)) {
      const remembered = text.length === 1 ? letters.get(text.charCodeAt(0)) : undefined;
      const word = remembered ?? wordOf(text, known);
      if (!remembered && text.length === 1) letters.set(text.charCodeAt(0), word);
      words.push(word);
    }
    return words;
  };
}

/** A word that recurs is no new evidence. */
export function distinct(words: readonly Word[]): Word[] {
  const seen = new Set<string>();
  return words.filter(({ text }) => seen.size < seen.add(text).size);
}
