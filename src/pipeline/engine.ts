// One loaded model with its threads. It does the jobs that a pipeline cuts.
import type { Sentence } from "../document/sentence.ts";
import type { ProseReaders } from "../formats/markup/prose.ts";
import type { Example, Prediction } from "../models/network.ts";
import type { WordFinder } from "../text/forms/known-words.ts";
import type { Splitter } from "../text/pieces.ts";
import { createAnnotator, type Work } from "./annotator.ts";
import { sentencesIn } from "./block-output.ts";
import type { ReadingAids } from "./cutters.ts";
import type { Host, Workers } from "./host.ts";
import type { ParserInfo } from "./info.ts";
import { type JobTasks, jobTasks, type Written } from "./jobs.ts";
import { type ResolvedOptions, resolveParseOptions, type StreamOptions } from "./parse-options.ts";
import type { LoadedModel } from "./shared-model.ts";
import { isPiece, type Portion } from "./sources.ts";

export interface Engine {
  readonly info: ParserInfo;
  readonly words: WordFinder;
  readonly aids: ReadingAids;
  /** How many words make a job. */
  readonly jobWords: number;
  /** Refuses wrong options. */
  begin(options: StreamOptions): EngineCall;
  /** The network's own first-order answers, on the calling thread. */
  predict(examples: readonly Example[]): Prediction[];
  close(): Promise<void>;
}

/** An engine with the options of one call. */
export interface EngineCall {
  readonly resolved: ResolvedOptions;
  readonly threads: number;
  readonly split: Splitter;
  workOf(portion: Portion): Work[];
  parseHere(work: readonly Work[]): Sentence[];
  /** On a worker, once the call has had enough words to repay starting them. */
  parse(work: readonly Work[], asConllu: boolean): Promise<(Sentence | Written)[]>;
}

const JOB_WORDS = 2500;
/** What a piece of text is counted as, before it is split. */
const UNITS_PER_WORD = 5;
/** A transformer takes so long over each word that smaller jobs repay their posting. */
const TRANSFORMER_JOB_WORDS = 300;
/** A short input is done before workers could have started. */
const JOBS_BEFORE_WORKERS = 2;

export const wordsIn = (work: Work): number =>
  isPiece(work) ? work.text.length / UNITS_PER_WORD : work.sentence.words.length;

export function createEngine(host: Host, model: LoadedModel, readers?: ProseReaders): Engine {
  const { info, settings, calibrations, words, subwordsOf, kernels, shared } = model;
  const local = jobTasks(kernels, shared);
  const pools = new Map<number, Promise<Workers<JobTasks>>>();
  const jobWords = subwordsOf ? TRANSFORMER_JOB_WORDS : JOB_WORDS;

  function poolOf(threads: number): Promise<Workers<JobTasks>> {
    const pool =
      pools.get(threads) ?? host.startWorkers<JobTasks>({ role: "parse", kernels: kernels.handle, shared }, threads);
    pools.set(threads, pool);
    return pool;
  }

  function begin(options: StreamOptions): EngineCall {
    const resolved = resolveParseOptions(options, settings);
    const { text } = resolved;
    const { threads = host.defaultThreads, signal } = options;
    const { itemOf, jobFor, finish } = createAnnotator(resolved, calibrations, subwordsOf);
    let wordsSeen = 0;
    const split: Splitter = (piece) => {
      const [block] = local.split({ pieces: [piece], text });
      const lastStart = block.starts[block.sentences.at(-1)?.first ?? 0];
      return { sentences: sentencesIn(piece, block, text.ranges), lastStart };
    };
    return {
      resolved,
      threads,
      split,
      workOf(portion) {
        if (!isPiece(portion)) return [itemOf(portion)];
        // Only this thread has a transformer's tokenizer, and that needs the words.
        return subwordsOf ? split(portion).sentences.map(itemOf) : [portion];
      },
      parseHere: (work) => finish(work, local.parse(jobFor(work, false))) as Sentence[],
      async parse(work, asConllu) {
        // A text that is in memory never waits for anything, so its stream would hold up the whole program.
        await host.yieldTurn?.();
        signal?.throwIfAborted();
        const job = jobFor(work, asConllu);
        for (const own of work) wordsSeen += wordsIn(own);
        const inWorker = threads > 1 && (pools.has(threads) || wordsSeen > JOBS_BEFORE_WORKERS * jobWords);
        return finish(work, inWorker ? await (await poolOf(threads)).run("parse", job, signal) : local.parse(job));
      },
    };
  }

  return {
    info,
    words,
    jobWords,
    begin,
    aids: {
      readerOf: (name) => readers?.[name] ?? host.loadReaders?.()[name],
      isKnownWord: (word) => words.factsOf(word).frequency > 0,
    },

    predict(given) {
      const { text, predict: options } = resolveParseOptions({ order: 1 }, settings);
      const examples = given.map((own) => (subwordsOf ? { ...own, subwords: subwordsOf(own.forms) } : own));
      return local.parse({ examples, pieces: [], options, text, asConllu: false }).ofExamples;
    },

    async close() {
      const running = [...pools.values()];
      pools.clear();
      await Promise.all(running.map(async (pool) => (await pool).close()));
    },
  };
}
