// The `result` of UDPipe's /process, for each choice of stages and format.
import { opensParagraph } from "../document/comments.ts";
import type { Sentence } from "../document/sentence.ts";
import { formatConllu } from "../formats/conllu.ts";
import { textOfTokens, withIdAndText } from "../formats/metadata.ts";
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

export function udpipeResult(sentences: readonly Sentence[], { format, options }: UdpipeOutput): string {
  if (format === "conllu")
    return sentences.map((sentence, index) => formatConllu(withIdAndText(sentence, index + 1))).join("");
  if (format === "plaintext" && options.length === 0) {
    const writer = textWriter();
    return sentences.map(writer.write).join("") + writer.end();
  }
  const write = {
    horizontal: formatHorizontal,
    vertical: formatVertical,
    plaintext: (sentence: Sentence) => `${textOfTokens(sentence)}\n`,
  }[format];
  // Each of the remaining options also asks for a blank line between paragraphs.
  return sentences
    .map(
      (sentence, index) => (options.length > 0 && index > 0 && opensParagraph(sentence) ? "\n" : "") + write(sentence),
    )
    .join("");
}
