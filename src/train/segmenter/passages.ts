// What the sentence network learns from. Sentences that end without a full stop are the hard ones, and a treebank has
// few, so more are made by joining sentences at random and taking away the usual signs of a break. A treebank may also
// lack short sentences, questions, or punctuation altogether, so some sentences are cut short or given another mark.

import type { Random } from "../../nn/random.ts";
import { hasCapital, Stop, type WordFinder } from "../../text/forms/known-words.ts";
import { casingOf } from "../../text/forms/spelling.ts";
import { WINDOW } from "../../text/segmenter/breaks.ts";
import { isStop, takesStop } from "../../text/segmenter/stops.ts";
import { joined, paragraphsOf, type SentenceRun, type Surface } from "./surface.ts";

type Tokens = Pick<Surface, "forms" | "spaced" | "unknown">;

const FINAL_MARK = /^\p{Sentence_Terminal}+$/u;
const QUOTE = /^["'\p{Pf}]$/u;
const MAX_TAG_TOKENS = 12;
export const COMMON_MARKS = [".", "?", "!"];
/** Some treebanks of speech end each sentence with a sign of their own, such as two slashes. */
const FINAL_SIGN = /^(?:(?!["'])[\p{Po}\p{Sm}])+$/u;
const CHANCE_OF = {
  otherMark: 0.25,
  short: 0.2,
  noFinalMark: 0.25,
  noCapital: 0.15,
  lowerCase: 0.08,
  upperCase: 0.02,
  space: 0.5,
};

/** Gives the place of a sentence's last word, or −1 if more than a final sign comes after that. */
function lastWordOf(forms: readonly string[]): number {
  const last = forms.length - (FINAL_SIGN.test(forms[forms.length - 1]) ? 2 : 1);
  return takesStop(forms[last] ?? "") ? last : -1;
}

function endedWith({ forms, spaced }: Tokens, mark: string): Tokens {
  const last = lastWordOf(forms);
  if (last < 0) return { forms, spaced };
  return {
    forms: [...forms.slice(0, last + 1), mark],
    spaced: [...spaced.slice(0, last), false, spaced[spaced.length - 1]],
  };
}

/** A treebank in which fewer sentences than this share end in a terminal mark has had its punctuation taken out. */
const MARKED_SHARE = 0.1;

/** People punctuate what such a treebank does not, so every other one of its paragraphs gets full stops and capitals. */
export function withFullStops(sentences: readonly Surface[]): Surface[] {
  const marked = sentences.filter(({ forms }) => /\p{Terminal_Punctuation}$/u.test(forms[forms.length - 1]));
  if (marked.length >= MARKED_SHARE * sentences.length) return [...sentences];
  function punctuated(sentence: Surface): Surface {
    const { forms, spaced } = endedWith(sentence, ".");
    return { ...sentence, spaced, forms: forms.with(0, casingOf(undefined).capitalized(forms[0])) };
  }
  return paragraphsOf(sentences, () => WINDOW).flatMap((own, place) => (place % 2 === 0 ? own : own.map(punctuated)));
}

/** The sentences' own paragraphs, over and over, each time in a new order. */
export function* realPassages(sentences: readonly Surface[], random: Random): Iterator<SentenceRun, never> {
  for (;;) {
    for (const paragraph of random.shuffled(paragraphsOf(sentences, () => 1.5 * WINDOW * random.uniform()))) {
      yield joined(paragraph);
    }
  }
}

export function* madeUpPassages(sentences: readonly Surface[], random: Random): Iterator<SentenceRun, never> {
  const happens = (change: keyof typeof CHANCE_OF): boolean => random.uniform() < CHANCE_OF[change];
  const ownMarks = sentences
    .map(({ forms }) => forms[forms.length - 1])
    .filter((form) => /^\p{Sentence_Terminal}$/u.test(form));
  const marks = [...new Set([...COMMON_MARKS, ...ownMarks])];

  function varied({ forms, spaced }: Surface): Tokens {
    const own = { forms: [...forms], spaced: [...spaced] };
    const lastWord = lastWordOf(forms);
    if (lastWord < 0) return own;
    if (happens("otherMark")) Object.assign(own, endedWith(own, marks[Math.floor(marks.length * random.uniform())]));
    const kept = 1 + Math.floor(4 * random.uniform());
    if (happens("short") && kept < lastWord && own.forms.length > lastWord + 1 && forms.slice(0, kept).every(takesStop))
      for (const column of [own.forms, own.spaced]) column.splice(kept, lastWord - kept);
    return own;
  }

  function roughened(sentence: Surface): Tokens {
    const { forms, spaced } = sentence.unknown?.length ? structuredClone(sentence) : varied(sentence);
    const last = forms.length - 1;
    // A script without spaces may still have them between sentences, which its treebank need not record.
    if (happens("space")) spaced[last] = true;
    if (last > 0 && FINAL_MARK.test(forms[last]) && happens("noFinalMark")) {
      forms.pop();
      spaced.splice(last - 1, 1);
    }
    if (happens("noCapital")) forms[0] = forms[0].toLowerCase();
    return { forms, spaced, unknown: sentence.unknown };
  }

  for (;;) {
    const chosen = Array.from({ length: 1 + Math.floor(4 * random.uniform()) }, () =>
      roughened(sentences[Math.floor(sentences.length * random.uniform())]),
    );
    const passage = joined(chosen);
    if (happens("lowerCase")) passage.forms = passage.forms.map((form) => form.toLowerCase());
    else if (happens("upperCase")) passage.forms = passage.forms.map((form) => form.toUpperCase());
    yield passage;
  }
}

/**
 * Makes passages that have the hard marks more often than text does: a stop that ends no sentence, one that ends a
 * sentence after what could be an abbreviation, and a quoted question with or without a speech tag.
 */
export function* doubtfulPassages(
  sentences: readonly Surface[],
  { stopAfter }: WordFinder,
  random: Random,
): Iterator<SentenceRun, never> {
  const isDoubtful = ({ forms, unknown }: Surface): boolean =>
    forms.some((form, token) => {
      if (token === 0 || !isStop(form) || unknown?.includes(token)) return false;
      const word = forms[token - 1];
      return (
        token + 3 < forms.length || (takesStop(word) && (word.length === 1 || stopAfter(word) > Stop.endsSentence))
      );
    });
  const doubtful = sentences.filter(isDoubtful);
  const [ending, inside] = [true, false].map((ends) =>
    doubtful.filter(({ forms }) => ends === !forms.slice(0, -3).some(isStop)),
  );
  const questions = sentences.filter(
    ({ forms }) => /^[?!]$/.test(forms[forms.length - 2]) && QUOTE.test(forms[forms.length - 1]),
  );
  const tags = sentences.flatMap(speechTagOf);
  const pick = <Own>(own: readonly Own[]): Own => own[Math.floor(own.length * random.uniform())];

  function question(): Tokens {
    const [{ forms, spaced, unknown }, tag] = [pick(questions), pick(tags)];
    if (random.uniform() < 0.4) return { forms, spaced, unknown };
    return { forms: [...forms, ...tag.forms], spaced: [...spaced, ...tag.spaced], unknown };
  }

  for (;;) {
    const hard = [ending, inside, inside].flatMap((own): Tokens[] => (own.length > 0 ? [pick(own)] : []));
    if (questions.length > 0 && tags.length > 0) hard.push(question());
    yield joined([...random.shuffled(hard), pick(sentences)]);
  }
}

/** What follows a comma and a closing quote is surely a speech tag, even where it opens with a name. */
function speechTagOf({ forms, spaced }: Surface): Tokens[] {
  const start =
    2 + forms.findLastIndex((form, token) => form === "," && !spaced[token] && QUOTE.test(forms[token + 1]));
  const tag = { forms: forms.slice(start), spaced: spaced.slice(start) };
  return start > 1 && hasCapital(tag.forms[0] ?? "") && tag.forms.length <= MAX_TAG_TOKENS ? [tag] : [];
}
