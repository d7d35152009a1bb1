// Hands jobs to the worker threads. Those that have queued up while all were busy go out together.
import { Piscina } from "piscina";
import { packagePath } from "../node/package.ts";
import { ABANDONED, type Job, type Outcome } from "./jobs.ts";
import type { WorkerModels } from "./worker.ts";

export interface Dispatcher {
  /** An abort drops a job that is waiting, and stops one that is running at the end of its slice. */
  run(job: Job, signal: AbortSignal): Promise<Outcome>;
  close(): Promise<void>;
}

/** About 2,000 words: enough to parse at full speed, and little enough that a short request is not held up. */
const BATCH_CHARACTERS = 12_000;

const sizeOf = ({ input }: Job): number => (typeof input === "string" ? input.length : 6 * input.flat().length);

export async function startDispatcher(models: WorkerModels, threads: number): Promise<Dispatcher> {
  const pool = new Piscina<Job[], Outcome[]>({
    filename: packagePath("dist", "server-worker.js"),
    workerData: models,
    minThreads: threads,
    maxThreads: threads,
    execArgv: [],
    recordTiming: false,
  });
  // A worker that dies fails its task too, and is replaced.
  pool.on("error", () => {});
  await Promise.all(Array.from({ length: threads }, () => pool.run([])));
  const waiting: { job: Job; signal: AbortSignal; settle(outcome: Outcome): void }[] = [];
  let idle = threads;

  function nextBatch(): typeof waiting {
    const batch: typeof waiting = [];
    for (let size = 0; waiting.length > 0; ) {
      size += sizeOf(waiting[0].job);
      if (batch.length > 0 && size > BATCH_CHARACTERS) break;
      const [next] = waiting.splice(0, 1);
      if (next.signal.aborted) next.settle(ABANDONED);
      else batch.push(next);
    }
    return batch;
  }

  async function keepBusy(): Promise<void> {
    idle--;
    for (let batch = nextBatch(); batch.length > 0; batch = nextBatch()) {
      const jobs = batch.map(({ job }) => job);
      const outcomes = await pool.run(jobs).catch((error: unknown) => jobs.map(() => ({ bug: String(error) })));
      for (const [index, { settle }] of batch.entries()) settle(outcomes[index]);
    }
    idle++;
  }

  return {
    run: (job, signal) =>
      new Promise((settle) => {
        const abandoned = new Int32Array(new SharedArrayBuffer(4));
        signal.addEventListener("abort", () => Atomics.store(abandoned, 0, 1));
        waiting.push({ job: { ...job, abandoned }, signal, settle });
        if (idle > 0) void keepBusy();
      }),
    close: () => pool.destroy(),
  };
}
