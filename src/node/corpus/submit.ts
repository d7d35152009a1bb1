// From a corpus's files to the shards that are still to do.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { RootwardError } from "../../document/errors.ts";
import { flatten } from "../../pipeline/settings.ts";
import { type CorpusFile, listInputs } from "./inputs.ts";
import { planFile, stampOf } from "./plan.ts";
import { hasPart, type ShardJob } from "./shard.ts";
import {
  type CorpusSettings,
  type FilePlan,
  finishedPath,
  isFinished,
  planPath,
  readRecord,
  settingsPath,
  shardPath,
  workFolder,
  writeRecord,
} from "./store.ts";

export interface Submission {
  paths: readonly string[];
  /** Absolute, as `model` is unless it is the bundled one. */
  out: string;
  model: string;
  settings: CorpusSettings;
  shardBytes: number;
  /** Takes every `count`-th shard, from the `index`-th. The first is 1. */
  part: { index: number; count: number };
  notify(message: string): void;
}

async function claimFolder(out: string, settings: CorpusSettings): Promise<void> {
  const earlier = readRecord<CorpusSettings>(settingsPath(out));
  if (!earlier) return writeRecord(settingsPath(out), settings);
  const [before, now] = [earlier, settings].map(
    (own) => new Map(flatten({ ...own }).map(([key, value]) => [key, JSON.stringify(value)])),
  );
  const key = [...before.keys(), ...now.keys()].find((name) => before.get(name) !== now.get(name));
  if (key === undefined) return;
  const difference =
    key === "modelHash"
      ? "another model"
      : `${key.replace(/^\w+\./, "")} ${before.get(key) ?? "unset"}, not ${now.get(key) ?? "unset"}`;
  throw new RootwardError(
    "CORPUS_MISMATCH",
    `${out} was begun with ${difference}. Repeat its model and options, or give --out a new folder.`,
  );
}

/** The stored plan, unless the file has changed. Then what was made of its old content goes. */
async function currentPlan(file: CorpusFile, { out, settings, shardBytes, notify }: Submission): Promise<FilePlan> {
  const stored = readRecord<FilePlan & { shardBytes: number }>(planPath(out, file.output));
  if (stored?.input === file.input && stored.stamp === stampOf(file.input)) return stored;
  // Another part of the same submission writes the plan before any output.
  if (!stored && existsSync(join(out, file.output)) && !existsSync(planPath(out, file.output))) {
    throw new RootwardError(
      "OUTPUT_CLASH",
      `${join(out, file.output)} is there already, and no run made it. Move it, or give --out a new folder.`,
    );
  }
  const size = stored?.shardBytes ?? shardBytes;
  const plan = { ...(await planFile(file, settings, size)), shardBytes: size };
  const isChanged = stored && stored.id !== plan.id;
  if (isChanged && stored.input !== file.input && existsSync(stored.input)) {
    throw new RootwardError(
      "OUTPUT_CLASH",
      `${stored.input} and ${file.input} would both become ${file.output}. Give --out a new folder.`,
    );
  }
  await writeRecord(planPath(out, file.output), plan);
  if (isChanged) {
    notify(`${file.input} has changed, and will be parsed again.`);
    rmSync(workFolder(out, stored), { recursive: true, force: true });
    if (!isFinished(out, plan)) rmSync(join(out, file.output), { force: true });
  }
  return plan;
}

/** Each file's shards come as soon as it is planned. */
export async function* pendingShards(submission: Submission): AsyncIterable<ShardJob> {
  const { paths, out, model, settings, part } = submission;
  const files = listInputs(paths, out, settings.gzip);
  await claimFolder(out, settings);
  let turn = 0;
  for (const file of files) {
    const plan = await currentPlan(file, submission);
    const own = [...plan.shards.keys()].filter(() => turn++ % part.count === part.index - 1);
    if (isFinished(out, plan)) continue;
    rmSync(finishedPath(out, plan), { force: true });
    const missing = own.filter((shard) => !hasPart(out, plan, shard));
    // A run may have been killed between a file's last shard and the joining of its parts.
    for (const shard of missing.length > 0 ? missing : own.slice(-1)) {
      rmSync(shardPath(out, plan, shard, "failed"), { force: true });
      if (missing.length > 0) rmSync(shardPath(out, plan, shard, "done"), { force: true });
      const { start, end } = plan.shards[shard];
      yield { ...file, id: plan.id, out, model, shard, bytes: [start, end] };
    }
  }
}
