// What a stage is to train: its vocabularies, and the values that it is given and does not learn.
import { UsageError } from "../../document/errors.ts";
import { FAMILIES } from "../../models/families.ts";
import { SPELLER_TABLE } from "../../models/lemmatizer/speller.ts";
import { type ModelDefinition, PRUNER_SCOPE, VECTORS } from "../../models/network.ts";
import { inTransformer } from "../../models/transformer/definition.ts";
import type { ParameterSpec } from "../../nn/parameters.ts";
import type { Model } from "../../pipeline/model-file.ts";
import type { Vocabularies } from "../../text/forms/vocabulary.ts";
import { grownVocabularies } from "../adapt/init.ts";
import type { Settings } from "../options.ts";
import type { Run } from "../run/stage.ts";
import { hasConventions, learnConventions } from "./conventions.ts";

export const REFIT_FIRST =
  "To bring a model up to date, give it to --init with its whole treebank and --set refit=true.";

export interface Defined {
  definition: ModelDefinition;
  given(spec: ParameterSpec): Float32Array;
}

function vocabulariesOf({ data, earlier }: Run, { model, training }: Settings): Vocabularies {
  const { train, silver, vectors } = data;
  const found = FAMILIES[model.family].collectVocabularies(train.concat(silver), model, vectors);
  if (!earlier) return { ...found, ...(vectors && { [VECTORS.vocabulary]: vectors.words }) };
  if (!training.refit) return grownVocabularies(earlier, found);
  const { lexicon, homographs } = found;
  return { ...earlier.definition.vocabularies, ...(lexicon && { lexicon, homographs }) };
}

/** `version` is that of the checkpoints of the run. */
export function defineModel(run: Run, settings: Settings, pruner: Model | null, version: number): Defined {
  const { data, transformer, onNotice = () => {} } = run;
  const network: ModelDefinition = {
    settings: settings.model,
    vocabularies: vocabulariesOf(run, settings),
    vectorSize: data.vectors?.dimension ?? 0,
    knownWords: data.knownWords,
    transformer: transformer?.definition,
    pruner: pruner ? { ...pruner.definition, knownWords: data.knownWords } : undefined,
  };
  const adapted = settings.training.refit ? null : run.earlier;
  const isFormat1 = version === 1 || (adapted !== null && !hasConventions(adapted));
  const follows = FAMILIES[settings.model.family].followsConventions && !isFormat1;
  if (!follows && data.lexicon.length > 0) {
    const reason = isFormat1
      ? `This run began in format 1. ${REFIT_FIRST}`
      : `The ${settings.model.family} parser learns no lemmas.`;
    throw new UsageError("BAD_OPTION", `--lexicon cannot be used. ${reason}`);
  }
  const { definition, speller } = follows
    ? learnConventions(network, data, settings.training, adapted, onNotice)
    : { definition: network, speller: undefined };

  function given(spec: ParameterSpec): Float32Array {
    if (transformer && inTransformer(spec)) return transformer.floats(spec);
    if (data.vectors && spec.name === VECTORS.table) return data.vectors.values;
    if (speller && spec.name === SPELLER_TABLE.name) return speller;
    return pruner?.floats({ ...spec, name: spec.name.slice(PRUNER_SCOPE.length + 1) }) as Float32Array;
  }
  return { definition, given };
}
