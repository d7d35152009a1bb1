// Runs shards on this machine's threads, for a queue's worker or with no queue at all.
import { existsSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };
import { RootwardError } from "../document/errors.ts";
import { nodeHost } from "../node/host.ts";
import { createModelLoader, pipelineOf } from "../node/languages/load.ts";
import { DEFAULT_MODEL } from "../node/languages/ready-models.ts";
import type { Languages } from "../pipeline/languages.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import { startThreads, type Threads } from "../pipeline/threads.ts";
import { hashOfModel } from "./plan.ts";
import { runShard, type ShardTicket } from "./shard.ts";
import { type CorpusSettings, type Fault, settingsPath, shardPath, writeRecord } from "./store.ts";

export const MAX_ATTEMPTS = 3;

export interface ShardRunner {
  /** The promise never rejects, since a crash is a fault too. */
  run(ticket: ShardTicket): Promise<Fault | null>;
  close(): Promise<void>;
}

export async function hashesOf(model?: string): Promise<Pick<CorpusSettings, "modelHash" | "otherModelsHash">> {
  const otherModelsHash = model === undefined ? await hashOfModel(undefined) : null;
  return { modelHash: await hashOfModel(model ?? DEFAULT_MODEL), otherModelsHash };
}

async function loadAsSubmitted(model: string | undefined, settings: CorpusSettings): Promise<Languages> {
  if (settings.version !== manifest.version) {
    const problem = `The corpus was submitted with Rootward ${settings.version}, but this worker has ${manifest.version}.`;
    throw new RootwardError("WORKER_DIFFERS", problem);
  }
  const [languages, hashes] = [await createModelLoader(settings.load)(model), await hashesOf(model)];
  const { modelHash, otherModelsHash = hashes.otherModelsHash } = settings;
  if (hashes.modelHash === modelHash && hashes.otherModelsHash === otherModelsHash) return languages;
  const problem = `${model ? `The model ${model}` : "A ready model"} has changed since the corpus was submitted.`;
  throw new RootwardError("WORKER_DIFFERS", `${problem} Put the earlier one back.`);
}

const faultOf = (error: unknown): Fault =>
  error instanceof RootwardError
    ? { code: error.code, message: error.message }
    : { code: "WORKER_CRASHED", message: String(error) };

/**
 * The calling thread only reads and writes, so it stays free to keep a queue's locks alive. `loaded` are the models of
 * the corpus, if the caller has them already.
 */
export function startShardRunner(count: number, onNotice: (message: string) => void, loaded?: Languages): ShardRunner {
  let threads: Threads | undefined;
  const pipelines = new Map<string, Promise<Pipeline>>();

  async function load(model: string | undefined, settings: CorpusSettings): Promise<Pipeline> {
    const languages = loaded ?? (await loadAsSubmitted(model, settings));
    threads ??= startThreads(nodeHost, count);
    return pipelineOf(languages, { threads, onNotice });
  }

  function pipelineFor(model: string | undefined, settings: CorpusSettings): Promise<Pipeline> {
    const key = JSON.stringify([settings.version, settings.modelHash, settings.otherModelsHash, settings.load]);
    const pipeline = pipelines.get(key) ?? load(model, settings);
    pipelines.set(key, pipeline);
    // A model that failed to load is tried again for the next shard.
    pipeline.catch(() => pipelines.delete(key));
    return pipeline;
  }

  return {
    run: (ticket) => runShard(ticket, pipelineFor).then(() => null, faultOf),
    close: async () => threads?.close(),
  };
}

/** A fault of the machine or its disks may pass, or spare the next worker. One in the data will not. */
export const isTransient = ({ code }: Fault): boolean => /^(?:FILE_|WORKER_|OUT_OF_MEMORY|DOWNLOAD_|HUB_)/.test(code);

/** Such a worker would fail every shard, and faster than the others parse them. */
export const isUnfit = ({ code }: Fault): boolean => code === "FILE_NOT_SHARED" || code === "WORKER_DIFFERS";

export async function recordFailure(ticket: ShardTicket, fault: Fault, attempts: number): Promise<void> {
  if (!existsSync(settingsPath(ticket.out))) return;
  // The disk that failed the shard may fail this too, and the caller has already said why.
  await (async () =>
    writeRecord(shardPath(ticket.out, ticket, ticket.shard, "failed"), { ...fault, attempts }))().catch(() => {});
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
