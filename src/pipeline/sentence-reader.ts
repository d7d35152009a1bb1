// Takes sentences whose words are given to units, each with its language.
import { checkSentence } from "../document/check-shape.ts";
import { languageComment, languageIn, opensDocument, statesLanguage } from "../document/documents.ts";
import { UsageError } from "../document/errors.ts";
import { textOfTokens } from "../document/metadata.ts";
import { type Sentence, sentenceOf } from "../document/sentence.ts";
import { languageStatedBy } from "./document-header.ts";
import type { ReaderContext, Unit } from "./document-reader.ts";
import { checkLanguage, evidenceOf, type Language, LanguageTracker } from "./languages.ts";

/** A sentence, or just its words. */
export type Words = Sentence | readonly string[];

export function notSentences(): UsageError {
  const wanted = 'Give a list of sentences, each as a Sentence or as its words: [["It", "works"]].';
  const others = 'Raw text goes to parse(), and a stream also takes a list of documents: [{ text: "It works." }].';
  return new UsageError("NOT_A_SENTENCE", `${wanted} ${others}`);
}

export function asSentence(words: Words): Sentence {
  if (Array.isArray(words) && words.every((form) => typeof form === "string")) return sentenceOf(words);
  if (!(words as Sentence | null)?.words) throw notSentences();
  checkSentence(words);
  return words;
}

export const proseOf = (sentence: Sentence): string => sentence.text ?? textOfTokens(sentence);

function withLanguage(sentence: Sentence, { code, isLabelled }: Language, isNamed: boolean): Sentence {
  // A model that was named parses the sentence, but does not contradict the comments that state its language.
  if (code === null || (isNamed && sentence.language)) return sentence;
  const needsComment = isLabelled && !sentence.comments.some(statesLanguage);
  const comments = needsComment ? [...sentence.comments, languageComment(code)] : sentence.comments;
  return { ...sentence, comments, language: code };
}

/** Each sentence counts as a paragraph. A document begins with `# newdoc`, or in a new file. */
export class SentenceReader {
  readonly #context: ReaderContext;
  #tracker: LanguageTracker<Sentence>;
  #file: string | undefined;
  /** A `# language` comment holds for the rest of its document. */
  #commented: string | null = null;
  #latest: string | null;

  /** `previous` is the language of the text that the output has before these sentences, if there is any. */
  constructor(context: ReaderContext, previous: string | null = null) {
    this.#context = context;
    this.#tracker = new LanguageTracker(context.languages, previous);
    this.#latest = previous;
  }

  *push(sentence: Sentence): Iterable<Unit> {
    const { languages, notices } = this.#context;
    const [isNewDocument, file] = [sentence.comments.some(opensDocument), sentence.source?.file ?? this.#file];
    if (isNewDocument || file !== this.#file) {
      yield* this.end();
      this.#tracker = new LanguageTracker(languages, isNewDocument ? null : this.#latest);
      this.#file = file;
      this.#commented = null;
    }
    const own = languageStatedBy(languages, sentence);
    if (languageIn(sentence.comments)) this.#commented = own;
    const [stated, text] = [own ?? this.#commented, languages.detector ? proseOf(sentence) : ""];
    checkLanguage(languages, notices, text);
    const evidence = stated ? { text, candidates: [] } : evidenceOf(languages, text, true)[0];
    yield* this.#unitsOf(this.#tracker.push(sentence, evidence, stated));
  }

  end(): Unit[] {
    return this.#unitsOf(this.#tracker.end());
  }

  #unitsOf(settled: readonly [Sentence, Language][]): Unit[] {
    this.#latest = settled.at(-1)?.[1].code ?? this.#latest;
    const isNamed = this.#context.languages.choice === "named";
    return settled.map(([sentence, language]) => ({ language, sentence: withLanguage(sentence, language, isNamed) }));
  }
}
