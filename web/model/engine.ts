// All that the editor asks of models. Each task names its model, so no answer can come from another than was meant.
import { SENT_ID_COMMENT } from "../../src/document/comments.ts";
import { opensDocument, statesLanguage } from "../../src/document/documents.ts";
import { nameOfLanguage } from "../../src/document/language-names.ts";
import { isLayout, type TextDocument } from "../../src/document/text-document.ts";
import { formatConllu, RootwardError, type Sentence } from "../../src/entries/common.ts";
import { createJudge } from "../../src/node/languages/evidence.ts";
import { knownLanguages } from "../../src/node/languages/ngrams.ts";
import { evidenceIn } from "../../src/node/languages/windows.ts";
import type { Host } from "../../src/pipeline/host.ts";
import type { Detector } from "../../src/pipeline/languages.ts";
import { onlyModel } from "../../src/pipeline/load-parser.ts";
import { type Parser, parserOf } from "../../src/pipeline/parser.ts";
import { createPipeline } from "../../src/pipeline/pipeline.ts";
import { proseOf } from "../../src/pipeline/sentence-reader.ts";
import type { LoadedModel } from "../../src/pipeline/shared-model.ts";
import { findIn, type WordFinder } from "../../src/text/forms/known-words.ts";
import { refusal } from "./corrections.ts";
import type { Entry, ModelChoice } from "./draft.ts";
import { type Parsed, parse } from "./parsing.ts";
import { read } from "./reading.ts";
import type { Found } from "./sentences.ts";

export type Engine = ReturnType<typeof createEngine>;

export interface Supplies {
  host: Host;
  ready: readonly { code: string; name: string }[];
  open(model: string | File): Promise<LoadedModel>;
  /** Fetches the detector's table, and says whether it has come. */
  prepareDetector(): Promise<boolean>;
}

/** The language of a file of trees is judged from this many sentences, which are spread over it. */
const SAMPLED_SENTENCES = 20;
const NO_DETECTOR = "The table that tells languages apart could not be loaded. Try again, or choose a language.";

export function createEngine({ host, ready, open, prepareDetector }: Supplies) {
  const hasModel = (code: string | null | undefined): boolean => ready.some((model) => model.code === code);
  const parserFor = (model: LoadedModel): Parser => parserOf(createPipeline(host, onlyModel(model)));
  const modelFor = (choice: ModelChoice, language = "en"): Promise<LoadedModel> =>
    open(choice ?? (hasModel(language) ? language : "en"));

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
  async function segment(choice: ModelChoice, documents: TextDocument[], usual?: string): Promise<Sentence[]> {
    const main = await modelFor(choice, usual);
    const [named, models] = [onlyModel(main), new Map<string, LoadedModel>()];
    const detector = await detectorFor(named.own, main.words);
    if (!detector && choice === null) throw new RootwardError("DOWNLOAD_FAILED", NO_DETECTOR);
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
    /** Text that is too short to show its language is taken to be in `language`. */
    async read(choice: ModelChoice, source: File | string, language?: string): Promise<Found[]> {
      const { sentences, documents } = await read(source);
      if (sentences.length > 0) return given(sentences);
      const found = documents.length > 0 ? await segment(choice, documents, language) : [];
      if (found.length > 0) return found.map(foundOf);
      throw new RootwardError("EMPTY_FILE", `${typeof source === "string" ? "The text" : source.name} has no words.`);
    },

    /** Gives the model's orders and the sentences of each text. A model that reads no text finds none. */
    async split(
      choice: ModelChoice,
      texts: string[],
    ): Promise<{ order: 1 | 2; highestOrder: 1 | 2; found: Found[][] }> {
      const { defaultOrder, order, readsText } = (await modelFor(choice)).info.model;
      const found: Found[][] = [];
      const documents = texts.map((text) => ({ text }));
      for (const sentence of readsText && texts.length > 0 ? await segment(choice, documents) : []) {
        if (sentence.comments.some(opensDocument)) found.push([]);
        found.at(-1)?.push(foundOf(sentence));
      }
      return { order: defaultOrder, highestOrder: order, found };
    },

    /** Gives the CoNLL-U of a text as one sentence. */
    async tokenize(choice: ModelChoice, language: string | undefined, text: string): Promise<string> {
      const [sentence] = parserFor(await modelFor(choice, language)).segment(text, { from: "lines" }).sentences;
      if (sentence) return formatConllu(sentence);
      throw refusal("A sentence needs a word. To be rid of it, press Delete.");
    },

    /** The entries must all have the same language. */
    async parse(choice: ModelChoice, entries: Entry[], order: 1 | 2): Promise<Parsed[]> {
      const [{ language }] = entries;
      const seems = (): string => `This seems to be ${nameOfLanguage(language as string)}`;
      if (choice === null && language && !hasModel(language)) {
        const error = `${seems()}, which has no small ready model. Choose a language, or open a model file.`;
        return entries.map(({ conllu }) => ({ conllu, review: { offers: [], disagreements: [], error } }));
      }
      const model = await modelFor(choice, language);
      const parsed = parse(parserFor(model), entries, order);
      // The detector takes many a small language for its larger neighbour, so a model of such a language is trusted.
      const own = codeOf(onlyModel(model).own);
      if (!language || !own || own === language) return parsed;
      const error = `${seems()}, but the model is for ${nameOfLanguage(own)}. Choose another, or Automatic.`;
      return parsed.map(({ conllu, review }) => ({ conllu, review: { error, ...review } }));
    },
  };
}
