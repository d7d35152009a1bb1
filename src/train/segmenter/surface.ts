// What a treebank says of the text behind its words.
import { opensParagraph } from "../../document/comments.ts";
import { NO_SPACE_AFTER, surfaceTokens } from "../../document/metadata.ts";
import type { Sentence } from "../../document/sentence.ts";
import { plainSpelling, UNSPACED_LETTER } from "../../text/forms/spelling.ts";
import { isStop, takesStop } from "../../text/segmenter/stops.ts";

export interface Surface {
  /** The tokens, in their plain spelling. */
  forms: string[];
  spaced: boolean[];
  /** The words of each multiword token, by its place. */
  multiword?: Map<number, string[]>;
  opensParagraph: boolean;
  /** The tokens that are marked as typos, and so say nothing of how a sound token with their spelling is split. */
  misspelt?: string[];
  /** The places of the stops that `withStopsApart` took from their words. */
  joinedStops?: number[];
  /** In a sentence of plain text, a break may or may not come after the tokens at these places. */
  unknown?: number[];
}

export function surfaceOf(sentence: Sentence, intern: (text: string) => string): Surface {
  const tokens = surfaceTokens(sentence);
  const surface: Surface = {
    forms: tokens.map(({ form }) => intern(plainSpelling(form))),
    spaced: spacingInText(sentence) ?? tokens.map(({ misc }) => !misc.includes(NO_SPACE_AFTER)),
    opensParagraph: opensParagraph(sentence),
  };
  for (const [place, token] of tokens.entries()) {
    if (!("first" in token) && token.feats.Typo) surface.misspelt = [...(surface.misspelt ?? []), surface.forms[place]];
    if (!("first" in token)) continue;
    surface.multiword ??= new Map();
    surface.multiword.set(
      place,
      sentence.words.slice(token.first - 1, token.last).map(({ form }) => intern(form)),
    );
  }
  return surface;
}

/** The sentence as the tokenizer is to read it, with each token's closing stop as a token of its own. */
export function withStopsApart(sentence: Surface): Surface {
  const apart = { ...sentence, forms: [], spaced: [], multiword: new Map(), joinedStops: [] } as Required<Surface>;
  for (const [place, form] of sentence.forms.entries()) {
    const hasStop = isStop(form.slice(-1)) && takesStop(form.slice(0, -1));
    // A treebank may spell out an abbreviation as several words, but what it stands for cannot be told from its letters.
    const words = hasStop ? undefined : sentence.multiword?.get(place);
    if (words) apart.multiword.set(apart.forms.length, words);
    if (hasStop) apart.joinedStops.push(apart.forms.length + 1);
    apart.forms.push(...(hasStop ? [form.slice(0, -1), form.slice(-1)] : [form]));
    apart.spaced.push(...(hasStop ? [false] : []), sentence.spaced[place]);
  }
  return apart.joinedStops.length > 0 ? apart : sentence;
}

/**
 * The pairs of tokens that meet in letters: those with no space between them, as one word each, and their share of all.
 * `casedShare` counts only those that meet in letters with case.
 */
export function gluedWords(sentences: readonly Surface[]): { words: string[]; share: number; casedShare: number } {
  const words: string[] = [];
  let [gaps, cased] = [0, 0];
  for (const { forms, spaced } of sentences) {
    for (let token = 0; token + 1 < forms.length; token++) {
      if (!/[\p{L}\p{M}]$/u.test(forms[token]) || !/^\p{L}/u.test(forms[token + 1])) continue;
      gaps++;
      if (spaced[token]) continue;
      words.push(`${forms[token]}${forms[token + 1]}`.toLowerCase());
      cased += Number(/^\p{LC}{2}$/u.test(forms[token].slice(-1) + forms[token + 1][0]));
    }
  }
  return { words, share: words.length / Math.max(1, gaps), casedShare: cased / Math.max(1, gaps) };
}

/** Some files have `# text` lines but have lost their MISC column. */
function spacingInText(sentence: Sentence): boolean[] | null {
  const tokens = surfaceTokens(sentence);
  const { text } = sentence;
  if (text === null || tokens.some(({ misc }) => misc.includes(NO_SPACE_AFTER))) return null;
  const spaced: boolean[] = [];
  let at = 0;
  for (const { form } of tokens) {
    if (!text.startsWith(form, at)) return null;
    at += form.length;
    spaced.push(!/\S/.test(text.charAt(at)));
    while (/\s/.test(text.charAt(at))) at++;
  }
  return spaced;
}

export const recordsSpacing = (sentences: readonly Surface[]): boolean =>
  sentences.some(({ spaced }) => spaced.includes(false));

const UNSPACED = `${UNSPACED_LETTER.source}|[\\u3001-\\u303f]`;
const CLINGS_BACK = RegExp(`^(?:[\\p{Terminal_Punctuation}\\p{Pe}\\p{Pf}…%]+$|${UNSPACED})`, "u");
const CLINGS_FORWARD = RegExp(`(?:^[\\p{Ps}\\p{Pi}¿¡]|${UNSPACED})$`, "u");

/** Guesses the spacing from Unicode's classes of punctuation and scripts, for a treebank that records none. */
export function withGuessedSpacing(sentence: Surface): Surface {
  const { forms } = sentence;
  const spaced = forms.map((form, place) => !CLINGS_FORWARD.test(form) && !CLINGS_BACK.test(forms[place + 1] ?? ""));
  const quotes = [...forms.keys()].filter((place) => forms[place] === '"');
  for (const [index, place] of quotes.entries()) spaced[place - (index % 2)] = false;
  return { ...sentence, spaced };
}

/** Sentences in a row. */
export interface SentenceRun extends Pick<Surface, "forms" | "spaced"> {
  /** Whether each token ends a sentence, or null if that is unknown. */
  ends: (boolean | null)[];
}

export function joined(sentences: readonly Pick<Surface, "forms" | "spaced" | "unknown">[]): SentenceRun {
  const passage: SentenceRun = { forms: [], spaced: [], ends: [] };
  for (const { forms, spaced, unknown } of sentences) {
    for (let token = 0; token < forms.length; token++) {
      passage.forms.push(forms[token]);
      passage.spaced.push(spaced[token]);
      passage.ends.push(unknown?.includes(token) ? null : token + 1 === forms.length);
    }
  }
  return passage;
}

/** Returns the run's text, and the offset at which each token ends. */
export function spelled({ forms, spaced }: SentenceRun): { text: string; tokenEnds: number[] } {
  let text = "";
  const tokenEnds = forms.map((form, token) => {
    text += token > 0 && spaced[token - 1] ? ` ${form}` : form;
    return text.length;
  });
  return { text, tokenEnds };
}

/** The treebank's own paragraphs, cut between sentences wherever one has reached `limit()` tokens. */
export function paragraphsOf(sentences: readonly Surface[], limit: () => number): Surface[][] {
  const paragraphs: Surface[][] = [];
  let room = 0;
  for (const sentence of sentences) {
    if (sentence.opensParagraph || room <= 0) {
      paragraphs.push([]);
      room = limit();
    }
    paragraphs[paragraphs.length - 1].push(sentence);
    room -= sentence.forms.length;
  }
  return paragraphs;
}
