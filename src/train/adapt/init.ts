// Training that starts from an earlier model. Its vocabularies only ever grow at the end, so each of its parameters
// gives the leading rows of the new one.
import { UsageError } from "../../document/errors.ts";
import { bytesSource } from "../../formats/safetensors.ts";
import type { WordVectors } from "../../formats/vectors.ts";
import { parameterSpecsOf } from "../../models/families.ts";
import { type FamilySettings, PRUNER_SCOPE, VECTORS } from "../../models/network.ts";
import type { Trainable } from "../../nn/trainable.ts";
import type { Host } from "../../pipeline/host.ts";
import { type Model, readModel } from "../../pipeline/model-file.ts";
import { extended, type Vocabularies } from "../../text/forms/vocabulary.ts";

/** Reads the whole file, since its values are needed again when the run ends. */
export async function readWholeModel(host: Host, path: string): Promise<Model> {
  const source = await host.openModel(path);
  try {
    return readModel(bytesSource(source.read(0, source.size), source.name));
  } finally {
    source.close();
  }
}

/** A model's separate pruner, as a model. */
export function prunerOf({ definition, calibrations, provenance, floats }: Model): Model | null {
  if (!definition.pruner) return null;
  return {
    definition: definition.pruner,
    calibrations: calibrations.slice(0, 1),
    provenance,
    floats: (spec) => floats({ ...spec, name: `${PRUNER_SCOPE}.${spec.name}` }),
  };
}

export function vectorsOf({ definition, floats }: Model): WordVectors | null {
  const spec = parameterSpecsOf(definition).find(({ name }) => name === VECTORS.table);
  if (!spec) return null;
  return { words: [...definition.vocabularies[VECTORS.vocabulary]], dimension: spec.cols, values: floats(spec) };
}

export function grownVocabularies({ definition: { vocabularies } }: Model, found: Vocabularies): Vocabularies {
  const grown = Object.entries(found).map(([name, items]) => [name, extended(vocabularies[name] ?? [], items)]);
  return { ...vocabularies, ...Object.fromEntries(grown) };
}

/** Gives the values that a parameter starts with, if the earlier model has it. New parts start at random. */
export function inheritanceFrom(
  model: Model,
  settings: FamilySettings,
): (parameter: Trainable) => Float32Array | undefined {
  const earlier = new Map(parameterSpecsOf(model.definition).map((spec) => [spec.name, spec]));
  for (const { name, rows, cols } of parameterSpecsOf({ ...model.definition, settings })) {
    const spec = earlier.get(name);
    if (!spec || (spec.rows === rows && spec.cols === cols)) continue;
    const problem = `The settings make ${name} ${rows} × ${cols}, but in the model of --init it is ${spec.rows} × ${spec.cols}.`;
    throw new UsageError("BAD_SETTING", `${problem} Leave the sizes of its layers as they are.`);
  }
  return ({ name, value }) => {
    const spec = earlier.get(name);
    // A table of tags by tags grows both ways, so its old values would land in the wrong places.
    return spec && (spec.rows === value.rows || spec.cols === value.cols) ? model.floats(spec) : undefined;
  };
}
