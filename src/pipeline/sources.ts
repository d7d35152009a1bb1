// Reads everything that a parser's stream takes, and gives it as units in order, a few at a time.
import { sentenceId } from "../document/comments.ts";
import { UsageError } from "../document/errors.ts";
import { TEXT_FORMATS, type TextDocument } from "../document/text-document.ts";
import { isSpace } from "../document/white-space.ts";
import { streamOf } from "../io/lines.ts";
import { withPauses } from "../io/streams.ts";
import type { Paragraph, TextPosition } from "../text/paragraphs.ts";
import { DocumentReader, type ReaderContext, type Unit } from "./document-reader.ts";
import { UNCHANGED } from "./languages.ts";
import { checkTextOptions } from "./parse-options.ts";
import { asSentence, notSentences, SentenceReader, type Words } from "./sentence-reader.ts";

/** Strings are the chunks of one text. */
export type StreamSource =
  AsyncIterable<string> | Iterable<string> | AsyncIterable<Words | TextDocument> | Iterable<Words | TextDocument>;

/** How much of a file comes before a shard of it: sentences, whole documents, and the start of the shard's own. */
export interface ShardStart {
  sentences: number;
  documents: number;
  position?: TextPosition;
}

/** A source that is silent for this long after a paragraph may be waiting for the paragraph's trees. */
const PATIENCE_MS = 150;
/** Further blank lines belong to the next paragraph if one comes, so it takes a longer silence to give them to this one. */
const PATIENCE_AFTER_SPACE_MS = 2000;

/** Units that are ready go on together, up to this many. */
const UNITS_AT_ONCE = 32;

const notStrings = (): UsageError =>
  new UsageError("NOT_TEXT", 'Text must come as strings alone. For a Node stream, call setEncoding("utf8").');

function isDocument(item: unknown): item is TextDocument {
  const { text, words, from = "text" } = Object(item);
  if (words !== undefined || !(typeof text === "string" || Symbol.asyncIterator in Object(text))) return false;
  if (TEXT_FORMATS.includes(from)) return true;
  throw new UsageError("BAD_OPTION", `A document cannot be from ${from}. Use one of ${TEXT_FORMATS.join(", ")}.`);
}

const unglued = (unit: Unit): Unit =>
  ({ ...unit, paragraph: { ...(unit.paragraph as Paragraph), mayEndGlued: false } }) as Unit;

export async function* unitsOf(
  context: ReaderContext,
  source: StreamSource,
  start?: ShardStart,
): AsyncIterable<Unit[]> {
  const items = (async function* () {
    yield* typeof source === "string" ? [source] : source;
  })();
  let { documents = 0, position } = start ?? {};
  let [sentences, latest]: [SentenceReader | null, string | null] = [null, start?.sentences ? UNCHANGED : null];
  /** A file's last paragraph waits here if no space ends it, since only the very last may say `SpaceAfter=No`. */
  let glued: Unit | undefined;
  const ready: Unit[] = [];

  function* inTurn(units: Iterable<Unit>, isStream = false): Iterable<Unit[]> {
    for (const unit of units) {
      if (glued) ready.push(unglued(glued));
      glued = undefined;
      latest = unit.language.code;
      if (!unit.paragraph?.endsDocument || isSpace(unit.paragraph.text.slice(-1))) ready.push(unit);
      else if (isStream) glued = unit;
      // The next item may be long in coming, and a document that came whole should not wait for it.
      else ready.push(unglued(unit));
      if (ready.length >= UNITS_AT_ONCE) yield ready.splice(0);
    }
    if (ready.length > 0) yield ready.splice(0);
  }

  try {
    for await (const item of items) {
      if (item instanceof Uint8Array) throw notStrings();
      if (typeof item === "string" && documents > 0) throw notSentences();
      if (typeof item === "string") checkTextOptions(context.options);
      const document: TextDocument | Words = typeof item === "string" ? { text: prefixed(item, items) } : item;
      if (isDocument(document)) {
        yield* inTurn(sentences?.end() ?? []);
        const reader = new DocumentReader(context, document, ++documents, position);
        [sentences, position] = [null, undefined];
        for await (const units of read(document, reader)) yield* inTurn(units, typeof document.text !== "string");
        continue;
      }
      const sentence = asSentence(document);
      // A writer numbers a sentence without an id as part of document 1.
      if (documents === 0 && sentenceId(sentence) === null) documents = 1;
      sentences ??= new SentenceReader(context, latest);
      yield* inTurn(sentences.push(sentence));
    }
  } catch (error) {
    // What came before a fault in the input is still parsed.
    yield* inTurn(sentences?.end() ?? []);
    if (glued) yield [glued];
    throw error;
  }
  yield* inTurn(sentences?.end() ?? []);
  if (glued) yield [glued];
}

async function* prefixed(first: string, rest: AsyncIterable<unknown>): AsyncIterable<string> {
  yield first;
  yield* rest as AsyncIterable<string>;
}

async function* read({ text, isStored }: TextDocument, reader: DocumentReader): AsyncIterable<Iterable<Unit>> {
  function patience(): number | null {
    const space = isStored ? null : reader.spaceAfterWaiting;
    return space === null ? null : space === "" ? PATIENCE_MS : PATIENCE_AFTER_SPACE_MS;
  }
  for await (const chunk of withPauses(streamOf(text), patience)) {
    if (chunk !== null && typeof chunk !== "string") throw notStrings();
    yield chunk === null ? reader.release() : reader.push(chunk);
  }
  yield reader.end();
}
