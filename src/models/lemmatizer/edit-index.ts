// The speller's edits, arranged so that a word meets only those that fit its tag and its ending.
import { hashOf } from "../../text/forms/hashed.ts";
import { byObject } from "../../text/forms/memo.ts";
import { parseRule, type Rule } from "./edits.ts";

/** In place of an edit, this lets a word be cut back to any known lemma that it begins with. */
export const ANY_CUT = "cut";

interface Edit {
  readonly rule: Rule;
  /** This hash stands for the edit in features. */
  readonly id: number;
  /** Where two edits give a word the same lemma, the one with the lower rank counts. */
  readonly rank: number;
}

/** A node of a trie of endings, which are read backwards. It has the edits that remove exactly its ending. */
interface Ending {
  readonly edits: Edit[];
  /** The first unit that each edit removes from the start of a word, or −1. Most edits are ruled out by this alone. */
  readonly openings: number[];
  readonly longer: Map<number, Ending>;
}

export interface EditIndex {
  readonly byTag: ReadonlyMap<string, Ending>;
  readonly tagsWithCuts: ReadonlySet<string>;
}

/** Edits that undouble a letter count as one, whatever the letter. */
function idOf([, formStart, lemmaStart, formEnd, lemmaEnd]: Rule): number {
  const undoubles = lemmaEnd !== "" && formEnd.startsWith(lemmaEnd[0].repeat(2));
  const ends = undoubles ? ["=", formEnd.slice(2), lemmaEnd.slice(1)] : [formEnd, lemmaEnd];
  return hashOf([formStart, lemmaStart, ...ends].join("\t"));
}

function endingAt<Key>(endings: Map<Key, Ending>, key: Key): Ending {
  if (!endings.has(key)) endings.set(key, { edits: [], openings: [], longer: new Map() });
  return endings.get(key) as Ending;
}

/**
 * Each of `lines` is a tag, a tab, and either ANY_CUT or a rule that keeps the word's capitals. A network is built
 * several times as it loads, so each list keeps its index.
 */
export const indexEdits = byObject((lines: readonly string[]): EditIndex => {
  const index = { byTag: new Map<string, Ending>(), tagsWithCuts: new Set<string>() };
  for (const [place, line] of lines.entries()) {
    const [tag, name] = line.split("\t");
    if (name === ANY_CUT) {
      index.tagsWithCuts.add(tag);
      continue;
    }
    const rule = parseRule(name);
    const [, formStart, , formEnd] = rule;
    let ending = endingAt(index.byTag, tag);
    for (let at = formEnd.length - 1; at >= 0; at--) ending = endingAt(ending.longer, formEnd.charCodeAt(at));
    ending.edits.push({ rule, id: idOf(rule), rank: formEnd === "" ? place - lines.length : place });
    ending.openings.push(formStart === "" ? -1 : formStart.charCodeAt(0));
  }
  return index;
});

/** The edits of a tag that remove an ending of the word and may fit its start, in order of rank. */
export function editsEnding({ byTag }: EditIndex, tag: string, word: string): Edit[] {
  const found: Edit[] = [];
  const opening = word.charCodeAt(0);
  for (
    let at = word.length, ending = byTag.get(tag);
    ending;
    ending = at > 0 ? ending.longer.get(word.charCodeAt(--at)) : undefined
  ) {
    const { edits, openings } = ending;
    for (let next = 0; next < openings.length; next++) {
      if (openings[next] >= 0 && openings[next] !== opening) continue;
      const edit = edits[next];
      let place = found.push(edit) - 1;
      for (; place > 0 && found[place - 1].rank > edit.rank; place--) found[place] = found[place - 1];
      found[place] = edit;
    }
  }
  return found;
}
