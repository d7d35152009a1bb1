// Where a file can be cut so that the language of a shard's text needs nothing from the other side.
import { evidenceOf, type Languages, LanguageTracker } from "../pipeline/languages.ts";

/** A paragraph or a sentence, with the language that is stated for it, if any. */
export interface Prose {
  text: string;
  stated: string | null;
}

/** Finding a language takes time, so text is judged only near the places where a cut is wanted. */
export class SeamFinder {
  readonly #languages: Languages;
  readonly #areSentences: boolean;
  #unjudged: Prose[] = [];
  #tracker: LanguageTracker<null>;

  constructor(languages: Languages, areSentences: boolean) {
    this.#languages = languages;
    this.#areSentences = areSentences;
    this.#tracker = new LanguageTracker(languages);
  }

  add(prose: Prose): void {
    if (prose.stated) this.#unjudged = [];
    if (this.#languages.choice !== "named") this.#unjudged.push(prose);
  }

  /** A cut is safe if a tracker that begins at the next text is at once in the state of one that has read it all. */
  isSafeBefore(next: Prose): boolean {
    if (this.#languages.choice === "named") return true;
    // Text that can tell its language makes all before it irrelevant.
    const from = this.#unjudged.findLastIndex(
      (prose) => !prose.stated && this.#evidenceOf(prose).at(-1)?.candidates.length === 1,
    );
    for (const prose of this.#unjudged.splice(0).slice(Math.max(from, 0)))
      for (const evidence of this.#evidenceOf(prose)) this.#tracker.push(null, evidence, prose.stated);
    const fresh = new LanguageTracker(this.#languages);
    fresh.push(null, this.#evidenceOf(next)[0], next.stated);
    return fresh.settled !== null && fresh.settled === this.#tracker.settled;
  }

  #evidenceOf({ text }: Prose): ReturnType<typeof evidenceOf> {
    return evidenceOf(this.#languages, text, this.#areSentences);
  }
}
