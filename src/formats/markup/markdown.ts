// CommonMark, with GitHub's tables, task lists, strikethrough, footnotes and alerts, and with front matter.
import { decodeHTMLStrict } from "entities/decode";
import { parseFragment } from "parse5";
import { Elements } from "./elements.ts";
import { Flow, partsOf, readingWhole } from "./flow.ts";
import { attributesOf, htmlRoleOf, readEmbeddedHtml } from "./html.ts";
import { type Event, type Section, sectionsOf } from "./markdown-parser.ts";
import { withoutSiteSyntax } from "./markdown-sites.ts";
import type { ProseReader, ReadingContext } from "./prose.ts";

type Token = Event[1];

/** Nothing inside these tokens of micromark is prose. A `resource` or `reference` is the target of a link. */
const PASSED_OVER = new Set([
  "codeFenced",
  "codeIndented",
  "definition",
  "image",
  "resource",
  "reference",
  "gfmFootnoteCall",
  "gfmFootnoteDefinitionLabel",
  "gfmTaskListCheck",
  "tableDelimiterRow",
]);
const TEXT_BLOCKS = new Set(["paragraph", "atxHeadingText", "setextHeadingText", "tableContent"]);
const NAMES = new Set(["codeText", "autolink"]);
/** These tokens read as they are written. */
const LITERALS = new Set(["data", "characterEscapeValue", "autolinkProtocol", "autolinkEmail", "literalAutolink"]);

const FORMULA = /^\$\$[^$]*\$\$\s*$/;
/** The kind of an alert, such as `[!NOTE]`, opens its quotation. */
const ALERT = /^\[![a-z]+\][+-]?/i;
/** The mark of a numbered footnote that the document does not define, as in one chapter of a book. */
const UNDEFINED_FOOTNOTE = /^\[\^\d+\]/;

/** The start of HTML whose content is not prose, if the block of HTML does not close it. */
const LEFT_OPEN =
  /<!--(?!.*?-->)|<(pre|script|style|textarea|svg|template|div(?=\s[^<>]*?(?:display: ?none|(?<=\s)hidden[\s=>])))(?:\s[^<>]*)?(?<!\/)>(?!.*?<\/\1)/is;

class MarkdownReader {
  /** Why the document gave no words, if it gives none. */
  whyEmpty =
    "The document has only front matter, images, comments or definitions of links. Check that it is the right file.";
  readonly #flow: Flow;
  readonly #context: ReadingContext;
  /** The HTML elements within the paragraph, whose names are in `#openTags`. */
  readonly #elements: Elements;
  readonly #openTags: string[] = [];
  /** The names of the elements that the paragraph closes. A tag that it leaves open is only mentioned, and hides nothing. */
  #closedTags = new Set<string>();
  /** End tags that the rest of the document lacks, so that it is not searched for them again. */
  readonly #absentClosings = new Set<string>();
  #source = "";
  /** Adding this to the offset of a token gives its offset in the source. */
  #shift = 0;
  /** Text before this offset is passed over. */
  #skipTo = 0;
  #isInCell = false;

  constructor(flow: Flow, context: ReadingContext) {
    this.#flow = flow;
    this.#context = context;
    this.#elements = new Elements(flow, { ...context, elements: [] });
  }

  read(written: string): void {
    // A carriage return has become a space, which must not keep a backslash before it from being a line break.
    this.#source = withoutSiteSyntax(written).replace(/(?<!\\)\\(?= \n)/g, " ");
    for (const section of sectionsOf(this.#source, this.#context.file)) this.#readSection(section);
    this.#endBlock();
  }

  #endBlock(): void {
    while (this.#openTags.pop()) this.#elements.close();
    this.#flow.endBlock();
  }

  #startOf = ({ start }: Token): number => this.#shift + start.offset;
  #textOf = (token: Token): string => this.#source.slice(this.#startOf(token), this.#shift + token.end.offset);

  #readSection({ events, shift, start }: Section): void {
    this.#shift = shift;
    for (let index = 0; index < events.length; index++) {
      const [kind, token] = events[index];
      const { type } = token;
      if (kind === "exit") {
        if (NAMES.has(type)) this.#flow.closeName();
        continue;
      }
      if (this.#startOf(token) < start) continue;
      const text = this.#textOf(token);
      const isFormula = type === "paragraph" && FORMULA.test(text);
      if (PASSED_OVER.has(type) || LITERALS.has(type) || isFormula || type === "htmlFlow" || type === "htmlText") {
        const first = index;
        while (events[++index][1] !== token);
        if (type === "htmlFlow" || type === "htmlText") this.#readHtml(token, events.slice(first, index));
      }
      if (!isFormula) this.#enter(token, text);
    }
  }

  #enter(token: Token, text: string): void {
    const { type } = token;
    const start = this.#startOf(token);
    if (TEXT_BLOCKS.has(type)) {
      this.#endBlock();
      this.#closedTags = new Set(text.toLowerCase().match(/(?<=<\/)[\w-]+/g));
      this.#isInCell = (type as string) === "tableContent";
      const isQuoted = this.#source.slice(Math.max(0, start - 4), start).includes(">");
      if (isQuoted && start >= this.#skipTo) this.#skipTo = start + (ALERT.exec(text)?.[0].length ?? 0);
    } else if (NAMES.has(type)) this.#flow.openName();
    else if (type === "data") this.#addData(text, start);
    else if (type === "codeTextData" && this.#isInCell) this.#addCodeInCell(text, start);
    else if (type === "codeTextData" || LITERALS.has(type)) this.#add(text, start);
    else if (type === "characterReference") this.#add(decodeHTMLStrict(text), start, start + text.length);
    else if (type === "lineEnding") this.#add("\n", start);
    else if (type === "codeIndented")
      this.whyEmpty =
        "The text is indented by four spaces or a tab, which makes it code in Markdown. Remove the indentation, or set `from` to text.";
    else if (type === "codeFenced")
      this.whyEmpty =
        "The text is inside a fence of ``` or ~~~, which makes it code in Markdown. Remove the fence, or set `from` to text.";
  }

  #add(text: string, start: number, end: number = start + text.length): void {
    const skipped = Math.max(0, this.#skipTo - start);
    if (end > this.#skipTo && this.#elements.admits(text)) this.#flow.add(text.slice(skipped), start + skipped, end);
  }

  #addData(text: string, start: number): void {
    const mark = text.startsWith("[") && UNDEFINED_FOOTNOTE.exec(this.#source.slice(start, start + 10));
    if (mark) this.#skipTo = Math.max(this.#skipTo, start + mark[0].length);
    this.#add(text, start);
  }

  /** In a table, even code must escape its bars. */
  #addCodeInCell(code: string, offset: number): void {
    for (const { text, start, isMatch } of partsOf(code, offset, /\\(?=\|)/g)) if (!isMatch) this.#add(text, start);
  }

  #readHtml(token: Token, inner: readonly Event[]): void {
    // The marks of the quotations around the HTML become spaces, so that no offset moves.
    let html = "";
    for (const [kind, line] of inner) {
      if (kind !== "enter" || (line.type !== "htmlFlowData" && line.type !== "htmlTextData")) continue;
      const gap = line.start.offset - token.start.offset - html.length;
      html += (gap > 0 ? "\n".padEnd(gap) : "") + this.#textOf(line);
    }
    const start = this.#startOf(token);
    if (token.type === "htmlFlow") this.#readHtmlBlock(html, start);
    else if (start >= this.#skipTo) this.#readTag(html);
  }

  /** A blank line ends a block of HTML, but not a comment, script, listing or hidden `div` that the block has opened. */
  #readHtmlBlock(whole: string, start: number): void {
    const skipped = Math.max(0, this.#skipTo - start);
    const html = whole.slice(skipped);
    this.#endBlock();
    readEmbeddedHtml(this.#flow, this.#context, html, start + skipped);
    const opening = LEFT_OPEN.exec(html);
    const closing = opening?.[1] ? `</${opening[1]}>` : "-->";
    if (!opening || this.#absentClosings.has(closing)) return;
    const end = this.#source.indexOf(closing, start + whole.length);
    if (end < 0) this.#absentClosings.add(closing);
    else this.#skipTo = end + closing.length;
  }

  #readTag(tag: string): void {
    const [, slash, name] = /^<(\/?)([\w-]+)/.exec(tag.toLowerCase()) ?? [];
    if (name === undefined) return;
    const depth = slash ? this.#openTags.lastIndexOf(name) : -1;
    if (depth >= 0) {
      for (const _ of this.#openTags.splice(depth)) this.#elements.close();
      return;
    }
    const [element] = tag.includes(" ") ? parseFragment(tag).childNodes : [];
    const attributes = element && "attrs" in element ? attributesOf(element) : {};
    this.#elements.open(name, attributes, htmlRoleOf(name, attributes, this.#elements.parent));
    if (!slash && !tag.endsWith("/>") && this.#closedTags.has(name === "rt" ? "ruby" : name)) this.#openTags.push(name);
    else this.#elements.close();
  }
}

export const markdown: ProseReader = (sink, context) => {
  const reader = new MarkdownReader(new Flow(sink), context);
  return readingWhole(
    context.file,
    (source) => reader.read(source),
    () => reader.whyEmpty,
  );
};
