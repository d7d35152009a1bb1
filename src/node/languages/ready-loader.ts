// Loads the ready models, each at most once.
import { join } from "node:path";
import { required } from "../../models/components.ts";
import type { Kernels } from "../../nn/kernels.ts";
import type { DownloadControls, LoadedTransformer, OpenTransformer } from "../../pipeline/host.ts";
import { type Model, readModel } from "../../pipeline/model-file.ts";
import { type LoadedModel, type ModelOptions, shareModel } from "../../pipeline/shared-model.ts";
import { nodeHost } from "../host.ts";
import { openModelFile, reading } from "../model-parts.ts";
import { fileOfReady, type ReadyModel } from "./ready-models.ts";

const networkOf = ({ name, hasOwnNetwork }: ReadyModel): string => (hasOwnNetwork ? name : "shared");

const oneForEachNetwork = (models: readonly ReadyModel[]): ReadyModel[] => [
  ...new Map(models.filter(({ large }) => large).map((model) => [networkOf(model), model])).values(),
];

/** A large model is in memory once it has been put together, so it can be read after its file is closed. */
const readLarge = (ready: ReadyModel): Model => reading(openModelFile(fileOfReady(ready)), readModel);

/** Brings the transformers of some large models into the cache, and gives the folders that hold them. */
export async function fetchTransformers(models: readonly ReadyModel[], controls: DownloadControls): Promise<string[]> {
  const { findTransformerAgain } = await import("../hub/transformers.ts");
  const folders: string[] = [];
  for (const { definition } of oneForEachNetwork(models).map(readLarge)) {
    const { config } = await findTransformerAgain(required(definition, "transformer").source, null, controls);
    folders.push(join(config, "../../.."));
  }
  return folders;
}

export class ReadyLoader {
  readonly #options: ModelOptions;
  readonly #loaded = new Map<ReadyModel, LoadedModel>();
  /** The models of one network have the same adapters, so they share the loaded weights of its transformer. */
  readonly #transformers = new Map<string, { open: OpenTransformer; loaded?: LoadedTransformer }>();
  #kernels: Kernels | undefined;

  constructor(options: ModelOptions) {
    this.#options = options;
  }

  /** Does all the waiting that these models need, which includes downloading a large one's transformer. */
  async prepare(models: readonly ReadyModel[]): Promise<void> {
    this.#options.signal?.throwIfAborted();
    this.#kernels ??= await nodeHost.loadKernels(this.#options.backend);
    for (const ready of oneForEachNetwork(models)) {
      if (this.#transformers.has(networkOf(ready))) continue;
      const transformer = required(readLarge(ready).definition, "transformer");
      this.#transformers.set(networkOf(ready), {
        open: await nodeHost.openTransformer(transformer, null, this.#options),
      });
    }
  }

  /** `parse` is synchronous, so a prepared model is loaded without waiting when its language first comes. */
  modelOf(ready: ReadyModel): LoadedModel {
    const model = this.#loaded.get(ready) ?? (ready.large ? this.#loadLarge(ready) : this.#loadSmall(ready));
    this.#loaded.set(ready, model);
    return model;
  }

  #loadSmall(ready: ReadyModel): LoadedModel {
    const [kernels, { precision }] = [this.#kernels as Kernels, this.#options];
    return reading(openModelFile(fileOfReady(ready)), (source) => shareModel(kernels, readModel(source), precision));
  }

  #loadLarge(ready: ReadyModel): LoadedModel {
    const [kernels, { precision }] = [this.#kernels as Kernels, this.#options];
    const [stored, transformer] = [readLarge(ready), this.#transformers.get(networkOf(ready))];
    if (!transformer) throw new TypeError(`The model ${ready.name} has not been prepared.`);
    return shareModel(
      kernels,
      stored,
      precision,
      () => (transformer.loaded ??= transformer.open(stored, kernels, precision)),
    );
  }
}
