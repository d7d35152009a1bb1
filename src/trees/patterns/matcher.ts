// Turns the conditions of a pattern into a backtracking search.
import type { Word } from "../../document/sentence.ts";
import type { Edge, Graph } from "../graph.ts";
import { valueTest, wordTest } from "./attributes.ts";
import { RELATIONS } from "./relations.ts";
import type { Condition, Description, Fault, Literal, Relation } from "./syntax.ts";

/** The search of one sentence, with what it has settled on so far. */
export interface Search {
  words: readonly Word[];
  graph(): Graph;
  bound: Map<string, Word | Edge | string>;
  /** The word of each description that has been passed, with a name or without. */
  trail: Word[];
  /** Counts steps, and throws past the limit. */
  spend(steps: number): void;
}

/** Calls `then` once for each way in which the word satisfies a condition. Either returns true to stop the search. */
export type Matcher = (search: Search, word: Word, then: () => boolean) => boolean;

export type NameKind = "word" | "edge" | "label";

/** What compiling has learnt so far. Names are in the order in which the pattern gives them. */
export interface Scope {
  names: Map<string, NameKind>;
  isNegated: boolean;
  fault: Fault;
}

export function matcherOf(condition: Condition, scope: Scope): Matcher {
  switch (condition.kind) {
    case "word":
      return wordMatcher(condition, scope);
    case "relation":
      return relationMatcher(condition, scope);
    case "and":
      return condition.parts.map((part) => matcherOf(part, scope)).reduceRight((rest, first) => both(first, rest));
    case "or": {
      const parts = condition.parts.map((part) => matcherOf(part, scope));
      return (search, word, then) => parts.some((part) => part(search, word, then));
    }
    case "not": {
      const part = matcherOf(condition.part, { ...scope, isNegated: true });
      return (search, word, then) => !part(search, word, () => true) && then();
    }
    case "optional":
      return optional(matcherOf(condition.part, scope));
  }
}

export const both =
  (first: Matcher, second: Matcher): Matcher =>
  (search, word, then) =>
    first(search, word, () => second(search, word, then));

/** As in CoreNLP, an optional relation takes only its first match, and so never multiplies the matches. */
const optional =
  (part: Matcher): Matcher =>
  (search, word, then) => {
    let stops = false;
    const isPresent = part(search, word, () => {
      stops = then();
      return true;
    });
    return isPresent ? stops : then();
  };

function declare(name: Literal | null, kind: NameKind, { names, isNegated, fault }: Scope): void {
  if (name === null) return;
  const earlier = names.get(name.text);
  if (earlier === undefined && isNegated) {
    throw fault(name.at, `"${name.text}" would name something that "!" says is absent. Leave out the name.`);
  }
  if (earlier !== undefined && earlier !== kind) {
    throw fault(name.at, `"${name.text}" is already the name of the ${earlier} before it. Choose another.`);
  }
  names.set(name.text, kind);
}

/** Binds the name to the value while `then` runs. A name that is already bound matches only the same value. */
function binding({ bound }: Search, name: Literal | null, value: Word | Edge | string, then: () => boolean): boolean {
  if (name === null) return then();
  if (bound.has(name.text)) return bound.get(name.text) === value && then();
  bound.set(name.text, value);
  const stops = then();
  bound.delete(name.text);
  return stops;
}

function wordMatcher({ tests, isNegated, name }: Description, scope: Scope): Matcher {
  const fitting = tests.map((test) => wordTest(test, scope.fault));
  declare(name, "word", scope);
  return (search, word, then) => {
    let passed = 0;
    while (passed < fitting.length && fitting[passed](word)) passed++;
    if ((passed === fitting.length) === isNegated) return false;
    search.spend(1);
    search.trail.push(word);
    const stops = binding(search, name, word, then);
    search.trail.pop();
    return stops;
  };
}

function checkRelation({ at, symbol, depth, label, labelName, edgeName }: Relation, fault: Fault): void {
  const { edges } = RELATIONS[symbol];
  const labelled = label ?? labelName ?? edgeName;
  if (edges === "none" && labelled) {
    const remedy = "Put a word in braces here. To ask for its label, write {deprel:obj}.";
    throw fault(labelled.at, `"${symbol}" follows no edge, so it has no label. ${remedy}`);
  }
  if (edges === "several" && edgeName) {
    throw fault(edgeName.at, `"${symbol}" follows several edges. Name the last one's label with ~${edgeName.text}.`);
  }
  if (depth && edges !== "several") throw fault(at, "Only >> and << take a depth. Leave out the number.");
  if (depth && depth[0] > depth[1]) throw fault(at, "The lesser depth comes first, as in 1,3>>.");
}

function relationMatcher(relation: Relation, scope: Scope): Matcher {
  checkRelation(relation, scope.fault);
  const { symbol, label, labelName, edgeName } = relation;
  const depth = relation.depth ?? [1, Number.POSITIVE_INFINITY];
  const labelFits = label ? valueTest(label, scope.fault) : () => true;
  declare(labelName, "label", scope);
  declare(edgeName, "edge", scope);
  const target = matcherOf(relation.target, scope);
  return (search, word, then) => {
    const steps = RELATIONS[symbol].steps(search.graph(), word.id, depth);
    search.spend(steps.length);
    // A graph may have several edges to one word. They make one match, unless a name tells them apart.
    const reached = search.graph().isTree || labelName || edgeName ? null : new Set<number>();
    return steps.some(([id, edge]) => {
      if (!labelFits(edge?.label) || reached?.has(id)) return false;
      reached?.add(id);
      const onwards = (): boolean => target(search, search.words[id - 1], then);
      return edge ? binding(search, labelName, edge.label, () => binding(search, edgeName, edge, onwards)) : onwards();
    });
  };
}
