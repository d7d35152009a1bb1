// A head that chooses among a homograph's lemmas from the encoder's state, by scoring the edit rule of each. Without it
// the lemmatizer chooses from the tree.
import * as z from "zod";
import { memoized } from "../../document/strings.ts";
import { createLinear, type Layer } from "../../nn/linear.ts";
import { type Floats, rowOf } from "../../nn/matrix.ts";
import { within } from "../../nn/parameters.ts";
import { crossEntropy } from "../../nn/softmax.ts";
import { someRows, type Tape, type Tensor } from "../../nn/tape.ts";
import { plainSpelling } from "../../text/forms/spelling.ts";
import { frequent, lookupIn, wordList } from "../../text/forms/vocabulary.ts";
import type { Head } from "../component.ts";
import { perRow } from "../encoder/batch.ts";
import { NO_EDIT, ruleBetween } from "./edits.ts";
import type { LemmatizerSettings } from "./lemmatizer.ts";
import { trustedLemmas } from "./lexicon.ts";

const ruleScorerData = z.object({ lemmaRules: wordList() });

/** Takes a form and a lemma with a tab between them. */
const ruleNameOf = memoized((pair): string | null => {
  const [form, lemma] = pair.split("\t");
  const rule = ruleBetween(form, plainSpelling(lemma));
  return rule && JSON.stringify(rule);
});

const ruleNames = (forms: string[], lemmas: (string | null)[]): (string | null)[] =>
  forms.map((form, word) => (lemmas[word] ? ruleNameOf(`${form}\t${lemmas[word]}`) : null));

/** The scores of the edit rules for one row of the states. */
export function ruleScoresAt(scoreRules: Layer, tape: Tape, states: Tensor, row: number): Floats {
  return tape.transient(() => rowOf(scoreRules(tape, someRows(states, row, 1)).value, 0).slice());
}

export const ruleScorer: Head<z.infer<typeof ruleScorerData>, { settings: { lemmatizer: LemmatizerSettings } }> = {
  data: ruleScorerData,

  collect({ examples }, { lemmatizer: { enabled, maxRules } }) {
    if (!enabled || maxRules === 0 || !examples.some(({ lemmas }) => lemmas)) return undefined;
    // The rules of misspelt words are never taught, but they keep their rows, which checkpoints have.
    const names = examples.flatMap(({ forms, lemmas = [] }) => ruleNames(forms, lemmas));
    return { lemmaRules: [...new Set([NO_EDIT, ...frequent(names, 2)])].slice(0, maxRules) };
  },

  build(parameters, inputs, { lemmaRules }, { settings }) {
    const scoreRules = createLinear(within(parameters, "lemmatizer"), inputs, lemmaRules.length);
    const classOf = lookupIn(lemmaRules);
    return {
      loss(tape, states, batch) {
        const names = perRow(batch.examples, (example) => ruleNames(example.forms, trustedLemmas(example)), null);
        const scores = scoreRules(tape, batch.drop(tape, states));
        return crossEntropy(tape, scores, Int32Array.from(names.map(classOf)), settings.lemmatizer.weight);
      },
      predict(pass, states) {
        const { tape, batch } = pass;
        pass.chooseLemma = (sentence, word, form, lemmas) => {
          const scores = ruleScoresAt(scoreRules, tape, states, batch.starts[sentence] + word + 1);
          const scoreOf = (lemma: string): number => scores[classOf(ruleNameOf(`${form}\t${lemma}`))] ?? -Infinity;
          return lemmas.reduce((best, lemma) => (scoreOf(lemma) > scoreOf(best) ? lemma : best));
        };
      },
    };
  },
};
