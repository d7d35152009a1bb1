// Formats 1 and 2 kept a lemmatizer's entries in lists, each line with a form, a tag and a lemma.
import { keyOfLemma } from "../lemmatizer/compounds.ts";
import type { LemmatizerData } from "../lemmatizer/lemmatizer.ts";
import { type Entry, tableOf, treebankTables } from "../lemmatizer/lexicon.ts";

type Lists = Partial<Record<"lexicon" | "homographs" | "listedLemmas" | "edits" | "marks", readonly string[]>>;

export function entryOf(line: string): Entry {
  const first = line.indexOf("\t");
  const last = line.lastIndexOf("\t");
  return { form: line.slice(0, first), tag: line.slice(first + 1, last), lemma: line.slice(last + 1) };
}

const wordIn = (line: string): string => line.slice(0, line.lastIndexOf("\t"));

/** The last line of `lexicon` for a form and tag counted, and the other lines only showed their lemmas to exist. */
export function lemmatizerFrom(lists: Lists, language?: string): LemmatizerData {
  const { lexicon = [], homographs = [], listedLemmas = [], edits = [], marks = [] } = lists;
  const lastOf = new Map(lexicon.map((line) => [wordIn(line), line]));
  const counts = (line: string): boolean => (lastOf.get(wordIn(line)) ?? line) === line;
  const lines = [...new Set([...lexicon, ...homographs])];
  const [entries, witnesses] = [true, false].map((side) => lines.filter((line) => counts(line) === side).map(entryOf));
  const tables = treebankTables(entries, keyOfLemma({ language }), witnesses);
  return {
    ...tables,
    listed: tableOf(listedLemmas.map(entryOf)),
    borrowed: [],
    unlisted: [],
    readsEndings: false,
    edits,
    marks,
    language,
  };
}
