// What parts words in raw text: Unicode's white space, control characters and byte-order marks, along with any run of
// invisible characters that stands alone between those.
const SPACE = String.raw`\s\p{Cc}`;
const INVISIBLE = String.raw`\p{Default_Ignorable_Code_Point}`;

export const NON_SPACE_RUN: RegExp = RegExp(
  `(?<![^${SPACE}])[^${SPACE}\\P{Default_Ignorable_Code_Point}]*[^${SPACE}${INVISIBLE}][^${SPACE}]*`,
  "gu",
);

const VISIBLE = RegExp(`[^${SPACE}${INVISIBLE}]`, "u");
/** Where the first visible character is, or −1. */
export const firstWordIn = (text: string): number => text.search(VISIBLE);

const ONE_SPACE = RegExp(`[${SPACE}]`, "u");
export const isSpace = (character: string): boolean => ONE_SPACE.test(character);

const SPACES = RegExp(`[${SPACE}]+`, "gu");
export const withPlainSpaces = (text: string): string => text.replace(SPACES, " ");
