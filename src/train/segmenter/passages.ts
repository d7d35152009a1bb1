// What the sentence network learns from. Sentences that end without a full stop are the hard ones, and a treebank has
// few, so more are made by joining sentences at random and taking away the usual signs of a break.
import { WINDOW } from "../../models/segmenter/breaks.ts";
import type { Random } from "../../nn/random.ts";
import { joined, paragraphsOf, type SentenceRun, type Surface } from "./surface.ts";

type Tokens = Pick<Surface, "forms" | "spaced">;

const FINAL_MARK = /^\p{Sentence_Terminal}+$/u;
const CHANCE_OF = { noFinalMark: 0.25, noCapital: 0.15, lowerCase: 0.08, upperCase: 0.02, space: 0.5 };

/** The treebank's paragraphs, over and over, each time in a new order. */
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
    return { forms, spaced };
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
