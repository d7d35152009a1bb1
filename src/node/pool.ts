// The pool of threads that `parse`, `train`, `serve` and `corpus` all work on, and the half of it that a thread runs.

import { once } from "node:events";
import { MessageChannel, type MessagePort, parentPort } from "node:worker_threads";
import { Piscina, workerData } from "piscina";
import type { ErrorCode } from "../document/error-codes.ts";
import { RootwardError, UsageError } from "../document/errors.ts";
import type { Tasks, WorkerOptions, Workers } from "../pipeline/host.ts";
import { packagePath } from "./package.ts";

export type { Workers };

export interface TaskRequest {
  task: string;
  input: never;
  /** Shared with the calling thread, which sets it to 1 on an abort. Only a task that has a signal has it. */
  cancelled?: Int32Array;
}

/** Posting an error loses its class and code, so faults that the user can mend travel as data. */
export type Reply = { result: unknown } | { fault: { code: ErrorCode; message: string; isUsage: boolean } };

export interface PoolOptions extends WorkerOptions {
  /** A file in dist/ whose default export comes from `offerTasks`. */
  script: string;
  /** What each thread makes its tasks from. */
  setup?: unknown;
  threads: number;
  /** The size of the heap's young generation in each thread, if not V8's own. */
  nurseryMegabytes?: number;
}

interface LoanRequest {
  key: number;
  port: MessagePort;
}

const SPARE_IDLE_MS = 60_000;

/** The tasks of a signal share one flag, since Node warns of a signal that has over ten listeners. */
const flags = new WeakMap<AbortSignal, Int32Array>();

function flagOf(signal: AbortSignal): Int32Array {
  const known = flags.get(signal);
  if (known) return known;
  const flag = new Int32Array(new SharedArrayBuffer(4));
  signal.addEventListener("abort", () => Atomics.store(flag, 0, 1), { once: true });
  flags.set(signal, flag);
  return flag;
}

const closed = (): UsageError =>
  new UsageError("CLOSED", "The threads were closed while they had work. Let each stream end before you call close().");

export function startPool<Offered extends Tasks>({
  script,
  setup,
  threads,
  lend,
  spareThreads = 0,
  tasksPerThread = 1,
  nurseryMegabytes,
}: PoolOptions): Workers<Offered> {
  let pool: Piscina<TaskRequest, Reply> | undefined = start();
  let isClosed = false;

  function start(): Piscina<TaskRequest, Reply> {
    const started = new Piscina<TaskRequest, Reply>({
      filename: packagePath("dist", script),
      workerData: setup,
      minThreads: threads,
      maxThreads: threads + spareThreads,
      concurrentTasksPerWorker: tasksPerThread,
      idleTimeout: SPARE_IDLE_MS,
      // The caller's flags, such as --input-type or --inspect, are not meant for its workers.
      execArgv: [],
      recordTiming: false,
      // Otherwise a task that finds no free thread goes to the back, and an ordered stream waits for it.
      stricterFIFO: true,
      resourceLimits: { maxYoungGenerationSizeMb: nurseryMegabytes },
    });
    // A thread that dies fails its task, and is replaced. Piscina gives up on that once a thread fails to start, and
    // would keep the waiting tasks for ever. So they fail here, and the next task starts a new pool.
    started.on("workerDestroy", () =>
      setImmediate(() => {
        if (pool !== started || started.threads.length > 0) return;
        pool = undefined;
        void started.destroy();
      }),
    );
    started.on("message", ({ key, port }: LoanRequest) => port.postMessage(lend?.(key)));
    return started.on("error", () => {});
  }

  return {
    async run(task, input, signal) {
      signal?.throwIfAborted();
      if (isClosed) throw closed();
      pool ??= start();
      // Given the signal, Piscina would end the thread, and with it the model that it has loaded.
      const reply = await pool
        .run({ task, input, cancelled: signal && flagOf(signal) } as TaskRequest)
        .catch((error: unknown) => {
          throw isClosed ? closed() : error;
        });
      signal?.throwIfAborted();
      if ("result" in reply) return reply.result as never;
      throw new (reply.fault.isUsage ? UsageError : RootwardError)(reply.fault.code, reply.fault.message);
    },
    async close() {
      const running = pool;
      [pool, isClosed] = [undefined, true];
      await running?.destroy();
    },
  };
}

/** In a worker, this fetches what the pool's `lend` gives for the key. */
export async function borrow<Loan>(key: number): Promise<Loan> {
  const { port1: own, port2: port } = new MessageChannel();
  parentPort?.postMessage({ key, port } satisfies LoanRequest, [port]);
  const [loan] = await once(own, "message");
  own.close();
  return loan;
}

/** The tasks are made for the first request. If that fails, so does the request, and the next one tries again. */
export function offerTasks<Setup>(
  make: (setup: Setup) => Tasks | Promise<Tasks>,
): (request: TaskRequest) => Promise<Reply> {
  let tasks: Tasks | undefined;
  return async ({ task, input, cancelled }) => {
    const isCancelled = (): boolean => cancelled !== undefined && Atomics.load(cancelled, 0) === 1;
    try {
      tasks ??= await make(workerData);
      return { result: isCancelled() ? null : await tasks[task](input, isCancelled) };
    } catch (error) {
      if (!(error instanceof RootwardError)) throw error;
      return { fault: { code: error.code, message: error.message, isUsage: error instanceof UsageError } };
    }
  };
}
