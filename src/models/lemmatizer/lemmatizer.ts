// A lexicon for the words that training showed, the encoder's state to choose between the lemmas of a homograph, and the
// speller for the rest.
import * as z from "zod";
import { editDistance } from "../../document/edit-distance.ts";
import { flag, group, languageCode, size } from "../../document/setting-types.ts";
import { memoized } from "../../document/strings.ts";
import { createLinear, type Layer } from "../../nn/linear.ts";
import { type Floats, type Matrix, rowOf } from "../../nn/matrix.ts";
import { within } from "../../nn/parameters.ts";
import { crossEntropy } from "../../nn/softmax.ts";
import { someRows, type Tape, type Tensor } from "../../nn/tape.ts";
import { isAddress } from "../../text/forms/addresses.ts";
import { findIn, type KnownWords, type WordFinder } from "../../text/forms/known-words.ts";
import { type Casing, casingOf, plainSpelling } from "../../text/forms/spelling.ts";
import { standInsFor } from "../../text/forms/stand-ins.ts";
import { frequent, labelList, lookupIn, wordList } from "../../text/forms/vocabulary.ts";
import { relationOf } from "../../trees/ud-rules.ts";
import type { Head } from "../component.ts";
import { type Constrained, type ConstraintData, obeysRules } from "../constraints/data.ts";
import { type Batch, perRow } from "../encoder/batch.ts";
import type { Prediction } from "../network.ts";
import { NO_EDIT, ruleBetween } from "./edits.ts";
import { type Entry, type Lexicon, lemmaAmong, lexiconOf, NO_TAG, trustedLemmas } from "./lexicon.ts";
import { SPELLER_TABLE, Speller, spellLemma, type TaggedWord } from "./speller.ts";

const lemmatizerSettings = group({ enabled: flag(true), maxRules: size(1000), weight: z.number().min(0).default(0.3) });

const lemmatizerData = z.object({
  /** The edit rules that the network scores to tell homographs apart. `trainLemmatizer` learns all the other fields. */
  lemmaRules: wordList(),
  /** `Lexicon` reads these three. */
  lexicon: wordList(),
  homographs: wordList(),
  listedLemmas: wordList(),
  /** The edits that the speller chooses among. */
  edits: wordList(),
  /** The marks that are never taken for apostrophes. */
  marks: labelList(),
  /** The language whose capitals the lemmas follow, if they are not Unicode's default ones. */
  language: languageCode.optional(),
});
export type LemmatizerData = z.infer<typeof lemmatizerData>;

/** The fields that `trainLemmatizer` fills, as they are before it has. */
export const UNTRAINED = { lexicon: [], homographs: [], listedLemmas: [], edits: [], marks: [] };

/** A word that plain text shows this often is no misspelling. */
const REAL_WORD_FREQUENCY = 5;

/** Takes a form and a lemma with a tab between them. */
const ruleNameOf = memoized((pair): string | null => {
  const [form, lemma] = pair.split("\t");
  const rule = ruleBetween(form, plainSpelling(lemma));
  return rule && JSON.stringify(rule);
});

const ruleNames = (forms: string[], lemmas: (string | null)[]): (string | null)[] =>
  forms.map((form, word) => (lemmas[word] ? ruleNameOf(`${form}\t${lemmas[word]}`) : null));

export interface Reads extends Constrained {
  settings: { lemmatizer: z.infer<typeof lemmatizerSettings> };
  knownWords?: KnownWords;
}

export const lemmatizer: Head<LemmatizerData, Reads> = {
  data: lemmatizerData,
  settings: { lemmatizer: lemmatizerSettings },
  columns: () => ["lemma"],

  collect({ examples }, { lemmatizer: { enabled, maxRules } }) {
    if (!enabled || !examples.some(({ lemmas }) => lemmas)) return undefined;
    // The rules of misspelt words are never taught, but they keep their rows, which checkpoints have.
    const names = examples.flatMap(({ forms, lemmas = [] }) => ruleNames(forms, lemmas));
    return { lemmaRules: [...new Set([NO_EDIT, ...frequent(names, 2)])].slice(0, maxRules), ...UNTRAINED };
  },

  build(parameters, inputs, data, { settings, knownWords, constraints }) {
    const scoreRules = createLinear(within(parameters, "lemmatizer"), inputs, data.lemmaRules.length);
    const table = parameters.table(SPELLER_TABLE.name, SPELLER_TABLE.rows, SPELLER_TABLE.cols, null);
    const casing = casingOf(data.language);
    const lexicon = lexiconOf(data, casing.lower);
    const tables: Tables = {
      casing,
      lexicon,
      speller: new Speller(data.edits, lexicon, knownWords, casing),
      spellerWeights: table.value,
      words: findIn(knownWords),
      withApostrophes: standInsFor(data.marks).withApostrophes,
      classOf: lookupIn(data.lemmaRules),
      scoreRules,
      recall: memoized((form) => ({ form, entries: lexicon.entriesFor(form), answers: [] })),
    };
    const limits = limitsOf(constraints);
    return {
      loss(tape, states, batch) {
        const names = perRow(batch.examples, (example) => ruleNames(example.forms, trustedLemmas(example)), null);
        const scores = scoreRules(tape, batch.drop(tape, states));
        return crossEntropy(tape, scores, Int32Array.from(names.map(tables.classOf)), settings.lemmatizer.weight);
      },
      predict(pass, states) {
        const { tape, batch } = pass;
        const own: Lookup = {
          tables,
          limits: obeysRules(pass.options.settings) ? limits : NO_LIMITS,
          tape,
          batch,
          states,
          latest: [],
        };
        pass.lemmatize = (sentence, analysis) => lemmatize(own, sentence, analysis);
        for (let sentence = 0; sentence < pass.batch.count; sentence++)
          lemmatize(own, sentence, pass.predictions[sentence]);
      },
    };
  },
};

interface Tables {
  readonly casing: Casing;
  readonly lexicon: Lexicon;
  readonly speller: Speller;
  readonly spellerWeights: Matrix;
  readonly words: WordFinder;
  withApostrophes(form: string): string;
  classOf(rule: string | null): number;
  readonly scoreRules: Layer;
  recall(form: string): KnownForm;
}

/** What is remembered of a form: its entries in the lexicon, and the lemmas that it has got without its context. */
interface KnownForm {
  readonly form: string;
  readonly entries: readonly Entry[];
  readonly answers: Answer[];
}

/** A word, and the closed class whose lemmas win if one fits. */
interface Question extends TaggedWord {
  readonly allowed: readonly string[] | null;
}

interface Answer {
  readonly question: Question;
  readonly lemma: string;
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

/** What finding the lemmas of one batch takes. */
interface Lookup {
  readonly tables: Tables;
  readonly limits: Limits;
  readonly tape: Tape;
  readonly batch: Batch;
  readonly states: Tensor;
  /** The analysis of each sentence that got its lemmas last. The search for a valid one changes few words at a step. */
  readonly latest: Prediction[];
}

function lemmatize(lookup: Lookup, sentence: number, analysis: Prediction): void {
  const earlier = sentence < lookup.latest.length ? lookup.latest[sentence] : null;
  const lemmas: string[] = [];
  for (let word = 0; word < analysis.heads.length; word++) {
    const kept = earlier && isAlike(earlier, analysis, word) ? earlier.lemma?.[word] : undefined;
    lemmas.push(kept ?? lemmaOf(lookup, sentence, analysis, word));
  }
  analysis.lemma = lemmas;
  lookup.latest[sentence] = analysis;
}

const isAlike = (a: Prediction, b: Prediction, word: number): boolean =>
  a.deprels[word] === b.deprels[word] &&
  a.upos?.[word] === b.upos?.[word] &&
  a.xpos?.[word] === b.xpos?.[word] &&
  a.feats?.[word] === b.feats?.[word];

function lemmaOf(lookup: Lookup, sentence: number, { deprels, upos, xpos, feats }: Prediction, word: number): string {
  const { tables, limits, batch } = lookup;
  if (limits.hasBareGoeswith && deprels[word] === "goeswith") return "_";
  const example = batch.examples[sentence];
  const known = tables.recall(example.forms[word]);
  const tag = example.upos[word] ?? upos?.[word] ?? NO_TAG;
  const listed = lemmaAmong(known.entries, tag);
  if (listed !== undefined) return listed;
  const allowed = tag === "AUX" ? allowedFor(deprels[word], limits) : null;
  const question = { form: known.form, tag, xpos: xpos?.[word] ?? NO_TAG, feats: feats?.[word] ?? NO_TAG, allowed };
  return answerTo(question, known.answers) ?? findLemma(lookup, question, known, batch.starts[sentence] + word + 1);
}

const allowedFor = (deprel: string, limits: Limits): Question["allowed"] =>
  relationOf(deprel) === "cop" ? limits.copulas : limits.auxiliaries;

function answerTo({ tag, xpos, feats, allowed }: Question, answers: readonly Answer[]): string | undefined {
  for (let at = 0; at < answers.length; at++) {
    const { question, lemma } = answers[at];
    if (question.tag === tag && question.xpos === xpos && question.feats === feats && question.allowed === allowed)
      return lemma;
  }
  return undefined;
}

/** The scores of the edit rules for one row of the states. */
export function ruleScoresAt(scoreRules: Layer, tape: Tape, states: Tensor, row: number): Floats {
  return tape.transient(() => rowOf(scoreRules(tape, someRows(states, row, 1)).value, 0).slice());
}

/** The lemma of a word that the lexicon lacks as it is written. It is remembered unless it depends on the context. */
function findLemma(lookup: Lookup, question: Question, known: KnownForm, row: number): string {
  const { tables } = lookup;
  const { lexicon } = tables;
  const { tag, xpos, feats, allowed } = question;
  const form = tables.withApostrophes(question.form);
  const lower = tables.casing.lower(form);
  let single = form === question.form ? undefined : lexicon.lemmaOf(form, tag);
  let several = lexicon.homographsOf(form, tag);
  if (lower !== form) {
    single ??= lexicon.lemmaOf(lower, tag);
    if (single === undefined && several.length === 0) several = lexicon.homographsOf(lower, tag);
  }
  if (several.length > 0) return bestHomograph(lookup, form, several, allowed, row);

  let lemma =
    single ??
    (isAddress(form) ? form : spellLemma(tables.speller, tables.spellerWeights, { form, tag, xpos, feats }, allowed));
  if (allowed && single === undefined && !allowed.includes(lemma))
    lemma = nearestLemma(tables, lower, tag, allowed) ?? lemma;
  known.answers.push({ question, lemma });
  return lemma;
}

function bestHomograph(
  { tables, tape, states }: Lookup,
  form: string,
  several: readonly string[],
  allowed: Question["allowed"],
  row: number,
): string {
  // The networks see both “ and ” as ", so nothing here could choose between them.
  if (several.length > 1 && several.every((lemma) => plainSpelling(lemma) === form)) return form;
  const fitting = several.filter((lemma) => allowed?.includes(lemma));
  const lemmas = fitting.length > 0 ? fitting : several;
  if (lemmas.length === 1) return lemmas[0];
  const scores = ruleScoresAt(tables.scoreRules, tape, states, row);
  const scoreOf = (lemma: string): number => scores[tables.classOf(ruleNameOf(`${form}\t${lemma}`))] ?? -Infinity;
  return lemmas.reduce((best, lemma) => (scoreOf(lemma) > scoreOf(best) ? lemma : best));
}

/** A word that is tagged as one of a closed class, but is none of its forms and no common word, misspells one. */
function nearestLemma(
  { lexicon, words }: Tables,
  lower: string,
  tag: string,
  allowed: readonly string[],
): string | undefined {
  if (words.factsOf(lower).frequency >= REAL_WORD_FREQUENCY) return undefined;
  let [best, least]: [string | undefined, number] = [undefined, Math.min(lower.length / 2, 8)];
  for (const entry of lexicon.entriesWithTag(tag)) {
    if (Math.abs(entry.form.length - lower.length) >= least || !allowed.includes(entry.lemma)) continue;
    const distance = editDistance(lower, entry.form);
    if (distance < least) [best, least] = [entry.lemma, distance];
  }
  return best;
}
