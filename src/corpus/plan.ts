// Cuts a file into shards, between lines at which a single run would be between paragraphs or sentences.
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { opensParagraph } from "../document/comments.ts";
import { isBadData } from "../document/passed-over.ts";
import { isLayout, isSentence, type TextLayout } from "../document/text-document.ts";
import { firstWordIn } from "../document/white-space.ts";
import { COLUMNS_COMMENT, columnOrderOf } from "../formats/conllu-plus.ts";
import { decodeInput, type InputFormat } from "../formats/input.ts";
import { filesOfModel } from "../node/languages/ready-models.ts";
import { inspectInput, readRange, readText } from "../node/read-files.ts";
import { PassageCutter } from "../text/passages.ts";
import { codePointCount } from "../text/pieces.ts";
import { type CorpusFile, type CorpusSettings, digest, type FilePlan, type Shard } from "./store.ts";

/** Where a shard could begin: at the start of `line`. */
type Cut = Omit<Shard, "start" | "end" | "hash">;

const BEGINNING: Cut = { line: 1, sentences: 0, documents: 0, position: { units: 0, codePoints: 0, paragraphs: 0 } };

export function stampOf(path: string): string {
  const { size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
  return `${size} ${mtimeNs} ${ctimeNs}`;
}

export async function hashOf(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of bytes) hash.update(chunk);
  return hash.digest("hex");
}

export const hashOfModel = (model: string): Promise<string> =>
  hashOf(
    (async function* () {
      for (const file of filesOfModel(model)) yield* readRange(file, 0, Infinity);
    })(),
  );

function lineFeedsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** A cut counts only once a word has followed it, since closing white space belongs to the last sentence. */
async function* cutsInText(text: AsyncIterable<string>, layout: TextLayout): AsyncIterable<Cut[]> {
  const cutter = new PassageCutter(layout);
  const position = { ...BEGINNING.position };
  let [line, isInParagraph] = [1, false];
  let pending: Cut | undefined;
  const cutsAmong = (passages: ReturnType<PassageCutter["push"]>): Cut[] =>
    passages.flatMap(({ text, endsParagraph }) => {
      const opens = !isInParagraph && firstWordIn(text) >= 0;
      const confirmed = opens && pending ? [pending] : [];
      if (opens) [pending, position.paragraphs] = [undefined, position.paragraphs + 1];
      position.units += text.length;
      position.codePoints += codePointCount(text);
      line += lineFeedsIn(text);
      isInParagraph = (isInParagraph || opens) && !endsParagraph;
      if (endsParagraph && text.endsWith("\n")) pending = { ...BEGINNING, line, position: { ...position } };
      return confirmed;
    });
  for await (const chunk of text) yield cutsAmong(cutter.push(chunk));
  yield cutsAmong(cutter.end());
}

/** A shard may begin between two sentences or documents if both can be read, since bad lines may belong together. */
async function* cutsInItems(text: AsyncIterable<string>, options: CorpusSettings["read"]): AsyncIterable<Cut[]> {
  let [sentences, documents, wasSound] = [0, 0, false];
  for await (const item of decodeInput(text, { ...options, onError: "keep" })) {
    const isSound = !isSentence(item) || item.error === undefined;
    const line = item.source?.line;
    // The blank line above a sentence would be left behind.
    const needsLineAbove = options.format === "horizontal" && isSentence(item) && opensParagraph(item);
    if (isSound && wasSound && line && !needsLineAbove) yield [{ ...BEGINNING, line, sentences, documents }];
    wasSound = isSound;
    if (isSentence(item)) sentences++;
    else documents++;
  }
}

/** Takes each cut that lies at least `shardBytes` after the last one taken, and finds its offset by counting LF. */
async function chooseCuts(
  path: string,
  size: number,
  cuts: AsyncIterable<Cut[]>,
  shardBytes: number,
): Promise<(Cut & { start: number })[]> {
  const chosen = [{ ...BEGINNING, start: 0 }];
  const chunks = readRange(path, 0, size)[Symbol.asyncIterator]();
  let [chunk, chunkStart, at, line]: [Uint8Array, number, number, number] = [new Uint8Array(0), 0, 0, 1];
  try {
    for await (const batch of cuts) {
      for (const cut of batch) {
        while (line < cut.line) {
          at = chunk.indexOf(0x0a, at) + 1;
          if (at > 0) line++;
          else {
            const next = await chunks.next();
            if (next.done) return chosen;
            [chunkStart, chunk] = [chunkStart + chunk.length, next.value];
          }
        }
        if (chunkStart + at - chosen[chosen.length - 1].start >= shardBytes)
          chosen.push({ ...cut, start: chunkStart + at });
      }
    }
  } finally {
    await chunks.return?.();
  }
  return chosen;
}

/** Readers take a lone CR for a line break too, and then their line numbers are not counts of LF. */
async function hasLoneCarriageReturn(bytes: AsyncIterable<Uint8Array>): Promise<boolean> {
  let isOpen = false;
  for await (const chunk of bytes) {
    if (isOpen && chunk[0] !== 0x0a) return true;
    for (let at = chunk.indexOf(0x0d); at >= 0 && at + 1 < chunk.length; at = chunk.indexOf(0x0d, at + 1)) {
      if (chunk[at + 1] !== 0x0a) return true;
    }
    isOpen = chunk[chunk.length - 1] === 0x0d;
  }
  return false;
}

/** In any other format, what a line means depends on a header or on tags above it. */
function isCuttable(format: InputFormat, start: string): boolean {
  if (format !== "conllu") return ["conllx", "jsonl", "horizontal", "vertical"].includes(format);
  const header = start.split("\n").find((line) => COLUMNS_COMMENT.test(line));
  return header === undefined || columnOrderOf(header, { file: "", line: 1 }) === undefined;
}

/** The format and encoding in which a file's shards are read, or nothing if the file must stay whole. */
async function describe(
  path: string,
  size: number,
  { read, parse }: CorpusSettings,
): Promise<{ format: InputFormat; encoding: string } | undefined> {
  const inspected = await inspectInput(path, read);
  if (!inspected) return undefined;
  const { format, encoding, start } = inspected;
  // In these encodings, what a byte means depends on the bytes before it.
  if (/^(?:utf-16|iso-2022)/.test(encoding)) return undefined;
  const canBeCut = isLayout(format)
    ? !(parse.dehyphenate || parse.skipEmphasis || parse.skip)
    : isCuttable(format, start) && !(await hasLoneCarriageReturn(readRange(path, 0, size)));
  return canBeCut ? { format, encoding } : undefined;
}

export async function planFile(
  { input, output }: CorpusFile,
  settings: CorpusSettings,
  shardBytes: number,
): Promise<FilePlan> {
  const stamp = stampOf(input);
  const { size } = statSync(input);
  // What is wrong with a file is for its worker to report, so that the other files go on.
  const described =
    size > shardBytes
      ? await describe(input, size, settings).catch((error: unknown) =>
          isBadData(error) ? undefined : Promise.reject(error),
        )
      : undefined;
  let starts = [{ ...BEGINNING, start: 0 }];
  if (described) {
    const { format, encoding } = described;
    const text = readText(input, { encoding, onBadBytes() {} });
    const cuts = isLayout(format) ? cutsInText(text, format) : cutsInItems(text, { ...settings.read, format });
    starts = await chooseCuts(input, size, cuts, shardBytes);
  }
  const shards: Shard[] = [];
  for (const [index, cut] of starts.entries()) {
    const end = starts[index + 1]?.start ?? size;
    shards.push({ ...cut, end, hash: await hashOf(readRange(input, cut.start, end)) });
  }
  return { input, output, shardBytes, stamp, id: digest(shards), ...described, shards };
}
