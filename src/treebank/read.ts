// The layout of a CoNLL-U file as `check` reads it. Other commands forgive some faults, and stop at the first other.
import { commentValue, TEXT_COMMENT } from "../document/comments.ts";
import { sentenceOf } from "../document/sentence.ts";
import { addRow, checkLastToken, isComment, type OnFault, splitCells } from "../formats/conllu-rows.ts";
import { withoutQuoting } from "../formats/spreadsheet.ts";
import { type LineGroup, lineGroupReader, readLines, streamOf, type TextChunks } from "../io/lines.ts";
import { abridged, type Finding, Occurrences, placeIn, type ReadSentence } from "./findings.ts";

const CONVERT = "`rootward convert` mends this.";
/** White space may not begin a line, stand next to a tab, or end a row, an id or a text. */
const STRAY_SPACE = /^[\t ]|^[^#].*(?: \t|\t |[\t ]$)|^#\s*(?:sent_id|text)\s*=.*\S[\t ]+$/;
const ENCODING = "Save the file as UTF-8, or give its `encoding`.";

/** Yields every sentence as far as it can be read, and adds the faults of the file's format to `faults`. */
export async function* readForChecking(text: TextChunks, file: string, faults: Finding[]): AsyncIterable<ReadSentence> {
  const forgiven = new Occurrences<Finding>();
  const forgive = (line: number, problem: string, remedy = CONVERT): void =>
    forgiven.add(problem, () => ({ file, line, sentence: null, word: null, message: `${problem} ${remedy}` }));
  const found: ReadSentence[] = [];
  let [blankLines, lastLine, hasReturns, end] = [1, 0, false, ""];

  const groups = lineGroupReader({ file }, (group) => {
    const lines = withoutQuoting(group.lines);
    if (lines !== group.lines) forgive(group.line, "a spreadsheet has put quotation marks around cells.");
    found.push(...sentencesIn({ ...group, lines }, faults));
    return [];
  });

  function* read(line: string, number: number): Iterable<ReadSentence> {
    const isBlank = line.trim() === "";
    // The splitter ends with an empty line of its own, so a blank line is judged only when another line follows it.
    if (blankLines > 1) forgive(lastLine, "a blank line stands where no sentence ends.");
    [blankLines, lastLine] = [isBlank ? blankLines + 1 : 0, number];
    if (isBlank ? line !== "" : STRAY_SPACE.test(line)) forgive(number, "the line has stray spaces or tabs.");
    if (line !== line.normalize("NFC"))
      forgive(number, "the line is not in Unicode's composed form, NFC.", "Normalise the file.");
    if (line.includes("\ufffd"))
      forgive(number, "the line has bytes that are not text, or U+FFFD in their place.", ENCODING);
    groups.read(line, number);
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
  groups.end();
  yield* found;
  const endsLine = /[\r\n]$/.test(end);
  // The splitter takes two carriage returns at the very end for one line break.
  if (end !== "" && end !== "\r\r" && blankLines < (endsLine ? 2 : 1))
    forgive(lastLine - Number(endsLine), "no blank line follows the last sentence.");
  if (hasReturns) forgive(1, "the lines end with a carriage return, where CoNLL-U has a line feed alone.");
  for (const { first, count } of forgiven.kinds.values()) faults.push(...abridged(first, count));
}

/** A group holds several sentences if blank lines are missing. */
function* sentencesIn({ file, line, lines }: LineGroup, faults: Finding[]): Iterable<ReadSentence> {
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

function* sentenceIn({ file, line, lines }: LineGroup, faults: Finding[]): Iterable<ReadSentence> {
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
  // After a gap in the numbers, IDs are `shift` too high. The rows that carry on from it are not at fault again.
  let [hasRows, shift] = [false, 0];
  const onFault: OnFault = ({ at, code, problem, word }) => {
    if (shift === 0 || word !== null) faults.push({ ...placeIn(read), line: at.line, word, message: problem });
    if (word === null) read.hasLostRow = true;
    else read.damaged.add(word);
    if (word === null || code !== "CONLLU_ID") return;
    [shift, read.isRenumbered] = [Number.parseInt(lines[at.line - line], 10) - word || 0, true];
  };

  for (const [index, row] of lines.entries()) {
    const at = { file, line: line + index };
    if (isComment(row)) {
      const message = "a comment stands below a word. Move it above the first word of its sentence.";
      if (hasRows) faults.push({ ...placeIn(read), line: at.line, message });
      continue;
    }
    hasRows = true;
    const [cells, next] = [splitCells(row), words.length + 1];
    if (shift !== 0 && cells[0] === String(next + shift)) cells[0] = String(next);
    addRow(sentence, cells, at, onFault);
    read.lines.set(words.length === next ? String(next) : cells[0], at.line);
  }

  const token = sentence.multiwordTokens.at(-1);
  if (token) checkLastToken(sentence, placeIn(read, `${token.first}-${token.last}`), onFault);
  if (words.length > 0) yield read;
  else if (!hasRows || sentence.emptyNodes.length > 0)
    faults.push({ ...placeIn(read), message: "the sentence has no words. Add some, or delete these lines." });
}
