// A preset's training steps, without the evaluations and files of a real run.
import type { Sentence } from "../src/document/sentence.ts";
import type { ModelDefinition } from "../src/models/components.ts";
import { FAMILIES } from "../src/models/families.ts";
import type { Example } from "../src/models/network.ts";
import type { Kernels } from "../src/nn/kernels.ts";
import { elementsOf } from "../src/nn/matrix.ts";
import type { ParameterSpec } from "../src/nn/parameters.ts";
import { nodeTrainingHost } from "../src/node/training-host.ts";
import { exampleOf, KEEPABLE_COLUMNS } from "../src/pipeline/examples.ts";
import { encodeModel } from "../src/pipeline/model-file.ts";
import { batchesOfEpoch } from "../src/train/data/batching.ts";
import { startTrainer } from "../src/train/optimize/trainer.ts";
import { resolveSettings, type SettingOptions } from "../src/train/options.ts";

export interface Training {
  readonly definition: ModelDefinition;
  /** The batch with this number, from 0. Equal settings give equal batches. */
  batch(number: number): Example[];
  step(batch: readonly Example[]): Promise<unknown>;
  /** The present weights as a model file. */
  model(): Uint8Array;
  close(): Promise<void>;
}

export async function startTraining(
  sentences: readonly Sentence[],
  options: SettingOptions,
  kernels: Kernels,
  threads: number,
): Promise<Training> {
  const { model, training: settings } = await resolveSettings(nodeTrainingHost, options);
  const examples = sentences.map((sentence) => exampleOf(sentence, KEEPABLE_COLUMNS));
  const corpus = { examples, gold: examples, treebanks: [], vectors: null };
  const definition = { ...FAMILIES[model.family].collect(corpus, model), settings: model };
  const given = ({ name }: ParameterSpec): never => {
    throw new Error(`${name} is not trained, and the benchmark has no value for it.`);
  };
  const trainer = await startTrainer(nodeTrainingHost, kernels, { definition, floats: given }, settings, threads);
  await trainer.refresh();
  const batches = batchesOfEpoch(examples, settings, 0);
  let steps = 0;

  return {
    definition,
    batch: (number) => batches[number % batches.length],
    step: (batch) =>
      trainer.step({ batch, number: ++steps, rate: settings.optimizer.rate, subnetworks: trainer.subnetworks }),
    model() {
      const values = new Map(trainer.parameters.map(({ name, value }) => [name, elementsOf(value)]));
      const floats = ({ name }: ParameterSpec): Float32Array => values.get(name) as Float32Array;
      const unscaled = { temperature: 1, offset: 0 };
      const data = { train: [], dev: null, vectors: null, silver: [], init: null };
      const provenance = { data, licence: null, devScores: {}, batches: steps, trainingSettings: settings };
      const calibrations = Array(model.order).fill({ head: unscaled, deprel: unscaled });
      return Buffer.concat([...encodeModel({ definition, calibrations, provenance, floats }, "fp32")]);
    },
    close: trainer.close,
  };
}
