// Cuts a file into shards, between lines at which a single run would be between paragraphs or sentences.
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { opensParagraph } from "../document/comments.ts";
import { opensDocument, statesLanguage } from "../document/documents.ts";
import { isBadData } from "../document/passed-over.ts";
import { isLayout, isSentence, type Layout } from "../document/text-document.ts";
import { firstWordIn } from "../document/white-space.ts";
import { COLUMNS_COMMENT, columnOrderOf } from "../formats/conllu-plus.ts";
import { decodeInput, type InputFormat } from "../formats/input.ts";
import { inspectInput, readRange, readText } from "../node/read-files.ts";
import { languageStatedBy } from "../pipeline/document-header.ts";
import type { Languages } from "../pipeline/languages.ts";
import { proseOf } from "../pipeline/sentence-reader.ts";
import { positionAfter, START } from "../text/paragraphs.ts";
import { type Passage, PassageCutter } from "../text/passages.ts";
import { SeamFinder } from "./seams.ts";
import { type CorpusFile, type CorpusSettings, digest, type FilePlan, type Shard } from "./store.ts";

/** Where a shard could begin: at the start of `line`. */
type Cut = Omit<Shard, "start" | "end" | "hash">;

/** Finding a language takes time, so `isSafe` is asked only of the cuts that would otherwise be chosen. */
interface PossibleCut {
  cut: Cut;
  isSafe(): boolean;
}

const BEGINNING: Cut = { line: 1, sentences: 0, documents: 0, position: START };

export function stampOf(path: string): string {
  const { size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
  return `${size} ${mtimeNs} ${ctimeNs}`;
}

export async function hashOf(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of bytes) hash.update(chunk);
  return hash.digest("hex");
}

function lineFeedsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** A cut counts only once a word has followed it, since closing white space belongs to the last sentence. */
async function* cutsInText(
  text: AsyncIterable<string>,
  layout: Layout,
  languages: Languages,
): AsyncIterable<Iterable<PossibleCut>> {
  const [cutter, seams] = [new PassageCutter(layout), new SeamFinder(languages, layout === "lines")];
  let [position, line, isInParagraph] = [START, 1, false];
  let pending: Cut | undefined;
  function* cutsAmong(passages: readonly Passage[]): Iterable<PossibleCut> {
    for (const { text, endsParagraph } of passages) {
      const [prose, opens] = [{ text, stated: null }, !isInParagraph && firstWordIn(text) >= 0];
      if (opens && pending) yield { cut: pending, isSafe: () => seams.isSafeBefore(prose) };
      if (opens) pending = undefined;
      if (opens || isInParagraph) seams.add(prose);
      position = positionAfter(position, text, Number(opens));
      line += lineFeedsIn(text);
      isInParagraph = (isInParagraph || opens) && !endsParagraph;
      if (endsParagraph && text.endsWith("\n")) pending = { ...BEGINNING, line, position };
    }
  }
  for await (const chunk of text) yield cutsAmong(cutter.push(chunk));
  yield cutsAmong(cutter.end());
}

/** A shard may begin between two sentences or documents if both can be read, since bad lines may belong together. */
async function* cutsInItems(
  text: AsyncIterable<string>,
  options: CorpusSettings["read"],
  languages: Languages,
): AsyncIterable<Iterable<PossibleCut>> {
  let [sentences, documents, wasSound] = [0, 0, false];
  let seams = new SeamFinder(languages, true);
  for await (const item of decodeInput(text, { ...options, onError: "keep" })) {
    const isSound = !isSentence(item) || item.error === undefined;
    const line = item.source?.line;
    // In horizontal input a blank line opens a paragraph, and a cut below it would leave it in the shard before.
    const needsLineAbove = options.format === "horizontal" && isSentence(item) && opensParagraph(item);
    const prose = isSentence(item) ? { text: proseOf(item), stated: languageStatedBy(languages, item) } : null;
    const opens = !isSentence(item) || item.comments.some(opensDocument);
    // A shard that began here would not see a language that is stated further up in the document.
    const standsAlone = !prose?.stated || (isSentence(item) && item.comments.some(statesLanguage));
    const isSafe = (): boolean => opens || (prose !== null && standsAlone && seams.isSafeBefore(prose));
    if (isSound && wasSound && line && !needsLineAbove)
      yield [{ cut: { ...BEGINNING, line, sentences, documents }, isSafe }];
    wasSound = isSound;
    if (opens) seams = new SeamFinder(languages, true);
    if (prose) seams.add(prose);
    if (isSentence(item)) sentences++;
    else documents++;
  }
}

/** Takes each cut that lies at least `shardBytes` after the last one taken, and finds its offset by counting LF. */
async function chooseCuts(
  path: string,
  size: number,
  cuts: AsyncIterable<Iterable<PossibleCut>>,
  shardBytes: number,
): Promise<(Cut & { start: number })[]> {
  const chosen = [{ ...BEGINNING, start: 0 }];
  const chunks = readRange(path, 0, size)[Symbol.asyncIterator]();
  let [chunk, chunkStart, at, line]: [Uint8Array, number, number, number] = [new Uint8Array(0), 0, 0, 1];
  try {
    for await (const batch of cuts) {
      for (const { cut, isSafe } of batch) {
        while (line < cut.line) {
          at = chunk.indexOf(0x0a, at) + 1;
          if (at > 0) line++;
          else {
            const next = await chunks.next();
            if (next.done) return chosen;
            [chunkStart, chunk] = [chunkStart + chunk.length, next.value];
          }
        }
        if (chunkStart + at - chosen[chosen.length - 1].start >= shardBytes && isSafe())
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
  languages: Languages,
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
    const cuts = isLayout(format)
      ? cutsInText(text, format, languages)
      : cutsInItems(text, { ...settings.read, format }, languages);
    starts = await chooseCuts(input, size, cuts, shardBytes);
  }
  const shards: Shard[] = [];
  for (const [index, cut] of starts.entries()) {
    const end = starts[index + 1]?.start ?? size;
    shards.push({ ...cut, end, hash: await hashOf(readRange(input, cut.start, end)) });
  }
  return { input, output, shardBytes, stamp, id: digest(shards), ...described, shards };
}
