// All that the editor asks of models. Each task names its model, so no answer can come from another than was meant.
import { SENT_ID_COMMENT } from "../../src/document/comments.ts";
import { opensDocument, statesLanguage } from "../../src/document/documents.ts";
import { isLayout, type TextDocument } from "../../src/document/text-document.ts";
import { formatConllu, RootwardError, type Sentence } from "../../src/entries/common.ts";
import { createJudge } from "../../src/node/languages/evidence.ts";
import { knownLanguages } from "../../src/node/languages/ngrams.ts";
import { evidenceIn } from "../../src/node/languages/windows.ts";
import type { Host } from "../../src/pipeline/host.ts";
import { type Detector, nameOfLanguage } from "../../src/pipeline/languages.ts";
import { onlyModel } from "../../src/pipeline/load-parser.ts";
import { type Parser, parserOf } from "../../src/pipeline/parser.ts";
import { createPipeline } from "../../src/pipeline/pipeline.ts";
import { proseOf } from "../../src/pipeline/sentence-reader.ts";
import type { LoadedModel } from "../../src/pipeline/shared-model.ts";
import { findIn, type WordFinder } from "../../src/text/forms/known-words.ts";
import { refusal } from "./corrections.ts";
import type { ModelChoice } from "./draft.ts";
import { type Parsed, parse, type Request } from "./parsing.ts";
import { read } from "./reading.ts";
import type { Found } from "./sentences.ts";

export interface Engine {
  read(model: ModelChoice, source: File | string): Promise<Found[]>;
  /** Gives the model's default and highest order, and the sentences of each text, or of none if the model reads no text. */
  split(model: ModelChoice, texts: string[]): Promise<{ order: 1 | 2; highestOrder: 1 | 2; found: Found[][] }>;
  /** Gives the CoNLL-U of a text as one sentence. */
  tokenize(model: ModelChoice, language: string | undefined, text: string): Promise<string>;
  parse(model: ModelChoice, language: string | undefined, requests: Request[], order: 1 | 2): Promise<Parsed[]>;
}

export interface Supplies {
  host: Host;
  ready: readonly { code: string; name: string }[];
  open(model: string | File): Promise<LoadedModel>;
  /** Fetches the detector's table, and says whether it has come. */
  prepareDetector(): Promise<boolean>;
}

/** The language of a file of trees is judged from this many sentences, which are spread over it. */
const SAMPLED_SENTENCES = 20;

export function createEngine({ host, ready, open, prepareDetector }: Supplies): Engine {
  const hasModel = (code: string | null | undefined): boolean => ready.some((model) => model.code === code);
  const parserFor = (model: LoadedModel): Parser => parserOf(createPipeline(host, onlyModel(model)));

  function codeOf(stated: unknown): string | null {
    const [word] = String(stated).toLowerCase().split(/[-_]/);
    return ready.find(({ code, name }) => word === code || word === name)?.code ?? null;
  }

  async function detectorFor(own: string | null, words: WordFinder): Promise<Detector | null> {
    if (own === null || !(await prepareDetector()) || !knownLanguages().includes(own)) return null;
    const judge = createJudge({ own, words, prefersOwn: true, wordsOfLanguage: () => undefined, hasModel });
    return { ...judge, evidenceIn: (text) => evidenceIn(text, judge), codeOf };
  }

  /** A first pass finds the languages. If no model was chosen, a second splits each of them with its own model. */
  async function segment(choice: ModelChoice, documents: TextDocument[]): Promise<Sentence[]> {
    const main = await open(choice ?? "en");
    const [named, models] = [onlyModel(main), new Map<string, LoadedModel>()];
    const detector = await detectorFor(named.own, main.words);
    const modelOf = (code: string): LoadedModel => models.get(code) ?? main;
    const isMarkedUp = documents.some(({ from = "text" }) => !isLayout(from));
    const readers = isMarkedUp ? await import("../../src/entries/markup.ts") : undefined;
    const pipeline = createPipeline(host, detector ? { ...named, choice: "default", detector, modelOf } : named, {
      readers,
    });
    async function pass(): Promise<Sentence[]> {
      const all: Sentence[][] = [];
      for await (const sentences of pipeline.stream(documents, { threads: 1 }, "words")) all.push(sentences);
      return all.flat();
    }
    const sentences = await pass();
    for (const code of new Set(choice === null ? sentences.map(({ language }) => language) : []))
      if (code && code !== named.own && hasModel(code)) models.set(code, await open(code));
    return models.size > 0 ? pass() : sentences;
  }

  /** Ids and comments on the language depend on a sentence's place, so they are left to the download. */
  function foundOf(sentence: Sentence): Found {
    const comments = sentence.comments.filter((comment) => !SENT_ID_COMMENT.test(comment) && !statesLanguage(comment));
    return { conllu: formatConllu({ ...sentence, comments }), isRaw: true, language: sentence.language };
  }

  /** A file of trees opens without any model, so the detector knows no words here. */
  async function given(sentences: Sentence[]): Promise<Found[]> {
    const unstated = sentences.filter(({ language }) => !codeOf(language));
    const sample = unstated.filter((_, at) => at % Math.ceil(unstated.length / SAMPLED_SENTENCES) === 0);
    const guess = (await detectorFor("en", findIn()))?.guess(sample.map(proseOf).join(" "));
    const languageOf = ({ language = "" }: Sentence): string | undefined =>
      codeOf(language) ?? /^[a-z]{2,3}\b/.exec(language)?.[0] ?? guess;
    return sentences.map((sentence) => ({ conllu: formatConllu(sentence), language: languageOf(sentence) }));
  }

  return {
    async read(choice, source) {
      const { sentences, documents } = await read(source);
      const found = documents.length > 0 ? (await segment(choice, documents)).map(foundOf) : await given(sentences);
      if (found.length > 0) return found;
      throw new RootwardError("EMPTY_FILE", `${typeof source === "string" ? "The text" : source.name} has no words.`);
    },

    async split(choice, texts) {
      const { defaultOrder, order, readsText } = (await open(choice ?? "en")).info.model;
      const found: Found[][] = [];
      const documents = texts.map((text) => ({ text }));
      for (const sentence of readsText && texts.length > 0 ? await segment(choice, documents) : []) {
        if (sentence.comments.some(opensDocument)) found.push([]);
        found.at(-1)?.push(foundOf(sentence));
      }
      return { order: defaultOrder, highestOrder: order, found };
    },

    async tokenize(choice, language, text) {
      const model = await open(choice ?? (language && hasModel(language) ? language : "en"));
      const [sentence] = parserFor(model).segment(text, { from: "lines" }).sentences;
      if (sentence) return formatConllu(sentence);
      throw refusal("A sentence needs a word. To be rid of it, press Delete.");
    },

    async parse(choice, language, requests, order) {
      const seems = (): string => `This seems to be ${nameOfLanguage(language as string)}`;
      if (choice === null && language && !hasModel(language)) {
        const error = `${seems()}, which has no ready model. Choose a language, or open a model file.`;
        return requests.map(({ conllu }) => ({ conllu, review: { offers: [], disagreements: [], error } }));
      }
      const model = await open(choice ?? language ?? "en");
      const parsed = parse(parserFor(model), requests, order);
      // The detector takes many a small language for its larger neighbour, so a model of such a language is trusted.
      const own = codeOf(onlyModel(model).own);
      if (!language || !own || own === language) return parsed;
      const error = `${seems()}, but the model is for ${nameOfLanguage(own)}. Choose another, or Automatic.`;
      return parsed.map(({ conllu, review }) => ({ conllu, review: { error, ...review } }));
    },
  };
}
