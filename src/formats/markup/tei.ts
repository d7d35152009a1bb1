// What the elements of TEI mean for the reading text of an edition.
import { type Elements, type Role, rolesOf } from "./elements.ts";
import type { Stretch } from "./prose.ts";
import type { Attributes, Selector } from "./selectors.ts";

export interface XmlElement {
  name: string;
  attributes: Attributes;
  children: (XmlElement | Stretch)[];
}

/** Any other element of TEI is a phrase. */
const TEI_ROLES = rolesOf({
  block: `tei text front body back group div div1 div2 div3 div4 div5 div6 div7 p ab head s u lg sp speaker stage list
    item table row cell figure trailer byline dateline opener closer salute signed epigraph argument postscript titlepage
    titlepart doctitle docauthor docimprint docedition castitem castlist listbibl biblstruct entry floatingtext`,
  word: "w forename surname rolename addname namelink genname settlement region country",
  name: "code ident gi att tag val formula",
  aside: `note notegrp fw del surplus rdg wit witdetail metamark figdesc desc gap index interp interpgrp spangrp fs
    certainty precision respons`,
  figure: "teiheader facsimile sourcedoc standoff listwit listapp eg egxml binaryobject",
  space: "l lb pb cb gb space label addrline pause",
});

const PAGE_OR_LINE_BREAKS = ["lb", "pb", "cb", "gb"];

export function teiRoleOf(name: string, attributes: Attributes, elements: Elements, isInBrokenWord: boolean): Role {
  if (attributes.break === "no") return "wordBreak";
  if (PAGE_OR_LINE_BREAKS.includes(name) && attributes.break !== "yes") {
    // Editions older than the attribute `break` say so in `type`, or by the mark that ends the line.
    const isInWord = /^(?:inword|worddiv)$/i.test(attributes.type ?? "") || isInBrokenWord || elements.isInside("w");
    if (isInWord) return "wordBreak";
  }
  // An abbreviation's mark gives way to the letters that the editor supplies.
  if (name === "am" && elements.isInside("expan")) return "aside";
  if (name === "del" && elements.isInside("restore")) return "inline";
  // An apparatus entry that points at its lemma only repeats words that stand in the text.
  if (name === "app" && attributes.from !== undefined) return "aside";
  return TEI_ROLES.get(name) ?? "inline";
}

/** These elements hold alternatives for one place in the text. The white space between those is layout. */
export const ALTERNATIVES = ["choice", "app", "rdggrp", "subst"];

/** The editor's readings, of which the first that is offered is read. */
const PREFERRED = ["lem", "corr", "reg", "expan", "ex", "supplied"];
/** What the source itself has is read only if nothing else is offered. */
const ORIGINALS = ["sic", "orig", "abbr", "am"];

const elementsIn = ({ children }: XmlElement): XmlElement[] => children.filter((child) => "name" in child);

function readingsIn(group: XmlElement, isSkipped: Selector): XmlElement[] {
  return elementsIn(group).flatMap((child) => {
    if (isSkipped(child.name, child.attributes)) return [];
    if (child.name === "rdggrp") return readingsIn(child, isSkipped);
    const isReading =
      group.name === "choice" ? TEI_ROLES.get(child.name) !== "aside" : /^(?:lem|rdg)$/.test(child.name);
    return isReading ? [child] : [];
  });
}

/** Says for each reading of a `choice` or `app` whether it is the one to be read. A skipped reading is never chosen. */
export function chooseReading(group: XmlElement, isSkipped: Selector): Map<XmlElement, boolean> {
  const readings = group.name === "choice" || group.name === "app" ? readingsIn(group, isSkipped) : [];
  const chosen =
    readings.find(({ name }) => PREFERRED.includes(name)) ??
    readings.find(({ name }) => !ORIGINALS.includes(name)) ??
    readings[0];
  return new Map(readings.map((reading) => [reading, reading === chosen]));
}
