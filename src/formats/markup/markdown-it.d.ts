// The parts of markdown-it that the reader of Markdown uses. The package has no types of its own.
declare module "markdown-it" {
  export interface Token {
    type: string;
    content: string;
    /** The marks that made the token, as they are written. */
    markup: string;
    /** A block's first line and the line after its last, counted from 0. The text of a table's cell has none. */
    map: [number, number] | null;
  }

  interface State<Env> {
    src: string;
    env: Env;
    tokens: Token[];
    push(type: string, tag: string, nesting: number): Token;
  }

  /** Within its containers, a line begins at `bMarks`, has `tShift` characters or `sCount` columns of indentation, and ends at `eMarks`. */
  export type BlockState<Env> = State<Env> &
    Record<"bMarks" | "tShift" | "sCount" | "eMarks", number[]> & { blkIndent: number; lineMax: number };

  export interface InlineState<Env> extends State<Env> {
    pos: number;
    posMax: number;
    /** The text since the last token, which has no token of its own yet. */
    pending: string;
    delimiters: object[];
    scanDelims(start: number, canSplitWord: boolean): { can_open: boolean; can_close: boolean; length: number };
  }

  interface Parser<Rule, Env> {
    ruler: { before(other: string, name: string, rule: Rule, options?: { alt: string[] }): void };
    parse(source: string, md: MarkdownIt<Env>, env: Env, tokens: Token[]): void;
  }

  export default class MarkdownIt<Env> {
    constructor(options: { html: boolean; maxNesting?: number });
    block: Parser<(state: BlockState<Env>, line: number, end: number, isTrial: boolean) => boolean, Env> & {
      State: new (source: string, md: MarkdownIt<Env>, env: Env, tokens: Token[]) => BlockState<Env>;
      tokenize(state: BlockState<Env>, line: number, end: number): void;
    };
    inline: Parser<(state: InlineState<Env>, isTrial: boolean) => boolean, Env>;
    disable(rule: string): this;
    validateLink(target: string): boolean;
    normalizeLink(target: string): string;
    normalizeLinkText(target: string): string;
  }
}
