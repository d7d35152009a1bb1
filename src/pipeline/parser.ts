// The public face of a pipeline.
import { UsageError } from "../document/errors.ts";
import type { Document, ParsedDocument, ParsedSentence, Sentence } from "../document/sentence.ts";
import type { ReadingOptions } from "../formats/markup/prose.ts";
import type { ParserInfo } from "./info.ts";
import type { ParseOptions, StreamOptions } from "./parse-options.ts";
import type { Pipeline } from "./pipeline.ts";
import { notSentences, type StreamSource, type Words } from "./sources.ts";

export interface Parser {
  readonly info: ParserInfo;
  /** Splits, tags and parses raw text, on the calling thread. Offsets in the result point into `text`. */
  parse(text: string, options?: ParseOptions): ParsedDocument;
  /** The first step of that alone: sentences and words, with no annotation. */
  segment(
    text: string,
    options?: Pick<ParseOptions, "from" | "skip" | "ranges" | "abbreviations" | "protect" | keyof ReadingOptions>,
  ): Document;
  /** Tags and parses sentences whose words are given, on the calling thread. Returns new sentences. */
  annotate(sentences: readonly Words[], options?: ParseOptions): Sentence[];
  /** `parse` or `annotate` for any amount of input, in order, in bounded memory and on several threads. */
  parseStream(source: StreamSource, options?: StreamOptions): AsyncIterable<Sentence>;
  /** The CoNLL-U of `parseStream`'s sentences, some at a time. For raw text it is the fastest way to a file. */
  parseToConllu(source: StreamSource, options?: StreamOptions): AsyncIterable<string>;
  /**
   * Stops the worker threads. Idle ones never keep a process alive, so this only frees their memory sooner. A stream
   * that is using them fails with `CLOSED`.
   */
  close(): Promise<void>;
}

export function parserOf(pipeline: Pipeline): Parser {
  function annotate(input: readonly Words[], options: ParseOptions = {}): Sentence[] {
    if (typeof input === "string" || !(Symbol.iterator in Object(input))) throw notSentences();
    return pipeline.annotate(input, options);
  }

  function segment(text: string, options: ParseOptions = {}): Document {
    if (typeof text === "string") return { sentences: pipeline.segment(text, options) };
    throw new UsageError(
      "NOT_TEXT",
      "Give the text as a string. Lists of words go to annotate(), and streams to parseStream().",
    );
  }

  return {
    info: pipeline.info,
    annotate,
    segment,
    parse: (text, options) => ({ sentences: annotate(segment(text, options).sentences, options) as ParsedSentence[] }),

    parseStream(source, options = {}) {
      const jobs = pipeline.stream(source, options);
      return (async function* () {
        for await (const sentences of jobs) {
          for (const sentence of sentences) {
            options.signal?.throwIfAborted();
            yield sentence;
          }
        }
      })();
    },

    parseToConllu(source, options = {}) {
      const jobs = pipeline.write(source, options);
      return (async function* () {
        for await (const written of jobs) yield written.map(({ conllu }) => conllu).join("");
      })();
    },

    close: pipeline.close,
  };
}
