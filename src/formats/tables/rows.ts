// Writes rows of CSV or TSV for a spreadsheet. csv-stringify's browser build also runs in Node.
import { stringify } from "csv-stringify/browser/esm/sync";

export type TableFormat = "csv" | "tsv";
export type Row = readonly (string | number | null | undefined)[];

/**
 * The lines of the rows. A string that a spreadsheet would run as a formula gets an apostrophe before it, and a cell
 * with a separator, quotation mark or line break is quoted. Numbers are written as they are.
 */
export function formatRows(rows: readonly Row[], format: TableFormat): string {
  return stringify(rows as Row[], {
    delimiter: format === "csv" ? "," : "\t",
    escape_formulas: true,
    // Many spreadsheets also split at a semicolon, which could put a formula at the start of a cell.
    quoted_match: format === "csv" ? /[;\t\r]/ : /\r/,
  });
}
