// A model is passed on to others, so it must not carry the addresses and phone numbers in its training data.

import { parameterSpecsOf } from "../../models/families.ts";
import type { ParameterSpec } from "../../nn/parameters.ts";
import type { Model } from "../../pipeline/model-file.ts";
import { isAddress } from "../../text/forms/addresses.ts";
import type { Vocabularies } from "../../text/forms/vocabulary.ts";
import { segmenterSpecsOf } from "../../text/segmenter/segmenter.ts";
import { widthsOf } from "../adapt/growth.ts";

/** The other lists hold characters, tags, labels and affixes. */
const LISTS_OF_WORDS = [
  "words",
  "vectors",
  "lexicon",
  "homographs",
  "listedLemmas",
  "lemmaRules",
  "edits",
  "cues",
  "expansions",
  "runTogether",
];

/** An entry may hold several words, parted by tabs or as JSON. */
const holdsAddress = (entry: string): boolean => entry.split(/\t|","|"]/).some(isAddress);

/** The model without such entries, and without their rows of each parameter. They become unknown words. */
export function withoutAddresses(model: Model): Model {
  const cuts = new Map<string, { spec: ParameterSpec; width: number; kept: boolean[] }>();

  function cleaned<Definition extends { vocabularies: Vocabularies }>(
    definition: Definition,
    specsOf: (definition: Definition) => ParameterSpec[],
  ): Definition {
    const vocabularies = { ...definition.vocabularies };
    for (const list of LISTS_OF_WORDS.filter((name) => vocabularies[name]?.some(holdsAddress))) {
      const kept = vocabularies[list].map((entry) => !holdsAddress(entry));
      vocabularies[list] = vocabularies[list].filter((_, place) => kept[place]);
      const widths = widthsOf(definition, list, specsOf);
      for (const spec of specsOf(definition)) {
        const width = widths.get(spec.name);
        if (width) cuts.set(spec.name, { spec, width, kept });
      }
    }
    return { ...definition, vocabularies };
  }

  function floats(wanted: ParameterSpec): Float32Array {
    const cut = cuts.get(wanted.name);
    if (!cut) return model.floats(wanted);
    const values = model.floats(cut.spec);
    const reserved = values.length - cut.kept.length * cut.width;
    return values.filter((_, at) => at < reserved || cut.kept[Math.floor((at - reserved) / cut.width)]);
  }

  return {
    ...model,
    definition: cleaned(model.definition, parameterSpecsOf),
    segmenter: model.segmenter && cleaned(model.segmenter, segmenterSpecsOf),
    floats,
  };
}
