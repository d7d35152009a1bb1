import type { Deprel, Upos } from "./suggestions.ts";

/** Where something is in the raw text that it came from, in UTF-16 units: `text.slice(start, end)`. */
interface Placed {
  start?: number;
  end?: number;
}

/** A syntactic word. `null` stands for CoNLL-U's `_`. */
export interface Word extends Placed {
  /** Position in the sentence, from 1. */
  id: number;
  form: string;
  lemma: string | null;
  upos: Upos | null;
  xpos: string | null;
  feats: Record<string, string>;
  /** The `id` of the head word, or 0 for the root. */
  head: number | null;
  deprel: Deprel | null;
  deps: string | null;
  misc: string[];
  /** The probability of the head, and of the label given that head. Present when asked for. */
  confidence?: { head: number; deprel: number };
}

/** One token of the text that stands for the words `first` to `last`, such as Portuguese "do" for "de o". */
export interface MultiwordToken extends Placed {
  first: number;
  last: number;
  form: string;
  feats: Record<string, string>;
  misc: string[];
}

/** A node of the enhanced graph alone. Its CoNLL-U ID is `after.index`. */
export interface EmptyNode extends Pick<Word, "form" | "lemma" | "upos" | "xpos" | "feats" | "deps" | "misc"> {
  after: number;
  index: number;
}

export interface SourceLine {
  file: string;
  line: number;
  /** In a format with a word a line: the first line after the sentence's comments. */
  wordsLine?: number;
}

/** One of a sentence's likeliest trees, with an entry for each word. */
export interface Alternative {
  heads: number[];
  deprels: string[];
  /** The probability of the heads, given any cells that were kept. */
  probability: number;
}

/** A named entity, such as a person (`PER`), an organisation (`ORG`) or a place (`LOC`). */
export type Entity<OwnWord extends Word = Word> = Pick<OwnWord, "start" | "end"> & {
  type: string;
  /** These are the sentence's own words. */
  words: OwnWord[];
  /** The text of the words, with one space for any white space. */
  text: string;
};

/** The id and metadata of the document that a sentence comes from. */
export interface DocumentInfo {
  id: string | number | null;
  meta: Record<string, unknown>;
}

export interface Sentence<OwnWord extends Word = Word> extends Placed {
  words: OwnWord[];
  multiwordTokens: MultiwordToken[];
  emptyNodes: EmptyNode[];
  /** Whole comment lines, each with its `#`, in order. */
  comments: string[];
  /** The value of the `# text` comment. */
  text: string | null;
  /** The code of its language, such as `de`, if that was stated or has been settled. */
  language?: string;
  /** The expected share of words with the right head and label. Present when asked for. */
  confidence?: number;
  /** The likeliest trees, beginning with the best. Present when asked for. */
  alternatives?: Alternative[];
  /** The named entities, in order. Present when asked for, or when the words' MISC marks some. */
  entities?: Entity<OwnWord>[];
  /** After a second-order parse: whether the tree is proven best among the candidate arcs. */
  certified?: boolean;
  /** Present if its document has an id or metadata. */
  document?: DocumentInfo;
  /** Where the sentence begins, if it was read from a file. */
  source?: SourceLine;
  /** With `onError: "keep"`: why the sentence was passed over. Its tree is then flat. */
  error?: string;
}

export interface Document {
  sentences: Sentence[];
}

/** A word of raw text that has been parsed. */
export interface ParsedWord extends Word {
  head: number;
  deprel: Deprel;
  start: number;
  end: number;
}

export interface ParsedSentence extends Sentence<ParsedWord> {
  text: string;
  start: number;
  end: number;
}

export interface ParsedDocument extends Document {
  sentences: ParsedSentence[];
}

export function blankWord(id: number, form: string): Word {
  return { id, form, lemma: null, upos: null, xpos: null, feats: {}, head: null, deprel: null, deps: null, misc: [] };
}

/** An unannotated sentence. */
export function sentenceOf(forms: readonly string[]): Sentence {
  const words = forms.map((form, index) => blankWord(index + 1, form));
  return { words, multiwordTokens: [], emptyNodes: [], comments: [], text: null };
}
