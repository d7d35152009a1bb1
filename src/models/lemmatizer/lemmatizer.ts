// The treebank's lemma for a word that training showed, and the speller's for the rest. It reads forms, tags and trees,
// and nothing of the network, so one lemmatizer serves any parser of its treebank.
import * as z from "zod";
import { editDistance } from "../../document/edit-distance.ts";
import { flag, group, optionalSize } from "../../document/setting-types.ts";
import { memoized } from "../../document/strings.ts";
import type { Matrix } from "../../nn/matrix.ts";
import type { Parameters } from "../../nn/parameters.ts";
import { isAddress } from "../../text/forms/addresses.ts";
import type { KnownWords } from "../../text/forms/known-words.ts";
import { markRemoverFor, type SpellingData } from "../../text/forms/optional-marks.ts";
import { plainSpelling } from "../../text/forms/spelling.ts";
import { standInsFor } from "../../text/forms/stand-ins.ts";
import { labelList } from "../../text/forms/vocabulary.ts";
import { relationOf } from "../../trees/ud-rules.ts";
import type { Head, Pass } from "../component.ts";
import { type Constrained, type ConstraintData, obeysRules } from "../constraints/data.ts";
import type { Example, FamilySettings, Prediction } from "../network.ts";
import { optionsInContext } from "./homographs.ts";
import { lexiconData, lexiconOf, NO_TAG } from "./lexicon.ts";
import { bestOption, OPTION_TABLE } from "./options.ts";
import { spellLemma } from "./spell-lemma.ts";
import { type Speller, spellerData, spellerOf } from "./speller.ts";
import type { TaggedWord } from "./tagged-word.ts";

/** `maxRules` and `weight` are the rule scorer's. */
const lemmatizerSettings = group({
  enabled: flag(true),
  maxRules: optionalSize(0),
  weight: z.number().min(0).default(0.3),
});
export type LemmatizerSettings = z.infer<typeof lemmatizerSettings>;

/** The settings of a family without heads have no group for a lemmatizer. */
export const isLemmatizerWanted = (settings: FamilySettings & { lemmatizer?: LemmatizerSettings }): boolean =>
  settings.lemmatizer?.enabled === true;

/** `trainLemmatizer` learns all of this. */
const lemmatizerData = lexiconData.extend({
  ...spellerData.shape,
  /** The marks that are never taken for apostrophes. */
  marks: labelList(),
  /** The label of a word that its head's lemma begins with, as Dutch "belt ... op" has the lemma op_bellen. */
  particle: z.string().optional(),
});
export type LemmatizerData = z.infer<typeof lemmatizerData>;

/** A word that plain text shows this often is no misspelling. */
const REAL_WORD_FREQUENCY = 5;

export interface Reads extends Constrained {
  settings: { lemmatizer: LemmatizerSettings };
  knownWords?: KnownWords;
  spelling?: SpellingData;
}

export const lemmatizer: Head<LemmatizerData, Reads> = {
  data: lemmatizerData,
  settings: { lemmatizer: lemmatizerSettings },
  columns: () => ["lemma"],
  readsStates: false,

  build(parameters, _inputs, data, model) {
    const tables = tablesOf(parameters, data, model);
    const limits = limitsOf(model.constraints);
    return {
      predict(pass) {
        const own = obeysRules(pass.options.settings) ? limits : NO_LIMITS;
        const answers = recallAll(tables, pass.batch.forms);
        const context: Context = { tables, limits: own, pass, answers };
        pass.lemmatize = (sentence, analysis) => lemmatize(context, sentence, analysis);
        for (let sentence = 0; sentence < pass.batch.count; sentence++)
          lemmatize(context, sentence, pass.predictions[sentence]);
      },
    };
  },
};

interface Tables {
  readonly data: LemmatizerData;
  readonly speller: Speller;
  readonly weights: Matrix;
  withApostrophes(form: string): string;
  withoutMarks(forms: string[]): string[];
  /** Gives the first of a form's answers. */
  recall(form: string): Answer;
}

/** The answers for this many forms are kept, which is about as many as a Korean book has. */
const REMEMBERED = 60_000;

function tablesOf(parameters: Parameters, data: LemmatizerData, { knownWords, spelling }: Reads): Tables {
  return {
    data,
    speller: spellerOf(data, lexiconOf(data), knownWords),
    weights: parameters.table(OPTION_TABLE.name, OPTION_TABLE.rows, OPTION_TABLE.cols, null).value,
    withApostrophes: standInsFor(data.marks).withApostrophes,
    withoutMarks: markRemoverFor(spelling),
    recall: memoized(blankFor, REMEMBERED),
  };
}

/** The lemma of a form under some tags. It is one flat object, since each further one would miss the cache. */
interface Answer extends TaggedWord {
  /** The lemmas of the word's closed class, which win if one fits. */
  allowed: readonly string[] | null;
  /** The lemma is empty while the answer is a blank. */
  lemma: string;
  /** A homograph has all its lemmas here, commonest first. */
  homographs: readonly string[] | null;
  /** The treebank's lemmas hold whatever the XPOS and FEATS are. */
  isOfTreebank: boolean;
  /** The answer for the same form under other tags. */
  next: Answer | null;
}

const blankFor = (form: string): Answer => ({
  form,
  tag: NO_TAG,
  xpos: NO_TAG,
  feats: NO_TAG,
  allowed: null,
  lemma: "",
  homographs: null,
  isOfTreebank: false,
  next: null,
});

/** The forms are looked up once for a batch, since the rules may have a sentence lemmatized many times. */
function recallAll({ recall }: Tables, forms: readonly (string | null)[]): Answer[] {
  const answers: Answer[] = [];
  for (let row = 0; row < forms.length; row++) answers.push(recall(forms[row] ?? ""));
  return answers;
}

/** A context serves one batch. `answers` has the first answer for the form of each row. */
interface Context {
  readonly tables: Tables;
  readonly limits: Limits;
  readonly pass: Pass;
  readonly answers: readonly Answer[];
}

/** What UD's rules allow: the lemmas of auxiliaries and of copulas, and none for the later parts of a broken word. */
interface Limits extends Record<"auxiliaries" | "copulas", readonly string[] | null> {
  hasBareGoeswith: boolean;
}

function limitsOf(constraints?: ConstraintData): Limits {
  const holds = (rule: string): boolean => constraints?.rules.includes(rule) ?? false;
  const auxiliaries = constraints && holds("lemma-of-AUX") ? constraints.auxiliaries : null;
  const copulas = constraints && holds("lemma-of-cop") ? constraints.copulas : auxiliaries;
  return { auxiliaries, copulas, hasBareGoeswith: holds("goeswith-is-bare") };
}
const NO_LIMITS = limitsOf();

function lemmatize({ tables, limits, pass, answers }: Context, sentence: number, tree: Prediction): void {
  const example = pass.batch.examples[sentence];
  const first = pass.batch.starts[sentence] + 1;
  const lemmas = example.forms.slice();
  for (let word = 0; word < lemmas.length; word++) {
    const deprel = tree.deprels[word];
    if (limits.hasBareGoeswith && deprel === "goeswith") {
      lemmas[word] = "_";
      continue;
    }
    const tag = example.upos[word] ?? tree.upos?.[word] ?? NO_TAG;
    const xpos = tree.xpos?.[word] ?? NO_TAG;
    const feats = tree.feats?.[word] ?? NO_TAG;
    const allowed = tag !== "AUX" ? null : relationOf(deprel) === "cop" ? limits.copulas : limits.auxiliaries;
    const { lemma, homographs } = answerTo(tables, answers[first + word], tag, xpos, feats, allowed);
    lemmas[word] = homographs ? bestInContext(tables, pass, sentence, tree, word, homographs) : lemma;
  }
  if (tables.data.particle !== undefined) joinParticles(tables, example, tree, lemmas);
  tree.lemma = lemmas;
}

function bestInContext(
  tables: Tables,
  { batch, chooseLemma }: Pass,
  sentence: number,
  tree: Prediction,
  word: number,
  lemmas: readonly string[],
): string {
  const { forms } = batch.examples[sentence];
  if (chooseLemma) return chooseLemma(sentence, word, tables.withApostrophes(forms[word]), lemmas);
  return lemmas[bestOption(tables.weights, optionsInContext(forms, tree, word, lemmas))];
}

/** A particle joins its head's lemma only if that makes a known one, or if there is no list to tell. */
function joinParticles(tables: Tables, { forms }: Example, tree: Prediction, lemmas: string[]): void {
  const { data, speller } = tables;
  const { casing, lexicon } = speller;
  for (let word = forms.length - 1; word >= 0; word--) {
    const head = tree.heads[word] - 1;
    if (tree.deprels[word] !== data.particle || head < 0) continue;
    const joined = casing.lower(forms[word]) + (data.joiner ?? "") + lemmas[head];
    const isListed = (lemma: string): boolean =>
      lexicon.listedFor(speller.keyOf(lemma), tree.upos?.[head] ?? NO_TAG).length > 0;
    if (isListed(joined) || !isListed(lemmas[head]) || lexicon.witnessesOf(speller.keyOf(joined), "").length > 0)
      lemmas[head] = joined;
  }
}

function answerTo(
  tables: Tables,
  first: Answer,
  tag: string,
  xpos: string,
  feats: string,
  allowed: Answer["allowed"],
): Answer {
  let answer = first;
  while (answer.lemma !== "") {
    const hasDetails = answer.isOfTreebank || (answer.xpos === xpos && answer.feats === feats);
    if (answer.tag === tag && answer.allowed === allowed && hasDetails) return answer;
    answer.next ??= blankFor(first.form);
    answer = answer.next;
  }
  answer.tag = tag;
  answer.xpos = xpos;
  answer.feats = feats;
  answer.allowed = allowed;
  fillIn(tables, answer);
  return answer;
}

function fillIn(tables: Tables, answer: Answer): void {
  const { lexicon, casing } = tables.speller;
  const { tag, xpos, feats, allowed } = answer;
  const form = tables.withApostrophes(answer.form);
  const lower = casing.lower(form);
  let known = lexicon.lemmasOf(answer.form, tag);
  if (known.length === 0 && form !== answer.form) known = lexicon.lemmasOf(form, tag);
  if (known.length === 0 && lower !== form) known = lexicon.lemmasOf(lower, tag);
  if (known.length > 1) known = homographsAmong(known, form, allowed);
  const lemma = known.length > 0 ? known[0] : lemmaOfNew(tables, { form, tag, xpos, feats }, allowed);
  // A lemma that equals its form shares the form's string.
  answer.lemma = lemma === answer.form ? answer.form : lemma;
  answer.homographs = known.length > 1 ? known : null;
  answer.isOfTreebank = known.length > 0;
}

function lemmaOfNew(tables: Tables, word: TaggedWord, allowed: Answer["allowed"]): string {
  const { speller, weights } = tables;
  const { form } = word;
  const spelt = isAddress(form) ? form : spellLemma(speller, weights, word, allowed);
  // Arabic lemmas have vowel marks that their forms lack, and an edit can only guess at those of a new word.
  const bare = tables.withoutMarks([spelt])[0];
  const lemma = bare === spelt || speller.lexicon.witnessesOf(speller.keyOf(spelt), form).length > 0 ? spelt : bare;
  if (!allowed || allowed.includes(lemma)) return lemma;
  return nearestAuxiliary(tables, speller.casing.lower(form), allowed) ?? lemma;
}

function homographsAmong(lemmas: string[], form: string, allowed: Answer["allowed"]): string[] {
  // A model sees both “ and ” as ", so nothing here could choose between them.
  if (lemmas.every((lemma) => plainSpelling(lemma) === form)) return [form];
  const fitting = lemmas.filter((lemma) => allowed?.includes(lemma));
  return fitting.length > 0 ? fitting : lemmas;
}

/** A word that is tagged as an auxiliary, but is no form of one and no common word, misspells one. */
function nearestAuxiliary({ data, speller }: Tables, lower: string, allowed: readonly string[]): string | undefined {
  if (speller.words.frequencyOf(lower) >= REAL_WORD_FREQUENCY) return undefined;
  let [best, least]: [string | undefined, number] = [undefined, Math.min(lower.length / 2, 8)];
  for (const [form, lemma] of data.auxiliaries.map((entry) => entry.split("\t"))) {
    if (Math.abs(form.length - lower.length) >= least || !allowed.includes(lemma)) continue;
    const distance = editDistance(lower, form);
    if (distance < least) [best, least] = [lemma, distance];
  }
  return best;
}
