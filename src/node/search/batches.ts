// Every input of a search as batches of sentences.
import { standingComments } from "../../document/documents.ts";
import { withIdAndText } from "../../document/metadata.ts";
import type { Sentence } from "../../document/sentence.ts";
import { isSentence, type TextDocument } from "../../document/text-document.ts";
import { COLUMNS_COMMENT } from "../../formats/conllu-plus.ts";
import { decodeInput, formatOf } from "../../formats/input.ts";
import { withoutPadding } from "../../formats/spreadsheet.ts";
import { afterPeeking } from "../../io/peek.ts";
import { inChunks } from "../../io/streams.ts";
import { type FileInputOptions, type InputReader, type Inputs, readEach, type Warn } from "../input.ts";
import { displayName, readText } from "../read-files.ts";
import { lineCount } from "./skim.ts";

interface BatchPlace {
  file: string;
  /** The comments on the document and the language that hold where the batch begins. */
  standing: readonly string[];
}

/** Whole sentences of a CoNLL-U file, from `line` on. Reading them costs more than matching, so threads do both. */
export interface ConlluBatch extends BatchPlace {
  text: string;
  line: number;
}

/** Sentences from the parser, or from a format other than CoNLL-U. */
export interface SentenceBatch extends BatchPlace {
  sentences: Sentence[];
}

export type SearchBatch = ConlluBatch | SentenceBatch;

/** Parses raw text, or sentences that have no trees yet. */
export type Parse = (items: AsyncIterable<Sentence | TextDocument>) => AsyncIterable<Sentence>;

/** A blank line below a word. It may hold what a spreadsheet leaves, and the lines may end in any way. */
const SENTENCE_END = /\n[ \t\r"]*\n(?<=^[ "]*\d.*\r*\n[ \t\r"]*\n)|\r\r(?=[#\d])/gm;
/** A comment that holds for later sentences too, with the comments below it. */
const STANDING_COMMENTS = /#\s*(?:newdoc|meta::|language)(?<=^[ \ufeff]*#\s*[a-z:]+)[^\r\n]*(?:[\r\n]+ *#[^\r\n]*)*/gm;
/** No sentence is this long, so the reader is left to say what is wrong. */
const MAX_BATCH_LENGTH = 1 << 24;
const PEEKED_LENGTH = 65_536;
/** A sentence nearly always ends this near the end of a chunk, so the rest need not be looked through. */
const TAIL_LENGTH = 4096;
const SENTENCES_PER_BATCH = 64;

function lastSentenceEnd(text: string, from: number): RegExpExecArray | undefined {
  SENTENCE_END.lastIndex = from;
  return [...text.matchAll(SENTENCE_END)].at(-1);
}

function endOfLastSentence(text: string): number {
  const last = lastSentenceEnd(text, Math.max(0, text.length - TAIL_LENGTH)) ?? lastSentenceEnd(text, 0);
  return last ? last.index + last[0].length : text.length > MAX_BATCH_LENGTH ? text.length : 0;
}

/** The next batch may go to another thread, so what holds after this text is found without reading its rows. */
function standingAfter(before: readonly string[], text: string): readonly string[] {
  const groups = (text.match(STANDING_COMMENTS) ?? []).map((group) => group.split(/[\r\n]+ */).map(withoutPadding));
  return groups.reduce<readonly string[]>(standingComments, before);
}

async function* conlluBatches(chunks: AsyncIterable<string>, file: string): AsyncIterable<ConlluBatch> {
  let [rest, line, standing] = ["", 1, [] as readonly string[]];
  for await (const chunk of chunks) {
    rest += chunk;
    const text = rest.slice(0, endOfLastSentence(rest));
    if (text === "") continue;
    yield { file, standing, text, line };
    [rest, line, standing] = [rest.slice(text.length), line + lineCount(text), standingAfter(standing, text)];
  }
  if (rest !== "") yield { file, standing, text: rest, line };
}

async function* singly(source: AsyncIterable<Sentence>): AsyncIterable<Sentence[]> {
  for await (const sentence of source) yield [sentence];
}

async function* sentenceBatches(source: AsyncIterable<Sentence>, file: string): AsyncIterable<SentenceBatch> {
  let [ordinal, standing] = [0, [] as readonly string[]];
  for await (const chunk of inChunks(singly(source), () => 1, SENTENCES_PER_BATCH)) {
    const batch = { file, standing, sentences: chunk.map((sentence) => withIdAndText(sentence, ++ordinal)) };
    for (const { comments } of chunk) standing = standingComments(standing, comments);
    yield batch;
  }
}

/** Sentences that have trees are searched as they are, and all other input is parsed. */
function withTrees(
  items: AsyncIterable<Sentence | TextDocument>,
  parse: Parse,
  isStored: boolean,
): AsyncIterable<Sentence> {
  async function* marked(all: typeof items | TextDocument[]): typeof items {
    for await (const item of all) yield isSentence(item) ? item : { ...item, isStored };
  }
  return afterPeeking(
    items,
    (first) => first.length > 0,
    async function* ([first], all) {
      if (first === undefined) return;
      if (!isSentence(first) || first.words.every(({ head }) => head === null)) return yield* parse(marked(all));
      // JSON Lines may have documents of raw text among its parsed sentences.
      for await (const item of all) yield* isSentence(item) ? [item] : parse(marked([item]));
    },
  );
}

/** If `withLanguages` is given, the sentences of each file go through it, so that those that state no language get one. */
export async function* batchesOf(
  inputs: Inputs,
  options: FileInputOptions,
  parse: Parse,
  warn: Warn,
  withLanguages?: Parse,
): AsyncIterable<SearchBatch> {
  const read: InputReader<SearchBatch> = (path, own, { isStored }) =>
    afterPeeking<string, SearchBatch>(
      readText(path, own),
      (first) => first.join("").length >= PEEKED_LENGTH,
      (first, text) => {
        const [file, start] = [displayName(path), first.join("")];
        // A batch of CoNLL-U Plus could not be read without the header that names its columns.
        const isPlain = formatOf(start, { ...own, file }) === "conllu" && !COLUMNS_COMMENT.test(start.trimStart());
        if (isPlain && !withLanguages) return conlluBatches(text, file);
        const items = decodeInput(text, { ...own, file });
        const sentences = isPlain ? (items as AsyncIterable<Sentence>) : withTrees(items, parse, isStored);
        return sentenceBatches(withLanguages?.(sentences) ?? sentences, file);
      },
    );
  for (const batches of readEach(inputs, options, read, warn)) yield* batches;
}
