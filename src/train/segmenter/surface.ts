// What a treebank says of the text behind its words.
import { opensParagraph } from "../../document/comments.ts";
import type { Sentence } from "../../document/sentence.ts";
import { NO_SPACE_AFTER, surfaceTokens } from "../../formats/metadata.ts";
import { plainSpelling } from "../../models/spelling.ts";

export interface Surface {
  /** The tokens, in their plain spelling. */
  forms: string[];
  spaced: boolean[];
  /** The words of each multiword token, by its place. */
  multiword?: Map<number, string[]>;
  opensParagraph: boolean;
}

export function surfaceOf(sentence: Sentence, intern: (text: string) => string): Surface {
  const tokens = surfaceTokens(sentence);
  const surface: Surface = {
    forms: tokens.map(({ form }) => intern(plainSpelling(form))),
    spaced: spacingInText(sentence) ?? tokens.map(({ misc }) => !misc.includes(NO_SPACE_AFTER)),
    opensParagraph: opensParagraph(sentence),
  };
  for (const [place, token] of tokens.entries()) {
    if (!("first" in token)) continue;
    surface.multiword ??= new Map();
    surface.multiword.set(
      place,
      sentence.words.slice(token.first - 1, token.last).map(({ form }) => intern(form)),
    );
  }
  return surface;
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

const UNSPACED_SCRIPTS = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"];
const UNSPACED = `[${UNSPACED_SCRIPTS.map((script) => `\\p{scx=${script}}`).join("")}]`;
const CLINGS_BACK = RegExp(`^(?:[\\p{Terminal_Punctuation}\\p{Pe}\\p{Pf}…%]+$|${UNSPACED})`, "u");
const CLINGS_FORWARD = RegExp(`(?:^[\\p{Ps}\\p{Pi}¿¡]|${UNSPACED})$`, "u");

/** For a treebank that records no spacing: that which Unicode's classes of punctuation and scripts suggest. */
export function withGuessedSpacing(sentence: Surface): Surface {
  const { forms } = sentence;
  const spaced = forms.map((form, place) => !CLINGS_FORWARD.test(form) && !CLINGS_BACK.test(forms[place + 1] ?? ""));
  const quotes = [...forms.keys()].filter((place) => forms[place] === '"');
  for (const [index, place] of quotes.entries()) spaced[place - (index % 2)] = false;
  return { ...sentence, spaced };
}

/** Sentences in a row. */
export interface SentenceRun extends Pick<Surface, "forms" | "spaced"> {
  /** Whether each token ends a sentence. */
  ends: boolean[];
}

export function joined(sentences: readonly Pick<Surface, "forms" | "spaced">[]): SentenceRun {
  const passage: SentenceRun = { forms: [], spaced: [], ends: [] };
  for (const { forms, spaced } of sentences) {
    for (let token = 0; token < forms.length; token++) {
      passage.forms.push(forms[token]);
      passage.spaced.push(spaced[token]);
      passage.ends.push(token + 1 === forms.length);
    }
  }
  return passage;
}

/** Its text, and the offset at which each token ends. */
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
