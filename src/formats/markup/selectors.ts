// The simple selectors of CSS, by which the options `elements` and `skipElements` name elements.
import { UsageError } from "../../document/errors.ts";
import { quote } from "../../document/messages.ts";

export type Attributes = Readonly<Record<string, string>>;

/** Says whether an element, whose name is in lower case, is one of those meant. */
export type Selector = (name: string, attributes: Attributes) => boolean;

const WORD = String.raw`[\p{L}\p{M}\p{N}_-]+`;
const SIMPLE_SELECTOR = RegExp(`^(?=.)((?:${WORD}:)?${WORD})?((?:[.#]${WORD})*)$`, "u");
/** A pseudo-class, as in `p:empty`, would otherwise pass for a name with a prefix, such as `tei:note`. */
const PSEUDO_CLASS =
  /:(?:(?:first|last|only|nth)-(?:child|of-type|line|letter)|empty|hover|focus|active|visited|checked|disabled|hidden|visible|before|after)(?![\w-])/i;

/** An XML element's name without its prefix, in lower case. */
export const localName = (name: string): string => name.slice(name.indexOf(":") + 1).toLowerCase();

function selectorOf(written: string, option: string, isXml: boolean): Selector {
  const [whole, tag = "", qualifiers] = SIMPLE_SELECTOR.exec(written.trim()) ?? [];
  if (whole === undefined || PSEUDO_CLASS.test(whole)) {
    const problem = `\`${option}\` has ${quote(written)}, which is not a simple selector.`;
    throw new UsageError("BAD_OPTION", `${problem} Give a name, a .class, an #id, or those joined, as in div.nav.`);
  }
  const wanted = isXml ? localName(tag) : tag.toLowerCase();
  // The name of an XML element may itself hold a full stop, as TEI.2 does.
  const dottedName = wanted + qualifiers.toLowerCase();
  const parts = qualifiers.match(/[.#][^.#]+/g) ?? [];
  const has = (part: string, attributes: Attributes): boolean =>
    part.startsWith("#")
      ? (attributes.id ?? attributes["xml:id"]) === part.slice(1)
      : (attributes.class ?? "").split(/\s+/).includes(part.slice(1));
  return (name, attributes) =>
    name === dottedName || ((wanted === "" || name === wanted) && parts.every((part) => has(part, attributes)));
}

/** Matches the elements that any of an option's selectors matches. Any other kind of selector is refused. */
export function anyOf(written: readonly string[], option: string, isXml = false): Selector {
  const selectors = written.map((selector) => selectorOf(selector, option, isXml));
  return (name, attributes) => selectors.some((matches) => matches(name, attributes));
}
