// The document in the editor, as one immutable value. What the parser has yet to do can be read off it, so a parse may
// be cut short at any moment and nothing is lost.
import { sentenceId } from "../../src/document/comments.ts";
import { surfaceTokens } from "../../src/document/metadata.ts";
import type { Sentence } from "../../src/document/sentence.ts";
import { formatConllu, parseConllu } from "../../src/formats/conllu.ts";
import { formOf } from "../../src/formats/spacing.ts";
import { keepingGraphWhole } from "./arcs.ts";
import { type Arc, refusal } from "./corrections.ts";
import { DONE, hasMark, holdsWork, marked } from "./marks.ts";
import { joinSentences, splitSentence } from "./reshaping.ts";
import { placed, spansOf } from "./written.ts";

/** What the parser thinks of a sentence. */
export interface Review {
  /** The expected share of words with the right head and label. */
  confidence?: number;
  /** The parser would write every cell again just as it stands, so a fresh parse can destroy nobody's work. */
  isOwn?: boolean;
  /** The next-best trees, each as the arcs in which it differs. */
  offers: { probability: number; arcs: Arc[] }[];
  /** A word's arc at the first and at the second order, wherever the two differ. */
  disagreements: [Arc, Arc][];
  error?: string;
}

export interface Entry {
  /** It tells the sentence from identical ones, and lasts through corrections. */
  readonly key: number;
  /** Text is far quicker than objects to post to a worker and to store. */
  readonly conllu: string;
  /** The stretch of the typed text that it stands for, if it came from one. */
  readonly source?: string;
  /** The parser has yet to redo all cells without a pin, or to fill the blanks that an edit left. */
  readonly stale?: "all" | "blanks";
  /** All its pins come from a sentence that is set aside, so it need not be set aside itself. */
  readonly isCopy?: boolean;
  readonly review?: Review;
}

/** One change to the text. It spared `head` and `tail` characters at the two ends, and replaced all up to `end`. */
export interface Keystroke {
  readonly head: number;
  readonly tail: number;
  readonly end: number;
  readonly growth: number;
}

/** Typing that the entries do not show yet. They still stand for `basis`. */
export interface Typing {
  readonly basis: string;
  readonly keystrokes: readonly Keystroke[];
}

/** This moves nothing, but leaves no part of the text spared. */
const ALL_OVER: Keystroke = { head: 0, tail: 0, end: 0, growth: 0 };

export interface Draft {
  /** The file that it was opened from, if any. */
  readonly name: string | null;
  /** Null if its sentences came ready, as from CoNLL-U. */
  readonly text: string | null;
  readonly typing: Typing | null;
  readonly order: 1 | 2;
  readonly entries: readonly Entry[];
  /** Corrected sentences that have left the document, latest first. */
  readonly aside: readonly Entry[];
  readonly nextKey: number;
}

export const EMPTY_DRAFT: Draft = { name: null, text: "", typing: null, order: 1, entries: [], aside: [], nextKey: 1 };

export const sentenceIn = ({ conllu }: Pick<Entry, "conllu">): Sentence => parseConllu(conllu)[0];

export const indexOfKey = ({ entries }: Draft, key: number): number => entries.findIndex((entry) => entry.key === key);

/** Whether the cells without a pin are the parser's guesses, which it may revise. Otherwise they are someone's work. */
export const isParsers = ({ conllu, source, stale, review }: Entry): boolean =>
  !hasMark(conllu, DONE) && (source !== undefined || stale === "all" || review?.isOwn === true);

const stalenessOf = (entry: Entry): Entry["stale"] => (isParsers(entry) ? "all" : "blanks");

/** Applies a change to one sentence, and leaves it to the parser to follow. */
export function edit(draft: Draft, key: number, change: (sentence: Sentence) => Sentence): Draft {
  const at = indexOfKey(draft, key);
  const entry = draft.entries[at];
  const sentence = sentenceIn(entry);
  const conllu = formatConllu(keepingGraphWhole([sentence], change(sentence)));
  if (conllu === entry.conllu) return draft;
  return {
    ...draft,
    entries: draft.entries.with(at, { key, conllu, source: entry.source, stale: stalenessOf(entry) }),
  };
}

/** The parser never revises a sentence that is done. */
export function setDone(draft: Draft, key: number, isDone: boolean): Draft {
  const at = indexOfKey(draft, key);
  const entry = draft.entries[at];
  const conllu = formatConllu(marked(sentenceIn(entry), DONE, isDone));
  const changed: Entry = { ...entry, conllu, stale: entry.stale && "blanks", isCopy: false };
  return { ...draft, entries: draft.entries.with(at, changed) };
}

/** Hands the chosen sentences to the parser, but for their pins and for those that are done. */
export function parseAfresh(draft: Draft, isChosen: (entry: Entry) => boolean = () => true): Draft {
  const entries = draft.entries.map(
    (entry): Entry =>
      isChosen(entry) && !hasMark(entry.conllu, DONE) ? { ...entry, stale: "all", review: undefined } : entry,
  );
  return { ...draft, entries };
}

/** After a change of model or order, typed text is parsed again. The trees of a file are only looked at again. */
export function reconsidered(draft: Draft, { order = draft.order, splitsAgain = false }): Draft {
  const next = { ...draft, order, entries: draft.entries.map((entry) => ({ ...entry, review: undefined })) };
  if (draft.text === null) return next;
  const { basis, keystrokes } = draft.typing ?? { basis: draft.text, keystrokes: [] };
  const typing = splitsAgain ? { basis, keystrokes: [...keystrokes, ALL_OVER] } : draft.typing;
  return parseAfresh({ ...next, typing });
}

/** Cuts the typed form of a sentence after the tokens of its first part. */
function cutSource(source: string, first: Sentence): [string, string] {
  const lettersIn = (text: string): number => formOf(text).replaceAll(" ", "").length;
  let left = surfaceTokens(first).reduce((sum, { form }) => sum + lettersIn(form), 0);
  let cut = 0;
  for (const { segment, index } of new Intl.Segmenter().segment(source)) {
    cut = index;
    if (left <= 0) break;
    left -= lettersIn(segment);
  }
  return [source.slice(0, cut).trimEnd(), source.slice(cut).trimStart()];
}

export function splitAt(draft: Draft, key: number, word: number): Draft {
  const at = indexOfKey(draft, key);
  const entry = draft.entries[at];
  const sentence = sentenceIn(entry);
  const idOf = (part: number): string => `${sentenceId(sentence)}-${part}`;
  let part = 2;
  while (draft.entries.some(({ conllu }) => conllu.includes(`sent_id = ${idOf(part)}\n`))) part++;
  const halves = splitSentence(sentence, word, idOf(part));
  const sources = entry.source === undefined ? [] : cutSource(entry.source, halves[0]);
  const entries = halves.map((half, index) => ({
    key: index === 0 ? key : draft.nextKey,
    conllu: formatConllu(keepingGraphWhole([sentence], half)),
    source: sources[index],
    stale: stalenessOf(entry),
  }));
  return { ...draft, entries: draft.entries.toSpliced(at, 1, ...entries), nextKey: draft.nextKey + 1 };
}

export function joinWithNext(draft: Draft, key: number): Draft {
  const at = indexOfKey(draft, key);
  const pair = draft.entries.slice(at, at + 2);
  if (pair.length < 2) throw refusal("This is the last sentence, so there is none to join it with.");
  let [first, second] = pair.map(sentenceIn);
  let source: string | undefined;
  if (draft.text !== null) {
    const basis = draft.typing?.basis ?? draft.text;
    const [left, right] = spansOf(draft).slice(at);
    source = basis.slice(left.start, right.end);
    first = placed(first, { after: basis.slice(left.end, right.start) });
  }
  const stale = pair.every(isParsers) ? "all" : "blanks";
  const conllu = formatConllu(keepingGraphWhole([first, second], joinSentences(first, second)));
  return { ...draft, entries: draft.entries.toSpliced(at, 2, { key, conllu, source, stale }) };
}

/** Adds those of the entries that hold a person's work to the ones set aside. */
export const withAside = (aside: readonly Entry[], leaving: readonly Entry[]): Entry[] => [
  ...leaving.filter(({ conllu, isCopy }) => holdsWork(conllu) && !isCopy),
  ...aside,
];

/** Raw text, or the CoNLL-U of each sentence. */
export type Content = string | string[];

/** Puts another document in the editor. Corrected sentences of the last are set aside, unless this one has them. */
export function opened(draft: Draft, name: string | null, content: Content): Draft {
  const isText = typeof content === "string";
  const entries = isText ? [] : content.map((conllu, at) => ({ key: draft.nextKey + at, conllu }));
  // A download adds ids, paragraphs and spacing to typed sentences, which are no part of the work on them.
  const workIn = ({ conllu }: Entry): string =>
    conllu.replace(/^# (?:new|sent_id).*\n|[\t|]Spaces?(?:After|Before)=[^|\n]*/gm, "").replace(/[\t|_]/g, "");
  const present = new Set(entries.filter(({ conllu }) => holdsWork(conllu)).map(workIn));
  return {
    name,
    text: isText ? content : null,
    typing: isText ? { basis: "", keystrokes: [ALL_OVER] } : null,
    order: draft.order,
    entries,
    aside: withAside(draft.aside, draft.entries).filter((entry) => !present.has(workIn(entry))),
    nextKey: draft.nextKey + entries.length,
  };
}

/** Copies are then all that is left of their corrections. */
export const withoutAside = (draft: Draft): Draft => ({
  ...draft,
  aside: [],
  entries: draft.entries.map((entry) => (entry.isCopy ? { ...entry, isCopy: false } : entry)),
});
