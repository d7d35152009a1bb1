// Finds the words of a sentence that its language's lists name. An entry is matched against the running text, so that
// it is found however the segmenter has cut an ending or a phrase into words.
import { UsageError } from "../../document/errors.ts";
import { NO_SPACE_AFTER } from "../../document/metadata.ts";
import type { Sentence, Word } from "../../document/sentence.ts";
import { memoized } from "../../document/strings.ts";
import { de } from "./languages/de.ts";
import { en } from "./languages/en.ts";
import { es } from "./languages/es.ts";
import { fr } from "./languages/fr.ts";
import { it } from "./languages/it.ts";
import { ja } from "./languages/ja.ts";
import { ko } from "./languages/ko.ts";
import { nl } from "./languages/nl.ts";
import { pt } from "./languages/pt.ts";
import { ru } from "./languages/ru.ts";
import { sv } from "./languages/sv.ts";
import { zh } from "./languages/zh.ts";
import type { ClauseOptions, ListName, ReadyWords } from "./lists.ts";

const READY: Record<string, ReadyWords> = { de, en, es, fr, it, ja, ko, nl, pt, ru, sv, zh };

/** In the text that is searched, a space follows each word, or this invisible separator if the sentence has none there. */
const JOINT = "\u2063";
const BOUNDARY = `[ ${JOINT}]`;

/** What the signs in an entry stand for. */
const SIGNS: Record<string, string> = {
  " ": BOUNDARY,
  "*": `[^ ${JOINT}]*`,
  "^": String.raw`(?<=^|\p{P}${BOUNDARY})`,
  $: String.raw`(?=[\p{P}\p{S} ${JOINT}]*$)`,
};

/** Decomposing lets an entry name part of a Hangul syllable. */
const folded = (text: string): string => text.toLowerCase().replaceAll("’", "'").normalize("NFD");

function sourceOf(entry: string): string {
  const [start, ...later] = entry.split("…").map((part) => part.trim());
  if (later.length > 0) return `${sourceOf(start)}(?=.*${BOUNDARY}${sourceOf(later.join("…"))}${BOUNDARY})`;
  const letters = [...folded(entry)];
  const literal = (letter: string): string => letter.replace(/[\\.+?()[\]{}|]/, "\\$&");
  const isPlain = (letter?: string): boolean => letter !== undefined && !SIGNS[letter];
  return letters
    .map((letter, at) => SIGNS[letter] ?? literal(letter) + (isPlain(letters[at + 1]) ? `${JOINT}?` : ""))
    .join("");
}

/** The expressions that find some entries among the forms, and among the lemmas. */
type Finder = [forms: RegExp, lemmas: RegExp];

function finderOf(entries: readonly string[]): Finder {
  const longestFirst = entries.filter(Boolean).sort((a, b) => b.length - a.length);
  const anyOf = (own: string[]): RegExp =>
    RegExp(`(?<![^ ${JOINT}])(?:${own.map(sourceOf).join("|") || "(?!)"})(?=${BOUNDARY})`, "gu");
  return [anyOf(longestFirst), anyOf(longestFirst.filter((entry) => !/[*^$]/.test(entry)))];
}

function compile(list: string): [entries: Finder, exceptions: Finder] {
  const entries = list.split("|").map((entry) => entry.trim());
  const exceptions = entries.filter((entry) => entry.startsWith("!")).map((entry) => entry.slice(1));
  return [finderOf(entries.filter((entry) => !entry.startsWith("!"))), finderOf(exceptions)];
}

/** Callers write their lists anew for each sentence, so up to 1,000 compiled lists are remembered by their text. */
const findersOf = memoized(compile, 1000, Infinity);

/** A sentence's forms or lemmas as one text, with the word that each of its characters belongs to. */
interface RunningText {
  text: string;
  wordAt: Word[];
}

function runningText(words: readonly Word[], spell: (word: Word) => string): RunningText {
  const pieces = words.map((word) => folded(spell(word)) + (word.misc.includes(NO_SPACE_AFTER) ? JOINT : " "));
  return { text: pieces.join(""), wordAt: pieces.flatMap(({ length }, index) => Array(length).fill(words[index])) };
}

function wordsMatching(expression: RegExp, { text, wordAt }: RunningText): Word[] {
  const found: Word[] = [];
  for (let match = expression.exec(text); match; match = expression.exec(text)) {
    found.push(...wordAt.slice(match.index, expression.lastIndex));
    // Entries may overlap, so the search goes on from the match's second character.
    expression.lastIndex = match.index + String.fromCodePoint(text.codePointAt(match.index) ?? 0).length;
  }
  return found;
}

function checkOptions({ language, ...lists }: ClauseOptions): void {
  if (language !== undefined && typeof language !== "string")
    throw new UsageError("BAD_OPTION", 'Give `language` as a code, such as "de".');
  for (const [name, list] of Object.entries(lists)) {
    if (name === "common" || !Object.values(READY).some((ready) => name in ready))
      throw new UsageError(
        "BAD_OPTION",
        `Clauses have no list \`${name}\`. Give one such as \`negations\` or \`modals\`.`,
      );
    if (list === undefined || (Array.isArray(list) && list.every((entry) => typeof entry === "string"))) continue;
    throw new UsageError("BAD_OPTION", `Give \`${name}\` as a list of words, such as ["not", "never"].`);
  }
}

/** A sentence of no stated language gets a language's lists if at least this share of its words are common there. */
const MIN_COMMON_SHARE = 0.2;

export class Cues {
  /** Whether the sentence's language is stated and has lists, or the caller gave some. */
  readonly isLanguageKnown: boolean;
  readonly #forms: RunningText[];
  readonly #lemmas: RunningText;
  readonly #ready: ReadyWords | undefined;
  readonly #options: ClauseOptions;
  readonly #found = new Map<ListName, { listed: Set<Word>; excepted: Set<Word> }>();

  constructor({ words, multiwordTokens, language }: Sentence, options: ClauseOptions) {
    checkOptions(options);
    this.#options = options;
    this.#forms = [runningText(words, ({ form }) => form)];
    this.#lemmas = runningText(words, ({ form, lemma }) => lemma ?? form);
    // The first word of a multiword token also goes by the token's form, which shows its ending as it was written.
    const tokenForm = ({ id, form }: Word): string => multiwordTokens.find(({ first }) => first === id)?.form ?? form;
    if (multiwordTokens?.length) this.#forms.push(runningText(words, tokenForm));
    const code = (options.language ?? language)?.toLowerCase().split(/[-_]/)[0];
    const stated = code && Object.hasOwn(READY, code) ? READY[code] : undefined;
    this.#ready = code ? stated : this.#likeliest(words.length);
    this.isLanguageKnown = stated !== undefined || Object.values(options).some(Array.isArray);
  }

  /** CoNLL-U often states no language. A guess serves it better than no lists at all, but only a clear one. */
  #likeliest(wordCount: number): ReadyWords | undefined {
    const [best, second] = Object.values(READY)
      .map((ready) => ({ ready, hits: this.#find(findersOf(ready.common)[0]).size }))
      .sort((a, b) => b.hits - a.hits);
    return best.hits > second.hits && best.hits >= MIN_COMMON_SHARE * wordCount ? best.ready : undefined;
  }

  #find([ofForms, ofLemmas]: Finder): Set<Word> {
    return new Set([
      ...this.#forms.flatMap((forms) => wordsMatching(ofForms, forms)),
      ...wordsMatching(ofLemmas, this.#lemmas),
    ]);
  }

  #wordsIn(name: ListName): { listed: Set<Word>; excepted: Set<Word> } {
    let found = this.#found.get(name);
    if (found) return found;
    const [ready, own] = [this.#ready?.[name] ?? "", this.#options[name]];
    const [listed, excepted] = findersOf(own ? [ready, ...own].join("|") : ready).map((finder) => this.#find(finder));
    found = { listed, excepted };
    this.#found.set(name, found);
    return found;
  }

  /** Whether the word is of this kind, by the list or by its features, and is no exception. */
  is(name: ListName, word: Word, byFeatures = false): boolean {
    const { listed, excepted } = this.#wordsIn(name);
    return (byFeatures || listed.has(word)) && !excepted.has(word);
  }
}
