// Named entities as a tag for each word: B-ORG begins an organisation, I-ORG continues it, and O is outside any entity.
import { errorAt, quote } from "../document/messages.ts";
import type { SourceLine } from "../document/sentence.ts";
import { type LineGroup, lineGroupReader, type ReadOptions, readLines, type TextChunks } from "../io/lines.ts";
import { ENTITY_TAG, spansOf, tagsOf } from "../trees/entities.ts";
import { unquote } from "./spreadsheet.ts";

export interface TaggedSentence extends SourceLine {
  forms: string[];
  /** The tags are IOB2's, whichever scheme the file has. */
  tags: string[];
}

/**
 * A line is a word's index, form and tag, as in Universal NER, or its form first and its tag last, as in CoNLL-2003.
 * Further columns are passed over, and a blank line ends a sentence.
 */
export const readIob = (text: TextChunks, options: ReadOptions): AsyncIterable<TaggedSentence> =>
  readLines(text, lineGroupReader(options, readSentence), options);

function cellsOf(line: string): string[] {
  const cells = line.trim().split(line.trim().includes("\t") ? / *\t */ : / +/);
  // A spreadsheet quotes either every cell, or only those that hold a quotation mark or a comma.
  const areAllQuoted = cells.every((cell) => unquote(cell) !== cell);
  return cells.map((cell) => (areAllQuoted || /[",]/.test(unquote(cell)) ? unquote(cell) : cell));
}

/** A line that begins with # is a comment, unless it is a word such as a hashtag with its tag. */
const isComment = (cells: readonly string[]): boolean =>
  cells[0] === "-DOCSTART-" ||
  (cells[0].startsWith("#") &&
    (cells.includes("=") || !ENTITY_TAG.test(cells.at(-1) as string) || cells[0].includes(" ")));

/** Indices may count from 0, go on from an earlier sentence, or have a slip, but most of them rise by one. */
function areIndexed(rows: readonly string[][]): boolean {
  const numbers = rows.map(([first]) => Number(first.normalize("NFKC")));
  const steps = numbers.filter((number, at) => (at === 0 ? number <= 1 : number === numbers[at - 1] + 1)).length;
  return steps > rows.length / 2 && rows.some((cells) => ENTITY_TAG.test(cells[2] ?? ""));
}

function readSentence({ file, line, lines }: LineGroup): TaggedSentence[] {
  const rows = lines
    .map((text, at) => ({ cells: cellsOf(text), line: line + at }))
    .filter(({ cells }) => !isComment(cells));
  if (rows.length === 0) return [];
  const isIndexed = areIndexed(rows.map(({ cells }) => cells));
  const tags = rows.map(({ cells, line }) => {
    const tag = isIndexed ? cells[2] : cells.at(-1);
    if (cells.length > 1 && cells[isIndexed ? 1 : 0] !== "" && tag && ENTITY_TAG.test(tag)) return tag;
    const remedy = "Give a word and then its tag, such as B-PER, I-PER or O, on each line.";
    throw errorAt({ file, line }, "NOT_IOB", `${quote(cells.join(" "))} lacks its word or its entity tag. ${remedy}`);
  });
  const forms = rows.map(({ cells }) => cells[isIndexed ? 1 : 0]);
  return [{ file, line, forms, tags: tagsOf(spansOf(tags), tags.length) }];
}
