import { memoized } from "../document/strings.ts";
import { splitAt } from "./split.ts";

/** Wraps a function of a FEATS cell so that it runs once for each, since a treebank repeats a few hundred cells. */
export const onceForEachCell = <Result>(compute: (cell: string) => Result): ((cell: string) => Result) =>
  memoized(compute, 10_000, 200);

const sharedFeats = onceForEachCell(featsIn);

/**
 * Reads a FEATS cell, keeping its order. A cell that is not a list of distinct `Name=Value` pairs, such as CoNLL-X's
 * `m|sg|3`, is kept whole as one name with an empty value, so that `formatFeats` always gives the cell back.
 */
export const parseFeats = (text: string): Record<string, string> => (text === "_" ? {} : { ...sharedFeats(text) });

function featsIn(text: string): Record<string, string> {
  const feats: Record<string, string> = {};
  for (const pair of splitAt(text, "|")) {
    const equals = pair.indexOf("=");
    const name = pair.slice(0, equals);
    if (equals < 1 || equals === pair.length - 1 || !canAppend(feats, name)) return { [text]: "" };
    feats[name] = pair.slice(equals + 1);
  }
  return feats;
}

/** An object moves numeric keys to the front, and assigning to `__proto__` adds no key at all. */
function canAppend(feats: Record<string, string>, name: string): boolean {
  return !Object.hasOwn(feats, name) && name !== "__proto__" && (name[0] < "0" || name[0] > "9");
}

export function formatFeats(feats: Readonly<Record<string, string>>): string {
  let text = "";
  for (const name of Object.keys(feats)) {
    const pair = feats[name] === "" ? name : `${name}=${feats[name]}`;
    text = text === "" ? pair : `${text}|${pair}`;
  }
  return text || "_";
}
