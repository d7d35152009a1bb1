// The one path that all parsing takes: source → units, each with its language → jobs → `runJob` → sentences or CoNLL-U.
import { withIdAndText } from "../document/metadata.ts";
import type { Sentence } from "../document/sentence.ts";
import { formatConllu } from "../formats/conllu.ts";
import type { ProseReaders } from "../formats/markup/prose.ts";
import { inChunks, mapInOrder } from "../io/streams.ts";
import { cutIntoBatches } from "../models/batches.ts";
import { DocumentReader, type ReaderContext, type Unit } from "./document-reader.ts";
import type { Host } from "./host.ts";
import { type Entry, type Goal, JobMaker, type Outcome, wordsIn } from "./job-maker.ts";
import { createNotices, type Languages } from "./languages.ts";
import {
  checkSentenceOptions,
  checkTextOptions,
  type ParseOptions,
  resolveOptions,
  type StreamOptions,
} from "./parse-options.ts";
import { runJob, type Written } from "./run-job.ts";
import { asSentence, notSentences, SentenceReader, type Words } from "./sentence-reader.ts";
import { type ShardStart, type StreamSource, unitsOf } from "./sources.ts";
import { componentsHere, shareWork, startThreads, type Threads } from "./threads.ts";

export interface Pipeline {
  readonly languages: Languages;
  /** Takes raw text or given sentences to the goal, on the calling thread. */
  run(input: string | Iterable<Words>, options: ParseOptions, goal: "words" | "trees"): Sentence[];
  /** Gives the sentences of each job in turn. Wrong options are refused at once, and not when the first is asked for. */
  stream(source: StreamSource, options: StreamOptions, goal?: "words" | "trees"): AsyncIterable<Sentence[]>;
  /** Gives their CoNLL-U. If the source is a shard of a file, `start` says how much of the file came before. */
  write(source: StreamSource, options: StreamOptions, start?: ShardStart): AsyncIterable<Written[]>;
  close(): Promise<void>;
}

export interface PipelineOptions {
  readers?: ProseReaders;
  onNotice?(message: string): void;
  /** A caller that has several streams at once gives them one set of threads, which then does all their jobs. */
  threads?: Threads;
  /** A program that has nothing else to do lets its own thread be one of those that parse. */
  sharesWork?: boolean;
  /** The pipeline takes over these threads, which were started before its model was loaded. */
  early?: Threads;
}

const JOB_WORDS = 2500;
/** A transformer takes so long over each word that smaller jobs repay their posting. */
const TRANSFORMER_JOB_WORDS = 300;
/** An input of no more jobs than this is done before workers could have started. */
const JOBS_BEFORE_WORKERS = 2;

/** Jobs are read ahead so that no thread waits. One that shares the work also goes on while its workers start. */
const jobsAhead = (threads: number, isShared: boolean): number => (isShared ? 3 * threads + 6 : 2 * threads);

const sizeOf = (entry: Entry): number => wordsIn(entry) + 1;

export function createPipeline(host: Host, languages: Languages, given: PipelineOptions = {}): Pipeline {
  const notices = createNotices(given.onNotice ?? (() => {}));
  const readerOf: ReaderContext["readerOf"] = (name) => given.readers?.[name] ?? host.loadReader?.(name);
  const jobWords = languages.main.subwordsOf ? TRANSFORMER_JOB_WORDS : JOB_WORDS;
  const started = new Map<number, Threads>(given.early && [[given.early.count, given.early]]);

  const contextOf = (options: StreamOptions): ReaderContext => ({
    languages,
    notices,
    options: resolveOptions(options),
    readerOf,
  });

  function threadsFor(count: number, words: number): Threads | undefined {
    if (!given.threads && !started.has(count) && count > 1 && words > JOBS_BEFORE_WORKERS * jobWords)
      started.set(count, (given.sharesWork ? shareWork : startThreads)(host, count));
    return given.threads ?? started.get(count);
  }

  function runJobs(
    source: StreamSource,
    options: StreamOptions,
    goal: Goal,
    start?: ShardStart,
  ): AsyncIterable<[Entry, Outcome][]> {
    const context = contextOf(options);
    const maker = new JobMaker(context, goal, start !== undefined);
    if (!(Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source))) throw notSentences();
    const { threads: count = given.threads?.count ?? host.defaultThreads, signal } = options;
    let words = 0;

    async function* allEntries(): AsyncIterable<Entry[]> {
      for await (const units of unitsOf(context, source, start)) {
        const entries: Entry[][] = [];
        try {
          for (const unit of units) entries.push(maker.push(unit));
        } finally {
          // The entries above a fault are handed on before the fault is.
          yield entries.flat();
        }
      }
      yield maker.end();
    }

    async function parseEntries(entries: Entry[]): Promise<[Entry, Outcome][]> {
      for (const entry of entries) words += wordsIn(entry);
      // A text that is in memory never waits for anything, so its stream would hold up the whole program.
      await host.yieldTurn?.();
      signal?.throwIfAborted();
      const threads = threadsFor(count, words);
      const { jobs, outcomesOf } = maker.jobsOf(entries);
      const results = jobs.map(
        async ([model, job]) => threads?.run(model, job, signal) ?? runJob(componentsHere(model), job),
      );
      return outcomesOf(await Promise.all(results)).map((outcome, at) => [entries[at], outcome]);
    }

    const depth = jobsAhead(count, given.sharesWork === true && count > 1);
    return mapInOrder(inChunks(allEntries(), sizeOf, jobWords), parseEntries, depth, signal);
  }

  return {
    languages,

    run(input, options, goal) {
      const context = contextOf(options);
      const maker = new JobMaker(context, goal, false);
      const all = [...unitsIn(context, input)].flatMap((unit) => maker.push(unit)).concat(maker.end());
      // Nothing else can run in between, so the jobs may be long, which fills the batches better.
      return cutIntoBatches(all, sizeOf, 4 * jobWords).flatMap((entries) => {
        const { jobs, outcomesOf } = maker.jobsOf(entries);
        return outcomesOf(jobs.map(([model, job]) => runJob(componentsHere(model), job))).flat() as Sentence[];
      });
    },

    stream(source, options, goal = "trees") {
      const jobs = runJobs(source, options, goal);
      return (async function* () {
        for await (const outcomes of jobs) yield outcomes.flatMap(([, sentences]) => sentences as Sentence[]);
      })();
    },

    write(source, options, start) {
      const jobs = runJobs(source, options, "conllu", start);
      let ordinal = start?.sentences ?? 0;
      function written([{ language }, outcome]: [Entry, Outcome]): Written[] {
        if (Array.isArray(outcome))
          return outcome.map((sentence) => writeSentence(sentence, ++ordinal, language.isForeign));
        ordinal += outcome.sentences;
        return [outcome];
      }
      return (async function* () {
        for await (const outcomes of jobs) yield outcomes.flatMap(written);
      })();
    },

    async close() {
      const running = [...started.values()];
      started.clear();
      await Promise.all(running.map((threads) => threads.close()));
    },
  };
}

function* unitsIn(context: ReaderContext, input: string | Iterable<Words>): Iterable<Unit> {
  if (typeof input === "string") {
    checkTextOptions(context.options);
    const reader = new DocumentReader(context, { text: input }, 1);
    yield* reader.push(input);
    yield* reader.end();
  } else {
    checkSentenceOptions(context.options);
    const reader = new SentenceReader(context);
    for (const words of input) yield* reader.push(asSentence(words));
    yield* reader.end();
  }
}

function writeSentence(sentence: Sentence, ordinal: number, isForeign: boolean): Written {
  return {
    conllu: formatConllu(withIdAndText(sentence, ordinal)),
    sentences: 1,
    words: sentence.words.length,
    passedOver: Number(sentence.error !== undefined),
    uncertified: Number(sentence.certified === false),
    foreignLanguage: isForeign ? (sentence.language ?? null) : null,
  };
}
