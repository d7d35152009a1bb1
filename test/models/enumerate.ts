// A model's distribution over labelled trees, by listing them all. Only the raw scores come from the model.
import { createArcModel, labelsByDependent, scoresOfSentence } from "../../src/models/biaffine/arc-model.ts";
import { batchOf } from "../../src/models/encoder/batch.ts";
import { createEncoder } from "../../src/models/encoder/encoder.ts";
import { createPartScorer, scoreTriples } from "../../src/models/second-order/part-scorer.ts";
import { rowOf } from "../../src/nn/matrix.ts";
import { within } from "../../src/nn/parameters.ts";
import { allTrees } from "../decode/enumerate.ts";

export const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
export const bestOf = (items, score) => items.reduce((best, item) => (score(item) > score(best) ? item : best));

/** Hands `work` the tape, the parser's states and the batch of one sentence. */
function withStates({ definition, weights, onTape }, example, work) {
  return onTape((tape) => {
    const batch = batchOf([example], definition.settings);
    const encoder = createEncoder(weights, definition);
    return work(tape, encoder.branch("parser").encode(tape, encoder.encode(tape, batch), batch), batch);
  });
}

/** `arc(head, dep)`, and `label(head, dep)` by name. Labels that are modelled apart come as log probabilities. */
export function firstOrderScores(model, example) {
  const { settings, parser } = model.definition;
  const names = parser.deprels;
  return withStates(model, example, (tape, states, batch) => {
    const scores = createArcModel(model.weights, settings, states.value.cols, names.length)(tape, states, batch);
    const { size, arcs } = scoresOfSentence(scores, 0);
    const tableOf = labelsByDependent(scores, 0);
    const labels = Array.from(arcs, (_, arc) => {
      const row = Array.from(rowOf(tableOf(Math.floor(arc / size)), arc % size));
      const shift = settings.labels.joint ? 0 : Math.log(sum(row, Math.exp));
      return Object.fromEntries(names.map((name, label) => [name, row[label] - shift]));
    });
    return { size, arc: (head, dep) => arcs[dep * size + head], label: (head, dep) => labels[dep * size + head] };
  });
}

/** `sibling` and `grandparent`, as `secondOrderScore` takes them. */
export function partScores(model, example) {
  const size = example.forms.length + 1;
  const triples = Int32Array.from({ length: size * size * (size + 1) }, (_, index) => index);
  const [h, m, r] = [1, size, size * size].map((stride, role) =>
    triples.map((index) => (role === 2 ? index / stride : (index / stride) % size)),
  );
  const [siblings, grandparents] = withStates(model, example, (tape, states, batch) =>
    ["siblings", "grandparents"].map((type) => {
      const { parts } = model.definition.settings;
      const options = { inputs: states.value.cols, size: parts.size, dropout: 0, closes: type === "siblings" };
      const tables = createPartScorer(within(model.weights, type), options)(tape, states, batch);
      const { values } = scoreTriples(tables, 0, { h, m, r }, Array.from(triples));
      return (h, m, r) => values[h + size * (m + size * r)];
    }),
  );
  return {
    sibling: (head, inner, outer) => siblings(head, inner ?? head, outer ?? size),
    grandparent: (grandparent, head, dep) => grandparents(head, dep, grandparent),
  };
}

/** Whether a tree, with −1 for node 0, has the given heads, and its root where the given labels allow it. */
export const agrees = (tree, { heads, deprels }) =>
  heads.every(
    (head, word) =>
      (head === null || head === tree[word + 1]) &&
      (deprels[word] === null || (deprels[word] === "root") === (tree[word + 1] === 0)),
  );

export const treesOf = (size) => allTrees({ size, values: new Float64Array(size * size) });

/** Each tree that agrees with `given`, with the sum of exp(score) over all its labellings that do. */
export function weightedTrees({ size, arc, label }, given) {
  return treesOf(size)
    .filter((tree) => agrees(tree, given))
    .map((tree) => {
      let labellings = [0];
      for (let dep = 1; dep < size; dep++) {
        const [scores, deprel] = [label(tree[dep], dep), given.deprels[dep - 1]];
        const choices = deprel === null ? Object.values(scores) : [scores[deprel]];
        labellings = labellings.flatMap((sofar) => choices.map((score) => sofar + score + arc(tree[dep], dep)));
      }
      return { tree, weight: sum(labellings, Math.exp) };
    });
}

export const totalWeight = (trees) => sum(trees, ({ weight }) => weight);

/** The probability that each word has its head in `tree`. */
export const headChances = (trees, tree) =>
  tree
    .slice(1)
    .map((head, word) => totalWeight(trees.filter((own) => own.tree[word + 1] === head)) / totalWeight(trees));
