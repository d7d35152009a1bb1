// The structure tags of VRT, each on a line of its own, and how sentences keep those that CoNLL-U has no place for.
import { decodeXML } from "entities/decode";

export interface Tag {
  name: string;
  kind: "open" | "close" | "empty";
  attributes: Map<string, string>;
}

/** A tag between sentences is kept in a comment that begins so. */
export const STRUCTURE_COMMENT = "# structure = ";
/** The tags within a sentence are kept in these entries of MISC. */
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
  /[&<>]/.test(text) ? text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;") : text;

/** A name as XML allows it: other characters become underscores, and it begins with a letter or an underscore. */
const xmlName = (name: string): string =>
  name.replace(/[^\p{L}\p{M}\p{Nd}_:.-]+|[ªµº]/gu, "_").replace(/^(?![\p{L}_])/u, "_");

/** Adds an attribute under a name that XML allows. If another attribute has that name, a number tells them apart. */
export function addAttribute({ attributes }: Tag, key: string, value: string): void {
  let name = xmlName(key);
  for (let number = 2; attributes.has(name); number++) name = `${xmlName(key)}_${number}`;
  attributes.set(name, value);
}

export function formatTag({ name, kind, attributes }: Tag): string {
  if (kind === "close") return `</${name}>`;
  const named: Tag = { name, kind, attributes: new Map() };
  for (const [key, value] of attributes) addAttribute(named, key, value);
  const written = Array.from(
    named.attributes,
    ([key, value]) => ` ${key}="${escaped(value).replaceAll('"', "&quot;")}"`,
  );
  return `<${name}${written.join("")}${kind === "empty" ? "/" : ""}>`;
}
