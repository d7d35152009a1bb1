// CSV and TSV with a document a row, as spreadsheets save them.
import { count, errorAt, quote } from "../../document/messages.ts";
import { isBadData, readOrPassOver } from "../../document/passed-over.ts";
import type { Sentence } from "../../document/sentence.ts";
import type { TextDocument } from "../../document/text-document.ts";
import { type ReadOptions, streamOf, type TextChunks } from "../../io/lines.ts";
import { afterPeeking } from "../../io/peek.ts";
import type { JsonlOptions } from "../jsonl.ts";
import { QUOTING, rowsIn, type TableRow, withLineFeeds } from "./records.ts";
import type { TableFormat } from "./rows.ts";

/** Of those that part the header into equally many names, the first is taken. */
const DELIMITERS: Record<TableFormat, string[]> = { csv: [",", ";", "\t", "|"], tsv: ["\t", ",", ";", "|"] };
/** A table of one column has no separators, so a spreadsheet need not have quoted its commas. */
const NO_DELIMITER = "\u001f";
/** The header is looked for among this many rows that are not empty. */
const MAX_TITLE_ROWS = 20;
const PEEKED_LENGTH = 32_768;
const MAX_LISTED_COLUMNS = 30;

interface Header extends TableRow {
  delimiter: string;
  /** A row as full as this one stands above it, with no empty row between, so it is no header under a title. */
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

function noColumn({ cells, line }: TableRow, file: string, problem: string, flag: string): Error {
  const names = cells.filter((cell) => cell.trim() !== "").map((cell) => quote(cell.trim()));
  const listed = names.slice(0, MAX_LISTED_COLUMNS).join(", ") + (names.length > MAX_LISTED_COLUMNS ? ", …" : "");
  const remedy = `Name the right one in ${flag}. If these are not names, add a row of names above them.`;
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
  throw noColumn(likeliest, file, `no column is called ${quote(textField)}`, "--text-field");
}

/** A name that is spelt exactly so wins over those in another case. */
function columnCalled(name: string, header: TableRow, file: string, flag: string): number {
  const places = [...header.cells.keys()].filter((place) => keyOf(header.cells[place]) === keyOf(name));
  const exact = places.filter((place) => header.cells[place].trim() === name);
  if (places.length > 1 && exact.length !== 1)
    throw noColumn(
      header,
      file,
      `${places.length} columns are called ${quote(name)}, and need names of their own`,
      flag,
    );
  return exact[0] ?? places[0] ?? -1;
}

function documentMaker(
  header: Header,
  { file, textField, idField }: Required<JsonlOptions> & { file: string },
): (row: TableRow) => TextDocument {
  const textColumn = columnCalled(textField, header, file, "--text-field");
  const idColumn = columnCalled(idField, header, file, "--id-field");
  if (idColumn < 0 && idField !== "id")
    throw noColumn(header, file, `no column is called ${quote(idField)}`, "--id-field");
  const names = header.cells.map((cell) => cell.trim());
  const keys = names.map((name, place) =>
    name !== "" && names.indexOf(name) === place ? name : `${name || "column"} ${place + 1}`,
  );
  const lastNamed = names.findLastIndex((name) => name !== "");

  return ({ cells, line, hasRunOn }) => {
    const source = { file, line };
    if (hasRunOn)
      throw errorAt(source, "TABLE_QUOTE", `a quotation mark opens a cell but does not enclose it. ${QUOTING}`);
    const width = cells.findLastIndex((cell) => cell.trim() !== "") + 1;
    if (width > names.length) {
      const problem = `the row has ${count(width, "cell")}, but the header on line ${header.line} has ${lastNamed + 1}.`;
      const remedy = `Put quotation marks around any cell that holds ${quote(header.delimiter)}.`;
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
    (first) => first.reduce((length, chunk) => length + chunk.length, 0) >= PEEKED_LENGTH,
    async function* (first, all) {
      const start = first.join("").slice(0, PEEKED_LENGTH);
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
          if (row.line <= header.line || widthOf(row) === 0 || isHeader(row)) continue;
          const lines = onError === "keep" ? row.raw.trimEnd().split("\n") : [];
          const comments = ["# newdoc", `# sent_id = line-${row.line}`];
          yield* readOrPassOver([...comments, ...lines], { file, line: row.line }, onError, () => [documentOf(row)]);
        }
      }
    },
  );
}
