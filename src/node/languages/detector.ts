// Tells the language of a text, or of a name that a user states.

import { englishName } from "../../document/language-names.ts";
import { memoized } from "../../document/strings.ts";
import type { Detector } from "../../pipeline/languages.ts";
import { createJudge, type JudgeOptions } from "./evidence.ts";
import { knownLanguages } from "./ngrams.ts";
import { languageCode, languageNamed, smallModelOf } from "./ready-models.ts";
import { evidenceIn } from "./windows.ts";

export const isDetectable = (code: string): boolean =>
  smallModelOf(code) !== undefined || knownLanguages().includes(code);

const ownName = (code: string): string | undefined => new Intl.DisplayNames(code, { type: "language" }).of(code);

/** These codes stand for an undetermined language, for several and for none, and R and pandas write the last two. */
const NO_LANGUAGE = ["und", "mul", "mis", "zxx", "na", "nan"];

function statedCode(stated: string): string | null {
  const tag = stated.trim().toLowerCase();
  const code = languageCode(tag.split(/[-_]/)[0]);
  if (code && !NO_LANGUAGE.includes(code) && englishName(code)) return code;
  const name = tag.replace(/\s*\(.*/, "");
  const isCalled = (own: string): boolean =>
    [englishName(own), ownName(own)].some((one) => one?.toLowerCase() === name);
  return languageNamed(name)?.code ?? knownLanguages().find(isCalled) ?? null;
}

export function createDetector(options: JudgeOptions): Detector {
  const judge = createJudge(options);
  const codeOf = memoized(statedCode, 200, 50);
  return {
    evidenceIn: (text) => evidenceIn(text, judge),
    guess: judge.guess,
    isFamiliar: judge.isFamiliar,
    codeOf: (stated) => (typeof stated === "string" && stated !== "" ? codeOf(stated) : null),
  };
}
