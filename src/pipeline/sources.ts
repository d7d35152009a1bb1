// Everything that a parser takes, as sentences and pieces of text.
import { checkSentence } from "../document/check-shape.ts";
import { sentenceId } from "../document/comments.ts";
import { UsageError } from "../document/errors.ts";
import { type DocumentInfo, type Sentence, sentenceOf } from "../document/sentence.ts";
import { TEXT_FORMATS, type TextDocument, type TextLayout } from "../document/text-document.ts";
import { isSpace } from "../document/white-space.ts";
import { streamOf } from "../io/lines.ts";
import { withPauses } from "../io/streams.ts";
import {
  CHUNK_LENGTH,
  type Cutter,
  type DocumentStart,
  documentComments,
  PieceCutter,
  type Splitter,
  type TextPiece,
  type TextPosition,
} from "../text/pieces.ts";

/** A sentence, or just its words. */
export type Words = Sentence | readonly string[];

/** Strings are the chunks of one text. */
export type StreamSource =
  AsyncIterable<string> | Iterable<string> | AsyncIterable<Words | TextDocument> | Iterable<Words | TextDocument>;

/** How much of a file comes before a shard of it: whole documents, and the start of the one that the shard continues. */
export interface Earlier {
  documents: number;
  position?: TextPosition;
}

/** Makes the cutter for a document. */
export type CutterMaker = (document: TextDocument, start: Omit<DocumentStart, "from">) => Cutter;

export function notSentences(): UsageError {
  const wanted = 'Give a list of sentences, each as a Sentence or as its words: [["It", "works"]].';
  const others = 'Raw text goes to parse(), and a stream also takes a list of documents: [{ text: "It works." }].';
  return new UsageError("NOT_A_SENTENCE", `${wanted} ${others}`);
}

const notStrings = (): UsageError =>
  new UsageError("NOT_TEXT", 'Text must come as strings alone. For a Node stream, call setEncoding("utf8").');

export function asSentence(words: Words): Sentence {
  if (Array.isArray(words) && words.every((form) => typeof form === "string")) return sentenceOf(words);
  if (!(words as Sentence | null)?.words) throw notSentences();
  checkSentence(words);
  return words;
}

function isDocument(item: unknown): item is TextDocument {
  const { text, words, from = "text" } = Object(item);
  if (words !== undefined || !(typeof text === "string" || Symbol.asyncIterator in Object(text))) return false;
  if (TEXT_FORMATS.includes(from)) return true;
  throw new UsageError("BAD_OPTION", `A document's \`from\` cannot be ${from}. Use one of ${TEXT_FORMATS.join(", ")}.`);
}

/** A plain copy, since it is posted to the workers. */
function metaOf({ meta }: TextDocument): DocumentInfo["meta"] {
  try {
    if (typeof (meta ?? {}) === "object") return JSON.parse(JSON.stringify(meta ?? {}));
  } catch {
    // It holds a cycle or a BigInt.
  }
  throw new UsageError("BAD_OPTION", "A document's `meta` must be an object that can be written as JSON.");
}

function startOf(document: TextDocument): Pick<DocumentStart, "comments" | "about"> {
  const [{ id }, meta] = [document, metaOf(document)];
  const about = id === undefined && Object.keys(meta).length === 0 ? undefined : { id: id ?? null, meta };
  return { comments: documentComments({ ...document, meta: document.meta ?? {} }), about };
}

export type Portion = Sentence | TextPiece;

export const isPiece = (portion: object): portion is TextPiece => "paragraphEnds" in portion;

/** The content of a source, a little at a time. */
export async function* portionsOf(
  source: StreamSource,
  cutterFor: CutterMaker,
  earlier: Earlier = { documents: 0 },
): AsyncIterable<Portion> {
  const items = (async function* () {
    yield* typeof source === "string" ? [source] : source;
  })();
  let { documents, position } = earlier;
  /** The last piece of a file with no line break at its end. Only the very last may say `SpaceAfter=No`. */
  let glued: TextPiece | undefined;

  /** Gives the piece that was kept back before any that follow it. */
  function* inTurn(portions: readonly Portion[], isStream: boolean): Iterable<Portion> {
    for (const portion of portions) {
      if (glued) yield { ...glued, mayEndGlued: false };
      glued = undefined;
      if (!isPiece(portion) || !portion.endsDocument || isSpace(portion.text.slice(-1))) yield portion;
      else if (isStream) glued = portion;
      // The next item may be long in coming, and a document that came whole should not wait for it.
      else yield { ...portion, mayEndGlued: false };
    }
  }

  for await (const item of items) {
    if (item instanceof Uint8Array) throw notStrings();
    if (typeof item === "string" && documents > 0) throw notSentences();
    const document: TextDocument | Words = typeof item === "string" ? { text: prefixed(item, items) } : item;
    if (!isDocument(document)) {
      const sentence = asSentence(document);
      // A writer will number it as part of document 1.
      if (documents === 0 && sentenceId(sentence) === null) documents = 1;
      yield* inTurn([sentence], false);
      continue;
    }
    const start = { document: ++documents, ...startOf(document), position };
    position = undefined;
    for await (const portions of cut(document, cutterFor(document, start)))
      yield* inTurn(portions, typeof document.text !== "string");
  }
  if (glued) yield glued;
}

async function* prefixed(first: string, rest: AsyncIterable<unknown>): AsyncIterable<string> {
  yield first;
  yield* rest as AsyncIterable<string>;
}

async function* cut({ text, isStored }: TextDocument, cutter: Cutter): AsyncIterable<Portion[]> {
  // A source that has gone quiet may be waiting for the answer to its last paragraph.
  for await (const chunk of withPauses(streamOf(text), () => !isStored && cutter.isHolding)) {
    if (chunk === null) yield [cutter.release()];
    else if (typeof chunk !== "string") throw notStrings();
    else for (let at = 0; at < chunk.length; at += CHUNK_LENGTH) yield cutter.push(chunk.slice(at, at + CHUNK_LENGTH));
  }
  yield cutter.end();
}

export const FIRST_DOCUMENT: Omit<DocumentStart, "from"> = { document: 1, comments: ["# newdoc"] };

/** A whole plain text as sentences with words, but no annotation. */
export function splitText(text: string, from: TextLayout, sentencesIn: (piece: TextPiece) => Sentence[]): Sentence[] {
  const split: Splitter = (piece) => {
    const sentences = sentencesIn(piece);
    return { sentences, lastStart: (sentences.at(-1)?.start ?? 0) - piece.position.units };
  };
  const cutter = new PieceCutter({ ...FIRST_DOCUMENT, from }, split);
  return [...cutter.push(text), ...cutter.end()].flatMap((portion) =>
    isPiece(portion) ? sentencesIn(portion) : portion,
  );
}
