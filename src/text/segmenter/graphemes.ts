// Text as the tokenizer reads it. It decides only between graphemes, so no token begins inside one.

import { memoized } from "../../document/strings.ts";
import { runsIn } from "../../document/white-space.ts";
import { hashOf } from "../forms/hashed.ts";
import { plainSpelling } from "../forms/spelling.ts";

/** What a grapheme is, whatever the language. */
export const Kind = { space: 0, lower: 1, upper: 2, letter: 3, digit: 4, other: 5 } as const;

/** Entries of white space at each end, so that features can look this far without a test. */
export const MARGIN = 3;

/** An entry for each grapheme, and a fixed number for each run of white space between two. */
export interface Graphemes {
  /** The entries from MARGIN up to `end` stand for the text, and MARGIN + 1 more are padding. */
  end: number;
  /** Where each entry begins in the text, and then where the last one ends. */
  readonly starts: Int32Array;
  /** A number for the grapheme, whatever its case, accents' encoding or invisible characters. */
  readonly codes: Int32Array;
  readonly kinds: Int32Array;
}

/** In text that has only these characters, every UTF-16 unit is a grapheme. */
const STANDS_ALONE =
  /[\p{LC}\p{N}\p{P}\p{S}\u02b0-\u02ff\u3005\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff66-\uff9d]/u;
/** A unit that does not stand alone has this number in place of a `Kind`. */
const MAY_COMBINE = 6;
const KINDS = [/^\p{Ll}/u, /^[\p{Lu}\p{Lt}]/u, /^[\p{L}\p{M}]/u, /^\p{Nd}\p{Mn}*$/u];
const INVISIBLE = /^\p{Default_Ignorable_Code_Point}+$/u;
/** Intl.Segmenter takes quadratic time over a long string. */
const SLICE_LENGTH = 200;

type Description = Record<"code" | "kind", number>;

function describe(grapheme: string, withStandIns: (form: string) => string): Description | null {
  if (INVISIBLE.test(grapheme)) return null;
  const plain = withStandIns(plainSpelling(grapheme));
  const kind = KINDS.findIndex((pattern) => pattern.test(plain));
  return { code: hashOf(plain.toLowerCase()), kind: kind < 0 ? Kind.other : Kind.lower + kind };
}

interface Reader {
  describe(grapheme: string): Description | null;
  /** The two tables have an entry for each UTF-16 unit. The kind is 0 until the unit has first come. */
  readonly unitCodes: Int32Array;
  readonly unitKinds: Uint8Array;
  found: Graphemes;
}

/** Each run of white space becomes `entriesForSpace` entries. The next call overwrites the result. */
export type GraphemeReader = (text: string, entriesForSpace: number) => Graphemes;

function roomFor(entries: number): Graphemes {
  return { end: 0, starts: new Int32Array(entries), codes: new Int32Array(entries), kinds: new Int32Array(entries) };
}

export function createGraphemeReader(withStandIns: (form: string) => string): GraphemeReader {
  const reader: Reader = {
    describe: memoized((grapheme) => describe(grapheme, withStandIns)),
    unitCodes: new Int32Array(0x10000),
    unitKinds: new Uint8Array(0x10000),
    found: roomFor(0),
  };
  return (text, entriesForSpace) => graphemesOf(reader, text, entriesForSpace);
}

function graphemesOf(reader: Reader, text: string, entriesForSpace: number): Graphemes {
  const runs = runsIn(text);
  const room = text.length + MARGIN * (runs.length + 3);
  if (reader.found.starts.length < room) reader.found = roomFor(2 * room);
  const { found } = reader;
  let lastEnd = 0;
  found.end = 0;
  for (let next = 0; next < runs.length; next += 2) {
    addSpaces(found, lastEnd, next === 0 ? MARGIN : entriesForSpace);
    lastEnd = runs[next + 1];
    if (!addUnits(reader, text, runs[next], lastEnd)) addClusters(reader, text, runs[next], lastEnd);
  }
  addSpaces(found, lastEnd, MARGIN + 1);
  found.end -= MARGIN + 1;
  return found;
}

function add(found: Graphemes, start: number, code: number, kind: number): void {
  const entry = found.end++;
  found.starts[entry] = start;
  found.codes[entry] = code;
  found.kinds[entry] = kind;
}

function addSpaces(found: Graphemes, start: number, count: number): void {
  for (let left = count; left > 0; left--) add(found, start, 0, Kind.space);
}

function learnUnit(reader: Reader, unit: number): number {
  const character = String.fromCharCode(unit);
  const own = STANDS_ALONE.test(character) ? reader.describe(character) : null;
  reader.unitCodes[unit] = own?.code ?? 0;
  reader.unitKinds[unit] = own?.kind ?? MAY_COMBINE;
  return reader.unitKinds[unit];
}

/** Adds each unit of a run as a grapheme. If any may combine with another, it adds none and returns false. */
function addUnits(reader: Reader, text: string, start: number, end: number): boolean {
  const { found, unitCodes, unitKinds } = reader;
  for (let at = start; at < end; at++) {
    const unit = text.charCodeAt(at);
    const kind = unitKinds[unit] || learnUnit(reader, unit);
    if (kind === MAY_COMBINE) {
      found.end -= at - start;
      return false;
    }
    add(found, at, unitCodes[unit], kind);
  }
  return true;
}

function addClusters({ found, describe }: Reader, text: string, start: number, end: number): void {
  const first = found.end;
  for (const [grapheme, at] of split(text.slice(start, end))) {
    const own = describe(grapheme);
    if (own) add(found, start + at, own.code, own.kind);
  }
  // Invisible characters go with the grapheme before them, or at the start with the one after.
  found.starts[first] = start;
}

let segmenter: Intl.Segmenter | undefined;

function* split(run: string): Iterable<[grapheme: string, at: number]> {
  segmenter ??= new Intl.Segmenter("und");
  for (let start = 0; start < run.length; ) {
    const length = SLICE_LENGTH + Number((run.codePointAt(start + SLICE_LENGTH - 1) ?? 0) > 0xffff);
    const graphemes = Array.from(segmenter.segment(run.slice(start, start + length)), ({ segment }) => segment);
    // The last grapheme may go on in the next slice.
    if (start + length < run.length && graphemes.length > 1) graphemes.pop();
    for (const grapheme of graphemes) {
      yield [grapheme, start];
      start += grapheme.length;
    }
  }
}
