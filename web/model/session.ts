// The present draft, the steps that led to it, and the loop that keeps the parser working on it.
import { lossesOf } from "./changes.ts";
import { type Draft, type Entry, indexOfKey, type ModelChoice, reconsidered, reshape, sentenceIn } from "./draft.ts";
import type { Engine } from "./engine.ts";
import { retyped, sentenceText } from "./retyping.ts";
import { splitAgain, textsToSplit } from "./sentences.ts";

export interface Listener {
  /** The draft has changed, or the work has stopped. */
  onChange(): void;
  /** Asks the person whether to go on, and tells them what would be lost. */
  confirm(question: string, losses: readonly string[]): Promise<boolean>;
}

export interface StepOptions {
  /** The person is asked this, even if the step loses no pin. */
  question?: string | false;
  /** Removing a pin or a mark is the very thing that the person asked for. */
  isMeant?: boolean;
}

const MAX_STEPS = 1000;
/** A correction waits for the batch that is under way, so batches are small. */
const BATCH_WORDS = 150;

export const needsWork = ({ stale, review }: Entry): boolean => stale !== undefined || review === undefined;

export class Session {
  /** These are the keys of the sentences to be parsed before all others. */
  inView: readonly number[] = [];
  /** The engine failed with this message, and gets no more work until the next step or `resume`. */
  failure: string | null = null;
  isWorking = false;
  draft: Draft;
  readonly #engine: Engine;
  readonly #listener: Listener;
  readonly #steps = { undo: [] as Draft[], redo: [] as Draft[] };
  /** This holds what the parser made of each entry, so that undoing a step does not undo the parsing that followed. */
  readonly #parsed = new WeakMap<Entry, Entry>();
  /** Choices of a model are numbered, so that one which loads slowly cannot undo a later one. */
  #choices = 0;

  constructor(draft: Draft, engine: Engine, listener: Listener) {
    this.draft = draft;
    this.#engine = engine;
    this.#listener = listener;
  }

  /** Every change to the document comes through here, so none loses a pin unasked. It says whether it was made. */
  async step(change: (draft: Draft) => Draft, { question, isMeant }: StepOptions = {}): Promise<boolean> {
    let next = change(this.draft);
    const losses = isMeant ? [] : lossesOf(this.draft, next);
    if (question || losses.length > 0) {
      if (!(await this.#listener.confirm(question || "Make this change?", losses))) return false;
      // The parser has gone on while the person was thinking.
      next = change(this.draft);
    }
    if (next === this.draft) return true;
    if (this.#steps.undo.push(this.draft) > MAX_STEPS) this.#steps.undo.shift();
    this.#steps.redo = [];
    this.resume(next);
    return true;
  }

  async retype(key: number, typed: string): Promise<boolean> {
    const { model, entries } = this.draft;
    const { language } = entries[indexOfKey(this.draft, key)];
    const conllu = await this.#engine.tokenize(model, language, sentenceText(typed));
    return this.step((draft) => reshape(draft, key, (sentence) => retyped(sentence, sentenceIn({ conllu }))));
  }

  /** A model that cannot be loaded changes nothing. The `spared` sentences keep their words, as corrected ones do. */
  async chooseModel(model: ModelChoice, spared: () => number[] = () => []): Promise<void> {
    const [turn, texts] = [++this.#choices, textsToSplit(this.draft, spared())];
    const { found, ...orders } = await this.#engine.split(model, texts);
    const splits = new Map(texts.map((text, at) => [text, found[at]]));
    if (turn === this.#choices)
      await this.step((draft) => splitAgain(reconsidered(draft, { model, ...orders }), spared(), splits));
  }

  can(direction: "undo" | "redo"): boolean {
    return this.#steps[direction].length > 0;
  }

  /** A draft names its own model and order, so they come back with the trees that they made. */
  travel(direction: "undo" | "redo"): void {
    const draft = this.#steps[direction].pop();
    if (!draft) return;
    this.#steps[direction === "undo" ? "redo" : "undo"].push(this.draft);
    // No key is given out twice, since what has been typed for a sentence goes by its key.
    this.resume(this.#withParses({ ...draft, nextKey: this.draft.nextKey }));
  }

  resume(draft = this.draft): void {
    [this.draft, this.failure] = [draft, null];
    if (!this.isWorking) void this.#work();
    this.#listener.onChange();
  }

  #withParses(draft: Draft): Draft {
    return { ...draft, entries: draft.entries.map((entry) => this.#parsed.get(entry) ?? entry) };
  }

  #nextBatch(): Entry[] {
    const waiting = this.draft.entries.filter(needsWork);
    const isInView = ({ key }: Entry): boolean => this.inView.includes(key);
    const stale = waiting.filter((entry) => entry.stale);
    const queue = [stale.filter(isInView), waiting.filter(isInView), stale].find(({ length }) => length > 0) ?? waiting;
    const batch: Entry[] = [];
    let words = 0;
    for (const entry of queue) {
      words += entry.conllu.split("\n").length;
      if (batch.length > 0 && (words > BATCH_WORDS || entry.language !== batch[0].language)) break;
      batch.push(entry);
    }
    return batch;
  }

  /** An answer counts only for the very entry that was asked about, so a late one can overwrite nothing. */
  async #work(): Promise<void> {
    const hasWork = (): boolean => this.failure === null && this.draft.entries.some(needsWork);
    for (this.isWorking = hasWork(); this.isWorking; this.#listener.onChange()) {
      const [{ model, order }, batch] = [this.draft, this.#nextBatch()];
      try {
        const results = await this.#engine.parse(model, batch, order);
        for (const [at, entry] of batch.entries())
          this.#parsed.set(entry, { ...entry, ...results[at], stale: undefined });
        this.draft = this.#withParses(this.draft);
      } catch (error) {
        if (model === this.draft.model) this.failure = (error as Error).message;
      }
      this.isWorking = hasWork();
    }
  }
}
