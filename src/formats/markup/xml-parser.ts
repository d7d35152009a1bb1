// Turns XML into tags and texts, each text with its place in the source. Nothing but the source itself is ever read.
import { decodeHTMLStrict } from "entities/decode";
import { SaxesParser } from "saxes";
import { count, errorAt } from "../../document/messages.ts";
import { MAX_HELD_LENGTH, partsOf } from "./flow.ts";
import type { Reading, Stretch } from "./prose.ts";
import type { Attributes } from "./selectors.ts";
import { entityExpander, REFERENCE } from "./xml-entities.ts";

export interface XmlHandler {
  open(name: string, attributes: Attributes): void;
  close(): void;
  text(stretch: Stretch): void;
  /** Is offered the source between two tags before it is decoded, and returns true if it has read that itself. */
  takesRaw(raw: string, start: number, isCdata: boolean): boolean;
}

const CDATA_START = "<![CDATA[";
/** Entities may add this many characters to a document, and as many again as it has itself. */
const FREE_EXPANSION = 1_000_000;

const entityTable = (lookUp: (reference: string) => string): Record<string, string> =>
  new Proxy({}, { get: (_table, name: string) => lookUp(`&${name};`) });

export function parseXml(handler: XmlHandler, file: string): Reading {
  const parser = new SaxesParser({ xmlns: false });
  const fault = (code: Parameters<typeof errorAt>[1], problem: string) =>
    errorAt({ file, line: parser.line }, code, problem);
  const entityFault = (problem: string) => fault("XML_ENTITY", problem);
  let expand = entityExpander("", entityFault);
  let expansion = 0;
  let hasRoot = false;
  let followsComment = false;
  /** The parser reports text decoded and without a place, so it is taken from this, the source since the last markup. */
  let held = "";
  let heldStart = 0;

  function takeUpTo(end: number): { raw: string; start: number } {
    const taken = { raw: held.slice(0, end - heldStart), start: heldStart };
    held = held.slice(end - heldStart);
    heldStart = end;
    return taken;
  }

  function endMarkup(): { raw: string; start: number } {
    followsComment = false;
    return takeUpTo(parser.position);
  }

  function refuse({ message }: Error): never {
    const problem = `the XML is not well formed: ${message.replace(/^\d+:\d+: |\.$/g, "")}.`;
    throw fault("XML_SYNTAX", `${problem} Mend it, or read it leniently with \`from\` set to html.`);
  }

  /** All the text of an entity has the place of its reference. The entity may hold elements of its own. */
  function readReference({ text: reference, start, end }: Stretch): void {
    const xml = expand(reference);
    const addText = (text: string): void => handler.text({ text, start, end });
    if (!xml.includes("<")) {
      addText(decodeHTMLStrict(xml));
      return;
    }
    const inner = new SaxesParser({ xmlns: false, fragment: true });
    inner.ENTITIES = entityTable(decodeHTMLStrict);
    inner.on("error", refuse);
    inner.on("text", addText);
    inner.on("cdata", addText);
    inner.on("opentag", ({ name, attributes }) => handler.open(name, attributes));
    inner.on("closetag", () => handler.close());
    inner.write(xml).close();
  }

  parser.ENTITIES = entityTable((reference) => {
    const xml = expand(reference);
    expansion += xml.length;
    // The parser would not report a text that is empty, and the report is what moves `held` on.
    if (expansion <= FREE_EXPANSION + parser.position) return decodeHTMLStrict(xml) || " ";
    throw entityFault("its entities expand to more than the file's own length. Write their text instead.");
  });
  parser.on("error", refuse);
  parser.on("doctype", (doctype) => {
    expand = entityExpander(doctype, entityFault);
    endMarkup();
  });
  parser.on("text", () => {
    // Text is reported once the bracket after it has been read, and a comment before its own last bracket has.
    if (followsComment) takeUpTo(heldStart + 1);
    const { raw, start } = takeUpTo(parser.position - 1);
    if (handler.takesRaw(raw, start, false)) return;
    for (const { isMatch, ...part } of partsOf(raw, start, REFERENCE)) {
      if (isMatch) readReference(part);
      else handler.text(part);
    }
  });
  parser.on("xmldecl", endMarkup);
  parser.on("processinginstruction", endMarkup);
  parser.on("comment", () => {
    endMarkup();
    followsComment = true;
  });
  parser.on("cdata", () => {
    const { raw, start: markupStart } = endMarkup();
    const from = raw.indexOf(CDATA_START) + CDATA_START.length;
    const text = raw.slice(from, -"]]>".length);
    const start = markupStart + from;
    if (!handler.takesRaw(text, start, true)) handler.text({ text, start, end: start + text.length });
  });
  parser.on("opentag", ({ name, attributes }) => {
    hasRoot = true;
    endMarkup();
    handler.open(name, attributes);
  });
  parser.on("closetag", () => {
    endMarkup();
    handler.close();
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
      if (hasRoot || held.trim() !== "") parser.close();
    },
  };
}
