// A lexicon for the words that training showed, the encoder's state to choose between the lemmas of a homograph, and the
// speller for the rest.
import * as z from "zod";
import { editDistance } from "../../document/edit-distance.ts";
import { flag, group, size } from "../../document/setting-types.ts";
import { createLinear } from "../../nn/linear.ts";
import { type Floats, rowOf, rowsOf } from "../../nn/matrix.ts";
import type { Parameters } from "../../nn/parameters.ts";
import { crossEntropy } from "../../nn/softmax.ts";
import { type Tape, type Tensor, view } from "../../nn/tape.ts";
import { isAddress } from "../../text/forms/addresses.ts";
import { linearScore } from "../../text/forms/hashed.ts";
import { findIn } from "../../text/forms/known-words.ts";
import { detached, memoized } from "../../text/forms/memo.ts";
import { casingOf, plainSpelling } from "../../text/forms/spelling.ts";
import { standInsFor } from "../../text/forms/stand-ins.ts";
import { frequent, lookupIn, type Vocabularies } from "../../text/forms/vocabulary.ts";
import { type Batch, perRow } from "../encoder/batch.ts";
import type { Example, ModelDefinition } from "../network.ts";
import { collectLexicon, lexiconOf, trustedLemmas } from "./lexicon.ts";
import { applyRule, NO_EDIT, parseRule, ruleBetween } from "./rules.ts";
import { createSpeller, SPELLER_TABLE, spellLemma, type TaggedWord } from "./speller.ts";

export const lemmatizerSettings = group({
  enabled: flag(true),
  maxRules: size(1000),
  weight: z.number().min(0).default(0.3),
});
type LemmatizerSettings = z.infer<typeof lemmatizerSettings>;

/** Takes a word and its row of the batch. `allowed` lists the lemmas of a closed class, which win if one fits. */
export type LemmaFinder = (word: TaggedWord, row: number, allowed?: readonly string[]) => string;

export interface Lemmatizer {
  loss(tape: Tape, states: Tensor, batch: Batch): number;
  over(tape: Tape, states: Tensor): LemmaFinder;
}

/** In format 1, this is added to the log probability of a rule whose result is a word that training showed. */
const KNOWN_WORD_BONUS = 2;

/** A word that plain text shows this often is no misspelling. */
const REAL_WORD_FREQUENCY = 5;

/** Takes a form and a lemma with a tab between them. */
function ruleNameOf(pair: string): string | null {
  const [form, lemma] = pair.split("\t");
  const rule = ruleBetween(form, plainSpelling(lemma));
  return rule && JSON.stringify(rule);
}

const ruleNames = (forms: string[], lemmas: (string | null)[], nameOf: typeof ruleNameOf): (string | null)[] =>
  forms.map((form, word) => (lemmas[word] ? nameOf(`${form}\t${lemmas[word]}`) : null));

export function collectLemmas(
  examples: readonly Example[],
  settings: LemmatizerSettings,
  tagged: boolean,
): Vocabularies {
  const annotated = examples.filter(({ lemmas }) => lemmas);
  if (!settings.enabled || annotated.length === 0) return {};
  const nameOf = memoized(ruleNameOf);
  // The rules of misspelt words are never taught, but they keep their rows, which checkpoints have.
  const names = annotated.flatMap(({ forms, lemmas = [] }) => ruleNames(forms, lemmas, nameOf));
  const lemmaRules = [...new Set([NO_EDIT, ...frequent(names, 2)])].slice(0, settings.maxRules);
  return { ...collectLexicon(annotated, tagged), lemmaRules };
}

export const learntLemmas = (vocabularies: Vocabularies): boolean => vocabularies.lemmaRules?.length > 0;

export function createLemmatizer(
  parameters: Parameters,
  inputs: number,
  { settings, vocabularies, knownWords, language }: ModelDefinition<{ lemmatizer: LemmatizerSettings }>,
): Lemmatizer {
  const { lemmaRules, edits, words, marks } = vocabularies;
  const scoreRules = createLinear(parameters, inputs, lemmaRules.length);
  const table = edits && parameters.table("speller", SPELLER_TABLE.rows, SPELLER_TABLE.cols, null);
  const rules = lemmaRules.map(parseRule);
  const [classOf, placeOfWord, nameOf] = [lookupIn(lemmaRules), lookupIn(words), memoized(ruleNameOf)];
  const casing = casingOf(language);
  const lexicon = lexiconOf(vocabularies, casing.lower);
  const speller = createSpeller(edits ?? [], lexicon, knownWords, casing);
  const { factsOf } = findIn(knownWords);
  const { withApostrophes } = standInsFor(marks);

  const spell = (word: TaggedWord, allowed?: readonly string[]): string =>
    isAddress(word.form)
      ? word.form
      : spellLemma(speller, (features) => linearScore(table.value, features), word, allowed);
  /** This remembers the lemmas that each form has been given without a look at the context. */
  const earlierAnswers = memoized((): Record<"tag" | "xpos" | "feats" | "lemma", string>[] => []);

  /** A word that is tagged as one of a closed class, but is none of its forms and no common word, misspells one. */
  function nearestLemma(lower: string, tag: string, allowed: readonly string[]): string | undefined {
    if (factsOf(lower).frequency >= REAL_WORD_FREQUENCY) return undefined;
    let [best, least]: [string | undefined, number] = [undefined, Math.min(lower.length / 2, 8)];
    for (const entry of lexicon.entriesWithTag(tag)) {
      if (Math.abs(entry.form.length - lower.length) >= least || !allowed.includes(entry.lemma)) continue;
      const distance = editDistance(lower, entry.form);
      if (distance < least) [best, least] = [entry.lemma, distance];
    }
    return best;
  }

  function likeliest(form: string, lemmas: readonly string[], scores: Floats): string {
    const scoreOf = (lemma: string): number => scores[classOf(nameOf(`${form}\t${lemma}`))] ?? -Infinity;
    return lemmas.reduce((best, lemma) => (scoreOf(lemma) > scoreOf(best) ? lemma : best));
  }

  /** A model of format 1 has no speller, and lets the encoder choose among all rules. */
  function byBestRule(form: string, scores: Floats): string {
    const lower = form.toLowerCase();
    const isKnown = (lemma: string): boolean =>
      placeOfWord(lemma.toLowerCase()) >= 0 ||
      lexicon.entriesOf(lemma.toLowerCase()).some((entry) => entry.lemma === lemma);
    let [best, bestScore] = [form, -Infinity];
    for (const [place, rule] of rules.entries()) {
      const lemma = scores[place] + KNOWN_WORD_BONUS > bestScore ? applyRule(rule, form, lower) : null;
      const score = lemma === null ? -Infinity : scores[place] + KNOWN_WORD_BONUS * Number(isKnown(lemma));
      if (lemma !== null && score > bestScore) [best, bestScore] = [lemma, score];
    }
    return best.normalize("NFC");
  }

  return {
    loss(tape, states, batch) {
      const names = perRow(batch.examples, (example) => ruleNames(example.forms, trustedLemmas(example), nameOf), null);
      const scores = scoreRules(tape, batch.drop(tape, states));
      return crossEntropy(tape, scores, Int32Array.from(names.map(classOf)), settings.lemmatizer.weight);
    },

    over(tape, states) {
      function scoresAt(row: number): Floats {
        const state = view(states, (matrix) => rowsOf(matrix, row, 1));
        return tape.transient(() => rowOf(scoreRules(tape, state).value, 0).slice());
      }

      return (word, row, allowed) => {
        const { tag, xpos, feats } = word;
        const exact = lexicon.lemmaOf(word.form, tag);
        if (exact !== undefined) return exact;
        const answers = allowed ? [] : earlierAnswers(word.form);
        for (const own of answers) if (own.tag === tag && own.xpos === xpos && own.feats === feats) return own.lemma;

        const form = withApostrophes(word.form);
        const lower = casing.lower(form);
        const single = lexicon.lemmaOf(form, tag) ?? lexicon.lemmaOf(lower, tag);
        if (!edits) return single ?? byBestRule(form, scoresAt(row));
        const own = lexicon.homographsOf(form, tag);
        const several = own.length > 0 || single !== undefined ? own : lexicon.homographsOf(lower, tag);
        // The networks see both “ and ” as ", so nothing here could choose between them.
        if (several.length > 1 && several.every((lemma) => plainSpelling(lemma) === form)) return form;
        const fitting = several.filter((lemma) => allowed?.includes(lemma));
        if (several.length > 0) return likeliest(form, fitting.length > 0 ? fitting : several, scoresAt(row));

        const lemma = single ?? spell({ form, tag, xpos, feats }, allowed);
        if (allowed && single === undefined && !allowed.includes(lemma))
          return nearestLemma(lower, tag, allowed) ?? lemma;
        answers.push({ tag, xpos, feats, lemma: detached(lemma) });
        return lemma;
      };
    },
  };
}
