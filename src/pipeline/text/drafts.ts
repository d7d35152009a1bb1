// From the tokens of a sentence in raw text to a Sentence.
import { blankWord, type Sentence } from "../../document/sentence.ts";
import type { TextDocument } from "../../document/text-document.ts";
import { withPlainSpaces } from "../../document/white-space.ts";
import { formOf, type Spacing, spacingEntries } from "../../formats/spacing.ts";
import type { Piece } from "../../models/segmenter/multiword.ts";

export interface Token extends Spacing {
  /** As networks read it. */
  plain: string;
  /** Its spelling without any line break that wrapping put into it. */
  whole: string;
  /** Whether the segmenter counts what follows it as a space. */
  spaced: boolean;
  /** Whether the caller fixed its bounds, and whether as those of an abbreviation, which ends no sentence. */
  isFixed: boolean;
  leadsOn: boolean;
  /** In the document, in UTF-16 units and in code points. */
  start: number;
  codePoint: number;
  pieces: Piece[] | null;
}

/** The white space after its last token may still grow. */
export interface Draft {
  tokens: Token[];
  /** All but the `# text` line. */
  comments: string[];
}

export const codePointCount = (text: string): number =>
  text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);

export function sentenceFrom({ tokens, comments }: Draft, ranges: boolean, endsDocument: boolean): Sentence {
  const sentence: Sentence = { words: [], multiwordTokens: [], emptyNodes: [], comments, text: null };
  const { words } = sentence;
  const last = tokens[tokens.length - 1];
  let text = "";
  for (const token of tokens) {
    const { spelling, start, codePoint, pieces } = token;
    const [form, end] = [formOf(token.whole), start + spelling.length];
    const misc = spacingEntries(form, token, endsDocument && token === last);
    if (ranges) misc.push(`TokenRange=${codePoint}:${codePoint + codePointCount(spelling)}`);
    text += token.after === "" || token === last ? form : `${form} `;
    if (pieces) {
      sentence.multiwordTokens.push({
        first: words.length + 1,
        last: words.length + pieces.length,
        form,
        feats: {},
        misc,
        start,
        end,
      });
    }
    for (const piece of pieces ?? [{ form, start: 0, end: spelling.length }]) {
      const word = blankWord(words.length + 1, pieces ? formOf(piece.form) : form);
      if (!pieces) word.misc = misc;
      word.start = start + piece.start;
      word.end = start + piece.end;
      words.push(word);
    }
  }
  comments.push(`# text = ${text}`);
  return Object.assign(sentence, { text, start: tokens[0].start, end: last.start + last.spelling.length });
}

const oneLine = (text: string): string => withPlainSpaces(text).trim().toWellFormed().normalize("NFC");

/** A value that would not survive as plain text on one line is written as JSON. */
function valueText(value: unknown): string {
  if (typeof value === "string" && value !== "" && value === oneLine(value)) return value;
  const json = JSON.stringify(value) ?? "null";
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json === oneLine(json) ? json : json.replace(/[^ -~]/g, escaped);
}

export function documentComments({ id, meta = {} }: Pick<TextDocument, "id" | "meta">): string[] {
  return [
    id === undefined ? "# newdoc" : `# newdoc id = ${valueText(id)}`,
    ...Object.entries(meta).map(([key, value]) => `# meta::${oneLine(key)} = ${valueText(value)}`),
  ];
}
