// Reads CoNLL-U in order to find all its faults. The ordinary reader stops at the first, and forgives some.
import { commentValue, TEXT_COMMENT } from "../document/comments.ts";
import type { RootwardError } from "../document/errors.ts";
import { isBadData } from "../document/passed-over.ts";
import { sentenceOf } from "../document/sentence.ts";
import { addRow, splitCells } from "../formats/conllu-rows.ts";
import { withoutQuoting } from "../formats/spreadsheet.ts";
import { type Block, blockReader, readLines, streamOf, type TextChunks } from "../io/lines.ts";
import { abridged, type Finding, placeIn, type ReadSentence, Tally } from "./findings.ts";

const COLUMNS = 10;
const HEAD = 6;
const CONVERT = "`rootward convert` mends this.";

/** A reader's error as a finding. Its message begins with the file and the line. */
export function findingOf(file: string, { message }: RootwardError): Finding {
  const [, line = 1, problem = message] = /^:(\d+): (.*)$/s.exec(message.slice(file.length)) ?? [];
  return { file, line: Number(line), sentence: null, word: null, message: problem };
}

/** Yields every sentence as far as it can be read, and adds the faults of the file's format to `faults`. */
export async function* readForChecking(text: TextChunks, file: string, faults: Finding[]): AsyncIterable<ReadSentence> {
  const forgiven = new Tally<Finding>();
  const forgive = (line: number, problem: string, remedy = CONVERT): void =>
    forgiven.add(problem, () => ({ file, line, sentence: null, word: null, message: `${problem} ${remedy}` }));
  const found: ReadSentence[] = [];
  let [blankLines, lastLine, hasReturns, end] = [1, 0, false, ""];

  const blocks = blockReader({ file }, (block) => {
    const lines = withoutQuoting(block.lines);
    if (lines !== block.lines) forgive(block.line, "a spreadsheet has put quotation marks around cells.");
    found.push(...sentencesIn({ ...block, lines }, faults));
    return [];
  });

  function* read(line: string, number: number): Iterable<ReadSentence> {
    const isBlank = line.trim() === "";
    // The splitter ends with an empty line of its own, so a blank line is judged only when another line follows it.
    if (blankLines > 1) forgive(lastLine, "a blank line stands where no sentence ends.");
    [blankLines, lastLine] = [isBlank ? blankLines + 1 : 0, number];
    if (isBlank ? line !== "" : /^ |^[^#].*(?: \t|\t |[\t ]$)/.test(line))
      forgive(number, "the line has stray spaces or tabs.");
    if (line !== line.normalize("NFC"))
      forgive(number, "the line is not in Unicode's composed form, NFC.", "Normalise the file.");
    blocks.read(line, number);
    yield* found.splice(0);
  }

  async function* watched(): AsyncIterable<string> {
    for await (const chunk of streamOf(text)) {
      hasReturns ||= chunk.includes("\r");
      end = (end + chunk).slice(-2);
      yield chunk;
    }
  }

  yield* readLines(watched(), { read }, { file });
  blocks.end();
  yield* found;
  const endsLine = /[\r\n]$/.test(end);
  // The splitter takes two carriage returns at the very end for one line break.
  if (end !== "" && end !== "\r\r" && blankLines < (endsLine ? 2 : 1))
    forgive(lastLine - Number(endsLine), "no blank line follows the last sentence.");
  if (hasReturns) forgive(1, "the lines end with a carriage return, where CoNLL-U has a line feed alone.");
  for (const { first, count } of forgiven.kinds.values()) faults.push(...abridged(first, count));
}

const isComment = (line: string): boolean => line.trimStart().startsWith("#");

/** A block holds several sentences if blank lines are missing. */
function* sentencesIn({ file, line, lines }: Block, faults: Finding[]): Iterable<ReadSentence> {
  let [start, hasSecondRow] = [0, false];
  for (let at = 1; at <= lines.length; at++) {
    const followsRow = !isComment(lines[at - 1]);
    hasSecondRow ||= followsRow && /^[1-9]\d*\t/.test(lines[at - 1]);
    if (at < lines.length && !(followsRow && hasSecondRow && beginsSentence(lines, at))) continue;
    yield* sentenceIn({ file, line: line + start, lines: lines.slice(start, at) }, faults);
    const message = "a new sentence begins here. Put a blank line above it.";
    if (at < lines.length) faults.push({ file, line: line + at, sentence: null, word: null, message });
    [start, hasSecondRow] = [at, false];
  }
}

/** Word 1 comes next, and is no mistyped number in the middle of a sentence. */
function beginsSentence(lines: readonly string[], from: number): boolean {
  let at = from;
  while (at < lines.length && isComment(lines[at])) at++;
  return /^1[\t-]/.test(lines[at] ?? "") && (at > from || /^[12][\t-]/.test(lines[at + 1] ?? ""));
}

function* sentenceIn({ file, line, lines }: Block, faults: Finding[]): Iterable<ReadSentence> {
  const sentence = sentenceOf([]);
  sentence.comments = lines.filter(isComment).map((comment) => comment.trim());
  sentence.text = commentValue(sentence.comments, TEXT_COMMENT);
  const read: ReadSentence = {
    sentence,
    file,
    line,
    lines: new Map(),
    damaged: new Set(),
    hasLostRow: false,
    isRenumbered: false,
  };
  const { words } = sentence;
  let [hasRows, shift] = [false, 0];

  for (const [index, row] of lines.entries()) {
    const at = { file, line: line + index };
    const report = (message: string, word: number | null = null): number =>
      faults.push({ ...placeIn(read), ...at, word, message });
    if (isComment(row)) {
      if (hasRows) report("a comment stands below a word. Move it above the first word of its sentence.");
      continue;
    }
    hasRows = true;
    const id = words.length + 1;
    let cells: string[] | null = splitCells(row);
    // After a gap in the numbers, the words that carry on from it are not at fault again.
    if (shift !== 0 && cells[0] === String(id + shift)) cells[0] = String(id);
    const isWord = /^\d+(?:[\s,;]|$)/.test(cells[0]) || (cells.length === COLUMNS && !/^\d+[-.]/.test(cells[0]));
    while (cells) {
      try {
        addRow(sentence, cells, at);
        read.lines.set(cells[0], at.line);
        break;
      } catch (error) {
        if (!isBadData(error)) throw error;
        if (shift === 0 || isWord) report(findingOf(file, error).message, isWord ? id : null);
        if (error.code === "CONLLU_ID" && isWord) [shift, read.isRenumbered] = [Number(cells[0]) - id || 0, true];
        if (isWord) read.damaged.add(id);
        else read.hasLostRow = true;
        cells = isWord ? mended(cells, error.code, id) : null;
      }
    }
  }

  const token = sentence.multiwordTokens.at(-1);
  if (token && token.last > words.length) {
    const range = `${token.first}-${token.last}`;
    const problem = `the multiword token ${range} reaches past the last word, ${words.length}.`;
    faults.push({ ...placeIn(read, range), message: `${problem} Add the missing words, or correct the range.` });
    read.hasLostRow = true;
  }
  if (words.length > 0) yield read;
  else if (!hasRows || sentence.emptyNodes.length > 0)
    faults.push({ ...placeIn(read), message: "the sentence has no words. Add some, or delete these lines." });
}

/** A word's cells without the fault that was just reported, so that its other faults can be found. */
function mended(cells: string[], code: string, id: number): string[] {
  if (code === "CONLLU_ID") return cells.with(0, String(id));
  if (code === "CONLLU_HEAD") return cells.with(HEAD, "_");
  if (code === "CONLLU_EMPTY_CELL") return cells.with(cells.indexOf(""), "_");
  return [String(id), cells[1] || "_", ...Array(COLUMNS - 2).fill("_")];
}
