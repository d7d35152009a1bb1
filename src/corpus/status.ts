// How far a corpus has come, from its output folder alone.
import { existsSync } from "node:fs";
import { RootwardError } from "../document/errors.ts";
import { checkReadable } from "../node/read-files.ts";
import { stampOf } from "./plan.ts";
import { hasPart } from "./shard.ts";
import type { Fault } from "./store.ts";
import {
  type FilePlan,
  type Inventory,
  inventoryPath,
  isFinished,
  planPath,
  readRecord,
  type ShardResult,
  settingsPath,
  shardPath,
} from "./store.ts";

export interface CorpusStatus {
  out: string;
  files: { total: number; done: number };
  /** Only the files that have been cut so far are counted. */
  shards: { total: number; done: number; failed: number };
  /** These are the bytes of the input. */
  bytes: { total: number; done: number };
  words: number;
  passedOver: number;
  /** This is the speed of all workers together, over the latest shards. It is null until one is done. */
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

/** What is amiss with an input now: a file that is not yet cut cannot be read, or one that is cut has changed. */
function warningOf({ input, plan }: { input: string; plan?: FilePlan }): string[] {
  if (plan) {
    // An input may be deleted once it is parsed.
    if (!existsSync(input) || stampOf(input) === plan.stamp) return [];
    return [`${input} was touched or changed after it was submitted. Submit again to bring its output up to date.`];
  }
  try {
    checkReadable(input);
    return [];
  } catch (error) {
    return [(error as Error).message];
  }
}

export function statusOf(out: string): CorpusStatus {
  if (!existsSync(settingsPath(out))) {
    throw new RootwardError(
      "NOT_A_CORPUS",
      `No corpus was submitted to ${out}. Give the folder that took its outputs.`,
    );
  }
  const files = (readRecord<Inventory>(inventoryPath(out))?.files ?? []).map((file) => ({
    ...file,
    plan: readRecord<FilePlan>(planPath(out, file.output)),
  }));
  const plans = files.flatMap(({ plan }) => plan ?? []);
  const shards = plans.flatMap((plan) =>
    plan.shards.map(({ start, end, line }, shard) => {
      const failure = readRecord<Fault & { attempts: number }>(shardPath(out, plan, shard, "failed"));
      // An output that has been deleted must be made again.
      const isKept = isFinished(out, plan) || hasPart(out, plan, shard);
      const result = isKept ? readRecord<ShardResult>(shardPath(out, plan, shard, "done")) : undefined;
      return { bytes: end - start, result, failure: failure && { file: plan.input, shard, line, ...failure } };
    }),
  );
  const sum = <Item>(items: readonly Item[], amount: (item: Item) => number): number =>
    items.reduce((total, item) => total + amount(item), 0);
  const done = shards.flatMap(({ bytes, result }) => (result ? [{ ...result, bytes }] : []));
  const latest = done.reduce((time, { ended }) => Math.max(time, ended), 0);
  const recent = done.filter(({ ended }) => ended > latest - RECENT_MS);
  const seconds = busySeconds(recent);
  const unplanned = sum(files, ({ plan, bytes }) => (plan ? 0 : bytes));
  const bytesLeft = unplanned + sum(shards, ({ bytes, result, failure }) => (result || failure ? 0 : bytes));
  const recentBytes = sum(recent, ({ bytes }) => bytes);
  const failures = shards.flatMap(({ failure }) => failure ?? []);
  return {
    out,
    files: { total: files.length, done: plans.filter((plan) => isFinished(out, plan)).length },
    shards: { total: shards.length, done: done.length, failed: failures.length },
    bytes: { total: unplanned + sum(shards, ({ bytes }) => bytes), done: sum(done, ({ bytes }) => bytes) },
    words: sum(done, ({ words }) => words),
    passedOver: sum(done, ({ passedOver }) => passedOver),
    wordsPerSecond: seconds > 0 ? Math.round(sum(recent, ({ words }) => words) / seconds) : null,
    secondsLeft: bytesLeft === 0 ? 0 : recentBytes > 0 ? Math.round((bytesLeft * seconds) / recentBytes) : null,
    failures,
    warnings: [...files.flatMap(warningOf), ...done.flatMap(({ warning }) => warning ?? [])],
  };
}
