/** This is the code of a language that the detector does not know. */
export const UNDETERMINED = "und";

let english: Intl.DisplayNames | undefined;

/** A code that is no language's has no name. The names take milliseconds to load, so they wait for their first use. */
export function englishName(code: string): string | undefined {
  english ??= new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  return english.of(code);
}

/** Names a language in a message. */
export const nameOfLanguage = (code: string): string =>
  code === UNDETERMINED ? "a language that Rootward does not recognise" : (englishName(code) ?? code);
