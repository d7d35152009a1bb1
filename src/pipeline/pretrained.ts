// Opens the files of a pre-trained transformer, for training or for a model that refers to it.
import { openSafetensors, type Safetensors } from "../formats/safetensors.ts";
import { networkSpecsOf } from "../models/families.ts";
import { type Architecture, readArchitecture } from "../models/transformer/architecture.ts";
import {
  ADAPTER_SCOPE,
  inTransformer,
  nameOf,
  TRANSFORMER_SCOPE,
  type TransformerDefinition,
  type TransformerSource,
} from "../models/transformer/definition.ts";
import { pretrainedValues } from "../models/transformer/pretrained.ts";
import { loadSplitter, type SubwordSplitter } from "../models/transformer/subwords.ts";
import { createAdapterMerger } from "../nn/adapter.ts";
import type { Kernels } from "../nn/kernels.ts";
import type { ParameterSpec } from "../nn/parameters.ts";
import type { Host, TransformerFiles } from "./host.ts";
import type { Model } from "./model-file.ts";

export interface Pretrained {
  readonly source: TransformerSource;
  readonly architecture: Architecture;
  /** The bytes of tokenizer.json. */
  readonly tokenizer: Uint8Array;
  /** The values of a parameter in the transformer's scope, until `close`. */
  floats(spec: ParameterSpec): Float32Array;
  close(): void;
}

/** The model, with the transformer that its file only names. Any adapters are added into the weights. */
export function completedBy(model: Model, { tokenizer, floats }: Pretrained, kernels: Kernels): Model {
  const whole: Model = { ...model, tokenizer, floats: (spec) => (inTransformer(spec) ? floats : model.floats)(spec) };
  const { definition } = model;
  const { transformer } = definition;
  if (!transformer?.adapterRank) return whole;

  const specs = new Map(networkSpecsOf(definition).map((spec) => [spec.name, spec]));
  const isAdapted = (spec: ParameterSpec): boolean => inTransformer(spec) && spec.kind === "weights";
  const merge = createAdapterMerger(kernels, [...specs.values()].filter(isAdapted), transformer.adapterRank);
  function merged(spec: ParameterSpec): Float32Array {
    const scope = spec.name.replace(TRANSFORMER_SCOPE, ADAPTER_SCOPE).replace(/weight$/, "");
    const [down, up] = ["down", "up"].map((part) => model.floats(specs.get(scope + part) as ParameterSpec));
    return merge(floats(spec), down, up, spec.cols);
  }
  return {
    ...whole,
    definition: { ...definition, transformer: { ...transformer, adapterRank: 0 } },
    floats: (spec) => (isAdapted(spec) ? merged(spec) : whole.floats(spec)),
  };
}

/** Splits words as the transformer of a definition wants them. */
export const splitterFor = (
  { architecture, source, pooling }: TransformerDefinition,
  tokenizer: Uint8Array,
): Promise<SubwordSplitter> => loadSplitter(tokenizer, architecture.subwords, nameOf(source), pooling);

function joined(shards: readonly Safetensors[]): Pick<Safetensors, "tensors" | "floats"> {
  return {
    tensors: new Map(shards.flatMap(({ tensors }) => [...tensors])),
    floats: (name) => (shards.findLast(({ tensors }) => tensors.has(name)) ?? shards[0]).floats(name),
  };
}

export async function openPretrained(host: Host, files: TransformerFiles): Promise<Pretrained> {
  async function readWhole(path: string): Promise<Uint8Array> {
    const file = await host.openModel(path);
    try {
      return file.read(0, file.size);
    } finally {
      file.close();
    }
  }

  const { source } = files;
  const architecture = readArchitecture(new TextDecoder().decode(await readWhole(files.config)), nameOf(source));
  const tokenizer = await readWhole(files.tokenizer);
  const shards: Awaited<ReturnType<Host["openModel"]>>[] = [];
  function close(): void {
    for (const shard of shards) shard.close();
  }
  try {
    for (const path of files.weights) shards.push(await host.openModel(path));
    const values = pretrainedValues(joined(shards.map(openSafetensors)), architecture, nameOf(source));
    const floats = (spec: ParameterSpec): Float32Array =>
      values({ ...spec, name: spec.name.slice(TRANSFORMER_SCOPE.length + 1) });
    return { source, architecture, tokenizer, floats, close };
  } catch (error) {
    close();
    throw error;
  }
}
