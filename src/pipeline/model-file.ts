// One .safetensors file holds a whole pipeline. docs/model-file.md describes the format.
import * as z from "zod";
import { RootwardError } from "../document/errors.ts";
import { validate } from "../document/settings.ts";
import {
  type ByteSource,
  encodeSafetensors,
  type NamedTensor,
  openSafetensors,
  type Safetensors,
} from "../formats/safetensors.ts";
import type { Component } from "../models/component.ts";
import { COMPONENTS, componentsIn, type ModelDefinition, PRUNER_SCOPE } from "../models/components.ts";
import { FAMILIES, parameterSpecsOf } from "../models/families.ts";
import { type Description, oldDescriptionIn, withNewNames } from "../models/legacy/model-file.ts";
import { type BareModel, scrubbed } from "../models/lists.ts";
import { areSameFrozen, inTransformer, TRANSFORMER_SCOPE } from "../models/transformer/definition.ts";
import type { ParameterSpec } from "../nn/parameters.ts";
import { BYTES_PER_WORD, type KnownWords } from "../text/forms/known-words.ts";
import type { Calibration } from "./calibration.ts";
import { dequantizeRows, quantizeRows } from "./quantize.ts";

const FORMAT = "rootward-model";
export const FORMAT_VERSION = 3;
export const KNOWN_WORDS = "knownWords";
const LEARNT = "learntSentences";
const TOKENIZER = `${TRANSFORMER_SCOPE}.tokenizer`;
/** The tensor with a component's data has this prefix before the component's name. A field of bytes has its own tensor. */
const COMPONENT = "components.";

const scaling = z.object({ temperature: z.number().positive(), offset: z.number() });
const calibrationsSchema = z.array(z.object({ head: scaling, deprel: scaling }));

const provenanceSchema = z.object({
  /** The names of the files that the model was trained and tuned on, and the treebanks that the user named. */
  data: z.object({
    train: z.array(z.string()),
    dev: z.string().nullable(),
    vectors: z.string().nullable(),
    silver: z.array(z.string()).default([]),
    init: z.string().nullable().default(null),
    teacher: z.string().optional(),
    text: z.array(z.string()).optional(),
    lexicon: z.array(z.string()).optional(),
    entities: z.array(z.string()).optional(),
    treebanks: z.array(z.object({ name: z.string(), language: z.string().nullable(), weight: z.number() })).optional(),
  }),
  licence: z.string().nullable(),
  /** Percentages on the dev set. */
  devScores: z.record(z.string(), z.number()),
  batches: z.int(),
  trainingSettings: z.record(z.string(), z.unknown()),
});
export type Provenance = z.infer<typeof provenanceSchema>;

export interface Model extends BareModel {
  /** These two describe the file that the model was read from. */
  readonly formatVersion?: number;
  readonly storage?: "fp32" | "int8";
  /** There is one calibration for each order that the model can parse with, from the first. */
  readonly calibrations: readonly Calibration[];
  readonly provenance: Provenance;
  /** The tokenizer.json of a fine-tuned transformer. */
  readonly tokenizer?: Uint8Array;
  /** Hashes of the gold sentences that the model was trained on. Only training reads them, and older files have none. */
  readonly learnt?: Uint8Array;
}

/** The parameters that the file holds: all but those of a frozen transformer. */
export const storedSpecsOf = ({ definition }: Pick<Model, "definition">): ParameterSpec[] =>
  parameterSpecsOf(definition).filter((spec) => definition.transformer?.fineTuned || !inTransformer(spec));

/** With `int8` storage, a single row, such as a bias, stays in fp32: it costs little, and matters much. */
const isRounded = (rows: number, storage: "fp32" | "int8"): boolean => storage === "int8" && rows > 1;

/** The values that a parameter has when it has been written and read again. */
export function asStored(values: Float32Array, rows: number, storage: "fp32" | "int8"): Float32Array {
  if (!isRounded(rows, storage)) return values;
  const { codes, scales } = quantizeRows(values, rows, values.length / rows);
  return dequantizeRows(codes, scales);
}

/** Every model file is written here, so no file escapes scrubbing. */
export function encodeModel(model: Model, storage: "fp32" | "int8"): Iterable<Uint8Array> {
  const { definition, calibrations, provenance, tokenizer, learnt, floats } = scrubbed(model);
  const tensors = storedSpecsOf({ definition }).flatMap((spec): NamedTensor[] => {
    const { name, rows, cols } = spec;
    if (!isRounded(rows, storage)) return [{ name, dtype: "F32", shape: [rows, cols], data: floats(spec) }];
    const { codes, scales } = quantizeRows(floats(spec), rows, cols);
    return [
      { name, dtype: "I8", shape: [rows, cols], data: codes },
      { name: `${name}.scales`, dtype: "F32", shape: [rows], data: scales },
    ];
  });
  function addBytes(name: string, data: Uint8Array | undefined): void {
    if (data?.length) tensors.push({ name, dtype: "U8", shape: [data.length], data });
  }
  addBytes(TOKENIZER, tokenizer);
  addBytes(LEARNT, learnt);
  addBytes(KNOWN_WORDS, definition.knownWords);
  const metadata: Record<string, string> = {
    format: FORMAT,
    formatVersion: String(FORMAT_VERSION),
    calibrations: JSON.stringify(calibrations),
    provenance: JSON.stringify(provenance),
  };
  for (const [scope, own] of Object.entries({ "": definition, [`${PRUNER_SCOPE}.`]: definition.pruner })) {
    if (!own) continue;
    metadata[`${scope}settings`] = JSON.stringify(own.settings);
    for (const [name, , data] of componentsIn(own)) {
      const fields = Object.entries(data);
      const plain = Object.fromEntries(fields.filter(([, value]) => !(value instanceof Uint8Array)));
      addBytes(scope + COMPONENT + name, new TextEncoder().encode(JSON.stringify(plain)));
      for (const [field, value] of fields)
        if (!(field in plain)) addBytes(`${scope}${COMPONENT}${name}.${field}`, value);
    }
  }
  return encodeSafetensors(tensors, metadata);
}

/** Checks the description and every shape. Values are read, and checked, when they are asked for. */
export function readModel(source: ByteSource): Model {
  const stored = openSafetensors(source);
  const formatVersion = checkFormat(stored, source.name, FORMAT, FORMAT_VERSION);
  const [file, describe] = formatVersion < 3 ? [withNewNames(stored), oldDescriptionIn] : [stored, descriptionIn];
  const damaged = (problem: string, cause?: unknown): RootwardError =>
    new RootwardError("MODEL_DAMAGED", `${source.name} is damaged: ${problem} Copy or train it again.`, { cause });

  let described: Omit<Model, "floats">;
  let specs: ParameterSpec[];
  try {
    // A copy, since the file's bytes may be a view of all of them, which would be posted whole to every worker.
    const knownWords = file.tensors.has(KNOWN_WORDS) ? new Uint8Array(file.bytes(KNOWN_WORDS)) : undefined;
    if (knownWords && knownWords.length % BYTES_PER_WORD !== 0) throw new TypeError("The table of words is cut short.");
    const ofPruner = describe(file, `${PRUNER_SCOPE}.`);
    const definition = definitionFrom(describe(file, ""), knownWords, ofPruner && definitionFrom(ofPruner, knownWords));
    described = {
      storage: [...file.tensors.values()].some(({ dtype }) => dtype === "I8") ? "int8" : "fp32",
      formatVersion,
      definition,
      learnt: file.tensors.has(LEARNT) ? file.bytes(LEARNT) : undefined,
      calibrations: calibrationsSchema.length(definition.settings.order).parse(JSON.parse(file.metadata.calibrations)),
      provenance: validate(provenanceSchema, JSON.parse(file.metadata.provenance), "setting"),
    };
    specs = storedSpecsOf(described);
  } catch (cause) {
    throw damaged(`its description cannot be read.${cause instanceof RootwardError ? ` ${cause.message}` : ""}`, cause);
  }

  const has = (name: string, dtype: string, ...shape: number[]): boolean =>
    file.tensors.get(name)?.dtype === dtype && String(file.tensors.get(name)?.shape) === String(shape);
  for (const { name, rows, cols } of specs) {
    if (has(name, "F32", rows, cols) || (has(name, "I8", rows, cols) && has(`${name}.scales`, "F32", rows))) continue;
    throw damaged(`it lacks the ${rows} × ${cols} tensor ${name}.`);
  }

  function floats({ name, rows, cols }: ParameterSpec, dequantize = dequantizeRows): Float32Array {
    const isQuantized = has(name, "I8", rows, cols);
    const values = file.floats(isQuantized ? `${name}.scales` : name);
    if ([Number.NaN, Infinity, -Infinity].some((value) => values.includes(value)))
      throw damaged(`the tensor ${name} holds a value that is not a finite number.`);
    if (!isQuantized) return values;
    const { buffer, byteOffset, length } = file.bytes(name);
    return dequantize(new Int8Array(buffer, byteOffset, length), values);
  }
  if (!described.definition.transformer?.fineTuned) return { ...described, floats };
  if (!file.tensors.has(TOKENIZER)) throw damaged("it lacks its transformer's tokenizer.");
  return { ...described, tokenizer: file.bytes(TOKENIZER), floats };
}

/**
 * Returns the version of the file. Throws unless the file is of the expected kind, in a version that this release
 * knows.
 */
export function checkFormat({ metadata }: Safetensors, name: string, format: string, newest: number): number {
  if (metadata.format !== format) {
    const kind = (text: string): string => text.replace("rootward-", "Rootward ");
    const found = metadata.format?.startsWith("rootward-") ? `a ${kind(metadata.format)}` : "a safetensors file";
    throw new RootwardError("MODEL_FOREIGN", `${name} is ${found}, not a ${kind(format)}. Check the file's name.`);
  }
  if (!/^\d+$/.test(metadata.formatVersion ?? "")) {
    throw new RootwardError("MODEL_DAMAGED", `${name} is damaged: it has no format version. Copy or train it again.`);
  }
  if (Number(metadata.formatVersion) > newest) {
    const problem = `${name} has format version ${metadata.formatVersion}, and this release reads up to ${newest}.`;
    throw new RootwardError("MODEL_TOO_NEW", `${problem} Upgrade Rootward.`);
  }
  return Number(metadata.formatVersion);
}

function descriptionIn(file: Safetensors, scope: string): Description | undefined {
  if (!(`${scope}settings` in file.metadata)) return undefined;
  const prefix = scope + COMPONENT;
  const components = new Map<string, object>();
  for (const tensor of [...file.tensors.keys()].filter((name) => name.startsWith(prefix))) {
    const [[name, field], bytes] = [tensor.slice(prefix.length).split("."), file.bytes(tensor)];
    const own = field ? { [field]: new Uint8Array(bytes) } : JSON.parse(new TextDecoder().decode(bytes));
    components.set(name, { ...components.get(name), ...own });
  }
  return { settings: JSON.parse(file.metadata[`${scope}settings`]), components: Object.fromEntries(components) };
}

function definitionFrom(
  described: Description | undefined,
  knownWords?: KnownWords,
  pruner?: ModelDefinition,
): ModelDefinition {
  const { family } = validate(z.object({ family: z.enum(Object.keys(FAMILIES)) }), described?.settings, "setting");
  const schemas = Object.entries<Component>(COMPONENTS).map(([name, { data }]) => [name, data.optional()]);
  const definition: ModelDefinition = {
    ...validate(z.strictObject(Object.fromEntries(schemas)), described?.components, "setting"),
    settings: validate(FAMILIES[family].settings, described?.settings, "setting"),
    knownWords,
    pruner,
  };
  if (pruner?.transformer && !(definition.transformer && areSameFrozen(pruner.transformer, definition.transformer)))
    throw new TypeError("The pruner has a transformer of its own.");
  return definition;
}
