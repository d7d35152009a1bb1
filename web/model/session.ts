// The present draft, the steps that led to it, and the loop that keeps the parser working on it.
import type { Draft, Entry } from "./draft.ts";
import type { Parsed, Request } from "./parsing.ts";
import { type Found, settled, textsToSplit } from "./typing.ts";

export interface Engine {
  split(texts: string[]): Promise<Found[][]>;
  parse(requests: Request[], order: 1 | 2): Promise<Parsed[]>;
}

export interface Listener {
  /** The draft has changed, or the work has stopped. */
  onChange(): void;
  /** The engine failed, and gets no more work until the next change or `resume`. */
  onFailure(error: Error): void;
}

const MAX_STEPS = 1000;
/** A correction waits for the batch that is under way, so batches are small. */
const BATCH_WORDS = 150;

const needsWork = ({ stale, review }: Entry): boolean => stale !== undefined || review === undefined;

export class Session {
  #draft: Draft;
  readonly #listener: Listener;
  readonly #past: Draft[] = [];
  #future: Draft[] = [];
  /** What the parser made of each entry, so that undoing a step does not undo the parsing that went on after it. */
  readonly #parsed = new WeakMap<Entry, Entry>();
  #engine: Engine | null = null;
  #isWorking = false;
  /** The keys of the sentences to be parsed before all others. */
  inView: readonly number[] = [];

  constructor(draft: Draft, listener: Listener) {
    this.#draft = draft;
    this.#listener = listener;
  }

  get draft(): Draft {
    return this.#draft;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  get isWorking(): boolean {
    return this.#isWorking;
  }

  /** Takes a step that can be undone. One that `continues` the last is undone along with it. */
  change(next: Draft, { continues = false } = {}): void {
    if (next === this.#draft) return;
    if (!continues && this.#past.push(this.#draft) > MAX_STEPS) this.#past.shift();
    this.#future = [];
    this.#show(next);
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  /** Without an engine the work stops, and what is under way is thrown away. */
  resume(engine: Engine | null = this.#engine): void {
    this.#engine = engine;
    this.#show(this.#draft);
  }

  #travel(from: Draft[], to: Draft[]): void {
    const draft = from.pop();
    if (!draft) return;
    to.push(this.#draft);
    this.#show(this.#withParses(draft));
  }

  #withParses(draft: Draft): Draft {
    return { ...draft, entries: draft.entries.map((entry) => this.#parsed.get(entry) ?? entry) };
  }

  #show(draft: Draft): void {
    this.#draft = draft;
    if (!this.#isWorking) void this.#work();
    this.#listener.onChange();
  }

  #nextBatch(): Entry[] {
    const waiting = this.#draft.entries.filter(needsWork);
    const isInView = ({ key }: Entry): boolean => this.inView.includes(key);
    const stale = waiting.filter((entry) => entry.stale);
    const queue = [stale.filter(isInView), waiting.filter(isInView), stale].find(({ length }) => length > 0) ?? waiting;
    const batch: Entry[] = [];
    let words = 0;
    for (const entry of queue) {
      words += entry.conllu.split("\n").length;
      if (batch.length > 0 && words > BATCH_WORDS) break;
      batch.push(entry);
    }
    return batch;
  }

  /** An answer counts only for the very text or entry that was asked about, so a late one can overwrite nothing. */
  async #step(engine: Engine): Promise<void> {
    if (this.#draft.typing) {
      const texts = textsToSplit(this.#draft);
      const found = await engine.split(texts);
      if (engine !== this.#engine) return;
      this.#draft = settled(this.#draft, new Map(texts.map((text, at) => [text, found[at]])));
      return;
    }
    const batch = this.#nextBatch();
    const requests = batch.map(({ conllu, stale }) => ({ conllu, stale }));
    const results = await engine.parse(requests, this.#draft.order);
    if (engine !== this.#engine) return;
    for (const [at, entry] of batch.entries()) this.#parsed.set(entry, { ...entry, ...results[at], stale: undefined });
    this.#draft = this.#withParses(this.#draft);
  }

  async #work(): Promise<void> {
    const hasWork = (): boolean => this.#draft.typing !== null || this.#draft.entries.some(needsWork);
    this.#isWorking = this.#engine !== null && hasWork();
    while (this.#isWorking && this.#engine) {
      const engine = this.#engine;
      try {
        await this.#step(engine);
        this.#isWorking = this.#engine !== null && hasWork();
      } catch (error) {
        this.#isWorking = this.#engine !== null && engine !== this.#engine && hasWork();
        if (engine === this.#engine) this.#listener.onFailure(error as Error);
      }
      this.#listener.onChange();
    }
  }
}
