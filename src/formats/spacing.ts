// The MISC entries from which raw text can be restored exactly. All but `OriginalForm` are UDPipe's.
import { opensParagraph } from "../document/comments.ts";
import { NO_SPACE_AFTER, surfaceTokens } from "../document/metadata.ts";
import { withPlainSpaces } from "../document/white-space.ts";
import type { Writer } from "./writer.ts";

const SHORT_ESCAPES: Readonly<Record<string, string>> = {
  " ": "s",
  "\t": "t",
  "\r": "r",
  "\n": "n",
  "|": "p",
  "\\": "\\",
};
const CHARACTER_OF = new Map(Object.entries(SHORT_ESCAPES).map(([character, letter]) => [letter, character]));

const escaped = (text: string): string =>
  text.replace(/[^!-[\]-{}~]/g, (unit) => {
    const code = unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    return `\\${SHORT_ESCAPES[unit] ?? `u${code}`}`;
  });

function entryValue(misc: readonly string[], name: string): string | undefined {
  return misc
    .find((entry) => entry.startsWith(`${name}=`))
    ?.slice(name.length + 1)
    .replace(/\\(?:u([\da-fA-F]{4})|([strnp\\]))/g, (_all, code?: string, letter = "") =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (CHARACTER_OF.get(letter) ?? ""),
    );
}

export interface Spacing {
  before: string;
  after: string;
  /** The token as the text spells it, before its spaces and Unicode are normalised. */
  spelling: string;
}

/** The entries for a token. A single space after it needs none, except at the end, where a line break is implied. */
export function spacingEntries(form: string, { before, after, spelling }: Spacing, endsDocument: boolean): string[] {
  const entries: string[] = [];
  if (spelling !== form) entries.push(`OriginalForm=${escaped(spelling)}`);
  if (after === "") entries.push(NO_SPACE_AFTER);
  else if (after !== " " || endsDocument) entries.push(`SpacesAfter=${escaped(after)}`);
  if (before !== "") entries.push(`SpacesBefore=${escaped(before)}`);
  return entries;
}

/** Writes sentences as running text. Where nothing is recorded, a blank line comes before each paragraph. */
export function textWriter(): Writer {
  /** What follows the latest token, unless its white space is recorded and so already written. */
  let implied: "" | " " | null = null;
  return {
    write(sentence) {
      let text = "";
      if (implied !== null && opensParagraph(sentence)) [text, implied] = ["\n\n", null];
      for (const { form, misc } of surfaceTokens(sentence)) {
        const after = entryValue(misc, "SpacesAfter");
        const spelling = entryValue(misc, "OriginalForm") ?? entryValue(misc, "SpacesInToken");
        // A word that has been corrected since is written as it now stands.
        const isCurrent = spelling !== undefined && lettersOf(spelling) === lettersOf(form);
        text +=
          (implied ?? "") + (entryValue(misc, "SpacesBefore") ?? "") + (isCurrent ? spelling : form) + (after ?? "");
        implied = after !== undefined ? null : misc.includes(NO_SPACE_AFTER) ? "" : " ";
      }
      return text;
    },
    end: () => (implied === " " ? ["\n"] : []),
  };
}

const lettersOf = (text: string): string => formOf(text).replaceAll(" ", "");

/** A token's spelling as the FORM column allows it: in NFC, and with plain spaces. */
export const formOf = (spelling: string): string =>
  /^[!-~]*$/.test(spelling) ? spelling : withPlainSpaces(spelling).toWellFormed().normalize("NFC");
