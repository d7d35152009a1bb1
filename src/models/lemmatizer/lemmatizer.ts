// A lexicon for the words that training showed, and for the rest an edit rule that the encoder's state chooses.
import * as z from "zod";
import { createLinear } from "../../nn/linear.ts";
import { indexOf, type Matrix } from "../../nn/matrix.ts";
import { gatherRows } from "../../nn/operations.ts";
import type { Parameters } from "../../nn/parameters.ts";
import { bestColumns, crossEntropy } from "../../nn/softmax.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import { type Batch, perRow } from "../encoder/batch.ts";
import { memoized } from "../memo.ts";
import type { Example } from "../network.ts";
import { flag, group, size } from "../setting-types.ts";
import { plainSpelling } from "../spelling.ts";
import { frequent, lookupIn, type Vocabularies } from "../vocabulary.ts";
import { applyRule, parseRule, ruleBetween } from "./rules.ts";

export const lemmatizerSettings = group({
  enabled: flag(true),
  maxRules: size(1000),
  weight: z.number().min(0).default(0.3),
});
type LemmatizerSettings = z.infer<typeof lemmatizerSettings>;

export interface Lemmatizer {
  loss(tape: Tape, states: Tensor, batch: Batch): number;
  /** `tags` has each sentence's predicted UPOS, if there is a tagger. */
  predict(tape: Tape, states: Tensor, batch: Batch, tags: readonly (readonly string[] | undefined)[]): string[][];
}

/** A form and tag go into the lexicon if one lemma has this share of their uses. Otherwise the context must decide. */
const DOMINANT_SHARE = 0.9;
/** Added to the log probability of a rule whose result is a word that training showed. */
const KNOWN_WORD_BONUS = 2;

const NO_TAG = "_";

/** Takes a form and a lemma with a tab between them. */
function ruleNameOf(pair: string): string | null {
  const [form, lemma] = pair.split("\t");
  const rule = ruleBetween(form, plainSpelling(lemma));
  return rule && JSON.stringify(rule);
}

const ruleNames = ({ forms, lemmas }: Example, nameOf: typeof ruleNameOf): (string | null)[] =>
  forms.map((form, word) => (lemmas?.[word] ? nameOf(`${form}\t${lemmas[word]}`) : null));

/** `lexicon` holds a form, a tag and a lemma in each entry. Of two entries for a form and tag, the later counts. */
export function collectLemmas(
  examples: readonly Example[],
  settings: LemmatizerSettings,
  tagged: boolean,
): Vocabularies {
  const annotated = examples.filter(({ lemmas }) => lemmas);
  if (!settings.enabled || annotated.length === 0) return {};
  const uses = new Map<string, string[]>();
  for (const { forms, upos, lemmas = [] } of annotated) {
    for (const [word, lemma] of lemmas.entries()) {
      const key = `${forms[word]}\t${(tagged && upos[word]) || NO_TAG}`;
      if (lemma !== null && !uses.get(key)?.push(lemma)) uses.set(key, [lemma]);
    }
  }
  const lexicon = [...uses].flatMap(([key, lemmas]) => {
    const [commonest] = frequent(lemmas);
    const share = lemmas.filter((lemma) => lemma === commonest).length / lemmas.length;
    return share >= DOMINANT_SHARE ? [`${key}\t${commonest}`] : [];
  });
  const nameOf = memoized(ruleNameOf);
  const names = annotated.flatMap((example) => ruleNames(example, nameOf));
  // The rule that changes nothing fits every form.
  const lemmaRules = new Set([JSON.stringify(["kept", "", "", "", ""]), ...frequent(names, 2)]);
  return { lexicon, lemmaRules: [...lemmaRules].slice(0, settings.maxRules) };
}

export const learntLemmas = (vocabularies: Vocabularies): boolean => vocabularies.lemmaRules?.length > 0;

export function createLemmatizer(
  parameters: Parameters,
  { weight }: LemmatizerSettings,
  inputs: number,
  { lexicon = [], lemmaRules, words }: Vocabularies,
): Lemmatizer {
  const scoreRules = createLinear(parameters, inputs, lemmaRules.length);
  const rules = lemmaRules.map(parseRule);
  const [classOf, placeOfWord, nameOf] = [lookupIn(lemmaRules), lookupIn(words), memoized(ruleNameOf)];
  let entries: ReturnType<typeof indexed> | undefined;

  function lookUp(form: string, upos: string | null | undefined): string | undefined {
    entries ??= indexed(lexicon);
    const lemmaOf = entries.byTag.get(upos ?? NO_TAG);
    return lemmaOf?.get(form) ?? lemmaOf?.get(form.toLowerCase());
  }

  function bestLemma(form: string, scores: Matrix, row: number, favourite: number): string {
    const [lower, first] = [form.toLowerCase(), indexOf(scores, row, 0)];
    let [best, bestScore] = [form, -Infinity];
    // The favourite goes first, so that few others need to be tried.
    for (let turn = -1; turn < rules.length; turn++) {
      const rule = turn < 0 ? favourite : turn;
      let score = scores.values[first + rule];
      const lemma = score + KNOWN_WORD_BONUS > bestScore ? applyRule(rules[rule], form, lower) : null;
      if (lemma === null) continue;
      if (entries?.lemmas.has(lemma) || placeOfWord(lemma.toLowerCase()) >= 0) score += KNOWN_WORD_BONUS;
      if (score > bestScore) [best, bestScore] = [lemma, score];
    }
    return best.normalize("NFC");
  }

  return {
    loss(tape, states, batch) {
      const names = perRow(batch.examples, (example) => ruleNames(example, nameOf), null);
      return crossEntropy(
        tape,
        scoreRules(tape, batch.drop(tape, states)),
        Int32Array.from(names.map(classOf)),
        weight,
      );
    },

    predict(tape, states, { examples, starts }, tags) {
      const unlisted: number[] = [];
      const listed = examples.map(({ forms, upos }, sentence) =>
        forms.map((form, word) => {
          const lemma = lookUp(form, upos[word] ?? tags[sentence]?.[word]);
          if (lemma === undefined) unlisted.push(starts[sentence] + word + 1);
          return lemma;
        }),
      );
      const scores = scoreRules(tape, gatherRows(tape, states, Int32Array.from(unlisted))).value;
      const favourites = bestColumns(tape, scores);
      let row = 0;
      return listed.map((lemmas, sentence) =>
        lemmas.map((lemma, word) => lemma ?? bestLemma(examples[sentence].forms[word], scores, row, favourites[row++])),
      );
    },
  };
}

function indexed(lexicon: readonly string[]): { byTag: Map<string, Map<string, string>>; lemmas: Set<string> } {
  const [byTag, lemmas] = [new Map<string, Map<string, string>>(), new Set<string>()];
  for (const entry of lexicon) {
    const [first, last] = [entry.indexOf("\t"), entry.lastIndexOf("\t")];
    const tag = entry.slice(first + 1, last);
    const lemma = entry.slice(last + 1);
    if (!byTag.has(tag)) byTag.set(tag, new Map());
    byTag.get(tag)?.set(entry.slice(0, first), lemma);
    lemmas.add(lemma);
  }
  return { byTag, lemmas };
}
