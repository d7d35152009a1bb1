// Named entities, which are tags in MISC. An entity spans words, so its tags are written anew when those words change.
import type { Sentence, Word } from "../../src/document/sentence.ts";
import { entitySpansIn, entityTagOf, isEntityEntry } from "../../src/trees/entities.ts";

/** This reads CoNLL-U as text. `NER=O` counts too, since it says that someone has looked for entities. */
export const hasEntityTags = (conllu: string): boolean => /[\t|](?:NER|ner)=/.test(conllu);

export const entityEntryOf = ({ misc }: Word): string | undefined => misc.find(isEntityEntry);

/** Each word gets the entry of MISC that has its index, or loses its own if there is none. */
export function withEntityEntries(sentence: Sentence, entries: readonly (string | undefined)[]): Sentence {
  const words = sentence.words.map((word, at) => {
    if (entries[at] === entityEntryOf(word)) return word;
    return { ...word, misc: word.misc.filter((entry) => !isEntityEntry(entry)).concat(entries[at] ?? []) };
  });
  return { ...sentence, words };
}

/** Gives the entries for an entity of `length` words, with the key and the scheme of tags that its last word had. */
function entriesLike(last: Word, length: number): string[] {
  const [entry, [prefix]] = [entityEntryOf(last) as string, entityTagOf(last)];
  // BIOES and BILOU have prefixes of their own for an entity's only word and for its last.
  const [only, final] = ["SE", "UL"].find((pair) => pair.includes(prefix)) ?? "BI";
  const prefixes = length === 1 ? only : `B${"I".repeat(length - 2)}${final}`;
  return [...prefixes].map((own) => entry.replace(/=./, `=${own}`));
}

/**
 * Each entity of `before` comes to reach from the first to the last of the words that its own have become. `newIds`
 * names those for each old word. A word that was joined from two entities belongs to the first.
 */
export function withEntitiesMoved(
  before: Sentence,
  after: Sentence,
  newIds: (id: number) => number | number[] | null,
): Sentence {
  const entries = after.words.map(entityEntryOf);
  let last = 0;
  for (const { first, end } of entitySpansIn(before)) {
    const words = before.words.slice(first, end);
    const ids = words.flatMap(({ id }) => newIds(id) ?? []).filter((id) => id > last);
    if (ids.length === 0) continue;
    last = Math.max(...ids);
    const length = last - ids[0] + 1;
    entries.splice(ids[0] - 1, length, ...entriesLike(before.words[end - 1], length));
  }
  return withEntityEntries(after, entries);
}
