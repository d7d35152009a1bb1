// Opens the files of a pre-trained transformer, for training or for a model that refers to it.
import { openSafetensors, type Safetensors } from "../formats/safetensors.ts";
import type { Architecture } from "../models/transformer/architecture.ts";
import { readArchitecture } from "../models/transformer/config.ts";
import { nameOf, TRANSFORMER_SCOPE, type TransformerSource } from "../models/transformer/definition.ts";
import { type PretrainedValues, pretrainedValues } from "../models/transformer/pretrained.ts";
import type { Host, TransformerFiles } from "./host.ts";

export interface Pretrained {
  readonly source: TransformerSource;
  readonly architecture: Architecture;
  /** The bytes of tokenizer.json. */
  readonly tokenizer: Uint8Array;
  /** The values of a parameter in the transformer's scope, until `close`. */
  readonly floats: PretrainedValues;
  close(): void;
}

function joined(shards: readonly Safetensors[]): Pick<Safetensors, "tensors" | "floats"> {
  return {
    tensors: new Map(shards.flatMap(({ tensors }) => [...tensors])),
    floats: (name, row) => (shards.findLast(({ tensors }) => tensors.has(name)) ?? shards[0]).floats(name, row),
  };
}

/** The function holds nothing but the files, so whatever reads from them can be collected while it lives. */
const closerOf = (files: readonly { close(): void }[]) => (): void => {
  for (const file of files) file.close();
};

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
  const close = closerOf(shards);
  try {
    for (const path of files.weights) shards.push(await host.openModel(path));
    const values = pretrainedValues(joined(shards.map(openSafetensors)), architecture, nameOf(source));
    const floats: PretrainedValues = (spec) => values({ ...spec, name: spec.name.slice(TRANSFORMER_SCOPE.length + 1) });
    return { source, architecture, tokenizer, floats, close };
  } catch (error) {
    close();
    throw error;
  }
}
