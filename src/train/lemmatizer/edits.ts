// The edits that the speller may try on a word of each tag.
import { ANY_CUT } from "../../models/lemmatizer/edit-index.ts";
import { editBetween, type Rule } from "../../models/lemmatizer/edits.ts";
import type { Entry } from "../../models/lemmatizer/lexicon.ts";
import { frequent } from "../../text/forms/vocabulary.ts";

const MAX_EDITS = 5000;
const MIN_CUT_SHARE = 0.015;

/** An edit that undoubles a letter takes in both, so that it fits no word with one. */
function editOf(from: string, to: string): Rule | null {
  const edit = editBetween(from, to);
  if (!edit) return null;
  const [casing, formStart, lemmaStart, formEnd, lemmaEnd] = edit;
  const letter = formEnd.charAt(0);
  const isDoubled = letter !== "" && from.length - formEnd.length > formStart.length && from.endsWith(letter + formEnd);
  return isDoubled ? [casing, formStart, lemmaStart, letter + formEnd, letter + lemmaEnd] : edit;
}

/**
 * Collects the edits that at least `minWords` different words show, for each tag that they are seen with. It adds cuts
 * where those edits leave out many words. The entries are in lower case.
 */
export function collectEdits(entries: readonly Entry[], minWords: number): string[] {
  const byTag = new Map<string, Map<string, Rule>>();
  for (const { form, tag, lemma } of entries) {
    // The comma of a number goes with its spelling, wherever it stands, and a mark does not inflect.
    const edit = form === lemma || /\d,\d|^[\p{P}\p{S}]+$/u.test(form) ? null : editOf(form, lemma);
    if (edit) byTag.set(tag, (byTag.get(tag) ?? new Map()).set(`${form}\t${lemma}`, edit));
  }
  const distinct = new Map([...byTag.values()].flatMap((edits) => [...edits]));
  // Endings that change their stems are so many that each is rare, so one word counts as two for such an edit.
  const changesStem = ([, formStart, lemmaStart, , lemmaEnd]: Rule): boolean =>
    formStart + lemmaStart === "" && lemmaEnd !== "";
  const all = [...distinct.values()].flatMap((edit) => Array(changesStem(edit) ? 2 : 1).fill(JSON.stringify(edit)));
  const common = new Set(frequent(all, minWords).slice(0, MAX_EDITS));
  return [...byTag].flatMap(([tag, byPair]) => {
    const edits = [...byPair.values()];
    const names = new Set(edits.map((edit) => JSON.stringify(edit)).filter((name) => common.has(name)));
    const isCut = ([, formStart, lemmaStart, , lemmaEnd]: Rule): boolean => formStart + lemmaStart + lemmaEnd === "";
    const leftOut = edits.filter((edit) => isCut(edit) && !names.has(JSON.stringify(edit))).length;
    if (leftOut >= Math.max(2, MIN_CUT_SHARE * edits.length)) names.add(ANY_CUT);
    return Array.from(names, (name) => `${tag}\t${name}`);
  });
}
