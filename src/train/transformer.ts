// The pre-trained transformer of a run.
import type { Example } from "../models/network.ts";
import type { TransformerDefinition } from "../models/transformer/definition.ts";
import { loadSplitter } from "../models/transformer/subwords.ts";
import type { DownloadControls } from "../pipeline/host.ts";
import type { Model } from "../pipeline/model-file.ts";
import { openPretrained, type Pretrained } from "../pipeline/pretrained.ts";
import type { TrainingData } from "./data/read.ts";
import type { TrainingHost } from "./host.ts";
import { fileName, type TrainingOptions, transformerOf } from "./options.ts";
import type { TrainingSettings } from "./settings.ts";

export interface RunTransformer extends Pretrained {
  readonly definition: TransformerDefinition;
}

export async function openTransformer(
  host: TrainingHost,
  options: TrainingOptions,
  settings: TrainingSettings,
  controls: DownloadControls,
): Promise<RunTransformer | null> {
  const [transformer, { fineTune: fineTuned = false }] = [transformerOf(options), options];
  if (transformer === undefined) return null;
  const pretrained = await openPretrained(host, await host.findTransformer(transformer, controls));
  const { depth, layers: layersAveraged, rank, pooling } = settings.transformer;
  const architecture = {
    ...pretrained.architecture,
    layers: Math.min(pretrained.architecture.layers, depth ?? Number.POSITIVE_INFINITY),
    // Adapters have too few parameters to need dropout inside attention, and without it attention is one kernel call.
    ...(rank > 0 && { attentionDropout: 0 }),
  };
  // A fine-tuned model never looks for the folder again, so it need not tell others where that was.
  const source =
    fineTuned && "folder" in pretrained.source
      ? { ...pretrained.source, folder: fileName(pretrained.source.folder) }
      : pretrained.source;
  return {
    ...pretrained,
    architecture,
    definition: {
      source,
      architecture,
      layersAveraged,
      fineTuned,
      pooling: pooling === "first" ? undefined : pooling,
      adapterRank: rank || undefined,
    },
  };
}

/** The transformer of the model that a run starts from, which stays frozen or goes on being adapted or tuned. */
export async function inheritTransformer(
  host: TrainingHost,
  { definition: { transformer: definition }, tokenizer, floats }: Model,
  path: string,
  controls: DownloadControls,
): Promise<RunTransformer | null> {
  if (!definition) return null;
  const { source, architecture } = definition;
  if (tokenizer) return { definition, source, architecture, tokenizer, floats, close() {} };
  return { ...(await openPretrained(host, await host.findTransformerAgain(source, path, controls))), definition };
}

export async function withSubwords(data: TrainingData, transformer: RunTransformer): Promise<TrainingData> {
  const subwordsOf = await loadSplitter(transformer.definition, transformer.tokenizer);
  const add = (example: Example): Example => ({ ...example, subwords: subwordsOf(example.forms) });
  const otherDev = data.otherDev.map(({ name, examples }) => ({ name, examples: examples.map(add) }));
  const whole = data.portions;
  const portions = { ...whole, read: async (portion: number) => (await whole.read(portion)).map(add) };
  return {
    ...data,
    subwordsOf,
    otherDev,
    portions,
    train: data.train.map(add),
    silver: data.silver.map(add),
    dev: data.dev.map(add),
  };
}
