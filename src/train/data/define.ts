// The data of a network's components: collected from the training data, and added to those of a starting model.
import { type ComponentData, componentsIn, type ModelDefinition, withoutSegmenter } from "../../models/components.ts";
import { type ConstraintData, collectRules } from "../../models/constraints/data.ts";
import { FAMILIES } from "../../models/families.ts";
import { collectLabels } from "../../models/labels.ts";
import { itemsIn, listsIn, withItems } from "../../models/lists.ts";
import type { Example, TagColumn } from "../../models/network.ts";
import { collectClasses } from "../../models/tagger/tagger.ts";
import { collectOptionalMarks, type SpellingData } from "../../text/forms/optional-marks.ts";
import { extended } from "../../text/forms/vocabulary.ts";
import type { Settings } from "../options.ts";
import type { TrainingData } from "./read.ts";
import { lacksPunctuation, tagSetsOf } from "./tag-sets.ts";
import { inFirstTreebank } from "./treebanks.ts";

/** A few new sentences can show that a mark is needed, but not that one is optional. */
function spellingOf(gold: readonly Example[], start: ModelDefinition | undefined): SpellingData | undefined {
  const pairs = gold
    .filter(({ language }) => language === undefined)
    .flatMap(({ forms, lemmas }) => forms.map((form, word): [string, string] => [form, lemmas?.[word] ?? form]));
  const marks = [...collectOptionalMarks(pairs)].filter(
    (mark) => !start || start.spelling?.optionalMarks.includes(mark),
  );
  return marks.length > 0 ? { optionalMarks: marks.join("") } : undefined;
}

/** The result has no segmenter, and its lemmatizer is still to be trained. */
export function defineNetwork(
  data: TrainingData,
  { model, training }: Settings,
  start: ModelDefinition | undefined,
): ModelDefinition {
  const { train: gold, treebanks, vectors, knownWords } = data;
  const [family, examples] = [FAMILIES[model.family], gold.concat(data.silver)];
  const found: ComponentData = {
    ...family.collect({ examples, gold, treebanks, vectors }, model),
    vectors: vectors ? { words: vectors.words, size: vectors.dimension } : undefined,
  };
  const kept = start ? componentsIn(withoutSegmenter(start)) : [];
  let definition: ModelDefinition = {
    ...(training.refit ? {} : found),
    ...Object.fromEntries(kept.map(([name, , own]) => [name, own])),
    spelling: spellingOf(gold, training.refit ? undefined : start),
    settings: model,
    knownWords,
  };
  // Only the further languages that this run learns from keep their output layers.
  if (start && found.otherTaggers && !training.refit) {
    const known = start.otherTaggers?.byLanguage;
    const layers = Object.entries(found.otherTaggers.byLanguage).map(([code, own]) => [code, known?.[code] ?? own]);
    definition = { ...definition, otherTaggers: { byLanguage: Object.fromEntries(layers) } };
  } else if (start) definition = { ...definition, otherTaggers: undefined };
  for (const list of listsIn(found)) {
    const items = itemsIn(definition, list);
    // A refitted network keeps the lists that its parameters follow. The marks have no parameters.
    const grows = !training.refit || (list.name === "marks" && items.length === 0);
    if (grows && start?.[list.component]) definition = withItems(definition, list, extended(items, list.items));
  }

  // A few new sentences are too little to learn constraints from, so a model that has none gets them only by refitting.
  if (!family.hasEncoder || (start && !start.constraints && !training.refit)) return definition;
  const constraints: ConstraintData = {
    // The network has also learnt the sets of tags of its silver trees, which a refit is not given again.
    tagSets: tagSetsOf(examples, definition, start?.constraints?.tagSets),
    ...collectRules(gold, training.strictRules, training.refit ? undefined : start?.constraints),
  };
  return { ...definition, constraints };
}

/**
 * The finished model answers only in the labels of its first treebank, and those that `start` answered in. During the
 * run all labels are allowed, so that the further treebanks can be scored.
 */
export function withOwnLabels(
  definition: ModelDefinition,
  data: TrainingData,
  start?: ModelDefinition,
): ModelDefinition {
  const { parser, encoder, tagger } = definition;
  if (!parser || !encoder?.treebanks.length) return definition;
  const first = data.train.concat(data.silver).filter(inFirstTreebank);
  const own = collectLabels(first);
  if (lacksPunctuation(first)) own.wordDeprels = extended(own.wordDeprels, ["punct"]);
  const [rootDeprels, wordDeprels] = (["rootDeprels", "wordDeprels"] as const).map((list) =>
    extended(start?.parser?.[list], own[list]).filter((label) => parser.deprels.includes(label)),
  );
  // A network that has just been made to answer as this treebank has no labels yet, and none of another's columns either.
  const isBlank = (column: TagColumn): boolean =>
    start?.parser?.wordDeprels.length === 0 && collectClasses(first.map((example) => example[column])).length === 0;
  const blank = Object.fromEntries((["xpos", "feats"] as const).filter(isBlank).map((column) => [column, []]));
  return { ...definition, parser: { ...parser, rootDeprels, wordDeprels }, tagger: tagger && { ...tagger, ...blank } };
}
