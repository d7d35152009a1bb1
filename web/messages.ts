// What the page asks of its worker.
import type { ParserInfo, Sentence } from "../src/entries/browser.ts";

/** A sentence's trees at each order that the model has, from the first. */
export type Trees = Sentence[];

export interface Tasks {
  load(model: string | Uint8Array): Promise<ParserInfo["model"]>;
  /** Splits raw text, or reads CoNLL-U. */
  read(text: string): Promise<Sentence[]>;
  decode(file: { name: string; bytes: Uint8Array }): Promise<string>;
  /** Heads that the sentences have are pinned. */
  parse(sentences: Sentence[]): Promise<Trees[]>;
}

export interface Request {
  id: number;
  task: keyof Tasks;
  input: unknown;
}

export type Reply = { id: number; result: unknown } | { id: number; error: string; code: string } | { loaded: number };
