// Words in raw text are separated by Unicode's white space, control characters and byte-order marks, and by any run of
// invisible characters that stands alone between those.
const SPACE = String.raw`\s\p{Cc}`;
const INVISIBLE = String.raw`\p{Default_Ignorable_Code_Point}`;

const VISIBLE = RegExp(`[^${SPACE}${INVISIBLE}]`, "u");
/** Returns the index of the first visible character, or −1. */
export const firstWordIn = (text: string): number => text.search(VISIBLE);

const ONE_SPACE = RegExp(`[${SPACE}]`, "u");
export const isSpace = (character: string): boolean => ONE_SPACE.test(character);

const SPACES = RegExp(`[${SPACE}]+`, "gu");
export const withPlainSpaces = (text: string): string => text.replace(SPACES, " ");

/** Finds the visible runs between white space, and returns their bounds as start, end, start, end and so on. */
export function runsIn(text: string): number[] {
  const bounds: number[] = [];
  for (let at = 0, start = 0, isVisible = false; at <= text.length; at++) {
    const unit = at < text.length ? text.charCodeAt(at) : 0;
    if (unit > 0x20 && unit < 0x7f) isVisible = true;
    else if (unit <= 0x20 || isSpace(text[at])) {
      if (at > start && (isVisible || VISIBLE.test(text.slice(start, at)))) bounds.push(start, at);
      start = at + 1;
      isVisible = false;
    }
  }
  return bounds;
}
