// What a table can say of a match, by names such as `verb.lemma`, `file` and `meta.year`.
import { sentenceId } from "../../document/comments.ts";
import { UsageError } from "../../document/errors.ts";
import { phraseOf } from "../../trees/arguments.ts";
import { attributeReader, noSuchAttribute } from "../../trees/patterns/attributes.ts";
import type { Pattern } from "../../trees/patterns/pattern.ts";
import type { Hit } from "./report.ts";

export type Field = (hit: Hit) => string | null;

/** An id or a value of the metadata may be any JSON if it came from JSON Lines. */
const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

export const PLACES: Record<string, Field> = {
  file: ({ file }) => file,
  sentence: ({ sentence }) => sentenceId(sentence),
  document: ({ sentence: { document } }) => (document && document.id !== null ? asText(document.id) : null),
};

export const metadataOf = ({ sentence }: Hit): Record<string, string> =>
  Object.fromEntries(Object.entries(sentence.document?.meta ?? {}).map(([key, value]) => [key, asText(value)]));

function wordField(name: string | null, attribute: string): Field {
  const read = attributeReader(attribute);
  if (!read && attribute !== "phrase") throw new UsageError("BAD_OPTION", noSuchAttribute(attribute));
  return ({ match, sentence }) => {
    if (name !== null && !Object.hasOwn(match.words, name)) return null;
    const word = name === null ? match.word : match.words[name];
    return read ? read(word) : phraseOf(sentence, word).text;
  };
}

/** A name in the pattern comes before any other meaning. An attribute alone is that of the pattern's first word. */
export function fieldNamed(field: string, { wordNames, relationNames }: Pattern): Field {
  const [name, attribute] = field.split(/\.(.*)/s) as [string, string?];
  if (wordNames.includes(name)) return wordField(name, attribute ?? "form");
  if (relationNames.includes(field)) return ({ match }) => match.relations[field] ?? null;
  if (Object.hasOwn(PLACES, field)) return PLACES[field];
  if (field === "language") return ({ sentence }) => sentence.language ?? null;
  if (name === "meta" && attribute) return (hit) => metadataOf(hit)[attribute] ?? null;
  if (attribute === undefined && (field === "phrase" || attributeReader(field))) return wordField(null, field);
  if (relationNames.includes(name)) {
    const remedy = `Name its dependent, as in > {}=dependent, and count by dependent.${attribute}.`;
    throw new UsageError("BAD_OPTION", `"${name}" names a relation, which has only a label. ${remedy}`);
  }
  const others = wordNames.length > 0 ? `, or use one of ${wordNames.join(", ")}` : "";
  throw new UsageError(
    "BAD_OPTION",
    `The pattern has no word named "${name}". Name one, as in {}=${name || "verb"}${others}.`,
  );
}
