// Lists that people type, or save from a spreadsheet: abbreviations, and lemmas.

import { count, errorAt, quote } from "../document/messages.ts";
import { type ReadOptions, readLines, type TextChunks } from "../io/lines.ts";
import { unquote } from "./spreadsheet.ts";

/** An entry of more words is prose, or several entries that lack their commas. */
const MAX_PARTS = 4;

const isComment = (text: string): boolean => /^\s*#(?!\t)/.test(text);

const cellsOf = (text: string, separator: RegExp): string[] =>
  text.split(separator).map((cell) => unquote(cell.trim()).trim().normalize("NFC"));

/** Reads abbreviations that stand one to a line, or several with commas, semicolons or tabs between them. */
export function readAbbreviations(text: TextChunks, options: ReadOptions & { file: string }): AsyncIterable<string> {
  function read(row: string, line: number): string[] {
    const cells = isComment(row) ? [] : cellsOf(row, /[\t,;]/).filter((cell) => /[\p{L}\p{N}]/u.test(cell));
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

/** Lines of form, UPOS and lemma, parted by tabs. A header that names the columns may give them in another order. */
export function readLexicon(text: TextChunks, options: ReadOptions & { file: string }): AsyncIterable<LexiconEntry> {
  let columns = [0, 1, 2];
  function read(row: string, line: number): LexiconEntry[] {
    const cells = cellsOf(row, /\t/);
    if (isComment(row) || cells.every((cell) => cell === "")) return [];
    const named = ["form", "upos", "lemma"].map((name) => cells.findIndex((cell) => cell.toLowerCase() === name));
    if (!named.includes(-1)) {
      columns = named;
      return [];
    }
    const [form, upos, lemma] = columns.map((column) => cells[column]);
    if (form && upos && lemma) return [{ form, upos, lemma, line }];
    const problem = `${quote(row)} has ${count(cells.filter((cell) => cell !== "").length, "cell")}.`;
    const remedy =
      "Give a form, a UPOS and a lemma with tabs between them, or begin the line with # if it is a comment.";
    throw errorAt({ file: options.file, line }, "LEXICON_COLUMNS", `${problem} ${remedy}`);
  }
  return readLines(text, { read }, options);
}
