// Gives a sentence another text. The two are compared word by word, and the tokens that stay keep all that they have.
import { diffArrays } from "diff";
import { NO_SPACE_AFTER, surfaceTokens, textOfTokens } from "../../src/document/metadata.ts";
import { blankWord, type MultiwordToken, type Sentence } from "../../src/document/sentence.ts";
import { formOf } from "../../src/formats/spacing.ts";
import { renumbered } from "./arcs.ts";
import { refusal } from "./corrections.ts";
import { withEntitiesMoved } from "./entities.ts";
import { detached, respelt, retold, spaced, spacingAfter, unpinnedBelow, withSpacingAfter } from "./reshaping.ts";

/** Comparing two texts takes time that grows as the square of their length. */
const MAX_LENGTH = 10_000;

interface Token {
  start: number;
  end: number;
  forms: string[];
  /** These are the ids of its words in the old sentence, if it was there. */
  ids: number[];
}

export function sentenceText(typed: string): string {
  const text = formOf(typed).replace(/\s+/g, " ").trim();
  if (text.length <= MAX_LENGTH) return text;
  throw refusal("A sentence may have 10,000 characters. Add longer text through the box.");
}

/** The offsets are those in `textOfTokens`. */
function tokensOf(sentence: Sentence): Token[] {
  let next = 0;
  return surfaceTokens(sentence).map((token) => {
    const [start, end] = [next, next + token.form.length];
    next = end + Number(!token.misc.includes(NO_SPACE_AFTER));
    const words = "id" in token ? [token] : sentence.words.slice(token.first - 1, token.last);
    return { start, end, forms: words.map(({ form }) => form), ids: words.map(({ id }) => id) };
  });
}

type Piece = Intl.SegmentData;

const piecesOf = (text: string): Piece[] =>
  [...new Intl.Segmenter("en", { granularity: "word" }).segment(text)].filter(({ segment }) => segment.trim());

/** Pairs the pieces that two lists have in common. Of several equal pieces, it takes the first that fits. */
function paired(before: Piece[], after: Piece[]): Map<Piece, Piece> {
  const changes = diffArrays(before, after, { comparator: (a, b) => a.segment === b.segment });
  const pairs = new Map<Piece, Piece>();
  let [from, to] = [0, 0];
  for (const { added, removed, count } of changes) {
    for (let at = 0; at < count && !added && !removed; at++) pairs.set(before[from + at], after[to + at]);
    [from, to] = [added ? from : from + count, removed ? to : to + count];
  }
  return pairs;
}

/**
 * Finds the old tokens in the new text. When "the man" becomes "the boy and the man", nothing says which "the" is the
 * old one, so a word stays only if comparing from the start and from the end agree on it.
 */
function tokensThatStay(old: readonly Token[], oldText: string, text: string): Token[] {
  const [before, after] = [oldText, text].map(piecesOf);
  const [forwards, backwards] = [paired(before, after), paired(before.toReversed(), after.toReversed())];
  const shiftOf = (piece: Piece): number =>
    forwards.get(piece) === backwards.get(piece) ? Number(forwards.get(piece)?.index) - piece.index : Number.NaN;
  return old.flatMap(({ start, end, ...token }) => {
    const shifts = before.filter(({ index, segment }) => index < end && start < index + segment.length).map(shiftOf);
    const moved = { ...token, start: start + shifts[0], end: end + shifts[0] };
    const isSpeltAlike = text.slice(moved.start, moved.end) === oldText.slice(start, end);
    return isSpeltAlike && shifts.every((shift) => shift === shifts[0]) ? moved : [];
  });
}

/** The model's tokens fill the gaps between those that stay. One that reaches out of its gap is cut to fit. */
function tokensAfterRetyping(sentence: Sentence, found: Sentence): Token[] {
  const [text, fresh] = [textOfTokens(found), tokensOf(found)];
  const old = tokensOf(sentence);
  const staying = tokensThatStay(old, textOfTokens(sentence), text);
  return [...staying, undefined].flatMap((next, at) => {
    const [from, to] = [staying[at - 1]?.end ?? 0, next?.start ?? text.length];
    const filling = fresh.flatMap((token): Token[] => {
      const stretch = text.slice(Math.max(from, token.start), Math.min(to, token.end));
      const [form, start] = [stretch.trim(), Math.max(from, token.start) + stretch.search(/\S/)];
      const forms = form.length === token.end - token.start ? token.forms : [form];
      return form === "" ? [] : [{ start, end: start + form.length, forms, ids: [] }];
    });
    // One word in the place of one other, as when a typo is mended, takes over its arcs without their pins.
    const id = (staying[at - 1]?.ids.at(-1) ?? 0) + 1;
    const isOneForOne = filling.flatMap(({ forms }) => forms).length === 1;
    if (isOneForOne && id + 1 === (next?.ids[0] ?? sentence.words.length + 1)) filling[0].ids = [id];
    return next ? [...filling, next] : filling;
  });
}

/** `found` is the new text as a model splits it. */
export function retyped(sentence: Sentence, found: Sentence): Sentence {
  const [text, tokens] = [textOfTokens(found), tokensAfterRetyping(sentence, found)];
  const places = tokens.flatMap(({ forms, ids }) => forms.map((form, at) => ({ form, old: ids[at] })));
  const newId = (id: number): number | null => places.findIndex(({ old }) => old === id) + 1 || null;
  const replaced = places.flatMap(({ form, old }) => (old && sentence.words[old - 1].form !== form ? old : []));
  const staying = unpinnedBelow(sentence, ...replaced).words.filter(({ id }) => newId(id));
  const attached = staying.map((word) => (word.head && !newId(word.head) ? detached(sentence, word) : word));
  const kept = renumbered({ ...sentence, words: attached }, newId);
  const words = places.map(({ form }, at) => {
    const word = kept.words.find(({ id }) => id === at + 1) ?? blankWord(at + 1, form);
    return word.form === form ? word : respelt(word, form);
  });

  const multiwordTokens: MultiwordToken[] = [];
  let last = 0;
  for (const { start, end, forms } of tokens) {
    const first = last + 1;
    last += forms.length;
    const whole: MultiwordToken = { first, last, form: text.slice(start, end), feats: {}, misc: [] };
    const token =
      first === last ? words[first - 1] : (kept.multiwordTokens.find((own) => own.first === first) ?? whole);
    const isGlued = text[end] !== " ";
    if (isGlued !== token.misc.includes(NO_SPACE_AFTER))
      token.misc = spaced(token.misc, isGlued ? [NO_SPACE_AFTER] : []);
    if ("first" in token) multiwordTokens.push(token);
  }
  const result = withEntitiesMoved(sentence, { ...kept, words, multiwordTokens }, newId);
  return retold(withSpacingAfter(result, spacingAfter(sentence)));
}
