// What each thread of a corpus run does. The main thread stays free to keep its jobs' locks alive.
import manifest from "../../package.json" with { type: "json" };
import { RootwardError } from "../document/errors.ts";
import { modelPath, nodeHost } from "../node/host.ts";
import { readRange } from "../node/read-files.ts";
import { loadParser } from "../pipeline/load-parser.ts";
import type { Parser } from "../pipeline/parser.ts";
import { hashOf } from "./plan.ts";
import { runShard, type ShardJob } from "./shard.ts";
import type { CorpusSettings } from "./store.ts";

export interface Fault {
  code: string;
  message: string;
}

let latest: { key: string; parser: Parser } | undefined;

async function parserFor(model: string, { version, modelHash, load }: CorpusSettings): Promise<Parser> {
  if (version !== manifest.version) {
    throw new RootwardError(
      "WORKER_DIFFERS",
      `The corpus was submitted with Rootward ${version}, but this worker has ${manifest.version}.`,
    );
  }
  const key = JSON.stringify([modelHash, load]);
  if (latest?.key === key) return latest.parser;
  const parser = await loadParser(nodeHost, model, load);
  if ((await hashOf(readRange(modelPath(model), 0, Infinity))) !== modelHash) {
    throw new RootwardError(
      "WORKER_DIFFERS",
      `The model ${model} has changed since the corpus was submitted. Put the earlier one back.`,
    );
  }
  latest = { key, parser };
  return parser;
}

/** Posting an error would lose its code. */
export default async function run(job: ShardJob): Promise<Fault | null> {
  try {
    await runShard(job, (settings) => parserFor(job.model, settings));
    return null;
  } catch (error) {
    if (error instanceof RootwardError) return { code: error.code, message: error.message };
    throw error;
  }
}
