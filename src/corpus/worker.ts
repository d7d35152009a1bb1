// What each thread of a corpus run does. The main thread stays free to keep its jobs' locks alive.
import manifest from "../../package.json" with { type: "json" };
import { RootwardError } from "../document/errors.ts";
import { loadPipeline } from "../node/languages/load.ts";
import { offerTasks } from "../node/pool.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import { hashOfModel } from "./plan.ts";
import { runShard, type ShardJob } from "./shard.ts";
import type { CorpusSettings } from "./store.ts";

let latest: { key: string; pipeline: Pipeline } | undefined;

async function pipelineFor(model: string, { version, modelHash, load }: CorpusSettings): Promise<Pipeline> {
  if (version !== manifest.version) {
    throw new RootwardError(
      "WORKER_DIFFERS",
      `The corpus was submitted with Rootward ${version}, but this worker has ${manifest.version}.`,
    );
  }
  const key = JSON.stringify([modelHash, load]);
  if (latest?.key === key) return latest.pipeline;
  const pipeline = await loadPipeline(model, load);
  if ((await hashOfModel(model)) !== modelHash) {
    throw new RootwardError(
      "WORKER_DIFFERS",
      `The model ${model} has changed since the corpus was submitted. Put the earlier one back.`,
    );
  }
  latest = { key, pipeline };
  return pipeline;
}

const tasks = { runShard: (job: ShardJob) => runShard(job, (settings) => pipelineFor(job.model, settings)) };

export type ShardTasks = typeof tasks;

export default offerTasks(() => tasks);
