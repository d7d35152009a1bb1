// The tokens that a caller fixes in advance: abbreviations, names, and whatever a pattern protects.
import { UsageError } from "../document/errors.ts";
import { runsIn } from "../document/white-space.ts";
import { capitalized } from "./forms/spelling.ts";

export interface FixedTokens {
  /** The start and end of each, in turn. */
  bounds: number[];
  /** Where the abbreviations end. No sentence does. */
  leadingOn: Set<number>;
  /** Where the tokens that are read as names begin. */
  names: Set<number>;
}

/** What the networks see in place of such a token. An invented name brings more false sentence breaks. */
export const STAND_IN_NAME = "Python";

/** Regular expressions can be posted to a worker. */
export type FixedPatterns = readonly { pattern: RegExp; isAbbreviation: boolean }[];

const escaped = (text: string): string => text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");

/** An abbreviation is also found with a capital, or in capitals. The spaces in one such as "z. B." may be left out. */
function patternOfAbbreviations(abbreviations: readonly string[]): RegExp {
  const spellings = abbreviations
    .map((entry) => entry.trim().normalize("NFC").replace(/\.?$/, "."))
    .flatMap((entry) => [entry, capitalized(entry), entry.toUpperCase()])
    .flatMap((entry) => [entry, entry.normalize("NFD")]);
  const patterns = [...new Set(spellings)]
    .sort((a, b) => b.length - a.length)
    .map((spelling) => escaped(spelling).replace(/(\.?)\s+/g, (_spaces, stop) => (stop ? ".\\s*" : "\\s+")));
  return RegExp(`(?<![\\p{L}\\p{M}\\p{N}]|\\p{L}['’.])(?:${patterns.join("|")})(?!\\p{Ll}|\\p{Lu}(?!\\p{Ll}))`, "gu");
}

/** Unicode mode refuses much that people write, such as `[\w-.]`, so a string gets it only if it needs it. */
function globalPattern(pattern: string | RegExp): RegExp {
  if (pattern instanceof RegExp) return RegExp(pattern, `${pattern.flags.replace(/[gy]/g, "")}g`);
  try {
    return RegExp(pattern, /\\[pPu]\{|[^\0-\uffff]/u.test(pattern) ? "gu" : "g");
  } catch (cause) {
    const problem = `The pattern to protect is no regular expression. ${(cause as Error).message}.`;
    throw new UsageError("BAD_OPTION", `${problem} Put a backslash before a mark that stands for itself.`, { cause });
  }
}

/** What goes on from the character before it, and so can begin no token. */
const CONTINUATION = /(?:(?<=(?<!\p{RI})(?:\p{RI}{2}){0,20}\p{RI})\p{RI}|[\p{M}\p{Emoji_Modifier}]|\u200d\P{L})*/uy;

/** The offset, or the next one that parts no character from its other half or its accents. */
function wholeUpTo(text: string, offset: number): number {
  CONTINUATION.lastIndex = offset + Number((text.codePointAt(offset - 1) ?? 0) > 0xffff);
  return CONTINUATION.test(text) ? CONTINUATION.lastIndex : offset;
}

export const compileFixed = (
  abbreviations: readonly string[],
  protect: readonly (string | RegExp)[],
): FixedPatterns => [
  ...protect.map((pattern) => ({ pattern: globalPattern(pattern), isAbbreviation: false })),
  ...(abbreviations.length > 0 ? [{ pattern: patternOfAbbreviations(abbreviations), isAbbreviation: true }] : []),
];

/** Of matches that overlap, the one that starts first wins, and then the longest. */
export function findFixed(
  written: string,
  patterns: FixedPatterns,
  names: readonly Record<"start" | "end", number>[] = [],
): FixedTokens {
  const text = written.replace(/[\n\r\v\x85\u2028]/g, " ");
  const matches: { start: number; end: number; isAbbreviation?: boolean; isName?: boolean }[] = patterns.flatMap(
    ({ pattern, isAbbreviation }) =>
      Array.from(text.matchAll(pattern), ({ index, 0: match }) => ({
        start: index > 0 ? wholeUpTo(text, index) : 0,
        end: wholeUpTo(text, index + match.length),
        isAbbreviation,
      })),
  );
  const fixed: FixedTokens = { bounds: [], leadingOn: new Set(), names: new Set() };
  const all: typeof matches = [...names.map((name) => ({ ...name, isName: true })), ...matches];
  for (const { start, end, isAbbreviation, isName } of all.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const runs = runsIn(text.slice(start, end)).map((offset) => start + offset);
    if (runs.length === 0 || runs[0] < (fixed.bounds.at(-1) ?? 0)) continue;
    fixed.bounds.push(...(isAbbreviation ? runs : [runs[0], runs[runs.length - 1]]));
    if (isName) fixed.names.add(runs[0]);
    for (let at = 1; isAbbreviation && at < runs.length; at += 2) fixed.leadingOn.add(runs[at]);
  }
  return fixed;
}
