// A small treebank has too few verbs with pronouns written onto them, as in "decírtelo", for the segmenter to learn the
// pattern. These rules find more in the plain text. They only make sentences to learn from, and are not in the model.
import { NO_SPACE_AFTER } from "../../src/document/metadata.ts";
import { blankWord } from "../../src/document/sentence.ts";
import type { Parser, Sentence } from "../../src/entries/index.ts";

/** Gives the words of a token in lower case, if it is a verb with pronouns. */
type Splitter = (token: string, isVerb: (form: string) => boolean) => string[] | null;

const withoutStress = (word: string): string => word.normalize("NFD").replace("\u0301", "").normalize("NFC");

const spanish: Splitter = (token, isVerb) => {
  for (const pattern of [/^(.+)(me|te|se|nos|os)(l[oae]s?)$/, /^(.+?)(me|te|se|nos|l[oae]s?)$/]) {
    const [, stem, ...pronouns] = pattern.exec(token) ?? [];
    if (!stem) continue;
    const verb = stem.endsWith("ír") && isVerb(stem) ? stem : withoutStress(stem);
    // The accent that an imperative or a gerund gains tells it from a word that only ends like a pronoun.
    const fits = /[aeií]r$|^(?:di|da|haz|pon)$/.test(verb) || (verb !== stem && /[áéíóú].*[aeo]n?$/.test(stem));
    if (fits && isVerb(verb)) return [verb, ...pronouns];
  }
  return null;
};

const italian: Splitter = (token, isVerb) => {
  for (const pattern of [/^(.+)([mtscv]e|glie)(l[oaie]|ne)$/, /^(.+?)([mtscv]i|gli|l[oaie]|ne)$/]) {
    const [, stem, ...pronouns] = pattern.exec(token) ?? [];
    if (!stem) continue;
    const isImperative = /(?:[aei]te|iamo)$/.test(stem) || (/...a$/.test(stem) && /^(?:mi|lo)$/.test(pronouns[0]));
    if (/[aei]r$/.test(stem) ? isVerb(`${stem}e`) : (isImperative || /[ae]ndo$/.test(stem)) && isVerb(stem))
      return [stem, ...pronouns];
  }
  return null;
};

const french: Splitter = (token, isVerb) => {
  const [verb, ...pronouns] = token.split(/(?<!-t)(?=-)/);
  const isPronoun = (word: string): boolean =>
    /^(?:-t)?-(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|les?|la|lui|leur|en|y)$/.test(word);
  return pronouns.length > 0 && pronouns.every(isPronoun) && isVerb(verb) && token !== "rendez-vous"
    ? [verb, ...pronouns]
    : null;
};

export const CLITICS: Record<string, Splitter> = { es: spanish, fr: french, it: italian };

const MAX_SENTENCES = 6000;
/** One sentence is too few to teach a short word such as "dame", which looks like no other verb with pronouns. */
const SENTENCES_PER_WORD = 8;

function withSplits(sentence: Sentence, wordsOf: (form: string) => string[] | null): Sentence {
  const result: Sentence = { ...sentence, words: [], multiwordTokens: [] };
  const add = (form: string, misc: string[] = []): number =>
    result.words.push({ ...blankWord(result.words.length + 1, form), misc });
  for (const word of sentence.words) {
    const token = sentence.multiwordTokens.find(({ first, last }) => first <= word.id && word.id <= last);
    if (token && word.id > token.first) continue;
    const { form, misc } = token ?? word;
    const isName = word.id > 1 && /\p{L}/u.test(sentence.words[word.id - 2].form) && form !== form.toLowerCase();
    const found = token ? sentence.words.slice(token.first - 1, token.last).map((own) => own.form) : null;
    const words = (isName ? null : wordsOf(form)) ?? found;
    if (!words) add(form, misc);
    else if (words[1].startsWith("-")) {
      // After a hyphen, a pronoun is a token of its own.
      const parts = [form.slice(0, words[0].length), ...words.slice(1)];
      for (const [place, part] of parts.entries()) add(part, place + 1 < parts.length ? [NO_SPACE_AFTER] : misc);
    } else {
      const ids = words.map((own) => add(own));
      result.multiwordTokens.push({ first: ids[0], last: ids[ids.length - 1], form, feats: {}, misc });
    }
  }
  return result;
}

/** Some sentences without trees for each such verb of the paragraphs. `tagged` has the gold and silver trees. */
export function sentencesWithClitics(
  split: Splitter,
  paragraphs: readonly string[],
  segmenter: Parser,
  gold: readonly Sentence[],
  tagged: readonly Sentence[],
): Sentence[] {
  const formsIn = (trees: readonly Sentence[], tags: RegExp): Set<string> =>
    new Set(
      trees.flatMap(({ words }) =>
        words.flatMap(({ form, upos }) => (tags.test(upos ?? "") ? form.toLowerCase() : [])),
      ),
    );
  const [verbs, whole] = [formsIn(tagged, /VERB|AUX/), formsIn(gold, /./)];
  const wordsOf = (form: string): string[] | null =>
    whole.has(form.toLowerCase()) ? null : split(form.toLowerCase(), (verb) => verbs.has(verb));
  const [seen, sentences]: [Map<string, number>, Sentence[]] = [new Map(), []];
  const newIn = (text: string): string[] =>
    (text.toLowerCase().match(/[\p{L}-]+/gu) ?? []).filter(
      (word) => (seen.get(word) ?? 0) < SENTENCES_PER_WORD && wordsOf(word),
    );
  for (const paragraph of paragraphs) {
    if (sentences.length >= MAX_SENTENCES) break;
    if (newIn(paragraph).length === 0) continue;
    for (const sentence of segmenter.segment(paragraph).sentences) {
      const found = newIn(sentence.text ?? "");
      for (const word of found) seen.set(word, (seen.get(word) ?? 0) + 1);
      if (found.length > 0) sentences.push({ ...withSplits(sentence, wordsOf), comments: [] });
    }
  }
  return sentences;
}
