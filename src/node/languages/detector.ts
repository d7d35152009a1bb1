// What a text shows of its language. The thresholds were chosen on Wikipedia, questions and answers, dialogues and the
// treebanks' training and dev sentences and the READMEs of software; `bench/languages.ts` measures them on other kinds of text.
import { createRequire } from "node:module";
import { firstWordIn } from "../../document/white-space.ts";
import { type Detector, type Evidence, UNDETERMINED } from "../../pipeline/languages.ts";
import type { WordFinder } from "../../text/forms/known-words.ts";
import { memoized } from "../../text/forms/memo.ts";
import { packagePath } from "../package.ts";
import type * as detect from "./detect.ts";
import { languageCode, READY_MODELS } from "./ready-models.ts";

/** A text can tell its language if it has this many words, of which some lack a capital, since names are often foreign. */
const ENOUGH = { words: 4, uncapitalised: 2, lettersOfOtherScript: 8 };
/**
 * Text is taken for the main model's language, without the half second that loading ELD takes, if this share of its
 * words was common in training. The lower share will do if none of the other words was rare.
 */
const FAMILIAR = { share: 0.7, lowerShare: 0.6, common: 9, notRare: 5 };
/** A language is ruled out if it trails the likeliest by this weight, divided by the root of the number of words. */
const MARGIN = { ordinary: 50, preferred: 120 };
/** ELD reads only about this many words of a text. */
const MAX_WEIGHED_WORDS = 60;
/**
 * ELD takes a language that it does not know for the nearest one that it does. That shows in a low weight, or in
 * words that the language's model has mostly never seen. Only prose with enough plain words is judged by that alone.
 */
const UNKNOWN = { words: 8, plainShare: 0.6, weight: 30 };
/** A text with more commas than this for each word is a list. */
const LIST_COMMAS = 0.75;
/** A paragraph is judged in windows of whole sentences, each at least this long. */
const WINDOW_LENGTH = 200;
const MAX_WINDOW_LENGTH = 1000;

/** Addresses, numbers and names from code belong to no language. Each is a run of ASCII that has one of these signs. */
const [ASCII_RUN, NOT_PROSE] = [/[!-~]+/g, /[\d_@\\=<>{}[\]|`]|\w[./(]\w|[a-z][A-Z]/];
/** A letter of these scripts says as much as a short word of others. */
const WORD =
  /\p{sc=Latin}[\p{sc=Latin}\p{M}]*|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]|\p{L}[\p{L}\p{M}]*/gu;
/** Prose is mostly such words, which stand between spaces with at most a stop. Code, tables and lists are not. */
const PLAIN_WORD = /^\p{Ll}[\p{Ll}\p{M}'’ʻ]*[.!?]?$/u;
const SENTENCE_END = /[.!?…]["'”’»)]?\s+|[。！？\n]\s*/g;
const [CAPITALISED, LOWER_CASE, LATIN] = [/^\p{Lu}/u, /^\p{Ll}/u, /^\p{sc=Latin}/u];

function proseOf(text: string): string {
  const start = text.trimStart().slice(0, MAX_WINDOW_LENGTH).normalize();
  return NOT_PROSE.test(start) ? start.replace(ASCII_RUN, (run) => (NOT_PROSE.test(run) ? " " : run)) : start;
}

/** A word that recurs is no new evidence, so each counts once. */
const wordsOf = (prose: string): string[] => [...new Set(prose.match(WORD))];
/** Fewer words than `ENOUGH` still rule out the languages of the Latin script, if they are all in another. */
const isInOtherScript = (words: readonly string[]): boolean =>
  words.length > 1 && words.join("").length >= ENOUGH.lettersOfOtherScript && !words.some((word) => LATIN.test(word));

const isMostlyNew = (words: readonly string[], list: WordFinder): boolean =>
  words.length > 2 && 2 * words.filter((word) => list.factsOf(word).frequency > 0).length <= words.length;

function isLongProse(text: string): boolean {
  const tokens = text.trim().slice(0, MAX_WINDOW_LENGTH).split(/\s+/);
  const plain = tokens.filter((token) => PLAIN_WORD.test(token)).length;
  return plain >= Math.max(UNKNOWN.words, UNKNOWN.plainShare * tokens.length);
}

let loaded: typeof detect | undefined;

/** `parse` is synchronous, so ELD is required and not imported. */
function eld(): typeof detect {
  loaded ??= createRequire(import.meta.url)(packagePath("dist", "detect-language.cjs")) as typeof detect;
  return loaded;
}

export const isDetectable = (code: string): boolean =>
  READY_MODELS.some((model) => model.code === code) || eld().KNOWN_LANGUAGES.includes(code);

/** Cuts a text after each sentence that ends a line, and after others into parts that are at least `length` long. */
function cutAfterSentences(text: string, length: number): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const { index, 0: mark } of text.length < 2 * length && !text.includes("\n")
    ? []
    : text.matchAll(SENTENCE_END)) {
    const end = index + mark.length;
    const endsLine = mark.indexOf("\n") > 0 && mark.trim() !== "";
    if (end === text.length || (!endsLine && (end - start < length || text.length - end < length))) continue;
    parts.push(text.slice(start, end));
    start = end;
  }
  return [...parts, text.slice(start)];
}

/** Finds the end of the sentence at which a text is likeliest to turn from one language to another. */
function turningPoint(text: string, from: string, to: string): number {
  let [best, bestLead, lead, end] = [0, 0, 0, 0];
  for (const sentence of cutAfterSentences(text, 1).slice(0, -1)) {
    const prose = proseOf(sentence);
    const weights = eld().weighLanguages(prose);
    const weightOf = (code: string): number => (code === UNDETERMINED ? UNKNOWN.weight : (weights.get(code) ?? 0));
    lead += (weightOf(from) - weightOf(to)) * wordsOf(prose).length;
    end += sentence.length;
    if (lead > bestLead) [best, bestLead] = [end, lead];
  }
  return best;
}

const ownName = (code: string): string => new Intl.DisplayNames(code, { type: "language" }).of(code) ?? code;

function statedCode(stated: string): string | null {
  const tag = stated.trim().toLowerCase();
  const code = languageCode(tag.split(/[-_]/)[0]);
  const ready = READY_MODELS.find((model) => model.code === code || model.name === tag);
  if (ready) return ready.code;
  const english = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  // These codes stand for an undetermined language, for several and for none, and R and pandas write the last two.
  if (code && !["und", "mul", "mis", "zxx", "na", "nan"].includes(code) && english.of(code)) return code;
  const name = tag.replace(/\s*\(.*/, "");
  const isCalled = (own: string): boolean => [english.of(own), ownName(own)].some((one) => one?.toLowerCase() === name);
  return eld().KNOWN_LANGUAGES.find(isCalled) ?? null;
}

export interface DetectorOptions {
  /** This is the main model's language, and `words` is what that model knows. */
  own: string;
  words: WordFinder;
  /** Whether text stays with the main model's language unless it is plainly in another. */
  prefersOwn: boolean;
  /** Gives what the model of a language knows, if there is one. */
  wordsOfLanguage(code: string): WordFinder | undefined;
  hasModel(code: string): boolean;
}

export function createDetector({
  own,
  words: known,
  prefersOwn,
  wordsOfLanguage,
  hasModel,
}: DetectorOptions): Detector {
  const isCommon = memoized((word: string) => known.factsOf(word).frequency >= FAMILIAR.common);
  const isKnown = (word: string): boolean => known.factsOf(word).frequency > 0;
  const isRare = (word: string): boolean => known.factsOf(word).frequency < FAMILIAR.notRare;
  const codeOf = memoized(statedCode, 200, 50);

  function isUsual(words: readonly string[]): boolean {
    let common = 0;
    for (const word of words) if (isCommon(word)) common++;
    const share = common / words.length;
    return share >= FAMILIAR.share || (share >= FAMILIAR.lowerShare && !words.some(isRare));
  }

  /** The preferred language comes first among the candidates, and then those that have a model. */
  function candidatesOf(text: string, prose: string, words: readonly string[]): string[] {
    if (isUsual(words)) return [own];
    // The items of a list, like names, are often loan words.
    if (prefersOwn && prose.split(", ").length - 1 > LIST_COMMAS * words.length) return [];
    // ELD counts bytes, so a few words of another script would outweigh the Latin text around them.
    const latin = words.filter((word) => LATIN.test(word));
    const weights = eld().weighLanguages(2 * latin.length >= words.length ? latin.join(" ") : prose);
    const [[likeliest, best] = [undefined, 0]] = weights;
    // ELD gives no weight at all to a script that it does not know.
    if (likeliest === undefined) return latin.length === 0 && words.length >= UNKNOWN.words ? [UNDETERMINED] : [];
    const lower = words.filter((word) => LOWER_CASE.test(word));
    const list = lower.length > 2 ? wordsOfLanguage(likeliest) : undefined;
    const fitsBadly = list ? isMostlyNew(lower, list) : lower.length > 2 && best < UNKNOWN.weight;
    const isNew = isMostlyNew(lower, known);
    if (fitsBadly && isNew && !(prefersOwn && likeliest === own) && isLongProse(text)) return [UNDETERMINED];
    const root = Math.sqrt(Math.min(words.length, MAX_WEIGHED_WORDS));
    const isWithin = (margin: number, code: string): boolean => (best - (weights.get(code) ?? 0)) * root <= margin;
    const near = [...weights.keys()].filter((code) => isWithin(MARGIN.ordinary, code));
    // The preference lapses for text in another script, and for text whose words the main model has mostly never seen.
    const margin = (latin.length === 0 && !weights.has(own)) || isNew ? MARGIN.ordinary : MARGIN.preferred;
    // Words that the main model all knows are never given up to a language that has no model.
    const isPreferred = (prefersOwn && isWithin(margin, own)) || (!hasModel(likeliest) && words.every(isKnown));
    return [
      ...new Set([
        ...(isPreferred ? [own] : []),
        ...near.filter(hasModel),
        ...near,
        ...(fitsBadly ? [UNDETERMINED] : []),
      ]),
    ];
  }

  function judge(text: string): string[] {
    const prose = proseOf(text);
    const all = prose.match(WORD) ?? [];
    if (all.length >= ENOUGH.words && all.some((word) => LOWER_CASE.test(word)) && isUsual(all)) return [own];
    const words = [...new Set(all)];
    if (words.length < ENOUGH.words) {
      const possible = isInOtherScript(words) ? [...eld().weighLanguages(prose).keys()] : [];
      return possible.length > 0 ? [...new Set([...possible.filter(hasModel), ...possible, UNDETERMINED])] : [];
    }
    const uncapitalised = words.reduce((count, word) => count + Number(!CAPITALISED.test(word)), 0);
    // A paragraph that is all in capitals is no list of names.
    const isShouted = uncapitalised === 0 && words.length >= UNKNOWN.words && prose === prose.toUpperCase();
    return uncapitalised >= ENOUGH.uncapitalised || isShouted ? candidatesOf(text, prose, words) : [];
  }

  return {
    codeOf: (stated) => (typeof stated === "string" && stated !== "" ? codeOf(stated) : null),

    isFamiliar(text) {
      const words = wordsOf(proseOf(text));
      const isPhrase = words.length > 1 && words.some((word) => LOWER_CASE.test(word));
      return prefersOwn && isPhrase && words.every(isKnown) && 2 * words.filter(isCommon).length > words.length;
    },

    guess(text) {
      const prose = proseOf(text);
      const words = wordsOf(prose);
      const areNames = words.filter((word) => !CAPITALISED.test(word)).length < ENOUGH.uncapitalised;
      if (words.length === 0 || (prefersOwn && areNames && words.some((word) => LATIN.test(word)))) return own;
      const candidates = candidatesOf(text, prose, words);
      // A few words are no ground for refusing a text.
      return (words.length < ENOUGH.words ? candidates.find(hasModel) : candidates[0]) ?? own;
    },

    evidenceIn(text) {
      const parts: Evidence[] = [];
      /** The current part begins at `start`, and the latest window that had evidence at `since`. */
      let [start, since, end, candidates] = [0, 0, 0, [] as string[]];
      for (const window of cutAfterSentences(text.trimEnd(), WINDOW_LENGTH)) {
        const found = judge(window);
        const common = candidates.length === 0 ? found : candidates.filter((code) => found.includes(code));
        end += window.length;
        if (found.length === 0) continue;
        if (common.length === 0) {
          const turn = since + turningPoint(text.slice(since, end), candidates[0], found[0]);
          if (firstWordIn(text.slice(start, turn)) >= 0) {
            parts.push({ text: text.slice(start, turn), candidates });
            start = turn;
          }
        }
        candidates = common.length > 0 ? common : found;
        since = Math.max(start, end - window.length);
      }
      return [...parts, { text: text.slice(start), candidates }];
    },
  };
}
