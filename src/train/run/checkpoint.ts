// A checkpoint holds all that the rest of a run depends on, so that a resumed run ends as an unbroken one would.

import * as z from "zod";
import type { ErrorCode } from "../../document/error-codes.ts";
import { RootwardError } from "../../document/errors.ts";
import { flatten } from "../../document/settings.ts";
import { encodeSafetensors, type NamedTensor, openSafetensors, type Safetensors } from "../../formats/safetensors.ts";
import { pinnedByOld } from "../../models/legacy/checkpoint.ts";
import { elementsOf, type Floats } from "../../nn/matrix.ts";
import type { Trainable } from "../../nn/trainable.ts";
import { checkFormat } from "../../pipeline/model-file.ts";
import type { TrainingHost } from "../host.ts";
import type { Settings } from "../options.ts";
import { type RunState, runState } from "./state.ts";

const FORMAT = "rootward-checkpoint";
const VERSION = 3;

/**
 * These settings say when to stop and what to write, not what the parser learns, so a resumed run may change them. A
 * change of `treebanks.pooled` that matters shows in the digest of the data.
 */
const FREE_SETTINGS =
  /^(?:max(?:Batches|Epochs|Minutes)|patience|checkpointMinutes|storage|language|licence|defaultOrder|segmenter\..*|silver\.taughtWords|treebanks\.(?:pooled|shareTokens))$/;

/** What a resumed run takes from its checkpoint. */
const pinnedSchema = z.object({
  set: z.record(z.string(), z.unknown()),
  /** For each file of `train`, the number of its treebank. */
  treebanks: z.array(z.int()).optional(),
  /** The files of plain text and the word lists, which serve unless the run is given others. */
  files: z.record(z.string(), z.union([z.string(), z.array(z.string()).readonly()]).optional()).optional(),
});
export type Pinned = z.infer<typeof pinnedSchema>;

/** What makes two runs the same run. */
interface RunIdentity {
  settings: Settings;
  dataDigest: string;
  pinned: Pinned;
}

interface RunTensors {
  parameters: readonly Trainable[];
  /** The weights that scored best so far, by name. */
  best: ReadonlyMap<string, Float32Array>;
}

function* tensorsOf({ parameters, best }: RunTensors): Iterable<[name: string, shape: number[], elements: Floats]> {
  for (const { name, value, moments, average } of parameters) {
    const shape = [value.rows, value.cols];
    const matrices = { value, ...moments, ...(average !== value && { average }) };
    for (const [part, matrix] of Object.entries(matrices)) yield [`${part}/${name}`, shape, elementsOf(matrix)];
    yield [`best/${name}`, shape, best.get(name) as Float32Array];
  }
}

export function encodeCheckpoint(
  { settings, dataDigest, pinned }: RunIdentity,
  state: RunState,
  run: RunTensors,
): Iterable<Uint8Array> {
  const tensors = Array.from(
    tensorsOf(run),
    ([name, shape, data]): NamedTensor => ({ name, dtype: "F32", shape, data }),
  );
  return encodeSafetensors(tensors, {
    format: FORMAT,
    formatVersion: String(VERSION),
    settings: JSON.stringify({ ...settings.model, ...settings.training }),
    pinned: JSON.stringify(pinned),
    dataDigest,
    state: JSON.stringify(state),
  });
}

interface Checkpoint {
  readonly path: string;
  readonly file: Safetensors;
  readonly version: number;
  /** The run's settings, by dotted key. */
  readonly settings: ReadonlyMap<string, unknown>;
}

const refusal = (code: ErrorCode, path: string, problem: string): RootwardError =>
  new RootwardError(code, `${path} ${problem}, or delete the checkpoint to start afresh.`);
const damaged = (path: string): RootwardError =>
  refusal("CHECKPOINT_DAMAGED", path, "is damaged. Restore it from a copy");

function fieldOf<Value>(
  { path, file }: Pick<Checkpoint, "path" | "file">,
  key: string,
  schema: z.ZodType<Value>,
): Value {
  try {
    return schema.parse(JSON.parse(file.metadata[key]));
  } catch {
    throw damaged(path);
  }
}

/** Returns undefined if there is no such file. */
export async function readCheckpoint<Result>(
  host: TrainingHost,
  path: string,
  read: (checkpoint: Checkpoint) => Result,
): Promise<Result | undefined> {
  if (!host.exists(path)) return undefined;
  const source = await host.openModel(path);
  try {
    const file = openSafetensors(source);
    const version = checkFormat(file, path, FORMAT, VERSION);
    const settings = new Map(flatten(fieldOf({ path, file }, "settings", z.record(z.string(), z.unknown()))));
    return read({ path, file, version, settings });
  } finally {
    source.close();
  }
}

/** `paths` are the files of the option `train`. */
export const pinnedBy = (checkpoint: Checkpoint, paths: readonly string[]): Pinned =>
  checkpoint.version < 3
    ? pinnedByOld(checkpoint.settings, checkpoint.file.tensors, paths)
    : fieldOf(checkpoint, "pinned", pinnedSchema);

/** Fills the run's tensors from the checkpoint, and returns where it stood. */
export function restore(checkpoint: Checkpoint, { settings, dataDigest }: RunIdentity, run: RunTensors): RunState {
  const { path, file } = checkpoint;
  const mismatch = (problem: string): RootwardError => refusal("CHECKPOINT_MISMATCH", path, `was made ${problem}`);
  const current = new Map(flatten({ ...settings.model, ...settings.training }));
  for (const [key, saved] of checkpoint.settings) {
    if (FREE_SETTINGS.test(key) || current.get(key) === saved) continue;
    throw mismatch(`with ${key}=${saved}, not ${current.get(key)}. Repeat its settings`);
  }
  if (file.metadata.dataDigest !== dataDigest)
    throw mismatch("from other data, or from another transformer, pruner or `init` model. Give the same ones");
  for (const [name, shape, elements] of tensorsOf(run)) {
    if (String(file.tensors.get(name)?.shape) !== String(shape)) throw damaged(path);
    elements.set(file.floats(name));
  }
  return fieldOf(checkpoint, "state", runState);
}
