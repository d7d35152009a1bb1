// What can be wrong with one sentence once its lines are read: its comments, cells, tree and enhanced graph.
import { treeFaults } from "../document/check-tree.ts";
import { SENT_ID_COMMENT, TEXT_COMMENT } from "../document/comments.ts";
import { quote } from "../document/messages.ts";
import { NO_SPACE_AFTER, surfaceTokens } from "../document/metadata.ts";
import { ERROR_COMMENT } from "../document/passed-over.ts";
import type { EmptyNode, Sentence, Word } from "../document/sentence.ts";
import { formatFeats } from "../formats/feats.ts";
import { ruleBreaches } from "../trees/breaches.ts";
import type { ReadSentence } from "./findings.ts";

export interface SentenceFault {
  /** A word's number, or another row's ID. Without it, the fault is the whole sentence's. */
  row?: number | string;
  message: string;
  /** Set on a fault that a whole file may have throughout, and the same for all its occurrences. */
  habit?: string;
}

const FEATURE = /^[A-Z][A-Za-z\d]*(?:\[[a-z\d]+\])?=[A-Z\d][A-Za-z\d]*(?:,[A-Z\d][A-Za-z\d]*)*$/;
const ENHANCED_ARC = /^(0|[1-9]\d*|\d+\.[1-9]\d*):[a-z]+(?::[^\s:|\p{Lu}]+)*$/u;

export function* sentenceFaults(read: ReadSentence): Iterable<SentenceFault> {
  const { sentence, damaged, hasLostRow, isRenumbered } = read;
  const { words, emptyNodes } = sentence;
  const rows = new Map<number | string, Word | EmptyNode>([
    ...words.map((word) => [word.id, word] as const),
    ...emptyNodes.map((node) => [`${node.after}.${node.index}`, node] as const),
  ]);
  yield* commentFaults(sentence);
  yield* missingCells(read);
  for (const [row, { xpos, feats, deps }] of rows) {
    if (xpos && /\s/.test(xpos)) yield { row, message: `XPOS is ${quote(xpos)}. Write it without spaces.` };
    for (const message of featureFaults(formatFeats(feats))) yield { row, message };
    if (deps === null || hasLostRow || isRenumbered) continue;
    for (const message of graphFaults(deps, String(row), read)) yield { row, message };
  }
  if (isRenumbered) return;
  if (damaged.size === 0 && !hasLostRow) yield* textFaults(sentence);
  for (const { word, problem } of treeFaults(sentence, { partial: true })) yield { row: word, message: problem };
  for (const { word, message } of ruleBreaches(sentence)) yield { row: word, message };
}

function* commentFaults({ comments }: Sentence): Iterable<SentenceFault> {
  for (const [name, key] of Object.entries({ sent_id: SENT_ID_COMMENT, text: TEXT_COMMENT })) {
    const values = comments.filter((comment) => key.test(comment)).map((comment) => comment.replace(key, ""));
    if (values.length === 0)
      yield { habit: name, message: `the sentence has no "# ${name} =" line. \`rootward convert\` adds one.` };
    if (values.length > 1) yield { message: `the sentence has ${values.length} "# ${name} =" lines. Keep one.` };
    if (name === "sent_id" && !/^\S+$/.test(values[0] ?? "_"))
      yield { habit: "spaced id", message: `the id is ${quote(values[0])}. Give one without spaces.` };
  }
  if (comments.some((comment) => ERROR_COMMENT.test(comment)))
    yield { message: 'the sentence is marked "# parse_error". Give it a real tree, and delete that line.' };
}

function* missingCells({ sentence: { words }, damaged }: ReadSentence): Iterable<SentenceFault> {
  for (const column of ["upos", "head", "deprel"] as const) {
    const ids = words.filter((word) => word[column] === null && !damaged.has(word.id)).map(({ id }) => id);
    const name = column.toUpperCase();
    if (ids.length === words.length)
      yield { row: ids[0], habit: column, message: `no word of the sentence has ${name}. Fill it in.` };
    else
      for (const row of ids) yield { row, habit: `one ${column}`, message: `word ${row} has no ${name}. Fill it in.` };
  }
}

const isSorted = (items: readonly string[]): boolean =>
  items.every((item, at) => at === 0 || items[at - 1].toLowerCase() <= item.toLowerCase());
const repeatedIn = (items: readonly string[]): string | undefined => items.find((item, at) => items.indexOf(item) < at);

function* featureFaults(cell: string): Iterable<string> {
  if (cell === "_") return;
  const features = cell.split("|");
  for (const feature of features) {
    const values = feature.slice(feature.indexOf("=") + 1).split(",");
    if (!FEATURE.test(feature))
      yield `the feature ${quote(feature)} is not well formed. Write Name=Value, each beginning with a capital.`;
    else if (repeatedIn(values) || !isSorted(values))
      yield `the values of ${quote(feature)} must each come once, in alphabetical order.`;
  }
  const repeated = repeatedIn(features.map((feature) => feature.split("=")[0]));
  if (repeated) yield `the feature ${quote(repeated)} is given twice. Keep one, or part its values with a comma.`;
  else if (!isSorted(features)) yield `the features ${quote(cell)} are out of order. Sort them by name.`;
}

function* graphFaults(cell: string, id: string, { lines }: ReadSentence): Iterable<string> {
  const arcs = cell.split("|");
  const places: number[] = [];
  for (const arc of arcs) {
    const head = ENHANCED_ARC.exec(arc)?.[1];
    if (head === undefined) yield `DEPS has ${quote(arc)}. Write each arc as HEAD:label, with the label in lower case.`;
    else if (head === id) yield `DEPS has ${quote(arc)}, which makes the word its own head. Name another.`;
    else if (head !== "0" && !lines.has(head)) yield `DEPS has ${quote(arc)}, but nothing has the ID ${head}.`;
    else places.push(lines.get(head) ?? 0);
  }
  if (repeatedIn(arcs) || places.some((place, at) => place < places[at - 1]))
    yield `the arcs of DEPS, ${quote(cell)}, must each come once, in the order of their heads.`;
}

/** Reports where the tokens and `# text` first part ways. */
function* textFaults(sentence: Sentence): Iterable<SentenceFault> {
  let rest = sentence.text;
  if (rest === null) return;
  for (const token of surfaceTokens(sentence)) {
    const row = "id" in token ? token.id : `${token.first}-${token.last}`;
    const form = quote(token.form);
    if (!rest.startsWith(token.form))
      return yield { row, message: `FORM is ${form}, but "# text" has ${quote(rest)} here. Make them agree.` };
    rest = rest.slice(token.form.length);
    const isGlued = token.misc.includes(NO_SPACE_AFTER);
    if (isGlued && /^\s/.test(rest))
      yield { row, message: `"# text" has a space after ${form}. Take ${NO_SPACE_AFTER} out of MISC.` };
    if (!isGlued && /^\S/.test(rest)) {
      const message = `"# text" has no space after ${form}. Add ${NO_SPACE_AFTER} to MISC.`;
      yield { row, habit: NO_SPACE_AFTER, message };
    }
    rest = rest.trimStart();
  }
  if (rest !== "") yield { message: `"# text" goes on after the last word, with ${quote(rest)}. Make them agree.` };
}
