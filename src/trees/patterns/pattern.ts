// Semgrex patterns (Chambers et al. 2007), as CoreNLP 4.5 documents them.
import { RootwardError, UsageError } from "../../document/errors.ts";
import { locate } from "../../document/locate.ts";
import { count } from "../../document/messages.ts";
import type { Sentence, Word } from "../../document/sentence.ts";
import { enhancedEdges } from "../enhanced/edges.ts";
import { basicGraph, type Graph, givenEdges, graphOf } from "../graph.ts";
import { wordsOf } from "../walks.ts";
import { both, type Matcher, matcherOf, type Scope, type Search } from "./matcher.ts";
import { faultIn, parseQuery } from "./syntax.ts";

export interface Match<W extends Word = Word> {
  /** The word that the pattern begins with. */
  word: W;
  /** The named words. One that is optional, or in an alternative that was not taken, is left out. */
  words: Record<string, W>;
  /** The labels of the named relations. */
  relations: Record<string, string>;
  /** Every word of the match, named or not, in the sentence's order. */
  matched: W[];
}

export interface MatchOptions {
  /** Follow the enhanced graph: the sentence's own if it has one, or else the one that `enhance` would give it. */
  enhanced?: boolean;
}

export interface Pattern {
  /** The names in the pattern, in its order. */
  readonly wordNames: readonly string[];
  readonly relationNames: readonly string[];
  /** The names after `:: uniq`, or null if the pattern does not end so. */
  readonly uniq: readonly string[] | null;
  /** Every way in which the pattern fits the sentence, in the order of the words that it begins with. */
  matches<W extends Word>(sentence: Sentence<W>, options?: MatchOptions): Match<W>[];
}

/** The most steps and matches that the search of one sentence may have. */
const MAX_STEPS = 5_000_000;
const MAX_MATCHES = 100_000;

function tooLarge(sentence: Sentence, limit: string): RootwardError {
  const remedy = "Describe its words more closely, or use fewer of the relations .. -- >> and <<.";
  return new RootwardError(
    "SEARCH_TOO_LARGE",
    `${locate(sentence)}: the pattern passed the limit of ${limit}. ${remedy}`,
  );
}

function searchOf(sentence: Sentence, enhanced: boolean): Search {
  const words = wordsOf(sentence);
  let graph: Graph | undefined;
  let spent = 0;
  return {
    words,
    bound: new Map(),
    trail: [],
    // Most sentences fail at the pattern's first word, and never need their graph.
    graph() {
      graph ??= enhanced ? graphOf(sentence, givenEdges(sentence) ?? enhancedEdges(sentence)) : basicGraph(sentence);
      return graph;
    },
    spend(steps) {
      spent += steps;
      if (spent > MAX_STEPS) throw tooLarge(sentence, `${count(MAX_STEPS, "step")} in one sentence`);
    },
  };
}

function matchOf({ bound, trail }: Search): Match {
  const matched = [...new Set(trail)].sort((a, b) => a.id - b.id);
  const match: Match = { word: trail[0], words: {}, relations: {}, matched };
  for (const [name, value] of bound) {
    if (typeof value === "string") match.relations[name] = value;
    else if ("form" in value) match.words[name] = value;
    else match.relations[name] = value.label;
  }
  return match;
}

/** A part after ":" may begin at any word. */
const anywhere =
  (part: Matcher): Matcher =>
  (search, _word, then) => {
    search.spend(search.words.length);
    return search.words.some((word) => part(search, word, then));
  };

/** Matches that `uniq` takes for the same have the same key. */
export const uniqKey = (names: readonly string[], { words, relations }: Match): string =>
  names.map((name) => words[name]?.form ?? relations[name] ?? "").join("\t");

/** Reads a Semgrex pattern, such as `{upos:VERB}=verb >obj {}=object`. A wrong one throws `BAD_PATTERN`. */
export function compilePattern(text: string): Pattern {
  if (typeof text !== "string") throw new UsageError("BAD_PATTERN", 'Give the pattern as a string, such as "{}".');
  const query = parseQuery(text);
  const scope: Scope = { names: new Map(), isNegated: false, fault: faultIn(text) };
  const [first, ...others] = query.parts.map((part) => matcherOf(part, scope));
  const matcher = others.map(anywhere).reduce(both, first);
  const unknown = query.uniq?.find((name) => !scope.names.has(name.text));
  if (unknown) throw scope.fault(unknown.at, `Nothing has this name. Give it to a word, as in {}=${unknown.text}.`);
  const uniq = query.uniq?.map((name) => name.text) ?? null;
  const names = [...scope.names.keys()];

  return {
    wordNames: names.filter((name) => scope.names.get(name) === "word"),
    relationNames: names.filter((name) => scope.names.get(name) !== "word"),
    uniq,
    matches<W extends Word>(sentence: Sentence<W>, { enhanced = false }: MatchOptions = {}) {
      const search = searchOf(sentence, enhanced);
      const found = new Map<string | number, Match>();
      function keep(): boolean {
        const match = matchOf(search);
        const key = uniq ? uniqKey(uniq, match) : found.size;
        if (!found.has(key)) found.set(key, match);
        if (found.size > MAX_MATCHES) throw tooLarge(sentence, `${count(MAX_MATCHES, "result")} in one sentence`);
        return false;
      }
      for (const word of search.words) matcher(search, word, keep);
      return [...found.values()] as Match<W>[];
    },
  };
}
