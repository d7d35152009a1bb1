import { checkSentence } from "../document/check-shape.ts";
import { checkTree } from "../document/check-tree.ts";
import { RootwardError, UsageError } from "../document/errors.ts";
import { locate } from "../document/locate.ts";
import { surfaceTokens } from "../document/metadata.ts";
import type { Sentence, Word } from "../document/sentence.ts";
import { formatFeats, onceForEachCell } from "../formats/feats.ts";
import { UNIVERSAL_FEATURES } from "./inventory.ts";

/** The half-open range [start, end) of a corpus's `text`. */
export interface TextRange {
  start: number;
  end: number;
}

/** A word as the scorer sees it. The words of a multiword token all have the token's span. */
export interface Node extends TextRange {
  word: Word;
  inMultiwordToken: boolean;
  /** The universal relation: `nmod` for `nmod:poss`. */
  relation: string;
  /** The universal features are one sorted string, so that equal sets compare equal. */
  features: string;
  /** The head is null for the root word. */
  head: Node | null;
  /** The dependents are in order from left to right. */
  dependents: Node[];
  /** Whether the word is scored. Punctuation that is left out still keeps its place in the tree. */
  scored: boolean;
}

export interface Tree extends TextRange {
  sentence: Sentence;
  nodes: Node[];
}

/** Sentences laid over their text, so that two tokenisations of that text can be compared. */
export interface Corpus {
  /** The forms of all tokens run together, without spaces. */
  text: string;
  trees: Tree[];
  tokens: TextRange[];
  nodes: Node[];
}

const SPACES = /\p{Zs}/gu;
const ONLY_PUNCTUATION = /^\p{P}+$/u;

export const withoutSpaces = (form: string): string => form.replace(SPACES, "");

/** Throws unless every sentence is a whole tree. */
export function corpusOf(sentences: readonly Sentence[], { punctuation }: { punctuation: boolean }): Corpus {
  if (!Array.isArray(sentences)) {
    throw new UsageError("NOT_A_SENTENCE", "Give an array of sentences to score, such as parseConllu makes.");
  }
  const corpus: Corpus = { text: "", trees: [], tokens: [], nodes: [] };
  for (const sentence of sentences) {
    checkSentence(sentence);
    checkTree(sentence, { severalRoots: true });
    const start = corpus.text.length;
    const nodes: Node[] = [];
    for (const token of surfaceTokens(sentence)) {
      const [first, last] = "id" in token ? [token.id, token.id] : [token.first, token.last];
      const form = withoutSpaces(token.form);
      if (form === "") {
        const problem = "FORM holds nothing but spaces, so the token has no place in the text.";
        throw new RootwardError("EVALUATE_BLANK_FORM", `${locate(sentence, first)}: ${problem} Remove the token.`);
      }
      const span = { start: corpus.text.length, end: corpus.text.length + form.length };
      corpus.text += form;
      corpus.tokens.push(span);
      for (const word of sentence.words.slice(first - 1, last))
        nodes.push(nodeOf(word, span, "first" in token, punctuation));
    }
    for (const node of nodes) {
      node.head = node.word.head ? nodes[node.word.head - 1] : null;
      node.head?.dependents.push(node);
      corpus.nodes.push(node);
    }
    corpus.trees.push({ start, end: corpus.text.length, sentence, nodes });
  }
  return corpus;
}

function nodeOf(word: Word, { start, end }: TextRange, inMultiwordToken: boolean, punctuation: boolean): Node {
  return {
    start,
    end,
    word,
    inMultiwordToken,
    relation: (word.deprel ?? "_").split(":", 1)[0],
    features: universalFeatures(formatFeats(word.feats)),
    head: null,
    dependents: [],
    scored: punctuation || !ONLY_PUNCTUATION.test(withoutSpaces(word.form)),
  };
}

/** The features are taken from the cell's text, since a malformed cell may name one of them twice. */
const universalFeatures = onceForEachCell((cell) => {
  const universal = cell.split("|").filter((pair) => UNIVERSAL_FEATURES.has(pair.split("=", 1)[0]));
  return universal.sort().join("|");
});
