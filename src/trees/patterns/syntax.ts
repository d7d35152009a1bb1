// A pattern as it was written. Each `at` is a place in its text, for messages.
import { UsageError } from "../../document/errors.ts";
import { parse } from "./semgrex.peggy";

export interface Literal {
  text: string;
  at: number;
}

export type Value = Literal | { source: string; ignoresCase: boolean; at: number };

/** The value is a list in `feats:{Tense:Past}`, and null in `{$}`. */
export interface Test {
  key: Value;
  isNegated: boolean;
  value: Value | Test[] | null;
}

export interface Description {
  kind: "word";
  isNegated: boolean;
  tests: Test[];
  name: Literal | null;
}

export interface Relation {
  kind: "relation";
  at: number;
  symbol: string;
  depth: [least: number, most: number] | null;
  label: Value | null;
  labelName: Literal | null;
  edgeName: Literal | null;
  target: Condition;
}

/** Something that one word may satisfy, in any number of ways. */
export type Condition =
  Description | Relation | { kind: "and" | "or"; parts: Condition[] } | { kind: "not" | "optional"; part: Condition };

export interface Query {
  parts: Condition[];
  uniq: Literal[] | null;
}

/** Makes the error for a fault at a place in the pattern. */
export type Fault = (at: number, problem: string) => UsageError;

/** Parsing and matching recurse once for each bracket. */
const MAX_BRACKETS = 300;
const SHOWN_EACH_SIDE = 60;

export const faultIn =
  (text: string): Fault =>
  (at, problem) => {
    const line = text.replace(/\s/g, " ");
    const before = line.slice(Math.max(0, at - SHOWN_EACH_SIDE), at);
    const shown = `  ${before}${line.slice(at, at + SHOWN_EACH_SIDE)}\n  ${" ".repeat([...before].length)}^`;
    return new UsageError("BAD_PATTERN", `The pattern is wrong at character ${at + 1}:\n${shown}\n${problem}`);
  };

export function parseQuery(text: string): Query {
  const excess = [...text.matchAll(/[([{]/g)].at(MAX_BRACKETS);
  if (excess) throw faultIn(text)(excess.index, `A pattern may open ${MAX_BRACKETS} brackets. Split it into several.`);
  try {
    return parse(text) as Query;
  } catch (error) {
    const { location, message } = error as Error & { location?: { start: { offset: number } } };
    throw location ? faultIn(text)(location.start.offset, message) : error;
  }
}
