// Makes a small model from a teacher and plain text. The student learns the first order from the teacher's trees in a long
// run, and then the second order, which is slow to train, in a short one.
import { RootwardError, UsageError } from "../../document/errors.ts";
import { override, type SettingValues } from "../../document/settings.ts";
import type { Example } from "../../models/network.ts";
import { encodeModel, type Model } from "../../pipeline/model-file.ts";
import { withLearnt } from "../adapt/learnt.ts";
import { readWholeModel } from "../adapt/start.ts";
import { loadData, readWordLists } from "../data/read.ts";
import { goldSourcesOf } from "../data/treebanks.ts";
import type { TrainingHost } from "../host.ts";
import type { TrainingControls, TrainingResult } from "../network.ts";
import {
  checkTrainingOptions,
  fileName,
  hasGold,
  pathsOf,
  resolveSettings,
  type Settings,
  type TrainingOptions,
  type TreebankOptions,
} from "../options.ts";
import { checkFiles, checkNoneUnfinished, checkpointPath, lessonPath, logPath, prunerPath } from "../run/files.ts";
import type { TrainingSettings } from "../settings.ts";
import { train } from "../train.ts";
import { prepareLesson, type TeachingOptions } from "./lesson.ts";
import { lendsComponents, provenanceOf, withComponentsOf, withProjectedVectors } from "./student.ts";

/** The second run's length and rate, as shares of the first's. */
const SECOND_RUN = { length: 0.05, rate: 0.25 };
const NETWORK_ONLY = { "segmenter.enabled": false, "lemmatizer.enabled": false };

/** The student is a model of the teacher's language, under its licence. */
export function studentSettings(
  host: TrainingHost,
  options: Partial<TrainingOptions>,
  teacher: Model,
): Promise<Settings> {
  const { licence, trainingSettings } = teacher.provenance;
  return resolveSettings(host, options, null, { licence, language: trainingSettings.language ?? undefined });
}

function secondRunOf({ length, maxBatches, maxEpochs, maxMinutes, optimizer }: TrainingSettings): SettingValues {
  return {
    length: SECOND_RUN.length * length,
    maxBatches: maxBatches && Math.ceil(SECOND_RUN.length * maxBatches),
    maxEpochs: maxEpochs && Math.ceil(SECOND_RUN.length * maxEpochs),
    maxMinutes: maxMinutes && SECOND_RUN.length * maxMinutes,
    "optimizer.rate": SECOND_RUN.rate * optimizer.rate,
    // The run is short and decides the final weights, so it warms up quickly and leans on the gold trees.
    warmupBatches: 30,
    silver: { goldShare: 0.3, closingShare: 0.1 },
  };
}

/**
 * Reads the gold trees and word lists, so that a fault in them shows before the long work and not after it. Gives the
 * gold trees that the student will learn.
 */
async function checkData(host: TrainingHost, given: TrainingOptions, settings: Settings): Promise<Example[]> {
  // Without gold trees, the dev set stands in for them.
  const options = { ...given, text: undefined, train: hasGold(given) ? given.train : given.dev };
  const quietly = (): void => {};
  if (!hasGold(options)) return readWordLists(host, options, settings.training.seed, quietly).then(() => []);
  const { train: trees } = await loadData(host, options, goldSourcesOf(options), settings, undefined, quietly);
  return hasGold(given) ? trees : [];
}

/**
 * A labelled file is named after its text and teacher, so the names in the first run's record show what it learnt from.
 * `gold` is the record of the gold sentences. Without any, the labelled files take their place.
 */
function checkSameLesson(first: Model, path: string, labelled: readonly TreebankOptions[], gold: Uint8Array): void {
  const { train: asGold, silver } = first.provenance.data;
  const learnt = new Set(gold.length > 0 ? silver : asGold);
  const hasSameText = labelled.every(({ train }) => pathsOf(train).every((file) => learnt.has(fileName(file))));
  if (hasSameText && (gold.length === 0 || String(gold) === String(first.learnt))) return;
  const problem = `${path} was made from other text or gold sentences, or by another teacher.`;
  throw new RootwardError("CHECKPOINT_MISMATCH", `${problem} Give the same ones, or delete that file to start afresh.`);
}

export async function teach(
  host: TrainingHost,
  options: TeachingOptions,
  controls: TrainingControls = {},
): Promise<TrainingResult> {
  checkTrainingOptions(options);
  const teacher = await readWholeModel(host, options.teacher);
  if (!teacher.definition.segmenter && !teacher.definition.segmenter1)
    throw new UsageError(
      "BAD_OPTION",
      `The teacher ${options.teacher} cannot split text. Refit it, to give it a segmenter.`,
    );
  const settings = await studentSettings(host, options, teacher);
  const { model, training } = settings;
  const folder = lessonPath(options.out);
  const [first, second, vectors] = ["first.safetensors", "second.safetensors", "vectors.bin"].map(
    (file) => `${folder}/${file}`,
  );
  checkFiles(host, options, [options.out]);
  const goldRecord = withLearnt(undefined, await checkData(host, options, settings));
  await host.makeFolder(folder);
  checkFiles(host, options, [first, second]);
  checkNoneUnfinished(host, options, first);
  // Only a run that has begun vouches for the vectors that are lying there.
  if (![first, checkpointPath(first)].some(host.exists)) await host.remove(vectors);

  const ownVectors = options.vectors === undefined && teacher.definition.transformer ? vectors : undefined;
  const labelled = await prepareLesson(
    host,
    options,
    teacher,
    training,
    host.exists(vectors) ? undefined : ownVectors,
    controls,
  );
  if (!hasGold(options) && options.dev === undefined)
    controls.onNotice?.("Without gold trees, the dev scores say how often the student agrees with its teacher.");

  function run(out: string, set: SettingValues, more: Partial<TrainingOptions>): Promise<TrainingResult> {
    const { train: gold, dev, silver, entities, devEntities, encoding, resume, threads, backend } = options;
    const lesson = labelled.map((trees) => ({ ...trees, silver: hasGold(options) }));
    const treebanks = [...(options.treebanks ?? []), ...lesson];
    const data = { train: gold, dev, silver, entities, devEntities, treebanks };
    const all = override({ ...model, ...training }, set);
    return train(host, { ...data, encoding, resume, threads, backend, ...more, out, set: all }, controls);
  }

  const firstSettings = { ...NETWORK_ONLY, order: 1, storage: "fp32" };
  const long = host.exists(first) ? null : await run(first, firstSettings, { vectors: options.vectors ?? ownVectors });
  const started = withProjectedVectors(await readWholeModel(host, first));
  if (!long) checkSameLesson(started, first, labelled, goldRecord);
  await host.writeFile(first, encodeModel(started, "fp32"));

  controls.onNotice?.("The student has learnt the first order, and now learns the second.");
  const borrows = lendsComponents(teacher, options, settings);
  const { text, lexicon, abbreviations } = options;
  const result = await run(
    second,
    { ...secondRunOf(training), ...(borrows && NETWORK_ONLY) },
    { init: first, ...(!borrows && { text, lexicon, abbreviations }) },
  );
  const student = await readWholeModel(host, second);
  const provenance = provenanceOf(options, teacher, started, student);
  const whole = { ...student, provenance, learnt: hasGold(options) ? student.learnt : undefined };
  await host.writeFile(options.out, encodeModel(borrows ? withComponentsOf(teacher, whole) : whole, training.storage));
  for (const path of [first, second, prunerPath(second), vectors]) await host.remove(path);
  return {
    ...result,
    bestBatch: provenance.batches,
    batches: (long?.batches ?? started.provenance.batches) + result.batches,
    seconds: (long?.seconds ?? 0) + result.seconds,
    log: logPath(first),
  };
}
