// Trains the lemmatizer, which needs nothing of the network but the list of its tags.
import { RootwardError, UsageError } from "../../document/errors.ts";
import { count, quote } from "../../document/messages.ts";
import { keyOfLemma } from "../../models/lemmatizer/compounds.ts";
import { isLemmatizerWanted, type LemmatizerData } from "../../models/lemmatizer/lemmatizer.ts";
import {
  type Entry,
  entriesIn,
  lemmaFinderIn,
  NO_TAG,
  tableOf,
  treebankTables,
} from "../../models/lemmatizer/lexicon.ts";
import { OPTION_TABLE } from "../../models/lemmatizer/options.ts";
import type { BareModel } from "../../models/lists.ts";
import type { Example } from "../../models/network.ts";
import { Random } from "../../nn/random.ts";
import { markRemoverFor } from "../../text/forms/optional-marks.ts";
import { type Casing, casingOf, plainSpelling } from "../../text/forms/spelling.ts";
import { extended } from "../../text/forms/vocabulary.ts";
import type { TrainingData } from "../data/read.ts";
import { inFirstTreebank } from "../data/treebanks.ts";
import type { TrainingSettings } from "../settings.ts";
import {
  borrowedTags,
  foldedBy,
  inConventionsOf,
  unlistedFeatures,
  withoutSlips,
  withoutStrayCapitals,
} from "./conventions.ts";
import { collectEdits } from "./edits.ts";
import { entriesOf, groupedBy, joinerOf, particleOf, type Use, usesIn, withoutParticle, wordKey } from "./uses.ts";
import { learnWeights } from "./weights.ts";

/** The speller learns from this many words of a list, and takes the edits that enough of them show. */
const LISTED = { samples: 20_000, wordsForEdit: 5 };
/** A form with fewer uses than this has not shown that it lacks the other lemmas that are listed for it. */
const MIN_SETTLING_USES = 3;

/** Returns the model with its lemmatizer, which is trained afresh or from that of `start`. */
export function trainLemmatizer(
  model: BareModel,
  data: TrainingData,
  settings: TrainingSettings,
  start: BareModel | null,
  notify: (message: string) => void,
): BareModel {
  const { tagger, encoder, knownWords, spelling } = model.definition;
  const withoutMarks = markRemoverFor(spelling);
  const examples = data.train
    .concat(settings.silver.lemmas ? data.silver : [])
    .flatMap(({ forms, lemmas, ...rest }) => (lemmas ? { ...rest, forms: withoutMarks(forms), lemmas } : []));
  const found = isLemmatizerWanted(model.definition.settings) ? usesIn(examples, tagger) : [];
  // A refit learns afresh, unless its treebank has nothing to learn from.
  const known = settings.refit && found.length > 0 ? undefined : start?.definition.lemmatizer;
  if (!known && found.length === 0) {
    if (data.lexicon.length === 0) return model;
    const problem =
      "This model learns no lemmas: its treebank has none, lemmatizer.enabled is false, or it is convolutional.";
    throw new UsageError("BAD_OPTION", `${problem} Leave out \`lexicon\`.`);
  }

  const language = settings.language ?? known?.language ?? languageOfCapitals(data.train.filter(inFirstTreebank));
  const joiner = known?.joiner ?? joinerOf(found);
  const particle = known?.particle ?? particleOf(found, joiner);
  const fold = keyOfLemma({ language, joiner });
  const bare = found.map((use) => withoutParticle(use, { joiner, particle }));
  const given = listedEntries(data.lexicon, tagger?.upos ?? [], casingOf(language), notify);
  const added = inConventionsOf(bare, given, fold);
  const unlisted = extended(known?.unlisted, unlistedFeatures(bare, added, fold));
  const uses = withoutStrayCapitals(withoutSlips(bare, added, unlisted, fold));
  const listed =
    known && added.length === 0 ? known.listed : tableOf(added.concat(known ? entriesIn(known.listed) : []));

  const shown = new Set(uses.map(wordKey));
  const earlier = known ? entriesIn(known.forms).filter((entry) => !shown.has(wordKey(entry))) : [];
  const [settled, open] = bySettledness(uses, lemmaFinderIn(listed), fold);
  const random = new Random(settings.seed, "speller");
  // A speller that has learnt nothing yet needs the words of the starting model too, since the new data may be few.
  const isNew = !known?.edits.length;
  const lessons = { uses, known: isNew ? earlier : [], listed: random.shuffled(added).slice(0, LISTED.samples) };
  const edits = extended(
    collectEdits([...uses, ...lessons.known].map(foldedBy(fold)), 2),
    collectEdits(lessons.listed.map(foldedBy(fold)), LISTED.wordsForEdit),
  );
  const own: LemmatizerData = {
    ...treebankTables(earlier.concat(entriesOf(settled)), fold, entriesOf(open)),
    listed,
    unlisted,
    readsEndings: isNew || known.readsEndings,
    borrowed: extended(known?.borrowed, borrowedTags(uses, added, fold)),
    edits: extended(known?.edits, edits),
    marks: encoder?.marks ?? [],
    ...{ language, joiner, particle },
  };
  const first = isNew ? undefined : start?.floats({ ...OPTION_TABLE, kind: "table", initializer: null });
  const weights = learnWeights(lessons, own, knownWords, first, random);
  return {
    definition: { ...model.definition, lemmatizer: own },
    floats: (spec) => (spec.name === OPTION_TABLE.name ? weights : model.floats(spec)),
  };
}

/** A rare form with several listed lemmas is left open, so that its tags choose among them. */
function bySettledness(
  uses: readonly Use[],
  listedFor: (form: string, tag: string) => string[],
  fold: (word: string) => string,
): [settled: Use[], open: Use[]] {
  const sides: [Use[], Use[]] = [[], []];
  for (const own of groupedBy(uses, wordKey).values()) {
    const lemmas = own.length < MIN_SETTLING_USES ? listedFor(fold(own[0].form), own[0].tag).map(fold) : [];
    const isOpen = new Set(lemmas).size > 1 && own.every(({ lemma }) => lemmas.includes(fold(lemma)));
    for (const use of own) sides[Number(isOpen)].push(use);
  }
  return sides;
}

/** The entries of the option `lexicon`, with their forms in lower case. A tag is matched to the model's in any case. */
function listedEntries(
  entries: TrainingData["lexicon"],
  tags: readonly string[],
  { lower }: Casing,
  notify: (message: string) => void,
): Entry[] {
  const known = new Map(tags.map((tag) => [tag.toUpperCase(), tag]));
  const tagOf = ({ upos }: { upos: string }): string | undefined =>
    tags.length > 0 ? known.get(upos.toUpperCase()) : NO_TAG;
  const strangers = entries.filter((entry) => tagOf(entry) === undefined);
  if (strangers.length > 0) {
    const [{ file, line, upos }] = strangers;
    const problem = `${file}:${line}: the treebank has no UPOS ${quote(upos)}.`;
    const remedy = `Give a form, a UPOS such as ${tags[0]}, and a lemma, in that order.`;
    if (strangers.length > entries.length / 2) throw new RootwardError("LEXICON_TAGS", `${problem} ${remedy}`);
    notify(`${problem} Left out ${count(strangers.length, "line")} of the lexicon for that reason.`);
  }
  return entries.flatMap((entry) => {
    const tag = tagOf(entry);
    return tag ? { form: lower(plainSpelling(entry.form)), tag, lemma: entry.lemma } : [];
  });
}

/** Unicode has one set of special capitals that treebanks show, the Turkic, and the lemmas tell whether it is in use. */
function languageOfCapitals(examples: readonly Example[]): string | undefined {
  const pairs = examples.flatMap(({ forms, lemmas }) => forms.map((form, word) => `${form[0]}${lemmas?.[word]?.[0]}`));
  const countOf = (...wanted: string[]): number => pairs.filter((pair) => wanted.includes(pair)).length;
  return countOf("İi", "Iı") > countOf("Ii") ? "tr" : undefined;
}
