// CommonMark, with GitHub's tables, task lists, strikethrough, footnotes and alerts, and with front matter.
import { parser as commonMark, Strikethrough, Table, TaskList } from "@lezer/markdown";
import { decodeHTMLStrict } from "entities/decode";
import { count, errorAt } from "../../document/messages.ts";
import { Flow, readingWhole } from "./flow.ts";
import { htmlRoleOf, readHtml } from "./html.ts";
import type { ProseReader, ReadingContext } from "./prose.ts";

type Node = ReturnType<typeof commonMark.parse>["topNode"];

const MAX_NESTING = 100;
/** The time that the marks of emphasis and links take grows as the square of their number in one block. */
const MAX_MARKS = 5000;
const MARKS = new Set(Array.from("*_~[]<`", (mark) => mark.charCodeAt(0)));

const FRONT_MATTER = /^\ufeff?(?:(---|\+\+\+) *\n(?=[^\n]*[:=]|#|\1)(?:[^\n]*\n)*?(?:\1|\.\.\.) *(?:\n|$))?/;
const TEXT_BLOCK = /^(?:Paragraph|Task|TableCell|ATXHeading\d|SetextHeading\d)$/;
const TEXTLESS_BLOCK = /^(?:FencedCode|CodeBlock|LinkReference|CommentBlock|ProcessingInstructionBlock)$/;
const SPAN = /^(?:Emphasis|StrongEmphasis|Strikethrough)$/;
/** A footnote's mark, or the kind of an alert. */
const CALLOUT = /^\[(?:\^\S+|![a-z]+)\]$/i;
/** What site generators add: the fence of a container such as `::: tip`, and a heading's `{#id}`. */
const GENERATOR_MARK = /^[ \t]*:{3,}.*|(?<=\s)\{[#.][^{}\n]{1,200}\}(?= *$)/gm;
/** MkDocs indents the prose of an admonition, which a list item with an empty heading keeps from being code. */
const ADMONITION = /^( *)(?:!!!|\?\?\?\+?) \w+(?: ".*")? *$/gm;
/** The parser takes a footnote of one word for the definition of a link. */
const FOOTNOTE_LABEL = /^\[\^[^\]]+\]:/;
const FORMULA = /^\$\$[^$]*\$\$\s*$/;

const labelOf = (text: string): string => text.trim().replace(/\s+/g, " ").toLowerCase();

function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

function parse(source: string, file: string): Node {
  const refusal = (offset: number, code: string, problem: string): Error =>
    errorAt({ file, line: source.slice(0, offset).split("\n").length }, code, problem);
  const marks = new WeakMap<object, number>();
  const guarded = commonMark.configure([
    Table,
    TaskList,
    Strikethrough,
    {
      // A line break is a space either way, and looking for hard ones is slow in a long run of spaces.
      remove: ["HardBreak"],
      parseBlock: [
        {
          name: "NestingLimit",
          before: "LinkReference",
          parse({ depth, lineStart }) {
            if (depth <= 2 * MAX_NESTING) return false;
            const problem = `lists and quotations are nested beyond the limit of ${count(MAX_NESTING, "level")}.`;
            throw refusal(lineStart, "MARKUP_TOO_DEEP", `${problem} If this is not Markdown, use --from text.`);
          },
        },
      ],
      parseInline: [
        {
          name: "MarkLimit",
          before: "Escape",
          parse(block, unit, offset) {
            if (!MARKS.has(unit)) return -1;
            const seen = (marks.get(block) ?? 0) + 1;
            marks.set(block, seen);
            if (seen <= MAX_MARKS) return -1;
            const problem = `the paragraph has more than the limit of ${count(MAX_MARKS, "mark")} such as * and [.`;
            throw refusal(offset, "MARKUP_TOO_LONG", `${problem} Put blank lines into it, or use --from text.`);
          },
        },
      ],
    },
  ]);
  return guarded.parse(source).topNode;
}

function readMarkdown(written: string, flow: Flow, context: ReadingContext): void {
  // What the parser should not see becomes spaces, so that offsets and line numbers stay as they are.
  const source = written
    .replace(FRONT_MATTER, (matter) => (matter === "\ufeff" ? "\n" : matter.replace(/[^\n]/g, " ")))
    .replace(GENERATOR_MARK, (mark) => " ".repeat(mark.length))
    .replace(ADMONITION, (line, indent: string) => `${indent}-   #`.padEnd(line.length))
    .replace(/(?<!\\)\\(?= ?\n)/g, " ")
    // The parser sees no table if spaces follow the last bar of its row of dashes.
    .replace(/^([ \t>|:-]*)\|([ \t]+)$/gm, "$1$2|");
  const document = parse(source, context.file);
  const textOf = ({ from, to }: Node): string => source.slice(from, to);
  const defined = new Set<string>();
  /** All before this offset has been read or passed over. */
  let done = 0;
  /** The inline HTML elements that are open and make a name or hide their text. */
  const openTags: { name: string; isName: boolean }[] = [];
  /** The elements that this block closes. A tag that it leaves open is only mentioned, and hides nothing. */
  let closedTags = new Set<string>();
  const isHidden = (): boolean => openTags.some(({ isName }) => !isName);

  function readUpTo(end: number): void {
    if (end > done && !isHidden()) flow.add(source.slice(done, end), done);
    done = Math.max(done, end);
  }

  /** Reads the text of a node from `from` up to `to`, with its children in their places. */
  function readInline(node: Node, from = node.from, to = node.to): void {
    done = Math.max(done, from);
    for (const child of childrenOf(node)) {
      if (child.from < done || child.to > to) continue;
      readUpTo(child.from);
      readSpan(child);
      done = Math.max(done, child.to);
    }
    readUpTo(to);
  }

  /** Marks, comments and whatever else is not named here are passed over. */
  function readSpan(node: Node): void {
    const { name, from, to } = node;
    if (name === "HTMLTag") readTag(textOf(node));
    else if (SPAN.test(name) || isHidden()) readInline(node);
    else if (name === "Link" || name === "Image") readLink(node);
    else if (name === "Entity") flow.add(decodeHTMLStrict(textOf(node)), from, to);
    else if (name === "Escape") flow.add(source[from + 1], from + 1);
    else if (name === "InlineCode" || name === "Autolink") {
      flow.openName();
      if (name === "Autolink") flow.add(source.slice(from + 1, to - 1), from + 1);
      else readCode(node);
      flow.closeName();
    }
  }

  function readCode(node: Node): void {
    const [open, close] = node.getChildren("CodeMark");
    // In a table, even code must escape its bars.
    const escapes = node.parent?.name === "TableCell" ? textOf(node).matchAll(/\\(?=\|)/g) : [];
    done = open.to;
    for (const { index } of escapes) {
      readUpTo(node.from + index);
      done++;
    }
    readInline(node, done, close.from);
  }

  function readLink(node: Node): void {
    const [open, close, target] = node.getChildren("LinkMark");
    if (CALLOUT.test(textOf(node))) {
      if (source[node.to] !== ":" || source[node.from - 1]?.trim()) return;
      // This is the footnote itself.
      flow.endBlock();
      done = node.to + 1;
      return;
    }
    const label = node.getChild("LinkLabel");
    const reference = (label && textOf(label).slice(1, -1)) || source.slice(open.to, close.from);
    if (target || defined.has(labelOf(reference))) {
      if (node.name === "Link") readInline(node, open.to, close.from);
      return;
    }
    // Brackets that refer to nothing are text, as in "[sic]".
    readUpTo(open.to);
    readInline(node, open.to, close.from);
    readUpTo(node.to);
  }

  function readTag(tag: string): void {
    const [, slash, written = ""] = /^<(\/?)([\w-]+)/.exec(tag) ?? [];
    const name = written.toLowerCase();
    const role = htmlRoleOf(name, {}, "");
    if (role === "block" || role === "figure") flow.endBlock();
    if (role === "space" || role === "lineBreak") flow[role]();
    else if (slash && openTags.at(-1)?.name === name) closeTag();
    else if (!slash && closedTags.has(name) && ["name", "aside", "figure"].includes(role)) {
      openTags.push({ name, isName: role === "name" });
      if (role === "name") flow.openName();
    }
  }

  function closeTag(): void {
    if (openTags.pop()?.isName) flow.closeName();
  }

  function readHtmlBlock(node: Node): void {
    const reading = readHtml(flow, { ...context, elements: [] }, node.from);
    let from = node.from;
    for (const mark of childrenOf(node)) {
      reading.push(source.slice(from, mark.from).padEnd(mark.to - from));
      from = mark.to;
    }
    reading.push(source.slice(from, node.to));
    reading.end();
  }

  function* blocksIn(node: Node): Iterable<Node> {
    for (const child of childrenOf(node)) {
      if (TEXT_BLOCK.test(child.name) || TEXTLESS_BLOCK.test(child.name) || child.name === "HTMLBlock") yield child;
      else yield* blocksIn(child);
    }
  }

  for (const block of blocksIn(document)) {
    const label = block.name === "LinkReference" && block.getChild("LinkLabel");
    if (label) defined.add(labelOf(textOf(label).slice(1, -1)));
  }
  for (const block of blocksIn(document)) {
    closedTags = new Set(
      textOf(block)
        .toLowerCase()
        .match(/(?<=<\/)[\w-]+/g),
    );
    const footnote = block.name === "LinkReference" && FOOTNOTE_LABEL.exec(textOf(block))?.[0];
    if (footnote) flow.add(textOf(block).slice(footnote.length), block.from + footnote.length);
    else if (block.name === "HTMLBlock") readHtmlBlock(block);
    else if (TEXT_BLOCK.test(block.name) && !FORMULA.test(textOf(block))) readInline(block);
    while (openTags.length > 0) closeTag();
    flow.endBlock();
  }
}

export const markdown: ProseReader = (sink, context) =>
  readingWhole(context.file, (source) => readMarkdown(source, new Flow(sink), context));
