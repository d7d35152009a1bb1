// Undoes what a spreadsheet does to CoNLL-U or VRT that is opened and saved in it.
import { commentValue, TEXT_COMMENT } from "../document/comments.ts";

const FORM = 1;
/** ID, UPOS, FEATS, HEAD and DEPREL never begin with a quotation mark of their own. */
const PLAIN_COLUMNS = [0, 3, 5, 6, 7];

/** Drops spaces and tabs from the end. `trimEnd` would also drop a no-break space that is a value in MISC. */
export function withoutPadding(text: string): string {
  let end = text.length;
  while (text[end - 1] === " " || text[end - 1] === "\t") end--;
  return text.slice(0, end);
}

/**
 * Undoes the quoting that a spreadsheet adds to the lines of a sentence: `""""` for `"`, and `","` for `,`. CoNLL-U has
 * no quoting and a word may really be spelt that way, so the lines change only when they show a spreadsheet's hand.
 */
export function withoutQuoting(lines: string[]): string[] {
  if (!lines.some((line) => line.startsWith('"') || line.includes('\t"'))) return lines;
  const rows = lines.map((line) => withoutPadding(line).split("\t"));
  const text = commentValue(lines, TEXT_COMMENT) ?? "";
  const wordRows = rows.filter(([first]) => !first.startsWith("#"));
  // A spreadsheet quotes every cell that holds a quotation mark, so a bare one shows that none saved these lines.
  if (wordRows.some((cells) => cells.some((cell) => cell.startsWith('"') && !isQuoted(cell)))) return lines;

  const isPaddedComment = (line: string) => line.startsWith("#") && line.endsWith("\t");
  const hasQuotedPlainCell = (cells: string[]) => PLAIN_COLUMNS.some((column) => isQuoted(cells[column] ?? ""));
  const hasEscapedForm = ({ [FORM]: form = "" }: string[]) =>
    isQuoted(form) && /[",]/.test(unquote(form)) && !text.includes(form);
  if (!lines.some(isPaddedComment) && !wordRows.some(hasQuotedPlainCell) && !wordRows.some(hasEscapedForm)) {
    return lines;
  }
  return rows.map((cells) => cells.map(unquote).join("\t"));
}

function isQuoted(cell: string): boolean {
  const inner = cell.slice(1, -1);
  return cell.length >= 2 && cell.startsWith('"') && cell.endsWith('"') && !inner.replaceAll('""', "").includes('"');
}

export function unquote(cell: string): string {
  return isQuoted(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell;
}
