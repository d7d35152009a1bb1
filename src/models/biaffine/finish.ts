// The last step of a prediction: lemmas for its tags, and another analysis if the first breaks one of UD's rules.
import { RootwardError } from "../../document/errors.ts";
import { type Floats, rowOf } from "../../nn/matrix.ts";
import type { Tape } from "../../nn/tape.ts";
import type { Vocabularies } from "../../text/forms/vocabulary.ts";
import { type Breach, createChecker, RULES, relationOf } from "../../trees/ud-rules.ts";
import type { Batch } from "../encoder/batch.ts";
import type { Labels } from "../labels.ts";
import type { LemmaFinder } from "../lemmatizer/lemmatizer.ts";
import { NO_TAG } from "../lemmatizer/lexicon.ts";
import type { ArcWeights, Prediction, PredictOptions } from "../network.ts";
import { type DecodedTree, type Offers, openBreaches, searchWithin } from "../rules/search.ts";
import type { BatchTags } from "../tagger/tagger.ts";
import type { BatchScores } from "./arc-model.ts";
import type { TreeChooser } from "./predict-trees.ts";
import { scoreSentence } from "./scored-sentence.ts";
import { withSecondThoughts } from "./second-thoughts.ts";
import type { BiaffineSettings } from "./settings.ts";

/** What one pass over a batch has found. */
export interface Pass {
  tape: Tape;
  batch: Batch;
  options: PredictOptions;
  scores: BatchScores;
  choose: TreeChooser;
  /** What `decode` gave each sentence under its own weights, where that has been asked already. */
  bestTrees: readonly (DecodedTree | undefined)[];
  /** The best tree under other weights of the arcs. */
  decode(sentence: number, weights: ArcWeights): { heads: Int32Array; score: number };
  tags?: BatchTags;
  findLemma?: LemmaFinder;
}

/** A sentence's further decodings may have this many pairs of words in all, at order 1 and at order 2. */
const DECODING_BUDGET = { 1: 2e6, 2: 2e5 };
const MAX_DECODINGS = 80;

const areSame = <Item>(a: readonly Item[], b: readonly Item[]): boolean => a.every((item, at) => item === b[at]);

export function createFinisher(
  { rules: names = [], auxiliaries = [], copulas = [] }: Vocabularies,
  labels: Labels,
): (pass: Pass, sentence: number, first: Prediction) => Prediction {
  const obeyed = RULES.filter(({ name }) => names.includes(name));
  const breachesOf = createChecker(obeyed, { auxiliaries, copulas });
  const ofAuxiliary = names.includes("lemma-of-AUX") ? auxiliaries : undefined;
  const ofCopula = names.includes("lemma-of-cop") ? copulas : ofAuxiliary;
  const hasBarePieces = names.includes("goeswith-is-bare");

  /** Gives the analysis its lemmas, and returns the breaches that it is free to mend. */
  function complete({ batch, findLemma, options }: Pass, sentence: number, analysis: Prediction): Breach[] {
    const example = batch.examples[sentence];
    const { heads, deprels, xpos, feats } = analysis;
    const upos = example.upos.map((given, word) => given ?? analysis.upos?.[word] ?? null);
    const { rules } = options.settings as BiaffineSettings;
    analysis.lemma =
      findLemma &&
      example.forms.map((form, word) => {
        if (rules && hasBarePieces && deprels[word] === "goeswith") return "_";
        const closed =
          !rules || upos[word] !== "AUX" ? undefined : relationOf(deprels[word]) === "cop" ? ofCopula : ofAuxiliary;
        const tagged = {
          form,
          tag: upos[word] ?? NO_TAG,
          xpos: xpos?.[word] ?? NO_TAG,
          feats: feats?.[word] ?? NO_TAG,
        };
        return findLemma(tagged, batch.starts[sentence] + word + 1, closed);
      });
    if (obeyed.length === 0 || !rules) return [];
    return openBreaches(breachesOf({ heads, deprels, upos, feats, lemma: analysis.lemma }), example);
  }

  function mended(pass: Pass, sentence: number, first: Prediction): Prediction {
    const { tape, batch, scores, tags, options } = pass;
    const { deprels: given } = batch.examples[sentence];
    const scored = scoreSentence(tape, scores, sentence, batch.examples[sentence], labels);
    const weights = scored.best();
    const scoreLabelsOf = scores.labelsByDependent(sentence);
    const labelTables: ReturnType<typeof scoreLabelsOf>[] = [];
    function labelScores(word: number, head: number): Floats {
      labelTables[word] ??= scoreLabelsOf(word);
      return rowOf(labelTables[word], head);
    }

    const offers: Offers = {
      weights,
      bestTree: pass.bestTrees[sentence],
      maxDecodings: Math.min(MAX_DECODINGS, DECODING_BUDGET[options.order] / weights.size ** 2),
      decode(allowed) {
        try {
          return tape.transient(() => pass.decode(sentence, allowed));
        } catch (error) {
          if (error instanceof RootwardError && error.code === "DECODE_NO_TREE") return null;
          throw error;
        }
      },
      bestLabel(word, head, banned) {
        const fixed = given[word - 1];
        if (fixed !== null) return banned.includes(fixed) ? null : { item: fixed, regret: 0 };
        const own = labelScores(word, head);
        let [highest, best] = [-Infinity, -1];
        for (const label of labels.choices(head === 0)) {
          highest = Math.max(highest, own[label]);
          if ((best < 0 || own[label] > own[best]) && !banned.includes(labels.names[label])) best = label;
        }
        return best < 0 ? null : { item: labels.names[best], regret: highest - own[best] };
      },
      bestTags: (word, banned) => tags?.bestWithout(sentence, word - 1, banned) ?? null,
    };
    const found = searchWithin(first, offers, (analysis) => complete(pass, sentence, analysis));

    // A certificate says that no tree scores more, which a tree that gave way to a rule cannot claim.
    const isSameTree =
      areSame(found.heads, first.heads) && (!scored.labelScores || areSame(found.deprels, first.deprels));
    const certified = first.certified && isSameTree;
    if (!first.confidence) return { ...found, certified };

    const marginals = pass.choose(scored, sentence).marginals();
    const confidence = structuredClone(first.confidence);
    for (const [word, head] of found.heads.entries()) {
      if (head === first.heads[word] && found.deprels[word] === first.deprels[word]) continue;
      confidence.head[word] = marginals.values[(word + 1) * weights.size + head];
      if (given[word] !== null) continue;
      const own = labelScores(word + 1, head);
      const chosen = own[labels.classOf(found.deprels[word])];
      confidence.deprel[word] = 1 / Array.from(own).reduce((sum, score) => sum + Math.exp(score - chosen), 0);
    }
    return { ...found, certified, confidence };
  }

  return (pass, sentence, first) => {
    const { tape, batch, options } = pass;
    const isSound = complete(pass, sentence, first).length === 0;
    const found = isSound ? first : tape.transient(() => mended(pass, sentence, first));
    if (!options.alternatives && !batch.examples[sentence].annotation) return found;
    return tape.transient(() => withSecondThoughts(pass, sentence, found, labels));
  };
}
