import { checkSentence } from "../document/check-shape.ts";
import { RootwardError } from "../document/errors.ts";
import { locate } from "../document/locate.ts";
import { quote } from "../document/messages.ts";
import type { EmptyNode, MultiwordToken, Sentence, Word } from "../document/sentence.ts";
import { formatFeats } from "./feats.ts";

const CONFIDENCE_ENTRY = /^(?:Head|Deprel)Confidence=/;

/** The lines of a sentence, with the blank line that ends it. The `# text` line is written from `comments`. */
export function formatConllu(sentence: Sentence): string {
  checkSentence(sentence);
  checkForms(sentence);
  const { comments, words, multiwordTokens, emptyNodes } = sentence;
  let text = "";
  let token = 0;
  let node = 0;
  for (const comment of comments) text += `${comment}\n`;
  for (const word of words) {
    while (node < emptyNodes.length && emptyNodes[node].after < word.id) text += rowOfEmptyNode(emptyNodes[node++]);
    if (multiwordTokens[token]?.first === word.id) text += rowOfToken(multiwordTokens[token++]);
    text += rowOfWord(word);
  }
  while (node < emptyNodes.length) text += rowOfEmptyNode(emptyNodes[node++]);
  return `${text}\n`;
}

/** Words that come from a caller, not from a reader, may hold what would break the lines apart. */
export function checkForms(sentence: Sentence): void {
  const word = sentence.words.find(({ form }) => form === "" || /[\t\n\r]/.test(form));
  if (!word) return;
  const problem = `the word ${quote(word.form)} cannot be written. A word needs a character, and no tab or line break.`;
  throw new RootwardError("UNWRITABLE_FORM", `${locate(sentence, word.id)}: ${problem}`);
}

/** A cell that is null, undefined or empty is written as `_`. */
type Cell = string | null | undefined;

/**
 * The line of a word or an empty node, with its line break. The cells are arguments in the order of the columns, so
 * that a caller who holds columns needs no object for each word.
 */
export function wordRow(
  id: number | string,
  form: string,
  lemma: Cell,
  upos: Cell,
  xpos: Cell,
  feats: Cell,
  head: number | null,
  deprel: Cell,
  deps: Cell,
  misc: Cell,
): string {
  // A template would make a chain of twenty strings, which takes four times the memory.
  const last = misc ? `${misc}\n` : "_\n";
  return [
    id,
    form,
    lemma || "_",
    upos || "_",
    xpos || "_",
    feats || "_",
    head ?? "_",
    deprel || "_",
    deps || "_",
    last,
  ].join("\t");
}

/** The line of the multiword token that stands for the words `first` to `last`, with its line break. */
export function multiwordTokenRow(first: number, last: number, form: string, feats: Cell, misc: Cell): string {
  return wordRow(`${first}-${last}`, form, null, null, null, feats, null, null, null, misc);
}

function rowOfWord(word: Word): string {
  const { id, form, lemma, upos, xpos, feats, head, deprel, deps } = word;
  return wordRow(
    id,
    form,
    lemma,
    upos,
    xpos,
    formatFeats(feats),
    head,
    deprel,
    deps,
    miscWithConfidence(word).join("|"),
  );
}

function rowOfToken({ first, last, form, feats, misc }: MultiwordToken): string {
  return multiwordTokenRow(first, last, form, formatFeats(feats), misc.join("|"));
}

function rowOfEmptyNode({ after, index, form, lemma, upos, xpos, feats, deps, misc }: EmptyNode): string {
  return wordRow(`${after}.${index}`, form, lemma, upos, xpos, formatFeats(feats), null, null, deps, misc.join("|"));
}

export function miscWithConfidence({ misc, confidence }: Word): string[] {
  if (!confidence) return misc;
  return [
    ...misc.filter((entry) => !CONFIDENCE_ENTRY.test(entry)),
    `HeadConfidence=${confidence.head.toFixed(3)}`,
    `DeprelConfidence=${confidence.deprel.toFixed(3)}`,
  ];
}
