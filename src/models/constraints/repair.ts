// The last head. Where an analysis breaks one of UD's rules, it has the parser and the tagger choose again.
import { RootwardError } from "../../document/errors.ts";
import { flag } from "../../document/setting-types.ts";
import { type Floats, type Matrix, rowOf } from "../../nn/matrix.ts";
import { type Breach, createChecker, RULES } from "../../trees/ud-rules.ts";
import type { Choice, Head, Pass } from "../component.ts";
import type { Labels } from "../labels.ts";
import type { Example, Prediction } from "../network.ts";
import { type ConstraintData, constraintData, obeysRules } from "./data.ts";
import { type Offers, openBreaches, searchWithin } from "./search.ts";

type Checker = ReturnType<typeof createChecker>;

/** A sentence's further decodings may have this many pairs of words in all, at order 1 and at order 2. */
const DECODING_BUDGET = { 1: 2e6, 2: 2e5 };
const MAX_DECODINGS = 80;

export const constraints: Head<ConstraintData> = {
  data: constraintData,
  settings: { rules: flag(true) },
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
function breachesOf(
  check: Checker,
  example: Example,
  { heads, deprels, upos: found, feats, lemma }: Prediction,
): Breach[] {
  const upos = example.upos.map((given, word) => given ?? found?.[word] ?? null);
  const breaches = check({ heads, deprels, upos, feats, lemma });
  return breaches.length === 0 ? breaches : openBreaches(breaches, example);
}

function bestLabel(
  scores: Floats,
  labels: Labels,
  fromRoot: boolean,
  banned: readonly string[],
): Choice<string> | null {
  let highest = -Infinity;
  let best = -1;
  for (const label of labels.choices(fromRoot)) {
    highest = Math.max(highest, scores[label]);
    if ((best < 0 || scores[label] > scores[best]) && !banned.includes(labels.names[label])) best = label;
  }
  return best < 0 ? null : { item: labels.names[best], regret: highest - scores[best] };
}

const areSame = <Item>(a: readonly Item[], b: readonly Item[]): boolean => a.every((item, at) => item === b[at]);

function repaired(pass: Pass, sentence: number, check: Checker): Prediction {
  const [example, first, scores] = [
    pass.batch.examples[sentence],
    pass.predictions[sentence],
    pass.treeScoresOf(sentence),
  ];
  const { labels } = scores;
  const weights = scores.best();
  const labelTables: Matrix[] = [];
  function labelScores(dep: number, head: number): Floats {
    labelTables[dep] ??= scores.labelScores(dep);
    return rowOf(labelTables[dep], head);
  }

  const offers: Offers = {
    weights,
    bestTree: scores.bestTree,
    maxDecodings: Math.min(MAX_DECODINGS, DECODING_BUDGET[pass.options.order] / weights.size ** 2),
    decode(allowed) {
      try {
        return pass.tape.transient(() => scores.decode(allowed));
      } catch (error) {
        if (error instanceof RootwardError && error.code === "DECODE_NO_TREE") return null;
        throw error;
      }
    },
    bestLabel(dep, head, banned) {
      const given = example.deprels[dep - 1];
      if (given === null) return bestLabel(labelScores(dep, head), labels, head === 0, banned);
      return banned.includes(given) ? null : { item: given, regret: 0 };
    },
    bestTags: (dep, banned) => pass.bestTagsWithout?.(sentence, dep - 1, banned) ?? null,
  };
  const found = searchWithin(first, offers, (analysis) => {
    pass.lemmatize?.(sentence, analysis);
    return breachesOf(check, example, analysis);
  });

  // A certificate says that no tree scores more, which a tree that gave way to a rule cannot claim.
  found.certified &&= areSame(found.heads, first.heads) && (!scores.isJoint || areSame(found.deprels, first.deprels));
  const { confidence } = found;
  for (const [word, head] of found.heads.entries()) {
    if (!confidence || (head === first.heads[word] && found.deprels[word] === first.deprels[word])) continue;
    confidence.head[word] = scores.marginals().values[(word + 1) * weights.size + head];
    if (example.deprels[word] !== null) continue;
    const own = labelScores(word + 1, head);
    const chosen = own[labels.classOf(found.deprels[word])];
    confidence.deprel[word] = 1 / Array.from(own).reduce((sum, score) => sum + Math.exp(score - chosen), 0);
  }
  return found;
}
