import { Parser } from "htmlparser2";
import { Elements, type RoleFinder, rolesOf } from "./elements.ts";
import { Flow } from "./flow.ts";
import type { ProseReader, Reading, ReadingContext } from "./prose.ts";

const HTML_ROLES = rolesOf({
  block: `address article aside blockquote body button caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav ol optgroup option p search
    section select summary table tbody td tfoot th thead title tr ul`,
  word: "a label time",
  name: "code kbd samp tt var math",
  aside: "script style template noscript svg rt rp annotation annotation-xml",
  figure: "pre xmp listing textarea iframe object audio video canvas datalist noframes noembed",
  space: "img input",
  lineBreak: "br",
});

const NOT_DISPLAYED = /(?:^|;)\s*display\s*:\s*none\b/i;

export const htmlRoleOf: RoleFinder = (name, { hidden, style = "", href = "", role: purpose }, parent) => {
  // A custom element has a hyphen in its name.
  const role = HTML_ROLES.get(name) ?? (name.includes("-") ? "word" : "inline");
  // Some pages hide their whole body until a script has run.
  if (name === "html" || name === "body") return role;
  const isHidden = (hidden !== undefined && hidden !== "until-found") || NOT_DISPLAYED.test(style);
  const isFootnoteMark = purpose === "doc-noteref" || (parent === "sup" && href.includes("#"));
  if (!isHidden && !isFootnoteMark) return role;
  return role === "block" ? "figure" : "aside";
};

/** Reads HTML that begins at `offset` in the source. */
export function readHtml(flow: Flow, context: ReadingContext, offset: number): Reading {
  const elements = new Elements(flow, context);
  /** A tag that the source breaks off is closed without having been opened. */
  let depth = 0;
  let lastTarget: string | undefined;
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        depth++;
        // Word processors cut one link into several wherever its style changes.
        if (attributes.href !== undefined && attributes.href === lastTarget) elements.continueWord();
        lastTarget = attributes.href ?? lastTarget;
        elements.open(name, htmlRoleOf(name, attributes, elements.parent));
      },
      onclosetag() {
        if (depth-- > 0) elements.close();
      },
      ontext(text) {
        const [start, end] = [offset + parser.startIndex, offset + parser.endIndex + 1];
        // The second character of an entity that has two is reported with no place of its own.
        if (elements.admits(text)) flow.add(text, Math.min(start, end - 1), end);
      },
    },
    { recognizeSelfClosing: true },
  );
  return {
    push: (chunk) => parser.write(chunk),
    end() {
      parser.end();
      elements.end();
    },
  };
}

export const html: ProseReader = (sink, context) => readHtml(new Flow(sink), context, 0);
