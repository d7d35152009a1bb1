// Decides which jobs go to the threads next. Short ones that have queued up go out together, and ahead of long ones.
import type { Workers } from "../node/pool.ts";
import { ABANDONED, isLong, type Job, type Outcome, SLICE_CHARACTERS, sizeOf } from "./jobs.ts";
import type { ServerTasks } from "./worker.ts";

/** An abort drops a job that is waiting, and stops a long one that is running at the end of its slice. */
export type Dispatch = (job: Job, signal: AbortSignal) => Promise<Outcome>;

interface Waiting {
  job: Job;
  signal: AbortSignal;
  settle(outcome: Outcome): void;
}

/** A few characters can be slow to parse, as one long sentence is. After this time a short job counts as long. */
const SHORT_MS = 500;

/** The pool must have a spare thread, which takes the short jobs while all the others have long ones. */
export function createDispatcher(pool: Pick<Workers<ServerTasks>, "run">, threads: number): Dispatch {
  const waiting: Record<"short" | "long", Waiting[]> = { short: [], long: [] };
  const running = { short: 0, long: 0 };

  function takeBatch(queue: Waiting[]): Waiting[] {
    let [length, size] = [1, sizeOf(queue[0].job)];
    for (; length < queue.length && size + sizeOf(queue[length].job) <= SLICE_CHARACTERS; length++)
      size += sizeOf(queue[length].job);
    return queue.splice(0, length);
  }

  async function start(kind: "short" | "long"): Promise<void> {
    const batch = takeBatch(waiting[kind]);
    const jobs = batch.map(({ job }) => job);
    const signal = batch.length === 1 ? batch[0].signal : undefined;
    let counted = kind;
    running[kind]++;
    const overdue = setTimeout(() => {
      running[counted]--;
      counted = "long";
      running.long++;
      fillThreads();
    }, SHORT_MS);
    const outcomes = await pool
      .run("runJobs", jobs, signal)
      .catch((error: unknown) => jobs.map(() => (signal?.aborted ? ABANDONED : { bug: String(error) })));
    clearTimeout(overdue);
    running[counted]--;
    for (const [index, { settle }] of batch.entries()) settle(outcomes[index]);
    fillThreads();
  }

  function fillThreads(): void {
    const busy = (): number => running.short + running.long;
    // Long jobs may always have one thread, so that a steady flow of short ones cannot starve them.
    if (waiting.long.length > 0 && running.long === 0 && busy() <= threads) void start("long");
    while (waiting.short.length > 0 && (busy() < threads || (running.short === 0 && busy() === threads)))
      void start("short");
    while (waiting.long.length > 0 && running.long < threads && busy() < threads) void start("long");
  }

  return (job, signal) =>
    new Promise((settle) => {
      if (signal.aborted) return settle(ABANDONED);
      const [queue, entry] = [waiting[isLong(job) ? "long" : "short"], { job, signal, settle }];
      signal.addEventListener("abort", () => {
        if (queue.includes(entry)) queue.splice(queue.indexOf(entry), 1)[0].settle(ABANDONED);
      });
      queue.push(entry);
      fillThreads();
    });
}
