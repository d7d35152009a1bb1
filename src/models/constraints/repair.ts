// The last head. Where an analysis breaks one of UD's rules, it has the parser and the tagger choose again.
import { RootwardError } from "../../document/errors.ts";
import { flag } from "../../document/setting-types.ts";
import { indexOf, type Matrix, rowOf } from "../../nn/matrix.ts";
import { type Analysis, type Breach, createChecker, RULES } from "../../trees/ud-rules.ts";
import type { Choice, Head, Pass, TreeScores } from "../component.ts";
import { logChanceOf } from "../distribution.ts";
import type { Labels } from "../labels.ts";
import { type Example, hasKnownCell, type Prediction } from "../network.ts";
import { type ConstraintData, constraintData, obeysRules } from "./data.ts";
import { type Offers, openBreaches, searchWithin } from "./search.ts";

type Checker = ReturnType<typeof createChecker>;

/** A sentence's further decodings may have this many pairs of words in all, at order 1 and at order 2. */
const DECODING_BUDGET = { 1: 2e6, 2: 2e5 };
const MAX_DECODINGS = 80;

export const constraints: Head<ConstraintData> = {
  data: constraintData,
  settings: { rules: flag(true) },
  readsStates: false,
  build(_parameters, _inputs, data) {
    const obeyed = RULES.filter(({ name }) => data.rules.includes(name));
    const check = createChecker(obeyed, data);
    return {
      predict(pass) {
        if (obeyed.length === 0 || !obeysRules(pass.options.settings)) return;
        const { tape, batch, predictions } = pass;
        for (let sentence = 0; sentence < predictions.length; sentence++) {
          if (breachesOf(check, batch.examples[sentence], predictions[sentence]).length === 0) continue;
          predictions[sentence] = tape.transient(() => repaired(pass, sentence, check));
        }
      },
    };
  },
};

/** The breaches that the parser is free to mend. */
function breachesOf(check: Checker, example: Example, analysis: Prediction): Breach[] {
  const breaches = check(hasKnownCell(example.upos) ? withGivenTags(analysis, example) : analysis);
  return breaches.length === 0 ? breaches : openBreaches(breaches, example);
}

function withGivenTags({ heads, deprels, upos, feats, lemma }: Prediction, example: Example): Analysis {
  return { heads, deprels, upos: example.upos.map((given, word) => given ?? upos?.[word] ?? null), feats, lemma };
}

/** `byHead` has the scores of a word's labels, with a row for each head. */
function bestLabel(byHead: Matrix, head: number, labels: Labels, banned: readonly string[]): Choice<string> | null {
  const choices = labels.choices(head === 0);
  const first = indexOf(byHead, head, 0);
  let highest = -Infinity;
  let highestLeft = -Infinity;
  let item: string | null = null;
  for (let choice = 0; choice < choices.length; choice++) {
    const score = byHead.values[first + choices[choice]];
    if (score <= highestLeft) continue;
    if (score > highest) highest = score;
    if (banned.includes(labels.names[choices[choice]])) continue;
    highestLeft = score;
    item = labels.names[choices[choice]];
  }
  return item === null ? null : { item, regret: highest - highestLeft };
}

function orNone({ tape }: Pass, decode: TreeScores["decode"]): Offers["decode"] {
  return (weights) => {
    try {
      return tape.transient(() => decode(weights));
    } catch (error) {
      if (error instanceof RootwardError && error.code === "DECODE_NO_TREE") return null;
      throw error;
    }
  };
}

const areSame = <Item>(a: readonly Item[], b: readonly Item[]): boolean => a.every((item, at) => item === b[at]);

function repaired(pass: Pass, sentence: number, check: Checker): Prediction {
  const example = pass.batch.examples[sentence];
  const first = pass.predictions[sentence];
  const scores = pass.treeScoresOf(sentence);
  const { labels } = scores;
  const weights = scores.best();
  const labelTables: Matrix[] = [];
  const labelScores = (dep: number): Matrix => (labelTables[dep] ??= scores.labelScores(dep));

  const offers: Offers = {
    weights,
    bestTree: scores.bestTree,
    maxDecodings: Math.min(MAX_DECODINGS, DECODING_BUDGET[pass.options.order] / weights.size ** 2),
    decode: orNone(pass, scores.decode),
    bestLabel(dep, head, banned) {
      const given = example.deprels[dep - 1];
      if (given === null) return bestLabel(labelScores(dep), head, labels, banned);
      return banned.includes(given) ? null : { item: given, regret: 0 };
    },
    bestTags: (dep, banned) => pass.bestTagsWithout?.(sentence, dep - 1, banned) ?? null,
  };
  function complete(analysis: Prediction): Breach[] {
    pass.lemmatize?.(sentence, analysis);
    return breachesOf(check, example, analysis);
  }
  let found = searchWithin(first, offers, complete);
  if (scores.decodeWidely && offers.maxDecodings >= 1 && complete(found).length > 0) {
    const wider = searchWithin(
      first,
      { ...offers, bestTree: undefined, decode: orNone(pass, scores.decodeWidely) },
      complete,
    );
    if (complete(wider).length < complete(found).length) found = wider;
  }

  // A certificate says that no tree scores more, which a tree that gave way to a rule cannot claim.
  found.certified &&= areSame(found.heads, first.heads) && (!scores.isJoint || areSame(found.deprels, first.deprels));
  if (found.confidence) updateConfidence(found.confidence, found, first, example, scores, labelScores);
  return found;
}

/** Gives each arc that the rules changed its own probabilities. */
function updateConfidence(
  confidence: NonNullable<Prediction["confidence"]>,
  { heads, deprels }: Prediction,
  first: Prediction,
  example: Example,
  scores: TreeScores,
  labelScores: (dep: number) => Matrix,
): void {
  for (let word = 0; word < heads.length; word++) {
    if (heads[word] === first.heads[word] && deprels[word] === first.deprels[word]) continue;
    const { size, values } = scores.marginals();
    confidence.head[word] = values[(word + 1) * size + heads[word]];
    if (example.deprels[word] !== null) continue;
    const own = rowOf(labelScores(word + 1), heads[word]);
    confidence.deprel[word] = Math.exp(logChanceOf(own, [scores.labels.classOf(deprels[word])]));
  }
}
