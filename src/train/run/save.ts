// The end of a stage: its segmenter, its last dev scores and calibration, and its file.

import type { ParameterSpec } from "../../nn/parameters.ts";
import { startFrom } from "../../nn/trainable.ts";
import type { Calibration } from "../../pipeline/calibration.ts";
import { asStored, encodeModel, type Provenance } from "../../pipeline/model-file.ts";
import { SEGMENTER_SCOPE } from "../../text/segmenter/segmenter.ts";
import { withLearnt } from "../adapt/learnt.ts";
import { withoutAddresses } from "../data/privacy.ts";
import { type TrainedSegmenter, trainSegmenter } from "../segmenter/segmenter.ts";
import { type DevScores, fitCalibration, scoreDev } from "./dev-scores.ts";
import type { Run, Stage } from "./stage.ts";

export const hasSegmenter = ({ name, settings }: Stage): boolean =>
  name === "parser" && settings.training.segmenter.enabled;

function segmenterOf(
  { data, earlier, onNotice, signal }: Run,
  { kernels, settings }: Stage,
): Promise<TrainedSegmenter> {
  onNotice?.("Training the segmenter.");
  const before = settings.training.refit
    ? undefined
    : earlier?.segmenter && { ...earlier, definition: earlier.segmenter };
  const { surfaces, paragraphs, knownWords } = data;
  return trainSegmenter(kernels, { ...surfaces, paragraphs, knownWords }, settings.training, before, signal);
}

/** Writes the model with the stage's best weights, and returns its scores. */
export async function saveModel(
  run: Run,
  stage: Stage,
  origin: Omit<Provenance, "licence" | "devScores">,
): Promise<DevScores> {
  const { host, data, transformer } = run;
  const { definition, given, settings, trainer, best } = stage;
  const segmenter = hasSegmenter(stage) ? await segmenterOf(run, stage) : undefined;
  const { licence, storage } = settings.training;
  for (const parameter of trainer.parameters)
    startFrom(parameter, asStored(best.get(parameter.name) as Float32Array, parameter.value.rows, storage));

  // Each order finds its own trees, and with a separate pruner even has its own network, so each is fitted apart.
  const calibrations: Calibration[] = [];
  let devScores: DevScores = { UAS: 0, LAS: 0 };
  for (const order of ([1, 2] as const).slice(0, settings.model.order)) {
    const predictions = await trainer.predict(data.dev, { order, confidence: true, finished: true });
    calibrations.push(fitCalibration(data.dev, predictions));
    devScores = { ...scoreDev(data.dev, predictions), ...segmenter?.scores };
  }

  const floats = (spec: ParameterSpec): Float32Array =>
    segmenter && spec.name.startsWith(SEGMENTER_SCOPE) ? segmenter.floats(spec) : (best.get(spec.name) ?? given(spec));
  const model = {
    definition,
    calibrations,
    provenance: { ...origin, licence, devScores },
    tokenizer: transformer?.definition.fineTuned ? transformer.tokenizer : undefined,
    segmenter: segmenter?.definition,
    learnt: settings.training.refit ? run.earlier?.learnt : withLearnt(run.earlier?.learnt, data.train),
    floats,
  };
  await host.writeFile(stage.out, encodeModel(withoutAddresses(model), storage));
  return devScores;
}
