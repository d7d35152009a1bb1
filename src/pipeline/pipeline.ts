// A loaded model with its threads. It cuts the input into jobs, has them done, and keeps their order.

import { withIdAndText } from "../document/metadata.ts";
import type { Sentence } from "../document/sentence.ts";
import { formatConllu } from "../formats/conllu.ts";
import type { ProseReaders } from "../formats/markup/prose.ts";
import { inChunks, mapInOrder } from "../io/streams.ts";
import { parameterSpecsOf } from "../models/families.ts";
import type { Example, Prediction } from "../models/network.ts";
import type { SubwordSplitter } from "../models/transformer/subwords.ts";
import { type Kernels, Precision } from "../nn/kernels.ts";
import { loadParameters } from "../nn/parameters.ts";
import { findIn } from "../text/forms/known-words.ts";
import type { Splitter } from "../text/pieces.ts";
import { shareSegmenter } from "../text/segmenter/load.ts";
import { createAnnotator, type Work } from "./annotator.ts";
import { sentencesIn } from "./block-output.ts";
import { cutterMaker, type ReadingAids } from "./cutters.ts";
import type { Host, Workers } from "./host.ts";
import { describeModel, type ParserInfo } from "./info.ts";
import { type JobTasks, jobTasks, type SharedModel, type Written } from "./jobs.ts";
import type { Model } from "./model-file.ts";
import { type ParseOptions, type ResolvedOptions, resolveParseOptions, type StreamOptions } from "./parse-options.ts";
import {
  asSentence,
  type Earlier,
  FIRST_DOCUMENT,
  isPiece,
  notSentences,
  portionsOf,
  type StreamSource,
  splitWith,
  type Words,
} from "./sources.ts";

export interface Pipeline {
  readonly info: ParserInfo;
  segment(text: string, options: ParseOptions): Sentence[];
  annotate(input: Iterable<Words>, options: ParseOptions): Sentence[];
  /** The network's own first-order answers, on the calling thread. */
  predict(examples: readonly Example[]): Prediction[];
  /** The sentences of each job in turn. Wrong options are refused at once, and not when the first is asked for. */
  stream(source: StreamSource, options: StreamOptions): AsyncIterable<Sentence[]>;
  /** Their CoNLL-U. If the source is the rest of a file, `earlier` says how much of it came before. */
  write(
    source: StreamSource,
    options: StreamOptions,
    earlier?: Earlier & { sentences: number },
  ): AsyncIterable<Written[]>;
  close(): Promise<void>;
}

const CHUNK_WORDS = 2500;
/** What a piece of text is counted as, before it is split. */
const UNITS_PER_WORD = 5;
/** A transformer takes so long over each word that smaller chunks repay their posting. */
const TRANSFORMER_CHUNK_WORDS = 300;
/** A short input is done before workers could have started. */
const CHUNKS_BEFORE_WORKERS = 2;

export function createPipeline(
  host: Host,
  kernels: Kernels,
  model: Model,
  split: SubwordSplitter | null,
  { precision, readers }: { precision: "int8" | "fp32"; readers?: ProseReaders },
): Pipeline {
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
    ({ text }: ResolvedOptions): Splitter =>
    (piece) => {
      const [block] = local.split({ pieces: [piece], text });
      const lastStart = block.starts[block.sentences.at(-1)?.first ?? 0];
      return { sentences: sentencesIn(piece, block, text.ranges), lastStart };
    };

  const { factsOf } = findIn(model.segmenter?.knownWords);
  const aids: ReadingAids = {
    readerOf: (name) => readers?.[name] ?? host.loadReaders?.()[name],
    isKnownWord: (word) => factsOf(word).frequency > 0,
  };

  function runJobs(
    source: StreamSource,
    options: StreamOptions,
    asConllu: boolean,
    earlier?: Earlier,
  ): AsyncIterable<(Sentence | Written)[]> {
    const resolved = resolveParseOptions(options, definition.settings);
    const annotator = createAnnotator(resolved, calibrations, split);
    const { threads = host.defaultThreads, signal } = options;
    if (!(Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source))) throw notSentences();
    const splitHere = splitterFor(resolved);
    let wordsSeen = 0;

    async function* work(): AsyncIterable<Work> {
      for await (const portion of portionsOf(source, cutterMaker(resolved, splitHere, aids), earlier)) {
        if (!isPiece(portion)) yield annotator.itemOf(portion);
        // Only this thread has a transformer's tokenizer, and that needs the words.
        else if (split) yield* splitHere(portion).sentences.map(annotator.itemOf);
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
      return annotator.finish(
        chunk,
        inWorker ? await (await poolOf(threads)).run("parse", job, signal) : local.parse(job),
      );
    }

    return mapInOrder(inChunks(work(), sizeOf, chunkWords), run, 2 * threads, signal);
  }

  return {
    info: describeModel(model, kernels, precision),

    segment(text, options) {
      const resolved = resolveParseOptions(options, definition.settings);
      const splitHere = splitterFor(resolved);
      return splitWith(cutterMaker(resolved, splitHere, aids)({ text }, FIRST_DOCUMENT), text, splitHere);
    },

    annotate(input, options) {
      const annotator = createAnnotator(resolveParseOptions(options, definition.settings), calibrations, split);
      const items = Array.from(input, (words) => annotator.itemOf(asSentence(words)));
      return annotator.finish(items, local.parse(annotator.jobFor(items, false))) as Sentence[];
    },

    predict(given) {
      const { text, predict: options } = resolveParseOptions({ order: 1 }, definition.settings);
      const examples = split ? given.map((example) => ({ ...example, subwords: split(example.forms) })) : given;
      return local.parse({ examples, pieces: [], options, text, asConllu: false }).ofExamples;
    },

    stream: (source, options) => runJobs(source, options, false) as AsyncIterable<Sentence[]>,

    write(source, options, earlier) {
      const jobs = runJobs(source, options, true, earlier);
      let ordinal = earlier?.sentences ?? 0;
      function written(result: Sentence | Written): Written {
        ordinal += "conllu" in result ? result.sentences : 1;
        if ("conllu" in result) return result;
        const conllu = formatConllu(withIdAndText(result, ordinal));
        return { conllu, sentences: 1, words: result.words.length, passedOver: Number(result.error !== undefined) };
      }
      return (async function* () {
        for await (const results of jobs) yield results.map(written);
      })();
    },

    async close() {
      const running = [...pools.values()];
      pools.clear();
      await Promise.all(running.map(async (pool) => (await pool).close()));
    },
  };
}
