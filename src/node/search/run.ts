// A search of files: the calling thread cuts them into blocks, and writes what the threads find, in order.
import { count } from "../../document/messages.ts";
import { mapInOrder } from "../../io/streams.ts";
import { reportOf } from "../../render/matches/reports.ts";
import { compilePattern } from "../../trees/patterns/pattern.ts";
import { nodeHost } from "../host.ts";
import type { Warn } from "../input.ts";
import { startPool, type Workers } from "../pool.ts";
import type { Block } from "./blocks.ts";
import { type Findings, type SearchSetup, type SearchTasks, searchTasks } from "./tasks.ts";

export { blocksOf } from "./blocks.ts";

/** A short input is done before workers could have started. */
const BLOCKS_BEFORE_WORKERS = 16;
const BLOCKS_PER_WORKER = 4;
const BLOCKS_IN_HAND_PER_THREAD = 16;
const MAX_REPORTED_ERRORS = 10;

export interface FileSearch {
  /** The text of the report, a piece at a time. */
  run(blocks: AsyncIterable<Block>): AsyncIterable<string>;
  readonly totals: { matches: number; sentences: number; trees: number; passedOver: number };
}

/** A wrong pattern or field is refused here, before any file is read. */
export function createSearch(setup: SearchSetup, warn: Warn, threads: number = nodeHost.defaultThreads): FileSearch {
  const pattern = compilePattern(setup.pattern);
  const report = reportOf(pattern, setup);
  const local = searchTasks(setup);
  const totals = { matches: 0, sentences: 0, trees: 0, passedOver: 0 };
  const seen = new Set<string>();
  let workers: Workers<SearchTasks> | undefined;
  let [blockCount, blocksAtWorkers] = [0, 0];

  /** The calling thread is one of the threads, and takes a block whenever the others have enough. */
  async function search(block: Block): Promise<Findings> {
    const areBusy = blocksAtWorkers >= BLOCKS_PER_WORKER * (threads - 1);
    if (++blockCount <= BLOCKS_BEFORE_WORKERS || areBusy) return local.search(block);
    workers ??= startPool<SearchTasks>({ script: "search-worker.js", setup, threads: threads - 1 });
    blocksAtWorkers++;
    return workers.run("search", block).finally(() => blocksAtWorkers--);
  }

  const isNew = (key: string): boolean => !seen.has(key) && Boolean(seen.add(structuredClone(key)));

  function write({ items, keys, sentences, trees, errors }: Findings): string {
    for (const error of errors) if (totals.passedOver++ < MAX_REPORTED_ERRORS) warn(error);
    const kept = pattern.uniq ? items.filter((_, index) => isNew(keys[index])) : items;
    totals.matches += kept.length;
    totals.sentences += sentences;
    totals.trees += trees;
    return report.write(kept);
  }

  async function* run(blocks: AsyncIterable<Block>): AsyncIterable<string> {
    try {
      for await (const findings of mapInOrder(blocks, search, BLOCKS_IN_HAND_PER_THREAD * threads))
        yield write(findings);
      yield report.end?.() ?? "";
      if (totals.passedOver > 0) warn(`Passed over ${count(totals.passedOver, "sentence")}.`);
    } finally {
      await workers?.close();
    }
  }

  return { run, totals };
}
