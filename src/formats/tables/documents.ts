// CSV and TSV with a document a row, as spreadsheets save them.
import { count, errorAt, quote } from "../../document/messages.ts";
import { isBadData, readOrPassOver } from "../../document/passed-over.ts";
import type { Sentence } from "../../document/sentence.ts";
import type { TextDocument } from "../../document/text-document.ts";
import { type ReadOptions, streamOf, type TextChunks } from "../../io/lines.ts";
import { afterPeeking } from "../../io/peek.ts";
import type { JsonlOptions } from "../jsonl.ts";
import { isQuotedIn, QUOTING, rowsIn, type TableRow, withLineFeeds } from "./records.ts";
import type { TableFormat } from "./rows.ts";

/** If several delimiters part the header into equally many names, the one that is listed first is taken. */
const DELIMITERS: Record<TableFormat, string[]> = { csv: [",", ";", "\t", "|"], tsv: ["\t", ",", ";", "|"] };
/** A table of one column has no separators, so a spreadsheet need not have quoted its commas. */
const NO_DELIMITER = "\u001f";
/** The header is looked for among this many rows that are not empty. */
const MAX_TITLE_ROWS = 20;
/** The header is looked for among the lines that begin within this many characters. */
const PEEKED_LENGTH = 32_768;
const MAX_LISTED_COLUMNS = 30;
/** Prose ends in a mark or has several words, unlike an id or a footer such as "(3 rows)". */
const PROSE = /^[^#].*\p{L}[.!?。]\s*$|^\p{L}+(?: +\p{L}+){2}/u;
/** A table that is copied from Markdown keeps the fence around it. */
const FENCE = /^```\w*\s*$/;

interface Header extends TableRow {
  delimiter: string;
  /** Whether a row with as many cells stands directly above, which makes this row data and not a header under a title. */
  isData: boolean;
}

const keyOf = (name: string): string => name.trim().normalize("NFC").toLowerCase();
const widthOf = ({ cells }: TableRow): number => cells.filter((cell) => cell.trim() !== "").length;

/** The first rows, as each delimiter parts them. */
async function candidatesIn(start: string, format: TableFormat): Promise<Header[]> {
  const stated = /^"?sep=(.)"?\n/i.exec(start)?.[1];
  const candidates: Header[] = [];
  for (const delimiter of stated ? [stated] : DELIMITERS[format]) {
    let rows: TableRow[] = [];
    try {
      for await (const some of rowsIn([start], delimiter, "")) rows = rows.concat(some);
    } catch (error) {
      // The start may end within a cell. A real fault is found again when the table is read.
      if (!isBadData(error)) throw error;
    }
    let widest = 0;
    const filled = rows.flatMap((row) => {
      const [width, above] = [widthOf(row), widest];
      widest = width === 0 ? 0 : Math.max(widest, width);
      return width === 0 ? [] : { ...row, delimiter, isData: above > 1 && above >= width };
    });
    candidates.push(...filled.slice(0, MAX_TITLE_ROWS));
  }
  return candidates;
}

function noColumn({ cells, line }: TableRow, file: string, problem: string, option: string): Error {
  const names = cells.filter((cell) => cell.trim() !== "").map((cell) => quote(cell.trim()));
  const listed = names.slice(0, MAX_LISTED_COLUMNS).join(", ") + (names.length > MAX_LISTED_COLUMNS ? ", …" : "");
  const remedy = `Name the right one in \`${option}\`. If these are not names, add a row of names above them.`;
  return errorAt({ file, line }, "TABLE_COLUMN", `${problem}. The columns are ${listed}. ${remedy}`);
}

/** The first row to name the text's column. A title that only mentions it has no other cell, and gives way. */
function chooseHeader(candidates: readonly Header[], textField: string, file: string): Header {
  const named = candidates
    .filter(({ cells, isData }) => !isData && cells.some((cell) => keyOf(cell) === keyOf(textField)))
    .sort((a, b) => a.line - b.line || b.cells.length - a.cells.length);
  const isTitle = (row: Header): boolean => widthOf(row) === 1;
  const header = named.find((row) => !isTitle(row)) ?? named[0];
  if (header) return header.cells.length > 1 ? header : { ...header, delimiter: NO_DELIMITER };
  // The header is likeliest to be the first row that is as wide as the next.
  const isEven = (row: Header, index: number): boolean =>
    widthOf(row) > 1 && row.cells.length === candidates[index + 1]?.cells.length;
  const [likeliest = candidates[0]] = candidates.filter(isEven).sort((a, b) => a.line - b.line);
  throw noColumn(likeliest, file, `no column is called ${quote(textField)}`, "textField");
}

/** A name that is spelt exactly so wins over those in another case. */
function columnCalled(name: string, header: TableRow, file: string, option: string): number {
  const places = [...header.cells.keys()].filter((place) => keyOf(header.cells[place]) === keyOf(name));
  const exact = places.filter((place) => header.cells[place].trim() === name);
  if (places.length > 1 && exact.length !== 1)
    throw noColumn(
      header,
      file,
      `${places.length} columns are called ${quote(name)}, and need names of their own`,
      option,
    );
  return exact[0] ?? places[0] ?? -1;
}

/**
 * Many programs write tables without quoting, so a text that opens with a quotation mark and a later one that ends with
 * one can pass for a single cell. The sign of that is that the row's lines are each as wide as the row. Prose has
 * commas of its own, so with any delimiter but a tab the lines must also begin with ids that count up.
 */
function mayBeSeveralRows({ cells, raw }: TableRow, delimiter: string): boolean {
  const lines = raw.split("\n").filter((line) => line.trim() !== "");
  if (lines.length < 2 || cells.length < 2 || cells.every((cell) => isQuotedIn(raw, cell))) return false;
  const rows = lines.map((line) => line.split(delimiter));
  const full = rows.filter((row) => row.length >= cells.length && row[0].trim() !== "");
  if (delimiter === "\t") return full.length > 1;
  const numbers = full.map(([id]) => Number(/^[\w-]*?(\d+)$/.exec(id)?.[1]));
  return full.length === rows.length && numbers.every((number, index) => number === numbers[0] + index);
}

function documentMaker(
  header: Header,
  { file, textField, idField }: Required<JsonlOptions> & { file: string },
): (row: TableRow) => TextDocument {
  const textColumn = columnCalled(textField, header, file, "textField");
  const idColumn = columnCalled(idField, header, file, "idField");
  if (idColumn < 0 && idField !== "id")
    throw noColumn(header, file, `no column is called ${quote(idField)}`, "idField");
  const names = header.cells.map((cell) => cell.trim());
  const firstPlaces = new Map(names.map((name, place) => [name, place] as const).reverse());
  const keys = names.map((name, place) =>
    name !== "" && firstPlaces.get(name) === place ? name : `${name || "column"} ${place + 1}`,
  );
  const lastNamed = names.findLastIndex((name) => name !== "");

  return (row) => {
    const { cells, line, raw, hasRunOn } = row;
    const source = { file, line };
    if (hasRunOn)
      throw errorAt(source, "TABLE_QUOTE", `a quotation mark opens a cell but does not enclose it. ${QUOTING}`);
    if (mayBeSeveralRows(row, header.delimiter)) {
      const last = line + raw.trimEnd().split("\n").length - 1;
      const problem = `a quotation mark opens a cell that ends on line ${last}, but the lines between look like rows of their own.`;
      const remedy = `If they are, the marks belong to the texts. ${QUOTING} If they are one text, put quotation marks around every cell of the row.`;
      throw errorAt(source, "TABLE_QUOTE", `${problem} ${remedy}`);
    }
    // Empty cells beyond the header are padding only if no delimiter within the text can have pushed them there.
    const isTextWhole =
      header.delimiter === "\t" || textColumn === lastNamed || isQuotedIn(raw, cells[textColumn] ?? "");
    const width = isTextWhole ? cells.findLastIndex((cell) => cell.trim() !== "") + 1 : cells.length;
    if (width > names.length) {
      const problem = `the row has ${count(width, "cell")}, but the header on line ${header.line} has ${lastNamed + 1}.`;
      const remedy = `Put quotation marks around any cell that holds ${quote(header.delimiter)}, or give the header a cell for each column.`;
      throw errorAt(source, "TABLE_ROW", `${problem} ${remedy}`);
    }
    // A text whose line breaks are not quoted goes on in the next row's first cell, where it would pass for an id.
    if (cells.length <= textColumn && PROSE.test(cells[0])) {
      const problem = `the row ${quote(raw.trim())} ends before the column ${quote(names[textColumn])}.`;
      const remedy = "If it continues the text above, put quotation marks around that text. Otherwise delete it.";
      throw errorAt(source, "TABLE_ROW", `${problem} ${remedy}`);
    }
    const values = cells.map((cell) => cell.trim());
    const others = [...keys.entries()].filter(([place]) => values[place] && place !== textColumn && place !== idColumn);
    const meta = Object.fromEntries(others.map(([place, key]) => [key, values[place]]));
    return { text: cells[textColumn] ?? "", id: values[idColumn] || undefined, meta, source };
  };
}

export function readTable(
  chunks: TextChunks,
  format: TableFormat,
  { file = "<input>", onError, textField = "text", idField = "id" }: ReadOptions & JsonlOptions = {},
): AsyncIterable<Sentence | TextDocument> {
  return afterPeeking(
    withLineFeeds(streamOf(chunks), file),
    (first) => first.reduce((length, chunk) => length + chunk.length, 0) > PEEKED_LENGTH,
    async function* (first, all) {
      // Chunks end where lines do, so even a very long header is whole.
      const peeked = first.join("");
      const start = peeked.slice(0, peeked.indexOf("\n", PEEKED_LENGTH) + 1 || undefined);
      if (start.trim() === "" && start.length < PEEKED_LENGTH) return;
      const candidates = await candidatesIn(start, format);
      if (candidates.length === 0)
        throw errorAt({ file, line: 1 }, "TABLE_COLUMN", "no row of names can be read. Check the first row's quoting.");
      const header = chooseHeader(candidates, textField, file);
      const documentOf = documentMaker(header, { file, textField, idField });
      // Tables that were joined, or laid out in pages, repeat their header.
      const isHeader = ({ cells }: TableRow): boolean =>
        cells.length > 1 && cells.every((cell, place) => cell === header.cells[place]);
      for await (const rows of rowsIn(all, header.delimiter, file)) {
        for (const row of rows) {
          if (row.line <= header.line || widthOf(row) === 0 || isHeader(row) || FENCE.test(row.raw)) continue;
          const lines = onError === "keep" ? row.raw.trimEnd().split("\n") : [];
          const comments = ["# newdoc", `# sent_id = line-${row.line}`];
          yield* readOrPassOver([...comments, ...lines], { file, line: row.line }, onError, () => [documentOf(row)]);
        }
      }
    },
  );
}
