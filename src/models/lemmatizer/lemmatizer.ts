// The treebank's lemma for a word that training showed, and the speller's for the rest. It reads forms, tags and trees,
// and nothing of the network, so one lemmatizer serves any parser of its treebank.
import * as z from "zod";
import { editDistance } from "../../document/edit-distance.ts";
import { flag, group, optionalSize } from "../../document/setting-types.ts";
import { memoized } from "../../document/strings.ts";
import type { Matrix } from "../../nn/matrix.ts";
import type { Parameters } from "../../nn/parameters.ts";
import { isAddress } from "../../text/forms/addresses.ts";
import { findIn, type KnownWords, type WordFinder } from "../../text/forms/known-words.ts";
import { markRemoverFor, type SpellingData } from "../../text/forms/optional-marks.ts";
import { type Casing, casingOf, plainSpelling } from "../../text/forms/spelling.ts";
import { standInsFor } from "../../text/forms/stand-ins.ts";
import { labelList } from "../../text/forms/vocabulary.ts";
import { relationOf } from "../../trees/ud-rules.ts";
import type { Head, Pass } from "../component.ts";
import { type Constrained, type ConstraintData, obeysRules } from "../constraints/data.ts";
import type { Example, FamilySettings, Prediction } from "../network.ts";
import { optionsInContext } from "./homographs.ts";
import { type Lexicon, lexiconData, lexiconOf, NO_TAG } from "./lexicon.ts";
import { bestOption, OPTION_TABLE } from "./options.ts";
import { Speller, spellerData, spellLemma, type TaggedWord } from "./speller.ts";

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
        pass.lemmatize = (sentence, analysis) => lemmatize(tables, own, pass, sentence, analysis);
        for (let sentence = 0; sentence < pass.batch.count; sentence++)
          lemmatize(tables, own, pass, sentence, pass.predictions[sentence]);
      },
    };
  },
};

interface Tables {
  readonly data: LemmatizerData;
  readonly casing: Casing;
  readonly lexicon: Lexicon;
  readonly speller: Speller;
  readonly weights: Matrix;
  readonly words: WordFinder;
  withApostrophes(form: string): string;
  withoutMarks(forms: string[]): string[];
  recall(form: string): KnownForm;
}

function tablesOf(parameters: Parameters, data: LemmatizerData, { knownWords, spelling }: Reads): Tables {
  const lexicon = lexiconOf(data);
  return {
    data,
    casing: casingOf(data.language),
    lexicon,
    speller: new Speller(data, lexicon, knownWords),
    weights: parameters.table(OPTION_TABLE.name, OPTION_TABLE.rows, OPTION_TABLE.cols, null).value,
    words: findIn(knownWords),
    withApostrophes: standInsFor(data.marks).withApostrophes,
    withoutMarks: markRemoverFor(spelling),
    recall: memoized((form) => ({ form, answers: [] })),
  };
}

/** The lemmas that a form has been found to have. */
interface KnownForm {
  readonly form: string;
  readonly answers: Answer[];
}

/** A word, and the closed class whose lemmas win if one fits. */
interface Question extends TaggedWord {
  readonly allowed: readonly string[] | null;
}

interface Answer {
  readonly question: Question;
  /** The treebank's lemmas hold whatever the XPOS and FEATS are. */
  readonly isOfTreebank: boolean;
  /** A homograph has several lemmas, commonest first. */
  readonly lemmas: readonly string[];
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

function lemmatize(tables: Tables, limits: Limits, pass: Pass, sentence: number, analysis: Prediction): void {
  const example = pass.batch.examples[sentence];
  const lemmas: string[] = [];
  for (let word = 0; word < example.forms.length; word++) {
    const own = lemmasOf(tables, limits, example, analysis, word);
    lemmas.push(own.length === 1 ? own[0] : bestInContext(tables, pass, sentence, analysis, word, own));
  }
  if (tables.data.particle !== undefined) joinParticles(tables, example, analysis, lemmas);
  analysis.lemma = lemmas;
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
  const { data, casing, lexicon, speller } = tables;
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

const NO_LEMMA = ["_"];

function lemmasOf(tables: Tables, limits: Limits, example: Example, tree: Prediction, word: number): readonly string[] {
  const deprel = tree.deprels[word];
  if (limits.hasBareGoeswith && deprel === "goeswith") return NO_LEMMA;
  const { form, answers } = tables.recall(example.forms[word]);
  const tag = example.upos[word] ?? tree.upos?.[word] ?? NO_TAG;
  const xpos = tree.xpos?.[word] ?? NO_TAG;
  const feats = tree.feats?.[word] ?? NO_TAG;
  const allowed = tag !== "AUX" ? null : relationOf(deprel) === "cop" ? limits.copulas : limits.auxiliaries;
  for (let at = 0; at < answers.length; at++) {
    const { question, isOfTreebank, lemmas } = answers[at];
    const hasDetails = isOfTreebank || (question.xpos === xpos && question.feats === feats);
    if (question.tag === tag && question.allowed === allowed && hasDetails) return lemmas;
  }
  const answer = answerTo(tables, { form, tag, xpos, feats, allowed });
  answers.push(answer);
  return answer.lemmas;
}

function answerTo(tables: Tables, question: Question): Answer {
  const { lexicon, speller, weights } = tables;
  const { tag, xpos, feats, allowed } = question;
  const form = tables.withApostrophes(question.form);
  const lower = tables.casing.lower(form);
  let known = lexicon.lemmasOf(question.form, tag);
  if (known.length === 0 && form !== question.form) known = lexicon.lemmasOf(form, tag);
  if (known.length === 0 && lower !== form) known = lexicon.lemmasOf(lower, tag);
  if (known.length > 0)
    return { question, isOfTreebank: true, lemmas: known.length > 1 ? homographsAmong(known, form, allowed) : known };

  const spelt = isAddress(form) ? form : spellLemma(speller, weights, { form, tag, xpos, feats }, allowed);
  // Arabic lemmas have vowel marks that their forms lack, and an edit can only guess at those of a new word.
  const [bare] = tables.withoutMarks([spelt]);
  const lemma = bare === spelt || lexicon.witnessesOf(speller.keyOf(spelt), form).length > 0 ? spelt : bare;
  const nearest = allowed && !allowed.includes(lemma) ? nearestAuxiliary(tables, lower, allowed) : undefined;
  return { question, isOfTreebank: false, lemmas: [nearest ?? lemma] };
}

function homographsAmong(lemmas: string[], form: string, allowed: Question["allowed"]): string[] {
  // A model sees both “ and ” as ", so nothing here could choose between them.
  if (lemmas.every((lemma) => plainSpelling(lemma) === form)) return [form];
  const fitting = lemmas.filter((lemma) => allowed?.includes(lemma));
  return fitting.length > 0 ? fitting : lemmas;
}

/** A word that is tagged as an auxiliary, but is no form of one and no common word, misspells one. */
function nearestAuxiliary({ data, words }: Tables, lower: string, allowed: readonly string[]): string | undefined {
  if (words.factsOf(lower).frequency >= REAL_WORD_FREQUENCY) return undefined;
  let [best, least]: [string | undefined, number] = [undefined, Math.min(lower.length / 2, 8)];
  for (const [form, lemma] of data.auxiliaries.map((entry) => entry.split("\t"))) {
    if (Math.abs(form.length - lower.length) >= least || !allowed.includes(lemma)) continue;
    const distance = editDistance(lower, form);
    if (distance < least) [best, least] = [lemma, distance];
  }
  return best;
}
