// Runs shards on this machine's threads, for a queue's worker or with no queue at all.
import { existsSync } from "node:fs";
import { RootwardError } from "../document/errors.ts";
import { startPool } from "../node/pool.ts";
import type { ShardJob } from "./shard.ts";
import { type Fault, settingsPath, shardPath, writeRecord } from "./store.ts";
import type { ShardTasks } from "./worker.ts";

export const MAX_ATTEMPTS = 3;

export interface ShardThreads {
  /** Never rejects: a crash is a fault too. */
  run(job: ShardJob): Promise<Fault | null>;
  close(): Promise<void>;
}

export function startShardThreads(threads: number): ShardThreads {
  const pool = startPool<ShardTasks>({ script: "corpus-worker.js", threads });
  const faultOf = (error: unknown): Fault =>
    error instanceof RootwardError
      ? { code: error.code, message: error.message }
      : { code: "WORKER_CRASHED", message: String(error) };
  return { run: (job) => pool.run("runShard", job).then(() => null, faultOf), close: pool.close };
}

/** A fault of the machine or its disks may pass, or spare the next worker. One in the data will not. */
export const isTransient = ({ code }: Fault): boolean => /^(?:FILE_|WORKER_|OUT_OF_MEMORY|DOWNLOAD_|HUB_)/.test(code);

/** Such a worker would fail every shard, and faster than the others parse them. */
export const isUnfit = ({ code }: Fault): boolean => code === "FILE_NOT_SHARED" || code === "WORKER_DIFFERS";

export async function recordFailure(job: ShardJob, fault: Fault, attempts: number): Promise<void> {
  if (!existsSync(settingsPath(job.out))) return;
  // The disk that failed the shard may fail this too, and the caller has already said why.
  await (async () => writeRecord(shardPath(job.out, job, job.shard, "failed"), { ...fault, attempts }))().catch(
    () => {},
  );
}

/**
 * `report` hears of each shard as it ends. After an error or an abort, the shards in hand are finished and no more are
 * begun, so nothing is still being written when this rejects.
 */
export async function runLocally(
  jobs: AsyncGenerator<ShardJob>,
  threads: number,
  report: (job: ShardJob, fault: Fault | null) => void,
): Promise<void> {
  const pool = startShardThreads(threads);
  async function takeShards(): Promise<void> {
    // A thread that leaves this loop early ends the generator that all of them share.
    for await (const job of jobs) {
      let [fault, attempts] = [await pool.run(job), 1];
      for (; fault && isTransient(fault) && attempts < MAX_ATTEMPTS; attempts++) fault = await pool.run(job);
      if (fault) await recordFailure(job, fault, attempts);
      report(job, fault);
    }
  }
  const takers = Array.from({ length: threads }, takeShards);
  await Promise.allSettled(takers);
  await pool.close();
  await Promise.all(takers);
}
