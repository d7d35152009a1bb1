// What all parts of the page share: the session, the desk, the selected word and the latest notice.
import type { RootwardError, Sentence } from "../../src/entries/common.ts";
import { correctHead, refusal } from "../model/corrections.ts";
import { correct, type Draft, type Entry, sentenceIn } from "../model/draft.ts";
import { Listing } from "../model/listing.ts";
import { pinsOf } from "../model/marks.ts";
import type { Desk, Place, Unconfirmed } from "../model/records.ts";
import type { Session, StepOptions } from "../model/session.ts";
import type { Notice } from "./notices.ts";

export const PAGE_SIZE = 20;

const formsOf = (entry?: Entry): string => String(entry?.conllu.match(/^\d+\t[^\t]+/gm));

export class Editor {
  readonly session: Session;
  readonly redraw: () => void;
  desk: Desk;
  listing: Listing;
  selected: Place | null = null;
  /** The next word to be chosen becomes the selected word's head. No other choice of a word edits anything. */
  isChoosingHead = false;
  /** This is the notice about the latest thing that the person did. The next thing that they do clears it. */
  notice: Notice | null = null;
  /** These are the texts for the status line of whatever is being read, loaded or written. */
  readonly activities: string[] = [];

  constructor(session: Session, desk: Desk, redraw: () => void) {
    [this.session, this.desk, this.listing, this.redraw] = [session, desk, new Listing(desk), redraw];
  }

  set(changes: Partial<Desk>): void {
    const isNew = Object.entries(changes).some(([name, value]) => this.desk[name as keyof Desk] !== value);
    if (isNew) this.desk = { ...this.desk, ...changes };
    this.redraw();
  }

  tell(notice: Notice | null): void {
    this.notice = notice;
    this.redraw();
  }

  entryAt(key: number | undefined): Entry | undefined {
    return this.session.draft.entries.find((entry) => entry.key === key);
  }

  listed(): Entry[] {
    return this.listing.listed(this.session.draft.entries, this.selected?.key);
  }

  pageOf(key: number | undefined): number {
    const at = this.listed().findIndex((entry) => entry.key === key);
    return at < 0 ? this.desk.page : Math.floor(at / PAGE_SIZE);
  }

  unconfirmedIn(key: number): Unconfirmed[] {
    return this.desk.unconfirmed.filter((typed) => typed.key === key && typed.forms === formsOf(this.entryAt(key)));
  }

  /** Gives the keys of the sentences in which something is unconfirmed. */
  keysTypedIn = (): number[] => this.desk.unconfirmed.flatMap(({ key }) => (this.unconfirmedIn(key)[0] ? key : []));

  /** Keeps what has been typed for a cell until it is confirmed. Null discards it. */
  type({ key, id }: Place, cell: Unconfirmed["cell"], value: string | null): void {
    const others = this.desk.unconfirmed.filter((own) => own.key !== key || own.id !== id || own.cell !== cell);
    if (value !== null) others.push({ key, id, cell, value, forms: formsOf(this.entryAt(key)) });
    this.set({ unconfirmed: others });
  }

  /** Refuses a step that would strand what has been typed in a sentence. */
  checkConfirmed(key: number, but?: "text"): void {
    const typed = this.unconfirmedIn(key).find(({ cell }) => cell !== but);
    if (typed) throw refusal(`“${typed.value}” has been typed in that sentence. Confirm or discard it first.`);
  }

  elementAt({ key, id }: Place, part = ".word"): SVGElement | null {
    return document.querySelector(`article[data-key="${key}"] ${part}[data-word="${id}"]`);
  }

  /** Selects a word, or none, and moves the focus to it. */
  select(place: Place | null, { isChoosingHead = false } = {}): void {
    [this.selected, this.isChoosingHead, this.notice] = [place, isChoosingHead, null];
    this.set({ page: this.pageOf(place?.key) });
    if (place) this.elementAt(place)?.focus({ preventScroll: true });
    this.reveal();
  }

  /** Scrolls the selected word into view, and as much of its label as fits with it. */
  reveal(): void {
    for (const part of this.selected ? [".label", ".word"] : [])
      this.elementAt(this.selected as Place, part)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Does something for the person. If it fails, a notice says why. */
  async attempt(work: () => unknown, activity?: string): Promise<boolean> {
    if (activity) this.activities.push(activity);
    if (activity || this.notice) this.tell(null);
    try {
      return (await work()) !== false;
    } catch (error) {
      const { code, message } = error as RootwardError;
      const retry = code === "DOWNLOAD_FAILED" ? () => this.attempt(work, activity) : undefined;
      this.notice = { message, isFault: true, retry };
      return false;
    } finally {
      if (activity) this.activities.splice(this.activities.indexOf(activity), 1);
      this.redraw();
    }
  }

  step(change: (draft: Draft) => Draft, options?: StepOptions): Promise<boolean> {
    return this.attempt(() => this.session.step(change, options));
  }

  /** The corrected word is selected first, so that it stays in view whatever becomes of the list. */
  correct(place: Place, correction: (sentence: Sentence) => Sentence): Promise<boolean> {
    this.select(place);
    return this.step((draft) => correct(draft, place.key, correction));
  }

  attach(place: Place, head: number): void {
    void this.correct(place, (sentence) => correctHead(sentence, place.id, head));
  }

  /** Undoes or redoes a step, and goes to what it changed, unless it changed many sentences. */
  travel(direction: "undo" | "redo"): void {
    const earlier = new Map(this.session.draft.entries.map((entry) => [entry.key, entry]));
    [this.isChoosingHead, this.notice] = [false, null];
    this.session.travel(direction);
    const changed = this.session.draft.entries.filter(({ key, conllu }) => earlier.get(key)?.conllu !== conllu);
    // Splitting, joining and deleting change two sentences.
    if (changed.length === 0 || changed.length > 2) return;
    const [now, was] = [changed[0], earlier.get(changed[0].key) ?? changed[0]].map((entry) => sentenceIn(entry).words);
    const word = now.find((own, at) => own.form !== was[at]?.form || String(pinsOf(own)) !== String(pinsOf(was[at])));
    this.select({ key: changed[0].key, id: word?.id ?? 1 });
  }
}
