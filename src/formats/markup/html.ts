// HTML, of which the text that a browser shows is prose, unless it is code or an annotation.
import { decodeHTML } from "entities/decode";
import type { DefaultTreeAdapterTypes as Tree } from "parse5";
import { Elements, type RoleFinder, rolesOf } from "./elements.ts";
import { Flow, finishingOnFault, partsOf } from "./flow.ts";
import { type HtmlNode, HtmlParser } from "./html-parser.ts";
import type { ProseReader, Reading, ReadingContext } from "./prose.ts";
import type { Attributes } from "./selectors.ts";

const HTML_ROLES = rolesOf({
  block: `address article aside blockquote body button caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav ol optgroup option p search
    section select summary table tbody td tfoot th thead title tr ul`,
  word: "a label time del ins",
  name: "code kbd samp tt var math",
  aside: "script style template noscript svg rt rtc rp annotation annotation-xml",
  figure: "pre xmp listing plaintext textarea iframe object audio video canvas datalist noframes noembed",
  space: "img input",
  lineBreak: "br",
});

const NOT_DISPLAYED = /(?:^|;)\s*display\s*:\s*none\b/i;
/** Documentation tools put a link such as ¶ or [edit] after each heading, under one of these classes. */
const PERMALINK = /(?:^|\s)(?:headerlink|hash-link|mw-editsection)(?:\s|$)/;

export const htmlRoleOf: RoleFinder = (name, attributes, parent) => {
  const { hidden, style = "", href = "", role: purpose, class: classes = "" } = attributes;
  // A custom element has a hyphen in its name.
  const role = HTML_ROLES.get(name) ?? (name.includes("-") ? "word" : "inline");
  // Some pages hide their whole body until a script has run.
  if (name === "html" || name === "body") return role;
  const isHidden = (hidden !== undefined && hidden !== "until-found") || NOT_DISPLAYED.test(style);
  const isFootnoteMark = purpose === "doc-noteref" || (parent === "sup" && href.includes("#"));
  if (!isHidden && !isFootnoteMark && !PERMALINK.test(classes)) return role;
  return role === "block" ? "figure" : "aside";
};

export function attributesOf({ attrs }: Tree.Element): Attributes {
  const attributes: Record<string, string> = {};
  for (const { name, value } of attrs) attributes[name] = value;
  return attributes;
}

/** An entity, which in HTML may lack its semicolon, or one of the two things in text that a browser drops. */
const ENTITY_OR_DROPPED = /&(?:#\d+|#x[\da-f]+|[a-z][a-z\d]*);?|<\/>|\0/gi;

function addText(flow: Flow, written: string, offset: number): void {
  for (const { text, start, end, isMatch } of partsOf(written, offset, ENTITY_OR_DROPPED)) {
    if (!isMatch) flow.add(text, start);
    else if (text.startsWith("&")) {
      const decoded = decodeHTML(text);
      // In `&copy2020`, the entity is only the start of the match, and the rest keeps its own place.
      const rest = decoded.length > 1 && text.endsWith(decoded.slice(1)) ? decoded.slice(1) : "";
      flow.add(decoded.slice(0, decoded.length - rest.length), start, end - rest.length);
      flow.add(rest, end - rest.length);
    }
  }
}

/** Reads HTML that begins at `offset` in the source. */
export function readHtml(flow: Flow, context: ReadingContext, offset: number): Reading {
  const elements = new Elements(flow, context);
  /** The ancestors of the latest node, outermost first, which are the elements that are open in `elements`. */
  const path: Tree.ParentNode[] = [];
  let lastTarget: string | undefined;

  function open(element: Tree.Element): void {
    const attributes = attributesOf(element);
    // Word processors cut one link into several wherever its style changes.
    if (attributes.href !== undefined && attributes.href === lastTarget) elements.continueWord();
    lastTarget = attributes.href ?? lastTarget;
    elements.open(element.tagName, attributes, htmlRoleOf(element.tagName, attributes, elements.parent));
    path.push(element);
  }

  /** Text that a browser moves out of a table is read where it stands, so that offsets only ever grow. */
  function read(node: HtmlNode): void {
    const entered: Tree.Element[] = [];
    let ancestor = "tagName" in node ? node : node.parentNode;
    for (; ancestor && "tagName" in ancestor && path.lastIndexOf(ancestor) < 0; ancestor = ancestor.parentNode)
      entered.push(ancestor);
    // The content of a template hangs from a fragment, and is no part of the page.
    if (!ancestor || ancestor.nodeName === "#document-fragment") return;
    for (; path.length > 0 && path.at(-1) !== ancestor; path.pop()) elements.close();
    entered.reverse().forEach(open);
    if ("start" in node && elements.admits(node.value)) addText(flow, node.value, offset + node.start);
  }

  // With scripts enabled, the content of `noscript` is not parsed.
  const scriptingEnabled = !context.elements?.some((selector) => /^noscript/i.test(selector));
  const parser = new HtmlParser(context.file, scriptingEnabled, read);
  function finish(): void {
    parser.handOver();
    for (; path.length > 0; path.pop()) elements.close();
    flow.endBlock();
  }
  return finishingOnFault(finish, {
    push: (chunk) => parser.write(chunk, false),
    end() {
      parser.write("", true);
      finish();
      elements.end();
    },
    whyEmpty: () => elements.whyEmpty(),
  });
}

/** Reads a whole piece of HTML that stands inside another format, whose own elements the option `elements` names. */
export function readEmbeddedHtml(flow: Flow, context: ReadingContext, source: string, offset: number): void {
  const reading = readHtml(flow, { ...context, elements: [] }, offset);
  reading.push(source);
  reading.end();
}

export const html: ProseReader = (sink, context) => readHtml(new Flow(sink), context, 0);
