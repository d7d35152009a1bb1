// A checkpoint holds all that the rest of a run depends on, so that a resumed run ends as an unbroken one would.
import * as z from "zod";
import { RootwardError } from "../../document/errors.ts";
import { flatten } from "../../document/settings.ts";
import { type ByteSource, encodeSafetensors, type NamedTensor, openSafetensors } from "../../formats/safetensors.ts";
import { elementsOf, type Floats } from "../../nn/matrix.ts";
import type { Trainable } from "../../nn/trainable.ts";
import { checkFormat } from "../../pipeline/model-file.ts";
import type { Settings } from "../options.ts";
import { type RunState, runState } from "./state.ts";

const FORMAT = "rootward-checkpoint";
/** The two hold the same things. A run that began in version 1 stays in it, and gives the model that it would have. */
export const CHECKPOINT_VERSION = 2;

/**
 * These say when to stop and what to write, not what the parser learns, so a resumed run may change them. Pooling shows
 * in the digest of the data.
 */
const FREE_SETTINGS =
  /^(?:max(?:Batches|Epochs|Minutes)|patience|checkpointMinutes|storage|language|licence|defaultOrder|segmenter\..*|treebanks\.(?:pooled|shareTokens))$/;

/** What makes two runs the same run. */
export interface RunIdentity {
  version: number;
  settings: Settings;
  dataDigest: string;
}

export interface RunTensors {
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
  { version, settings, dataDigest }: RunIdentity,
  state: RunState,
  run: RunTensors,
): Iterable<Uint8Array> {
  const tensors = Array.from(
    tensorsOf(run),
    ([name, shape, data]): NamedTensor => ({ name, dtype: "F32", shape, data }),
  );
  return encodeSafetensors(tensors, {
    format: FORMAT,
    formatVersion: String(version),
    settings: JSON.stringify({ ...settings.model, ...settings.training }),
    dataDigest,
    state: JSON.stringify(state),
  });
}

/** Throws unless the file is a checkpoint that this release can read. */
export function versionOfCheckpoint(source: ByteSource): number {
  const file = openSafetensors(source);
  checkFormat(file, source.name, FORMAT, CHECKPOINT_VERSION);
  return Number(file.metadata.formatVersion);
}

/** A run from before treebanks were told apart has no such setting, and pooled its files. */
export const isPooledCheckpoint = (source: ByteSource): boolean =>
  !/"pooled":false/.test(openSafetensors(source).metadata.settings);

/** A run from before silver data came in portions has no such setting, and held it all. */
export const holdsAllSilver = (source: ByteSource): boolean =>
  !/"maxWords":\d/.test(openSafetensors(source).metadata.settings);

/** Fills the run's tensors from the checkpoint, and returns where it stood. */
export function restoreCheckpoint(
  source: ByteSource,
  { settings, dataDigest }: RunIdentity,
  run: RunTensors,
): RunState {
  const file = openSafetensors(source);
  const refusal = (code: string, problem: string): RootwardError =>
    new RootwardError(code, `${source.name} ${problem}, or delete the checkpoint to start afresh.`);
  const damaged = (): RootwardError => refusal("CHECKPOINT_DAMAGED", "is damaged. Restore it from a copy");
  function read<T>(key: string, schema: z.ZodType<T>): T {
    try {
      return schema.parse(JSON.parse(file.metadata[key]));
    } catch {
      throw damaged();
    }
  }

  const current = new Map(flatten({ ...settings.model, ...settings.training }));
  for (const [key, saved] of flatten(read("settings", z.record(z.string(), z.unknown())))) {
    if (FREE_SETTINGS.test(key) || current.get(key) === saved) continue;
    throw refusal("CHECKPOINT_MISMATCH", `was made with ${key}=${saved}, not ${current.get(key)}. Repeat its settings`);
  }
  if (file.metadata.dataDigest !== dataDigest) {
    throw refusal(
      "CHECKPOINT_MISMATCH",
      "was made from other data, or from another transformer, pruner or --init model. Give the same ones",
    );
  }
  for (const [name, shape, elements] of tensorsOf(run)) {
    if (String(file.tensors.get(name)?.shape) !== String(shape)) throw damaged();
    elements.set(file.floats(name));
  }
  return read("state", runState);
}
