// A network that has learnt several treebanks answers as the first. A run that starts from it can make it answer as
// another, or as a treebank in a language that it has never seen.
import { type ModelDefinition, withoutSegmenter } from "../../models/components.ts";
import { nameInLanguage } from "../../models/tagger/other-languages.ts";
import type { Model } from "../../pipeline/model-file.ts";
import { RULES } from "../../trees/ud-rules.ts";

/** `name` and `language` are those of the run's first treebank. */
export function answeringAs(model: Model, name: string, language: string | null): Model {
  const { encoder, parser, tagger, otherTaggers } = model.definition;
  if (!encoder || !parser) return model;
  const learnt = model.provenance.data.treebanks ?? [];
  const isOtherLanguage = encoder.languages.length > 0 && language !== model.provenance.trainingSettings.language;
  // A treebank that the network does not know by name begins as the first that it knows in the same language.
  const namesake = isOtherLanguage ? learnt.find((own) => own.language === language)?.name : undefined;
  const treebank = encoder.treebanks.indexOf(encoder.treebanks.includes(name) ? name : (namesake ?? name));
  if (!isOtherLanguage && treebank < 0) return model;
  const home = { treebanks: treebank, languages: encoder.languages.indexOf(language ?? "") };
  if (!isOtherLanguage && treebank === encoder.home?.treebanks) return model;

  // The labels, sets of tags and rules of the old first treebank bind no longer, and the run collects the new one's.
  const definition: ModelDefinition = {
    ...model.definition,
    encoder: { ...encoder, home },
    parser: { ...parser, rootDeprels: [], wordDeprels: [] },
    constraints: { tagSets: [], rules: RULES.map((rule) => rule.name), auxiliaries: [], copulas: [] },
  };
  if (!isOtherLanguage) return { ...model, definition };

  const ofLanguage = { spelling: undefined, ruleScorer: undefined, lemmatizer: undefined, knownWords: undefined };
  const { text: _text, lexicon: _lexicon, ...data } = model.provenance.data;
  const classes = otherTaggers?.byLanguage[language ?? ""] ?? { xpos: [], feats: [] };
  return {
    ...model,
    definition: { ...withoutSegmenter(definition), ...ofLanguage, tagger: tagger && { ...tagger, ...classes } },
    provenance: { ...model.provenance, data },
    floats: (spec) => model.floats({ ...spec, name: nameInLanguage(spec.name, language ?? "") }),
  };
}
