// The blocks of a Markdown document, each with its place in the source. markdown-it itself tells only their lines.
import MarkdownIt, { type BlockState, type Token } from "markdown-it";
import { count, errorAt } from "../../document/messages.ts";
import { partsOf } from "./flow.ts";

/** The labels of the links and footnotes that a document defines. markdown-it fills in `references`. */
export interface Labels {
  references: object;
  footnotes: Set<string>;
}

export interface Block {
  /** `inline` is the text of a paragraph or heading. The names of the others, but for `cell`, are markdown-it's. */
  type: "inline" | "cell" | "html_block" | "fence" | "code_block";
  /** The source from `start` on. The marks of the quotations around it have become spaces, so that no offset moves. */
  text: string;
  start: number;
  line: number;
}

interface Pass extends Labels {
  file: string;
  /** The offset at which the latest block or row of a table begins, after the marks of its containers. */
  start: number;
  onBlock?(block: Block, labels: Labels): void;
}

/** A block that opens further right than this is nested about 100 levels deep, or more. */
const MAX_COLUMN = 400;
/** This much indentation makes a line code, or part of the footnote above it. */
const INDENT = 4;
const FOOTNOTE_DEFINITION = /\[\^([^\s[\]]+)\]:[ \t]*/y;
const CELL = /(?:\\\||[^|])+/g;

/** Makes a parser that takes the target of every link as it is written, since none is ever followed. */
export function createMarkdownIt<Env>(options: { maxNesting?: number } = {}): MarkdownIt<Env> {
  const asWritten = (target: string): string => target;
  const hooks = { validateLink: () => true, normalizeLink: asWritten, normalizeLinkText: asWritten };
  return Object.assign(new MarkdownIt<Env>({ html: true, ...options }), hooks);
}

let parser: MarkdownIt<Pass>;

/** Each line of a block's content is the end of a line of the source, but for any closing marks and spaces. */
function placed(content: string, line: number, { src, eMarks }: BlockState<Pass>): { text: string; start: number } {
  let [text, start] = ["", 0];
  for (const [index, indented] of content.replace(/\n$/, "").split("\n").entries()) {
    const own = indented.trimStart();
    const at = src.lastIndexOf(own, eMarks[line + index] - own.length);
    if (index === 0) start = at;
    else text += "\n".padEnd(at - start - text.length);
    text += own;
  }
  return { text, start };
}

function* blocksOf({ type, content, map }: Token, state: BlockState<Pass>): Iterable<Block> {
  if (!map) return;
  const [line] = map;
  if (type === "fence" || type === "code_block") yield { type, text: "", start: 0, line };
  if (type === "inline" || type === "html_block") yield { type, ...placed(content, line, state), line };
  if (type !== "tr_open") return;
  // The row is cut here, because markdown-it drops the cells that the header has no column for.
  const row = state.src.slice(state.env.start, state.eMarks[line]);
  for (const { text, start, isMatch } of partsOf(row, state.env.start, CELL))
    if (isMatch) yield { type: "cell", text, start, line };
}

/** Takes the tokens away from the parser as they come, so that a long document does not fill the memory with them. */
function handOver(state: BlockState<Pass>): void {
  const { env, tokens } = state;
  for (const token of tokens.splice(0))
    if (env.onBlock) for (const block of blocksOf(token, state)) env.onBlock(block, env);
}

/** This rule matches nothing. It is tried first wherever a block or a row of a table may begin. */
function watch(state: BlockState<Pass>, line: number): boolean {
  handOver(state);
  state.env.start = state.bMarks[line] + state.tShift[line];
  const column = state.env.start - (state.eMarks[line - 1] ?? 0);
  if (column <= MAX_COLUMN || state.sCount[line] - state.blkIndent >= INDENT) return false;
  const problem = `lists and quotations are nested beyond the limit of ${count(MAX_COLUMN, "column")}.`;
  const remedy = "If this is not Markdown, set `from` to text.";
  throw errorAt({ file: state.env.file, line: line + 1 }, "MARKUP_TOO_DEEP", `${problem} ${remedy}`);
}

/** GitHub's `[^label]:` opens a container, whose further blocks are indented. */
function footnote(state: BlockState<Pass>, line: number, end: number, isTrial: boolean): boolean {
  const { bMarks, tShift, sCount } = state;
  FOOTNOTE_DEFINITION.lastIndex = bMarks[line] + tShift[line];
  const label = FOOTNOTE_DEFINITION.exec(state.src)?.[1];
  if (label === undefined || sCount[line] - state.blkIndent >= INDENT) return false;
  if (isTrial) return true;
  state.env.footnotes.add(label.toLowerCase());
  const outside = [bMarks[line], tShift[line], sCount[line]];
  state.blkIndent += INDENT;
  [bMarks[line], tShift[line], sCount[line]] = [FOOTNOTE_DEFINITION.lastIndex, 0, state.blkIndent];
  parser.block.tokenize(state, line, end);
  state.blkIndent -= INDENT;
  [bMarks[line], tShift[line], sCount[line]] = outside;
  return true;
}

function createBlockParser(): MarkdownIt<Pass> {
  // Past its own limit markdown-it would drop the rest of the document in silence, so `watch` sets the limit.
  const md = createMarkdownIt<Pass>({ maxNesting: Infinity });
  md.block.ruler.before("table", "watch", watch, { alt: ["blockquote"] });
  md.block.ruler.before("table", "footnote", footnote, { alt: ["paragraph", "reference", "blockquote"] });
  return md;
}

export function readBlocks(source: string, file: string, onBlock: NonNullable<Pass["onBlock"]>): void {
  parser ??= createBlockParser();
  const pass: Pass = { references: {}, footnotes: new Set(), file, start: 0 };
  // A link may come before its definition, so a first pass collects the labels.
  if (source.includes("]:")) parser.block.parse(source, parser, { ...pass }, []);
  const state = new parser.block.State(source, parser, { ...pass, onBlock }, []);
  parser.block.tokenize(state, 0, state.lineMax);
  handOver(state);
}
