import { componentsIn } from "../models/components.ts";
import { networkSpecsOf, segmenterSpecsOf } from "../models/families.ts";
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
    /** The highest order that the model can parse with. */
    order: 1 | 2;
    /** The order that the model parses with unless it is given one. */
    defaultOrder: 1 | 2;
    /** Whether the model can split raw text into sentences and words. */
    readsText: boolean;
    /** The CoNLL-U columns that the model fills. */
    columns: string[];
    /** The UPOS tags that its parser has learnt to read, or null if it reads only the words. */
    inputTags: string[] | null;
    parameters: number;
    /** The names of the files that the model was made from. `dev` is null where sentences were held out instead. */
    data: {
      train: string[];
      dev: string | null;
      vectors: string | null;
      silver: string[];
      init: string | null;
      teacher?: string;
      text?: string[];
      lexicon?: string[];
      entities?: string[];
      /** The treebanks that were given by name. */
      treebanks?: { name: string; language: string | null; weight: number }[];
    };
    /** The pre-trained checkpoint, and whether it has adapters. Unless it was fine-tuned, the model needs it to load. */
    transformer: (TransformerSource & { fineTuned: boolean; adapted: boolean }) | null;
    licence: string | null;
    /** In percent. `Tokens` and `Sentences` are from raw text, and the rest from gold words. */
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

const COLUMN_ORDER = ["lemma", "upos", "xpos", "feats", "head", "deprel"];

export function describeModel(
  { formatVersion = FORMAT_VERSION, definition, provenance }: Model,
  kernels: Kernels,
  precision: "int8" | "fp32",
): ParserInfo {
  const { settings, windows, transformer } = definition;
  const { trainingSettings, ...origin } = provenance;
  const columns = componentsIn(definition).flatMap(([, component, data]) => component.columns?.(data) ?? []);
  return {
    model: {
      formatVersion,
      family: settings.family,
      order: settings.order,
      defaultOrder: settings.defaultOrder === 1 ? 1 : settings.order,
      readsText: segmenterSpecsOf(definition).length > 0,
      columns: [...new Set([...COLUMN_ORDER.filter((column) => columns.includes(column)), ...columns])],
      inputTags: windows ? [...windows.upos] : null,
      parameters: networkSpecsOf(definition).reduce((total, { rows, cols }) => total + rows * cols, 0),
      transformer: transformer
        ? { ...transformer.source, fineTuned: transformer.fineTuned, adapted: transformer.adapterRank !== undefined }
        : null,
      ...origin,
      settings: structuredClone({ ...settings, ...trainingSettings }),
    },
    backend: describeBackend(kernels),
    precision,
  };
}
