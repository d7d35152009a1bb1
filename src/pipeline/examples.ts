// Between the sentences that users see and the columns that networks take.
import { checkTree } from "../document/check-tree.ts";
import { alternativeComment, certificateOf } from "../document/comments.ts";
import { RootwardError } from "../document/errors.ts";
import { locate } from "../document/locate.ts";
import type { Sentence, Word } from "../document/sentence.ts";
import { formatFeats, parseFeats } from "../formats/feats.ts";
import type { Example, Prediction } from "../models/network.ts";
import { memoized } from "../text/forms/memo.ts";
import { plainSpelling } from "../text/forms/spelling.ts";
import { type Calibration, calibrated } from "./calibration.ts";

/** Scoring takes memory that grows as the square of a sentence's length, and time as the cube. */
export const MAX_SENTENCE_WORDS = 1500;

export const KEEPABLE_COLUMNS = ["lemma", "upos", "xpos", "feats", "head", "deprel", "deps"] as const;
export type Column = (typeof KEEPABLE_COLUMNS)[number];

/** Takes the sentence's words, and what it has of the columns in `given`. */
export function exampleOf(sentence: Sentence, given: readonly Column[], severalRoots = false): Example {
  const { words } = sentence;
  if (words.length > MAX_SENTENCE_WORDS) {
    const problem = `The sentence has ${words.length} words, and the limit is ${MAX_SENTENCE_WORDS}.`;
    throw new RootwardError("SENTENCE_TOO_LONG", `${locate(sentence)}: ${problem} Split it.`);
  }
  if (given.includes("head") && words.length > 0) checkTree(sentence, { partial: true, severalRoots });
  const column = <T>(name: Column, cell: (word: Word) => T | null): (T | null)[] =>
    given.includes(name) ? words.map(cell) : new Array(words.length).fill(null);
  // Beside a part of speech, `_` means "none". Without one it means "not annotated".
  const tag = (word: Word, cell: string): string | null => (cell === "_" && word.upos === null ? null : cell);
  return {
    forms: words.map(({ form }) => plainSpelling(form)),
    upos: column("upos", (word) => word.upos),
    xpos: column("xpos", (word) => tag(word, word.xpos ?? "_")),
    feats: column("feats", (word) => tag(word, formatFeats(word.feats))),
    heads: column("head", (word) => word.head),
    deprels: column("deprel", (word) => word.deprel),
    location: given.length > 0 ? locate(sentence) : undefined,
  };
}

export const withoutGraph = (sentence: Sentence): Sentence => ({
  ...sentence,
  words: sentence.words.map((word) => ({ ...word, deps: null })),
  emptyNodes: [],
});

const EARLIER_REPORT = /^#\s*parse_(confidence|certified|error|alternative_\d+)\s*=/;
const isStillTrue = (entry: string): boolean => !/^(?:Head|Deprel)Confidence=/.test(entry);
const keyOf = (entry: string): string => entry.split("=")[0];
/** An entry that a component adds to MISC replaces any with the same key. */
const withEntries = (misc: string[], added: readonly string[] | undefined): string[] =>
  added ? [...misc.filter((entry) => !added.some((own) => keyOf(own) === keyOf(entry))), ...added] : misc;
const featsOf = memoized(parseFeats, 3000, 300);

/** Gives a copy of the sentence with the prediction in every cell that is not kept. */
export function annotated(
  sentence: Sentence,
  prediction: Prediction,
  keep: readonly Column[],
  calibration: Calibration,
): Sentence {
  const { heads, deprels, confidence, alternatives, certified } = prediction;
  const keepsGraph = keep.includes("deps");

  /** A column that the model never learnt stays as it is. */
  function cell(column: "lemma" | "upos" | "xpos", word: Word): string | null {
    const predicted = prediction[column]?.[word.id - 1];
    if (predicted === undefined || (word[column] !== null && keep.includes(column))) return word[column];
    return predicted === "_" ? null : predicted;
  }
  const chance = (column: "head" | "deprel", word: Word, raw: number[]): number =>
    word[column] !== null && keep.includes(column) ? 1 : calibrated(raw[word.id - 1], calibration[column]);

  const words = sentence.words.map((word, index): Word => {
    const keepsFeats = !prediction.feats || (keep.includes("feats") && Object.keys(word.feats).length > 0);
    const copy = { ...word };
    copy.lemma = cell("lemma", word);
    copy.upos = cell("upos", word);
    copy.xpos = cell("xpos", word);
    copy.feats = { ...(keepsFeats ? word.feats : featsOf(prediction.feats?.[index] ?? "_")) };
    copy.head = heads[index];
    copy.deprel = deprels[index];
    copy.deps = keepsGraph ? word.deps : null;
    copy.misc = withEntries(word.misc.filter(isStillTrue), prediction.misc?.[index]);
    if (confidence) {
      copy.confidence = {
        head: chance("head", word, confidence.head),
        deprel: chance("deprel", word, confidence.deprel),
      };
    } else if (word.confidence) delete copy.confidence;
    return copy;
  });

  // What an earlier parse said of its own tree does not hold for this one.
  const {
    confidence: _confidence,
    alternatives: _alternatives,
    certified: _certified,
    error: _error,
    ...rest
  } = sentence;
  const comments = sentence.comments.filter((comment) => !EARLIER_REPORT.test(comment));
  const result: Sentence = { ...rest, words, comments, emptyNodes: keepsGraph ? sentence.emptyNodes : [] };
  if (confidence) {
    const expected = words.map((word) => (word.confidence ? word.confidence.head * word.confidence.deprel : 0));
    result.confidence = expected.reduce((sum, chance) => sum + chance, 0) / words.length;
    comments.push(`# parse_confidence = ${result.confidence.toFixed(3)}`);
  }
  if (alternatives) {
    result.alternatives = alternatives;
    comments.push(...alternatives.map(alternativeComment));
  }
  if (certified !== undefined) {
    result.certified = certified;
    comments.push(certificateOf(certified));
  }
  return result;
}
