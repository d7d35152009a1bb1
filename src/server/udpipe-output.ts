// The `result` of UDPipe's /process, for each choice of stages and format.
import { opensParagraph } from "../document/comments.ts";
import { textOfTokens } from "../document/metadata.ts";
import { encodeSentences, type Sentence } from "../entries/index.ts";

export type Sentences = Iterable<Sentence> | AsyncIterable<Sentence>;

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

export async function* withoutExactSpacing(sentences: Sentences): AsyncIterable<Sentence> {
  const plain = <Token extends { misc: string[] }>(token: Token): Token => ({
    ...token,
    misc: token.misc.filter((entry) => !/^Spaces(?:After|Before)=/.test(entry)),
  });
  for await (const sentence of sentences)
    yield { ...sentence, words: sentence.words.map(plain), multiwordTokens: sentence.multiwordTokens.map(plain) };
}

export async function* udpipeText(sentences: Sentences, { format, options }: UdpipeOutput): AsyncIterable<string> {
  const isNormalized = options.includes("normalized_spaces");
  if (!isNormalized && !options.includes("paragraphs"))
    return yield* encodeSentences(sentences, { format: format === "plaintext" ? "text" : format });
  let isFirst = true;
  for await (const sentence of sentences) {
    if (!isFirst && opensParagraph(sentence)) yield "\n";
    isFirst = false;
    yield* format === "plaintext" ? [`${textOfTokens(sentence)}\n`] : encodeSentences([sentence], { format });
  }
}
