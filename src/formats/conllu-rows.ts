// The one reader of the rows of CoNLL-U. Parsing, `check` and the search all build their words here.
import type { ErrorCode } from "../document/error-codes.ts";
import { count, errorAt, quote } from "../document/messages.ts";
import { blankWord, type Sentence, type SourceLine, type Word } from "../document/sentence.ts";
import { parseFeats } from "./feats.ts";
import { COLUMNS } from "./further-columns.ts";
import { splitAt } from "./split.ts";
import { withoutPadding } from "./spreadsheet.ts";

const HEAD_COLUMN = COLUMNS.indexOf("HEAD");
const RANGE_ID = /^([1-9]\d*)-([1-9]\d*)$/;
const EMPTY_NODE_ID = /^\d+\.\d+$/;
/** How the ID of a multiword token or an empty node begins, even if the rest of it is wrong. */
const OTHER_ID = /^\d+[-.]/;
const DATE = /^\d+[-./ ][a-z]{3}|^[a-z]{3}[-./ ]\d|^\d+[-./]\d+[-./]\d+/i;

/** The cells of a line, without the spaces and empty columns around them. */
export function splitCells(text: string): string[] {
  const line = withoutPadding(text);
  const cells = splitAt(line, "\t");
  return line.includes(" ") ? cells.map((cell) => withoutPadding(cell).replace(/^ +/, "")) : cells;
}

export const isComment = (line: string): boolean => line.trimStart().startsWith("#");

/** What keeps a row from being written back as it came. */
export interface RowFault {
  at: SourceLine;
  code: ErrorCode;
  problem: string;
  /** The number of the word that the row is taken for, or null for any other row. */
  word: number | null;
}

/** If the handler returns, reading goes on with as much of the row as makes sense, so that every fault is found. */
export type OnFault = (fault: RowFault) => void;

const refuse: OnFault = ({ at, code, problem }) => {
  throw errorAt(at, code, problem);
};

/** Adds a word, multiword token or empty node. By default a fault is thrown. */
export function addRow(sentence: Sentence, cells: string[], at: SourceLine, onFault = refuse): void {
  const next = sentence.words.length + 1;
  if (cells.length !== COLUMNS.length) {
    const word = /^\d+(?:[\s,;]|$)/.test(cells[0]) ? next : null;
    onFault({ at, code: "CONLLU_COLUMNS", problem: wrongColumnCount(cells), word });
    if (word) sentence.words.push(blankWord(word, cells[1] || "_"));
    return;
  }
  for (let empty = cells.indexOf(""); empty >= 0; empty = cells.indexOf("")) {
    const problem = `${COLUMNS[empty]} is empty. Write _ where there is no value.`;
    onFault({ at, code: "CONLLU_EMPTY_CELL", problem, word: OTHER_ID.test(cells[0]) ? null : next });
    cells[empty] = "_";
  }
  addFullRow(sentence, cells, at, onFault);
}

/** Adds a row that is known to have ten cells, none of them empty. */
export function addFullRow(sentence: Sentence, cells: string[], at: SourceLine, onFault: OnFault): void {
  const id = cells[0];
  const next = sentence.words.length + 1;
  const isNext = wholeNumber(id) === next;
  const word = isNext || !OTHER_ID.test(id) ? next : null;
  if (!isNext) {
    if (RANGE_ID.test(id)) addMultiwordToken(sentence, cells, at, onFault);
    else if (EMPTY_NODE_ID.test(id)) addEmptyNode(sentence, cells, at, onFault);
    else onFault({ at, code: "CONLLU_ID", problem: wrongId(id, next), word });
  }
  if (word) sentence.words.push(wordOf(cells, word, headIn(cells, word, at, onFault)));
}

/** Checks what only the end of a sentence can show. `tokenAt` is the line of its last multiword token. */
export function checkLastToken({ words, multiwordTokens }: Sentence, tokenAt: SourceLine, onFault = refuse): void {
  const token = multiwordTokens.at(-1);
  if (!token || token.last <= words.length) return;
  const problem = `the multiword token ${token.first}-${token.last} reaches past the last word, ${words.length}.`;
  const remedy = "Add the missing words, or correct the range.";
  onFault({ at: tokenAt, code: "CONLLU_RANGE", problem: `${problem} ${remedy}`, word: null });
}

/** The value of up to nine digits with no leading zero, or else -1. It is quicker than `Number` and a check. */
function wholeNumber(cell: string): number {
  let value = 0;
  for (let at = 0; at < cell.length; at++) {
    const digit = cell.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9 || at === 9 || (at === 1 && value === 0)) return -1;
    value = 10 * value + digit;
  }
  return value;
}

function headIn(cells: string[], word: number, at: SourceLine, onFault: OnFault): number | null {
  const head = cells[HEAD_COLUMN];
  const id = wholeNumber(head);
  if (id >= 0) return id;
  if (head === "_") return null;
  const problem = `HEAD is ${quote(head)}. Use a word's ID, 0 for the root, or _ if it is unknown.`;
  onFault({ at, code: "CONLLU_HEAD", problem, word });
  return null;
}

function wordOf(cells: string[], id: number, head: number | null): Word {
  return {
    id,
    form: cells[1],
    lemma: optional(cells[2]),
    upos: optional(cells[3]),
    xpos: optional(cells[4]),
    feats: parseFeats(cells[5]),
    head,
    deprel: optional(cells[7]),
    deps: optional(cells[8]),
    misc: list(cells[9]),
  };
}

function addMultiwordToken(sentence: Sentence, cells: string[], at: SourceLine, onFault: OnFault): void {
  const { words, multiwordTokens } = sentence;
  const [id, form, , , , feats, , , , misc] = cells;
  const [first, last] = id.split("-").map(Number);
  const fault = (problem: string): void =>
    onFault({ at, code: "CONLLU_RANGE", problem: `the multiword token ${id} ${problem}`, word: null });
  if (last < first) fault("runs backwards. Give its first word, then its last.");
  else if (first <= (multiwordTokens.at(-1)?.last ?? 0)) fault("overlaps the one before it. Correct either range.");
  else if (first !== words.length + 1) fault(`is out of place. Put it on the line above word ${first}.`);
  else {
    checkUnused(cells, ["LEMMA", "UPOS", "XPOS", "HEAD", "DEPREL", "DEPS"], "a multiword token", at, onFault);
    multiwordTokens.push({ first, last, form, feats: parseFeats(feats), misc: list(misc) });
  }
}

function addEmptyNode(sentence: Sentence, cells: string[], at: SourceLine, onFault: OnFault): void {
  const { words, multiwordTokens, emptyNodes } = sentence;
  const [id, form, lemma, upos, xpos, feats, , , deps, misc] = cells;
  const after = words.length;
  const previous = emptyNodes.at(-1);
  const index = previous?.after === after ? previous.index + 1 : 1;
  const fault = (problem: string): void =>
    onFault({ at, code: "CONLLU_EMPTY_NODE", problem: `the empty node ${quote(id)} ${problem}`, word: null });
  if (id !== `${after}.${index}`) fault(`stands where ${after}.${index} belongs. Renumber it or move it.`);
  else if (multiwordTokens.at(-1)?.first === after + 1) fault("parts a multiword token from its words. Move it up.");
  else {
    checkUnused(cells, ["HEAD", "DEPREL"], "an empty node", at, onFault);
    const tags = { lemma: optional(lemma), upos: optional(upos), xpos: optional(xpos), feats: parseFeats(feats) };
    emptyNodes.push({ after, index, form, ...tags, deps: optional(deps), misc: list(misc) });
  }
}

const optional = (cell: string): string | null => (cell === "_" ? null : cell);
const list = (cell: string): string[] => (cell === "_" ? [] : splitAt(cell, "|"));

function checkUnused(cells: string[], columns: string[], kind: string, at: SourceLine, onFault: OnFault): void {
  const column = columns.find((name) => cells[COLUMNS.indexOf(name)] !== "_");
  if (!column) return;
  const problem = `${column} is ${quote(cells[COLUMNS.indexOf(column)])}, but ${kind} has none. Write _ there.`;
  onFault({ at, code: "CONLLU_UNUSED_CELL", problem, word: null });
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
    const remedy = "Start a comment with #. If the file holds words separated by spaces, use `from` horizontal.";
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
