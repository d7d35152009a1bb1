// Takes one document from chunks of its source to paragraphs, each with its place and its language.
import { UsageError } from "../document/errors.ts";
import { readOrPassOver } from "../document/passed-over.ts";
import type { Sentence, SourceLine } from "../document/sentence.ts";
import { isLayout, type TextDocument, type TextFormat } from "../document/text-document.ts";
import { firstWordIn } from "../document/white-space.ts";
import type { ProseReader, ProseReaders, ProseSink, Reading } from "../formats/markup/prose.ts";
import {
  type DocumentHeader,
  type Paragraph,
  ParagraphCutter,
  type ParagraphText,
  positionAfter,
  START,
  type TextPosition,
} from "../text/paragraphs.ts";
import { createProse, type Prose } from "../text/prose.ts";
import type { TokenColumns } from "../text/token-columns.ts";
import { sentencesIn } from "./column-output.ts";
import { documentHeader, statedLanguageOf } from "./document-header.ts";
import {
  checkLanguage,
  evidenceOf,
  type Language,
  type Languages,
  LanguageTracker,
  type Notices,
  UNCHANGED,
} from "./languages.ts";
import type { ResolvedOptions } from "./parse-options.ts";
import { segment } from "./run-job.ts";
import { componentsHere } from "./threads.ts";

/** Jobs are made of units. A unit is a paragraph of raw text, or a sentence whose words are known. */
export type Unit =
  | { language: Language; paragraph: Paragraph; sentence?: undefined }
  | { language: Language; paragraph?: undefined; sentence: Sentence };

/** What all the documents of one call share. */
export interface ReaderContext {
  languages: Languages;
  notices: Notices;
  options: ResolvedOptions;
  readerOf(name: keyof ProseReaders): ProseReader | undefined;
}

/** Text is taken in slices of this length, so that a long string does not hold up the thread or fill the memory. */
const SLICE_LENGTH = 16_384;

/** Splits a paragraph on the calling thread. */
export function columnsHere({ model }: Language, paragraph: Paragraph, { patterns }: ResolvedOptions): TokenColumns {
  return segment(componentsHere(model), [paragraph], patterns)[0];
}

export class DocumentReader {
  readonly #context: ReaderContext;
  readonly #header: DocumentHeader;
  readonly #source: SourceLine;
  readonly #stated: string | null;
  readonly #cutter: ParagraphCutter;
  readonly #tracker: LanguageTracker<ParagraphText>;
  readonly #prose: Prose | null;
  #reading: Reading | undefined;
  #position: TextPosition;
  /** A paragraph that comes in parts leaves its latest sentence here, since the next part may continue it. */
  #unfinished: { text: string; language: Language; sentencesBefore: number } | null = null;
  /** With `keep`, a fault ends the reading, and becomes a sentence after the prose before it. */
  #faults: Sentence[] = [];

  /** `position` is given for a text that is the rest of a document, from the end of some paragraph. */
  constructor(context: ReaderContext, document: TextDocument, number: number, position: TextPosition = START) {
    const { from = context.options.from, source = { file: "<input>", line: 1 } } = document;
    this.#context = context;
    this.#header = documentHeader(document, number, isLayout(from) ? from : "text");
    this.#source = source;
    this.#stated = statedLanguageOf(context.languages, document.meta);
    this.#cutter = new ParagraphCutter(this.#header.layout);
    this.#tracker = new LanguageTracker(context.languages, position.paragraphs > 0 ? UNCHANGED : null);
    this.#prose = this.#proseOf(from);
    this.#position = position;
  }

  /** This is the white space that has come since a finished paragraph that is waiting, or null if none is. */
  get spaceAfterWaiting(): string | null {
    return this.#cutter.spaceAfterWaiting;
  }

  *push(chunk: string): Iterable<Unit> {
    for (const slice of slicesOf(chunk)) yield* this.#cut(this.#prose?.push(slice) ?? slice);
  }

  /** Sends on the paragraph that is waiting, for a source that has fallen silent. */
  release(): Iterable<Unit> {
    return this.#settle(this.#cutter.release());
  }

  *end(): Iterable<Unit> {
    yield* this.#cut(this.#prose?.end() ?? "");
    yield* this.#settle(this.#cutter.end());
    yield* this.#place(this.#tracker.end());
    const { languages, notices } = this.#context;
    const language = { code: null, model: languages.main, isForeign: false, isLabelled: false };
    for (const sentence of this.#faults) yield { language, sentence };
    const why = this.#position.units === 0 && this.#faults.length === 0 && this.#reading?.whyEmpty?.();
    if (why) notices.add(`${this.#source.file} ${why}`, `${this.#source.file} gives no words. ${why}`);
  }

  #proseOf(from: TextFormat): Prose | null {
    const { languages, options, readerOf } = this.#context;
    const { skip, reading } = options;
    const name = !isLayout(from) ? from : (reading.dehyphenate || reading.skipEmphasis) && "typeset";
    if (!name) return skip.length > 0 ? createProse(skip) : null;
    const reader = readerOf(name);
    if (!reader) {
      const remedy = `import { ${name} } from "rootward/markup", and give loadParser { readers: { ${name} } }.`;
      throw new UsageError("NO_READER", `This parser lacks a reader. In a browser or a bundle, ${remedy}`);
    }
    const isKnownWord = (word: string): boolean => languages.main.words.frequencyOf(word) > 0;
    return createProse(skip, (sink: ProseSink) => {
      const own = reader(sink, { ...reading, file: this.#source.file, isKnownWord });
      this.#reading = own;
      return { push: (chunk) => this.#attempt(() => own.push(chunk)), end: () => this.#attempt(() => own.end()) };
    });
  }

  #attempt(read: () => void): void {
    if (this.#faults.length > 0) return;
    const id = `# sent_id = ${this.#header.number}-error`;
    const faults = readOrPassOver<never>([id], this.#source, this.#context.options.onError, () => {
      read();
      return [];
    });
    this.#faults = [...faults];
  }

  *#cut(prose: string): Iterable<Unit> {
    for (const slice of slicesOf(prose)) yield* this.#settle(this.#cutter.push(slice));
  }

  *#settle(passages: readonly ParagraphText[]): Iterable<Unit> {
    const { languages, notices } = this.#context;
    for (const passage of passages) {
      checkLanguage(languages, notices, passage.text);
      const parts = this.#stated
        ? [{ text: passage.text, candidates: [] }]
        : evidenceOf(languages, passage.text, this.#header.layout === "lines");
      for (const evidence of parts) {
        const isLast = evidence === parts.at(-1);
        const { endsParagraph, endsDocument } = passage;
        const part = {
          text: evidence.text,
          endsParagraph: isLast && endsParagraph,
          endsDocument: isLast && endsDocument,
        };
        yield* this.#place(this.#tracker.push(part, evidence, this.#stated));
      }
    }
  }

  *#place(settled: readonly [ParagraphText, Language][]): Iterable<Unit> {
    for (const [{ text: own, endsParagraph, endsDocument }, found] of settled) {
      // No sentence runs on from one language into another.
      if (this.#unfinished && this.#unfinished.language.code !== found.code && firstWordIn(own) >= 0)
        yield* this.#splitPart(this.#unfinished.text, this.#unfinished.language, false);
      const text = (this.#unfinished?.text ?? "") + own;
      const language = this.#unfinished?.text ? this.#unfinished.language : found;
      if (!endsParagraph) yield* this.#splitPart(text, language, true);
      else {
        const paragraph = this.#paragraphOf(text, language, this.#unfinished?.sentencesBefore ?? null, endsDocument);
        this.#position = positionAfter(this.#position, text, 1);
        this.#unfinished = null;
        yield { language, paragraph };
      }
    }
  }

  /** The ids of a paragraph's later sentences depend on how many came before, so its earlier parts are split here. */
  #splitPart(text: string, language: Language, mayRunOn: boolean): Unit[] {
    const [{ options }, before] = [this.#context, this.#unfinished?.sentencesBefore ?? 0];
    const paragraph = this.#paragraphOf(text, language, before, false);
    const columns = columnsHere(language, paragraph, options);
    const done = mayRunOn ? (columns.sentences.pop()?.from ?? 0) : text.length;
    const sentences = sentencesIn(paragraph, columns, options.ranges);
    this.#position = positionAfter(this.#position, text.slice(0, done), 0);
    const rest = sentences.length > 0 ? { ...language, isLabelled: false } : language;
    this.#unfinished = { text: text.slice(done), language: rest, sentencesBefore: before + sentences.length };
    return sentences.map((sentence) => ({ language, sentence }));
  }

  #paragraphOf(text: string, language: Language, sentencesBefore: number | null, endsDocument: boolean): Paragraph {
    return {
      document: this.#header,
      text,
      position: this.#position,
      sentencesBefore,
      endsDocument,
      mayEndGlued: true,
      origin: this.#prose?.originOf(this.#position.units, text.length),
      language: language.code,
      isLabelled: language.isLabelled,
    };
  }
}

function* slicesOf(text: string): Iterable<string> {
  for (let at = 0; at < text.length; at += SLICE_LENGTH) yield text.slice(at, at + SLICE_LENGTH);
}
