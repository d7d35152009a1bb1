import { errorAt } from "../document/messages.ts";
import { readOrPassOver } from "../document/passed-over.ts";
import { type Sentence, sentenceOf } from "../document/sentence.ts";
import { type LineGroup, lineGroupReader, type ReadOptions, readLines, type TextChunks } from "../io/lines.ts";
import { checkForms } from "./conllu-writer.ts";
import { spacingEntries } from "./spacing.ts";

const NO_BREAK_SPACE = "\u00a0";
const WORD_SEPARATOR = /[^\S\u00a0]/;
const MAX_SPACES_IN_LONE_WORD = 2;

/** CoNLL-U must be in NFC. MISC keeps a spelling that was not. */
function inNfc(spellings: readonly string[]): Sentence {
  const sentence = sentenceOf(spellings.map((spelling) => spelling.normalize("NFC")));
  for (const [index, word] of sentence.words.entries()) {
    word.misc = spacingEntries(word.form, { before: "", after: " ", spelling: spellings[index] }, false);
  }
  return sentence;
}

/**
 * A sentence a line, with white space between words. As in UDPipe, a no-break space is a space inside a word, and a
 * blank line ends a paragraph.
 */
export function readHorizontal(
  chunks: TextChunks,
  { file = "<input>", firstLine, onError }: ReadOptions = {},
): AsyncIterable<Sentence> {
  function readLine(text: string, line: number): Sentence[] {
    const forms = text.split(WORD_SEPARATOR).flatMap((form) => form.replaceAll(NO_BREAK_SPACE, " ").trim() || []);
    // Text copied from a web page may have no other kind of space.
    if (forms.length === 1 && forms[0].split(" ").length - 1 > MAX_SPACES_IN_LONE_WORD) {
      const problem = "every space in the line is a no-break space, which would make it one word.";
      throw errorAt({ file, line }, "HORIZONTAL_NO_BREAK", `${problem} Put ordinary spaces between words.`);
    }
    return forms.length > 0 ? [{ ...inNfc(forms), source: { file, line } }] : [];
  }
  let [hasBegun, followsBlank] = [false, false];
  function read(text: string, line: number): Sentence[] {
    const sentences = [...readOrPassOver([text], { file, line }, onError, () => readLine(text, line))];
    if (hasBegun && followsBlank) sentences[0]?.comments.unshift("# newpar");
    followsBlank = sentences.length === 0;
    hasBegun ||= !followsBlank;
    return sentences;
  }
  return readLines(chunks, { read }, { file, firstLine, onError });
}

export function formatHorizontal(sentence: Sentence): string {
  checkForms(sentence);
  return `${sentence.words.map(({ form }) => form.replace(/\s/g, NO_BREAK_SPACE)).join(" ")}\n`;
}

/** A word a line, with a blank line after each sentence. */
export function readVertical(
  chunks: TextChunks,
  { file = "<input>", firstLine, onError }: ReadOptions = {},
): AsyncIterable<Sentence> {
  function readGroup({ lines, line }: LineGroup): Sentence[] {
    const forms = lines.map((text) => text.trim());
    const withColumns = forms.findIndex((form) => form.includes("\t"));
    if (withColumns >= 0) {
      const problem = "the line has several columns, but vertical input has only a word.";
      const remedy = "Keep the column of words alone, or give CoNLL-U.";
      throw errorAt({ file, line: line + withColumns }, "VERTICAL_COLUMNS", `${problem} ${remedy}`);
    }
    return [{ ...inNfc(forms), source: { file, line, wordsLine: line } }];
  }
  const read = (group: LineGroup): Iterable<Sentence> =>
    readOrPassOver(group.lines, { file, line: group.line }, onError, () => readGroup(group));
  return readLines(chunks, lineGroupReader({ file, onError }, read), { file, firstLine, onError });
}

export function formatVertical(sentence: Sentence): string {
  checkForms(sentence);
  return `${sentence.words.map(({ form }) => form).join("\n")}\n\n`;
}
