// What the sentence network learns from. Sentences that end without a full stop are the hard ones, and a treebank has
// few, so more are made by joining sentences at random and taking away the usual signs of a break.

import type { Random } from "../../nn/random.ts";
import { hasCapital, Stop, type WordFinder } from "../../text/forms/known-words.ts";
import { WINDOW } from "../../text/segmenter/breaks.ts";
import { isStop, takesStop } from "../../text/segmenter/stops.ts";
import { joined, paragraphsOf, type SentenceRun, type Surface } from "./surface.ts";

type Tokens = Pick<Surface, "forms" | "spaced" | "unknown">;

const FINAL_MARK = /^\p{Sentence_Terminal}+$/u;
const QUOTE = /^["'\p{Pf}]$/u;
const MAX_TAG_TOKENS = 12;
const CHANCE_OF = { noFinalMark: 0.25, noCapital: 0.15, lowerCase: 0.08, upperCase: 0.02, space: 0.5 };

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

  function roughened(sentence: Surface): Tokens {
    const [forms, spaced] = [[...sentence.forms], [...sentence.spaced]];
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
