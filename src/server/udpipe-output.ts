// The `result` of UDPipe's /process, for each choice of stages and format.
import { opensParagraph } from "../document/comments.ts";
import type { Sentence } from "../document/sentence.ts";
import { formatConllu } from "../formats/conllu.ts";
import { textOfTokens, withIdAndText } from "../formats/metadata.ts";
import type { Writer } from "../formats/output.ts";
import { textWriter } from "../formats/spacing.ts";
import { formatHorizontal, formatVertical } from "../formats/words.ts";

export type Stages = Record<"tagger" | "parser", boolean>;

/** The options that each format takes. */
export const OUTPUT_OPTIONS = {
  conllu: ["v2"],
  horizontal: ["paragraphs"],
  vertical: ["paragraphs"],
  plaintext: ["normalized_spaces"],
};

export interface UdpipeOutput {
  format: keyof typeof OUTPUT_OPTIONS;
  options: string[];
}

/** The columns of a stage that is off stay as they were given. */
export function withOnly({ tagger, parser }: Stages, parsed: Sentence, given: Sentence): Sentence {
  if (tagger && parser) return parsed;
  const [tagged, attached] = [tagger ? parsed : given, parser ? parsed : given];
  const words = attached.words.map((word, index) => {
    const { lemma, upos, xpos, feats } = tagged.words[index];
    return { ...word, lemma, upos, xpos, feats };
  });
  return { ...attached, words };
}

export function withoutExactSpacing(sentence: Sentence): Sentence {
  const plain = <Token extends { misc: string[] }>(token: Token): Token => ({
    ...token,
    misc: token.misc.filter((entry) => !/^Spaces(?:After|Before)=/.test(entry)),
  });
  return { ...sentence, words: sentence.words.map(plain), multiwordTokens: sentence.multiwordTokens.map(plain) };
}

export function udpipeWriter({ format, options }: UdpipeOutput): Writer {
  if (format === "conllu") return { write: (sentence, ordinal) => formatConllu(withIdAndText(sentence, ordinal)) };
  const isNormalized = options.includes("normalized_spaces");
  if (format === "plaintext" && !isNormalized) return textWriter();
  const asLine = (sentence: Sentence): string => `${textOfTokens(sentence)}\n`;
  const write = { horizontal: formatHorizontal, vertical: formatVertical, plaintext: asLine }[format];
  const partsParagraphs = isNormalized || options.includes("paragraphs");
  return {
    write: (sentence, ordinal) =>
      (partsParagraphs && ordinal > 1 && opensParagraph(sentence) ? "\n" : "") + write(sentence),
  };
}
