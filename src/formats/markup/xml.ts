// XML of any vocabulary, with TEI and XHTML understood. Nothing but the source itself is ever read.
import { decodeHTMLStrict, decodeXML } from "entities/decode";
import { SaxesParser } from "saxes";
import type { RootwardError } from "../../document/errors.ts";
import { count, errorAt } from "../../document/messages.ts";
import { Elements, localName, type RoleFinder, rolesOf } from "./elements.ts";
import { isFeed, unescapedHtml } from "./feeds.ts";
import { Flow, MAX_HELD_LENGTH } from "./flow.ts";
import { htmlRoleOf, readHtml } from "./html.ts";
import type { ProseReader } from "./prose.ts";

/** Names that mean the same in most vocabularies, such as DocBook and JATS. */
const COMMON_ROLES = rolesOf({
  block: "p para div section sec li listitem item td th cell entry head title h1 h2 h3 h4 h5 h6 s",
  inline: "a b i u em strong span sub sup hi emph emphasis italic bold sc xref",
  name: "code literal monospace",
  aside: "script style",
  figure: "pre programlisting screen",
  lineBreak: "br",
});

/** An element within one of these is a phrase, even if it comes first. */
const PARAGRAPHS = ["p", "para", "s", "title"];

const commonRoleOf: RoleFinder = (name, _attributes, parent) =>
  COMMON_ROLES.get(name) ?? (PARAGRAPHS.includes(parent) ? "inline" : "unknown");

/** Any other element of TEI is a phrase. */
const TEI_ROLES = rolesOf({
  block: `tei text front body back group div div1 div2 div3 div4 div5 div6 div7 p ab head s u lg sp speaker stage list
    item table row cell figure trailer byline dateline opener closer salute signed epigraph argument postscript titlepage
    titlepart doctitle docauthor docimprint docedition castitem castlist listbibl biblstruct entry floatingtext`,
  word: "w forename surname rolename addname namelink genname settlement region country",
  name: "code ident gi att tag val formula",
  aside: "note fw del surplus rdg rdggrp figdesc desc gap index interp interpgrp spangrp",
  figure: "teiheader facsimile sourcedoc standoff eg egxml binaryobject",
  space: "l lb pb cb space label addrline pause",
});

/** Within a `choice`, these give way to the editor's reading. */
const TEI_ORIGINALS = ["sic", "orig", "abbr", "am"];

/** These hold only elements, so white space within them is layout, and parts no word. */
const TEI_ALTERNATIVES = ["choice", "subst", "app"];

const teiRoleOf: RoleFinder = (name, attributes, parent) => {
  if (parent === "choice" && TEI_ORIGINALS.includes(name)) return "aside";
  return attributes.break === "no" ? "glue" : (TEI_ROLES.get(name) ?? "inline");
};

function vocabularyOf(root: string, namespace = ""): RoleFinder {
  if (/^tei(?:corpus)?(?:\.2)?$/.test(root) || namespace.includes("tei-c.org")) return teiRoleOf;
  return root === "html" ? htmlRoleOf : commonRoleOf;
}

const CDATA_START = "<![CDATA[";
const HTML_TAG = /<\/(?:p|a|b|i|em|strong|div|span|li)>|<(?:p|br ?\/?)>/i;

const MAX_ENTITY_LENGTH = 10_000;
const MAX_ENTITY_DEPTH = 10;
/** Entities may add this many characters to a document, and as many again as it has itself. */
const FREE_EXPANSION = 1_000_000;
const DECLARATION = /<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)/g;

type Fault = (code: string, problem: string) => RootwardError;

/** Says what an entity such as `&amp;` stands for. One that the document does not declare has its meaning in HTML. */
function entityDecoder(doctype: string, fault: Fault): (entity: string) => string {
  const declared = new Map(
    Array.from(doctype.matchAll(DECLARATION), ([, name, a, b]): [string, string | undefined] => [`&${name};`, a ?? b]),
  );
  const expanded = new Map<string, string>();
  function decode(entity: string, depth: number): string {
    if (entity.startsWith("&#")) return decodeXML(entity);
    if (!declared.has(entity)) {
      const text = decodeHTMLStrict(entity);
      if (text !== entity) return text;
      throw fault("XML_ENTITY", `${entity} is not declared in the file. Declare it, or write its text instead.`);
    }
    const value = declared.get(entity);
    if (value === undefined)
      throw fault("XML_ENTITY", `${entity} is an external entity, and those are never loaded. Write its text instead.`);
    const text = expanded.get(entity) ?? expand(entity, value.replace(/<[^<>]*>/g, ""), depth);
    expanded.set(entity, text);
    return text;
  }
  function expand(entity: string, value: string, depth: number): string {
    let text = "";
    for (const [index, part] of value.split(/(&[^\s&;]+;)/).entries()) {
      if (depth < MAX_ENTITY_DEPTH) text += index % 2 === 1 ? decode(part, depth + 1) : part;
      if (depth < MAX_ENTITY_DEPTH && text.length <= MAX_ENTITY_LENGTH) continue;
      const limits = `${count(MAX_ENTITY_LENGTH, "character")} or ${count(MAX_ENTITY_DEPTH, "level")}`;
      throw fault("XML_ENTITY", `${entity} expands beyond the limit of ${limits}. Write its text instead.`);
    }
    return text;
  }
  return (entity) => decode(entity, 0);
}

export const xml: ProseReader = (sink, context) => {
  const flow = new Flow(sink);
  const elements = new Elements(flow, context);
  const parser = new SaxesParser({ xmlns: false });
  const fault: Fault = (code, problem) => errorAt({ file: context.file, line: parser.line }, code, problem);
  let decode = entityDecoder("", fault);
  let roleOf: RoleFinder | undefined;
  let [expansion, followsComment, holdsEscapedHtml] = [0, false, false];
  /** The parser reports text decoded and without a place, so it is taken from the source since the last markup. */
  let [held, heldStart] = ["", 0];
  /** Text waits for the markup after it, which may show that it ends in the hyphen of a broken word. */
  let waiting = { text: "", start: 0 };

  function takeUpTo(end: number): { text: string; start: number } {
    const taken = { text: held.slice(0, end - heldStart), start: heldStart };
    [held, heldStart] = [held.slice(end - heldStart), end];
    return taken;
  }

  function readAsHtml(html: string, start: number): void {
    const reading = readHtml(flow, { ...context, elements: [] }, start);
    reading.push(html);
    reading.end();
  }

  function readText(text: string, start: number): void {
    const isLayout = roleOf === teiRoleOf && TEI_ALTERNATIVES.includes(elements.parent) && text.trim() === "";
    if (text === "" || isLayout || !elements.admits(text)) return;
    const html = holdsEscapedHtml ? unescapedHtml(text) : text;
    if (html !== text) readAsHtml(html, start);
    else flow.addEncoded(text, start, decode);
  }

  function endMarkup(): { text: string; start: number } {
    readText(waiting.text, waiting.start);
    [waiting.text, followsComment] = ["", false];
    return takeUpTo(parser.position);
  }

  /** In TEI, `join` names the side on which a word touches its neighbour. */
  function glueIfJoined(join: string | undefined, side: "left" | "right"): void {
    if (roleOf === teiRoleOf && elements.isReading && (join === side || join === "both")) flow.glue();
  }

  parser.ENTITIES = new Proxy(
    {},
    {
      get(_table, name: string) {
        const text = decode(`&${name};`);
        expansion += text.length;
        // The parser reports no text that is empty, and only the report matters.
        if (expansion <= FREE_EXPANSION + parser.position) return text || " ";
        throw fault("XML_ENTITY", "its entities expand to more than the file's own length. Write their text instead.");
      },
    },
  );
  parser.on("error", ({ message }) => {
    const problem = `the XML is not well formed: ${message.replace(/^\d+:\d+: |\.$/g, "")}.`;
    throw fault("XML_SYNTAX", `${problem} Mend it, or read it leniently with --from html.`);
  });
  parser.on("doctype", (doctype) => {
    decode = entityDecoder(doctype, fault);
    endMarkup();
  });
  parser.on("text", () => {
    // Text is reported once the bracket after it has been read, and a comment before its own last bracket has.
    if (followsComment) takeUpTo(heldStart + 1);
    waiting = takeUpTo(parser.position - 1);
  });
  for (const event of ["xmldecl", "processinginstruction"] as const) parser.on(event, endMarkup);
  parser.on("comment", () => {
    endMarkup();
    followsComment = true;
  });
  parser.on("cdata", () => {
    const { text, start } = endMarkup();
    const from = text.indexOf(CDATA_START) + CDATA_START.length;
    const content = text.slice(from, -"]]>".length);
    if (!elements.admits(content)) return;
    // Feeds carry their HTML in this way.
    if (HTML_TAG.test(content)) readAsHtml(content, start + from);
    else flow.add(content, start + from);
  });
  parser.on("opentag", ({ name: written, attributes }) => {
    const name = localName(written);
    if (!roleOf) [roleOf, holdsEscapedHtml] = [vocabularyOf(name, attributes.xmlns), isFeed(name)];
    const role = roleOf(name, attributes, elements.parent);
    if (role === "glue") waiting.text = waiting.text.trimEnd().replace(/[-¬\u00ad\u2010⸗]$/, "");
    endMarkup();
    elements.open(name, role);
    glueIfJoined(attributes.join, "left");
  });
  parser.on("closetag", ({ attributes }) => {
    endMarkup();
    glueIfJoined(attributes.join, "right");
    elements.close();
  });

  return {
    push(chunk) {
      held += chunk;
      parser.write(chunk);
      if (held.length <= MAX_HELD_LENGTH) return;
      const problem = `a tag or a text without tags is longer than the limit of ${count(MAX_HELD_LENGTH, "character")}.`;
      throw fault("MARKUP_TOO_LONG", `${problem} Check that it is closed, or split it into elements.`);
    },
    end() {
      if (roleOf || held.trim() !== "") parser.close();
      elements.end();
    },
  };
};
