// The flags that name lists: abbreviations, patterns and lemmas. The last two take every word up to the next flag, so
// the input files that follow them are handed back here.
import { existsSync } from "node:fs";
import type { ParseOptions } from "../entries/index.ts";
import { isLexiconFile, readAbbreviationFile, readLexiconFiles } from "../node/read-files.ts";

export interface ListFlags {
  abbreviations?: string;
  protect?: string[];
  lexicon?: string[];
}

export interface Lists {
  /** The operands, and the input files that a flag took. */
  files: string[];
  /** The files that the lists were read from. */
  read: string[];
  lists: Pick<ParseOptions, "abbreviations" | "lexicon"> & { protect?: string[] };
}

export async function readLists(
  operands: readonly string[],
  { abbreviations: file, protect = [], lexicon = [], encoding }: ListFlags & { encoding?: string },
): Promise<Lists> {
  const isPattern = (word: string, place: number): boolean => place === 0 || !(word === "-" || existsSync(word));
  const patterns = protect.slice(0, protect.findLastIndex(isPattern) + 1);
  const lexicons = lexicon.slice(0, 1);
  while (lexicons.length < lexicon.length && (await isLexiconFile(lexicon[lexicons.length], { encoding })))
    lexicons.push(lexicon[lexicons.length]);
  return {
    files: [...operands, ...protect.slice(patterns.length), ...lexicon.slice(lexicons.length)],
    read: [...(file === undefined ? [] : [file]), ...lexicons],
    lists: {
      ...(file !== undefined && { abbreviations: await readAbbreviationFile(file, { encoding }) }),
      ...(patterns.length > 0 && { protect: patterns }),
      ...(lexicons.length > 0 && { lexicon: await readLexiconFiles(lexicons, { encoding }) }),
    },
  };
}

/** The flags that are options as they stand. */
export function withoutListFlags<Flags extends ListFlags>(flags: Flags): Omit<Flags, keyof ListFlags> {
  const { abbreviations: _file, protect: _patterns, lexicon: _files, ...others } = flags;
  return others;
}
