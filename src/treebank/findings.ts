import { sentenceId } from "../document/comments.ts";
import { count } from "../document/messages.ts";
import type { EmptyNode, MultiwordToken, Sentence, Word } from "../document/sentence.ts";

export interface Place {
  file: string;
  line: number;
  /** The sentence's `sent_id`, if it has one. */
  sentence: string | null;
  /** The word's number, unless a whole sentence or another kind of line is meant. */
  word: number | null;
}

/** Something that `check` found, and where. */
export interface Finding extends Place {
  message: string;
}

/** A sentence as far as it could be read, with the line of each of its rows. */
export interface ReadSentence {
  sentence: Sentence;
  file: string;
  line: number;
  /** The line of each row, by the ID of a word or an empty node, or by the range of a multiword token. */
  lines: Map<string, number>;
  /** The words whose rows had a fault. A cell that such a word lacks is not reported again. */
  damaged: Set<number>;
  /** Whether a row that is no word could not be read, so that a token or an empty node may be missing. */
  hasLostRow: boolean;
  /** Whether the words had to be renumbered, so that heads may point at the wrong ones. */
  isRenumbered: boolean;
}

export interface SentenceFault {
  /** A word's number, or another row's ID. Without it, the fault is the whole sentence's. */
  row?: number | string;
  message: string;
  /** A fault that a whole file may have throughout has a name, which is the same for all its occurrences. */
  habit?: string;
  /** This is true of a missing feature, which is no fault in a treebank that has no features at all. */
  needsFeatures?: boolean;
}

/** A word's number, or the ID of another row. */
export const rowId = (row: Word | MultiwordToken | EmptyNode): number | string =>
  "id" in row ? row.id : "first" in row ? `${row.first}-${row.last}` : `${row.after}.${row.index}`;

/** `row` is an ID as in `lines`. Without it, the place is the sentence's first line. */
export function placeIn({ sentence, file, line, lines }: ReadSentence, row?: number | string): Place {
  const word = typeof row === "number" ? row : null;
  return { file, line: lines.get(String(row)) ?? line, sentence: sentenceId(sentence), word };
}

/** A fault that occurs more often than this is a habit of the treebank, and is reported once with its count. */
const MAX_SLIPS = 50;

/** Counts things of several kinds, and remembers where the first few of each kind were. */
export class Occurrences<Item> {
  readonly kinds = new Map<string, { count: number; first: Item[] }>();

  add(kind: string, item: () => Item): void {
    const own = this.kinds.get(kind) ?? { count: 0, first: [] };
    if (own.count === 0) this.kinds.set(kind, own);
    if (++own.count <= MAX_SLIPS) own.first.push(item());
  }
}

/** Each of the findings, or only the first if there were too many to keep. */
export function abridged(first: Finding[], total: number): Finding[] {
  if (total === first.length) return first;
  return [{ ...first[0], message: `${first[0].message} The same holds in ${count(total - 1, "other place")}.` }];
}

export const capitalised = (message: string): string => message.charAt(0).toUpperCase() + message.slice(1);
