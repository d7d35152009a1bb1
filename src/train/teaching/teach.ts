// Makes a small model from a teacher and plain text. The student learns the first order from the teacher's trees in a long
// run, and then the second order, which is slow to train, in a short one.
import { UsageError } from "../../document/errors.ts";
import { override, type SettingValues } from "../../document/settings.ts";
import { parameterSpecsOf } from "../../models/families.ts";
import { nameOf } from "../../models/transformer/definition.ts";
import { encodeModel, type Model, type Provenance } from "../../pipeline/model-file.ts";
import { readWholeModel } from "../adapt/start.ts";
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
} from "../options.ts";
import { checkFiles, checkNoneUnfinished, lessonPath, logPath } from "../run/files.ts";
import type { TrainingSettings } from "../settings.ts";
import { train } from "../train.ts";
import { prepareLesson, type TeachingOptions } from "./lesson.ts";
import { withProjectedVectors } from "./vectors.ts";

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
    warmupBatches: 30,
    silver: { goldShare: 0.3, closingShare: 0.1 },
  };
}

/** The teacher's segmenter and lemmatizer have learnt from gold data, and are lent unless they need its network. */
const lendsComponents = ({ definition }: Model, { lexicon, abbreviations }: TrainingOptions): boolean =>
  !!definition.segmenter &&
  !!definition.lemmatizer &&
  !definition.ruleScorer &&
  !definition.wordChooser &&
  pathsOf(lexicon).length === 0 &&
  !abbreviations;

function withComponentsOf(teacher: Model, student: Model): Model {
  const { segmenter, lemmatizer, spelling, knownWords } = teacher.definition;
  const settings = { ...student.definition.settings, lemmatizer: { enabled: true, maxRules: 0 } };
  const own = new Set(parameterSpecsOf(student.definition).map(({ name }) => name));
  return {
    ...student,
    definition: { ...student.definition, segmenter, lemmatizer, spelling, knownWords, settings },
    floats: (spec) => (own.has(spec.name) ? student : teacher).floats(spec),
  };
}

/** The record tells of the user's files and the whole run, and not of the steps in between. */
function provenanceOf(options: TeachingOptions, teacher: Model, first: Model, second: Model): Provenance {
  const { data, batches, trainingSettings } = second.provenance;
  const namesOf = (files: TrainingOptions["silver"]): string[] => pathsOf(files).map(fileName);
  const { transformer } = teacher.definition;
  return {
    ...second.provenance,
    data: {
      ...data,
      train: hasGold(options) ? data.train : [],
      silver: namesOf(options.silver),
      init: null,
      teacher: fileName(options.teacher),
      text: namesOf(options.text),
      vectors: namesOf(options.vectors)[0] ?? (transformer ? fileName(nameOf(transformer.source)) : null),
      treebanks: options.treebanks && data.treebanks?.slice(0, options.treebanks.length),
    },
    batches: first.provenance.batches + batches,
    trainingSettings: { ...first.provenance.trainingSettings, segmenter: trainingSettings.segmenter },
  };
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
  const { model, training } = await studentSettings(host, options, teacher);
  const folder = lessonPath(options.out);
  const [first, second, vectors] = ["first.safetensors", "second.safetensors", "vectors.bin"].map(
    (file) => `${folder}/${file}`,
  );
  checkFiles(host, options, [options.out]);
  await host.makeFolder(folder);
  checkFiles(host, options, [first, second]);
  checkNoneUnfinished(host, options, first);
  if (!options.resume) await host.remove(vectors);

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
  await host.writeFile(first, encodeModel(started, "fp32"));

  const borrows = lendsComponents(teacher, options);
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
  for (const path of [first, second, vectors]) await host.remove(path);
  return {
    ...result,
    bestBatch: provenance.batches,
    batches: (long?.batches ?? started.provenance.batches) + result.batches,
    seconds: (long?.seconds ?? 0) + result.seconds,
    log: logPath(first),
  };
}
