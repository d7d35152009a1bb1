import { RootwardError, UsageError } from "../document/errors.ts";
import type { Document, Sentence } from "../document/sentence.ts";
import { parameterSpecsOf } from "../models/families.ts";
import type { SubwordSplitter } from "../models/transformer/subwords.ts";
import { Arena } from "../nn/arena.ts";
import { type Kernels, Precision } from "../nn/kernels.ts";
import { loadParameters } from "../nn/parameters.ts";
import { createAnnotator, type Item } from "./annotator.ts";
import type { Host, Workers } from "./host.ts";
import { describeModel, type ParserInfo } from "./info.ts";
import type { Model } from "./model-file.ts";
import { type ParseOptions, resolveParseOptions, type StreamOptions } from "./parse-options.ts";
import { type ParsingTasks, parsingTasks } from "./predictor.ts";
import { inChunks, mapInOrder } from "./streams.ts";
import { documentComments } from "./text/drafts.ts";
import { loadSegmenter } from "./text/load-segmenter.ts";
import { asSentence, notSentences, type StreamSource, sentencesIn, type Words } from "./text/sources.ts";
import { type SplitOptions, TextSplitter } from "./text/splitter.ts";

export interface Parser {
  readonly info: ParserInfo;
  /** Splits, tags and parses raw text, on the calling thread. Offsets in the result point into `text`. */
  parse(text: string, options?: ParseOptions): Document;
  /** The first step of that alone: sentences and words, with no annotation. */
  segment(text: string, options?: Pick<ParseOptions, "from" | "ranges" | "abbreviations" | "protect">): Document;
  /** Tags and parses sentences whose words are given, on the calling thread. Returns new sentences. */
  annotate(sentences: readonly Words[], options?: ParseOptions): Sentence[];
  /** `parse` or `annotate` for any amount of input, in order, in bounded memory and on several threads. */
  parseStream(source: StreamSource, options?: StreamOptions): AsyncIterable<Sentence>;
  /** Stops the worker threads. Idle ones never keep a process alive, so this only frees their memory sooner. */
  close(): Promise<void>;
}

const CHUNK_WORDS = 3000;
/** A transformer takes so long over each word that smaller chunks repay their posting. */
const TRANSFORMER_CHUNK_WORDS = 300;
/** A short input is done before workers could have started. */
const CHUNKS_BEFORE_WORKERS = 2;

export function createParser(
  host: Host,
  kernels: Kernels,
  model: Model,
  split: SubwordSplitter | null,
  precision: "int8" | "fp32",
): Parser {
  const { definition, calibrations, floats } = model;
  const values = loadParameters(kernels, parameterSpecsOf(definition), floats, Precision[precision]);
  const shared = { definition, values };
  const arena = new Arena(kernels);
  const local = parsingTasks(kernels, shared, { arena });
  const segmenter =
    model.segmenter && loadSegmenter(kernels, { definition: model.segmenter, floats }, precision, arena);
  const pools = new Map<number, Promise<Workers<ParsingTasks>>>();
  const chunkWords = split ? TRANSFORMER_CHUNK_WORDS : CHUNK_WORDS;

  function createSplitter(options: SplitOptions): TextSplitter {
    if (segmenter) return new TextSplitter(segmenter, options);
    const remedy = "Give CoNLL-U, or words that are already split, with --from horizontal or vertical.";
    throw new RootwardError(
      "NO_SEGMENTER",
      `This model was trained without a segmenter, so it cannot read raw text. ${remedy}`,
    );
  }

  function poolOf(threads: number): Promise<Workers<ParsingTasks>> {
    const pool =
      pools.get(threads) ??
      host.startWorkers<ParsingTasks>({ role: "parse", kernels: kernels.handle, shared }, threads);
    pools.set(threads, pool);
    return pool;
  }

  function annotate(input: readonly Words[], options: ParseOptions = {}): Sentence[] {
    const annotator = createAnnotator(resolveParseOptions(options, definition.settings), calibrations, split);
    if (typeof input === "string" || !(Symbol.iterator in Object(input))) throw notSentences();
    const items = Array.from(input, (words) => annotator.itemOf(asSentence(words)));
    return annotator.finish(items, local.predict(annotator.requestFor(items)));
  }

  function segment(text: string, options: ParseOptions = {}): Document {
    const resolved = resolveParseOptions(options, definition.settings);
    if (typeof text !== "string") {
      throw new UsageError(
        "NOT_TEXT",
        "Give the text as a string. Lists of words go to annotate(), and streams to parseStream().",
      );
    }
    const splitter = createSplitter({ ...resolved.text, document: 1, comments: documentComments({}) });
    return { sentences: [...splitter.push(text), ...splitter.end()] };
  }

  return {
    info: describeModel(model, kernels, precision),
    annotate,
    segment,
    parse: (text, options) => ({ sentences: annotate(segment(text, options).sentences, options) }),

    parseStream(source, options = {}) {
      const resolved = resolveParseOptions(options, definition.settings);
      const annotator = createAnnotator(resolved, calibrations, split);
      const { threads = host.defaultThreads, signal } = options;
      if (!(Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source))) throw notSentences();
      let wordsSeen = 0;

      async function* items(): AsyncIterable<Item> {
        const { text } = resolved;
        for await (const sentences of sentencesIn(source, text.from, (own) => createSplitter({ ...text, ...own }))) {
          for (const sentence of sentences) {
            wordsSeen += sentence.words.length;
            yield annotator.itemOf(sentence);
          }
        }
      }

      async function parseChunk(chunk: Item[]): Promise<Sentence[]> {
        const request = annotator.requestFor(chunk);
        const inWorker = threads > 1 && (pools.has(threads) || wordsSeen > CHUNKS_BEFORE_WORKERS * chunkWords);
        return annotator.finish(
          chunk,
          inWorker ? await (await poolOf(threads)).run("predict", request) : local.predict(request),
        );
      }

      return (async function* () {
        const chunks = inChunks(items(), ({ sentence }) => sentence.words.length + 1, chunkWords);
        for await (const sentences of mapInOrder(chunks, parseChunk, 2 * threads)) {
          signal?.throwIfAborted();
          yield* sentences;
        }
      })();
    },

    async close() {
      const running = [...pools.values()];
      pools.clear();
      await Promise.all(running.map(async (pool) => (await pool).close()));
    },
  };
}
