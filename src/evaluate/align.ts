import { RootwardError } from "../document/errors.ts";
import { locate } from "../document/locate.ts";
import { type Corpus, type Node, withoutSpaces } from "./corpus.ts";

/** Two annotations of one text, with their words paired as in the CoNLL 2018 shared task (Zeman et al. 2018). */
export interface Alignment {
  gold: Corpus;
  system: Corpus;
  /** The system word for each gold word that has one, in the order of the text. */
  partners: Map<Node, Node>;
}

/** A position in one side's words. */
interface Cursor {
  readonly nodes: readonly Node[];
  at: number;
}

const current = ({ nodes, at }: Cursor): Node => nodes[at];
const isDone = ({ nodes, at }: Cursor): boolean => at >= nodes.length;

/** Plain words pair up when they cover the same characters; around multiword tokens, when their forms agree. */
export function align(gold: Corpus, system: Corpus): Alignment {
  if (gold.text !== system.text) throw textsDiffer(gold, system);
  const partners = new Map<Node, Node>();
  const inGold: Cursor = { nodes: gold.nodes, at: 0 };
  const inSystem: Cursor = { nodes: system.nodes, at: 0 };
  while (!isDone(inGold) && !isDone(inSystem)) {
    const goldNode = current(inGold);
    const systemNode = current(inSystem);
    if (goldNode.inMultiwordToken || systemNode.inMultiwordToken) {
      pairByForm(...takeMultiwordSpan(inGold, inSystem), partners);
    } else if (goldNode.start === systemNode.start && goldNode.end === systemNode.end) {
      partners.set(goldNode, systemNode);
      inGold.at++;
      inSystem.at++;
    } else {
      earlier(inGold, inSystem).at++;
    }
  }
  return { gold, system, partners };
}

/** The side whose next word starts first, gold on a tie. */
function earlier(inGold: Cursor, inSystem: Cursor): Cursor {
  if (isDone(inGold)) return inSystem;
  return isDone(inSystem) || current(inGold).start <= current(inSystem).start ? inGold : inSystem;
}

/**
 * Moves both cursors past the multiword token at one of them and past all that overlap it, directly or through
 * one another. Returns the gold and the system words passed.
 */
function takeMultiwordSpan(inGold: Cursor, inSystem: Cursor): [Node[], Node[]] {
  const [opener, other] = current(inGold).inMultiwordToken ? [inGold, inSystem] : [inSystem, inGold];
  // The official scorer drops one plain word that starts too early, and keeps any more. Its figures depend on that.
  if (!current(other).inMultiwordToken && current(other).start < current(opener).start) other.at++;

  let { end } = current(opener);
  const isInSpan = (cursor: Cursor): boolean => {
    if (isDone(cursor)) return false;
    const node = current(cursor);
    return node.inMultiwordToken ? node.start < end : node.end <= end;
  };
  const [firstGold, firstSystem] = [inGold.at, inSystem.at];
  while (isInSpan(inGold) || isInSpan(inSystem)) {
    const cursor = earlier(inGold, inSystem);
    if (current(cursor).inMultiwordToken) end = Math.max(end, current(cursor).end);
    cursor.at++;
  }
  return [inGold.nodes.slice(firstGold, inGold.at), inSystem.nodes.slice(firstSystem, inSystem.at)];
}

/** Pairs the words of a longest common subsequence of forms, whatever their case. O(gold × system). */
function pairByForm(gold: readonly Node[], system: readonly Node[], partners: Map<Node, Node>): void {
  const goldForms = gold.map(comparableForm);
  const systemForms = system.map(comparableForm);
  // common[g][s] is the length of the longest common subsequence of gold[g…] and system[s…].
  const common = Array.from({ length: gold.length + 1 }, () => new Int32Array(system.length + 1));
  for (let g = gold.length - 1; g >= 0; g--) {
    for (let s = system.length - 1; s >= 0; s--) {
      const isMatch = goldForms[g] === systemForms[s];
      common[g][s] = isMatch ? common[g + 1][s + 1] + 1 : Math.max(common[g + 1][s], common[g][s + 1]);
    }
  }
  for (let g = 0, s = 0; g < gold.length && s < system.length; ) {
    if (goldForms[g] === systemForms[s]) partners.set(gold[g++], system[s++]);
    else if (common[g + 1][s] === common[g][s]) g++;
    else s++;
  }
}

/** As in the official scorer, only tokens lose their spaces: the words inside a multiword token keep theirs. */
const comparableForm = ({ word, inMultiwordToken }: Node): string =>
  (inMultiwordToken ? word.form : withoutSpaces(word.form)).toLowerCase();

const EXCERPT_LENGTH = 20;

function textsDiffer(gold: Corpus, system: Corpus): RootwardError {
  let offset = 0;
  while (gold.text[offset] === system.text[offset]) offset++;
  const sides = `  gold:   ${describePlace(gold, offset)}\n  system: ${describePlace(system, offset)}`;
  const remedy =
    gold.text.normalize() === system.text.normalize()
      ? "They differ only in Unicode normalisation. Convert both to NFC."
      : "Only spaces and the cuts between tokens and sentences may differ. Parse the gold file's own text.";
  return new RootwardError("EVALUATE_TEXTS_DIFFER", `The gold and system texts differ.\n${sides}\n${remedy}`);
}

function describePlace({ trees, text }: Corpus, offset: number): string {
  const tree = trees.find(({ end }) => end > offset);
  const node = tree?.nodes.find(({ end }) => end > offset);
  if (tree && node) {
    // Counting code points keeps the excerpt from ending in half a character.
    const ahead = [...text.slice(node.start, offset + 2 * EXCERPT_LENGTH)];
    const excerpt = ahead.slice(0, offset - node.start + EXCERPT_LENGTH).join("");
    return `${locate(tree.sentence, node.word.id)}: reads ${JSON.stringify(excerpt)}`;
  }
  const last = trees.at(-1);
  return last ? `${locate(last.sentence)}: the text ends with this sentence` : "there are no sentences";
}
