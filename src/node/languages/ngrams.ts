// Weighs a text for each language by its n-grams of bytes, with the tables and the scores of the library ELD. The
// library's own form of the tables takes 0.4 seconds to load, so the build packs them (scripts/ngram-table.ts).
import { hashOf, mix } from "../../text/forms/hashed.ts";
import { byUnit, lazily } from "../../text/forms/memo.ts";
import { readNgramFile } from "./ngram-file.ts";

export const NGRAM_FILE = "language-ngrams.json";
/** The low bits of an n-gram's hash choose among this many buckets. */
export const BUCKETS = 0x10000;

export interface NgramTable {
  languages: string[];
  /** This pattern matches what lies between words. */
  separators: string;
  /** ELD spells each byte as one of these 256 characters. */
  symbols: string;
  /**
   * These are little-endian 32-bit numbers in base64. The first BUCKETS + 1 say where each bucket's records begin. A
   * record has the high 16 bits of an n-gram's hash, then 8 bits for a language, and 8 for the n-gram's weight in it.
   */
  records: string;
}

/** These letters are ruled out first, since the class of all letters is slow to search. */
const COMMON_LETTERS = "a-zа-я\\u4e00-\\u9fff\\uac00-\\ud7a3";

const table = lazily(() => {
  const { stored, records } = readNgramFile<NgramTable>(NGRAM_FILE);
  const { buffer, byteOffset, length } = records;
  return {
    ...stored,
    separators: RegExp(`(?![${COMMON_LETTERS}])${stored.separators}`, "gu"),
    records: new DataView(buffer, byteOffset, length),
  };
});

export const knownLanguages = (): readonly string[] => table().languages;

/** A text is read up to the first space after the soft limit, or the first character that ends after the hard one. */
const BYTES = { soft: 350, hard: 380 };
const MAX_WORD_BYTES = 70;
/** ELD stores each weight less this. */
const LEAST_WEIGHT = 53;
const SPACE = 0x20;
const encoder = new TextEncoder();
const [INNER, OPENING] = ["", " "].map(hashOf);

function hashOfBytes(seed: number, bytes: Uint8Array, symbols: string, start: number, end: number): number {
  let hash = seed;
  for (let at = start; at < end; at++) hash = mix(hash, symbols.charCodeAt(bytes[at]));
  return hash;
}

/** A word has an n-gram of four bytes at every third byte, and one of its last four. Its edges count as spaces. */
function ngramsIn(bytes: Uint8Array, symbols: string): Set<number> {
  const ngrams = new Set<number>();
  let limit = Math.min(bytes.length, BYTES.hard + 1);
  while (limit < bytes.length && bytes[limit] >> 6 === 0b10) limit++;
  for (let start = 0, end = 0; start < limit && end <= BYTES.soft; start = end + 1) {
    for (end = start; end < limit && bytes[end] !== SPACE; ) end++;
    if (end === start) continue;
    const last = Math.min(end, start + MAX_WORD_BYTES) - 4;
    for (let at = start; at < last; at += 3)
      ngrams.add(hashOfBytes(at > start ? INNER : OPENING, bytes, symbols, at, at + 4));
    ngrams.add(mix(hashOfBytes(last > start ? INNER : OPENING, bytes, symbols, Math.max(start, last), end), SPACE));
  }
  return ngrams;
}

/** Gives the mean weight of the text's n-grams for each of `knownLanguages`. */
export function meanWeights(text: string): number[] {
  const { languages, separators, symbols, records } = table();
  const ngrams = ngramsIn(encoder.encode(text.slice(0, 1000).replace(separators, " ").trim().toLowerCase()), symbols);
  const sums = new Array<number>(languages.length).fill(0);
  for (const hash of ngrams) {
    const bucket = 4 * (hash & (BUCKETS - 1));
    for (let at = records.getInt32(bucket, true), end = records.getInt32(bucket + 4, true); at < end; at++) {
      const record = records.getInt32(4 * at, true);
      if (record >> 16 === hash >> 16) sums[(record >> 8) & 0xff] += (record & 0xff) + LEAST_WEIGHT;
    }
  }
  return sums.map((sum) => sum && sum / ngrams.size);
}

/** Japanese that is mostly in kanji scores higher as Chinese, which has hiragana only in a quoted name. */
const HIRAGANA_SHARE = 0.05;
/** The table has few n-grams of these scripts, so a text that is mostly in one gives its language at least this weight. */
const SCRIPT_WEIGHT = 60;
/** The last pattern takes the letters of all other scripts. */
const SCRIPTS = [/\p{sc=Hangul}/u, /\p{sc=Hiragana}/u, /\p{sc=Katakana}/u, /\p{sc=Han}/u, /\p{L}/u];
const scriptOf = (character: string): number => 1 + SCRIPTS.findIndex((script) => script.test(character));
const scriptOfUnit = byUnit(scriptOf);
/** Every letter of those scripts has a unit in these ranges. */
const MAY_BE_EAST_ASIAN = /[\u1100-\u11ff\u2e80-\uffff]/;

/** Gives each language that a text may be in its weight, the likeliest language first. */
export function weighLanguages(text: string): Map<string, number> {
  const weights: [code: string, weight: number][] = [];
  const languages = knownLanguages();
  const means = meanWeights(text);
  if (MAY_BE_EAST_ASIAN.test(text)) weighScripts(text, means);
  for (let place = 0; place < means.length; place++)
    if (means[place] > 0) weights.push([languages[place], means[place]]);
  return new Map(weights.sort((a, b) => b[1] - a[1]));
}

function weighScripts(text: string, means: number[]): void {
  const placeOf = (code: string): number => knownLanguages().indexOf(code);
  const counts = new Array<number>(1 + SCRIPTS.length).fill(0);
  for (const character of text)
    counts[character.length > 1 ? scriptOf(character) : scriptOfUnit(character.charCodeAt(0))]++;
  const [, hangul, hiragana, katakana, han, others] = counts;
  const half = (hangul + hiragana + katakana + han + others) / 2;
  const code = hangul > half ? "ko" : hiragana + katakana > half ? "ja" : han > half ? "zh" : null;
  if (code) means[placeOf(code)] = Math.max(means[placeOf(code)], SCRIPT_WEIGHT);
  if (hiragana <= HIRAGANA_SHARE * text.length) return;
  means[placeOf("ja")] = Math.max(means[placeOf("ja")], means[placeOf("zh")]);
  means[placeOf("zh")] = 0;
}
