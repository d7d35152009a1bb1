// Everything that a parser takes, as sentences.
import { checkSentence } from "../../document/check-shape.ts";
import { sentenceId } from "../../document/comments.ts";
import { UsageError } from "../../document/errors.ts";
import { type Sentence, sentenceOf } from "../../document/sentence.ts";
import { TEXT_LAYOUTS, type TextDocument, type TextLayout } from "../../document/text-document.ts";
import { streamOf } from "../../formats/lines.ts";
import { dropFinalGlue, endsGlued } from "../../formats/metadata.ts";
import { withPauses } from "../streams.ts";
import { documentComments } from "./drafts.ts";
import type { SplitOptions, TextPosition, TextSplitter } from "./splitter.ts";

/** A sentence, or just its words. */
export type Words = Sentence | readonly string[];

/** Strings are the chunks of one text. */
export type StreamSource =
  AsyncIterable<string> | Iterable<string> | AsyncIterable<Words | TextDocument> | Iterable<Words | TextDocument>;

export interface FileDocument extends TextDocument {
  /** A file that is slow to read is not waiting for an answer, and its output must not depend on timing. */
  isStored?: boolean;
  /** For a shard of a corpus: which document of its file this is, and how much of it came before. */
  placement?: { number: number; position: TextPosition };
}

export type SplitterFactory = (options: Omit<SplitOptions, "ranges">) => TextSplitter;

/** A splitter is given no more at once, so that one long string does not become sentences all at once. */
const CHUNK_LENGTH = 16_384;

export const notSentences = (): UsageError =>
  new UsageError(
    "NOT_A_SENTENCE",
    'Give a list of sentences, each as a Sentence or as its words: [["It", "works"]]. Raw text goes to parse().',
  );

export function asSentence(words: Words): Sentence {
  if (Array.isArray(words) && words.every((form) => typeof form === "string")) return sentenceOf(words);
  if (!(words as Sentence | null)?.words) throw notSentences();
  checkSentence(words);
  return words;
}

function isDocument(item: unknown): item is TextDocument {
  const { text, words, from = "text" } = Object(item);
  if (words !== undefined || !(typeof text === "string" || Symbol.asyncIterator in Object(text))) return false;
  if (TEXT_LAYOUTS.includes(from)) return true;
  throw new UsageError("BAD_OPTION", `A document's \`from\` cannot be ${from}. Use one of ${TEXT_LAYOUTS.join(", ")}.`);
}

/** The sentences of a source, a few at a time. */
export async function* sentencesIn(
  source: StreamSource,
  from: TextLayout,
  createSplitter: SplitterFactory,
): AsyncIterable<Sentence[]> {
  const items = (async function* () {
    yield* typeof source === "string" ? [source] : source;
  })();
  let documents = 0;
  /** The last sentence of a file with no line break at its end. Only the very last may say `SpaceAfter=No`. */
  let glued: Sentence | undefined;

  async function* sentencesOf(document: FileDocument): AsyncIterable<Sentence[]> {
    const { number = documents + 1, position } = document.placement ?? {};
    documents = number;
    const comments = documentComments(document);
    const splitter = createSplitter({ from: document.from ?? from, document: number, comments, position });
    yield* split(document, splitter);
    const sentences = splitter.end();
    const last = sentences.at(-1);
    // The next item may be long in coming, and a document that came whole should not wait for it.
    if (last && typeof document.text === "string") dropFinalGlue(last);
    const held = last && endsGlued(last) ? sentences.pop() : undefined;
    yield sentences;
    if (!held) return;
    if (glued) yield unglued();
    glued = held;
  }

  function given(words: Words): Sentence {
    const sentence = asSentence(words);
    // A writer will number it as part of document 1.
    if (documents === 0 && sentenceId(sentence) === null) documents = 1;
    return sentence;
  }

  function unglued(): Sentence[] {
    const sentences = glued ? [glued] : [];
    if (glued) dropFinalGlue(glued);
    glued = undefined;
    return sentences;
  }

  for await (const item of items) {
    if (typeof item === "string" && documents > 0) throw notSentences();
    const document = typeof item === "string" ? { text: prefixed(item, items) } : item;
    for await (const sentences of isDocument(document) ? sentencesOf(document) : [[given(document)]]) {
      if (sentences.length > 0) yield glued ? [...unglued(), ...sentences] : sentences;
    }
  }
  if (glued) yield [glued];
}

async function* prefixed(first: string, rest: AsyncIterable<unknown>): AsyncIterable<string> {
  yield first;
  yield* rest as AsyncIterable<string>;
}

async function* split({ text, isStored }: FileDocument, splitter: TextSplitter): AsyncIterable<Sentence[]> {
  // A source that has gone quiet may be waiting for the answer to its last paragraph.
  for await (const chunk of withPauses(streamOf(text), () => !isStored && splitter.isHolding)) {
    if (chunk === null) yield splitter.release();
    else if (typeof chunk !== "string") {
      throw new UsageError("NOT_TEXT", 'Text must come as strings alone. For a Node stream, call setEncoding("utf8").');
    } else
      for (let at = 0; at < chunk.length; at += CHUNK_LENGTH) yield splitter.push(chunk.slice(at, at + CHUNK_LENGTH));
  }
}
