import { count, errorAt, quote } from "../document/messages.ts";
import type { Sentence, SourceLine } from "../document/sentence.ts";
import { parseFeats } from "./feats.ts";
import { COLUMNS } from "./further-columns.ts";
import { splitAt } from "./split.ts";
import { withoutPadding } from "./spreadsheet.ts";

const HEAD = /^(?:0|[1-9]\d{0,8})$/;
const RANGE_ID = /^([1-9]\d*)-([1-9]\d*)$/;
const EMPTY_NODE_ID = /^\d+\.\d+$/;
const DATE = /^\d+[-./ ][a-z]{3}|^[a-z]{3}[-./ ]\d|^\d+[-./]\d+[-./]\d+/i;

/** The cells of a line, without the spaces and empty columns around them. */
export function splitCells(text: string): string[] {
  const line = withoutPadding(text);
  const cells = splitAt(line, "\t");
  return line.includes(" ") ? cells.map((cell) => withoutPadding(cell).replace(/^ +/, "")) : cells;
}

/** Adds a word, multiword token or empty node. What could not be written back as it came is refused. */
export function addRow(sentence: Sentence, cells: string[], at: SourceLine): void {
  checkColumns(cells, at);
  const id = cells[0];
  if (id === String(sentence.words.length + 1)) addWord(sentence, cells, at);
  else if (RANGE_ID.test(id)) addMultiwordToken(sentence, cells, at);
  else if (EMPTY_NODE_ID.test(id)) addEmptyNode(sentence, cells, at);
  else throw errorAt(at, "CONLLU_ID", wrongId(id, sentence.words.length + 1));
}

function addWord({ words }: Sentence, cells: string[], at: SourceLine): void {
  const [, form, lemma, upos, xpos, feats, head, deprel, deps, misc] = cells;
  if (head !== "_" && !HEAD.test(head)) {
    throw errorAt(at, "CONLLU_HEAD", `HEAD is ${quote(head)}. Use a word's ID, 0 for the root, or _ if it is unknown.`);
  }
  words.push({
    id: words.length + 1,
    form,
    lemma: optional(lemma),
    upos: optional(upos),
    xpos: optional(xpos),
    feats: parseFeats(feats),
    head: head === "_" ? null : Number(head),
    deprel: optional(deprel),
    deps: optional(deps),
    misc: list(misc),
  });
}

function addMultiwordToken({ words, multiwordTokens }: Sentence, cells: string[], at: SourceLine): void {
  const [id, form, , , , feats, , , , misc] = cells;
  const [first, last] = id.split("-").map(Number);
  const fault = (problem: string) => errorAt(at, "CONLLU_RANGE", `the multiword token ${id} ${problem}`);
  if (last < first) throw fault("runs backwards. Give its first word, then its last.");
  if (first <= (multiwordTokens.at(-1)?.last ?? 0)) throw fault("overlaps the one before it. Correct either range.");
  if (first !== words.length + 1) throw fault(`is out of place. Put it on the line above word ${first}.`);
  checkUnused(cells, ["LEMMA", "UPOS", "XPOS", "HEAD", "DEPREL", "DEPS"], "a multiword token", at);
  multiwordTokens.push({ first, last, form, feats: parseFeats(feats), misc: list(misc) });
}

function addEmptyNode({ words, multiwordTokens, emptyNodes }: Sentence, cells: string[], at: SourceLine): void {
  const [id, form, lemma, upos, xpos, feats, , , deps, misc] = cells;
  const after = words.length;
  const previous = emptyNodes.at(-1);
  const index = previous?.after === after ? previous.index + 1 : 1;
  const fault = (problem: string) => errorAt(at, "CONLLU_EMPTY_NODE", `the empty node ${quote(id)} ${problem}`);
  if (id !== `${after}.${index}`) throw fault(`stands where ${after}.${index} belongs. Renumber it or move it.`);
  if (multiwordTokens.at(-1)?.first === after + 1) throw fault("parts a multiword token from its words. Move it up.");
  checkUnused(cells, ["HEAD", "DEPREL"], "an empty node", at);
  emptyNodes.push({
    after,
    index,
    form,
    lemma: optional(lemma),
    upos: optional(upos),
    xpos: optional(xpos),
    feats: parseFeats(feats),
    deps: optional(deps),
    misc: list(misc),
  });
}

const optional = (cell: string): string | null => (cell === "_" ? null : cell);
const list = (cell: string): string[] => (cell === "_" ? [] : splitAt(cell, "|"));

function checkColumns(cells: string[], at: SourceLine): void {
  if (cells.length !== COLUMNS.length) throw errorAt(at, "CONLLU_COLUMNS", wrongColumnCount(cells));
  const empty = cells.indexOf("");
  if (empty >= 0)
    throw errorAt(at, "CONLLU_EMPTY_CELL", `${COLUMNS[empty]} is empty. Write _ where there is no value.`);
}

function checkUnused(cells: string[], columns: string[], kind: string, at: SourceLine): void {
  for (const column of columns) {
    const cell = cells[COLUMNS.indexOf(column)];
    if (cell === "_") continue;
    throw errorAt(at, "CONLLU_UNUSED_CELL", `${column} is ${quote(cell)}, but ${kind} has none. Write _ there.`);
  }
}

function wrongColumnCount(cells: string[]): string {
  const line = cells.join("\t");
  const isSeparatedBy = (separator: RegExp) => {
    const parts = line.split(separator);
    return cells.length < COLUMNS.length && parts.length >= COLUMNS.length && /^"?\d[\d.-]*"?$/.test(parts[0]);
  };
  if (isSeparatedBy(/\s+/)) return "spaces stand in place of tabs. Separate the 10 columns with one tab each.";
  if (isSeparatedBy(/[,;]/)) return "commas or semicolons separate the columns. Save the file as tab-separated text.";
  if (cells.length === 1 && !/^\d+$/.test(line)) {
    const remedy = "Start a comment with #. If the file holds words separated by spaces, use --from horizontal.";
    return `${quote(line)} is neither a comment nor a line of 10 columns. ${remedy}`;
  }
  const remedy = "Put one tab between columns, and _ where there is no value.";
  return `the line has ${count(cells.length, "column")} instead of 10. ${remedy}`;
}

function wrongId(id: string, expected: number): string {
  const problem = `ID is ${quote(id)} where ${expected} should come.`;
  if (id === "1") return `${problem} If a new sentence begins here, put a blank line above it.`;
  if (id.toUpperCase() === "ID") return `${problem} Delete the row of column names, or start it with #.`;
  if (DATE.test(id)) return `${problem} A spreadsheet may have made a date of a range: import every column as text.`;
  return `${problem} Number the words 1, 2, 3 and so on, with no blank line inside a sentence.`;
}
