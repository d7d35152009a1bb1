/** No step of `plainSpelling` changes text that has only these Latin, Cyrillic, kana, Han and Hangul characters. */
const UNUSUAL = /[^ -~\u00a1-\u00ac\u00ae-\u02ff\u0400-\u0482\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3]/;
/** Zero-width joiners and non-joiners are part of the spelling in several scripts, and U+FE0F of emoji. */
const INVISIBLE = /(?!\u200c|\u200d|\ufe0f)\p{Default_Ignorable_Code_Point}/gu;

/** A word as networks see it: in NFC, with straight quotes, and without ligatures or invisible characters. */
export function plainSpelling(form: string): string {
  if (!UNUSUAL.test(form)) return form;
  const plain = form
    .replace(INVISIBLE, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"));
  return (plain || form).normalize("NFC");
}

/** A letter of one of the scripts that put no spaces between words. */
export const UNSPACED_LETTER =
  /(?=[\p{L}\p{M}])[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;

export function capitalized(word: string, upper = (letter: string) => letter.toUpperCase()): string {
  const first = word.slice(0, (word.codePointAt(0) ?? 0) > 0xffff ? 2 : 1);
  return upper(first) + word.slice(first.length);
}

export type Casing = Record<"lower" | "upper" | "capitalized", (word: string) => string>;

/** Unicode's rules for a language, under which Turkish pairs İ with i, and I with ı. */
export function casingOf(language: string | undefined): Casing {
  // Most languages have no rules of their own, and the default ones are far quicker.
  const locale = language && "IÌ".toLocaleLowerCase(language) !== "iì" ? language : undefined;
  const lower = (word: string): string => (locale ? word.toLocaleLowerCase(locale) : word.toLowerCase());
  const upper = (word: string): string => (locale ? word.toLocaleUpperCase(locale) : word.toUpperCase());
  return { lower, upper, capitalized: (word) => capitalized(word, upper) };
}
