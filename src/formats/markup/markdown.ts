// CommonMark, with GitHub's tables, task lists, strikethrough, footnotes and alerts, and with front matter.
import { decodeHTMLStrict } from "entities/decode";
import type { Token } from "markdown-it";
import { parseFragment } from "parse5";
import { count, errorAt } from "../../document/messages.ts";
import { Elements } from "./elements.ts";
import { Flow, partsOf, readingWhole } from "./flow.ts";
import { attributesOf, htmlRoleOf, readEmbeddedHtml } from "./html.ts";
import { type Block, type Labels, readBlocks } from "./markdown-blocks.ts";
import { blanked, withoutSiteSyntax } from "./markdown-sites.ts";
import { spansOf } from "./markdown-spans.ts";
import type { ProseReader, ReadingContext } from "./prose.ts";

const FORMULA = /^\$\$[^$]*\$\$\s*$/;
/** The kind of an alert, such as `[!NOTE]`, opens its quotation, and the box of a task opens its item. */
const OPENING_MARK = /(?<=>[ \t]{0,3})\[![a-z]+\][+-]?|(?<=[-*+.)][ \t]{1,4})\[[ x]\](?=\s)/iy;

/** Each of these characters may become a token, and all the tokens of a paragraph are in memory at once. */
const MARK = /[*_~[\]<`&\\\n]/;
const MAX_MARKS = 1_000_000;

/** The line below the header of a table that has one column and no bars, which markdown-it would take for prose. */
const LONE_DELIMITER = /^(?::-+:?|-+:) *$(?<=^[^|\n]+\n.*)/gm;

const WHY_CODE = {
  code_block:
    "The text is indented by four spaces or a tab, which makes it code in Markdown. Remove the indentation, or set `from` to text.",
  fence:
    "The text is inside a fence of ``` or ~~~, which makes it code in Markdown. Remove the fence, or set `from` to text.",
};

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
  /** Text before this offset is passed over. */
  #skipTo = 0;

  constructor(flow: Flow, context: ReadingContext) {
    this.#flow = flow;
    this.#context = context;
    this.#elements = new Elements(flow, { ...context, elements: [] });
  }

  read(written: string): void {
    // A carriage return has become a space, which must not keep a backslash before it from being a line break.
    this.#source = withoutSiteSyntax(written)
      .replace(/(?<!\\)\\(?= \n)/g, " ")
      .replace(LONE_DELIMITER, blanked);
    readBlocks(this.#source, this.#context.file, (block, labels) => {
      const { type, text, start } = block;
      if (type === "fence" || type === "code_block") this.whyEmpty = WHY_CODE[type];
      else if (type === "html_block") this.#readHtmlBlock(text, start);
      else if (!FORMULA.test(text)) this.#readText(block, labels);
    });
  }

  #readText(block: Block, labels: Labels): void {
    const { text, start, line } = block;
    if (text.length > MAX_MARKS && text.split(MARK, MAX_MARKS + 2).length > MAX_MARKS + 1) {
      const problem = `the paragraph has more than the limit of ${count(MAX_MARKS, "mark")} such as * and [.`;
      const remedy = "Put blank lines into it, or set `from` to text.";
      throw errorAt({ file: this.#context.file, line: line + 1 }, "MARKUP_TOO_LONG", `${problem} ${remedy}`);
    }
    this.#closedTags = new Set(text.includes("</") ? text.toLowerCase().match(/(?<=<\/)[\w-]+/g) : []);
    OPENING_MARK.lastIndex = start;
    if (OPENING_MARK.test(this.#source)) this.#skipTo = Math.max(this.#skipTo, OPENING_MARK.lastIndex);
    const { tokens, starts } = spansOf(text, labels);
    for (let index = 0, at = 0; index < tokens.length; index++)
      at = this.#readSpan(tokens[index], starts[index] ?? at, block);
    while (this.#openTags.pop()) this.#elements.close();
    this.#flow.endBlock();
  }

  /** Reads the token that begins `at` this offset in the block. Returns where the next begins, if it has no start of its own. */
  #readSpan({ type, content, markup }: Token, at: number, block: Block): number {
    const start = block.start + at;
    if (type === "text") this.#add(content, start);
    else if (type === "softbreak" || type === "hardbreak") this.#add("\n", start);
    else if (type === "html_inline" && start >= this.#skipTo) this.#readTag(content);
    else if (type === "code_inline") this.#addCode(content, at + markup.length, block);
    else if (type === "text_special") {
      const end = start + markup.length;
      if (markup.startsWith("&")) this.#add(decodeHTMLStrict(markup), start, end);
      else this.#add(content, end - content.length);
    } else if (markup === "autolink") {
      this.#flow[type === "link_open" ? "openName" : "closeName"]();
      return at + "<".length;
    }
    // Emphasis has a token for each of its marks, of which strong emphasis empties every second one.
    return at + (type === "text" ? content : markup).length;
  }

  #add(text: string, start: number, end: number = start + text.length): void {
    const skipped = Math.max(0, this.#skipTo - start);
    if (end > this.#skipTo && this.#elements.admits(text)) this.#flow.add(text.slice(skipped), start + skipped, end);
  }

  /** Code loses one space at each end if it has both. In a table, even code must escape its bars. */
  #addCode(code: string, at: number, { type, text, start }: Block): void {
    const from = at + Number(text.slice(at, at + code.length).replaceAll("\n", " ") !== code);
    const written = text.slice(from, from + code.length);
    this.#flow.openName();
    for (const part of partsOf(written, start + from, type === "cell" ? /\\(?=\|)/g : /(?!)/g))
      if (!part.isMatch) this.#add(part.text, part.start);
    this.#flow.closeName();
  }

  /** A blank line ends a block of HTML, but not a comment, script, listing or hidden `div` that the block has opened. */
  #readHtmlBlock(whole: string, start: number): void {
    const skipped = Math.max(0, this.#skipTo - start);
    const html = whole.slice(skipped);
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
