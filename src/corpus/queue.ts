// Shards on a BullMQ queue. The output folder says what is done, so the queue keeps no job that has ended.

import { once } from "node:events";
import { unescape as unescaped } from "node:querystring";
import type { Queue, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { RootwardError, UsageError } from "../document/errors.ts";
import { isTransient, isUnfit, MAX_ATTEMPTS, recordFailure, startShardRunner } from "./runner.ts";
import type { ShardTicket } from "./shard.ts";
import type { Fault } from "./store.ts";
import { digest } from "./store.ts";

const QUEUE = "rootward";
/** The set of the output folders that have been submitted, for `corpus status`. */
const FOLDERS = "rootward:folders";
/** A worker that has not renewed its lock for this long is taken for dead, and its shard goes to another. */
const LOCK_MS = 15_000;

interface Link {
  bullmq: typeof import("bullmq");
  connection: Redis;
  queue: Queue<ShardTicket>;
}

function serverAt(address: string): URL {
  const url = URL.canParse(address) ? new URL(address.replace(/^valkey/, "redis")) : null;
  if (!url?.hostname || !["redis:", "rediss:"].includes(url.protocol) || !/^\/?\d*$/.test(url.pathname)) {
    throw new UsageError(
      "BAD_OPTION",
      "`queue` takes an address such as redis://:PASSWORD@HOST:6379, or rediss:// for TLS. It may end in /0, the number of a database.",
    );
  }
  // A % that begins no escape is meant as it stands, and the client would fail on it.
  url.username = encodeURIComponent(unescaped(url.username));
  url.password = encodeURIComponent(unescaped(url.password) || (process.env.ROOTWARD_QUEUE_PASSWORD ?? ""));
  return url;
}

/** Whether the error is the server's own answer, as opposed to a fault of the connection. */
const isRefusal = (error: unknown): error is Error => error instanceof Error && error.name === "ReplyError";

/** A server that goes away later is waited for, but one that is not there at the start is more likely a wrong address. */
async function withQueue<Result>(
  address: string,
  warn: (message: string) => void,
  use: (link: Link) => Promise<Result>,
): Promise<Result> {
  const url = serverAt(address);
  const [bullmq, { Redis }] = await Promise.all([import("bullmq"), import("ioredis")]).catch((cause: unknown) => {
    throw new RootwardError(
      "NO_QUEUE_LIBRARY",
      "A queue needs two more packages beside Rootward: npm install bullmq ioredis",
      { cause },
    );
  });
  const connection = new Redis(url.href, { lazyConnect: true, maxRetriesPerRequest: null });
  let [fault, isUp]: [Error | undefined, boolean] = [undefined, false];
  connection.on("error", (error) => {
    fault ??= error;
    if (isUp) warn(`Lost the queue at ${url.host} (${error.message}). Waiting for it to come back.`);
    isUp = false;
  });
  connection.on("ready", () => {
    isUp = true;
  });
  try {
    // A client only logs a database that it cannot select, and would go on in database 0.
    const { db } = connection.options;
    const selected = connection.connect().then(() => (db ? connection.select(db) : undefined));
    await selected.catch((error: Error) => {
      const problem = `Cannot use the queue at ${url.host} (${(fault ?? error).message}).`;
      throw new RootwardError(
        "NO_QUEUE",
        `${problem} Check that Valkey or Redis runs there, the password and the number of the database.`,
      );
    });
    const queue = new bullmq.Queue<ShardTicket>(QUEUE, { connection }).on("error", () => {});
    return await use({ bullmq, connection, queue }).finally(() => queue.close());
  } catch (cause) {
    if (!isRefusal(cause)) throw cause;
    const problem = `The queue at ${url.host} refused a command (${cause.message}).`;
    const remedy = "Check that the server has memory free and is no replica, and what this user may do.";
    throw new RootwardError("QUEUE_REFUSED", `${problem} ${remedy}`, { cause });
  } finally {
    connection.disconnect();
  }
}

/** Returns how many shards there were. One that is in the queue already is not added again. */
export function enqueue(
  address: string,
  jobs: AsyncIterable<ShardTicket>,
  out: string,
  warn: (message: string) => void,
): Promise<number> {
  const retrying = { attempts: MAX_ATTEMPTS, backoff: { type: "exponential", delay: 2000 } } as const;
  return withQueue(address, warn, async ({ connection, queue }) => {
    let count = 0;
    for await (const job of jobs) {
      if (count++ === 0) await connection.sadd(FOLDERS, out);
      const jobId = `shard-${digest(job.out, job.output, job.id, job.shard, job.model)}`;
      await queue.add("shard", job, { jobId, ...retrying, removeOnComplete: true, removeOnFail: true });
    }
    return count;
  });
}

/** `workers` is null for a user who may not list the server's clients. */
export type QueueStatus = Record<"waiting" | "running", number> & { workers: number | null };

async function countJobs(queue: Queue<ShardTicket>): Promise<Omit<QueueStatus, "workers">> {
  const { waiting, delayed, active } = await queue.getJobCounts("waiting", "delayed", "active");
  return { waiting: waiting + delayed, running: active };
}

export function queueStatus(
  address: string,
  warn: (message: string) => void,
): Promise<{ queue: QueueStatus; folders: string[] }> {
  const unlessForbidden = (error: Error): Promise<null> | null =>
    /^NOPERM/.test(error.message) ? null : Promise.reject(error);
  return withQueue(address, warn, async ({ connection, queue }) => ({
    queue: { ...(await countJobs(queue)), workers: await queue.getWorkersCount().catch(unlessForbidden) },
    folders: (await connection.smembers(FOLDERS)).sort(),
  }));
}

export interface WorkOptions {
  threads: number;
  /** Stop once no shard is waiting or running on any machine. */
  untilEmpty: boolean;
  /** Resolves when the worker should finish the shards in hand and stop. */
  stopped: Promise<unknown>;
  report(job: ShardTicket, fault: Fault | null): void;
  warn(message: string): void;
}

/** Returns how many shards it gave up on. */
export function runWorker(
  address: string,
  { threads, untilEmpty, stopped, report, warn }: WorkOptions,
): Promise<number> {
  return withQueue(address, warn, async ({ bullmq, connection, queue }) => {
    const runner = startShardRunner(threads, warn);
    const records: Promise<void>[] = [];
    const unfit = new AbortController();
    const worker: Worker<ShardTicket> = new bullmq.Worker<ShardTicket>(
      QUEUE,
      async ({ data }) => {
        const fault = await runner.run(data);
        report(data, fault);
        if (fault && isUnfit(fault)) {
          await worker.pause(true);
          unfit.abort(new RootwardError(fault.code, "This worker stops, since it would fail the other shards too."));
        }
        if (fault)
          throw Object.assign(new (isTransient(fault) ? Error : bullmq.UnrecoverableError)(fault.message), { fault });
      },
      {
        connection,
        concurrency: threads,
        lockDuration: LOCK_MS,
        stalledInterval: LOCK_MS / 3,
        maxStalledCount: MAX_ATTEMPTS,
        runRetryDelay: 1000,
      },
    );
    // BullMQ tries again after any error. The connection reports its own, but a refusal would repeat in silence.
    const refusals = new Set<string>();
    worker.on("error", (error) => {
      if (!isRefusal(error) || refusals.has(error.message)) return;
      refusals.add(error.message);
      warn(`The queue refused a command (${error.message}). Trying again until it accepts.`);
    });
    worker.on("failed", (job, error: Error & { fault?: Fault }) => {
      const isLast = job && (job.attemptsMade >= MAX_ATTEMPTS || !error.fault || !isTransient(error.fault));
      if (isLast)
        records.push(
          recordFailure(job.data, error.fault ?? { code: "WORKER_LOST", message: error.message }, job.attemptsMade),
        );
    });
    let timer: ReturnType<typeof setInterval> | undefined;
    const emptied = new Promise<void>((resolve) => {
      const check = ({ waiting, running }: Omit<QueueStatus, "workers">): unknown =>
        waiting + running === 0 && resolve();
      if (untilEmpty) timer = setInterval(() => countJobs(queue).then(check, () => {}), 200);
    });
    await Promise.race([stopped, emptied, once(unfit.signal, "abort")]);
    clearInterval(timer);
    // Without its server, a worker could neither hand in its shards nor stop waiting to.
    await worker.close(connection.status !== "ready");
    await Promise.all([...records, runner.close()]);
    unfit.signal.throwIfAborted();
    return records.length;
  });
}
