// What plain text showed of each word. Only hashes are kept, so the table is small, needs no index to be built when a
// model loads, and spells no word.
import { hashOf, mix } from "./hashed.ts";
import { byObject, lazily } from "./memo.ts";

/** What a full stop after a word tends to be. */
export const Stop = {
  unknown: 0,
  endsSentence: 1,
  /** A word that is also an abbreviation, such as "no" or "art". */
  either: 2,
  /** An abbreviation that can close a sentence, such as "etc". */
  abbreviation: 3,
  /** An abbreviation that hardly ever closes a sentence, such as "Prof". */
  leadsOn: 4,
} as const;

/** Each fact is a small number, which is 0 where the text says too little. */
export interface WordFacts {
  /** 1 + log₂ of the word's count, up to 15. */
  frequency: number;
  /** This grades, from 1 to 5, how often the word has a capital inside a sentence. */
  capitals: number;
  /** This grades, from 1 to 5, how often the word opens a sentence where its spelling would allow that. */
  opens: number;
  lowerStop: number;
  capitalStop: number;
}

/** The grades of `capitals` and `opens` that have a name. `mostly` stands for seven times in ten. */
export const Grade = { unknown: 0, hardlyEver: 1, seldom: 2, mostly: 4, nearlyAlways: 5 } as const;

/** The sorted hashes of the words as little-endian 32-bit numbers, and then the facts of each in 16 bits. */
export type KnownWords = Uint8Array;
const NO_WORDS: KnownWords = new Uint8Array(0);
export const BYTES_PER_WORD = 6;

/** Words count as one whatever their case or digits. The dot of an i depends on the language, so it is ignored. */
export function keyOf(word: string): string {
  const lower = word.toLowerCase();
  return /ı|\u0307|\p{Nd}/u.test(lower) ? lower.replace(/ı|i\u0307/g, "i").replace(/\p{Nd}/gu, "0") : lower;
}

/** Each UTF-16 unit's key, or 0 until it is known. A unit whose key depends on its neighbours has VARIES. */
const keyUnits = new Uint16Array(0x10000);
const VARIES = 0xffff;

function learnKey(unit: number): number {
  const character = String.fromCharCode(unit);
  keyUnits[unit] = /[\u0307Σ\p{Cs}]/u.test(character) ? VARIES : keyOf(character).charCodeAt(0);
  return keyUnits[unit];
}

const EMPTY_HASH = hashOf("");

/** The hash of the key of a word. It seldom has to make the key, which is slow outside Latin-1. */
function hashOfKey(word: string): number {
  let hash = EMPTY_HASH;
  for (let at = 0; at < word.length; at++) {
    const unit = word.charCodeAt(at);
    const key = keyUnits[unit] || learnKey(unit);
    if (key === VARIES) return hashOf(keyOf(word));
    hash = mix(hash, key);
  }
  return hash;
}

export const hasCapital = (word: string): boolean => /^[\p{Lu}\p{Lt}]/u.test(word);

const packed = ({ frequency, capitals, opens, lowerStop, capitalStop }: WordFacts): number =>
  frequency | (capitals << 4) | (opens << 7) | (lowerStop << 10) | (capitalStop << 13);

const unpacked = (bits: number): WordFacts => ({
  frequency: bits & 15,
  capitals: (bits >> 4) & 7,
  opens: (bits >> 7) & 7,
  lowerStop: (bits >> 10) & 7,
  capitalStop: (bits >> 13) & 7,
});

/** A value of `Stop`, for the word in its own case. */
export const stopIn = ({ lowerStop, capitalStop }: WordFacts, word: string): number =>
  lowerStop !== capitalStop && hasCapital(word) ? capitalStop || lowerStop : lowerStop || capitalStop;

export interface WordFinder {
  factsOf(word: string): WordFacts;
  frequencyOf(word: string): number;
  stopAfter(word: string): number;
  /** Takes the hash of a word's key. */
  frequencyByHash(hash: number): number;
}

const viewOf = ({ buffer, byteOffset, length }: KnownWords): DataView => new DataView(buffer, byteOffset, length);

/** The high bits of a hash choose one of these ranges. They are few, so that their bounds stay in the cache. */
const RANGE_BITS = 11;
const RANGES = 1 << RANGE_BITS;

/** The first place whose hash is not below `hash`, by single steps from a guess. */
function placeOf(view: DataView, count: number, hash: number, guess: number): number {
  let place = guess;
  while (place > 0 && view.getInt32(4 * place - 4, true) >= hash) place--;
  while (place < count && view.getInt32(4 * place, true) < hash) place++;
  return place;
}

/** The place at which each range begins, and then the number of words. */
function boundsOf(view: DataView, count: number): Int32Array {
  const bounds = new Int32Array(RANGES + 1).fill(count, RANGES);
  for (let range = 1; range < RANGES; range++) {
    const guess = Math.min(count, bounds[range - 1] + (count >> RANGE_BITS));
    bounds[range] = placeOf(view, count, (range - RANGES / 2) << (32 - RANGE_BITS), guess);
  }
  return bounds;
}

/** Hashes are spread evenly over their range, so a guess is mostly right to within one line of the cache. */
function bitsOf(view: DataView, bounds: Int32Array, hash: number): number {
  const count = bounds[RANGES];
  const range = (hash >> (32 - RANGE_BITS)) + RANGES / 2;
  const share = ((hash << RANGE_BITS) >>> 0) / 2 ** 32;
  const place = placeOf(view, count, hash, bounds[range] + ((share * (bounds[range + 1] - bounds[range])) | 0));
  return place < count && view.getInt32(4 * place, true) === hash ? view.getUint16(4 * count + 2 * place, true) : 0;
}

function finderOf(table: KnownWords): WordFinder {
  const view = viewOf(table);
  const bounds = lazily(() => boundsOf(view, table.length / BYTES_PER_WORD));
  const factsOf = (word: string): WordFacts => unpacked(bitsOf(view, bounds(), hashOfKey(word)));
  return {
    factsOf,
    frequencyOf: (word) => bitsOf(view, bounds(), hashOfKey(word)) & 15,
    stopAfter: (word) => stopIn(factsOf(word), word),
    frequencyByHash: (hash) => bitsOf(view, bounds(), hash) & 15,
  };
}

/** A model's components all read the same table, whose bounds are found once. */
const sharedFinderOf = byObject(finderOf);
export const findIn = (table: KnownWords = NO_WORDS): WordFinder => sharedFinderOf(table);

function tableByHash(byHash: ReadonlyMap<number, WordFacts>): KnownWords {
  const table = new Uint8Array(BYTES_PER_WORD * byHash.size);
  const view = viewOf(table);
  for (const [place, [hash, facts]] of [...byHash].sort(([a], [b]) => a - b).entries()) {
    view.setInt32(4 * place, hash, true);
    view.setUint16(4 * byHash.size + 2 * place, packed(facts), true);
  }
  return table;
}

export const tableOf = (factsByKey: ReadonlyMap<string, WordFacts>): KnownWords =>
  tableByHash(new Map(Array.from(factsByKey, ([key, facts]) => [hashOf(key), facts])));

/** A word of the `base` table keeps its facts, but the `added` table can still show it to be an abbreviation. */
export function mergedTables(added: KnownWords, base: KnownWords = NO_WORDS): KnownWords {
  const byHash = new Map<number, WordFacts>();
  for (const table of [added, base]) {
    const [view, count] = [viewOf(table), table.length / BYTES_PER_WORD];
    for (let place = 0; place < count; place++) {
      const [hash, facts] = [view.getInt32(4 * place, true), unpacked(view.getUint16(4 * count + 2 * place, true))];
      for (const stop of ["lowerStop", "capitalStop"] as const)
        facts[stop] = Math.max(facts[stop], byHash.get(hash)?.[stop] ?? 0);
      byHash.set(hash, facts);
    }
  }
  return tableByHash(byHash);
}
