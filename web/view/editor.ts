// What the list and the inspector share: the selected word, and the way that an edit reaches the session.
import { RootwardError } from "../../src/document/errors.ts";
import type { Sentence } from "../../src/document/sentence.ts";
import { correctHead } from "../model/corrections.ts";
import { type Draft, edit, indexOfKey, sentenceIn } from "../model/draft.ts";
import type { Session } from "../model/session.ts";
import { byId } from "./dom.ts";
import { dismiss, notify } from "./notices.ts";

/** A word, by its sentence's key and its own id. */
export interface Place {
  key: number;
  id: number;
}

/** Pixels of what lies beyond a word that come into view with it. */
const REVEALED_MARGIN = 60;

export class Editor {
  readonly session: Session;
  readonly redraw: () => void;
  selected: Place | null = null;
  /** The next word to be chosen becomes the selected word's head. No other choice of a word edits anything. */
  isChoosingHead = false;
  /** The sentence of the latest correction, as it was before. */
  before: { key: number; conllu: string } | null = null;

  constructor(session: Session, redraw: () => void) {
    this.session = session;
    this.redraw = redraw;
  }

  sentenceAt(key: number): Sentence | undefined {
    const entry = this.session.draft.entries[indexOfKey(this.session.draft, key)];
    return entry && sentenceIn(entry);
  }

  elementAt({ key, id }: Place): SVGElement | null {
    return document.querySelector(`article[data-key="${key}"] .word[data-word="${id}"]`);
  }

  /** Selects a word, or none, and moves the focus to it. */
  select(place: Place | null, { isChoosingHead = false } = {}): void {
    // What was typed for the last word is committed as its field loses the focus, which must happen first.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    [this.selected, this.isChoosingHead] = [place, isChoosingHead];
    this.redraw();
    const element = place && this.elementAt(place);
    element?.focus({ preventScroll: true });
    this.reveal();
  }

  /** Scrolls the selected word into the space between the bar and the inspector, if it is not there. */
  reveal(): void {
    const element = this.selected && this.elementAt(this.selected);
    const tree = element?.closest(".tree");
    if (!element || !tree) return;
    const [word, frame, bar, inspector] = [element, tree, byId("bar"), byId("inspector")].map((own) =>
      own.getBoundingClientRect(),
    );
    const shift = (before: number, after: number): number =>
      before < 0 ? before - REVEALED_MARGIN : after > 0 ? after + REVEALED_MARGIN : 0;
    tree.scrollBy(shift(word.left - frame.left, word.right - frame.right), 0);
    scrollBy(0, shift(word.top - bar.bottom, word.bottom - inspector.top));
  }

  /** Returns whether the change was made. If it is refused, a message says why. */
  change(step: (draft: Draft) => Draft): boolean {
    try {
      this.session.change(step(this.session.draft));
      dismiss("refusal");
      return true;
    } catch (error) {
      if (!(error instanceof RootwardError)) throw error;
      notify(error.message, { topic: "refusal" });
      return false;
    }
  }

  correct(key: number, correction: (sentence: Sentence) => Sentence): boolean {
    return this.change((draft) => {
      const next = edit(draft, key, correction);
      this.before = { key, conllu: draft.entries[indexOfKey(draft, key)].conllu };
      return next;
    });
  }

  attach({ key, id }: Place, head: number): void {
    this.correct(key, (sentence) => correctHead(sentence, id, head));
    this.select({ key, id });
  }
}
