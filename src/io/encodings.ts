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

const REPLACEMENT = "\ufffd";

/** The bytes of U+FFFD, in the encodings that have it. */
const REPLACEMENT_BYTES: Readonly<Record<string, readonly number[]>> = {
  "utf-8": [0xef, 0xbf, 0xbd],
  "utf-16le": [0xfd, 0xff],
  "utf-16be": [0xff, 0xfd],
  gb18030: [0x84, 0x31, 0xa4, 0x37],
};

/** The offsets in `chunk` at which `bytes` end. They may begin in `before`, the bytes that precede it. */
function* endsOf(bytes: readonly number[], chunk: Uint8Array, before: readonly number[]): Iterable<number> {
  const last = bytes.at(-1);
  if (last === undefined) return;
  const byteAt = (at: number): number | undefined => (at < 0 ? before.at(at) : chunk[at]);
  for (let end = chunk.indexOf(last) + 1; end > 0; end = chunk.indexOf(last, end) + 1)
    if (bytes.every((byte, place) => byte === byteAt(end - bytes.length + place))) yield end;
}

/**
 * The decoder gives U+FFFD for bad bytes, but a file may hold that character too. So the bytes are cut after each real
 * one, and any other is a fault.
 */
async function* decodeChecking(
  bytes: AsyncIterable<Uint8Array>,
  encoding: string,
  { file, line }: SourceLine,
  onBadBytes: DecodeOptions["onBadBytes"],
): AsyncIterable<string> {
  const decoder = new TextDecoder(encoding, { ignoreBOM: line > 1 });
  const real = REPLACEMENT_BYTES[decoder.encoding] ?? [];
  const breaks = { "\n": 0, "\r": 0 };
  let [isSound, before]: [boolean, number[]] = [true, []];

  function checked(text: string, endsInReal = false): string {
    if (!isSound) return text;
    const found = text.indexOf(REPLACEMENT);
    isSound = found < 0 || (endsInReal && found === text.length - 1);
    const sound = isSound ? text : text.slice(0, found);
    for (const mark of ["\n", "\r"] as const) {
      for (let at = sound.indexOf(mark); at >= 0; at = sound.indexOf(mark, at + 1)) breaks[mark]++;
    }
    if (isSound) return text;
    const at = { file, line: Math.max(breaks["\n"], breaks["\r"]) + line };
    const remedy = "Name the file's encoding with --encoding (often windows-1252), or save it as UTF-8.";
    const error = errorAt(at, "BAD_ENCODING", `the line has bytes that are not ${encoding.toUpperCase()}. ${remedy}`);
    if (!onBadBytes) throw error;
    onBadBytes(error);
    return text;
  }

  for await (const chunk of bytes) {
    let [text, start] = ["", 0];
    for (const end of endsOf(real, chunk, before)) {
      text += checked(decoder.decode(chunk.subarray(start, end), { stream: true }), true);
      start = end;
    }
    yield text + checked(decoder.decode(chunk.subarray(start), { stream: true }));
    before = [...before, ...chunk.subarray(-3)].slice(-3);
  }
  const last = checked(decoder.decode());
  if (last !== "") yield last;
}
