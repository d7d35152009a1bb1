// Korean's lexicon, for `train --lexicon`. The treebank's news has few of the endings of conversation, so each of its
// verbs and adjectives is conjugated with those.
import { memoized } from "../../src/document/strings.ts";
import type { Sentence } from "../../src/entries/index.ts";
import { frequent } from "../../src/text/forms/vocabulary.ts";
import { conjugated } from "./hangul.ts";

const listOf = (text: string): string[] => text.trim().split(/\s+/);
const after = (first: string, endings: string): string[] => listOf(endings).map((ending) => `${first}+${ending}`);

const OF_BOTH = [
  ...listOf(`고 게 지 다 기 네 네요 죠 지요 지만 거든 거든요 잖아 잖아요 더라 더라고요 던 냐 니 다고 다가 아 아요 아서 아도 아야
    으면 으니까 은 을 을까 을까요 을지 을걸 습니다 습니까`),
  ...after(
    "았",
    "다 아 아요 습니다 는데 는데요 네 네요 지 죠 지만 고 나 나요 니 냐 대 던 다가 더니 거든 잖아 구나 으면 으니까 을",
  ),
  ...after("겠", "다 아 아요 습니다 네 지 죠"),
  ...after("으시", "아요 면 고 았+아요 습니까 네요 죠"),
];
const OF_VERBS = [
  ...listOf(
    "는 는데 는데요 는지 는다 는다고 는대 나요 자 자마자 도록 느라 아라 으러 으려고 으려면 으면서 을게 을게요 을래 을래요 읍시다",
  ),
  ...after("으시", "읍시오 겠+아요 겠+습니까 을래요 나요 기"),
];
const OF_ADJECTIVES = listOf("은데 은데요 은가요 은지 구나 대");

/** The stem of a verb or adjective is one morpheme, or a noun or root with 하 or the like. */
const STEMS = /^(?:V([VAX])|(?:NNG|XR)\+XS([VA]))(?=\+E)/;
/** Only this many of the commonest stems are listed, to save room. From them the speller learns how the others go. */
const MAX_STEMS = { simple: 400, derived: 40 };

/** Gives the entries of a stem, which comes with a tab and its tag. */
function entriesOf(tagged: string): Record<"form" | "lemma", string>[] {
  const [stem, tag] = tagged.split("\t");
  return [...OF_BOTH, ...(tag === "VERB" ? OF_VERBS : OF_ADJECTIVES)].map((own) => conjugated(stem, own));
}

export function fromKoreanTrees(trees: readonly Sentence[]): string {
  const paradigmOf = memoized(entriesOf);
  // The treebank's lemmas are a program's, so a stem counts only if conjugating it gives the word back.
  const found = trees
    .flatMap(({ words }) => words)
    .flatMap(({ form, lemma, xpos }) => {
      const [, own, derived] = STEMS.exec(xpos ?? "") ?? [];
      if (!lemma || !(own ?? derived)) return [];
      const stem = `${lemma.split("+", derived ? 2 : 1).join("+")}\t${(own ?? derived) === "A" ? "ADJ" : "VERB"}`;
      return paradigmOf(stem).some((entry) => entry.form === form && entry.lemma === lemma) ? stem : [];
    });
  const stems = frequent(found);
  const simple = stems.filter((stem) => !stem.includes("+")).slice(0, MAX_STEMS.simple);
  const derived = stems.filter((stem) => stem.includes("+")).slice(0, MAX_STEMS.derived);
  // The treebank tags either kind of word both ways.
  const lines = [...simple, ...derived]
    .flatMap(paradigmOf)
    .flatMap(({ form, lemma }) => ["VERB", "ADJ"].map((tag) => `${form}\t${tag}\t${lemma}\n`));
  return [...new Set(lines)].join("");
}
