// Named entities as a tag for each word: B-ORG begins an organisation, I-ORG continues it, and O is outside any entity.
import { errorAt, quote } from "../document/messages.ts";
import type { SourceLine } from "../document/sentence.ts";
import { type LineGroup, lineGroupReader, type ReadOptions, readLines, type TextChunks } from "../io/lines.ts";
import { unquote } from "./spreadsheet.ts";

export const OUTSIDE = "O";

/** An entity's words run from `first` up to `end`, counted from 0. */
export interface EntitySpan {
  type: string;
  first: number;
  end: number;
}

/** Besides IOB2's own, these are the prefixes that BIOES and BILOU give the last word of an entity and its only one. */
const TAG = /^(?:O|([BIELSU])-(\S+))$/;

/** Reads the tags of IOB2, IOB1, BIOES or BILOU. A tag that continues nothing begins an entity, as in IOB1. */
export function spansOf(tags: readonly string[]): EntitySpan[] {
  const spans: EntitySpan[] = [];
  for (const [word, tag] of tags.entries()) {
    const [, prefix, type] = TAG.exec(tag) ?? [];
    if (!type) continue;
    const last = spans.at(-1);
    if (last?.end === word && last.type === type && "IEL".includes(prefix)) last.end++;
    else spans.push({ type, first: word, end: word + 1 });
  }
  return spans;
}

/** The IOB2 tags of a sentence of `length` words. */
export function tagsOf(spans: readonly EntitySpan[], length: number): string[] {
  const tags = new Array<string>(length).fill(OUTSIDE);
  for (const { type, first, end } of spans) tags.fill(`I-${type}`, first, end)[first] = `B-${type}`;
  return tags;
}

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
  (cells[0].startsWith("#") && (cells.includes("=") || !TAG.test(cells.at(-1) as string) || cells[0].includes(" ")));

function readSentence({ file, line, lines }: LineGroup): TaggedSentence[] {
  const rows = lines
    .map((text, at) => ({ cells: cellsOf(text), line: line + at }))
    .filter(({ cells }) => !isComment(cells));
  if (rows.length === 0) return [];
  const isIndexed = rows.every(({ cells }, word) => cells[0] === String(word + 1)) && TAG.test(rows[0].cells[2] ?? "");
  const tags = rows.map(({ cells, line }) => {
    const tag = isIndexed ? cells[2] : cells.at(-1);
    if (cells.length > 1 && tag && TAG.test(tag)) return tag;
    const remedy = "Give a word and then its tag, such as B-PER, I-PER or O, on each line.";
    throw errorAt({ file, line }, "NOT_IOB", `${quote(cells.join(" "))} has no entity tag. ${remedy}`);
  });
  const forms = rows.map(({ cells }) => cells[isIndexed ? 1 : 0]);
  return [{ file, line, forms, tags: tagsOf(spansOf(tags), tags.length) }];
}
