import { UsageError } from "../document/errors.ts";
import type { Document, Sentence } from "../document/sentence.ts";
import { formatConllu } from "../formats/conllu.ts";
import { withIdAndText } from "../formats/metadata.ts";
import { inChunks, mapInOrder } from "../io/streams.ts";
import { parameterSpecsOf } from "../models/families.ts";
import type { SubwordSplitter } from "../models/transformer/subwords.ts";
import { type Kernels, Precision } from "../nn/kernels.ts";
import { loadParameters } from "../nn/parameters.ts";
import type { TextPiece } from "../text/pieces.ts";
import { shareSegmenter } from "../text/segmenter/load.ts";
import { createAnnotator, type Work } from "./annotator.ts";
import { sentencesIn } from "./block-output.ts";
import type { Host, Workers } from "./host.ts";
import { describeModel, type ParserInfo } from "./info.ts";
import { type JobTasks, jobTasks, type SharedModel, type Written } from "./jobs.ts";
import type { Model } from "./model-file.ts";
import { type ParseOptions, type ResolvedOptions, resolveParseOptions, type StreamOptions } from "./parse-options.ts";
import { asSentence, isPiece, notSentences, portionsOf, type StreamSource, splitText, type Words } from "./sources.ts";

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
  /** The CoNLL-U of `parseStream`'s sentences, some at a time. For raw text it is the fastest way to a file. */
  parseToConllu(source: StreamSource, options?: StreamOptions): AsyncIterable<string>;
  /** Stops the worker threads. Idle ones never keep a process alive, so this only frees their memory sooner. */
  close(): Promise<void>;
}

const CHUNK_WORDS = 2500;
/** What a piece of text is counted as, before it is split. */
const UNITS_PER_WORD = 5;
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
  const segmenter = model.segmenter && shareSegmenter(kernels, { definition: model.segmenter, floats }, precision);
  const shared: SharedModel = { definition, values, segmenter };
  const local = jobTasks(kernels, shared);
  const pools = new Map<number, Promise<Workers<JobTasks>>>();
  const chunkWords = split ? TRANSFORMER_CHUNK_WORDS : CHUNK_WORDS;

  function poolOf(threads: number): Promise<Workers<JobTasks>> {
    const pool =
      pools.get(threads) ?? host.startWorkers<JobTasks>({ role: "parse", kernels: kernels.handle, shared }, threads);
    pools.set(threads, pool);
    return pool;
  }

  const splitterFor =
    ({ text }: ResolvedOptions) =>
    (piece: TextPiece): Sentence[] =>
      sentencesIn(piece, local.split({ pieces: [piece], text })[0], text.ranges);

  function annotate(input: readonly Words[], options: ParseOptions = {}): Sentence[] {
    const annotator = createAnnotator(resolveParseOptions(options, definition.settings), calibrations, split);
    if (typeof input === "string" || !(Symbol.iterator in Object(input))) throw notSentences();
    const items = Array.from(input, (words) => annotator.itemOf(asSentence(words)));
    return annotator.finish(items, local.parse(annotator.jobFor(items, false))) as Sentence[];
  }

  function segment(text: string, options: ParseOptions = {}): Document {
    const resolved = resolveParseOptions(options, definition.settings);
    if (typeof text !== "string") {
      throw new UsageError(
        "NOT_TEXT",
        "Give the text as a string. Lists of words go to annotate(), and streams to parseStream().",
      );
    }
    return { sentences: splitText(text, resolved.from, splitterFor(resolved)) };
  }

  /** The results of each job in turn. Wrong options are refused at once, and not when the first is asked for. */
  function runJobs(
    source: StreamSource,
    options: StreamOptions,
    asConllu: boolean,
  ): AsyncIterable<(Sentence | Written)[]> {
    const resolved = resolveParseOptions(options, definition.settings);
    const annotator = createAnnotator(resolved, calibrations, split);
    const { threads = host.defaultThreads, signal } = options;
    if (!(Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source))) throw notSentences();
    const splitHere = splitterFor(resolved);
    let wordsSeen = 0;

    async function* work(): AsyncIterable<Work> {
      for await (const portion of portionsOf(source, resolved.from, splitHere)) {
        if (!isPiece(portion)) yield annotator.itemOf(portion);
        // Only this thread has a transformer's tokenizer, and that needs the words.
        else if (split) yield* splitHere(portion).map(annotator.itemOf);
        else yield portion;
      }
    }

    function sizeOf(own: Work): number {
      const words = isPiece(own) ? own.text.length / UNITS_PER_WORD : own.sentence.words.length;
      wordsSeen += words;
      return words + 1;
    }

    async function run(chunk: Work[]): Promise<(Sentence | Written)[]> {
      signal?.throwIfAborted();
      const job = annotator.jobFor(chunk, asConllu);
      const inWorker = threads > 1 && (pools.has(threads) || wordsSeen > CHUNKS_BEFORE_WORKERS * chunkWords);
      return annotator.finish(chunk, inWorker ? await (await poolOf(threads)).run("parse", job) : local.parse(job));
    }

    return mapInOrder(inChunks(work(), sizeOf, chunkWords), run, 2 * threads, signal);
  }

  return {
    info: describeModel(model, kernels, precision),
    annotate,
    segment,
    parse: (text, options) => ({ sentences: annotate(segment(text, options).sentences, options) }),

    parseStream(source, options = {}) {
      const jobs = runJobs(source, options, false);
      return (async function* () {
        for await (const sentences of jobs) yield* sentences as Sentence[];
      })();
    },

    parseToConllu(source, options = {}) {
      const jobs = runJobs(source, options, true);
      let ordinal = 0;
      function written(result: Sentence | Written): string {
        ordinal += "conllu" in result ? result.sentences : 1;
        return "conllu" in result ? result.conllu : formatConllu(withIdAndText(result, ordinal));
      }
      return (async function* () {
        for await (const results of jobs) yield results.map(written).join("");
      })();
    },

    async close() {
      const running = [...pools.values()];
      pools.clear();
      await Promise.all(running.map(async (pool) => (await pool).close()));
    },
  };
}
