// Runs shards on this machine's threads, for a queue's worker or with no queue at all.
import { existsSync, statSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };
import { RootwardError } from "../document/errors.ts";
import { nodeHost } from "../node/host.ts";
import { createModelLoader, pipelineOf } from "../node/languages/load.ts";
import { DEFAULT_MODEL, filesOfModel } from "../node/languages/ready-models.ts";
import { readRange } from "../node/read-files.ts";
import type { Languages } from "../pipeline/languages.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import { startThreads, type Threads } from "../pipeline/threads.ts";
import { hashOf } from "./plan.ts";
import { runShard, type ShardTicket, type WithPipeline } from "./shard.ts";
import { type CorpusSettings, type Fault, settingsPath, shardPath, writeRecord } from "./store.ts";

export const MAX_ATTEMPTS = 3;

export interface ShardRunner {
  /** The promise never rejects, since a crash is a fault too. */
  run(ticket: ShardTicket): Promise<Fault | null>;
  close(): Promise<void>;
}

/** The ready models come with the version, so one that has been replaced need only be told by its last weights. */
const TAIL_BYTES = 1 << 16;

async function* bytesOf(files: readonly string[], lastBytes = Infinity): AsyncIterable<Uint8Array> {
  for (const file of files) yield* readRange(file, Math.max(0, statSync(file).size - lastBytes), Infinity);
}

export async function hashesOf(
  model?: string,
  large?: boolean,
): Promise<Pick<CorpusSettings, "modelHash" | "otherModelsHash">> {
  const otherModelsHash = model === undefined ? await hashOf(bytesOf(filesOfModel(model, large), TAIL_BYTES)) : null;
  return { modelHash: await hashOf(bytesOf(filesOfModel(model ?? DEFAULT_MODEL, large))), otherModelsHash };
}

async function loadAsSubmitted(
  model: string | undefined,
  settings: CorpusSettings,
  onNotice: (message: string) => void,
): Promise<Languages> {
  if (settings.version !== manifest.version) {
    const problem = `The corpus was submitted with Rootward ${settings.version}, but this worker has ${manifest.version}.`;
    throw new RootwardError("WORKER_DIFFERS", problem);
  }
  const [languages, hashes] = [
    await createModelLoader({ ...settings.load, onNotice })(model),
    await hashesOf(model, settings.load.large),
  ];
  const { modelHash, otherModelsHash = hashes.otherModelsHash } = settings;
  if (hashes.modelHash === modelHash && hashes.otherModelsHash === otherModelsHash) return languages;
  const problem = `${model ? `The model ${model}` : "A ready model"} has changed since the corpus was submitted.`;
  throw new RootwardError("WORKER_DIFFERS", `${problem} Put the earlier one back.`);
}

const faultOf = (error: unknown): Fault =>
  error instanceof RootwardError
    ? { code: error.code, message: error.message }
    : { code: "WORKER_CRASHED", message: String(error) };

/** A worker thread keeps every model that it has used, so the models of a corpus are freed by closing their threads. */
interface OpenCorpus {
  key: string;
  threads: Threads | undefined;
  pipeline: Promise<Pipeline>;
  /** This counts the shards in hand, and one more while the corpus is the latest. */
  users: number;
}

async function release(corpus: OpenCorpus | undefined): Promise<void> {
  if (corpus && --corpus.users === 0) await corpus.threads?.close();
}

/**
 * For a queue the calling thread only reads and writes, so it stays free to keep the locks alive. A run without a queue
 * gives the models that it has `loaded`, and with one thread it parses on its own.
 */
export function startShardRunner(count: number, onNotice: (message: string) => void, loaded?: Languages): ShardRunner {
  let latest: OpenCorpus | undefined;

  function open(key: string, model: string | undefined, settings: CorpusSettings): OpenCorpus {
    const threads = loaded && count === 1 ? undefined : startThreads(nodeHost, count);
    const pipeline = Promise.resolve(loaded ?? loadAsSubmitted(model, settings, onNotice)).then((languages) =>
      pipelineOf(languages, { threads, onNotice }),
    );
    const corpus = { key, threads, pipeline, users: 1 };
    // A model that failed to load is tried again for the next shard.
    pipeline.catch(() => Object.assign(corpus, { key: "" }));
    return corpus;
  }

  const withPipeline: WithPipeline = async (model, settings, use) => {
    const key = JSON.stringify([settings.version, settings.modelHash, settings.otherModelsHash, settings.load]);
    const [earlier, corpus] = [latest, latest?.key === key ? latest : open(key, model, settings)];
    latest = corpus;
    corpus.users++;
    try {
      if (earlier !== corpus) await release(earlier);
      return await use(await corpus.pipeline);
    } finally {
      await release(corpus);
    }
  };

  return {
    run: (ticket) => runShard(ticket, withPipeline, count).then(() => null, faultOf),
    close: () => release(latest),
  };
}

/** A fault of the machine or its disks may pass, or spare the next worker. One in the data will not. */
export const isTransient = ({ code }: Fault): boolean => /^(?:FILE_|WORKER_|OUT_OF_MEMORY|DOWNLOAD_|HUB_)/.test(code);

/** A worker with one of these faults would fail every shard, and faster than the other workers parse them. */
export const isUnfit = ({ code }: Fault): boolean => code === "FILE_NOT_SHARED" || code === "WORKER_DIFFERS";

export async function recordFailure(ticket: ShardTicket, fault: Fault, attempts: number): Promise<void> {
  if (!existsSync(settingsPath(ticket.out))) return;
  // The disk that failed the shard may fail this too, and the caller has already said why.
  await writeRecord(shardPath(ticket.out, ticket, ticket.shard, "failed"), { ...fault, attempts }).catch(() => {});
}

/**
 * `report` hears of each shard as it ends. After an error or an abort, the shards in hand are finished and no more are
 * begun, so nothing is still being written when this rejects.
 */
export async function runLocally(
  tickets: AsyncGenerator<ShardTicket>,
  runner: ShardRunner,
  threads: number,
  report: (ticket: ShardTicket, fault: Fault | null) => void,
): Promise<void> {
  async function takeShards(): Promise<void> {
    // A taker that leaves this loop early ends the generator that all of them share.
    for await (const ticket of tickets) {
      let [fault, attempts] = [await runner.run(ticket), 1];
      for (; fault && isTransient(fault) && attempts < MAX_ATTEMPTS; attempts++) fault = await runner.run(ticket);
      if (fault) await recordFailure(ticket, fault, attempts);
      report(ticket, fault);
    }
  }
  const takers = Array.from({ length: threads }, takeShards);
  await Promise.allSettled(takers);
  await runner.close();
  await Promise.all(takers);
}
