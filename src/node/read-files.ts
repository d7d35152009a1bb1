import {
  accessSync,
  closeSync,
  constants,
  createReadStream,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
} from "node:fs";
import { pipeline, Readable } from "node:stream";
import { RootwardError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import type { TextDocument } from "../document/text-document.ts";
import {
  decodeInput,
  formatOf,
  type InputFormat,
  type InputOptions,
  onlySentences,
  showsFormat,
} from "../formats/input.ts";
import { type ByteSource, bytesSource } from "../formats/safetensors.ts";
import { readAbbreviations, readLexicon } from "../formats/word-lists.ts";
import { concatBytes, totalLength } from "../io/bytes.ts";
import type { DecodeOptions } from "../io/encodings.ts";
import { afterPeeking } from "../io/peek.ts";
import type { LemmaEntry } from "../pipeline/own-lemmas.ts";
import { UNIVERSAL_TAGS } from "../trees/inventory.ts";
import { decodeFile, encodingOf, type FileDecodeOptions } from "./encodings.ts";
import { explained, fileError } from "./file-errors.ts";
import { standardStreams, statOfStream } from "./standard-streams.ts";

const CHUNK_BYTES = 1 << 16;
/** One system call reads less than 2 GiB. */
const MAX_READ_BYTES = 1 << 30;

export const displayName = (path: string): string => (path === "-" ? "<stdin>" : path);

/** Throws if a file is missing or cannot be read, so that a long run does not fail at its last input. */
export function checkReadable(path: string): void {
  try {
    if (path !== "-") accessSync(path, constants.R_OK);
    if ((path === "-" ? statOfStream("stdin") : statSync(path))?.isDirectory())
      throw fileError("read", displayName(path), "EISDIR");
  } catch (error) {
    throw explained(error, "read", displayName(path));
  }
}

/** The content of a file, or of standard input for "-", unpacked if it is gzip. The file opens at the first read. */
export function readBytes(path: string): AsyncIterable<Uint8Array> {
  return afterPeeking(
    readRaw(path),
    (first) => totalLength(first) >= 2,
    (first, all) => (isGzip(concatBytes(first)) ? gunzip(all, displayName(path)) : all),
  );
}

export interface TextOptions extends FileDecodeOptions {
  /** Is shown enough of the text to tell its format, before any of it is handed on. */
  onStart?(start: string): Promise<void>;
}

export function readText(path: string, { onStart, ...options }: TextOptions = {}): AsyncIterable<string> {
  const text = decodeFile(readBytes(path), { ...options, file: displayName(path) });
  if (!onStart) return text;
  return afterPeeking(text, showsFormat, async function* (first, all) {
    await onStart(first.join(""));
    yield* all;
  });
}

/** The first text of a file, which is enough to tell its format. Bad bytes are left for the real reading to report. */
export async function startOf(file: string, { encoding }: DecodeOptions = {}): Promise<string> {
  const first: string[] = [];
  for await (const chunk of readText(file, { encoding, onBadBytes() {} })) {
    first.push(chunk);
    if (showsFormat(first)) break;
  }
  return first.join("");
}

/** The format and encoding that `readInput` will find in a file, and its first text. A gzipped file gives nothing. */
export async function inspectInput(
  file: string,
  options: FileDecodeOptions,
): Promise<{ format: InputFormat; encoding: string; start: string } | undefined> {
  for await (const bytes of readRange(file, 0, CHUNK_BYTES)) {
    if (isGzip(bytes)) break;
    const encoding = await encodingOf(bytes, { ...options, file });
    const start = await startOf(file, { encoding });
    return { format: formatOf(start, { ...options, file }), encoding, start };
  }
  return undefined;
}

/** Without `format`, it is recognised from the file's name and first lines. */
export function readInput(
  path: string,
  options: InputOptions & TextOptions = {},
): AsyncIterable<Sentence | TextDocument> {
  return decodeInput(readText(path, options), { ...options, file: displayName(path) });
}

export function readSentences(path: string, options: InputOptions & TextOptions = {}): AsyncIterable<Sentence> {
  return onlySentences(readInput(path, options), displayName(path));
}

export async function readAbbreviationFile(file: string, options: DecodeOptions): Promise<string[]> {
  const abbreviations: string[] = [];
  for await (const entry of readAbbreviations(readText(file, options), { file })) abbreviations.push(entry);
  return abbreviations;
}

export async function readLexiconFiles(files: readonly string[], options: DecodeOptions): Promise<LemmaEntry[]> {
  const entries: LemmaEntry[] = [];
  for (const file of files)
    for await (const { form, upos, lemma } of readLexicon(readText(file, options), { file }))
      entries.push([form, upos, lemma]);
  return entries;
}

/** This many rows tell a lexicon from a table of texts, whose header may well be "id,part,text". */
const SAMPLE_ENTRIES = 20;

/** Whether a stored file opens as a lexicon does: its first row has a UPOS, and so do most that follow. */
export async function isLexiconFile(file: string, options: DecodeOptions): Promise<boolean> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const haveTags: boolean[] = [];
  try {
    for await (const { upos } of readLexicon(readText(file, options), { file }))
      if (haveTags.push(upos === "_" || UNIVERSAL_TAGS.includes(upos.toUpperCase())) === SAMPLE_ENTRIES) break;
  } catch (error) {
    if (!(error instanceof RootwardError)) throw error;
  }
  return haveTags.filter(Boolean).length > haveTags.length / 2 && haveTags[0];
}

/** The bytes from `start` up to `end`, as they are. */
export async function* readRange(path: string, start: number, end: number): AsyncIterable<Uint8Array> {
  if (start < end) yield* readRaw(path, { start, end: end - 1 });
}

async function* readRaw(path: string, range?: { start: number; end: number }): AsyncIterable<Uint8Array> {
  checkReadable(path);
  try {
    yield* path === "-" ? standardStreams().stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES, ...range });
  } catch (error) {
    throw explained(error, "read", displayName(path));
  }
}

const isGzip = (start: Uint8Array): boolean => start[0] === 0x1f && start[1] === 0x8b;

async function* gunzip(bytes: AsyncIterable<Uint8Array>, file: string): AsyncIterable<Uint8Array> {
  const { createGunzip } = await import("node:zlib");
  try {
    // An error at either end destroys the last stream, and so surfaces here rather than in the callback.
    yield* pipeline(Readable.from(bytes), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw cause;
    const problem = code === "Z_BUF_ERROR" ? "is truncated: its gzip data stops early" : "is a damaged gzip file";
    throw new RootwardError("BAD_GZIP", `${file} ${problem}. Copy or download it again.`, { cause });
  }
}

/** Opens a file for synchronous reads at any offset, each into memory of its own. */
export function openByteSource(path: string): ByteSource & { close(): void } {
  let descriptor: number | undefined;
  function read(offset: number, length: number): Uint8Array {
    if (descriptor === undefined) throw new Error(`${path} was read after it was closed.`);
    const bytes = new Uint8Array(length);
    try {
      for (let filled = 0; filled < length; ) {
        const got = readSync(descriptor, bytes, filled, Math.min(length - filled, MAX_READ_BYTES), offset + filled);
        if (got === 0) throw new RootwardError("FILE_UNREADABLE", `${path} shrank while it was read. Try again.`);
        filled += got;
      }
    } catch (error) {
      throw explained(error, "read", path);
    }
    return bytes;
  }
  function close(): void {
    if (descriptor !== undefined) closeSync(descriptor);
    descriptor = undefined;
  }

  try {
    // A pipe has no offsets, so it is read whole. A folder fails there with its own error.
    if (!statSync(path).isFile()) return { ...bytesSource(readFileSync(path), path), close };
    descriptor = openSync(path, "r");
    return { name: path, size: fstatSync(descriptor).size, read, close };
  } catch (error) {
    throw explained(error, "read", path);
  }
}
