// Lists that people type, or save from a spreadsheet: abbreviations, and lemmas.

import { count, errorAt, quote } from "../document/messages.ts";
import { type ReadOptions, readLines, type TextChunks } from "../io/lines.ts";
import { unquote } from "./spreadsheet.ts";

/** An entry of more words is prose, or several entries that lack their commas. */
const MAX_PARTS = 4;

const isComment = (text: string): boolean => /^\s*#(?!\t)/.test(text);

const cleaned = (cell: string): string => unquote(cell.trim()).trim().normalize("NFC");

/** Reads abbreviations that stand one to a line, or several with commas, semicolons or tabs between them. */
export function readAbbreviations(text: TextChunks, options: ReadOptions & { file: string }): AsyncIterable<string> {
  function read(row: string, line: number): string[] {
    const cells = isComment(row)
      ? []
      : row
          .split(/[\t,;]/)
          .map(cleaned)
          .filter((cell) => /[\p{L}\p{N}]/u.test(cell));
    const stranger = cells.find((cell) => cell.split(/\s+/).length > MAX_PARTS || !/^\P{L}*\p{L}[^=|]*$/u.test(cell));
    if (stranger === undefined) return cells;
    const problem = `${quote(stranger)} is no abbreviation. Give one to a line, such as "approx.", and begin a comment with #.`;
    throw errorAt({ file: options.file, line }, "NOT_AN_ABBREVIATION", problem);
  }
  return readLines(text, { read }, options);
}

export interface LexiconEntry extends Record<"form" | "upos" | "lemma", string> {
  line: number;
}

/** A header calls the columns of forms, UPOS and lemmas by one of these names each. */
const COLUMN_NAMES = [["form", "word", "token"], ["upos", "pos", "tag"], ["lemma"]];
/** A header may stand below a title of this many lines. */
const MAX_TITLE_LINES = 10;

/** The places of the form, the UPOS and the lemma, if the cells are a header. A header of two cells needs no UPOS. */
function columnsNamedBy(cells: readonly string[]): number[] | null {
  const names = cells.map((cell) => cell.toLowerCase());
  const [form, upos, lemma] = COLUMN_NAMES.map((own) =>
    names.indexOf(own.find((name) => names.includes(name)) ?? "\t"),
  );
  return form >= 0 && lemma >= 0 && (upos >= 0 || names.filter(Boolean).length === 2) ? [form, upos, lemma] : null;
}

/** A cell of CSV may have its separator between quotation marks. Between tabs, a quotation mark may be a word. */
const CSV_CELLS: Readonly<Record<string, RegExp>> = {
  ";": /(?<=^|;)(?: *"(?:[^"]|"")*" *(?=;|$)|[^;]*)/g,
  ",": /(?<=^|,)(?: *"(?:[^"]|"")*" *(?=,|$)|[^,]*)/g,
};

/** Rows of form, UPOS and lemma, as TSV or CSV. A header that names the columns may give them in another order. */
export function readLexicon(text: TextChunks, options: ReadOptions & { file: string }): AsyncIterable<LexiconEntry> {
  let columns = [0, 1, 2];
  /** The header or the first entry settles the separator. */
  let settled: string | undefined;
  /** A bad line at the start is an error only if no header follows to show that it was a title. */
  let fault: Error | undefined;

  function read(row: string, line: number): LexiconEntry[] {
    const separator = settled ?? [..."\t;,"].find((own) => row.includes(own)) ?? "\t";
    const cells = (separator === "\t" ? row.split("\t") : (row.match(CSV_CELLS[separator]) ?? [])).map(cleaned);
    if (isComment(row) || cells.every((cell) => cell === "")) return [];
    const named = columnsNamedBy(cells);
    if (named) {
      [columns, settled, fault] = [named, separator, undefined];
      return [];
    }
    const [form, upos, lemma] = columns.map((column) => cells[column]);
    if (form && lemma && !fault) {
      settled = separator;
      return [{ form, upos: upos || "_", lemma, line }];
    }
    const problem = `${quote(row)} has ${count(cells.filter((cell) => cell !== "").length, "cell")}.`;
    const remedy =
      "Give a form, a UPOS and a lemma with tabs or commas between them, or begin the line with # if it is a comment.";
    fault ??= errorAt({ file: options.file, line }, "LEXICON_COLUMNS", `${problem} ${remedy}`);
    if (settled || line > MAX_TITLE_LINES) throw fault;
    return [];
  }

  function end(): LexiconEntry[] {
    if (fault) throw fault;
    return [];
  }
  return readLines(text, { read, end }, options);
}
