// Between the sentences that users see and the columns that networks take.
import { checkTree } from "../document/check-tree.ts";
import { alternativeComment, certificateOf } from "../document/comments.ts";
import { RootwardError } from "../document/errors.ts";
import { locate } from "../document/locate.ts";
import type { Sentence, Word } from "../document/sentence.ts";
import { memoized } from "../document/strings.ts";
import { formatFeats, parseFeats } from "../formats/feats.ts";
import type { Example, Prediction } from "../models/network.ts";
import { plainSpelling } from "../text/forms/spelling.ts";
import { entityEntriesOf, isEntityEntry, tagsOf, withEntitiesOfWords } from "../trees/entities.ts";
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

/** For each word, the entries that a prediction adds to its MISC, if it adds any. */
export function addedMiscOf({ misc, entities, heads }: Prediction): string[][] | undefined {
  if (!entities) return misc;
  return tagsOf(entities, heads.length).map((tag, word) => [...(misc?.[word] ?? []), ...entityEntriesOf(tag)]);
}

const featsOf = memoized(parseFeats, 3000, 300);

/** Copies a given sentence, without what an earlier parse said of its own tree, and without its graph unless kept. */
export function copyToParse(sentence: Sentence, keep: readonly Column[]): Sentence {
  const { confidence: _chance, alternatives: _trees, certified: _proof, error: _error, ...rest } = sentence;
  const keepsGraph = keep.includes("deps");
  const words = sentence.words.map((word) => {
    const copy = { ...word };
    copy.feats = { ...word.feats };
    copy.misc = word.misc.filter(isStillTrue);
    if (!keepsGraph) copy.deps = null;
    if (word.confidence) delete copy.confidence;
    return copy;
  });
  const comments = sentence.comments.filter((comment) => !EARLIER_REPORT.test(comment));
  return { ...rest, words, comments, emptyNodes: keepsGraph ? sentence.emptyNodes : [] };
}

/** A column that the model never learnt stays as it is. */
function cellOf<Cell>(given: Cell | null, isKept: boolean, predicted: string | undefined): Cell | null {
  if (predicted === undefined || (isKept && given !== null)) return given;
  return predicted === "_" ? null : (predicted as Cell);
}

/** Writes the prediction into every cell of the sentence that is not kept, and returns that same sentence. */
export function annotate(
  sentence: Sentence,
  prediction: Prediction,
  keep: readonly Column[],
  calibration: Calibration,
): Sentence {
  const { words, comments } = sentence;
  const { lemma, upos, xpos, feats, heads, deprels, entities, confidence, alternatives, certified } = prediction;
  const misc = addedMiscOf(prediction);
  const keeps = (column: Column): boolean => keep.length > 0 && keep.includes(column);
  let expected = 0;
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    if (confidence) {
      const head = word.head !== null && keeps("head") ? 1 : calibrated(confidence.head[at], calibration.head);
      const deprel =
        word.deprel !== null && keeps("deprel") ? 1 : calibrated(confidence.deprel[at], calibration.deprel);
      word.confidence = { head, deprel };
      expected += head * deprel;
    }
    word.lemma = cellOf(word.lemma, keeps("lemma"), lemma?.[at]);
    word.upos = cellOf(word.upos, keeps("upos"), upos?.[at]);
    word.xpos = cellOf(word.xpos, keeps("xpos"), xpos?.[at]);
    if (feats && !(keeps("feats") && Object.keys(word.feats).length > 0)) word.feats = { ...featsOf(feats[at]) };
    word.head = heads[at];
    word.deprel = deprels[at];
    word.misc = withEntries(entities ? word.misc.filter((entry) => !isEntityEntry(entry)) : word.misc, misc?.[at]);
  }
  if (entities) sentence.entities = [];
  if (confidence) {
    sentence.confidence = expected / words.length;
    comments.push(`# parse_confidence = ${sentence.confidence.toFixed(3)}`);
  }
  if (alternatives) {
    sentence.alternatives = alternatives;
    comments.push(...alternatives.map(alternativeComment));
  }
  if (certified !== undefined) {
    sentence.certified = certified;
    comments.push(certificateOf(certified));
  }
  return withEntitiesOfWords(sentence);
}
