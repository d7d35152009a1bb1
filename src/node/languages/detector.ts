// Tells the language of a text, or of a name that a user states.

import { memoized } from "../../document/strings.ts";
import type { Detector } from "../../pipeline/languages.ts";
import { createJudge, type JudgeOptions } from "./evidence.ts";
import { knownLanguages } from "./ngrams.ts";
import { languageCode, languageNamed, SMALL_MODELS } from "./ready-models.ts";
import { evidenceIn } from "./windows.ts";

/** The detector knows Serbian in Cyrillic alone, and takes it for Croatian in Latin letters. */
export const isDetectable = (code: string): boolean =>
  SMALL_MODELS.some((model) => model.code === code) || (code !== "sr" && knownLanguages().includes(code));

const ownName = (code: string): string => new Intl.DisplayNames(code, { type: "language" }).of(code) ?? code;

function statedCode(stated: string): string | null {
  const tag = stated.trim().toLowerCase();
  const code = languageCode(tag.split(/[-_]/)[0]);
  const name = tag.replace(/\s*\(.*/, "");
  const ready = languageNamed(name);
  if (ready) return code !== null && code === ready.alias ? code : ready.code;
  const english = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  // These codes stand for an undetermined language, for several and for none, and R and pandas write the last two.
  if (code && !["und", "mul", "mis", "zxx", "na", "nan"].includes(code) && english.of(code)) return code;
  const isCalled = (own: string): boolean => [english.of(own), ownName(own)].some((one) => one?.toLowerCase() === name);
  return knownLanguages().find(isCalled) ?? null;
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
