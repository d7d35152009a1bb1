// Splitting and joining words and sentences. Cells that no longer apply are left empty for the parser to fill.
import { opensParagraph, SENT_ID_COMMENT, TEXT_COMMENT } from "../../src/document/comments.ts";
import { NO_SPACE_AFTER, surfaceTokens, textOfTokens } from "../../src/document/metadata.ts";
import { blankWord, type MultiwordToken, type Sentence, type Word } from "../../src/document/sentence.ts";
import { lineage, renumbered, withArc } from "./arcs.ts";
import { refusal } from "./corrections.ts";
import { withEntitiesMoved } from "./entities.ts";
import { DONE, isParseReport, marked, RESHAPED, unpinned, withPins } from "./marks.ts";

const isSpacingAfter = (entry: string): boolean => /^Spaces?After=/.test(entry);
const isAboutToken = (entry: string): boolean => /^(?:Spaces?[A-Z]\w+|OriginalForm|TokenRange)=/.test(entry);
const isAboutSpelling = (entry: string): boolean => /^(?:SpacesInToken|OriginalForm|TokenRange)=/.test(entry);

const tokenAround = ({ multiwordTokens }: Sentence, id: number): MultiwordToken | undefined =>
  multiwordTokens.find(({ first, last }) => first <= id && id <= last);

/** Gives a token's MISC with other entries for the space after it. */
export const spaced = (misc: readonly string[], spacing: readonly string[]): string[] =>
  spacing.concat(misc.filter((entry) => !isSpacingAfter(entry)));

export const spacingAfter = (sentence: Sentence): string[] =>
  surfaceTokens(sentence).at(-1)?.misc.filter(isSpacingAfter) ?? [];

export function withSpacingAfter(sentence: Sentence, spacing: readonly string[]): Sentence {
  const copy = structuredClone(sentence);
  const last = surfaceTokens(copy).at(-1) as Word | MultiwordToken;
  last.misc = spaced(last.misc, spacing);
  return copy;
}

/** A word whose form changes is another word. It has the old one's arc until the parser says otherwise, but no pins. */
export const respelt = (word: Word, form: string, misc = word.misc): Word =>
  withPins({ ...word, form, misc, lemma: null, upos: null, xpos: null, feats: {} }, []);

/** Nobody has chosen a respelt word as a head, so the arcs from these words lose their pins. */
export const unpinnedBelow = (sentence: Sentence, ...ids: number[]): Sentence => ({
  ...sentence,
  words: sentence.words.map((word) => (ids.includes(word.head ?? 0) ? unpinned(word, "head") : word)),
});

/** Parts that spell the word become tokens. Others, such as “de o” for “do”, become the words of a multiword token. */
export function splitWord(sentence: Sentence, id: number, typed: string): Sentence {
  const parts = typed.normalize("NFC").split(/\s+/).filter(Boolean);
  const { form } = sentence.words[id - 1];
  if (parts.length < 2) throw refusal(`Put a space where “${form}” is to be split.`);
  const added = parts.length - 1;
  const newId = (old: number): number => (old > id ? old + added : old);
  const result = renumbered(unpinnedBelow(sentence, id), newId);
  const word = result.words[id - 1];
  const pieces = parts.map((part, at) => blankWord(id + at, part));
  const token = tokenAround(result, id);
  let { misc } = word;

  if (token) {
    if (token.last === id) token.last += added;
  } else if (parts.join("") === form.replaceAll(" ", "")) {
    let rest = form;
    for (const piece of pieces.slice(0, -1)) {
      rest = rest.replace(RegExp(`^(?: *[^ ]){${piece.form.length}}`), "");
      if (!rest.startsWith(" ")) piece.misc = [NO_SPACE_AFTER];
    }
    pieces[added].misc = misc.filter(isSpacingAfter);
    misc = [...misc.filter((entry) => !isSpacingAfter(entry) && !isAboutSpelling(entry)), ...pieces[0].misc];
  } else {
    result.multiwordTokens.push({ first: id, last: id + added, form, feats: {}, misc: misc.filter(isAboutToken) });
    result.multiwordTokens.sort((a, b) => a.first - b.first);
    misc = misc.filter((entry) => !isAboutToken(entry));
  }
  result.words.splice(id - 1, 1, respelt(word, parts[0], misc), ...pieces.slice(1));
  const newIds = (old: number): number | number[] => (old === id ? pieces.map((piece) => piece.id) : newId(old));
  return marked(withEntitiesMoved(sentence, result, newIds), RESHAPED);
}

/** Joins a word and the next. The one that is higher in the tree gives the new word its arc. */
export function joinWords(sentence: Sentence, id: number): Sentence {
  const [left, right] = sentence.words.slice(id - 1);
  if (!right) throw refusal(`“${left.form}” is the last word of its sentence. Join the sentences first.`);
  const [token, nextToken] = [tokenAround(sentence, id), tokenAround(sentence, id + 1)];
  if (token !== nextToken)
    throw refusal(`“${(token ?? nextToken)?.form}” is one token of several words. Join those words first.`);

  const newId = (old: number): number => (old > id ? old - 1 : old);
  const result = renumbered(unpinnedBelow(sentence, id, id + 1), newId);
  const isRightHigher = right.head === 0 || lineage(sentence.words, id).includes(id + 1);
  const heir = result.words[isRightHigher ? id : id - 1];
  const own = heir.misc.filter((entry) => !isAboutToken(entry));
  let joined = respelt(heir, left.form + right.form, own);
  if (!token) {
    const form = left.form + (left.misc.includes(NO_SPACE_AFTER) ? "" : " ") + right.form;
    joined = respelt(heir, form, [...own, ...right.misc.filter(isSpacingAfter)]);
  } else if (token.last === token.first + 1) {
    joined = respelt(heir, token.form, [...own, ...token.misc]);
    result.multiwordTokens = result.multiwordTokens.filter(({ first }) => first !== id);
  }
  result.words.splice(id - 1, 2, joined);
  return marked(withEntitiesMoved(sentence, result, newId), RESHAPED);
}

/** Brings the comments of a sentence into step with its new words. */
export function retold(sentence: Sentence, comments = sentence.comments): Sentence {
  const text = textOfTokens(sentence);
  const current = comments
    .filter((comment) => !isParseReport(comment))
    .map((comment) => (TEXT_COMMENT.test(comment) ? `# text = ${text}` : comment));
  return marked({ ...sentence, text, comments: current }, RESHAPED);
}

export const detached = (sentence: Sentence, word: Word): Word =>
  withArc(sentence, unpinned(word, "head", "deprel"), null, null);

/** Begins a new sentence at a word. Arcs over the cut go, pinned or not. `newId` names it if the first has an id. */
export function splitSentence(sentence: Sentence, id: number, newId: string): [Sentence, Sentence] {
  const token = tokenAround(sentence, id);
  if (id === 1) throw refusal(`“${sentence.words[0].form}” already begins its sentence.`);
  if (token && token.first < id) throw refusal(`“${token.form}” is one token, so no sentence can begin inside it.`);

  function part(first: number, last: number): Sentence {
    const isInside = (at: number): boolean => first <= at && at <= last;
    const own = {
      ...sentence,
      words: sentence.words
        .slice(first - 1, last)
        .map((word) => (word.head === 0 || isInside(word.head ?? 0) ? word : detached(sentence, word))),
      multiwordTokens: sentence.multiwordTokens.filter((other) => isInside(other.first)),
      emptyNodes: sentence.emptyNodes.filter(({ after }) => isInside(after || 1)),
    };
    const idInPart = (old: number): number | null => (isInside(old) ? old - first + 1 : null);
    return withEntitiesMoved(sentence, renumbered(own, idInPart), idInPart);
  }

  const opening = sentence.comments.flatMap((comment) => {
    if (SENT_ID_COMMENT.test(comment)) return `# sent_id = ${newId}`;
    return TEXT_COMMENT.test(comment) || comment === DONE ? comment : [];
  });
  return [retold(part(1, id - 1)), retold(part(id, sentence.words.length), opening)];
}

/** The first sentence's root stays the root. Both keep their comments, but for the second's id, text and paragraph. */
export function joinSentences(first: Sentence, second?: Sentence): Sentence {
  if (!second) throw refusal("This is the last sentence, so there is none to join it with.");
  const shift = first.words.length;
  const later = renumbered(second, (old) => old + shift);
  const joined = {
    ...first,
    words: [...first.words, ...later.words.map((word) => (word.head === 0 ? detached(later, word) : word))],
    multiwordTokens: [...first.multiwordTokens, ...later.multiwordTokens],
    emptyNodes: [...first.emptyNodes, ...later.emptyNodes],
  };
  const isFree = (comment: string): boolean =>
    !SENT_ID_COMMENT.test(comment) &&
    !TEXT_COMMENT.test(comment) &&
    !opensParagraph({ ...second, comments: [comment] });
  const comments = [...first.comments, ...second.comments.filter(isFree)];
  const isDone = [first, second].every((own) => own.comments.includes(DONE));
  const whole = renumbered(joined, (id) => id);
  return marked(retold(whole, comments), DONE, isDone);
}
