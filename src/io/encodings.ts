import { RootwardError, UsageError } from "../document/errors.ts";
import { errorAt } from "../document/messages.ts";
import type { SourceLine } from "../document/sentence.ts";
import { byteString, concatBytes, totalLength } from "./bytes.ts";
import { foreignKind } from "./file-kinds.ts";
import { afterPeeking } from "./peek.ts";

/** Few, so that a short sentence on a pipe is not held back. A file's first chunk is far longer. */
const MIN_PEEKED_BYTES = 8;
const MAX_PEEKED_BYTES = 4096;

/** The standard name of an encoding. Throws for one that cannot be read. */
export function encodingNamed(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch (cause) {
    const remedy = "Use a name such as utf-8, utf-16le, windows-1252, iso-8859-2, koi8-r, shift_jis or gbk.";
    throw new UsageError("UNKNOWN_ENCODING", `There is no encoding called "${label}". ${remedy}`, { cause });
  }
}

export interface DecodeOptions {
  encoding?: string;
  /** Above 1, the bytes are the rest of a file from that line on, and `encoding` is taken as it is. */
  firstLine?: number;
  /** If given, bytes that the encoding lacks become U+FFFD, and this hears of the first. Otherwise they are an error. */
  onBadBytes?(error: RootwardError): void;
}

/** Decodes bytes that are cut anywhere. A byte-order mark is dropped, and overrules `encoding`. */
export function decodeText(
  bytes: AsyncIterable<Uint8Array>,
  { file, encoding, onBadBytes, firstLine = 1 }: DecodeOptions & { file: string },
): AsyncIterable<string> {
  if (firstLine > 1) return decodeChecking(bytes, encoding ?? "utf-8", { file, line: firstLine }, onBadBytes);
  return afterPeeking(
    bytes,
    (first) => totalLength(first) >= MIN_PEEKED_BYTES,
    (first, all) =>
      decodeChecking(all, chooseEncoding(concatBytes(first), file, encoding), { file, line: 1 }, onBadBytes),
  );
}

export function chooseEncoding(firstBytes: Uint8Array, file: string, given?: string): string {
  const notText = (kind: string, remedy: string) =>
    new RootwardError("NOT_TEXT", `${file} is ${kind}, not text that can be read. ${remedy}`);
  const kind = foreignKind(firstBytes);
  if (kind) throw notText(kind.name, kind.remedy);

  const start = byteString(firstBytes.subarray(0, MAX_PEEKED_BYTES));
  if (start.startsWith("\xff\xfe\0\0") || start.startsWith("\0\0\xfe\xff"))
    throw notText("UTF-32", "Save it as UTF-8.");
  if (start.startsWith("\xef\xbb\xbf")) return "utf-8";
  if (start.startsWith("\xff\xfe")) return "utf-16le";
  if (start.startsWith("\xfe\xff")) return "utf-16be";
  if (given !== undefined) return encodingNamed(given);

  // In UTF-16 without a mark, every other byte of Latin text is zero.
  if (/^(?:[\t\n\r -\xff]\0){2}/.test(start)) return "utf-16le";
  if (/^(?:\0[\t\n\r -\xff]){2}/.test(start)) return "utf-16be";
  if (start.startsWith('\0\0\0{"', 5)) throw notText("a safetensors model", "Check the order of the arguments.");
  if (looksBinary(start)) throw notText("a binary file", "If it is text after all, name its --encoding.");
  return "utf-8";
}

/** A stray zero does not make text binary, but a zero among many control characters does. */
function looksBinary(start: string): boolean {
  const controls = [...start].filter((byte) => byte < " " && !"\t\n\r".includes(byte));
  return controls.includes("\0") && controls.length > Math.max(1, start.length / 100);
}

async function* decodeChecking(
  bytes: AsyncIterable<Uint8Array>,
  encoding: string,
  { file, line }: SourceLine,
  onBadBytes: DecodeOptions["onBadBytes"],
): AsyncIterable<string> {
  const decoder = new TextDecoder(encoding, { ignoreBOM: line > 1 });
  // Only this one can tell bad bytes from a real U+FFFD. It does not say where it failed, so it gets any suspect chunk
  // byte by byte.
  let checker: TextDecoder | null = new TextDecoder(encoding, { fatal: true });
  const breaks = { "\n": 0, "\r": 0 };

  function countBreaks(text: string): void {
    for (const mark of ["\n", "\r"] as const) {
      for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) breaks[mark]++;
    }
  }

  function check(piece?: Uint8Array): void {
    const text = checker ? tryDecode(checker, piece) : "";
    countBreaks(text ?? "");
    if (text !== undefined) return;
    checker = null;
    const at = { file, line: Math.max(breaks["\n"], breaks["\r"]) + line };
    const remedy = "Name the file's encoding with --encoding (often windows-1252), or save it as UTF-8.";
    const error = errorAt(at, "BAD_ENCODING", `the line has bytes that are not ${encoding.toUpperCase()}. ${remedy}`);
    if (!onBadBytes) throw error;
    onBadBytes(error);
  }

  for await (const chunk of bytes) {
    const text = decoder.decode(chunk, { stream: true });
    if (checker && text.includes("\ufffd")) for (let at = 0; at < chunk.length; at++) check(chunk.subarray(at, at + 1));
    else check(chunk);
    yield text;
  }
  check();
  const last = decoder.decode();
  if (last !== "") yield last;
}

/** Without a chunk, checks that the text does not stop inside a character. */
function tryDecode(decoder: TextDecoder, chunk?: Uint8Array): string | undefined {
  try {
    return decoder.decode(chunk, { stream: chunk !== undefined });
  } catch {
    return undefined;
  }
}
