// Decides what the threads do next. Short jobs that have queued up go out together, and ahead of long ones.
import { type Job, type JobResult, type LoadedModel, type Threads, wordsInJob } from "../node/parsing.ts";

/** A short job is done in about a tenth of a second, so that several together hold up no other request. */
const SHORT_WORDS = 2000;
/** A few words can be slow to parse, as one long sentence is. After this time a short job counts as long. */
const SHORT_MS = 500;

type Lane = "short" | "long";

interface Waiting {
  /** A short job shows its model and options, so that others with the same can join it. */
  short?: { model: LoadedModel; job: Job; key: string };
  runAlone(): Promise<unknown>;
  settle(result: unknown): void;
}

const keyOf = ({ options }: Job): string =>
  JSON.stringify(options, (_key, value: unknown) => (value instanceof RegExp ? String(value) : value));

/** Takes the first job of the queue, and as many later ones with the same model and options as make a short job. */
function takeBatch(queue: Waiting[]): Waiting[] {
  const batch = queue.splice(0, 1);
  const { short: first } = batch[0];
  let words = first ? wordsInJob(first.job) : Infinity;
  for (const other of first ? [...queue] : []) {
    const { short } = other;
    if (!short || short.model !== first?.model || short.key !== first.key) continue;
    words += wordsInJob(short.job);
    if (words > SHORT_WORDS) break;
    batch.push(...queue.splice(queue.indexOf(other), 1));
  }
  return batch;
}

/** The threads must have a spare one, which takes the short jobs while all the others have long ones. */
export function createDispatcher(threads: Threads): Threads {
  const { count } = threads;
  const waiting: Record<Lane, Waiting[]> = { short: [], long: [] };
  const running = { short: 0, long: 0 };

  /** No result depends on the rest of its job, so jobs can be joined. If the joined job fails, each is run alone. */
  async function runTogether(batch: readonly Waiting[]): Promise<void> {
    const shorts = batch.flatMap(({ short }) => short ?? []);
    if (shorts.length > 1) {
      const [paragraphs, examples] = [
        shorts.flatMap(({ job }) => job.paragraphs),
        shorts.flatMap(({ job }) => job.examples),
      ];
      const all = await threads.run(shorts[0].model, { ...shorts[0].job, paragraphs, examples }).catch(() => null);
      const shareOf = (
        { paragraphs: own, examples: given }: Job,
        { ofParagraphs, ofExamples }: JobResult,
      ): JobResult => ({
        ofParagraphs: ofParagraphs.splice(0, own.length),
        ofExamples: ofExamples.splice(0, given.length),
      });
      if (all) return void shorts.forEach(({ job }, index) => void batch[index].settle(shareOf(job, all)));
    }
    for (const { runAlone, settle } of batch) {
      const result = runAlone();
      settle(result);
      await result.catch(() => {});
    }
  }

  async function start(lane: Lane): Promise<void> {
    let counted = lane;
    running[lane]++;
    const overdue = setTimeout(() => {
      running[counted]--;
      counted = "long";
      running.long++;
      fillThreads();
    }, SHORT_MS);
    await runTogether(takeBatch(waiting[lane]));
    clearTimeout(overdue);
    running[counted]--;
    fillThreads();
  }

  function fillThreads(): void {
    const busy = (): number => running.short + running.long;
    // Long jobs may always have one thread, so that a steady flow of short ones cannot starve them.
    if (waiting.long.length > 0 && running.long === 0 && busy() <= count) void start("long");
    while (waiting.short.length > 0 && (busy() < count || (running.short === 0 && busy() === count)))
      void start("short");
    while (waiting.long.length > 0 && running.long < count && busy() < count) void start("long");
  }

  function enqueue<Result>(runAlone: () => Promise<Result>, signal?: AbortSignal, short?: Waiting["short"]) {
    signal?.throwIfAborted();
    return new Promise<Result>((resolve, reject) => {
      const queue = waiting[short ? "short" : "long"];
      const entry: Waiting = { short, runAlone, settle };
      function drop(): void {
        if (!queue.includes(entry)) return;
        queue.splice(queue.indexOf(entry), 1);
        reject(signal?.reason);
      }
      function settle(result: unknown): void {
        signal?.removeEventListener("abort", drop);
        resolve(result as Result);
      }
      signal?.addEventListener("abort", drop);
      queue.push(entry);
      fillThreads();
    });
  }

  return {
    count,
    close: threads.close,
    readProse: async (source, signal) => enqueue(() => threads.readProse(source, signal), signal),
    async run(model, job, signal) {
      const short = wordsInJob(job) <= SHORT_WORDS ? { model, job, key: keyOf(job) } : undefined;
      return enqueue(() => threads.run(model, job, signal), signal, short);
    },
  };
}
