// Tokens such as inline code, which are parsed as names whatever they spell.
import type { Example, Prediction } from "../models/network.ts";
import { STAND_IN_NAME } from "../text/fixed-tokens.ts";

/** This entry in MISC marks a token as a name, so that it is a name in any later parse too. */
export const VERBATIM = "Verbatim=Yes";

/** Each name has its place among the words of its sentence, from 0, and its form. */
export type Names = [word: number, form: string][];

export function withNamesHidden(example: Example, names: Names): Example {
  if (names.length === 0) return example;
  const [forms, upos] = [[...example.forms], [...example.upos]];
  for (const [word] of names) [forms[word], upos[word]] = [STAND_IN_NAME, upos[word] ?? "PROPN"];
  return { ...example, forms, upos };
}

/** A name is its own lemma. Its stand-in looks like a person's name, so it is taken out of the entities. */
export function restoreNames(prediction: Prediction, names: Names): void {
  for (const [word, form] of names) {
    if (prediction.lemma) prediction.lemma[word] = form;
    prediction.entities &&= prediction.entities.filter(({ first, end }) => word < first || word >= end);
  }
}
