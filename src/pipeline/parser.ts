// The public face of a pipeline.
import { UsageError } from "../document/errors.ts";
import type { Document, ParsedDocument, ParsedSentence, Sentence } from "../document/sentence.ts";
import type { ReadingOptions } from "../formats/markup/prose.ts";
import type { ParserInfo } from "./info.ts";
import type { ParseOptions, StreamOptions } from "./parse-options.ts";
import type { Pipeline } from "./pipeline.ts";
import { notSentences, type Words } from "./sentence-reader.ts";
import type { StreamSource } from "./sources.ts";

export interface Parser {
  readonly info: ParserInfo;
  /** Splits, tags and parses raw text, on the calling thread. Offsets in the result point into `text`. */
  parse(text: string, options?: ParseOptions): ParsedDocument;
  /** Splits raw text into sentences and words, and gives them no annotation. */
  segment(
    text: string,
    options?: Pick<ParseOptions, "from" | "skip" | "ranges" | "abbreviations" | "protect" | keyof ReadingOptions>,
  ): Document;
  /** Tags and parses sentences whose words are given, on the calling thread. Returns new sentences. */
  annotate(sentences: readonly Words[], options?: ParseOptions): Sentence[];
  /** Does what `parse` or `annotate` does for any amount of input, in order, in bounded memory and on several threads. */
  parseStream(source: StreamSource, options?: StreamOptions): AsyncIterable<Sentence>;
  /** Gives the CoNLL-U of `parseStream`'s sentences, some at a time. For raw text this is the fastest way to a file. */
  parseToConllu(source: StreamSource, options?: StreamOptions): AsyncIterable<string>;
  /**
   * Stops the worker threads. Idle ones never keep a process alive, so this only frees their memory sooner. A stream
   * that is using them fails with `CLOSED`.
   */
  close(): Promise<void>;
}

function checkedText(text: string): string {
  if (typeof text === "string") return text;
  const remedy = "Lists of words go to annotate(), and streams to parseStream().";
  throw new UsageError("NOT_TEXT", `Give the text as a string. ${remedy}`);
}

export function parserOf(pipeline: Pipeline): Parser {
  return {
    info: pipeline.languages.main.info,
    parse: (text, options = {}) => ({
      sentences: pipeline.run(checkedText(text), options, "trees") as ParsedSentence[],
    }),
    segment: (text, options = {}) => ({ sentences: pipeline.run(checkedText(text), options, "words") }),

    annotate(sentences, options = {}) {
      if (typeof sentences === "string" || !(Symbol.iterator in Object(sentences))) throw notSentences();
      return pipeline.run(sentences, options, "trees");
    },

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
