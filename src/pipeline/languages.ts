// Which language each paragraph has, and so which model parses it. The answer follows from the text alone:
// 1. A language that is stated wins.
// 2. A paragraph that is long enough to tell has its own language.
// 3. A shorter one has that of the nearest earlier paragraph of its document that could tell, or else that of the
//    next within `MAX_UNDECIDED`, or else the best guess for those short paragraphs together.
import { nameOfLanguage } from "../document/language-names.ts";
import { firstWordIn } from "../document/white-space.ts";
import type { LoadedModel } from "./shared-model.ts";

/** Some text in one language, and the languages that it does not plainly rule out, the likeliest first. */
export interface Evidence {
  text: string;
  /** The list is empty if the text is too short to rule any language out. */
  candidates: readonly string[];
}

export interface Detector {
  /** Cuts a text between sentences where its language plainly changes. The parts spell the text exactly. */
  evidenceIn(text: string): Evidence[];
  /** Gives the likeliest language of a text, however short it is. */
  guess(text: string): string;
  /** Says whether a text of two or more words has only words of the preferred language, most of them common. */
  isFamiliar(text: string): boolean;
  /** Gives the code for what a user has stated, such as `de-AT` or `German`, or null if that is no language. */
  codeOf(stated: unknown): string | null;
}

/** The models that a parser chooses among. */
export interface Languages {
  /** Options are checked against this model, `info` describes it, and it splits foreign text into words. */
  readonly main: LoadedModel;
  /** This is the main model's language, if it has one. */
  readonly own: string | null;
  /** The user `named` the main model, or it is the `default` for all that is not plainly foreign, or `auto` prefers none. */
  readonly choice: "named" | "default" | "auto";
  /** A browser has no detector, and neither has a model whose language is unknown. */
  readonly detector: Detector | null;
  modelOf(code: string): LoadedModel | undefined;
  /** Tells a person what to do about text in this language, in whole sentences. */
  remedyFor(code: string): string;
}

export interface Language {
  code: string | null;
  model: LoadedModel;
  /** Foreign text is in a language that has no model. */
  isForeign: boolean;
  /** Whether a comment must name the language here, since the output has had another so far. */
  isLabelled: boolean;
}

/** Tells a person of something, unless it has already told them of something under the same key. */
export interface Notices {
  has(key: string): boolean;
  add(key: string, message: string): void;
}

export function createNotices(notify: (message: string) => void): Notices {
  const keys = new Set<string>();
  return {
    has: (key) => keys.has(key),
    add(key, message) {
      if (!keys.has(key)) notify(message);
      keys.add(key);
    },
  };
}

/** This stands for the language before a shard, which is cut only where the language stays the same. */
export const UNCHANGED = "unchanged";

/** No more than this many short paragraphs at the start of a document wait for one that can tell. */
const MAX_UNDECIDED = 50;
const MISMATCH = "mismatch";

/** A sentence has one language, so if the detector finds several in it, the longest part decides. */
function asWhole(text: string, parts: readonly Evidence[]): Evidence {
  const longest = parts.reduce((best, part) => (part.text.length > best.text.length ? part : best));
  return { text, candidates: longest.candidates };
}

/** Cuts a passage where its language changes, unless it must stay one sentence or the model was named. */
export function evidenceOf({ choice, detector }: Languages, text: string, isOneSentence: boolean): Evidence[] {
  if (choice === "named" || !detector) return [{ text, candidates: [] }];
  const parts = detector.evidenceIn(text);
  return isOneSentence && parts.length > 1 ? [asWhole(text, parts)] : parts;
}

/** Warns once if a model that the user named meets text that is plainly in another language. */
export function checkLanguage(languages: Languages, notices: Notices, text: string): void {
  const { choice, detector, own } = languages;
  if (choice !== "named" || !detector || own === null || notices.has(MISMATCH)) return;
  const other = detector.evidenceIn(text).find(({ candidates }) => candidates.length > 0 && !candidates.includes(own));
  if (!other) return;
  const [found] = other.candidates;
  const problem = `The text seems to be ${nameOfLanguage(found)}, but the model is for ${nameOfLanguage(own)}.`;
  notices.add(MISMATCH, `${problem} ${languages.remedyFor(found)}`);
}

/** Settles the languages of one document's paragraphs or sentences, and gives them back in order. */
export class LanguageTracker<Item> {
  readonly #languages: Languages;
  /** This is the language of the latest item that could tell. */
  #context: string | null = null;
  #previous: string | null;
  #undecided: [Item, Evidence][] = [];

  /** `previous` is the language that the output has so far, if no `# newdoc` will part it from the first item. */
  constructor(languages: Languages, previous: string | null = null) {
    this.#languages = languages;
    // Text in the default language needs no comment at the start of a document.
    this.#previous = previous ?? (languages.choice === "default" ? languages.own : null);
  }

  /** This is the language that both the latest item and the next short one have, or null if that is not yet so. */
  get settled(): string | null {
    return this.#context === this.#previous ? this.#context : null;
  }

  push(item: Item, evidence: Evidence, stated: string | null): [Item, Language][] {
    const { main, own, choice, detector } = this.#languages;
    if (choice === "named") return [[item, { code: own, model: main, isForeign: false, isLabelled: false }]];
    const { text, candidates } = evidence;
    this.#undecided.push([item, stated ? { text, candidates: [stated] } : evidence]);
    if (stated || candidates.length === 1) this.#context = stated ?? candidates[0];
    // A program that sends "It works." down a pipe and waits must get its answer without a longer paragraph.
    else if (this.#context === null && this.#undecided.length === 1 && detector?.isFamiliar(text)) this.#context = own;
    return this.#context !== null || this.#undecided.length >= MAX_UNDECIDED ? this.end() : [];
  }

  /** Settles the items that are still undecided. */
  end(): [Item, Language][] {
    const undecided = this.#undecided.splice(0);
    if (undecided.length === 0) return [];
    const { detector, own, modelOf } = this.#languages;
    this.#context ??= detector?.guess(undecided.map(([, { text }]) => text).join(" ")) ?? own;
    const context = this.#context as string;
    return undecided.map(([item, { text, candidates }]) => {
      // White space that closes a long paragraph has no sentence that could name a change.
      if (firstWordIn(text) < 0) return [item, this.#languageOf(this.#previous ?? context)];
      // A few words of the preferred language are better parsed than marked as foreign for their neighbour's sake.
      const usual =
        own !== null && candidates.length === 0 && !modelOf(context) && detector?.isFamiliar(text) ? own : context;
      return [item, this.#languageOf(candidates.length === 0 || candidates.includes(usual) ? usual : candidates[0])];
    });
  }

  #languageOf(code: string): Language {
    const model = this.#languages.modelOf(code);
    const isLabelled = code !== this.#previous && this.#previous !== UNCHANGED;
    this.#previous = code;
    return { code, model: model ?? this.#languages.main, isForeign: !model, isLabelled };
  }
}
