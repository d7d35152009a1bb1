import { checkSentence } from "../document/check-shape.ts";
import { sentenceId } from "../document/comments.ts";
import { languageIn, standingComments } from "../document/documents.ts";
import { errorAt, quote } from "../document/messages.ts";
import { readOrPassOver } from "../document/passed-over.ts";
import type { Sentence, SourceLine } from "../document/sentence.ts";
import { isSentence, type TextDocument } from "../document/text-document.ts";
import { type ReadOptions, readLines, type TextChunks } from "../io/lines.ts";
import { withEntitiesOfWords } from "../trees/entities.ts";

export interface JsonlOptions {
  /** The field that holds a document's text. The default is `text`. */
  textField?: string;
  /** The field that holds a document's id. The default is `id`. */
  idField?: string;
}

/** A line may hold a whole book, and V8's longest string is five times this. */
const MAX_LINE_LENGTH = 100_000_000;

/** A sentence as a line of JSON. `source` is left out, so that the output does not depend on the input's path. */
export function formatJsonl(sentence: Sentence): string {
  const { text, language, start, end, confidence, certified } = sentence;
  const { words, multiwordTokens, emptyNodes, alternatives, comments, document } = sentence;
  const summary = { id: sentenceId(sentence), text, language, start, end, confidence, certified };
  const { entities } = withEntitiesOfWords({ ...sentence });
  const parts = { words, multiwordTokens, emptyNodes, entities, alternatives, comments, document };
  return `${JSON.stringify({ ...summary, ...parts })}\n`;
}

/** Each line is a document of raw text, or a sentence as `formatJsonl` writes it. */
export function readJsonl(
  chunks: TextChunks,
  { file = "<input>", firstLine, onError, textField = "text", idField = "id" }: ReadOptions & JsonlOptions = {},
): AsyncIterable<Sentence | TextDocument> {
  function* readRecord(line: string, at: SourceLine): Iterable<Sentence | TextDocument> {
    const record = parseObject(line, at);
    if (Array.isArray(record.words) && Array.isArray(record.multiwordTokens)) return yield asSentence(record, at);
    const { [textField]: text, [idField]: id, ...meta } = record;
    if (typeof text !== "string" && Object.hasOwn(record, textField)) {
      const given = text === null ? "null" : Array.isArray(text) ? "a list" : `of the type ${typeof text}`;
      const problem = `${quote(textField)} is ${given}, where a string should be.`;
      throw errorAt(at, "JSONL_NO_TEXT", `${problem} Mend the line, or pass over such lines with \`onError\` keep.`);
    }
    if (typeof text !== "string") {
      const fields = Object.keys(record).slice(0, 12).map(quote).join(", ") || "none";
      const problem = `the object has no string under ${quote(textField)}. Its fields are ${fields}.`;
      throw errorAt(at, "JSONL_NO_TEXT", `${problem} Name the one with the text in \`textField\`.`);
    }
    const isName = typeof id === "string" || typeof id === "number";
    const document = isName ? { text, id, meta } : { text, meta: id === undefined ? meta : { [idField]: id, ...meta } };
    yield { ...document, source: at };
  }
  let standing: readonly string[] = [];
  function* read(text: string, line: number): Iterable<Sentence | TextDocument> {
    if (text.trim() === "") return;
    for (const item of readOrPassOver([text], { file, line }, onError, () => readRecord(text, { file, line }))) {
      // The id comes from the line number, since one by count could equal that of a sentence of a document.
      if (isSentence(item) && sentenceId(item) === null)
        item.comments.unshift(...(item.error ? ["# newdoc"] : []), `# sent_id = line-${line}`);
      standing = isSentence(item) ? standingComments(standing, item.comments) : [];
      const language = languageIn(standing);
      if (language && isSentence(item)) item.language ??= language;
      yield item;
    }
  }
  return readLines(chunks, { read, maxLineLength: MAX_LINE_LENGTH }, { file, firstLine, onError });
}

function parseObject(line: string, at: SourceLine): Record<string, unknown> {
  const remedy = "JSON Lines has one whole object on each line; jq -c '.[]' makes that from an array.";
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    const cause = /[:,[]\s*(?:NaN|-?Infinity)\b/.test(line) ? "JSON has no NaN or Infinity: write null." : remedy;
    throw errorAt(at, "JSONL_SYNTAX", `the line is not valid JSON. ${cause}`);
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw errorAt(at, "JSONL_SYNTAX", `the line is not a JSON object. ${remedy}`);
  }
  // Ids from a database may have more digits than a number holds.
  return /\d{16}/.test(line) ? JSON.parse(withLongNumbersQuoted(line)) : (value as Record<string, unknown>);
}

function withLongNumbersQuoted(json: string): string {
  let isInString = false;
  return json.replace(/\\.|"|-?\d[\d.eE+-]{15,}/g, (match) => {
    if (match === '"') isInString = !isInString;
    return isInString || !/^-?\d+$/.test(match) || Number.isSafeInteger(Number(match)) ? match : `"${match}"`;
  });
}

function asSentence({ id: _id, language, ...fields }: Record<string, unknown>, source: SourceLine): Sentence {
  const sentence = { text: null, ...fields, ...(typeof language === "string" && { language }), source };
  try {
    checkSentence(sentence);
  } catch (cause) {
    throw errorAt(source, "JSONL_SENTENCE", `the line is not a whole sentence. ${(cause as Error).message}`);
  }
  return withEntitiesOfWords(sentence);
}
