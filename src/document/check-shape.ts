// Callers in JavaScript have no compiler to tell them that an argument is not a sentence.
import { UsageError } from "./errors.ts";
import type { Sentence, Word } from "./sentence.ts";

const isCell = (cell: unknown): boolean => cell === null || typeof cell === "string";

const isWord = (word: Partial<Word> | null, index: number): boolean =>
  word?.id === index + 1 &&
  typeof word.form === "string" &&
  [word.lemma, word.upos, word.xpos, word.deprel, word.deps].every(isCell) &&
  (word.head === null || typeof word.head === "number") &&
  typeof word.feats === "object" &&
  word.feats !== null &&
  Array.isArray(word.misc);

export function checkSentence(value: unknown): asserts value is Sentence {
  const { words, multiwordTokens, emptyNodes, comments } = (value ?? {}) as Partial<Sentence>;
  if (!words || ![words, multiwordTokens, emptyNodes, comments].every(Array.isArray)) {
    const problem = "A Sentence has the arrays words, multiwordTokens, emptyNodes and comments.";
    throw new UsageError("NOT_A_SENTENCE", `${problem} parseConllu and parser.annotate make sentences.`);
  }
  const wrong = words.findIndex((word, index) => !isWord(word, index));
  if (wrong < 0) return;
  const fields = `id ${wrong + 1}, form, feats and misc, and null or a value for lemma, upos, xpos, head, deprel and deps`;
  throw new UsageError("NOT_A_SENTENCE", `Word ${wrong + 1} of a sentence must have ${fields}.`);
}
