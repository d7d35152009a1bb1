// Lays out marked-up text as a browser would: white space collapses, and only a block's end parts paragraphs.
import { RootwardError } from "../../document/errors.ts";
import { count } from "../../document/messages.ts";
import { BLOCK_END, type Notes, type ProseSink, type Reading, type Stretch } from "./prose.ts";

/** White space other than one space or line feed between two words, which can stay as it is. */
const LOOSE_SPACE = /\s{2,}|^\s|\s$|[^\S \n]/g;
const ENTITY = /&[^\s&;]+;/g;

export class Flow {
  /** These go with all text from now on. */
  notes: Notes | undefined;
  readonly #sink: ProseSink;
  #end = 0;
  #isInBlock = false;
  /** White space that waits for a word. A line break stays one, since in Chinese it is no space. */
  #space: "" | " " | "\n" = "";
  #isGlued = false;
  #followsLineBreak = false;
  /** The name that is being gathered, and how many of the open elements call for one. */
  #name: Stretch | undefined;
  #nameDepth = 0;

  constructor(sink: ProseSink) {
    this.#sink = sink;
  }

  /** Adds text that stands at `start`, or that the source spells otherwise between `start` and `end`. */
  add(text: string, start: number, end: number = start + text.length): void {
    const isLiteral = end - start === text.length;
    let from = 0;
    const addUpTo = (to: number): void =>
      this.#addWords(text.slice(from, to), isLiteral ? start + from : start, isLiteral ? start + to : end);
    for (const { index, 0: space } of text.matchAll(LOOSE_SPACE)) {
      addUpTo(index);
      this.space(/[\n\r]/.test(space) ? "\n" : " ");
      from = index + space.length;
    }
    addUpTo(text.length);
  }

  /** Adds text in which `decode` says what each entity, such as `&amp;`, stands for. */
  addEncoded(text: string, start: number, decode: (entity: string) => string): void {
    let from = 0;
    for (const { index, 0: entity } of text.matchAll(ENTITY)) {
      this.add(text.slice(from, index), start + from);
      from = index + entity.length;
      this.add(decode(entity), start + index, start + from);
    }
    this.add(text.slice(from), start + from);
  }

  space(kind: " " | "\n" = " "): void {
    if (this.#isInBlock && !this.#isGlued && this.#space !== "\n") this.#space = kind;
  }

  /** Joins the next word to the last, whatever white space lies between them. */
  glue(): void {
    this.#space = "";
    this.#isGlued = true;
  }

  /** One is a space, and two in a row end the block. */
  lineBreak(): void {
    if (this.#followsLineBreak) this.endBlock();
    this.space("\n");
    this.#followsLineBreak = true;
  }

  endBlock(): void {
    this.#finishName();
    if (this.#isInBlock) this.#sink({ text: BLOCK_END, start: this.#end, end: this.#end });
    this.#isInBlock = false;
    this.#space = "";
  }

  /** All text up to the matching `closeName` is one token. */
  openName(): void {
    this.#nameDepth++;
  }

  closeName(): void {
    if (this.#nameDepth > 0 && --this.#nameDepth === 0) this.#finishName();
  }

  #finishName(): void {
    if (this.#name) this.#sink(this.#name);
    this.#name = undefined;
  }

  #addWords(text: string, start: number, end: number): void {
    if (text === "") return;
    const { notes } = this;
    if (this.#name) Object.assign(this.#name, { text: this.#name.text + this.#space + text, end });
    else {
      if (this.#space !== "") this.#sink({ text: this.#space, start: this.#end, end: this.#end });
      if (this.#nameDepth > 0) this.#name = { text, start, end, isName: true, notes };
      else this.#sink({ text, start, end, notes });
    }
    this.#end = end;
    this.#space = "";
    this.#isInBlock = true;
    this.#isGlued = false;
    this.#followsLineBreak = false;
  }
}

/** The most that a reader holds at once. */
export const MAX_HELD_LENGTH = 20_000_000;

/** Reads a format that must be seen whole. Each line break becomes a line feed, and no offset moves. */
export function readingWhole(file: string, read: (source: string) => void): Reading {
  let source = "";
  return {
    push(chunk) {
      source += chunk;
      if (source.length <= MAX_HELD_LENGTH) return;
      const problem = `${file} is longer than this format's limit of ${count(MAX_HELD_LENGTH, "character")}.`;
      throw new RootwardError("MARKUP_TOO_LONG", `${problem} Split it into several files.`);
    },
    end: () => read(source.replace(/\r(?=\r?\n)/g, " ").replaceAll("\r", "\n")),
  };
}
