// How far a corpus has come, from its output folder alone.
import { existsSync } from "node:fs";
import { RootwardError } from "../../document/errors.ts";
import { isFinished, plansIn, readRecord, type ShardResult, settingsPath, shardPath } from "./store.ts";
import type { Fault } from "./worker.ts";

export interface CorpusStatus {
  out: string;
  files: { total: number; done: number };
  shards: { total: number; done: number; failed: number };
  /** Of the input. */
  bytes: { total: number; done: number };
  words: number;
  passedOver: number;
  /** Of all workers together, over the latest shards. Null until one is done. */
  wordsPerSecond: number | null;
  secondsLeft: number | null;
  failures: (Fault & { file: string; shard: number; line: number; attempts: number })[];
  warnings: string[];
}

/** Speed is measured over the shards that ended this near the latest one. */
const RECENT_MS = 10 * 60_000;

/** The time during which any of them was running. */
function busySeconds(results: readonly ShardResult[]): number {
  let [total, reached] = [0, 0];
  for (const { began, ended } of results.toSorted((a, b) => a.began - b.began)) {
    total += Math.max(0, ended - Math.max(began, reached));
    reached = Math.max(reached, ended);
  }
  return total / 1000;
}

export function statusOf(out: string): CorpusStatus {
  if (!existsSync(settingsPath(out))) {
    throw new RootwardError(
      "NOT_A_CORPUS",
      `No corpus was submitted with --out ${out}. Give the folder that --out named.`,
    );
  }
  const plans = plansIn(out).sort((a, b) => (a.input < b.input ? -1 : 1));
  const shards = plans.flatMap((plan) =>
    plan.shards.map(({ start, end, line }, shard) => {
      const failure = readRecord<Fault & { attempts: number }>(shardPath(out, plan, shard, "failed"));
      const result = readRecord<ShardResult>(shardPath(out, plan, shard, "done"));
      return { bytes: end - start, result, failure: failure && { file: plan.input, shard, line, ...failure } };
    }),
  );
  const sum = <Item>(items: readonly Item[], amount: (item: Item) => number): number =>
    items.reduce((total, item) => total + amount(item), 0);
  const done = shards.flatMap(({ bytes, result }) => (result ? [{ ...result, bytes }] : []));
  const latest = done.reduce((time, { ended }) => Math.max(time, ended), 0);
  const recent = done.filter(({ ended }) => ended > latest - RECENT_MS);
  const seconds = busySeconds(recent);
  const bytesLeft = sum(shards, ({ bytes, result, failure }) => (result || failure ? 0 : bytes));
  const recentBytes = sum(recent, ({ bytes }) => bytes);
  const failures = shards.flatMap(({ failure }) => failure ?? []);
  return {
    out,
    files: { total: plans.length, done: plans.filter((plan) => isFinished(out, plan)).length },
    shards: { total: shards.length, done: done.length, failed: failures.length },
    bytes: { total: sum(shards, ({ bytes }) => bytes), done: sum(done, ({ bytes }) => bytes) },
    words: sum(done, ({ words }) => words),
    passedOver: sum(done, ({ passedOver }) => passedOver),
    wordsPerSecond: seconds > 0 ? Math.round(sum(recent, ({ words }) => words) / seconds) : null,
    secondsLeft: bytesLeft === 0 ? 0 : recentBytes > 0 ? Math.round((bytesLeft * seconds) / recentBytes) : null,
    failures,
    warnings: done.flatMap(({ warning }) => warning ?? []),
  };
}
