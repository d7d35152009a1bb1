// Lays out marked-up text as a browser would: white space collapses, and only a block's end parts paragraphs.
import { RootwardError } from "../../document/errors.ts";
import { count } from "../../document/messages.ts";
import { BLOCK_END, type Notes, type ProseSink, type Reading, type Stretch } from "./prose.ts";

/** White space other than one space or line feed between two words, which can stay as it is. */
const LOOSE_SPACE = /\s{2,}|^\s|\s$|[^\S \n]/g;
/** The marks with which printers and editors break a word at the end of a line. */
const FINAL_HYPHEN = /[-¬\u00ad\u2010⸗]$/;
/** A hyphen between these characters belongs to the word, as in "Anglo-Saxon" and "1914-18". */
const COMPOUND_JOINT = /^(?:\p{Ll}[-\u2010]\p{Lu}|.[-\u2010]\d|\d[-\u2010].)/u;

/** Takes the text and the breaks of a document in the order of its source, and hands stretches of prose to a sink. */
export class Flow {
  /** The comments for the sentences of all text that is added from now on. */
  notes: Notes | undefined;
  readonly #sink: ProseSink;
  /** The latest words wait here, since what follows may lengthen a name or take a hyphen from their end. */
  #held: Stretch | undefined;
  #end = 0;
  #isInBlock = false;
  /** White space that waits for a word. A line break stays one, since in Chinese it is no space. */
  #space: "" | " " | "\n" = "";
  /** Why the next word is joined to the last, if it is. */
  #joint: "glue" | "wordBreak" | undefined;
  #followsLineBreak = false;
  /** How many of the open elements make their text one name. */
  #nameDepth = 0;

  constructor(sink: ProseSink) {
    this.#sink = sink;
  }

  /** Adds text that stands at `start`, or that the source spells otherwise between `start` and `end`. */
  add(text: string, start: number, end: number = start + text.length): void {
    const isLiteral = end - start === text.length;
    for (let from = 0; from < text.length; ) {
      LOOSE_SPACE.lastIndex = from;
      const space = LOOSE_SPACE.exec(text);
      const to = space?.index ?? text.length;
      this.#addWords(text.slice(from, to), isLiteral ? start + from : start, isLiteral ? start + to : end);
      if (!space) return;
      this.space(/[\n\r]/.test(space[0]) ? "\n" : " ");
      from = to + space[0].length;
    }
  }

  /** Whether the latest word ends in a mark that only ever stands inside a broken word. */
  get isInBrokenWord(): boolean {
    return /\p{L}[¬\u00ad]$/u.test(this.#held?.text.slice(-2) ?? "");
  }

  space(kind: " " | "\n" = " "): void {
    if (this.#isInBlock && !this.#joint && this.#space !== "\n") this.#space = kind;
  }

  /** Joins the next word to the last, whatever white space lies between them. */
  glue(): void {
    this.#space = "";
    this.#joint ??= "glue";
  }

  /** Joins the two halves of a word that the end of a line broke, without the hyphen that marks the break. */
  wordBreak(): void {
    this.#space = "";
    this.#joint = "wordBreak";
  }

  /** One line break is a space, and two in a row end the block. */
  lineBreak(): void {
    if (this.#followsLineBreak) this.endBlock();
    this.space("\n");
    this.#followsLineBreak = true;
  }

  endBlock(): void {
    this.#release();
    if (this.#isInBlock) this.#sink({ text: BLOCK_END, start: this.#end, end: this.#end });
    this.#isInBlock = false;
    this.#space = "";
  }

  /** All text up to the matching `closeName` is one token. */
  openName(): void {
    this.#nameDepth++;
  }

  closeName(): void {
    if (this.#nameDepth > 0 && --this.#nameDepth === 0) this.#release();
  }

  #release(): void {
    if (this.#held) this.#sink(this.#held);
    this.#held = undefined;
  }

  #dropHyphenBefore(next: string): void {
    const held = this.#held;
    if (!held || !FINAL_HYPHEN.test(held.text) || COMPOUND_JOINT.test(held.text.slice(-2) + next[0])) return;
    if (held.end - held.start === held.text.length) held.end--;
    held.text = held.text.slice(0, -1);
  }

  #addWords(text: string, start: number, end: number): void {
    if (text === "") return;
    if (this.#joint === "wordBreak") this.#dropHyphenBefore(text);
    if (this.#held?.isName) {
      this.#held.text += this.#space + text;
      this.#held.end = end;
    } else {
      this.#release();
      if (this.#space !== "") this.#sink({ text: this.#space, start: this.#end, end: this.#end });
      this.#held = { text, start, end, isName: this.#nameDepth > 0, notes: this.notes };
    }
    this.#end = end;
    this.#space = "";
    this.#isInBlock = true;
    this.#joint = undefined;
    this.#followsLineBreak = false;
  }
}

/** Cuts text that stands at `start` into the matches of a global pattern, none of them empty, and what lies between them. */
export function partsOf(text: string, start: number, pattern: RegExp): Part[] {
  const parts: Part[] = [];
  for (let from = 0; from < text.length; ) {
    pattern.lastIndex = from;
    const match = pattern.exec(text);
    const to = match?.index ?? text.length;
    if (to > from) parts.push({ text: text.slice(from, to), start: start + from, end: start + to, isMatch: false });
    if (!match) break;
    from = pattern.lastIndex;
    parts.push({ text: match[0], start: start + to, end: start + from, isMatch: true });
  }
  return parts;
}

interface Part extends Stretch {
  isMatch: boolean;
}

/** Calls `finish` to hand on the prose before a fault, which is still parsed when `onError` is `keep`. */
export function finishingOnFault(finish: () => void, reading: Reading): Reading {
  function attempt(step: () => void): void {
    try {
      step();
    } catch (error) {
      finish();
      throw error;
    }
  }
  return { ...reading, push: (chunk) => attempt(() => reading.push(chunk)), end: () => attempt(reading.end) };
}

/** The most characters that a reader holds at once. */
export const MAX_HELD_LENGTH = 20_000_000;

/** Reads a format that must be seen whole. Each line break becomes a line feed, and no offset moves. */
export function readingWhole(file: string, read: (source: string) => void, whyEmpty: () => string): Reading {
  let source = "";
  return {
    push(chunk) {
      source += chunk;
      if (source.length <= MAX_HELD_LENGTH) return;
      const problem = `${file} is longer than this format's limit of ${count(MAX_HELD_LENGTH, "character")}.`;
      throw new RootwardError("MARKUP_TOO_LONG", `${problem} Split it into several files.`);
    },
    end: () => read(source.replace(/\r(?=\r?\n)/g, " ").replaceAll("\r", "\n")),
    whyEmpty,
  };
}
