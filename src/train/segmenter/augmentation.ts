// A treebank shows few of the ways in which people type. Each augmentation rewrites a passage in one such way, with
// tokens and breaks that follow from the passage's own. They rest on Unicode's classes, and on no language.

import type { Random } from "../../nn/random.ts";
import { hasCapital } from "../../text/forms/known-words.ts";
import { capitalized } from "../../text/forms/spelling.ts";
import { standInsFor } from "../../text/forms/stand-ins.ts";
import type { SentenceRun } from "./surface.ts";

interface Token {
  form: string;
  spaced: boolean;
  ends: boolean | null;
}

/** Gives what stands in place of a token. */
type Rewrite = (token: Token, place: number, tokens: readonly Token[]) => Token | Token[];

/** An augmentation makes its random choices once for each passage. */
export type Augmentation = (dice: Dice) => Rewrite;

class Dice {
  readonly #random: Random;

  constructor(random: Random) {
    this.#random = random;
  }

  chance = (probability: number): boolean => this.#random.uniform() < probability;
  below = (limit: number): number => Math.floor(limit * this.#random.uniform());
  pick = <Item>(items: ArrayLike<Item>): Item => items[this.below(items.length)];
  letters = (length: number): string => Array.from({ length }, () => this.pick("abcdefghijklmnopqrstuvwxyz")).join("");
  number = (): string => String(1 + this.below(this.pick([9, 9, 99, 999])));
}

const isTerminal = ({ form }: Token): boolean => /^\p{Sentence_Terminal}+$/u.test(form);
const isWord = (token: Token | undefined): boolean => /^\p{L}{2,}$/u.test(token?.form ?? "");
const opensSentence = (place: number, tokens: readonly Token[]): boolean => place === 0 || !!tokens[place - 1].ends;
const glued = (form: string): Token => ({ form, spaced: false, ends: false });

/** The last of the new tokens takes over the space and the break that followed the old one. */
const followedBy = (token: Token, forms: readonly string[], spaced = false): Token[] => [
  { ...token, spaced, ends: false },
  ...forms.slice(0, -1).map(glued),
  { ...token, form: forms[forms.length - 1] },
];

const dashes: Augmentation = ({ chance, pick }) => {
  const [dash, spaced] = [pick("——–"), chance(0.2)];
  const isPause = ({ form }: Token): boolean => form === "," || /^\p{Pd}+$/u.test(form);
  let isNext = false;
  return (token, place, tokens) => {
    const isDash = isNext;
    isNext = place + 1 < tokens.length && !token.ends && isPause(tokens[place + 1]) && chance(0.6);
    if (isDash) return { ...token, form: dash, spaced: spaced || !!token.ends };
    if (isNext) return { ...token, spaced };
    return token.spaced && token.ends === false && chance(0.04)
      ? [
          { ...token, spaced },
          { ...glued(dash), spaced },
        ]
      : token;
  };
};

const { withStandIns } = standInsFor([]);

/** Each class's first stand-in must be known, whichever of its members the treebank uses. */
const standIns: Augmentation = ({ chance }) => {
  const [hasOtherStops, isSpaced] = [chance(0.3), chance(0.4)];
  return (token) => {
    if (hasOtherStops && token.form === "." && token.ends) return { ...token, form: "。", spaced: isSpaced };
    return { ...token, form: token.form === "..." ? "…" : withStandIns(token.form) };
  };
};

const emoji: Augmentation =
  ({ chance, pick }) =>
  (token, place, tokens) => {
    const faces = pick([["☺"], ["☺"], ["☺", "☺"], ["☺", "☺", "☺"]]);
    const isLast = !!tokens[place + 1]?.ends && isTerminal(tokens[place + 1]);
    if (token.ends && isTerminal(token) && chance(0.2)) return { ...token, form: "☺" };
    if (!chance(token.ends ? 0.4 : isLast ? 0.2 : 0.03)) return token;
    return followedBy(
      { ...token, spaced: token.spaced && chance(0.8) },
      token.ends || chance(0.7) ? faces : ["•"],
      chance(0.3),
    );
  };

const missingSpaces: Augmentation =
  ({ chance }) =>
  (token, place, tokens) => {
    const isBeforeCapital = /^\p{Lu}(?:\p{Ll}|$)/u.test(tokens[place + 1]?.form ?? "");
    const followsInitial = /^\p{L}$|\./u.test(tokens[place - 1]?.form ?? ".");
    return token.ends && isTerminal(token) && isBeforeCapital && !followsInitial && chance(0.7)
      ? { ...token, spaced: false }
      : token;
  };

const citations: Augmentation = ({ chance, pick, number, letters, below }) => {
  const raised = (): string[] => [number().replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)])];
  const note = (): string => (chance(0.85) ? number() : letters(1 + below(8)));
  const bracketed = (): string[] => Array.from({ length: pick([1, 1, 1, 2, 3]) }, () => ["[", note(), "]"]).flat();
  const [mark, spaced] = chance(0.9) ? [bracketed, chance(0.1)] : [raised, false];
  return (token, place, tokens) => {
    const isAtEnd = token.ends && (isTerminal(token) || (place > 0 && isTerminal(tokens[place - 1])));
    if (isAtEnd ? chance(0.7) : token.form === "," && chance(0.2)) return followedBy(token, mark(), spaced);
    return isWord(token) && !token.ends && chance(0.02) ? followedBy(token, mark(), chance(0.5)) : token;
  };
};

/** Makes tokens with brackets, such as 4.2(b). */
const brackets: Augmentation =
  ({ chance, letters, number }) =>
  (token) =>
    !token.ends && /^[\p{N}.]*\p{N}$/u.test(token.form) && chance(0.4)
      ? followedBy(token, ["(", chance(0.7) ? letters(1) : number(), ")"])
      : token;

/** One or more sentences go between quotes or brackets. What follows a quoted question may be its speech tag. */
const quotations: Augmentation = ({ chance, pick }) => {
  const [open, close] = pick(['""', '""', '""', "''", "()", "«»"]);
  let [isOpen, isTag] = [false, false];
  return (token, place, tokens) => {
    const next = tokens[place + 1]?.form ?? "";
    const own = isTag ? { ...token, form: token.form.toLowerCase() } : token;
    const opens = !isOpen && !isTag && opensSentence(place, tokens) && isWord(token) && chance(0.6);
    [isOpen, isTag] = [isOpen || opens, false];
    const before = opens ? [glued(open)] : [];
    if (!isOpen || !token.ends || (next !== "" && chance(0.3))) return [...before, own];
    isOpen = false;
    isTag = /^[?!]$/.test(token.form) && /^\p{Lu}\p{Ll}/u.test(next) && chance(0.4);
    return [...before, ...followedBy({ ...own, ends: !isTag }, [close])];
  };
};

/** A quotation may close right after a comma, which a treebank with other quotation marks never shows. */
const quotedClauses: Augmentation =
  ({ chance, pick }) =>
  (token) =>
    token.form === "," && token.spaced && chance(0.5) ? followedBy(token, [pick(`""'»`)]) : token;

/** What follows a comma and a closing quote is surely a speech tag, and is still one after a question mark. */
const speechTags: Augmentation =
  ({ pick }) =>
  (token, place, tokens) => {
    const quote = tokens[place + 1];
    const isBeforeTag = token.form === "," && !token.spaced && /^["'\p{Pf}]$/u.test(quote?.form ?? "") && quote.spaced;
    if (!isBeforeTag || quote.ends) return token;
    return { ...token, form: pick(/^\p{Ll}/u.test(tokens[place + 2]?.form ?? "") ? "?!?!." : "?!") };
  };

const lists: Augmentation = ({ chance, pick, below }) => {
  const [before, after] = pick([
    ["", "."],
    ["", "."],
    ["", "."],
    ["", ")"],
    ["", ".)"],
    ["(", ")"],
  ]);
  const [alphabet, bullet] = [chance(0.8) ? null : pick(["abcdefghij", "ABCDEFGHIJ"]), chance(0.15) ? pick("•*-") : ""];
  const [isNumbered, hasStops, spaced] = [bullet === "" || chance(0.5), chance(0.6), chance(0.8)];
  let item = chance(0.7) ? 0 : below(12);
  return (token, place, tokens) => {
    const isBare = (own?: Token): boolean => !hasStops && !!own?.ends && own.form === ".";
    if (isBare(token) && place > 0) return [];
    const own = isBare(tokens[place + 1]) ? { ...token, spaced: true, ends: true } : token;
    if (!opensSentence(place, tokens)) return own;
    const label = isNumbered ? [...before, alphabet?.[item++] ?? String(++item), ...after].map(glued) : [];
    if (label.length > 0) label[label.length - 1].spaced = true;
    return [...(bullet === "" ? [] : [{ ...glued(bullet), spaced }]), ...label, own];
  };
};

/** An abbreviation that the text never showed must be told by its place and length. */
const newAbbreviations: Augmentation =
  ({ chance, letters, below }) =>
  (token, place, tokens) => {
    const stop = tokens[place + 1];
    if (!isWord(token) || token.spaced || stop?.form !== "." || stop.ends !== false || !chance(0.7)) return token;
    const form = letters(2 + below(3));
    return { ...token, form: hasCapital(token.form) ? capitalized(form) : form };
  };

/** Makes asides such as "(dir. Varda)", in which any short word may be an abbreviation. */
const asides: Augmentation =
  ({ chance, pick }) =>
  (token, place, tokens) => {
    const [short, name] = [pick(tokens), pick(tokens)];
    if (!token.spaced || token.ends !== false || !isWord(short) || short.form.length > 5 || !chance(0.3)) return token;
    const names = tokens.slice(tokens.indexOf(name)).slice(0, pick([1, 2, 3]));
    if (!names.every(isWord) || place === 0) return token;
    const inside = names.map(({ form }, at) => ({ ...glued(capitalized(form)), spaced: at + 1 < names.length }));
    return [token, glued("("), glued(short.form), { ...glued("."), spaced: true }, ...inside, { ...token, form: ")" }];
  };

/** Makes codes such as p53, v2.1.0, or the 6c of a figure. */
const codes: Augmentation =
  ({ chance, pick, letters, number, below }) =>
  (token) => {
    if (!isWord(token) || !chance(0.05)) return token;
    const code = letters(1 + below(3)) + number() + pick(["", "", "", letters(1), letters(1) + number()]);
    if (chance(0.1)) return { ...token, form: `${pick(["", letters(1)])}${number()}.${below(20)}.${below(20)}` };
    if (chance(0.2)) return { ...token, form: number() + pick("abcd") };
    return { ...token, form: chance(0.5) ? code : code.toUpperCase() };
  };

/** Makes names such as package.json. Two words with a missing space between them differ in that both are known. */
const fileNames: Augmentation =
  ({ chance, pick, letters, below }) =>
  (token, place, tokens) => {
    if (!isWord(token) || token.form.length < 3 || !chance(0.06)) return token;
    if (isWord(tokens[place - 1]) && tokens[place - 1].spaced && chance(0.1))
      return { ...token, form: `.${letters(3)}` };
    const other = pick(tokens.slice(place)).form.toLowerCase();
    const ending = chance(0.3) && /^\p{Ll}{4,}$/u.test(other) ? other : letters(2 + below(3));
    return { ...token, form: `${token.form}${pick(["", "", "", `_${letters(4)}`, `.${letters(3)}`])}.${ending}` };
  };

/** Makes identifiers such as max_size and __init__. */
const identifiers: Augmentation =
  ({ chance, pick, letters }) =>
  (token) => {
    if (!isWord(token) || !chance(0.03)) return token;
    return { ...token, form: pick([`${token.form}_${letters(4)}`, `__${token.form.toLowerCase()}__`]) };
  };

const mailAddresses: Augmentation =
  ({ chance, pick, letters, number }) =>
  (token, _place, tokens) => {
    if (!isWord(token) || !chance(0.02)) return token;
    const words = tokens.filter(isWord).map(({ form }) => (chance(0.5) ? capitalized(form) : form));
    const rest = pick([
      "",
      number(),
      `.${pick(words)}`,
      `.${capitalized(letters(1))}.${pick(words)}`,
      `_${pick(words)}`,
    ]);
    return { ...token, form: `${pick(words)}${rest}@${pick(words)}.${letters(pick([2, 3]))}` };
  };

/** Each maker of names, with a pattern for the letter after which a treebank might split such a name. */
export const NAMES: readonly [Augmentation, RegExp][] = [
  [codes, /\p{L}(?=\d)/gu],
  [fileNames, /\p{Ll}(?=\.\p{Ll}{2})/gu],
  [identifiers, /\p{L}(?=_\p{L})/gu],
  [mailAddresses, /\p{L}(?=@\p{L})/gu],
];

/** `words` are abbreviations with stops inside them, such as Ph.D, that the plain text showed. */
export const dottedWords =
  (words: readonly string[]): Augmentation =>
  ({ chance, pick }) =>
  (token) =>
    isWord(token) && token.ends === false && chance(0.04) ? followedBy({ ...token, form: pick(words) }, ["."]) : token;

/** `clitics` are the endings of the treebank's multiword tokens that begin with an apostrophe or a hyphen. */
export const stacking =
  (clitics: readonly string[]): Augmentation =>
  ({ chance, pick }) =>
  (token) =>
    clitics.some((clitic) => token.form.endsWith(clitic)) && chance(0.5)
      ? { ...token, form: token.form + pick(clitics) }
      : token;

/** Each augmentation comes with the share of passages that it rewrites. */
export type Augmentations = readonly [augmentation: Augmentation, share: number][];

export const OF_TOKENS: Augmentations = [
  [dashes, 0.25],
  [standIns, 0.15],
  [emoji, 0.15],
  [missingSpaces, 0.2],
  [citations, 0.1],
  [brackets, 0.15],
  [quotations, 0.1],
  [quotedClauses, 0.05],
  [lists, 0.03],
];

export const OF_SENTENCES: Augmentations = [
  [speechTags, 0.5],
  [newAbbreviations, 0.1],
  [asides, 0.03],
  [dashes, 0.03],
  [standIns, 0.06],
  [emoji, 0.03],
  [quotations, 0.04],
  [citations, 0.04],
  [missingSpaces, 0.04],
  [lists, 0.04],
];

export function augmented(passage: SentenceRun, augmentations: Augmentations, random: Random): SentenceRun {
  const chosen = augmentations.filter(([, share]) => random.uniform() < share);
  if (chosen.length === 0) return passage;
  const dice = new Dice(random);
  const tokens = chosen.reduce(
    (sofar, [augmentation]) => sofar.flatMap(augmentation(dice)),
    passage.forms.map((form, place): Token => ({ form, spaced: passage.spaced[place], ends: passage.ends[place] })),
  );
  return {
    forms: tokens.map(({ form }) => form),
    spaced: tokens.map(({ spaced }) => spaced),
    ends: tokens.map(({ ends }) => ends),
  };
}
