import type { ErrorCode } from "../document/error-codes.ts";
import { RootwardError } from "../document/errors.ts";
import { count, errorAt, quote } from "../document/messages.ts";
import { binaryKind } from "../io/binary-kinds.ts";
import { ByteReader } from "../io/byte-reader.ts";
import { byteString } from "../io/bytes.ts";
import { foreignKind } from "../io/file-kinds.ts";
import { MAX_LINE_LENGTH } from "../io/lines.ts";
import { countValues, parseVectorLine } from "./vectors-text.ts";

/** The vector of `words[i]` begins at `values[i * dimension]`. No word occurs twice. */
export interface WordVectors {
  words: string[];
  dimension: number;
  values: Float32Array;
}

const MAX_DIMENSION = 10_000;
const PEEKED_BYTES = 1 << 18;
const [TAB, LF, CR, SPACE] = [..."\t\n\r "].map((character) => character.charCodeAt(0));
const HEADER = /^(?:\xef\xbb\xbf)?\s*(\d+)[ \t]+(\d+)[ \t]*(?:\r?\n|\r|$)/;

const FASTTEXT_SIGNATURE = "\xba\x16\x4f\x2f";
const FASTTEXT_MODEL = { name: "a fastText model", remedy: "Use its .vec file." };

interface Layout {
  file: string;
  dimension: number;
  /** The number of entries, if a header gives it. */
  promised?: number;
  /** The bytes before the first entry. */
  preamble: number;
  lineEnd: number;
  isBinary: boolean;
}

/**
 * Reads word2vec or fastText text, word2vec binary, or GloVe (text without a header), whichever the content shows.
 * Stops after `limit` words. Of a word's duplicates, the first counts.
 */
export async function readVectors(
  bytes: AsyncIterable<Uint8Array>,
  { file, limit = Infinity }: { file: string; limit?: number },
): Promise<WordVectors> {
  const reader = new ByteReader(bytes);
  let start: Uint8Array = new Uint8Array(0);
  try {
    start = await reader.peek(PEEKED_BYTES);
    const layout = recognise(start, file);
    await reader.take(layout.preamble);
    return await collect(reader, layout, limit);
  } catch (error) {
    const isFastText = byteString(start.subarray(0, 4)) === FASTTEXT_SIGNATURE;
    const kind = isFastText ? FASTTEXT_MODEL : (foreignKind(start) ?? (await binaryKind(start)));
    if (!kind) throw error;
    throw new RootwardError("VECTORS_FORMAT", `${file} is ${kind.name}, not a file of word vectors. ${kind.remedy}`);
  } finally {
    await reader.close();
  }
}

async function collect(reader: ByteReader, layout: Layout, limit: number): Promise<WordVectors> {
  const { file, dimension, promised } = layout;
  const words = new Set<string>();
  const vector = new Float32Array(dimension);
  // The header may be wrong, so the table grows with what is really there.
  let values = new Float32Array(dimension);
  let entries = 0;
  for await (const word of (layout.isBinary ? binaryEntries : textEntries)(reader, layout, vector)) {
    entries++;
    if (words.size < limit && !words.has(word)) {
      const offset = words.size * dimension;
      if (offset === values.length) values = doubled(values);
      values.set(vector, offset);
      words.add(word);
    }
    if (words.size >= limit) break;
  }
  if (words.size < limit && promised !== undefined && entries !== promised) {
    const problem = `the header promises ${count(promised, "vector")}, but the file has ${entries.toLocaleString("en")}.`;
    const remedy = "Fetch the file again, or correct the header if the file was changed on purpose.";
    throw errorAt({ file, line: 1 }, "VECTORS_COUNT", `${problem} ${remedy}`);
  }
  return { words: [...words], dimension, values: values.slice(0, words.size * dimension) };
}

function doubled(values: Float32Array): Float32Array<ArrayBuffer> {
  const larger = new Float32Array(2 * values.length);
  larger.set(values);
  return larger;
}

function recognise(start: Uint8Array, file: string): Layout {
  const opening = byteString(start.subarray(0, 256));
  const header = HEADER.exec(opening);
  const preamble = header?.[0].length ?? (opening.startsWith("\xef\xbb\xbf") ? 3 : 0);
  const lineEnd = start.includes(LF) ? LF : CR;
  const body = start.subarray(preamble);
  const firstByte = body.findIndex((byte) => byte > SPACE);
  const firstEnd = body.indexOf(lineEnd, firstByte);
  const firstValues = countValues(firstEnd < 0 ? body : body.subarray(0, firstEnd));
  const dimension = header ? Number(header[2]) : firstValues;
  if (dimension === 0 || firstByte < 0) {
    const remedy =
      "Give word2vec, fastText or GloVe vectors in UTF-8: on each line a word and its numbers, with spaces between.";
    throw errorAt({ file, line: 1 }, "VECTORS_FORMAT", `no word vector begins here. ${remedy}`);
  }
  if (dimension > MAX_DIMENSION) {
    const problem = `has vectors longer than the limit of ${count(MAX_DIMENSION, "value")}.`;
    throw new RootwardError("VECTORS_FORMAT", `${file} ${problem} Check its first line.`);
  }

  const firstVector = body.subarray(body.indexOf(SPACE) + 1).subarray(0, 4 * dimension);
  const isBinary = header !== null && firstValues < dimension && !isText(firstVector);
  return { file, dimension, promised: header ? Number(header[1]) : undefined, preamble, lineEnd, isBinary };
}

function isText(bytes: Uint8Array): boolean {
  const hasControls = bytes.some((byte) => byte < SPACE && byte !== TAB && byte !== LF && byte !== CR);
  return !hasControls && !new TextDecoder().decode(bytes, { stream: true }).includes("\ufffd");
}

/** Yields each word while `vector` holds its values. */
async function* textEntries(reader: ByteReader, layout: Layout, vector: Float32Array): AsyncIterable<string> {
  for (let line = layout.promised === undefined ? 1 : 2; ; line++) {
    const at = { file: layout.file, line };
    const bytes = await reader.takeThrough(layout.lineEnd, MAX_LINE_LENGTH + 1);
    if (bytes.length === 0) return;
    if (bytes.length > MAX_LINE_LENGTH) {
      const problem = `the line is longer than the limit of ${count(MAX_LINE_LENGTH, "byte")}.`;
      throw errorAt(at, "LINE_TOO_LONG", `${problem} Check that the file has its line breaks.`);
    }
    if (bytes.some((byte) => byte > SPACE)) yield parseVectorLine(bytes, vector, at);
  }
}

/** An entry is a word, a space, little-endian float32 values and, from most writers, a line feed. */
async function* binaryEntries(reader: ByteReader, { file }: Layout, vector: Float32Array): AsyncIterable<string> {
  const utf8 = new TextDecoder();
  const vectorBytes = new Uint8Array(vector.buffer);
  for (let entry = 1; ; entry++) {
    const spelling = await reader.takeThrough(SPACE, MAX_LINE_LENGTH);
    if (spelling.every((byte) => byte === LF || byte === CR)) return;
    const word = utf8.decode(spelling.subarray(spelling[0] === LF ? 1 : 0, -1));
    const values = await reader.take(vectorBytes.length);
    const fault = (code: ErrorCode, problem: string) =>
      new RootwardError(code, `${file}: binary vector ${entry}, of ${quote(word)}, ${problem} Fetch the file again.`);
    if (values.length < vectorBytes.length) throw fault("VECTORS_TRUNCATED", "is cut short.");
    vectorBytes.set(values);
    if (!vector.every(Number.isFinite)) throw fault("VECTORS_NUMBER", "has a value that is not a finite number.");
    yield word;
  }
}
