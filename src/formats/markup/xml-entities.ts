// The entities that an XML document declares (XML 1.0, sections 4.4 and 4.5). External ones are never loaded.
import { decodeHTMLStrict, decodeXML } from "entities/decode";
import type { RootwardError } from "../../document/errors.ts";
import { count } from "../../document/messages.ts";

const MAX_ENTITY_LENGTH = 10_000;
const MAX_ENTITY_DEPTH = 10;

export const REFERENCE = /&[^\s&;]+;/g;
const PREDEFINED = /^&(?:#|(?:amp|lt|gt|quot|apos);)/;
/** Comments, processing instructions and strings are matched too, so that nothing inside them passes for a declaration. */
const DTD_PART =
  /<!--.*?-->|<\?.*?\?>|<!ENTITY\s+(%\s+)?([^\s%]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)|"[^"]*"|'[^']*'|%[^\s%;]+;/gs;
/** Within an entity's value, a comment or CDATA section is matched whole, since it holds no references. */
const VALUE_PART = /(<!--.*?-->|<!\[CDATA\[.*?\]\]>|&[^\s&;]+;)/s;

/** The value of each entity by its reference, such as `&ship;` or `%names;`. An external entity has null. */
function declarationsIn(doctype: string): Map<string, string | null> {
  const values = new Map<string, string | null>();
  const included = new Set<string>();
  function scan(dtd: string, depth: number): void {
    for (const [part, isParameter, name, ...quoted] of dtd.matchAll(DTD_PART)) {
      if (name !== undefined) {
        const reference = `${isParameter ? "%" : "&"}${name};`;
        // Character references are decoded once here and again where the entity is used, so `&#38;#38;` is `&`.
        const value = (quoted[0] ?? quoted[1])?.replace(/&#\w+;/g, (character) => decodeXML(character));
        // Of several declarations of one entity, the first holds.
        if (!values.has(reference)) values.set(reference, value ?? null);
      } else if (part.startsWith("%") && !included.has(part) && depth < MAX_ENTITY_DEPTH) {
        included.add(part);
        scan(values.get(part) ?? "", depth + 1);
      }
    }
  }
  scan(doctype, 0);
  return values;
}

/**
 * Gives the XML that a reference stands for, with every declared entity in it expanded. What remains are references to
 * characters, and an entity that the document does not declare has its meaning in HTML.
 */
export function entityExpander(
  doctype: string,
  fault: (problem: string) => RootwardError,
): (reference: string) => string {
  const values = declarationsIn(doctype);
  const expanded = new Map<string, string>();
  function expand(reference: string, depth: number): string {
    const value = values.get(reference);
    if (PREDEFINED.test(reference) || (value === undefined && decodeHTMLStrict(reference) !== reference))
      return reference;
    if (value === undefined)
      throw fault(`${reference} is not declared in the file. Declare it, or write its text instead.`);
    if (value === null)
      throw fault(`${reference} is an external entity, and those are never loaded. Write its text instead.`);
    let xml = expanded.get(reference);
    if (xml !== undefined) return xml;
    xml = "";
    for (const [index, part] of value.split(VALUE_PART).entries()) {
      if (depth < MAX_ENTITY_DEPTH) xml += index % 2 === 1 && part.startsWith("&") ? expand(part, depth + 1) : part;
      if (depth < MAX_ENTITY_DEPTH && xml.length <= MAX_ENTITY_LENGTH) continue;
      const limits = `${count(MAX_ENTITY_LENGTH, "character")} or ${count(MAX_ENTITY_DEPTH, "level")}`;
      throw fault(`${reference} expands beyond the limit of ${limits}. Write its text instead.`);
    }
    expanded.set(reference, xml);
    return xml;
  }
  return (reference) => expand(reference, 0);
}
