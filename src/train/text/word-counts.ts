// Finds abbreviations and the openings of sentences in plain text. As in Kiss & Strunk (2006), an abbreviation is a short
// word that clings to its stop, and the word after a stop tells whether a sentence ended. What opens a sentence is
// learnt from where paragraphs open, which takes no annotation (Minixhofer et al. 2023).

import { detached } from "../../document/strings.ts";
import type { Random } from "../../nn/random.ts";
import { hasCapital, keyOf, Stop, type WordFacts } from "../../text/forms/known-words.ts";
import { UNSPACED_LETTER } from "../../text/forms/spelling.ts";

/** What the text showed of one spelling, or of all the spellings with one key. */
interface Counts {
  all: number;
  /** These count the places where a sentence surely opens, and where one surely does not. */
  opening: number;
  inside: number;
  /** This counts the places before a full stop. `followers` is a sample of the words that came next. */
  stopped: number;
  followers: Counts[];
}

const noCounts = (): Counts => ({ all: 0, opening: 0, inside: 0, stopped: 0, followers: [] });

const WORD = /[\p{L}\p{M}\p{N}]+(?:[.'][\p{L}\p{M}\p{N}]+)*/gu;
/** Intl.Segmenter takes quadratic time over a long string. */
const SLICE = /.{1,200}/gsu;
const MAX_WORD_LENGTH = 40;
const MAX_FOLLOWERS = 300;
/** When this many spellings are held, the rarer half is forgotten. */
const MAX_SPELLINGS = 2_000_000;
/** The table keeps the commonest words, and every abbreviation. */
const MAX_WORDS = 120_000;

/** Grades a share from 1 to 5 by how many of the bounds it reaches, or gives 0 if there are too few cases. */
const grade = (part: number, rest: number, bounds: readonly number[]): number =>
  part + rest < 3 ? 0 : 1 + bounds.filter((bound) => part >= bound * (part + rest)).length;

/** A block of a syllable counts as the letters that it is made of. */
const isLong = (word: string): boolean => /(?:\P{M}\p{M}*){5}/u.test(word.normalize("NFD"));

const meanOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const openingShares = ({ followers }: Counts): number[] => followers.map(({ opening, all }) => opening / all);

/**
 * `usual` has the opening shares of the words after all stops. To cling to a stop is not enough, since the verbs of a
 * language that ends on them do too: the words that follow must also open sentences less often than is usual.
 */
function stopJudge(usual: readonly number[]): (key: string, counts: Counts, isListed: boolean) => number {
  const mean = meanOf(usual);
  const deviation = Math.sqrt(meanOf(usual.map((share) => (share - mean) ** 2)));
  return (key, counts, isListed) => {
    const { all, stopped, followers } = counts;
    const own = meanOf(openingShares(counts));
    // `ending` estimates the share of the word's stops that end sentences, and `deviations` how surely it is below the
    // usual.
    const [ending, deviations] = [own / mean, ((mean - own) * Math.sqrt(followers.length)) / deviation];
    const clings = stopped >= 0.25 * all && key.normalize("NFD").replaceAll(".", "").length <= 7;
    const sureOpenings = openingShares(counts).filter((share) => share > 0.5).length;
    if (clings && deviations >= 2.5 && ending < 0.4 && sureOpenings <= 0.02 * followers.length) return Stop.leadsOn;
    if (clings && deviations >= 2 && ending < (stopped >= 0.7 * all ? 0.85 : 0.6)) return Stop.abbreviation;
    if (isListed) return clings || all < 50 ? Stop.abbreviation : Stop.either;
    if (ending < 0.6 && (deviations >= 4 || (clings && stopped >= 2))) return Stop.either;
    return all >= 5 ? Stop.endsSentence : Stop.unknown;
  };
}

/** In a script without spaces a run of letters is many words. Unicode's dictionaries cut it well enough for counting. */
const byDictionary = new Intl.Segmenter("und", { granularity: "word" });

function* wordsIn(paragraph: string): Iterable<[word: string, index: number]> {
  for (const { 0: run, index } of paragraph.matchAll(WORD)) {
    if (!UNSPACED_LETTER.test(run)) yield [run, index];
    else
      for (const slice of run.matchAll(SLICE))
        for (const part of byDictionary.segment(slice[0])) yield [part.segment, index + slice.index + part.index];
  }
}

export class WordCounter {
  readonly #counts = new Map<string, Counts>();
  readonly #random: Random;
  /** The last word, if a stop followed it. A paragraph may have been cut short after an abbreviation. */
  #stopped: Counts | null = null;

  constructor(random: Random) {
    this.#random = random;
  }

  add(paragraph: string): void {
    let [previous, previousEnd] = ["", 0];
    for (const [word, index] of wordsIn(paragraph)) {
      const [gap, end] = [paragraph.slice(previousEnd, index), index + word.length];
      const counts = word.length > MAX_WORD_LENGTH ? noCounts() : this.#countsOf(word);
      counts.all++;
      // A stop after a long word in lower case is hardly ever an abbreviation's.
      const isAfterEnd = gap === "? " || (gap === ". " && isLong(previous) && !hasCapital(previous));
      if (previous === "" || isAfterEnd) counts.opening++;
      else if (gap === " " || gap === ", " || gap === "") counts.inside++;
      if (this.#stopped) this.#addFollower(this.#stopped, counts);
      this.#stopped = paragraph[end] === "." && paragraph[end + 1] !== "." ? counts : null;
      [previous, previousEnd] = [word, end];
    }
    if (this.#counts.size < MAX_SPELLINGS) return;
    for (let least = 2; this.#counts.size > MAX_SPELLINGS / 2; least++)
      for (const [word, { all }] of this.#counts) if (all < least) this.#counts.delete(word);
  }

  #countsOf(word: string): Counts {
    const known = this.#counts.get(word);
    const counts = known ?? noCounts();
    if (!known) this.#counts.set(detached(word), counts);
    return counts;
  }

  /** Every follower has the same chance to be in the sample (Vitter 1985). */
  #addFollower(counts: Counts, follower: Counts): void {
    const place = counts.stopped++ < MAX_FOLLOWERS ? counts.followers.length : counts.stopped * this.#random.uniform();
    if (place < MAX_FOLLOWERS) counts.followers[Math.floor(place)] = follower;
  }

  /** Maps the key of each word to its facts. `listed` words are abbreviations even if the text does not show it. */
  facts(listed: readonly string[]): Map<string, WordFacts> {
    for (const word of listed) this.#countsOf(word);
    const byKey = new Map<string, Record<"lower" | "capital", Counts>>();
    for (const [word, counts] of this.#counts) {
      const key = keyOf(word);
      const cases = byKey.get(key) ?? { lower: noCounts(), capital: noCounts() };
      const own = cases[hasCapital(word) ? "capital" : "lower"];
      for (const name of ["all", "opening", "inside", "stopped"] as const) own[name] += counts[name];
      own.followers.push(...counts.followers);
      byKey.set(key, cases);
    }
    const stopOf = stopJudge([...this.#counts.values()].flatMap(openingShares));
    const [inLowerCase, withCapital] = [listed.filter((word) => !hasCapital(word)), listed].map(
      (own) => new Set(own.map(keyOf)),
    );
    const ranked = [...byKey].sort(([, a], [, b]) => b.lower.all + b.capital.all - a.lower.all - a.capital.all);
    const facts = ranked.map(([key, { lower, capital }]): [string, WordFacts] => {
      const opener = key === key.toUpperCase() ? lower : capital;
      const own = {
        frequency: Math.min(15, 32 - Math.clz32(lower.all + capital.all)),
        capitals: grade(capital.inside, lower.inside, [0.05, 0.3, 0.7, 0.95]),
        opens: grade(opener.opening, opener.inside, [0.15, 0.35, 0.6, 0.85]),
        lowerStop: stopOf(key, lower, inLowerCase.has(key)),
        capitalStop: stopOf(key, capital, withCapital.has(key)),
      };
      return [key, own];
    });
    return new Map(
      facts.filter(([, own], rank) => rank < MAX_WORDS || Math.max(own.lowerStop, own.capitalStop) > Stop.endsSentence),
    );
  }
}
