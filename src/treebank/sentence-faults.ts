// What can be wrong with one sentence once its lines are read: its comments, cells and tree.
import { treeFaults } from "../document/check-tree.ts";
import { SENT_ID_COMMENT, sentenceId, TEXT_COMMENT } from "../document/comments.ts";
import { quote } from "../document/messages.ts";
import { NO_SPACE_AFTER, surfaceTokens } from "../document/metadata.ts";
import { ERROR_COMMENT } from "../document/passed-over.ts";
import type { EmptyNode, MultiwordToken, Sentence, Word } from "../document/sentence.ts";
import { formatFeats, onceForEachCell } from "../formats/feats.ts";
import { ruleBreaches } from "../trees/breaches.ts";
import { type ReadSentence, rowId, type SentenceFault } from "./findings.ts";
import { graphFaults } from "./graph-faults.ts";

const FEATURE = /^[A-Z][A-Za-z\d]*(?:\[[a-z\d]+\])?=[A-Z\d][A-Za-z\d]*(?:,[A-Z\d][A-Za-z\d]*)*$/;
/** The entries of MISC that UD defines, and allows only once in a row. */
const SINGLE_ENTRY = /^(?:SpaceAfter|Lang|Translit|LTranslit|Gloss|LId|LDeriv|Ref)(?==|$)/;
const ODD_SPACE = /^\s|\s\s|\s$/;

export function* sentenceFaults(read: ReadSentence): Iterable<SentenceFault> {
  const { sentence, damaged, hasLostRow, isRenumbered } = read;
  yield* commentFaults(sentence);
  yield* missingCells(read);
  for (const row of [...sentence.words, ...sentence.multiwordTokens, ...sentence.emptyNodes])
    for (const message of cellFaults(row, sentence)) yield { row: rowId(row), message };
  if (isRenumbered) return;
  if (!hasLostRow) yield* graphFaults(read);
  if (damaged.size === 0 && !hasLostRow) yield* textFaults(sentence);
  for (const { word, problem } of treeFaults(sentence, { partial: true })) yield { row: word, message: problem };
  for (const { rule, word, message } of ruleBreaches(sentence, true))
    yield { row: word, message, needsFeatures: rule === "goeswith-marks-typo" };
}

/** The comments that a sentence may have only once. Only `newdoc` and `newpar` without an id count, as in the validator. */
const SINGLE_COMMENTS = Object.entries({
  "sent_id =": SENT_ID_COMMENT,
  "text =": TEXT_COMMENT,
  "parallel_id =": /^#\s*parallel_id\s*=/,
  newdoc: /^#\s*newdoc(?:\s+\S+)?$/,
  newpar: /^#\s*newpar(?:\s+\S+)?$/,
});

function* commentFaults(sentence: Sentence): Iterable<SentenceFault> {
  const { comments } = sentence;
  for (const [name, key] of SINGLE_COMMENTS) {
    const lines = comments.filter((comment) => key.test(comment)).length;
    if (lines === 0 && (key === SENT_ID_COMMENT || key === TEXT_COMMENT))
      yield { habit: name, message: `the sentence has no "# ${name}" line. \`rootward convert\` adds one.` };
    if (lines > 1) yield { message: `the sentence has ${lines} "# ${name}" lines. Keep one.` };
  }
  const id = sentenceId(sentence);
  if (id !== null && !/^[^\s/]+$/.test(id))
    yield { habit: "odd id", message: `the id is ${quote(id)}. Give one without spaces or slashes.` };
  const lookalike = comments.find((comment) => /^# ?sent_id(?!\s*=)/.test(comment));
  if (lookalike)
    yield { habit: "like id", message: `${quote(lookalike)} begins like an id. Write "# sent_id =", or another name.` };
  if (comments.some((comment) => ERROR_COMMENT.test(comment)))
    yield { message: 'the sentence is marked "# parse_error". Give it a real tree, and delete that line.' };
}

function cellFaults(row: Word | MultiwordToken | EmptyNode, { multiwordTokens }: Sentence): string[] {
  const { form, misc } = row;
  const feats = formatFeats(row.feats);
  const faults = feats === "_" ? [] : [...faultsOfFeats(feats)];
  if ("first" in row) {
    if (/\s/.test(form)) faults.push(`the multiword token ${quote(form)} has a space. Write it without.`);
    if (feats !== "_" && feats !== "Typo=Yes")
      faults.push(`FEATS is ${quote(feats)}, but a multiword token may have only Typo=Yes. Move it to a word.`);
  } else if (row.xpos && /\s/.test(row.xpos)) faults.push(`XPOS is ${quote(row.xpos)}. Write it without spaces.`);
  const spaced = [form, ("lemma" in row && row.lemma) || "", misc.join("|")].find((cell) => ODD_SPACE.test(cell));
  if (spaced) faults.push(`${quote(spaced)} has white space at an end, or twice in a row. Delete it.`);
  if (misc.length === 0) return faults;

  const repeated = repeatedIn(misc.flatMap((entry) => SINGLE_ENTRY.exec(entry) ?? []));
  if (repeated) faults.push(`MISC has ${repeated} twice. Keep one.`);
  const spacing = misc.find((entry) => entry !== NO_SPACE_AFTER && /^SpaceAfter=|NoSpaceAfter=Yes/.test(entry));
  if (spacing) faults.push(`MISC has ${quote(spacing)}. Write ${NO_SPACE_AFTER} where no space follows, or nothing.`);
  const isInToken = "id" in row && multiwordTokens.some(({ first, last }) => first <= row.id && row.id <= last);
  if ((isInToken || "after" in row) && misc.includes(NO_SPACE_AFTER))
    faults.push(`${quote(form)} is no token of the text, but has ${NO_SPACE_AFTER}. Move that to the token.`);
  return faults;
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

const faultsOfFeats = onceForEachCell((cell) => [...featureFaults(cell)]);

function* featureFaults(cell: string): Iterable<string> {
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

/** Reports where the tokens and `# text` first part ways. */
function* textFaults(sentence: Sentence): Iterable<SentenceFault> {
  let rest = sentence.text;
  if (rest === null) return;
  for (const token of surfaceTokens(sentence)) {
    const row = rowId(token);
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
