// Builds the tree of a page as the HTML standard says, and hands over each node once its ancestors are settled.
import {
  type DefaultTreeAdapterMap,
  defaultTreeAdapter,
  html,
  Parser,
  Token,
  Tokenizer,
  TokenizerMode,
  type DefaultTreeAdapterTypes as Tree,
} from "parse5";
import { RootwardError } from "../../document/errors.ts";
import { checkDepth } from "./elements.ts";

/** A text node that holds the source as it is written, from `start` on, with its entities not yet decoded. */
export interface SourceText extends Tree.TextNode {
  start: number;
}

export type HtmlNode = Tree.Element | SourceText;

/** A node is handed over once this many newer ones have been made. */
const DELAY = 5000;
/** A page may make this many elements, and one more for each of its characters. */
const FREE_ELEMENTS = 100_000;
/** parse5 ends a run of white space only once it has read what follows, which may be most of an entity, or a `<`. */
const OVERRUN = /(?:&[#\w]*|<\/?)$/;
const MAX_OVERRUN = 40;
const TABLE_PARTS = ["caption", "tr", "td", "th"];

/** Words up to the next tag or entity. Their number is bounded, since parse5 frees its buffer only between tokens. */
const WORDS = /(?:\s?[^\s<&\0]+){0,200}(?: (?=<))?/y;

/**
 * parse5 steps through every character, and makes a token of every word and every space. Once a word has begun, the
 * tree is the same if the words after it join its token. Their text is taken from the source, so they need not be read.
 */
class WordSkippingTokenizer extends Tokenizer {
  protected override _callState(code: number): void {
    super._callState(code);
    const { state, preprocessor, currentCharacterToken } = this;
    if (state > TokenizerMode.SCRIPT_DATA || currentCharacterToken?.type !== Token.TokenType.CHARACTER) return;
    WORDS.lastIndex = preprocessor.pos + 1;
    if (WORDS.test(preprocessor.html)) preprocessor.pos = WORDS.lastIndex - 1;
  }
}

/**
 * The parser hands over nodes in the order of the source, and then forgets them, so a page of any length can be read.
 * Nodes wait a while, because a later end tag that is misnested, as in `<b><p></b>`, gives them other ancestors.
 * It overrides methods that parse5 does not promise to keep, so package.json names one exact version.
 */
export class HtmlParser extends Parser<DefaultTreeAdapterMap> {
  readonly #file: string;
  readonly #onNode: (node: HtmlNode) => void;
  readonly #waiting: HtmlNode[] = [];
  /** The source from `#sourceStart` on, which no token has covered yet. */
  #source = "";
  #sourceStart = 0;
  #elementCount = 0;
  #isXhtml = false;

  constructor(file: string, scriptingEnabled: boolean, onNode: (node: HtmlNode) => void) {
    super({ sourceCodeLocationInfo: true, scriptingEnabled });
    this.tokenizer = new WordSkippingTokenizer(this.options, this);
    this.#file = file;
    this.#onNode = onNode;
  }

  write(chunk: string, isLast: boolean): void {
    this.#source += chunk;
    this.tokenizer.write(chunk, isLast);
  }

  /** Hands over the oldest nodes that wait, or all of them. */
  handOver(count: number = this.#waiting.length): void {
    const nodes = new Set<Tree.ChildNode>(this.#waiting.splice(0, count));
    for (const node of nodes) this.#onNode(node as HtmlNode);
    for (const parent of new Set(Array.from(nodes, ({ parentNode }) => parentNode)))
      if (parent) parent.childNodes = parent.childNodes.filter((child) => !nodes.has(child));
  }

  #wait(node: HtmlNode): void {
    if (this.#waiting.length >= 2 * DELAY) this.handOver(DELAY);
    this.#waiting.push(node);
  }

  override onStartTag(token: Token.TagToken): void {
    const { tagName, attrs } = token;
    if (tagName === "html" && attrs.some(({ name }) => name === "xmlns")) this.#isXhtml = true;
    const before = this.#elementCount;
    super.onStartTag(token);
    // A browser ignores a cell outside a table. In a fragment of a page that would join the words of two cells.
    if (this.#elementCount === before && TABLE_PARTS.includes(tagName)) this._appendElement(token, html.NS.HTML);
    // In XHTML, `<title/>` is a whole element. By HTML's rules the rest of the page would be its text.
    const opensRawText = this.tokenizer.state !== TokenizerMode.DATA;
    if (token.selfClosing && !token.ackSelfClosing && (this.#isXhtml || opensRawText)) {
      this.tokenizer.state = TokenizerMode.DATA;
      this.onEndTag({ ...token, type: Token.TokenType.END_TAG, attrs: [], selfClosing: false });
    }
  }

  override _attachElementToTree(
    ...[element, _place, insertion]: Parameters<Parser<DefaultTreeAdapterMap>["_attachElementToTree"]>
  ): void {
    checkDepth(this.openElements.stackTop, element.tagName, this.#file);
    // Each paragraph gets a copy of every formatting element that was left open before it.
    if (++this.#elementCount > FREE_ELEMENTS + this.tokenizer.preprocessor.offset) {
      const problem = `${this.#file} leaves so many elements such as <${element.tagName}> open that they outnumber its characters.`;
      throw new RootwardError("MARKUP_TOO_DEEP", `${problem} Check that its elements are closed.`);
    }
    this.#wait(element);
    defaultTreeAdapter.appendChild(insertion.parent, element);
  }

  #overrunAt(offset: number): number {
    const to = Math.max(0, offset - this.#sourceStart);
    if (to === 0 || this.#source[to - 1] === ">") return 0;
    return OVERRUN.exec(this.#source.slice(Math.max(0, to - MAX_OVERRUN), to))?.[0].length ?? 0;
  }

  override _insertCharacters({ type, location }: Token.CharacterToken): void {
    const { startOffset, endOffset } = location as Token.Location;
    const start = startOffset - this.#overrunAt(startOffset);
    const end = endOffset - (type === Token.TokenType.WHITESPACE_CHARACTER ? this.#overrunAt(endOffset) : 0);
    const value = this.#source.slice(start - this.#sourceStart, end - this.#sourceStart);
    this.#source = this.#source.slice(end - this.#sourceStart);
    this.#sourceStart = end;
    const { parent } = this._getInsertionLocation();
    const last = this.#waiting.at(-1);
    if (last && "start" in last && last.parentNode === parent && last.start + last.value.length === start) {
      last.value += value;
      return;
    }
    const text: SourceText = { nodeName: "#text", value, start, parentNode: null };
    this.#wait(text);
    defaultTreeAdapter.appendChild(parent, text);
  }
}
