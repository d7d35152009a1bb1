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

/** A unit that is `unsure` is invisible, or is half of a character that may be. */
const Unit = { unseen: 0, space: 1, visible: 2, unsure: 3 } as const;
/** Each UTF-16 unit is classed when it first comes, since a pattern with Unicode's properties is slow. */
const units = new Uint8Array(0x10000);

function classify(unit: number): number {
  const character = String.fromCharCode(unit);
  const isVisible = character.isWellFormed() && VISIBLE.test(character);
  units[unit] = isSpace(character) ? Unit.space : isVisible ? Unit.visible : Unit.unsure;
  return units[unit];
}

/** Finds the visible runs between white space, and returns their bounds as start, end, start, end and so on. */
export function runsIn(text: string): number[] {
  const bounds: number[] = [];
  for (let at = 0, start = 0, isVisible = false; at <= text.length; at++) {
    const unit = at < text.length ? text.charCodeAt(at) : 0;
    const kind = units[unit] || classify(unit);
    if (kind === Unit.visible) isVisible = true;
    else if (kind === Unit.space) {
      if (at > start && (isVisible || VISIBLE.test(text.slice(start, at)))) bounds.push(start, at);
      start = at + 1;
      isVisible = false;
    }
  }
  return bounds;
}
