// A search of files: the calling thread cuts them into batches, and writes what the threads find, in order.

import { count } from "../../document/messages.ts";
import { detached } from "../../document/strings.ts";
import { mapInOrder } from "../../io/streams.ts";
import { reportOf } from "../../render/matches/reports.ts";
import { compilePattern } from "../../trees/patterns/pattern.ts";
import { nodeHost } from "../host.ts";
import type { Warn } from "../input.ts";
import type { Workers } from "../pool.ts";
import type { SearchBatch } from "./batches.ts";
import { type Findings, type SearchSetup, type SearchTasks, searchTasks } from "./tasks.ts";

export { batchesOf } from "./batches.ts";

/** Workers start only after this many batches, since a short input is done before they would be ready. */
const BATCHES_BEFORE_WORKERS = 16;
const BATCHES_PER_WORKER = 4;
const BATCHES_IN_HAND_PER_THREAD = 16;
const MAX_REPORTED_ERRORS = 10;

export interface FileSearch {
  /** Gives the text of the report as it is found. */
  run(batches: AsyncIterable<SearchBatch>): AsyncIterable<string>;
  readonly totals: { matches: number; sentences: number; trees: number; passedOver: number };
}

/** A wrong pattern or field is refused here, before any file is read. */
export function createSearch(setup: SearchSetup, warn: Warn, threads: number = nodeHost.defaultThreads): FileSearch {
  const pattern = compilePattern(setup.pattern);
  const report = reportOf(pattern, setup);
  const local = searchTasks(setup);
  const totals = { matches: 0, sentences: 0, trees: 0, passedOver: 0 };
  const seen = new Set<string>();
  let workers: Promise<Workers<SearchTasks>> | undefined;
  let [batchCount, batchesAtWorkers] = [0, 0];

  /** The calling thread is one of the threads, and takes a batch whenever the others have enough. */
  async function search(batch: SearchBatch): Promise<Findings> {
    const areBusy = batchesAtWorkers >= BATCHES_PER_WORKER * (threads - 1);
    // Posting sentences to another thread would cost more than searching them.
    if ("sentences" in batch || ++batchCount <= BATCHES_BEFORE_WORKERS || areBusy) return local.search(batch);
    workers ??= import("../pool.ts").then(({ startPool }) =>
      startPool<SearchTasks>({ script: "search-worker.js", setup, threads: threads - 1 }),
    );
    batchesAtWorkers++;
    return (await workers).run("search", batch).finally(() => batchesAtWorkers--);
  }

  const isNew = (key: string): boolean => !seen.has(key) && Boolean(seen.add(detached(key)));

  function write({ items, keys, sentences, trees, errors }: Findings): string {
    for (const error of errors) if (totals.passedOver++ < MAX_REPORTED_ERRORS) warn(error);
    const kept = pattern.uniq ? items.filter((_, index) => isNew(keys[index])) : items;
    totals.matches += kept.length;
    totals.sentences += sentences;
    totals.trees += trees;
    return report.write(kept);
  }

  async function* run(batches: AsyncIterable<SearchBatch>): AsyncIterable<string> {
    try {
      for await (const findings of mapInOrder(batches, search, BATCHES_IN_HAND_PER_THREAD * threads))
        yield write(findings);
      yield report.end?.() ?? "";
      if (totals.passedOver > 0) warn(`Passed over ${count(totals.passedOver, "sentence")}.`);
    } finally {
      await (await workers)?.close();
    }
  }

  return { run, totals };
}
