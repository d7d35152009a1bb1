// Reads the rows of CSV or TSV, each with the line that it begins on. csv-parse's browser build also runs in Node.
import { type CsvError, type Options, Parser } from "csv-parse/browser/esm";
import { count, errorAt } from "../../document/messages.ts";
import { LineSplitter } from "../../io/lines.ts";

const MAX_ROW_LENGTH = 10_000_000;

export interface TableRow {
  cells: string[];
  line: number;
  /** The row as it stands in the file. */
  raw: string;
  /** Whether a cell opens with a quotation mark that does not enclose it, and so has taken in the lines below. */
  hasRunOn: boolean;
}

export const isQuotedIn = (raw: string, cell: string): boolean => raw.includes(`"${cell.replaceAll('"', '""')}"`);

/** The text with a line feed after every line, however its lines ended. */
export async function* withLineFeeds(text: AsyncIterable<string>, file: string): AsyncIterable<string> {
  const splitter = new LineSplitter({ read: (line) => [`${line}\n`], maxLineLength: MAX_ROW_LENGTH }, { file });
  for await (const chunk of text) yield [...splitter.push(chunk)].join("");
  yield [...splitter.end()].join("");
}

/** Takes text whose lines end in line feeds. Rows may differ in length, and a quotation mark may stand inside a cell. */
export async function* rowsIn(
  text: AsyncIterable<string> | Iterable<string>,
  delimiter: string,
  file: string,
): AsyncIterable<TableRow[]> {
  let [rows, line]: [TableRow[], number] = [[], 1];
  const options: Options<string[], { record: string[]; raw: string }> = {
    delimiter,
    record_delimiter: "\n",
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== "\t",
    max_record_size: MAX_ROW_LENGTH,
    raw: true,
    on_record({ record: cells, raw }) {
      const isUnenclosed = (cell: string): boolean =>
        cell.startsWith('"') && cell.includes("\n") && !isQuotedIn(raw, cell);
      rows.push({ cells, line, raw, hasRunOn: cells.some(isUnenclosed) });
      line += raw.split("\n").length - 1;
      return null;
    },
  };
  // The library's types do not know that `raw` changes what `on_record` is given.
  const parser = new Parser(options as unknown as Options);
  const failure = new Promise<CsvError>((resolve) => parser.on("error", resolve));

  async function* after(step: (done: (error?: Error | null) => void) => void): AsyncIterable<TableRow[]> {
    const error = await Promise.race([failure, new Promise<Error | null | undefined>(step)]);
    yield rows;
    rows = [];
    if (!error) return;
    const problem =
      (error as CsvError).code === "CSV_MAX_RECORD_SIZE"
        ? `the row is longer than the limit of ${count(MAX_ROW_LENGTH, "byte")}, perhaps for an unclosed quotation mark.`
        : "a quotation mark opens a cell in this row, and is not closed at the cell's end.";
    throw errorAt({ file, line }, "TABLE_QUOTE", `${problem} ${QUOTING}`);
  }

  for await (const chunk of text) if (chunk !== "") yield* after((done) => parser.write(chunk, done));
  yield* after((done) => parser.on("end", done).resume().end());
}

export const QUOTING = 'Put such a cell between quotation marks, and write each of its own as "".';
