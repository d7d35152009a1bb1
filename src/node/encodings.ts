// Which encoding a file has, and the decoders for it. Plain UTF-8 loads none of the libraries.
import { createRequire } from "node:module";
import { UsageError } from "../document/errors.ts";
import { errorAt, quote } from "../document/messages.ts";
import { certainFormatOf, formatOf, type InputFormat } from "../formats/input.ts";
import { binaryKind } from "../io/binary-kinds.ts";
import { byteString, concatBytes, totalLength } from "../io/bytes.ts";
import { type DecodeOptions, type DecodingHost, decodeText, markedEncoding } from "../io/encodings.ts";
import { afterPeeking } from "../io/peek.ts";

export type FileDecodeOptions = DecodeOptions & { format?: InputFormat };

/** The standard name of the encoding that has this label, if it can be read. */
function standardName(label: string): string | undefined {
  if (/^utf-?8$/i.test(label)) return "utf-8";
  const labels: typeof import("@exodus/bytes/encoding-lite.js") = createRequire(import.meta.url)(
    "@exodus/bytes/encoding-lite.js",
  );
  const name = labels.normalizeEncoding(label);
  // The standard lists some labels only to forbid them.
  return name === null || name === "replacement" ? undefined : name;
}

/** The standard name of an encoding. Throws for one that cannot be read. */
export function encodingNamed(label: string): string {
  const name = standardName(label);
  if (name !== undefined) return name;
  const names = "utf-8, utf-16le, windows-1252, iso-8859-2, koi8-r, shift_jis, windows-949, big5 or gbk";
  throw new UsageError("UNKNOWN_ENCODING", `There is no encoding called "${label}". Use a name such as ${names}.`);
}

const NODE: DecodingHost = {
  async decoderFor(label, options) {
    const encoding = encodingNamed(label);
    // Node's own tables for the older encodings differ from the standard's, and garble Korean and Cantonese.
    const { TextDecoder } = encoding === "utf-8" ? globalThis : await import("@exodus/bytes/encoding.js");
    return new TextDecoder(encoding, options);
  },
  binaryKind,
  remedy: (likely) => `Name the file's encoding with \`encoding\` (often ${likely}), or save it as UTF-8.`,
};

/** The HTML standard looks for a declaration in this many bytes. */
const DECLARATION_BYTES = 1024;
const DECLARING_FORMATS: readonly InputFormat[] = ["html", "xml", "vrt"];
const XML_DECLARATION = /^\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']([^"']*)/;

async function declaredEncoding(start: Uint8Array, file: string, given?: InputFormat): Promise<string | undefined> {
  const opening = byteString(start.subarray(0, DECLARATION_BYTES));
  const format = formatOf(opening, { file, format: given });
  if (!DECLARING_FORMATS.includes(format)) return undefined;
  let label = XML_DECLARATION.exec(opening)?.[1] ?? "utf-8";
  if (format === "html") label = (await import("html-encoding-sniffer")).default(start, { defaultEncoding: label });
  const name = standardName(label);
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  if (name !== undefined) return name.startsWith("utf-16") ? "utf-8" : name;
  const problem = `the file declares the encoding ${quote(label)}, which cannot be read.`;
  throw errorAt({ file, line: 1 }, "BAD_ENCODING", `${problem} Name another with \`encoding\`, or save it as UTF-8.`);
}

/** A byte-order mark decides, then the given `encoding`, then what HTML or XML declares. The default is UTF-8. */
export async function encodingOf(start: Uint8Array, options: FileDecodeOptions & { file: string }): Promise<string> {
  const { file, format, encoding } = options;
  return encodingNamed(markedEncoding(start) ?? encoding ?? (await declaredEncoding(start, file, format)) ?? "utf-8");
}

/** The text of a file or upload whose bytes are cut anywhere. */
export function decodeFile(
  bytes: AsyncIterable<Uint8Array>,
  options: FileDecodeOptions & { file: string },
): AsyncIterable<string> {
  const { file, firstLine = 1, format = certainFormatOf(file) } = options;
  if (firstLine > 1) return decodeText(bytes, options, NODE);
  // Only markup waits for a declaration, so that a short sentence on a pipe is answered at once.
  const mayDeclare = (first: Uint8Array[]): boolean =>
    format ? DECLARING_FORMATS.includes(format) : /^\s*(?:<(?:[!?a-z]|$)|$)/i.test(byteString(concatBytes(first)));
  return afterPeeking(
    bytes,
    (first) => totalLength(first) >= DECLARATION_BYTES || (totalLength(first) >= 3 && !mayDeclare(first)),
    async function* (first, all) {
      yield* decodeText(all, { ...options, encoding: await encodingOf(concatBytes(first), options) }, NODE);
    },
  );
}
