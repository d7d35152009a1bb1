// Where the sentences stand in the typed text, and the document as a file.
import { NO_SPACE_AFTER, surfaceTokens, withIdAndText } from "../../src/document/metadata.ts";
import type { Sentence } from "../../src/document/sentence.ts";
import { formatConllu, parseConllu } from "../../src/formats/conllu.ts";
import { spacingEntries } from "../../src/formats/spacing.ts";
import type { Draft, Entry } from "./draft.ts";
import { isSpacingAfter } from "./reshaping.ts";

export interface Span {
  start: number;
  end: number;
}

export const PARAGRAPH_BREAK = /\n[^\S\n]*\n|\u2029/;

/** Only white space lies between the sentences, so each is the first match after the one before. */
export function spansOf({ text, typing, entries }: Draft): Span[] {
  const basis = typing?.basis ?? text ?? "";
  let end = 0;
  return entries.map(({ source = "" }) => {
    const start = basis.indexOf(source, end);
    end = start + source.length;
    return { start, end };
  });
}

/** Records the white space around a sentence in place of whatever it had. */
export function placed(sentence: Sentence, { before = "", after = " ", isLast = false }): Sentence {
  const copy = {
    ...sentence,
    words: sentence.words.map((word) => ({ ...word })),
    multiwordTokens: sentence.multiwordTokens.map((token) => ({ ...token })),
  };
  const tokens = surfaceTokens(copy);
  const [first, last] = [tokens[0], tokens[tokens.length - 1]];
  const spacing = (own: { before: string; after: string }, endsDocument: boolean): string[] =>
    spacingEntries("", { ...own, spelling: "" }, endsDocument);
  first.misc = [
    ...spacing({ before, after: " " }, false),
    ...first.misc.filter((entry) => !entry.startsWith("SpacesBefore=")),
  ];
  last.misc = [
    ...spacing({ before: "", after }, isLast).filter((entry) => !(isLast && entry === NO_SPACE_AFTER)),
    ...last.misc.filter((entry) => !isSpacingAfter(entry)),
  ];
  return copy;
}

/** Each sentence's CoNLL-U. Typed ones get the ids, paragraphs and spacing that their place in the text implies. */
export function* writtenSentences(draft: Draft): Iterable<string> {
  const basis = draft.typing?.basis ?? draft.text;
  if (basis === null) return yield* draft.entries.map(({ conllu }) => conllu);
  const spans = spansOf(draft);
  let [paragraph, ordinal] = [0, 0];
  for (const [at, { start, end }] of spans.entries()) {
    const before = basis.slice(spans[at - 1]?.end ?? 0, start);
    const comments = at === 0 ? ["# newdoc"] : [];
    if (at === 0 || PARAGRAPH_BREAK.test(before)) {
      comments.push("# newpar");
      [paragraph, ordinal] = [paragraph + 1, 0];
    }
    const [sentence] = parseConllu(draft.entries[at].conllu);
    sentence.comments.unshift(...comments, `# sent_id = 1-${paragraph}-${++ordinal}`);
    const after = basis.slice(end, spans[at + 1]?.start);
    yield formatConllu(placed(sentence, { before: at === 0 ? before : "", after, isLast: at + 1 === spans.length }));
  }
}

export const writtenAside = (aside: readonly Entry[]): string[] =>
  aside.map(({ conllu }, at) => formatConllu(withIdAndText(parseConllu(conllu)[0], at + 1)));
