// Edit rules that turn a form into its lemma, after Straka (2018).
import { capitalized } from "../../text/forms/spelling.ts";

const CASINGS = ["lower", "kept", "capital", "upper"] as const;

/** Each end of the lower-cased form is swapped for the lemma's, and what lies between stays. */
export type Rule = [
  casing: (typeof CASINGS)[number],
  formStart: string,
  lemmaStart: string,
  formEnd: string,
  lemmaEnd: string,
];

/** The rule that changes nothing fits every form. */
export const NO_EDIT = JSON.stringify(["kept", "", "", "", ""]);

/** Reads a rule from the name that it has in a list. */
export function parseRule(name: string): Rule {
  const rule = JSON.parse(name);
  if (rule.length === 5 && CASINGS.includes(rule[0]) && rule.every((part: unknown) => typeof part === "string"))
    return rule;
  throw new TypeError(`${name} is no edit rule.`);
}

/** Finding a rule takes time in the product of the two lengths. */
const MAX_EDITED_LENGTH = 100;

/** Returns the lemma, or null if the rule does not fit the form. `lower` is the form in lower case. */
export function applyRule(rule: Rule, form: string, lower = form.toLowerCase()): string | null {
  // Keys spare the iterator that an array pattern would take.
  const { 0: casing, 1: formStart, 2: lemmaStart, 3: formEnd, 4: lemmaEnd } = rule;
  const end = lower.length - formEnd.length;
  if (end < formStart.length || !lower.endsWith(formEnd) || (formStart !== "" && !lower.startsWith(formStart)))
    return null;
  // A few letters, such as İ, grow in lower case, and then positions in the two spellings differ.
  const isAligned = form.length === lower.length;
  if (casing === "kept" && !isAligned) return formStart + lemmaStart + formEnd + lemmaEnd === "" ? form : null;
  const lemma = lemmaStart + (casing === "kept" ? form : lower).slice(formStart.length, end) + lemmaEnd;
  if (lemma === "" || lemma !== lemma.trim()) return null;
  return casing === "capital" ? capitalized(lemma) : casing === "upper" ? lemma.toUpperCase() : lemma;
}

/** The rule that keeps the longest run of letters, and their case. Both words are in lower case. */
export function editBetween(from: string, to: string): Rule | null {
  if (from !== to && Math.max(from.length, to.length) > MAX_EDITED_LENGTH) return null;
  const [i, j, length] = from === to ? [0, 0, from.length] : longestCommonRun(from, to);
  return ["kept", from.slice(0, i), to.slice(0, j), from.slice(i + length), to.slice(j + length)];
}

/** Returns the rule that turns the form into the lemma, capitals included, or null if no rule gives those. */
export function ruleBetween(form: string, lemma: string): Rule | null {
  const from = form.toLowerCase();
  const edit = editBetween(from, lemma.toLowerCase());
  const rules = edit ? CASINGS.map((casing) => edit.with(0, casing) as Rule) : [];
  return rules.find((rule) => applyRule(rule, form, from) === lemma) ?? null;
}

/** Returns where the run starts in each string, and its length. The run never parts a surrogate pair. */
function longestCommonRun(a: string, b: string): [number, number, number] {
  const [left, right] = [[...a], [...b]];
  let [bestI, bestJ, best] = [0, 0, 0];
  for (let i = 0; i + best < left.length; i++) {
    for (let j = 0; j + best < right.length; j++) {
      let length = 0;
      while (i + length < left.length && left[i + length] === right[j + length]) length++;
      if (length > best) [bestI, bestJ, best] = [i, j, length];
    }
  }
  const units = (characters: string[]): number => characters.join("").length;
  return [units(left.slice(0, bestI)), units(right.slice(0, bestJ)), units(left.slice(bestI, bestI + best))];
}
