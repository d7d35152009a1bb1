import { count, errorAt, quote } from "../document/messages.ts";
import type { SourceLine } from "../document/sentence.ts";

const [SPACE, MINUS, POINT, ZERO, NINE] = [..." -.09"].map((character) => character.charCodeAt(0));
const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;
/** Integers of up to 15 digits and these powers are exact in float64, so their quotient is correctly rounded. */
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));
/** word2vec cuts words at a fixed number of bytes, never below this, even in the middle of a character. */
const SHORTEST_CUT_WORD = 48;

const utf8 = new TextDecoder();
const strictUtf8 = new TextDecoder("utf-8", { fatal: true });

/** Only ASCII white space parts fields, since a no-break or ideographic space is a word in some files. */
const fieldsOf = (line: Uint8Array): string[] => utf8.decode(line).match(/[^ \t\r\n]+/g) ?? [];

/** How many numbers end a line, not counting its first field, which is always part of the word. */
export function countValues(line: Uint8Array): number {
  const fields = fieldsOf(line);
  const lastOfWord = fields.findLastIndex((field, index) => index === 0 || !NUMBER.test(field));
  return fields.length - 1 - lastOfWord;
}

/** Fills `vector` from the end of the line and returns what is left, the word, which may hold spaces. */
export function parseVectorLine(line: Uint8Array, vector: Float32Array, at: SourceLine): string {
  let end = skipSpaceBack(line, line.length);
  for (let index = vector.length - 1; index >= 0; index--) {
    let start = end;
    while (start > 0 && line[start - 1] > SPACE) start--;
    vector[index] = parseNumber(line, start, end);
    if (!Number.isFinite(vector[index])) throw badLine(line, vector.length, at);
    end = skipSpaceBack(line, start);
  }
  // A line that begins with white space has that as its word.
  if (end === 0 && line[0] > SPACE) throw badLine(line, vector.length, at);
  const word = decodeWord(line.subarray(0, end), at).replace(/^[ \t]+/, "") || " ";
  if (endsWithValue(word, vector)) throw badLine(line, vector.length, at);
  return word;
}

function skipSpaceBack(line: Uint8Array, from: number): number {
  let end = from;
  while (end > 0 && line[end - 1] <= SPACE) end--;
  return end;
}

/** Gives NaN for anything but a number. Plain decimals, which are nearly all, are read without making a string. */
function parseNumber(line: Uint8Array, start: number, end: number): number {
  const isNegative = line[start] === MINUS;
  let mantissa = 0;
  let digits = 0;
  let point = -1;
  let next = isNegative ? start + 1 : start;
  for (; next < end; next++) {
    const byte = line[next];
    if (byte >= ZERO && byte <= NINE) {
      mantissa = mantissa * 10 + (byte - ZERO);
      digits++;
    } else if (byte === POINT && point < 0) point = digits;
    else break;
  }
  if (next === end && digits > 0 && digits < POWERS_OF_TEN.length) {
    return (isNegative ? -mantissa : mantissa) / POWERS_OF_TEN[point < 0 ? 0 : digits - point];
  }
  const text = utf8.decode(line.subarray(start, end));
  return NUMBER.test(text) ? Number(text) : Number.NaN;
}

/** Tells a value too many from a word with a space. "route 66" is a word, unless the values are integers as well. */
function endsWithValue(word: string, vector: Float32Array): boolean {
  const space = Math.max(word.lastIndexOf(" "), word.lastIndexOf("\t"));
  const last = word.slice(space + 1);
  if (space < 0 || !NUMBER.test(last)) return false;
  return !/^\d+$/.test(last) || Number.isInteger(vector[0]) || Number(last) === 0;
}

function decodeWord(bytes: Uint8Array, at: SourceLine): string {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    if (bytes.length >= SHORTEST_CUT_WORD) return utf8.decode(bytes);
    throw errorAt(at, "BAD_ENCODING", `the word ${quote(utf8.decode(bytes))} is not UTF-8. Save the file as UTF-8.`);
  }
}

function badLine(line: Uint8Array, dimension: number, at: SourceLine): Error {
  const [word = "", ...values] = fieldsOf(line);
  const isValue = (field: string) => NUMBER.test(field) && Number.isFinite(Math.fround(Number(field)));
  const bad = values.slice(-dimension).findLast((field) => !isValue(field));
  if (bad !== undefined) {
    const problem = `${quote(bad)} stands where a finite number should, in the vector of ${quote(word)}.`;
    return errorAt(
      at,
      "VECTORS_NUMBER",
      `${problem} Give ${count(dimension, "number")} such as -0.25 after each word.`,
    );
  }
  const problem = `${quote(word)} has ${count(countValues(line), "value")}, but the vectors have ${dimension}.`;
  return errorAt(at, "VECTORS_RAGGED", `${problem} Mend or delete the line; if it is the last, the file is cut short.`);
}
