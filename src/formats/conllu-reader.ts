import { commentValue, SENT_ID_COMMENT, TEXT_COMMENT } from "../document/comments.ts";
import { createDocumentTracker } from "../document/documents.ts";
import { count, errorAt } from "../document/messages.ts";
import { readOrPassOver } from "../document/passed-over.ts";
import { type Sentence, type SourceLine, sentenceOf } from "../document/sentence.ts";
import { type LineGroup, type LineReader, lineGroupReader, type ReadOptions } from "../io/lines.ts";
import { withEntitiesOfWords } from "../trees/entities.ts";
import { COLUMNS_COMMENT, columnOrderOf } from "./conllu-plus.ts";
import { addRow, checkLastToken, isComment, splitCells } from "./conllu-rows.ts";
import { type ColumnOrder, furtherColumnsComment } from "./further-columns.ts";
import { withoutPadding, withoutQuoting } from "./spreadsheet.ts";

const FIRST_ROW = /^(?:1|1-\d+|0\.1)\t/;

/** Turns the cells of a kindred format into those of CoNLL-U. `id` is that of the next word. */
export type CellAdapter = (cells: string[], at: SourceLine, id: number) => string[];

const inOrder =
  (order: ColumnOrder): CellAdapter =>
  (cells, at, id) => {
    if (cells.length === order.names.length) return order.toConllu(cells, id);
    const problem = `the line has ${count(cells.length, "column")}, but global.columns names ${order.names.length}.`;
    throw errorAt(at, "CONLLU_COLUMNS", `${problem} Put one tab between columns, and _ where there is no value.`);
  };

/** Reads CoNLL-U, and reads CoNLL-U Plus from a `# global.columns` line on. */
export function conlluReader(options: ReadOptions, usual: CellAdapter = (cells) => cells): LineReader {
  const { file = "<input>", onError } = options;
  /** The comments of the sentence to come. They are kept across a blank line, which may be a stray one. */
  let comments: string[] = [];
  let start = 0;
  let adapt = usual;
  const withDocument = createDocumentTracker();

  function addComment(comment: string, line: number): void {
    if (comments.length === 0) start = line;
    const isHeader = COLUMNS_COMMENT.test(comment);
    const order = isHeader ? columnOrderOf(comment, { file, line }) : undefined;
    if (isHeader) adapt = order ? inOrder(order) : usual;
    // A header that names another order is dropped, because the cells are put in the order of CoNLL-U.
    if (!order) comments.push(comment.trimStart());
    else if (order.further.length > 0) comments.push(furtherColumnsComment(order.further));
  }

  function noWords(): Error {
    return errorAt(
      { file, line: start },
      "CONLLU_NO_WORDS",
      "no words follow these comments. Add some, or delete them.",
    );
  }

  function* readGroup(group: LineGroup): Iterable<Sentence> {
    const lines = withoutQuoting(group.lines);
    // Comments that name a sentence of their own must not slide onto the next one.
    if ([comments, lines].every((own) => commentValue(own, SENT_ID_COMMENT) !== null)) throw noWords();
    for (let next = 0; next < lines.length; ) {
      for (; next < lines.length && isComment(lines[next]); next++) addComment(lines[next], group.line + next);
      const first = next;
      while (next < lines.length && !isComment(lines[next])) next++;
      if (next === first) return;
      if (next < lines.length) checkSentenceBegins(lines.slice(next), { file, line: group.line + next });
      const wordsLine = group.line + first;
      const source = { file, line: comments.length > 0 ? start : wordsLine, wordsLine };
      yield buildSentence(comments, lines.slice(first, next), source, adapt);
      comments = [];
    }
  }

  /** Comments that are still waiting are passed over together with lines that cannot be read. */
  function* orPassOver(lines: readonly string[], line: number, read: () => Iterable<Sentence>): Iterable<Sentence> {
    const sentences = readOrPassOver(comments.concat(lines), { file, line }, onError, function* () {
      try {
        yield* read();
      } catch (error) {
        comments = [];
        throw error;
      }
    });
    for (const sentence of sentences) yield withDocument(sentence);
  }

  const groups = lineGroupReader(options, (group) => orPassOver(group.lines, group.line, () => readGroup(group)));
  return {
    read: groups.read,
    *end() {
      yield* groups.end();
      yield* orPassOver([], start, () => {
        if (comments.length > 0) throw noWords();
        return [];
      });
    },
  };
}

/** A comment right below a word is in order only where a blank line is missing, as in files that were joined. */
function checkSentenceBegins(rest: string[], at: SourceLine): void {
  if (FIRST_ROW.test(rest.find((line) => !isComment(line)) ?? "")) return;
  throw errorAt(at, "CONLLU_COMMENT", "a comment stands below a word. Move it above the first word of its sentence.");
}

function buildSentence(comments: string[], rows: string[], source: Required<SourceLine>, adapt: CellAdapter): Sentence {
  const sentence = sentenceOf([]);
  const { file, wordsLine } = source;
  let tokenAt: SourceLine = source;
  for (let index = 0; index < rows.length; index++) {
    const at = { file, line: wordsLine + index };
    const tokenCount = sentence.multiwordTokens.length;
    addRow(sentence, adapt(splitCells(rows[index]), at, sentence.words.length + 1), at);
    if (sentence.multiwordTokens.length > tokenCount) tokenAt = at;
  }
  checkLastToken(sentence, tokenAt);
  if (sentence.words.length === 0)
    throw errorAt(source, "CONLLU_NO_WORDS", "the sentence has only empty nodes. Add its words.");

  const rowsArePadded = rows.some((row) => row.endsWith(" ") || row.endsWith("\t"));
  sentence.comments = comments.map((comment) =>
    rowsArePadded || isPadded(comment) ? withoutPadding(comment) : comment,
  );
  sentence.text = commentValue(sentence.comments, TEXT_COMMENT);
  sentence.source = source;
  return withEntitiesOfWords(sentence);
}

/** A valid file may end a free comment with a space, but not an id or a text; and tabs there are a spreadsheet's. */
function isPadded(comment: string): boolean {
  if (comment.endsWith("\t")) return true;
  return comment.endsWith(" ") && /^#\s*(?:sent_id|text|newdoc|newpar)\b(?!_)/.test(comment);
}
