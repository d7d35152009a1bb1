// The three things that can be done with a corpus: submit it, work on a queue's shards, and ask how far it has come.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { UsageError } from "../document/errors.ts";
import { validate } from "../document/settings.ts";
import { nodeHost } from "../node/host.ts";
import type { FileInputOptions } from "../node/input.ts";
import { createModelLoader, pipelineOf } from "../node/languages/load.ts";
import { fileOfModel, isAuto, readyModelNamed } from "../node/languages/ready-models.ts";
import type { Languages } from "../pipeline/languages.ts";
import type { LoadOptions } from "../pipeline/load-parser.ts";
import { type ParseOptions, threadCount } from "../pipeline/parse-options.ts";
import { enqueue, type QueueStatus, queueStatus, runWorker } from "./queue.ts";
import { hashesOf, runLocally, startShardRunner } from "./runner.ts";
import type { ShardTicket } from "./shard.ts";
import { type CorpusStatus, statusOf } from "./status.ts";
import { type CorpusSettings, type Fault, settingsPath } from "./store.ts";
import { pendingShards } from "./submit.ts";

export interface CorpusControls extends Pick<LoadOptions, "onProgress"> {
  /** Hears of each shard as it ends. A file that cannot be cut into shards has no `shard`. */
  onShard?(event: { file: string; shard?: number; fault: Fault | null }): void;
  onNotice?(message: string): void;
  /** On an abort, the shards in hand are finished and no more are begun. */
  signal?: AbortSignal;
}

/** These options mirror the flags of `rootward corpus submit`. */
export interface CorpusOptions
  extends FileInputOptions,
    Pick<LoadOptions, "large" | "backend" | "precision">,
    Omit<ParseOptions, "from" | "protect"> {
  /** The output folder. */
  out: string;
  model?: string;
  /** The sources of regular expressions. */
  protect?: readonly string[];
  gzip?: boolean;
  shardBytes?: number;
  /** Takes one of `count` shares of the shards. The first is 1. */
  part?: { index: number; count: number };
  /** The address of a Valkey or Redis server. With it, the shards are queued instead of parsed. */
  queue?: string;
  threads?: number;
}

const runOptions = z.looseObject({
  paths: z.array(z.string()).min(1),
  out: z.string().min(1),
  model: z.string().optional(),
  // The settings are stored as JSON, which cannot hold a RegExp.
  protect: z.array(z.string()).optional(),
  signal: z.never("give it in the third argument").optional(),
  gzip: z.boolean().optional(),
  queue: z.string().optional(),
  shardBytes: z.int().min(1).default(4_000_000),
  part: z
    .object({ index: z.int().min(1), count: z.int() })
    .refine(({ index, count }) => index <= count, "expected an index from 1 to the count")
    .default({ index: 1, count: 1 }),
  threads: threadCount.optional(),
});

/** The settings spell out each default, so that a later run which names that default counts as having the same ones. */
async function settingsOf(
  model: string | undefined,
  languages: Languages,
  options: CorpusOptions,
): Promise<CorpusSettings> {
  const {
    out: _out,
    model: _model,
    shardBytes: _bytes,
    part: _part,
    queue: _queue,
    threads: _threads,
    ...bearing
  } = options;
  const { large, backend = "auto", precision = "int8", gzip = false, ...reading } = bearing;
  const { from: format, encoding, textField = "text", idField = "id", ...given } = reading;
  const { projective = false, confidence = false, ranges = false, onError = "stop", keep = [] } = given;
  const order = given.order ?? (projective ? 1 : languages.main.info.model.defaultOrder);
  const parse = { ...given, order, projective, confidence, ranges, onError, keep };
  // Making a stream checks the options, so wrong ones are refused before the folder is touched.
  pipelineOf(languages, {}).stream([], parse);
  return {
    version: manifest.version,
    ...(await hashesOf(model, large)),
    load: { ...(large && { large }), backend, precision },
    read: { format, encoding, textField, idField },
    parse: { ...parse, keep: keep.toSorted() },
    gzip,
  };
}

const reporter =
  ({ onShard }: CorpusControls) =>
  ({ input, shard }: ShardTicket, fault: Fault | null): void =>
    onShard?.({ file: input, shard, fault });

/**
 * Parses or queues the shards of these files and folders that are still to do. One that fails stops no other. On an
 * abort it rejects with the signal's reason.
 */
export async function submitCorpus(
  paths: readonly string[],
  options: CorpusOptions,
  controls: CorpusControls = {},
): Promise<{ queued: number; failed: number }> {
  const checked = validate(runOptions, { ...options, paths }, "option");
  const { shardBytes, part, threads = nodeHost.defaultThreads } = checked;
  const out = resolve(checked.out);
  // A worker on another computer has the ready models in a place of its own.
  const { model: named } = checked;
  const model = named === undefined || isAuto(named) || readyModelNamed(named) ? named : resolve(fileOfModel(named));
  const { onShard, onProgress, signal, onNotice: notify = () => {} } = controls;
  let failed = 0;
  function onUnreadable(file: string, { code, message }: Fault): void {
    failed++;
    onShard?.({ file, fault: { code, message } });
  }
  const { large, backend, precision } = options;
  const languages = await createModelLoader({ large, backend, precision, onProgress, onNotice: notify })(model);
  const settings = await settingsOf(model, languages, options);
  const tickets = pendingShards({
    paths,
    out,
    model,
    languages,
    settings,
    shardBytes,
    part,
    notify,
    onUnreadable,
    signal,
  });
  if (options.queue !== undefined) return { queued: await enqueue(options.queue, tickets, out, notify), failed };
  await runLocally(tickets, startShardRunner(threads, notify, languages), threads, (ticket, fault) => {
    if (fault) failed++;
    reporter(controls)(ticket, fault);
  });
  return { queued: 0, failed };
}

/** Parses shards from a queue. On an abort it finishes those in hand, and resolves. */
export async function workOnQueue(
  options: { queue: string; threads?: number; untilEmpty?: boolean },
  controls: CorpusControls = {},
): Promise<{ failed: number }> {
  const schema = z.strictObject({
    queue: z.string(),
    threads: threadCount.optional(),
    untilEmpty: z.boolean().default(false),
  });
  const { queue, threads = nodeHost.defaultThreads, untilEmpty } = validate(schema, options, "option");
  const { signal, onNotice: warn = () => {} } = controls;
  const stopped = new Promise((stop) => (signal?.aborted ? stop(null) : signal?.addEventListener("abort", stop)));
  return { failed: await runWorker(queue, { threads, untilEmpty, stopped, report: reporter(controls), warn }) };
}

/** Without `out`, it covers every corpus that was submitted to the queue and can be seen from here. */
export async function corpusStatus(
  options: { out?: string; queue?: string },
  { onNotice = () => {} }: Pick<CorpusControls, "onNotice"> = {},
): Promise<{ queue?: QueueStatus; corpora: CorpusStatus[] }> {
  validate(z.strictObject({ out: z.string().optional(), queue: z.string().optional() }), options, "option");
  if (options.out === undefined && options.queue === undefined)
    throw new UsageError("BAD_OPTION", "Give the output folder, or `queue`.");
  const { queue, folders = [] } = options.queue === undefined ? {} : await queueStatus(options.queue, onNotice);
  const shown =
    options.out === undefined ? folders.filter((out) => existsSync(settingsPath(out))) : [resolve(options.out)];
  return { queue, corpora: shown.map(statusOf) };
}
