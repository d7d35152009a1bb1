// From a corpus's files to the shards that are still to do.
import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { RootwardError } from "../document/errors.ts";
import { flatten } from "../document/settings.ts";
import { explained } from "../node/file-errors.ts";
import type { Languages } from "../pipeline/languages.ts";
import { listInputs } from "./inputs.ts";
import { planFile, stampOf } from "./plan.ts";
import { hasPart, partPath, type ShardTicket } from "./shard.ts";
import { statusOf } from "./status.ts";
import {
  type CorpusFile,
  type CorpusSettings,
  digest,
  type FilePlan,
  finishedPath,
  type Inventory,
  inventoryPath,
  isFinished,
  makeFolder,
  planPath,
  readRecord,
  STATE_FOLDER,
  settingsPath,
  shardPath,
  workFolder,
  writeRecord,
} from "./store.ts";

export interface Submission {
  paths: readonly string[];
  /** This path is absolute, and so is `model` unless it names a ready model. */
  out: string;
  model: string | undefined;
  languages: Languages;
  settings: CorpusSettings;
  shardBytes: number;
  /** Takes one of `count` shares of the shards. The first is 1. */
  part: { index: number; count: number };
  notify(message: string): void;
  /** Hears of each file that cannot be cut into shards. The others go on. */
  onUnreadable(file: string, error: RootwardError): void;
  signal?: AbortSignal;
}

/** A message does not spell out longer settings, such as a whole lexicon. */
const MAX_SHOWN_LENGTH = 200;

/** Stores the folder's settings. They may change only if its outputs would not then come from two different settings. */
async function claimFolder(out: string, settings: CorpusSettings): Promise<void> {
  const stored = readRecord<CorpusSettings>(settingsPath(out));
  const earlier = stored && { otherModelsHash: settings.otherModelsHash, ...stored };
  const [before, now] = [earlier ?? settings, settings].map(
    (own) => new Map(flatten({ ...own }).map(([key, value]) => [key, JSON.stringify(value)])),
  );
  const changed = [...before.keys(), ...now.keys()].filter((name) => before.get(name) !== now.get(name));
  // A shard that `stop` got through had nothing for `keep` to pass over.
  const key = changed.find((name) => !(name === "parse.onError" && settings.parse.onError === "keep"));
  if (key !== undefined) {
    const { shards } = statusOf(out);
    if (shards.done > 0 || shards.failed < shards.total) {
      const [name, values] = [key.replace(/^\w+\./, ""), [before, now].map((own) => own.get(key) ?? "unset")];
      const setting = values.join().length > MAX_SHOWN_LENGTH ? `another ${name}` : `${name} ${values.join(", not ")}`;
      const problem = `${out} was begun with ${key.endsWith("Hash") ? "another model" : setting}.`;
      throw new RootwardError(
        "CORPUS_MISMATCH",
        `${problem} Repeat its model and options, or give \`out\` a new folder.`,
      );
    }
    rmSync(join(out, STATE_FOLDER), { recursive: true });
  }
  if (stored?.otherModelsHash === undefined || changed.length > 0) await writeRecord(settingsPath(out), settings);
}

/** Files of earlier submissions stay in the corpus for as long as they or their outputs exist. */
async function takeInventory({ paths, out, settings, notify }: Submission): Promise<CorpusFile[]> {
  const earlierRoot = readRecord<Inventory>(inventoryPath(out))?.root;
  const { root, files } = await listInputs(paths, out, settings.gzip, notify, earlierRoot);
  await claimFolder(out, settings);
  const earlier = readRecord<Inventory>(inventoryPath(out))?.files ?? [];
  const staying = earlier.filter(({ input, output }) => existsSync(input) || existsSync(join(out, output)));
  const byOutput = new Map([...staying, ...files].map((file) => [file.output, file]));
  await writeRecord(inventoryPath(out), { root, files: [...byOutput.values()] } satisfies Inventory);
  return files;
}

/** Deletes what was made of a file's old content, but keeps the parts of shards that are just as they were. */
function salvage(out: string, old: FilePlan, plan: FilePlan): void {
  makeFolder(workFolder(out, plan));
  const isLast = ({ shards }: FilePlan, shard: number): boolean => shard + 1 === shards.length;
  for (const shard of plan.shards.keys()) {
    const [before, now] = [old, plan].map((own) =>
      digest(own.shards[shard], isLast(own, shard), own.format, own.encoding),
    );
    if (before !== now || !hasPart(out, old, shard)) continue;
    renameSync(partPath(out, old, shard), partPath(out, plan, shard));
    renameSync(shardPath(out, old, shard, "done"), shardPath(out, plan, shard, "done"));
  }
  rmSync(workFolder(out, old), { recursive: true, force: true });
  if (!isFinished(out, plan)) rmSync(join(out, plan.output), { force: true });
}

/** The stored plan, unless the file has changed. */
async function currentPlan(file: CorpusFile, submission: Submission): Promise<FilePlan> {
  const { out, settings, languages, shardBytes, notify } = submission;
  const stored = readRecord<FilePlan>(planPath(out, file.output));
  if (stored?.input === file.input && stored.stamp === stampOf(file.input)) return stored;
  // Another part of the same submission may have written the output just now, but then it wrote the plan first.
  if (!stored && existsSync(join(out, file.output)) && !existsSync(planPath(out, file.output))) {
    throw new RootwardError(
      "OUTPUT_CLASH",
      `${join(out, file.output)} is there already, and no run made it. Move it, or give \`out\` a new folder.`,
    );
  }
  const plan = await planFile(file, settings, languages, stored?.shardBytes ?? shardBytes);
  const isChanged = stored && stored.id !== plan.id;
  if (isChanged && stored.input !== file.input && existsSync(stored.input)) {
    throw new RootwardError(
      "OUTPUT_CLASH",
      `${stored.input} and ${file.input} would both become ${file.output}. Give \`out\` a new folder.`,
    );
  }
  await writeRecord(planPath(out, file.output), plan);
  if (isChanged) {
    notify(`${file.input} has changed, and will be parsed again.`);
    salvage(out, stored, plan);
  }
  return plan;
}

/** Each file's shards come as soon as it is planned. */
export async function* pendingShards(submission: Submission): AsyncGenerator<ShardTicket> {
  const { out, model, part, signal } = submission;
  signal?.throwIfAborted();
  for (const file of await takeInventory(submission)) {
    signal?.throwIfAborted();
    const plan = await currentPlan(file, submission).catch((cause: unknown) => {
      const error = explained(cause, "read", file.input);
      if (!(error instanceof RootwardError)) throw error;
      submission.onUnreadable(file.input, error);
    });
    if (!plan || isFinished(out, plan)) continue;
    // A shard's share must not depend on the other files, which may come and go between one part and the next.
    const first = Number.parseInt(digest(file.output).slice(0, 8), 16);
    const own = [...plan.shards.keys()].filter((shard) => (first + shard) % part.count === part.index - 1);
    const missing = own.filter((shard) => !hasPart(out, plan, shard));
    // A run may have been killed between a file's last shard and the joining of its parts.
    for (const shard of missing.length > 0 ? missing : own.slice(-1)) {
      signal?.throwIfAborted();
      if (isFinished(out, plan)) break;
      rmSync(finishedPath(out, plan), { force: true });
      rmSync(shardPath(out, plan, shard, "failed"), { force: true });
      const { start, end } = plan.shards[shard];
      yield { ...file, id: plan.id, out, model, shard, bytes: [start, end] };
    }
  }
}
