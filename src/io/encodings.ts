// Turns bytes into text, and says where they do not fit their encoding.
import { RootwardError } from "../document/errors.ts";
import { errorAt } from "../document/messages.ts";
import { byteString, concatBytes, totalLength } from "./bytes.ts";
import { type FileKind, foreignKind } from "./file-kinds.ts";
import { afterPeeking } from "./peek.ts";

/** This many bytes show a byte-order mark or a PDF, and are too few to hold back a short sentence on a pipe. */
const MIN_PEEKED_BYTES = 8;

export interface DecodeOptions {
  encoding?: string;
  /** Above 1, the bytes are the rest of a file from that line on, and `encoding` is taken as it is. */
  firstLine?: number;
  /** If given, NUL and bytes that the encoding lacks become U+FFFD, and this hears of the first. Else they are an error. */
  onBadBytes?(error: RootwardError): void;
}

export type Decoder = Pick<TextDecoder, "decode" | "encoding">;

/** What decoding takes from its surroundings. Node's comes from libraries that a browser need not download. */
export interface DecodingHost {
  decoderFor(encoding: string, options: { ignoreBOM: boolean }): Promise<Decoder>;
  binaryKind(start: Uint8Array): Promise<FileKind | undefined>;
  /** What to do about a file that may well be in the `likely` encoding. */
  remedy(likely: string): string;
}

const BROWSER: DecodingHost = {
  decoderFor: async (encoding, options) => new TextDecoder(encoding, options),
  binaryKind: async () => undefined,
  remedy: () => "Save the file as UTF-8.",
};

const ENCODING_OF_MARK = { "\xef\xbb\xbf": "utf-8", "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" };

/** The encoding that a byte-order mark at the start shows. */
export function markedEncoding(start: Uint8Array): string | undefined {
  const opening = byteString(start.subarray(0, 3));
  return Object.entries(ENCODING_OF_MARK).find(([mark]) => opening.startsWith(mark))?.[1];
}

const notText = (file: string, { name, remedy }: FileKind): RootwardError =>
  new RootwardError("NOT_TEXT", `${file} is ${name}, not text that can be read. ${remedy}`);

/** Decodes bytes that are cut anywhere. A byte-order mark is dropped, and overrules `encoding`. */
export function decodeText(
  bytes: AsyncIterable<Uint8Array>,
  { file, encoding = "utf-8", onBadBytes, firstLine = 1 }: DecodeOptions & { file: string },
  host: DecodingHost = BROWSER,
): AsyncIterable<string> {
  async function* decode(first: Uint8Array[], all: AsyncIterable<Uint8Array>): AsyncIterable<string> {
    const start = concatBytes(firstLine === 1 ? first : []);
    const impostor = foreignKind(start);
    if (impostor) throw notText(file, impostor);
    const decoder = await host.decoderFor(markedEncoding(start) ?? encoding, { ignoreBOM: firstLine > 1 });

    yield* decodeChecking(all, decoder, async (linesAbove, isNul) => {
      // The mark of UTF-16 is also the signature of MPEG audio.
      const kind = markedEncoding(start) ? undefined : await host.binaryKind(start);
      if (kind) throw notText(file, kind);
      const at = { file, line: firstLine + linesAbove };
      const problem = isNul
        ? `the line has a NUL character, which no text has. Delete it if it is a stray one. ${host.remedy("utf-16le")}`
        : `the line has bytes that are not ${decoder.encoding.toUpperCase()}. ${host.remedy("windows-1252")}`;
      // A file that has NUL and fails in its first line is binary or in a wide encoding, so none of it can be kept.
      if (at.line === 1 && (isNul || (start.includes(0) && !decoder.encoding.startsWith("utf-16"))))
        throw errorAt(at, "NOT_TEXT", problem);
      if (!onBadBytes) throw errorAt(at, "BAD_ENCODING", problem);
      onBadBytes(errorAt(at, "BAD_ENCODING", problem));
    });
  }
  return afterPeeking(bytes, (first) => totalLength(first) >= MIN_PEEKED_BYTES, decode);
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
 * The text, with `onFault` called at its first NUL or bad byte. The decoder gives U+FFFD for bad bytes, but a file may
 * hold that character too. So the bytes are cut after each real one, and any other is a fault.
 */
async function* decodeChecking(
  bytes: AsyncIterable<Uint8Array>,
  decoder: Decoder,
  onFault: (linesAbove: number, isNul: boolean) => Promise<void>,
): AsyncIterable<string> {
  const real = REPLACEMENT_BYTES[decoder.encoding] ?? [];
  const breaks = { "\n": 0, "\r": 0 };
  let [isSound, before]: [boolean, number[]] = [true, []];

  async function checked(text: string, endsInReal = false): Promise<string> {
    if (isSound) {
      const body = endsInReal && text.endsWith(REPLACEMENT) ? text.slice(0, -1) : text;
      const fault = Math.min(...[body.indexOf(REPLACEMENT), body.indexOf("\0")].filter((at) => at >= 0));
      for (const mark of ["\n", "\r"] as const) {
        for (let at = text.indexOf(mark); at >= 0 && at < fault; at = text.indexOf(mark, at + 1)) breaks[mark]++;
      }
      isSound = fault === Infinity;
      if (!isSound) await onFault(Math.max(breaks["\n"], breaks["\r"]), text[fault] === "\0");
    }
    return isSound ? text : text.replaceAll("\0", REPLACEMENT);
  }

  for await (const chunk of bytes) {
    let [text, start] = ["", 0];
    for (const end of endsOf(real, chunk, before)) {
      text += await checked(decoder.decode(chunk.subarray(start, end), { stream: true }), true);
      start = end;
    }
    yield text + (await checked(decoder.decode(chunk.subarray(start), { stream: true })));
    before = [...before, ...chunk.subarray(-3)].slice(-3);
  }
  const last = await checked(decoder.decode());
  if (last !== "") yield last;
}
