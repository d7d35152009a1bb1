// One .safetensors file holds a whole pipeline. docs/model-file.md describes the format.
import * as z from "zod";
import { RootwardError } from "../document/errors.ts";
import { languageCode } from "../document/setting-types.ts";
import { validate } from "../document/settings.ts";
import {
  type ByteSource,
  encodeSafetensors,
  type NamedTensor,
  openSafetensors,
  type Safetensors,
} from "../formats/safetensors.ts";
import { FAMILIES, parameterSpecsOf } from "../models/families.ts";
import { type ModelDefinition, PRUNER_SCOPE } from "../models/network.ts";
import {
  areSameFrozen,
  inTransformer,
  TRANSFORMER_SCOPE,
  transformerSchema,
} from "../models/transformer/definition.ts";
import type { Floats } from "../nn/matrix.ts";
import type { ParameterSpec } from "../nn/parameters.ts";
import { BYTES_PER_WORD, type KnownWords } from "../text/forms/known-words.ts";
import type { Vocabularies } from "../text/forms/vocabulary.ts";
import {
  SEGMENTER_SCOPE,
  type SegmenterDefinition,
  segmenterSchema,
  segmenterSpecsOf,
} from "../text/segmenter/segmenter.ts";
import type { Calibration } from "./calibration.ts";
import { dequantizeRows, quantizeRows } from "./quantize.ts";

const FORMAT = "rootward-model";
export const FORMAT_VERSION = 2;
const KNOWN_WORDS = "knownWords";
const LEARNT = "learntSentences";
const TOKENIZER = `${TRANSFORMER_SCOPE}.tokenizer`;

const scaling = z.object({ temperature: z.number().positive(), offset: z.number() });
const calibrationsSchema = z.array(z.object({ head: scaling, deprel: scaling }));

const provenanceSchema = z.object({
  /** The names of the files that it was trained and tuned on. */
  data: z.object({
    train: z.array(z.string()),
    dev: z.string().nullable(),
    vectors: z.string().nullable(),
    silver: z.array(z.string()).default([]),
    init: z.string().nullable().default(null),
    text: z.array(z.string()).optional(),
    lexicon: z.array(z.string()).optional(),
  }),
  licence: z.string().nullable(),
  /** Percentages on the dev set. */
  devScores: z.record(z.string(), z.number()),
  batches: z.int(),
  trainingSettings: z.record(z.string(), z.unknown()),
});
export type Provenance = z.infer<typeof provenanceSchema>;

export interface Model {
  /** These two are of the file that it was read from. */
  readonly formatVersion?: number;
  readonly storage?: "fp32" | "int8";
  readonly definition: ModelDefinition;
  /** One for each order that it can parse with, from the first. */
  readonly calibrations: readonly Calibration[];
  readonly provenance: Provenance;
  /** The tokenizer.json of a fine-tuned transformer. */
  readonly tokenizer?: Uint8Array;
  readonly segmenter?: SegmenterDefinition;
  /** Hashes of the gold sentences that it was trained on. Only training reads them, and older files have none. */
  readonly learnt?: Uint8Array;
  /** A parameter's values, row after row. It may put them in `room`, which spares a copy. */
  floats(spec: ParameterSpec, room?: Floats): Float32Array;
}

/** The parameters that the file holds: all but those of a frozen transformer. */
export function storedSpecsOf({ definition, segmenter }: Pick<Model, "definition" | "segmenter">): ParameterSpec[] {
  return [
    ...parameterSpecsOf(definition).filter((spec) => definition.transformer?.fineTuned || !inTransformer(spec)),
    ...(segmenter ? segmenterSpecsOf(segmenter) : []),
  ];
}

/** With `int8` storage, a single row, such as a bias, stays in fp32: it costs little, and matters much. */
const isRounded = (rows: number, storage: "fp32" | "int8"): boolean => storage === "int8" && rows > 1;

/** The values that a parameter has when it has been written and read again. */
export function asStored(values: Float32Array, rows: number, storage: "fp32" | "int8"): Float32Array {
  if (!isRounded(rows, storage)) return values;
  const { codes, scales } = quantizeRows(values, rows, values.length / rows);
  return dequantizeRows(new Uint8Array(codes.buffer), scales, values.length / rows);
}

export function encodeModel(
  { definition, calibrations, provenance, tokenizer, segmenter, learnt, floats }: Model,
  storage: "fp32" | "int8",
): Iterable<Uint8Array> {
  const tensors = storedSpecsOf({ definition, segmenter }).flatMap((spec): NamedTensor[] => {
    const { name, rows, cols } = spec;
    if (!isRounded(rows, storage)) return [{ name, dtype: "F32", shape: [rows, cols], data: floats(spec) }];
    const { codes, scales } = quantizeRows(floats(spec), rows, cols);
    return [
      { name, dtype: "I8", shape: [rows, cols], data: codes },
      { name: `${name}.scales`, dtype: "F32", shape: [rows], data: scales },
    ];
  });
  if (tokenizer) tensors.push({ name: TOKENIZER, dtype: "U8", shape: [tokenizer.length], data: tokenizer });
  if (learnt) tensors.push({ name: LEARNT, dtype: "U8", shape: [learnt.length], data: learnt });
  const { knownWords } = definition;
  if (knownWords?.length)
    tensors.push({ name: KNOWN_WORDS, dtype: "U8", shape: [knownWords.length], data: knownWords });
  const metadata: Record<string, string> = {
    format: FORMAT,
    formatVersion: String(FORMAT_VERSION),
    calibrations: JSON.stringify(calibrations),
    provenance: JSON.stringify(provenance),
  };
  const { pruner, ...own } = definition;
  const parts = { "": own, [`${PRUNER_SCOPE}.`]: pruner, [`${SEGMENTER_SCOPE}.`]: segmenter };
  for (const [scope, part] of Object.entries(parts)) {
    if (!part) continue;
    const { vocabularies, knownWords: _knownWords, ...described } = part;
    metadata[`${scope}network`] = JSON.stringify(described);
    const data = new TextEncoder().encode(JSON.stringify(vocabularies));
    tensors.push({ name: `${scope}vocabularies`, dtype: "U8", shape: [data.length], data });
  }
  return encodeSafetensors(tensors, metadata);
}

/** Checks the description and every shape. Values are read, and checked, when they are asked for. */
export function readModel(source: ByteSource): Model {
  const file = openSafetensors(source);
  checkFormat(file, source.name, FORMAT, FORMAT_VERSION);
  const damaged = (problem: string, cause?: unknown): RootwardError =>
    new RootwardError("MODEL_DAMAGED", `${source.name} is damaged: ${problem} Copy or train it again.`, { cause });

  let described: Omit<Model, "floats">;
  let specs: ParameterSpec[];
  try {
    // A copy, since the file's bytes may be a view of all of them, which would be posted whole to every worker.
    const knownWords = file.tensors.has(KNOWN_WORDS) ? new Uint8Array(file.bytes(KNOWN_WORDS)) : undefined;
    if (knownWords && knownWords.length % BYTES_PER_WORD !== 0) throw new TypeError("The table of words is cut short.");
    const definition = readDefinition(file, "", knownWords);
    described = {
      storage: [...file.tensors.values()].some(({ dtype }) => dtype === "I8") ? "int8" : "fp32",
      formatVersion: Number(file.metadata.formatVersion),
      definition,
      segmenter: readSegmenter(file, knownWords),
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

  function floats({ name, rows, cols }: ParameterSpec, room?: Floats): Float32Array {
    const isQuantized = has(name, "I8", rows, cols);
    const values = file.floats(isQuantized ? `${name}.scales` : name);
    let sum = 0;
    for (let i = 0; i < values.length; i++) sum += values[i];
    if (!Number.isFinite(sum)) throw damaged(`the tensor ${name} holds a value that is not a finite number.`);
    return isQuantized
      ? dequantizeRows(file.bytes(name), values, cols, room instanceof Float32Array ? room : undefined)
      : values;
  }
  if (!described.definition.transformer?.fineTuned) return { ...described, floats };
  if (!file.tensors.has(TOKENIZER)) throw damaged("it lacks its transformer's tokenizer.");
  return { ...described, tokenizer: file.bytes(TOKENIZER), floats };
}

/** Throws unless the file is of the expected kind, in a version that this release knows. */
export function checkFormat({ metadata }: Safetensors, name: string, format: string, newest: number): void {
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
}

const networkSchema = z.object({
  settings: z.looseObject({ family: z.string() }),
  vectorSize: z.int().min(0),
  language: languageCode.optional(),
  transformer: transformerSchema.optional(),
});

function readVocabularies(file: Safetensors, scope: string): Vocabularies {
  const vocabularies = JSON.parse(new TextDecoder().decode(file.bytes(`${scope}vocabularies`)));
  const isList = (list: unknown): boolean => Array.isArray(list) && list.every((item) => typeof item === "string");
  if (!Object.values(vocabularies).every(isList)) throw new TypeError("A vocabulary is not a list of strings.");
  return vocabularies;
}

function readSegmenter(file: Safetensors, knownWords?: KnownWords): SegmenterDefinition | undefined {
  const scope = `${SEGMENTER_SCOPE}.`;
  const described = file.metadata[`${scope}network`];
  if (described === undefined) return undefined;
  return {
    ...validate(segmenterSchema, JSON.parse(described), "setting"),
    vocabularies: readVocabularies(file, scope),
    knownWords,
  };
}

function readDefinition(file: Safetensors, scope: string, knownWords?: KnownWords): ModelDefinition {
  const network = validate(networkSchema, JSON.parse(file.metadata[`${scope}network`]), "setting");
  validate(z.object({ family: z.enum(Object.keys(FAMILIES)) }), network.settings, "setting");
  const vocabularies = readVocabularies(file, scope);
  const prunerScope = `${scope}${PRUNER_SCOPE}.`;
  const pruner =
    scope === "" && `${prunerScope}network` in file.metadata
      ? readDefinition(file, prunerScope, knownWords)
      : undefined;
  if (pruner?.transformer && !(network.transformer && areSameFrozen(pruner.transformer, network.transformer))) {
    throw new TypeError("The pruner has a transformer of its own.");
  }
  return {
    ...network,
    settings: validate(FAMILIES[network.settings.family].settings, network.settings, "setting"),
    vocabularies,
    knownWords,
    pruner,
  };
}
