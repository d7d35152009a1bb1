// What a pattern can ask of one word.
import { editDistance } from "../../document/edit-distance.ts";
import { NO_SPACE_AFTER } from "../../document/metadata.ts";
import type { Word } from "../../document/sentence.ts";
import { entityTypeOf } from "../entities.ts";
import type { Fault, Test, Value } from "./syntax.ts";

type Pairs = Readonly<Record<string, string>>;

const COLUMNS: Record<string, (word: Word) => string | null> = {
  id: ({ id }) => String(id),
  form: ({ form }) => form,
  lemma: ({ lemma }) => lemma,
  upos: ({ upos }) => upos,
  xpos: ({ xpos }) => xpos,
  feats: ({ feats }) =>
    Object.entries(feats)
      .map((pair) => pair.join("="))
      .join("|") || null,
  head: ({ head }) => (head === null ? null : String(head)),
  deprel: ({ deprel }) => deprel,
  misc: ({ misc }) => misc.join("|") || null,
  after: ({ misc }) => (misc.includes(NO_SPACE_AFTER) ? "" : " "),
  direction: ({ id, head }) => (!head ? null : id < head ? "before" : "after"),
  ner: entityTypeOf,
};

const MAPS: Record<string, (word: Word) => Pairs> = {
  feats: ({ feats }) => feats,
  misc: ({ misc }) => Object.fromEntries(misc.map((entry) => entry.split(/=(.*)/s))),
};

const CORENLP_NAMES = new Map(
  Object.entries({
    word: "form",
    value: "form",
    cpos: "upos",
    pos: "xpos",
    tag: "xpos",
    idx: "id",
    morphofeatures: "feats",
  }),
);

function columnNamed(name: string): string {
  const lower = name.toLowerCase();
  return CORENLP_NAMES.get(lower) ?? lower;
}

/** Reads a column, by UD's name or CoreNLP's, or else a feature, whose name begins with a capital. */
export function attributeReader(name: string): ((word: Word) => string | null) | undefined {
  if (Object.hasOwn(COLUMNS, columnNamed(name))) return COLUMNS[columnNamed(name)];
  return /^[A-Z]/.test(name) ? ({ feats }) => feats[name] ?? null : undefined;
}

export function noSuchAttribute(name: string): string {
  const near = [...Object.keys(COLUMNS), ...CORENLP_NAMES.keys()].find((known) => editDistance(known, name) <= 1);
  const remedy = `Use ${Object.keys(COLUMNS).join(", ")}, or a feature such as Tense.`;
  return `Words have no attribute "${name}". ${near ? `Did you mean "${near}"?` : remedy}`;
}

/** A group such as `(a+)+`, which can take exponential time to fail. */
const REPEATED_REPETITION = /(?<!\\)\((?:\?:)?(?:\\.|\[[^\]]*\]|[^()[\\])[*+]\)[*+]/;

/** A regular expression must match the whole text. A missing value matches nothing. */
export function valueTest(value: Value, fault: Fault): (text: string | null | undefined) => boolean {
  if ("text" in value) {
    const wanted = value.text.normalize("NFC");
    return (text) => text === wanted || text === value.text;
  }
  if (REPEATED_REPETITION.test(value.source)) {
    throw fault(value.at, "Repeating a repetition, as in (a+)+, can take years. Leave out the outer + or *.");
  }
  // Java lets a backslash stand before any mark, and sets the flag for case inside the expression.
  const escaped = value.source.replace(/\\([^\w])/gu, (_, mark: string) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
  const source = escaped.replace(/^\(\?[iu]+\)/, "");
  const flags = value.ignoresCase || /^\(\?u?i/.test(escaped) ? "iu" : "u";
  try {
    const whole = RegExp(`^(?:${RegExp(source, flags).source})$`, flags);
    return (text) => typeof text === "string" && whole.test(text);
  } catch (error) {
    const cause = (error as Error).message.split(": ").at(-1);
    throw fault(value.at, `The regular expression is wrong: ${cause}. Put \\ before a mark that stands for itself.`);
  }
}

function pairTest({ key, isNegated, value }: Test, fault: Fault): (pairs: Pairs) => boolean {
  if (value === null || Array.isArray(value)) throw fault(key.at, "Write a name and a value here, as in Tense:Past.");
  const [keyFits, valueFits] = [valueTest(key, fault), valueTest(value, fault)];
  return (pairs) => Object.keys(pairs).some((name) => keyFits(name) && valueFits(pairs[name])) !== isNegated;
}

export function wordTest({ key, isNegated, value }: Test, fault: Fault): (word: Word) => boolean {
  if (value === null) return ({ head }) => head === 0;
  if (!("text" in key)) throw fault(key.at, "An attribute's name should come first, as in {word:/dogs?/}.");
  const read = attributeReader(key.text);
  if (!read) throw fault(key.at, noSuchAttribute(key.text));
  if (!Array.isArray(value)) {
    const fits = valueTest(value, fault);
    return (word) => fits(read(word)) !== isNegated;
  }
  const pairsOf = MAPS[columnNamed(key.text)];
  if (!pairsOf) throw fault(key.at, `Only feats and misc take braces. Give ${key.text} one value.`);
  const tests = value.map((test) => pairTest(test, fault));
  return (word) => tests.every((fits) => fits(pairsOf(word))) !== isNegated;
}
