// The state of a corpus run, all in its output folder, so that it outlasts any queue and is the same without one.
// Every file is renamed into place, and whatever two workers both write is the same.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ErrorCode } from "../document/error-codes.ts";
import { RootwardError } from "../document/errors.ts";
import type { InputFormat } from "../formats/input.ts";
import type { JsonlOptions } from "../formats/jsonl.ts";
import { explained } from "../node/file-errors.ts";
import { writeFileAtomically } from "../node/write-files.ts";
import type { LoadOptions } from "../pipeline/load-parser.ts";
import type { ParseOptions } from "../pipeline/parse-options.ts";
import type { TextPosition } from "../text/paragraphs.ts";

export const STATE_FOLDER = ".rootward";

/** Every setting that bears on the output. All the runs on one folder must agree on these. */
export interface CorpusSettings {
  version: string;
  modelHash: string;
  /**
   * With no model named, this hash tells whether any ready model has changed, and otherwise it is null. A folder that an
   * earlier release began has none, and may go on either way.
   */
  otherModelsHash?: string | null;
  load: Pick<LoadOptions, "large" | "backend" | "precision">;
  read: JsonlOptions & { format?: InputFormat; encoding?: string };
  parse: Omit<ParseOptions, "from">;
  gzip: boolean;
}

/** A range of bytes, and what a single run would have counted on reaching it. */
export interface Shard {
  start: number;
  end: number;
  hash: string;
  line: number;
  sentences: number;
  documents: number;
  position: TextPosition;
}

export interface CorpusFile {
  input: string;
  /** The output's path starts from the output folder. */
  output: string;
}

/** Every file of the corpus, planned or not, and the folder that the outputs mirror. */
export interface Inventory {
  root: string;
  files: (CorpusFile & { bytes: number })[];
}

export interface FilePlan extends CorpusFile {
  /** A file keeps the shard size that it was first cut with. */
  shardBytes: number;
  /** The file's size and times, which vouch for the plan until they change. */
  stamp: string;
  /** The id changes with the content and the cuts. */
  id: string;
  format?: InputFormat;
  encoding?: string;
  shards: Shard[];
}

/** Why a shard failed. */
export interface Fault {
  code: ErrorCode;
  message: string;
}

export interface ShardResult {
  words: number;
  passedOver: number;
  /** These are the languages without a model that the shard had, and null stands for any that has one. */
  languages?: (string | null)[];
  warning?: string;
  /** Both times are in milliseconds since 1970. */
  began: number;
  ended: number;
}

export const digest = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 24);

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw explained(error, "write", path);
  }
}

export function readRecord<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    if (!(cause instanceof SyntaxError)) throw explained(cause, "read", path);
    throw new RootwardError("CORPUS_DAMAGED", `${path} is damaged. Delete it, and submit the corpus again.`, { cause });
  }
}

export async function writeRecord(path: string, record: object): Promise<void> {
  makeFolder(dirname(path));
  return writeFileAtomically(path, [JSON.stringify(record)]);
}

export const settingsPath = (out: string): string => join(out, STATE_FOLDER, "settings.json");
export const inventoryPath = (out: string): string => join(out, STATE_FOLDER, "inventory.json");
export const planPath = (out: string, output: string): string =>
  join(out, STATE_FOLDER, "plans", `${digest(output)}.json`);

type PlanKey = Pick<FilePlan, "output" | "id">;

export const workFolder = (out: string, { output, id }: PlanKey): string =>
  join(out, STATE_FOLDER, "work", digest(output, id));

/** A shard's trees (`part`, or `part.gz`), its ShardResult (`done`), or why it failed. */
export const shardPath = (
  out: string,
  plan: PlanKey,
  shard: number,
  kind: "part" | "part.gz" | "done" | "failed",
): string => join(workFolder(out, plan), `${shard}.${kind}`);

/** A file at this path says that the output is this plan's, and not that of an earlier version of the input. */
export const finishedPath = (out: string, plan: PlanKey): string => join(workFolder(out, plan), "finished");

export const isFinished = (out: string, plan: PlanKey): boolean =>
  existsSync(finishedPath(out, plan)) && existsSync(join(out, plan.output));
