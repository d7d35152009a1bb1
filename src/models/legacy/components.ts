// The two components of format 1 whose features the present ones cannot express. They are never trained, and their code
// must not change, since the files that have them must parse as they always did.
import * as z from "zod";
import { memoized } from "../../document/strings.ts";
import { runsIn } from "../../document/white-space.ts";
import { createLinear } from "../../nn/linear.ts";
import type { Floats } from "../../nn/matrix.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import { linearScore, type Scorer } from "../../text/forms/hashed.ts";
import { lazily } from "../../text/forms/memo.ts";
import { lookupIn, wordList } from "../../text/forms/vocabulary.ts";
import { createBreakNetwork } from "../../text/segmenter/breaks.ts";
import { createScanner, GAP_FEATURES, writeGapFeatures } from "../../text/segmenter/gaps.ts";
import { createGraphemeReader, type Graphemes, Kind, MARGIN } from "../../text/segmenter/graphemes.ts";
import { createProposer } from "../../text/segmenter/multiword.ts";
import { linearTableOf, SEGMENTER_SCOPE, type Segmenter, segmenterData } from "../../text/segmenter/segmenter.ts";
import { spellingFeatures } from "../../text/segmenter/token-features.ts";
import { createTokenFinder } from "../../text/segmenter/tokens.ts";
import type { Head } from "../component.ts";
import { applyRule, parseRule } from "../lemmatizer/edits.ts";
import { NO_TAG } from "../lemmatizer/lexicon.ts";
import { ruleScoresAt } from "../lemmatizer/rule-scorer.ts";
import { entryOf } from "./lemmatizer.ts";

const segmenter1Data = segmenterData.pick({
  settings: true,
  hashBits: true,
  acrossSpaces: true,
  betweenLetters: true,
  betweenCased: true,
  runTogether: true,
  features: true,
  expansions: true,
});

/** A grapheme of each `Kind`. */
const KIND_SAMPLES = ["", "a", "A", "ª", "0", "."];

/** For each entry, the kind of the grapheme that follows the next white space. */
function kindsBeyond({ end, kinds }: Graphemes): number[] {
  const beyond = new Array<number>(end + 1).fill(Kind.space);
  for (let at = end - 1; at >= MARGIN; at--)
    beyond[at] = kinds[at] === Kind.space && kinds[at + 1] !== Kind.space ? kinds[at + 1] : beyond[at + 1];
  return beyond;
}

/** This segmenter knows nothing from plain text. Its tokenizer decides about full stops by the kind of what follows. */
export function buildFrozenSegmenter(
  parameters: Parameters,
  { segmenter1: data }: { segmenter1?: z.infer<typeof segmenter1Data> },
): Segmenter | undefined {
  if (!data) return undefined;
  const { name, rows, cols } = linearTableOf(data.hashBits);
  const table = parameters.table(name, rows, cols, null);
  const breaks = createBreakNetwork(
    within(parameters, SEGMENTER_SCOPE),
    data.settings,
    data.features,
    spellingFeatures,
  );
  const score: Scorer = (features) => linearScore(table.value, features);
  const asWritten = (form: string): string => form;
  const graphemesOf = createGraphemeReader(asWritten);
  const [scanner, features] = [createScanner(graphemesOf, data), new Int32Array(GAP_FEATURES)];

  function boundsOf(text: string): number[] {
    let beyond: number[] | undefined;
    return scanner(text, (scan, i) => {
      beyond ??= kindsBeyond(scan.graphemes);
      writeGapFeatures(features, scan, i, scan.ahead.restMarks[i] === 0 ? 0 : beyond[i]);
      return score(features) > 0;
    });
  }
  const boundsBefore = KIND_SAMPLES.map((next) =>
    memoized((run) => boundsOf(`${run} ${next}`).slice(0, next ? -2 : undefined)),
  );
  const kindOf = memoized((run) => graphemesOf(/\P{DI}/u.exec(run)?.[0] ?? "", 0).kinds[MARGIN]);

  function boundsByRun(text: string): number[] {
    const [runs, bounds]: number[][] = [runsIn(text), []];
    for (let at = 0; at < runs.length; at += 2) {
      const next = at + 2 < runs.length ? kindOf(text.slice(runs[at + 2], runs[at + 3])) : Kind.space;
      for (const bound of boundsBefore[next](text.slice(runs[at], runs[at + 1]))) bounds.push(runs[at] + bound);
    }
    return bounds;
  }

  const finder = createTokenFinder({
    boundsOf: data.acrossSpaces ? boundsOf : boundsByRun,
    splitsRunsAlone: false,
    unspaced: false,
    withApostrophes: asWritten,
    withoutMarks: asWritten,
    featureRowsOf: breaks.featureRowsOf,
    propose: createProposer(data.expansions),
    score,
    maxStacking: 0,
  });
  return { ...finder, breaksOf: breaks.predict, joins: () => false };
}

const lemmatizer1Data = z.object({ lemmaRules: wordList(), lexicon: wordList() });

/** This is added to the log probability of a rule whose result is a word that training showed. */
const KNOWN_WORD_BONUS = 2;

/** This lemmatizer has no speller. For a word that its lexicon lacks, the encoder chooses among all edit rules. */
const lemmatizer1: Head<
  z.infer<typeof lemmatizer1Data>,
  { settings: object; encoder: { words: readonly string[] } }
> = {
  data: lemmatizer1Data,
  columns: () => ["lemma"],
  build(parameters, inputs, data, { encoder }) {
    const scoreRules = createLinear(within(parameters, "lemmatizer"), inputs, data.lemmaRules.length);
    const [rules, placeOfWord] = [data.lemmaRules.map(parseRule), lookupIn(encoder.words)];
    const entries = lazily(() => data.lexicon.map(entryOf));
    const byWord = lazily(() => new Map(entries().map(({ form, tag, lemma }) => [`${form}\t${tag}`, lemma])));
    const lemmas = lazily(() => new Set(entries().map(({ lemma }) => lemma)));
    const lemmaOf = (form: string, tag: string): string | undefined => byWord().get(`${form}\t${tag}`);
    const isKnown = (lemma: string): boolean => placeOfWord(lemma.toLowerCase()) >= 0 || lemmas().has(lemma);

    function byBestRule(form: string, scores: Floats): string {
      let [best, bestScore] = [form, -Infinity];
      for (const [place, rule] of rules.entries()) {
        const lemma = scores[place] + KNOWN_WORD_BONUS > bestScore ? applyRule(rule, form) : null;
        const score = lemma === null ? -Infinity : scores[place] + KNOWN_WORD_BONUS * Number(isKnown(lemma));
        if (lemma !== null && score > bestScore) [best, bestScore] = [lemma, score];
      }
      return best.normalize("NFC");
    }

    return {
      predict({ tape, batch, predictions }, states) {
        for (const [sentence, { forms, upos }] of batch.examples.entries()) {
          predictions[sentence].lemma = forms.map((form, word) => {
            const tag = upos[word] ?? predictions[sentence].upos?.[word] ?? NO_TAG;
            const known = lemmaOf(form, tag) ?? lemmaOf(form.toLowerCase(), tag);
            return known ?? byBestRule(form, ruleScoresAt(scoreRules, tape, states, batch.starts[sentence] + word + 1));
          });
        }
      },
    };
  },
};

export const FROZEN_HEADS = { lemmatizer1 };
export const FROZEN_COMPONENTS = { segmenter1: { data: segmenter1Data } };
