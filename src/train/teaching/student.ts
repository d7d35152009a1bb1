// How a student's file is put together: its narrowed vectors, what its teacher lends it, and its record.
import { required } from "../../models/components.ts";
import { VECTOR_PROJECTION } from "../../models/encoder/embeddings.ts";
import { parameterSpecsOf } from "../../models/families.ts";
import { isLemmatizerWanted } from "../../models/lemmatizer/lemmatizer.ts";
import type { BareModel } from "../../models/lists.ts";
import { nameOf } from "../../models/transformer/definition.ts";
import { VECTOR_TABLE } from "../../models/vectors.ts";
import { project } from "../../nn/principal-components.ts";
import type { Model, Provenance } from "../../pipeline/model-file.ts";
import { valuesIn } from "../adapt/start.ts";
import { fileName, hasGold, pathsOf, type Settings, type TrainingOptions } from "../options.ts";
import type { TeachingOptions } from "./lesson.ts";

/** Stores each vector as its projection, which becomes the identity. The model computes what it did, and is far smaller. */
export function withProjectedVectors<Whole extends BareModel>(model: Whole): Whole {
  const [table, projection] = [VECTOR_TABLE, `${VECTOR_PROJECTION}.weight`].map(valuesIn(model));
  if (!table || !projection) return model;
  const { rows: size, cols } = projection.spec;
  const axes = Array.from({ length: size }, (_, row) => projection.values.subarray(row * cols, (row + 1) * cols));
  const own = {
    [table.spec.name]: project(table.values, { mean: new Float64Array(cols), axes }, size),
    [projection.spec.name]: Float32Array.from({ length: size * size }, (_, at) => Number(at % (size + 1) === 0)),
  };
  return {
    ...model,
    definition: { ...model.definition, vectors: { ...required(model.definition, "vectors"), size } },
    floats: (spec) => own[spec.name] ?? model.floats(spec),
  };
}

/** The teacher's segmenter and lemmatizer have learnt from gold data, and are lent unless they need its network. */
export const lendsComponents = (
  { definition }: Model,
  { lexicon, abbreviations }: TrainingOptions,
  { model, training }: Settings,
): boolean =>
  training.segmenter.enabled &&
  isLemmatizerWanted(model) &&
  !!definition.segmenter &&
  !!definition.lemmatizer &&
  !definition.ruleScorer &&
  !definition.wordChooser &&
  pathsOf(lexicon).length === 0 &&
  !abbreviations;

export function withComponentsOf(teacher: Model, student: Model): Model {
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
export function provenanceOf(options: TeachingOptions, teacher: Model, first: Model, second: Model): Provenance {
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
