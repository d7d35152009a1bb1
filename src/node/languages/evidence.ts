// Which languages a short text leaves possible. The thresholds were chosen on other kinds of text than
// bench/detection.ts measures them on.
import { UNDETERMINED } from "../../document/language-names.ts";
import type { Detector } from "../../pipeline/languages.ts";
import type { WordFinder } from "../../text/forms/known-words.ts";
import { weighLanguages } from "./ngrams.ts";
import { LANGUAGES_WITH_LARGE } from "./ready-languages.ts";
import { createWordReader, distinct, MAX_SAMPLE_LENGTH, proseOf, type Word } from "./words.ts";

/** A text can tell its language if it has this many words, of which some lack a capital, since names are often foreign. */
const ENOUGH = { words: 4, uncapitalised: 2, lettersOfOtherScript: 8 };
/**
 * Text is taken for the main model's language, without a look at its n-grams, if this share of its words was common in
 * training. The lower share will do if none of the other words was rare.
 */
const FAMILIAR = { share: 0.7, lowerShare: 0.6, common: 9, notRare: 5 };
/** A language is ruled out if it trails the likeliest by this weight, divided by the root of the number of words. */
const MARGIN = { ordinary: 50, preferred: 120 };
/** The n-grams come from only about this many words of a text. */
const MAX_WEIGHED_WORDS = 60;
/**
 * A language that has no n-grams is taken for the nearest one that has. That shows in a low weight, or in words that
 * the nearest language's model has mostly never seen. Only prose with enough plain words is judged by that alone.
 */
export const UNKNOWN = { words: 8, plainShare: 0.6, weight: 30 };
/** A text with more commas than this for each word is a list. */
const LIST_COMMAS = 0.75;

/** Prose is mostly such words, which stand between spaces with at most a stop. Code, tables and lists are not. */
const PLAIN_WORD = /^\p{Ll}[\p{Ll}\p{M}'’ʻ]*[.!?]?$/u;
/** A Japanese heading, name or address may have no kana, and then looks like Chinese. */
const KANJI_HEADING = /^[^，。？！,?!]{1,30}$/u;

const isKnown = ({ frequency }: Word): boolean => frequency > 0;
const isCommon = ({ frequency }: Word): boolean => frequency >= FAMILIAR.common;
const isRare = ({ frequency }: Word): boolean => frequency < FAMILIAR.notRare;
const isLatin = (word: Word): boolean => word.isLatin;
const isLower = (word: Word): boolean => word.isLower;
const isUncapitalised = (word: Word): boolean => !word.isCapitalised;
const textOf = (word: Word): string => word.text;

function isUsual(words: readonly Word[]): boolean {
  let common = 0;
  for (const word of words) if (isCommon(word)) common++;
  const share = common / words.length;
  return share >= FAMILIAR.share || (share >= FAMILIAR.lowerShare && !words.some(isRare));
}

/** Fewer words than `ENOUGH` still rule out the languages of the Latin script, if they are all in another. */
const isInOtherScript = (words: readonly Word[]): boolean =>
  words.length > 1 && words.map(textOf).join("").length >= ENOUGH.lettersOfOtherScript && !words.some(isLatin);

const isMostlyNew = (words: readonly Word[], knows: (word: Word) => boolean): boolean =>
  words.length > 2 && 2 * words.filter(knows).length <= words.length;

function isLongProse(text: string): boolean {
  const tokens = text.trim().slice(0, MAX_SAMPLE_LENGTH).split(/\s+/);
  const plain = tokens.filter((token) => PLAIN_WORD.test(token)).length;
  return plain >= Math.max(UNKNOWN.words, UNKNOWN.plainShare * tokens.length);
}

export interface JudgeOptions {
  /** This is the main model's language, and `words` is what that model knows. */
  own: string;
  words: WordFinder;
  /** Whether text stays with the main model's language unless it is plainly in another. */
  prefersOwn: boolean;
  /** Gives what the model of a language knows, if there is one. */
  wordsOfLanguage(code: string): WordFinder | undefined;
  hasModel(code: string): boolean;
}

/** The preferred language comes first among the candidates, and then those that have a model. */
function candidatesByNgrams(options: JudgeOptions, text: string, prose: string, words: readonly Word[]): string[] {
  const { own, prefersOwn, wordsOfLanguage, hasModel } = options;
  // The items of a list, like names, are often loan words.
  if (prefersOwn && prose.split(", ").length - 1 > LIST_COMMAS * words.length) return [];
  // N-grams are made of bytes, so a few words of another script would outweigh the Latin text around them.
  const latin = words.filter(isLatin);
  const weights = weighLanguages(2 * latin.length >= words.length ? latin.map(textOf).join(" ") : prose);
  const codes = [...weights.keys()];
  // A script that has no n-grams gets no weight at all.
  if (codes.length === 0) return latin.length === 0 && words.length >= UNKNOWN.words ? [UNDETERMINED] : [];
  const likeliest = codes[0];
  const best = weights.get(likeliest) as number;
  const lower = words.filter(isLower);
  const list = lower.length > 2 ? wordsOfLanguage(likeliest) : undefined;
  const fitsBadly = list
    ? isMostlyNew(lower, (word) => list.frequencyOf(word.text) > 0)
    : lower.length > 2 && best < UNKNOWN.weight;
  const isNew = isMostlyNew(lower, isKnown);
  if (fitsBadly && isNew && !(prefersOwn && likeliest === own) && isLongProse(text)) return [UNDETERMINED];
  const root = Math.sqrt(Math.min(words.length, MAX_WEIGHED_WORDS));
  const isWithin = (margin: number, code: string): boolean => (best - (weights.get(code) ?? 0)) * root <= margin;
  const near = codes.filter((code) => isWithin(MARGIN.ordinary, code));
  if (likeliest === "zh" && KANJI_HEADING.test(prose.trim())) near.push("ja");
  // The preference lapses for text in another script, and for text whose words the main model has mostly never seen.
  const margin = (latin.length === 0 && !weights.has(own)) || isNew ? MARGIN.ordinary : MARGIN.preferred;
  // Words that the main model all knows are never given up to a language that has no model.
  const isPreferred = (prefersOwn && isWithin(margin, own)) || (!hasModel(likeliest) && words.every(isKnown));
  const candidates = [isPreferred ? [own] : [], near.filter(hasModel), near, fitsBadly ? [UNDETERMINED] : []];
  return [...new Set(candidates.flat())];
}

export interface Judge extends Pick<Detector, "isFamiliar" | "guess"> {
  /** Gives the languages that a text does not rule out, or none if it is too short to tell. */
  candidatesOf(text: string): string[];
}

export function createJudge(options: JudgeOptions): Judge {
  const { own, prefersOwn, hasModel } = options;
  const wordsIn = createWordReader(options.words);
  // Text that is taken for the main language's lookalike may be in the main language too.
  const lookalike = LANGUAGES_WITH_LARGE.find(({ code }) => code === own)?.takenFor;
  const orOwn = (codes: string[]): string[] => [...new Set(codes.map((code) => (code === lookalike ? own : code)))];
  return {
    candidatesOf(text) {
      const prose = proseOf(text);
      const all = wordsIn(prose);
      const seemsOwn = all.length >= ENOUGH.words && isUsual(all);
      if (seemsOwn && all.some(isLower)) return [own];
      const words = distinct(all);
      if (words.length < ENOUGH.words) {
        const possible = isInOtherScript(words) ? [...weighLanguages(prose).keys()] : [];
        return possible.length > 0 ? [...new Set([...possible.filter(hasModel), ...possible, UNDETERMINED])] : [];
      }
      const uncapitalised = words.filter(isUncapitalised).length;
      // A paragraph that is all in capitals is no list of names.
      const isShouted = uncapitalised === 0 && words.length >= UNKNOWN.words && prose === prose.toUpperCase();
      if (uncapitalised < ENOUGH.uncapitalised && !isShouted) return [];
      return seemsOwn ? [own] : orOwn(candidatesByNgrams(options, text, prose, words));
    },

    isFamiliar(text) {
      const words = distinct(wordsIn(proseOf(text)));
      const isPhrase = words.length > 1 && words.some(isLower);
      return prefersOwn && isPhrase && words.every(isKnown) && 2 * words.filter(isCommon).length > words.length;
    },

    guess(text) {
      const prose = proseOf(text);
      const words = distinct(wordsIn(prose));
      const areNames = words.filter(isUncapitalised).length < ENOUGH.uncapitalised;
      if (words.length === 0 || (prefersOwn && areNames && words.some(isLatin)) || isUsual(words)) return own;
      const candidates = candidatesByNgrams(options, text, prose, words);
      // A few words are no ground for refusing a text.
      return (words.length < ENOUGH.words ? candidates.find(hasModel) : candidates[0]) ?? own;
    },
  };
}
