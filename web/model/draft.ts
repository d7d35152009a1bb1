// The document in the editor, as one immutable value, and the steps from one such value to the next. What the parser
// has yet to do can be read off it, so a parse may be cut short at any moment and nothing is lost.
import { sentenceId } from "../../src/document/comments.ts";
import { formatConllu, parseConllu, type Sentence } from "../../src/entries/common.ts";
import { withGraphMended } from "./arcs.ts";
import { type Arc, refusal, replayed, withRoomForRoot, withWords } from "./corrections.ts";
import { hasEntityTags } from "./entities.ts";
import { type Cell, DONE, hasMark, marked, unpinned } from "./marks.ts";
import { joinSentences, splitSentence } from "./reshaping.ts";

/** What the parser thinks of a sentence. */
export interface Review {
  /** This is the expected share of words with the right head and label. */
  confidence?: number;
  /** The parser would write every cell again just as it stands, so a fresh parse can destroy nobody's work. */
  isOwn?: boolean;
  /** These are the next-best trees, each as the arcs in which it differs. */
  offers: { probability: number; arcs: Arc[] }[];
  /** These are a word's arcs at the first and at the second order, wherever the two differ. */
  disagreements: [Arc, Arc][];
  /** This says why there is no parse, or why its confidence means nothing. */
  error?: string;
}

export interface Entry {
  /** The key tells the sentence from identical ones, and lasts through corrections. */
  readonly key: number;
  /** Text is far quicker than objects to post to a worker and to store. */
  readonly conllu: string;
  /** The sentence came from raw text, so its tree is the parser's, and the download gives it an id. */
  readonly isRaw?: boolean;
  /** The sentence of a file was handed to the parser without entities, so any that it has now are the parser's. */
  readonly wantsEntities?: boolean;
  readonly language?: string;
  /** The parser has yet to redo all cells without a pin, or to fill the blanks that an edit left. */
  readonly stale?: "all" | "blanks";
  /**
   * Changes are shown against this earlier CoNLL-U, which has the same words. For a tree of the parser's it is that
   * before the latest step. For any other it is the tree as it was given, to which removing a pin returns.
   */
  readonly before?: string;
  readonly review?: Review;
}

/** A model is a ready language's code or a file. With null, each sentence has the ready model of its own language. */
export type ModelChoice = string | File | null;

export interface Draft {
  /** This names the file that the document was opened from. */
  readonly name: string | null;
  readonly model: ModelChoice;
  readonly order: 1 | 2;
  readonly highestOrder?: 1 | 2;
  readonly entries: readonly Entry[];
  /** This is the CoNLL-U of the sentences that the first release had set aside. */
  readonly aside: readonly string[];
  readonly nextKey: number;
}

export const EMPTY_DRAFT: Draft = { name: null, model: null, order: 1, entries: [], aside: [], nextKey: 1 };

export const sentenceIn = ({ conllu }: Pick<Entry, "conllu">): Sentence => parseConllu(conllu)[0];

export function indexOfKey({ entries }: Draft, key: number): number {
  const at = entries.findIndex((entry) => entry.key === key);
  if (at < 0) throw refusal("That sentence is no longer in the document.");
  return at;
}

/** Whether the cells without a pin are the parser's guesses, which it may revise. Otherwise they are someone's work. */
export const isParsers = ({ conllu, isRaw, stale, review }: Entry): boolean =>
  !hasMark(conllu, DONE) && Boolean(isRaw || stale === "all" || review?.isOwn);

/** Whether the parser may write the sentence's entities when it redoes the tree. Those of a file are someone's work. */
export const takesEntities = ({ isRaw, wantsEntities }: Entry): boolean => Boolean(isRaw || wantsEntities);

const baseOf = (entry: Entry): string => (isParsers(entry) ? entry.conllu : (entry.before ?? entry.conllu));

const written = (before: readonly Sentence[], after: Sentence): string =>
  formatConllu(withGraphMended(before, withRoomForRoot(after)));

function withEntry(draft: Draft, key: number, change: (entry: Entry) => Partial<Entry> | null): Draft {
  const at = indexOfKey(draft, key);
  const changes = change(draft.entries[at]);
  return changes ? { ...draft, entries: draft.entries.with(at, { ...draft.entries[at], ...changes }) } : draft;
}

/** Changes cells of one sentence, and leaves it to the parser to follow. */
export const correct = (draft: Draft, key: number, change: (sentence: Sentence, entry: Entry) => Sentence): Draft =>
  withEntry(draft, key, (entry) => {
    const [sentence, before] = [sentenceIn(entry), baseOf(entry)];
    const conllu = written([sentence], change(sentence, entry));
    const review = entry.review && { ...entry.review, offers: [] };
    return conllu === entry.conllu ? null : { conllu, before, review, stale: isParsers(entry) ? "all" : "blanks" };
  });

/** The parser decides the cell again. A tree that is not the parser's becomes what it would be without that pin. */
export const unpin = (draft: Draft, key: number, id: number, cell: Cell): Draft =>
  correct(draft, key, (sentence, entry) => {
    const freed = withWords(sentence, unpinned(sentence.words[id - 1], cell));
    return isParsers(entry) ? freed : replayed(freed, sentenceIn({ conllu: baseOf(entry) }));
  });

/** The parser never revises a sentence that is done. */
export const setDone = (draft: Draft, key: number, isDone: boolean): Draft =>
  withEntry(draft, key, (entry) => ({
    conllu: formatConllu(marked(sentenceIn(entry), DONE, isDone)),
    stale: entry.stale && "blanks",
    before: isParsers(entry) ? undefined : entry.before,
  }));

/** Hands the chosen sentences to the parser, but for their pins and for those that are done. */
export function parseAfresh(draft: Draft, isChosen: (entry: Entry) => boolean = () => true): Draft {
  const entries = draft.entries.map((entry): Entry => {
    if (!isChosen(entry) || hasMark(entry.conllu, DONE)) return entry;
    const before = entry.stale ? entry.before : entry.conllu;
    const wantsEntities = takesEntities(entry) || !hasEntityTags(entry.conllu);
    return { ...entry, stale: "all", before, wantsEntities, review: undefined };
  });
  return { ...draft, entries };
}

/** With another model or order, raw text is parsed again. The trees of a file are only looked at again. */
export function reconsidered(draft: Draft, changes: Partial<Pick<Draft, "model" | "order" | "highestOrder">>): Draft {
  const entries = draft.entries.map((entry) => ({ ...entry, review: undefined }));
  return parseAfresh({ ...draft, ...changes, entries }, ({ isRaw }) => isRaw === true);
}

/** Puts other sentences in the place of `count` of them. The trees as they were given get the same new words. */
export function reshape(
  draft: Draft,
  key: number,
  change: (...sentences: Sentence[]) => Sentence | Sentence[],
  count = 1,
): Draft {
  const at = indexOfKey(draft, key);
  const old = draft.entries.slice(at, at + count);
  const [results, bases] = [old.map(({ conllu }) => conllu), old.map(baseOf)].map((texts) => {
    const sentences = texts.map((conllu) => sentenceIn({ conllu }));
    return [change(...sentences)].flat().map((sentence) => written(sentences, sentence));
  });
  const entries = results.map(
    (conllu, part): Entry => ({
      key: part === 0 ? key : draft.nextKey,
      conllu,
      isRaw: old.every(({ isRaw }) => isRaw),
      wantsEntities: old.every(takesEntities),
      language: old[0].language,
      stale: old.every(isParsers) ? "all" : "blanks",
      before: bases[part],
    }),
  );
  return { ...draft, entries: draft.entries.toSpliced(at, count, ...entries), nextKey: draft.nextKey + 1 };
}

/** Begins a new sentence at a word. The new sentence has the key `draft.nextKey`. */
export const splitAt = (draft: Draft, key: number, word: number): Draft =>
  reshape(draft, key, (sentence) => {
    const idOf = (part: number): string => `${sentenceId(sentence)}-${part}`;
    let part = 2;
    while (draft.entries.some(({ conllu }) => conllu.includes(`sent_id = ${idOf(part)}\n`))) part++;
    return splitSentence(sentence, word, idOf(part));
  });

export const joinWithNext = (draft: Draft, key: number): Draft => reshape(draft, key, joinSentences, 2);
