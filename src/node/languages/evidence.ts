// What the start of a document shows of its language.
import { createRequire } from "node:module";
import { opensDocument } from "../../document/documents.ts";
import { isPiece, type Portion } from "../../pipeline/sources.ts";
import { packagePath } from "../package.ts";
import type * as detect from "./detect.ts";

/** A document is judged once this many characters of its prose have come. */
export const ENOUGH = 400;
/** No more than this many of one portion are looked at. */
const MOST = 1600;

/** Addresses, numbers and names from code belong to no language. The first pattern keeps the second's time linear. */
const [LONG_RUN, NOT_PROSE] = [/[!-~]{40,}/g, /[!-~]*(?:[\d_@\\]|\w[./]\w)[!-~]*/g];

export function proseOf(portion: Portion): string {
  const text = isPiece(portion) ? portion.text : (portion.text ?? portion.words.map(({ form }) => form).join(" "));
  const prose = text
    .slice(0, 5 * MOST)
    .replace(LONG_RUN, " ")
    .replace(NOT_PROSE, " ")
    .replace(/\s+/g, " ")
    .trim();
  return prose && `${prose.slice(0, MOST)} `;
}

/** Says of each portion in turn whether it opens a document. Given sentences do so with `# newdoc`, or in a new file. */
export function createOpeningFinder(): (portion: Portion) => boolean {
  let [document, file, isFirst]: [number | null, string | undefined, boolean] = [null, undefined, true];
  return (portion) => {
    const own = isPiece(portion) ? file : (portion.source?.file ?? file);
    const opens = isPiece(portion)
      ? portion.document !== document
      : portion.comments.some(opensDocument) || own !== file;
    const result = opens || isFirst;
    if (result) document = isPiece(portion) ? portion.document : null;
    [file, isFirst] = [own, false];
    return result;
  };
}

let loaded: typeof detect | undefined;

/** `parse` is synchronous, so the detector is required and not imported. */
function detector(): typeof detect {
  loaded ??= createRequire(import.meta.url)(packagePath("dist", "detect-language.cjs")) as typeof detect;
  return loaded;
}

export const languagesOf: typeof detect.scoreLanguages = (text) => detector().scoreLanguages(text);

/** A letter of these scripts says as much as a short word of others. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]|[\p{L}\p{M}]+/gu;

export const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

const MIN_WORDS = 5;
/** The lead in score that makes a language plain shrinks with the root of the number of words. */
const LEAD = 0.4;

/** The detector's scores for Cyrillic neighbours lie close together, but Russian is not spelt with these. */
const NOT_RUSSIAN = /[іїєґўјљњћђџѓќѕ]|ъ[бвгджзклмнпрстфхцчшщ]/giu;

/** The language that the text is plainly in, if that is none of the expected ones. */
export function plainlyOther(text: string, expected: readonly string[]): string | null {
  // Names and titles are often foreign, so only a text with some other words can be plain.
  const words = wordsOf(text);
  if (words.length < MIN_WORDS || words.filter((word) => !/^\p{Lu}/u.test(word)).length < MIN_WORDS / 2) return null;
  // The detector would take a language that it does not know for the nearest one that it does.
  if (!expected.every(detector().knowsLanguage)) return null;
  const scores = languagesOf(text);
  const [likeliest, best] = scores[0] ?? [null, 0];
  const [, own] = scores.find(([code]) => expected.includes(code)) ?? [null, 0];
  if (likeliest && !expected.includes(likeliest) && (text.match(NOT_RUSSIAN)?.length ?? 0) > 1) return likeliest;
  return best - own > Math.max(0.06, LEAD / Math.sqrt(words.length)) ? likeliest : null;
}

/** Only a warning needs a name, so no other run pays for loading them. */
export const nameOfLanguage = (code: string): string =>
  new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code;
