// What a network follows without being trained on it: the marks that it knows, the sets of tags and UD's rules that its
// treebank keeps to, and the speller.
import { RootwardError, UsageError } from "../../document/errors.ts";
import { count, quote } from "../../document/messages.ts";
import type { LexiconEntry } from "../../formats/word-lists.ts";
import { learntLemmas } from "../../models/lemmatizer/lemmatizer.ts";
import { NO_TAG } from "../../models/lemmatizer/lexicon.ts";
import { SPELLER_TABLE } from "../../models/lemmatizer/speller.ts";
import type { ModelDefinition } from "../../models/network.ts";
import { collectRules } from "../../models/rules/collect.ts";
import { collectTagSets } from "../../models/tagger/agreement.ts";
import { Random } from "../../nn/random.ts";
import type { Model } from "../../pipeline/model-file.ts";
import { type Casing, casingOf, plainSpelling } from "../../text/forms/spelling.ts";
import { collectMarks } from "../../text/forms/stand-ins.ts";
import { extended } from "../../text/forms/vocabulary.ts";
import type { TrainingSettings } from "../settings.ts";
import { languageOfCapitals, learnSpeller } from "../speller.ts";
import type { TrainingData } from "./read.ts";
import { inFirstTreebank } from "./treebanks.ts";

/** A model of format 1 has none of them, and a few new sentences are too little to learn them from. */
export const hasConventions = ({ definition }: Model): boolean => definition.vocabularies.marks !== undefined;

/** The entries as lines of a vocabulary. A tag is matched to the model's in any case. */
function listedLemmas(
  entries: readonly (LexiconEntry & { file: string })[],
  tags: readonly string[],
  { lower }: Casing,
  notify: (message: string) => void,
): string[] {
  const known = new Map(tags.map((tag) => [tag.toUpperCase(), tag]));
  const tagOf = ({ upos }: LexiconEntry): string | undefined =>
    tags.length > 0 ? known.get(upos.toUpperCase()) : NO_TAG;
  const strangers = entries.filter((entry) => tagOf(entry) === undefined);
  if (strangers.length > 0) {
    const [{ file, line, upos }] = strangers;
    const problem = `${file}:${line}: the treebank has no UPOS ${quote(upos)}.`;
    if (strangers.length > entries.length / 2)
      throw new RootwardError(
        "LEXICON_TAGS",
        `${problem} Give a form, a UPOS such as ${tags[0]}, and a lemma, in that order.`,
      );
    notify(`${problem} Left out ${count(strangers.length, "line")} of the lexicon for that reason.`);
  }
  return entries.flatMap((entry) =>
    tagOf(entry) ? `${lower(plainSpelling(entry.form))}\t${tagOf(entry)}\t${entry.lemma}` : [],
  );
}

/** Adds them to the definition. `earlier` is a model whose own are extended. */
export function learnConventions(
  definition: ModelDefinition,
  data: TrainingData,
  { language, seed, strictRules }: TrainingSettings,
  earlier: Model | null,
  notify: (message: string) => void,
): { definition: ModelDefinition; speller?: Float32Array } {
  const [first, before] = [data.train.filter(inFirstTreebank), earlier?.definition.vocabularies];
  const examples = data.train.concat(data.silver);
  const vocabularies = {
    ...definition.vocabularies,
    marks: extended(before?.marks ?? [], collectMarks(data.train.flatMap(({ forms }) => forms))),
    tagSets: collectTagSets(examples.filter(inFirstTreebank), before?.tagSets),
    ...collectRules(
      first,
      before,
      strictRules,
      data.train.filter((example) => !inFirstTreebank(example)),
    ),
  };
  if (!learntLemmas(vocabularies)) {
    if (data.lexicon.length === 0) return { definition: { ...definition, vocabularies } };
    const problem = "This model learns no lemmas, since its treebank has none or lemmatizer.enabled is false.";
    throw new UsageError("BAD_OPTION", `${problem} Leave out --lexicon.`);
  }

  const ofCapitals = language ?? earlier?.definition.language ?? languageOfCapitals(first);
  const added = listedLemmas(data.lexicon, definition.vocabularies.upos, casingOf(ofCapitals), notify);
  const listed = extended(before?.listedLemmas ?? [], added).sort();
  const own: ModelDefinition = {
    ...definition,
    language: ofCapitals,
    vocabularies: { ...vocabularies, listedLemmas: listed, edits: before?.edits ?? [] },
  };
  const start = before?.edits && earlier?.floats({ ...SPELLER_TABLE, kind: "table", initializer: null });
  const { edits, weights } = learnSpeller(own, examples, start, new Random(seed, "speller"));
  return { definition: { ...own, vocabularies: { ...own.vocabularies, edits } }, speller: weights };
}
