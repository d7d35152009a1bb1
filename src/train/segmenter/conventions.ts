// What a treebank shows of how its language is written and cut, as the data of a segmenter.
import { isEmpty } from "../../text/forms/automaton.ts";
import { findIn, Stop } from "../../text/forms/known-words.ts";
import { markRemoverFor } from "../../text/forms/optional-marks.ts";
import { collectMarks, standInsFor } from "../../text/forms/stand-ins.ts";
import { extended, frequent } from "../../text/forms/vocabulary.ts";
import { folded } from "../../text/segmenter/multiword.ts";
import type { SegmenterData, Vocabularies } from "../../text/segmenter/segmenter.ts";
import { NUMBER_SHAPES, numbersShaped } from "../../text/segmenter/whole-tokens.ts";
import { tableOfUses } from "../../text/segmenter/word-evidence.ts";
import type { TrainingSettings } from "../settings.ts";
import { collectExpansions } from "./expansions.ts";
import { gluedWords, joined, type Surface, spelled } from "./surface.ts";

/** Where every gap is in doubt, a small table would make too many features share a weight. */
const HASH_BITS = { spaced: 18, unspaced: 20 };
/** Tokens with spaces in them count as slips unless the treebank has at least this many, and this share. */
const MIN_SPACED = { count: 3, share: 1e-4 };
/** Below this share, words that run together are typos, and learning to split them would split sound words too. */
const MIN_GLUED_SHARE = 0.005;
/** Fewer numbers of a shape do not show how the treebank writes it. */
const MIN_NUMBERS = 3;
/** Fewer stems than this may be one letter short of a word by chance. */
const MIN_LOST_ENDINGS = 10;
/** No alphabet has this many common letters. */
const MIN_SYLLABLES = 200;
/** A particle makes at least this share of all words, and opens sentences at most this share as often as the mean word does. */
const PARTICLE = { share: 0.001, opening: 0.12 };
/** Fewer uses do not show that a word never opens a sentence. */
const MIN_PARTICLES = 150;

/** `apart` has the sentences of `train` with their stops apart. The result has no features but the `known` ones. */
export function collectData(
  train: readonly Surface[],
  apart: readonly Surface[],
  { segmenter: { size, layers, dropout } }: TrainingSettings,
  { knownWords, lemmatizer, spelling }: Vocabularies,
  known?: SegmenterData,
): SegmenterData {
  const forms = train.flatMap((sentence) => sentence.forms);
  const marks = extended(known?.marks, collectMarks(forms));
  const { withApostrophes } = standInsFor(marks);
  const removeMarks = markRemoverFor(spelling);
  const asRead = (own: string[]): string[] => removeMarks(own).map((form) => folded(withApostrophes(form)));
  // A sentence that is repeated shows its words only once.
  const distinct = new Map(apart.map((sentence) => [sentence.forms.join(" "), sentence]));
  const tokens = [...distinct.values()].flatMap(({ forms: own, multiword }) =>
    asRead(own).map((form, place) => {
      const words = multiword?.get(place);
      return { form, words: words && asRead(words) };
    }),
  );
  const { expansions, dropsAccents } = collectExpansions(tokens);
  const spaced = forms.filter((form) => /\s/.test(form)).length;
  const glued = gluedWords(train);
  const betweenLetters = known?.betweenLetters || glued.share >= MIN_GLUED_SHARE;
  const unspaced = glued.share > 0.5;
  return {
    settings: { size, layers, ...known?.settings, dropout },
    hashBits: known?.hashBits ?? HASH_BITS[unspaced ? "unspaced" : "spaced"],
    acrossSpaces: known?.acrossSpaces || spaced >= Math.max(MIN_SPACED.count, MIN_SPACED.share * forms.length),
    betweenLetters,
    betweenCased: known?.betweenCased || glued.casedShare >= MIN_GLUED_SHARE,
    runTogether: betweenLetters ? [] : extended(known?.runTogether, frequent(glued.words, 2)),
    unspaced,
    readsDictionary: known?.readsDictionary ?? unspaced,
    readsBonds: known?.readsBonds ?? unspaced,
    readsLexicon: known ? known.readsLexicon : unspaced && lemmatizer && !isEmpty(lemmatizer.listed),
    syllables: known?.syllables ?? (unspaced ? "" : syllablesIn(forms)),
    features: known?.features ?? [],
    expansions: extended(known?.expansions, expansions),
    dropsAccents: known?.dropsAccents || dropsAccents,
    // The weights of an adapted segmenter know only the features that it had.
    uses: (known ? known.uses : expansions.length > 0) ? tableOfUses(tokens, known?.uses) : undefined,
    lostEnding: known?.lostEnding ?? lostEndingIn(tokens),
    wholeNumbers: numbersKeptIn(train, known?.wholeNumbers),
    hasOrdinalStops: findIn(knownWords).stopAfter("00") >= Stop.abbreviation,
    particles: known?.particles ?? [],
    marks,
  };
}

/** Finds the letter with which most stems are words of the treebank, if fewer are words as they stand. */
function lostEndingIn(tokens: readonly { form: string; words?: readonly string[] }[]): string {
  const whole = new Set(tokens.flatMap(({ form, words }) => (words ? [] : form)));
  const stems = frequent(tokens.map(({ words }) => words?.[0] ?? null));
  const letters = ["", ...frequent(tokens.map(({ form }) => form.slice(-1))).slice(0, 20)];
  const endings = letters.flatMap((letter) => stems.filter((stem) => whole.has(stem + letter)).map(() => letter));
  return frequent(endings, MIN_LOST_ENDINGS)[0] ?? "";
}

/** A shape that the treebank never shows is kept whole if it has only digits, or else if the starting model kept it. */
function numbersKeptIn(sentences: readonly Surface[], known?: readonly string[]): string[] {
  const { text, tokenEnds } = spelled(joined(sentences));
  const ends = new Set(tokenEnds);
  const isCut = ({ index, 0: match }: RegExpExecArray): boolean =>
    [...match.slice(1)].some((_, at) => ends.has(index + at + 1));
  return Object.keys(NUMBER_SHAPES).filter((shape) => {
    // A treebank that writes a word's ending after a colon, as in "EU:s", does the same for a number's.
    const pattern = shape === "9:x" ? /[\p{L}\d]:\p{Ll}{1,3}(?![\p{L}\d])/gu : numbersShaped([shape]);
    const found = [...text.matchAll(pattern)];
    if (found.length < MIN_NUMBERS) return known ? known.includes(shape) : shape !== "9:x" && !found.some(isCut);
    return found.filter(isCut).length < found.length / 2;
  });
}

/** The range of the letters of a script of syllables that has spaces, and no abbreviations with a stop. */
function syllablesIn(forms: readonly string[]): string {
  const letters = frequent(
    forms.flatMap((form) => form.match(/(?=\p{Lo})[\0-\uffff]/gu) ?? []),
    5,
  ).sort();
  const abbreviations = forms.filter((form) => /\p{Lo}\.$/u.test(form)).length;
  return letters.length >= MIN_SYLLABLES && abbreviations <= 1e-4 * forms.length ? letters[0] + letters.at(-1) : "";
}

/** A sentence of plain text counts only if it opens a paragraph, since the others were found by a guess. */
export function collectParticles(gold: readonly Surface[], others: readonly Surface[]): string[] {
  const sentences = [...gold, ...others.filter(({ opensParagraph }) => opensParagraph)];
  const forms = sentences.flatMap((sentence) => sentence.forms);
  const balance = new Map(
    frequent(forms, Math.max(MIN_PARTICLES, PARTICLE.share * forms.length)).map((form) => [form, 0]),
  );
  const add = (form: string, amount: number): unknown =>
    balance.has(form) && balance.set(form, Number(balance.get(form)) + amount);
  for (const form of forms) add(form, (PARTICLE.opening * sentences.length) / forms.length);
  for (const sentence of sentences) add(sentence.forms[0], -1);
  return [...balance].flatMap(([form, left]) => (left > 0 && /^\p{L}/u.test(form) ? form : []));
}
