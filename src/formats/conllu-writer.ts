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
    while (node < emptyNodes.length && emptyNodes[node].after < word.id) text += emptyNodeRow(emptyNodes[node++]);
    if (multiwordTokens[token]?.first === word.id) text += tokenRow(multiwordTokens[token++]);
    text += wordRow(word);
  }
  while (node < emptyNodes.length) text += emptyNodeRow(emptyNodes[node++]);
  return `${text}\n`;
}

/** Words that come from a caller, not from a reader, may hold what would break the lines apart. */
export function checkForms(sentence: Sentence): void {
  const word = sentence.words.find(({ form }) => form === "" || /[\t\n\r]/.test(form));
  if (!word) return;
  const problem = `the word ${quote(word.form)} cannot be written. A word needs a character, and no tab or line break.`;
  throw new RootwardError("UNWRITABLE_FORM", `${locate(sentence, word.id)}: ${problem}`);
}

/** The cells from FORM to FEATS. */
export function morphologyCells({ form, lemma, upos, xpos, feats }: Word | EmptyNode): string {
  return `${form}\t${lemma || "_"}\t${upos || "_"}\t${xpos || "_"}\t${formatFeats(feats)}`;
}

function wordRow(word: Word): string {
  const syntax = `${word.head ?? "_"}\t${word.deprel || "_"}\t${word.deps || "_"}`;
  return `${word.id}\t${morphologyCells(word)}\t${syntax}\t${miscCell(miscWithConfidence(word))}\n`;
}

function tokenRow({ first, last, form, feats, misc }: MultiwordToken): string {
  return `${first}-${last}\t${form}\t_\t_\t_\t${formatFeats(feats)}\t_\t_\t_\t${miscCell(misc)}\n`;
}

function emptyNodeRow(node: EmptyNode): string {
  return `${node.after}.${node.index}\t${morphologyCells(node)}\t_\t_\t${node.deps || "_"}\t${miscCell(node.misc)}\n`;
}

export function miscWithConfidence({ misc, confidence }: Word): string[] {
  if (!confidence) return misc;
  return [
    ...misc.filter((entry) => !CONFIDENCE_ENTRY.test(entry)),
    `HeadConfidence=${confidence.head.toFixed(3)}`,
    `DeprelConfidence=${confidence.deprel.toFixed(3)}`,
  ];
}

const miscCell = (misc: string[]): string => misc.join("|") || "_";
