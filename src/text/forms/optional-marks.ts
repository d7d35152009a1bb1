// Combining marks that a language's words may carry without changing, such as Russian stress marks and Hebrew points.
import * as z from "zod";

/** `optionalMarks` has the marks that the treebank's lemmas leave out, or would. */
export const spellingData = z.object({ optionalMarks: z.string().regex(/^\p{Mn}*$/u, "expected combining marks") });
export type SpellingData = z.infer<typeof spellingData>;

/** The accents that any script may use begin here. Other marks stand in the block of their script's letters. */
const COMMON_ACCENTS = 0x300;
const BLOCK = 256;
/** A script is the treebank's own if it opens this share of the words. */
const OWN_SCRIPT_SHARE = 0.05;
/** Where this share of the lemmas have a mark, marks are part of the spelling, also those that were never seen. */
const NEEDED_SHARE = 0.01;

const marksIn = (word: string): string[] => word.match(/\p{Mn}/gu) ?? [];

/** Both words of each pair are in NFC, so an accent that makes one letter with its base is no mark. */
export function collectOptionalMarks(pairs: readonly [form: string, lemma: string][]): string {
  const blocks = new Map([[COMMON_ACCENTS, pairs.length]]);
  const keptMinusLost = new Map<string, number>();
  let marked = 0;
  for (const [form, lemma] of pairs) {
    const block = form.charCodeAt(0) & -BLOCK;
    blocks.set(block, (blocks.get(block) ?? 0) + 1);
    const marks = marksIn(form);
    for (const mark of marks) keptMinusLost.set(mark, (keptMinusLost.get(mark) ?? 0) + (lemma.includes(mark) ? 1 : -1));
    marked += Number(marks.some((mark) => lemma.includes(mark)));
  }
  if (marked >= NEEDED_SHARE * pairs.length) return "";
  const own = [...blocks].filter(([, words]) => words >= OWN_SCRIPT_SHARE * pairs.length);
  const letters = own.map(([block]) => String.fromCharCode(...Array.from({ length: BLOCK }, (_, at) => block + at)));
  return marksIn(letters.join(""))
    .filter((mark) => (keptMinusLost.get(mark) ?? 0) <= 0)
    .join("");
}

/** Gives a list of forms without their optional marks, which is the same list if it has none. */
export function markRemoverFor(spelling: SpellingData | undefined): (forms: string[]) => string[] {
  if (!spelling?.optionalMarks) return (forms) => forms;
  const [any, all] = ["", "g"].map((flags) => new RegExp(`(?!^)[${spelling.optionalMarks}]`, flags));
  const hasMark = (form: string): boolean => any.test(form);
  return (forms) => (forms.some(hasMark) ? forms.map((form) => form.replace(all, "").normalize("NFC")) : forms);
}
