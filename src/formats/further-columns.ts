// Columns that CoNLL-U lacks. They travel in MISC under their own names, and a comment on a file's first sentence lists
// them, so that CoNLL-U Plus and VRT can make columns of them again.
import { commentValue } from "../document/comments.ts";

const COMMENT = /^#\s*further_columns\s*=\s*/;

export const furtherColumnsComment = (names: readonly string[]): string => `# further_columns = ${names.join(" ")}`;
export const isFurtherColumnsComment = (comment: string): boolean => COMMENT.test(comment);
export const furtherColumnsIn = (comments: readonly string[]): string[] =>
  commentValue(comments, COMMENT)?.match(/\S+/g) ?? [];

export const miscEntry = (name: string, value: string): string =>
  `${name}=${value.replaceAll("\\", "\\\\").replaceAll("|", "\\p")}`;

/** The values of the named entries, with `_` for one that is missing, and the entries that remain. */
export function takeEntries(misc: readonly string[], names: readonly string[]): { values: string[]; rest: string[] } {
  const rest = [...misc];
  const values = names.map((name) => {
    const index = rest.findLastIndex((entry) => entry.startsWith(`${name}=`));
    if (index < 0) return "_";
    const [entry] = rest.splice(index, 1);
    return entry.slice(name.length + 1).replace(/\\([p\\])/g, (_escape, letter) => (letter === "p" ? "|" : "\\"));
  });
  return { values, rest };
}

export const COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"];

/** How to read rows whose columns have these names, of which those of CoNLL-U are in capitals. */
export class ColumnOrder {
  readonly names: readonly string[];
  readonly further: readonly string[];
  readonly #places: readonly number[];

  constructor(names: readonly string[]) {
    this.names = names;
    this.further = names.filter((name) => !COLUMNS.includes(name));
    this.#places = [...COLUMNS, ...this.further].map((name) => names.indexOf(name));
  }

  /** The ten cells of CoNLL-U. `id` serves if the row has none. */
  toConllu(cells: readonly string[], id: number): string[] {
    const [own, ...rest] = this.#places.map((place) => cells[place] ?? "_");
    const [misc, ...values] = rest.splice(COLUMNS.length - 2);
    const entries = values.flatMap((value, index) => (value === "_" ? [] : miscEntry(this.further[index], value)));
    const all = misc === "_" ? entries : [misc, ...entries];
    return [this.#places[0] < 0 ? String(id) : own, ...rest, all.join("|") || "_"];
  }
}
