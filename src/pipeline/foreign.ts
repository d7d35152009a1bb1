// What becomes of text in a language that has no model.
import { RootwardError } from "../document/errors.ts";
import { nameOfLanguage, UNDETERMINED } from "../document/language-names.ts";
import type { Example, Prediction } from "../models/network.ts";
import type { Unit } from "./document-reader.ts";
import type { Languages, Notices } from "./languages.ts";

const PUNCTUATION = /^\p{P}+$/u;

/** UD's analysis of foreign text: every word is `X` with `Foreign=Yes`, and is `flat` under the first. Given cells stay. */
export function foreignAnalysis({ forms, heads: given, deprels }: Example): Prediction {
  const isMark = forms.map((form) => PUNCTUATION.test(form));
  const candidates = [
    given.indexOf(0),
    given.findIndex((head, at) => head === null && !isMark[at]),
    given.indexOf(null),
  ];
  const root = (candidates.find((at) => at >= 0) ?? 0) + 1;
  const heads = given.map((head, at) => head ?? (at + 1 === root ? 0 : root));
  return {
    lemma: forms,
    upos: isMark.map((mark) => (mark ? "PUNCT" : "X")),
    xpos: forms.map(() => "_"),
    feats: isMark.map((mark) => (mark ? "_" : "Foreign=Yes")),
    heads,
    deprels: heads.map((head, at) => deprels[at] ?? (head === 0 ? "root" : isMark[at] ? "punct" : "flat")),
  };
}

/** Text that the detector cannot place may be no language at all, so only a known language makes an error. */
export function checkNotAllForeign({ remedyFor }: Languages, codes: readonly (string | null)[]): void {
  const known = codes.find((code) => code !== UNDETERMINED);
  if (!known || codes.includes(null)) return;
  throw new RootwardError("UNSUPPORTED_LANGUAGE", `The text is in ${nameOfLanguage(known)}. ${remedyFor(known)}`);
}

/** Up to this many foreign units at the start wait, so that a short input with nothing else gives only its error. */
const MAX_WAITING = 1000;

/** Tells of each foreign language in a call's input, and refuses an input that has nothing else. */
export class ForeignWatch {
  readonly #languages: Languages;
  readonly #notices: Notices;
  /** These are the foreign languages that have come, and null stands for any text that has a model. */
  readonly #seen = new Set<string | null>();
  readonly #waiting: Unit[] = [];

  constructor(languages: Languages, notices: Notices, mayRefuse: boolean) {
    this.#languages = languages;
    this.#notices = notices;
    if (!mayRefuse) this.#seen.add(null);
  }

  push(unit: Unit): Unit[] {
    this.#seen.add(unit.language.isForeign ? unit.language.code : null);
    this.#waiting.push(unit);
    return this.#seen.has(null) || this.#waiting.length >= MAX_WAITING ? this.#release() : [];
  }

  end(): Unit[] {
    checkNotAllForeign(this.#languages, [...this.#seen]);
    return this.#release();
  }

  #release(): Unit[] {
    for (const { language } of this.#waiting) {
      const { code, isForeign } = language;
      if (!isForeign || code === null || this.#notices.has(code)) continue;
      const problem = `Some of the text is in ${nameOfLanguage(code)}, so its words are only marked X and Foreign=Yes.`;
      this.#notices.add(code, `${problem} ${this.#languages.remedyFor(code)}`);
    }
    return this.#waiting.splice(0);
  }
}
