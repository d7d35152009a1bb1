// Cuts a paragraph of plain text into sentences where the verdicts are sure, and marks the other places that could be
// breaks as unknown. The network learns those from the treebank, and from the ends of paragraphs.
import { Stop, type WordFinder } from "../../text/forms/known-words.ts";
import type { TokenRun } from "../../text/segmenter/breaks.ts";
import { forEachVerdict } from "../../text/segmenter/verdicts.ts";
import type { Surface } from "../segmenter/surface.ts";

/** A paragraph that ends in a colon or a comma only leads to the next. */
const PAUSE = /(?!\p{Sentence_Terminal})[\p{Terminal_Punctuation}\p{Pd}]$/u;

export function sentencesOfParagraph(run: TokenRun, words: WordFinder): Surface[] {
  const { forms, spaced } = run;
  const sentences: Surface[] = [];
  let [start, unknown]: [number, number[]] = [0, []];
  function close(end: number): void {
    const own = { forms: forms.slice(start, end), spaced: spaced.slice(start, end), opensParagraph: start === 0 };
    sentences.push(unknown.length > 0 ? { ...own, unknown } : own);
    [start, unknown] = [end, []];
  }
  forEachVerdict(run, words, (last, verdict) => {
    if (verdict) close(last + 1);
    else if (verdict === null) unknown.push(last - start);
  });
  const last = forms.length - 1;
  const mayBeCutShort = forms[last] === "." && words.stopAfter(forms[last - 1] ?? "") >= Stop.abbreviation;
  if (mayBeCutShort || PAUSE.test(forms[last])) unknown.push(last - start);
  if (last >= 0) close(forms.length);
  return sentences;
}
