// What can be wrong with the enhanced graph of one sentence, which is in its DEPS column.
import { quote } from "../document/messages.ts";
import type { EmptyNode, Sentence, Word } from "../document/sentence.ts";
import { splitAt } from "../formats/split.ts";
import { UNIVERSAL_RELATIONS } from "../trees/inventory.ts";
import { MARKER } from "../trees/relations.ts";
import { relationOf } from "../trees/ud-rules.ts";
import { type ReadSentence, rowId, type SentenceFault } from "./findings.ts";

/** A label is a relation, and then any of a subtype, a marker and a morphological case, in that order. */
const EDGE = RegExp(String.raw`^(0|[1-9]\d*|\d+\.[1-9]\d*):(([a-z]+)(?::[a-z]+)?(?::${MARKER})?(?::[a-z]+)?)$`, "u");
const RELATIONS = new Set([...UNIVERSAL_RELATIONS, "ref"]);

export const hasGraph = ({ words, emptyNodes }: Sentence): boolean =>
  emptyNodes.length > 0 || words.some(({ deps }) => deps !== null);

export function* graphFaults({ sentence, lines, damaged }: ReadSentence): Iterable<SentenceFault> {
  if (!hasGraph(sentence)) return;
  const nodes = [...sentence.words, ...sentence.emptyNodes];
  const dependents = new Map<string, string[]>();
  let isSound = damaged.size === 0;
  for (const node of nodes) {
    for (const message of cellFaults(node, lines, dependents)) {
      isSound = false;
      yield { row: rowId(node), message };
    }
  }
  if (!isSound) return;
  const reached = new Set(["0"]);
  for (const id of reached) for (const dependent of dependents.get(id) ?? []) reached.add(dependent);
  const apart = nodes.find((node) => !reached.has(String(rowId(node))));
  if (!apart) return;
  const problem = `no path in DEPS leads from the root to ${quote(apart.form)}.`;
  yield { row: rowId(apart), habit: "unconnected", message: `${problem} Give it an arc from a word that has one.` };
}

/** The faults of one DEPS cell. Its sound edges are added to `dependents`, by the IDs of their heads. */
function cellFaults(node: Word | EmptyNode, lines: Map<string, number>, dependents: Map<string, string[]>): string[] {
  if (node.deps === null) return [];
  const [id, faults] = [String(rowId(node)), [] as string[]];
  let [lastLine, lastLabel, isSorted] = [-1, "", true];
  for (const edge of splitAt(node.deps, "|")) {
    const [, head, label, relation] = EDGE.exec(edge) ?? [];
    const line = head === "0" ? 0 : lines.get(head);
    const fault = (problem: string): number => faults.push(`DEPS has ${quote(edge)}${problem}`);
    if (head === undefined) fault(". Write each arc as HEAD:label, with the label in lower-case letters.");
    else if (head === id) fault(", which makes the word its own head. Name another.");
    else if (line === undefined) fault(`, but nothing has the ID ${head}.`);
    else if (!RELATIONS.has(relation)) fault(`, but ${relation} is no relation of UD. Use one of its 37, or ref.`);
    else if ((head === "0") !== (relation === "root")) fault(", but the label root and the head 0 go only together.");
    else {
      isSorted &&= line > lastLine || (line === lastLine && label > lastLabel);
      [lastLine, lastLabel] = [line, label];
      dependents.get(head)?.push(id) ?? dependents.set(head, [id]);
    }
  }
  if (!isSorted) faults.push(`the arcs of DEPS, ${quote(node.deps)}, must each come once, sorted by head and label.`);
  if ("id" in node && relationOf(node.deprel ?? "") === "goeswith" && node.deps !== `${node.head}:${node.deprel}`)
    faults.push(`DEPS is ${quote(node.deps)}, but a later piece of a broken word has only its basic arc there.`);
  return faults;
}
