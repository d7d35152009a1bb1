// The structure tags of VRT, each on a line of its own, and how sentences keep those that CoNLL-U has no place for.
import { decodeXML } from "entities/decode";

export interface Tag {
  name: string;
  kind: "open" | "close" | "empty";
  attributes: Map<string, string>;
}

/** A tag between sentences is kept in such a comment. */
export const STRUCTURE_COMMENT = "# structure = ";
/** Those within a sentence are kept in these entries of MISC. */
export const TAG_ENTRIES = ["TagsBefore", "TagsAfter"];
/** The attributes of a paragraph, but for its id, are kept in comments whose keys begin so. */
export const PARAGRAPH_PREFIX = "newpar::";

const ATTRIBUTE = /([^\s=<>]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))/g;
const TAG = /^<(\/?)([a-z_][\w.:-]*)( .*?)?(\/?)>$/is;

export function parseTag(line: string): Tag | undefined {
  const [, closes, name, rest = "", isEmpty] = TAG.exec(line) ?? [];
  if (name === undefined) return undefined;
  const attributes = Array.from(rest.matchAll(ATTRIBUTE), ([, key, ...values]): [string, string] => [
    key,
    decodeXML(values.join("")).replace(/\s+/g, " ").trim(),
  ]);
  return { name, kind: closes ? "close" : isEmpty ? "empty" : "open", attributes: new Map(attributes) };
}

export const escaped = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export function formatTag({ name, kind, attributes }: Tag): string {
  if (kind === "close") return `</${name}>`;
  const named = new Map(
    Array.from(attributes, ([key, value]) => [key.replace(/[^\p{L}\p{N}_:.-]+|^(?=\d)/gu, "_"), value]),
  );
  const written = Array.from(named, ([key, value]) => ` ${key}="${escaped(value).replaceAll('"', "&quot;")}"`);
  return `<${name}${written.join("")}${kind === "empty" ? "/" : ""}>`;
}
