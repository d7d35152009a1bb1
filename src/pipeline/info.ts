import { FAMILIES, parameterSpecsOf } from "../models/families.ts";
import { TAG_COLUMNS } from "../models/network.ts";
import type { TransformerSource } from "../models/transformer/definition.ts";
import type { Kernels } from "../nn/kernels.ts";
import { FORMAT_VERSION, type Model } from "./model-file.ts";

export interface BackendInfo {
  name: "native" | "wasm";
  /** Such as `avx512-vnni` or `simd128`. */
  instructionSet: string;
}

export interface ParserInfo {
  model: {
    formatVersion: number;
    family: string;
    /** The highest order that it can parse with. */
    order: 1 | 2;
    /** The CoNLL-U columns that it fills. */
    columns: string[];
    /** The UPOS tags that its parser has learnt to read, or null if it reads only the words. */
    inputTags: string[] | null;
    parameters: number;
    /** The names of the files that it was made from. `dev` is null where sentences were held out instead. */
    data: { train: string[]; dev: string | null; vectors: string | null };
    /** The pre-trained checkpoint. Unless it was fine-tuned, the model needs it to load. */
    transformer: (TransformerSource & { fineTuned: boolean }) | null;
    licence: string | null;
    /** In percent, with gold words. */
    devScores: Record<string, number>;
    batches: number;
    settings: Record<string, unknown>;
  };
  backend: BackendInfo;
  precision: "int8" | "fp32";
}

export function describeBackend({ handle }: Kernels): BackendInfo {
  return handle.backend === "native"
    ? { name: "native", instructionSet: handle.instructionSet }
    : { name: "wasm", instructionSet: "simd128" };
}

export function describeModel(
  { definition, provenance }: Model,
  kernels: Kernels,
  precision: "int8" | "fp32",
): ParserInfo {
  const { settings, vocabularies, transformer } = definition;
  const { trainingSettings, ...origin } = provenance;
  const readsTags = FAMILIES[settings.family].partsOf(definition).some(({ given }) => given.includes("upos"));
  return {
    model: {
      formatVersion: FORMAT_VERSION,
      family: settings.family,
      order: settings.order,
      columns: [...TAG_COLUMNS.filter((column) => vocabularies[column]?.length > 0), "head", "deprel"],
      inputTags: readsTags ? [...vocabularies.upos] : null,
      parameters: parameterSpecsOf(definition).reduce((total, { rows, cols }) => total + rows * cols, 0),
      transformer: transformer ? { ...transformer.source, fineTuned: transformer.fineTuned } : null,
      ...origin,
      settings: structuredClone({ ...settings, ...trainingSettings }),
    },
    backend: describeBackend(kernels),
    precision,
  };
}
