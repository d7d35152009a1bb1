// Training that starts from a model. The lists of its components only ever grow at the end, so each of its parameters
// gives the leading rows of the new one.
import { UsageError } from "../../document/errors.ts";
import { flatten } from "../../document/settings.ts";
import { bytesSource } from "../../formats/safetensors.ts";
import { networkSpecsOf, parameterSpecsOf } from "../../models/families.ts";
import { trainable } from "../../models/legacy/model-file.ts";
import { entriesIn } from "../../models/lemmatizer/lexicon.ts";
import type { BareModel } from "../../models/lists.ts";
import type { FamilySettings } from "../../models/network.ts";
import { VECTOR_TABLE } from "../../models/vectors.ts";
import type { ParameterSpec } from "../../nn/parameters.ts";
import type { Host } from "../../pipeline/host.ts";
import { type Model, readModel } from "../../pipeline/model-file.ts";
import { mergedTables } from "../../text/forms/known-words.ts";
import { extended } from "../../text/forms/vocabulary.ts";
import type { TrainingData } from "../data/read.ts";

/** Reads the whole file, since its values are needed again when the run ends. */
export async function readWholeModel(host: Host, path: string): Promise<Model> {
  const source = await host.openModel(path);
  try {
    return readModel(bytesSource(source.read(0, source.size), source.name));
  } finally {
    source.close();
  }
}

export const readStart = async (host: Host, init: string | undefined): Promise<Model | null> =>
  init === undefined ? null : trainable(await readWholeModel(host, init));

/** The values that the model has for a parameter of this name, if it has one. */
export function valuesIn(
  model: BareModel | null,
): (name: string) => { spec: ParameterSpec; values: Float32Array } | undefined {
  const specs = new Map(model && parameterSpecsOf(model.definition).map((spec) => [spec.name, spec]));
  return (name) => {
    const spec = specs.get(name);
    return model && spec ? { spec, values: model.floats(spec) } : undefined;
  };
}

/**
 * The data, with the vectors and the treebanks of the starting model, and what it learnt from text and lexicons. Only a
 * refit that is given new ones replaces those.
 */
export function withDataOf(start: Model, data: TrainingData, refit: boolean): TrainingData {
  const { definition, provenance } = start;
  const treebanks = extended(definition.encoder?.treebanks, data.treebanks);
  for (const example of data.train.concat(...data.otherDev.map(({ examples }) => examples)))
    if (example.treebank !== undefined) example.treebank = treebanks.indexOf(data.treebanks[example.treebank]);
  const table = valuesIn(start)(VECTOR_TABLE);
  const names = { ...data.names, vectors: provenance.data.vectors };
  const keeps = (kind: "text" | "lexicon"): boolean => !refit || !data.names[kind];
  const listed = refit && keeps("lexicon") && definition.lemmatizer ? entriesIn(definition.lemmatizer.listed) : [];
  for (const kind of ["text", "lexicon"] as const)
    if (keeps(kind) && provenance.data[kind]) names[kind] = extended(provenance.data[kind], names[kind]);
  return {
    ...data,
    treebanks,
    names,
    vectors: table
      ? { words: [...(definition.vectors?.words ?? [])], dimension: table.spec.cols, values: table.values }
      : null,
    knownWords: keeps("text") ? mergedTables(data.knownWords, definition.knownWords) : data.knownWords,
    lexicon: data.lexicon.concat(listed.map(({ form, tag, lemma }) => ({ form, upos: tag, lemma, file: "", line: 0 }))),
  };
}

/** Throws if the settings would resize a layer of the starting model, or turn off one of its components. */
export function checkSizes({ definition }: BareModel, settings: FamilySettings): void {
  const values = new Map(flatten({ ...settings }));
  const unwanted = (["tagger", "lemmatizer"] as const).find(
    (name) => definition[name] && values.get(`${name}.enabled`) === false,
  );
  if (unwanted) {
    const problem = `The model of \`init\` has a ${unwanted}, which cannot be taken out of it.`;
    throw new UsageError("BAD_SETTING", `${problem} Leave ${unwanted}.enabled as it is.`);
  }
  const specs = new Map(networkSpecsOf(definition).map((spec) => [spec.name, spec]));
  for (const { name, rows, cols } of networkSpecsOf({ ...definition, settings })) {
    const spec = specs.get(name);
    if (!spec || (spec.rows === rows && spec.cols === cols)) continue;
    const problem = `The settings make ${name} ${rows} × ${cols}, but in the model of \`init\` it is ${spec.rows} × ${spec.cols}.`;
    throw new UsageError("BAD_SETTING", `${problem} Leave the sizes of its layers as they are.`);
  }
}
