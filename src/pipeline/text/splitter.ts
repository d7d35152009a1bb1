// Turns one document's text into sentences as it arrives. Paragraphs are split independently of one another.
import type { Sentence } from "../../document/sentence.ts";
import type { TextLayout } from "../../document/text-document.ts";
import { hasLineBreak, type Passage, PassageCutter } from "../../formats/passages.ts";
import type { TokenRun } from "../../models/segmenter/breaks.ts";
import { codePointCount, type Draft, sentenceFrom, type Token } from "./drafts.ts";
import type { FixedTokenFinder } from "./fixed-tokens.ts";
import type { LoadedSegmenter } from "./load-segmenter.ts";

/** A longer stretch without a sentence break is split at the likeliest one. */
export const MAX_SENTENCE_TOKENS = 250;
/** Such a split leaves no fewer tokens than this on either side. */
const MIN_SPLIT_TOKENS = 20;
/** A longer line of `lines` is treated as a paragraph. */
export const MAX_LINE_WORDS = 1000;

/** A stop with higher log odds of a break is likelier to be a missed one than an abbreviation's. */
const NEAR_BREAK = -1.5;

/** How much of a document comes before the text: UTF-16 units, code points and paragraphs. */
export type TextPosition = Record<"units" | "codePoints" | "paragraphs", number>;

export interface SplitOptions {
  from: TextLayout;
  ranges: boolean;
  findFixed?: FixedTokenFinder;
  /** The document's number, for the sentences' ids, and the comments that open it. */
  document: number;
  comments: readonly string[];
  /** For a text that is the rest of a document, from the end of some paragraph. */
  position?: TextPosition;
}

/** Tokens that are split together: a paragraph, or as much of a long one as has come. */
interface Run {
  tokens: Token[];
  paragraph: number;
  isWhole: boolean;
  endsParagraph: boolean;
}

export class TextSplitter {
  readonly #segmenter: LoadedSegmenter;
  readonly #options: SplitOptions;
  readonly #cutter: PassageCutter;
  readonly #position: TextPosition;
  /** The tokens of an open paragraph's last sentence, which the next passage may continue. */
  #carried: Token[] = [];
  /** White space since the last paragraph ended. */
  #gap = "";
  #latest = { paragraph: 0, sentence: 0 };
  #drafts: Draft[] = [];

  constructor(segmenter: LoadedSegmenter, options: SplitOptions) {
    this.#segmenter = segmenter;
    this.#options = options;
    this.#cutter = new PassageCutter(options.from);
    this.#position = { units: 0, codePoints: 0, paragraphs: 0, ...options.position };
  }

  /** Whether a finished sentence is being kept back, to take any white space that ends the document. */
  get isHolding(): boolean {
    return this.#drafts.length > 0;
  }

  push(chunk: string): Sentence[] {
    this.#read(this.#cutter.push(chunk));
    const mayBeLast = this.isHolding && this.#carried.length === 0 && !this.#cutter.holdsWord;
    return this.#finish(this.#drafts.length - Number(mayBeLast), false);
  }

  /** Gives up the sentence that is being kept back, with the white space that has come after it. */
  release(): Sentence[] {
    this.#read([this.#cutter.flush()]);
    this.#closeGap();
    return this.#finish(this.#drafts.length, false);
  }

  end(): Sentence[] {
    this.#read(this.#cutter.end());
    this.#closeGap();
    return this.#finish(this.#drafts.length, true);
  }

  #closeGap(): void {
    const last = this.#drafts.at(-1)?.tokens.at(-1);
    if (last) last.after += this.#gap;
    this.#gap = "";
  }

  #finish(count: number, endsDocument: boolean): Sentence[] {
    return this.#drafts
      .splice(0, count)
      .map((draft, index) => sentenceFrom(draft, this.#options.ranges, endsDocument && index + 1 === count));
  }

  #read(passages: readonly Passage[]): void {
    let runs: Run[] = [];
    for (const { text, endsParagraph } of passages) {
      const isNew = this.#carried.length === 0;
      const tokens = this.#withTokensOf(text);
      if (tokens.length === 0) continue;
      if (isNew) this.#position.paragraphs++;
      runs.push({ tokens, paragraph: this.#position.paragraphs, isWhole: isNew && endsParagraph, endsParagraph });
      if (endsParagraph) continue;
      this.#split(runs);
      runs = [];
    }
    this.#split(runs);
  }

  /** The carried tokens, and then the passage's. */
  #withTokensOf(text: string): Token[] {
    const tokens = this.#carried.splice(0);
    const fixed = this.#options.findFixed?.(text);
    const { forms, spaced, starts, ends, pieces } = this.#segmenter.tokensOf(text, fixed?.bounds);
    const leading = text.slice(0, starts[0]);
    const carried = tokens.at(-1);
    if (carried) {
      carried.after += leading;
      carried.spaced = carried.after !== "";
    } else this.#gap += leading;

    const isFixed = new Set(fixed?.bounds.filter((_, at) => at % 2 === 0));
    const { units, codePoints } = this.#position;
    const length = codePointCount(text);
    let codePoint = codePoints + codePointCount(leading);
    for (let index = 0; index < forms.length; index++) {
      const plain = forms[index];
      const written = text.slice(starts[index], ends[index]);
      // The segmenter's own string is found faster in every later table than an equal one.
      const spelling = written === plain ? plain : written;
      const after = text.slice(ends[index], starts[index + 1]);
      const start = units + starts[index];
      tokens.push({
        spelling,
        whole: spelling === plain ? plain : this.#segmenter.unwrap(spelling),
        plain,
        before: this.#gap,
        after,
        spaced: spaced[index] && after !== "",
        leadsOn: fixed?.leadingOn.has(ends[index]) ?? false,
        isFixed: isFixed.has(starts[index]),
        start,
        codePoint,
        pieces: pieces[index],
      });
      this.#gap = "";
      codePoint += length === text.length ? spelling.length + after.length : codePointCount(spelling + after);
    }
    this.#position.units += text.length;
    this.#position.codePoints += length;
    return tokens;
  }

  #split(runs: readonly Run[]): void {
    const isOneSentence = ({ isWhole, tokens }: Run): boolean =>
      this.#options.from === "lines" &&
      isWhole &&
      tokens.reduce((words, { pieces }) => words + (pieces?.length ?? 1), 0) <= MAX_LINE_WORDS;
    const read = runs.map(
      ({ tokens }): TokenRun => ({
        forms: tokens.map(({ plain }) => plain),
        spaced: tokens.map(({ spaced }) => spaced),
      }),
    );
    for (const [index, odds] of this.#segmenter.breaksOf(read).entries()) {
      const { tokens, paragraph, endsParagraph } = runs[index];
      for (let token = 0; token < tokens.length; token++) if (tokens[token].leadsOn) odds[token] = -Infinity;
      const starts = isOneSentence(runs[index]) ? [0] : [0, ...sentenceStarts(odds)];
      const end = endsParagraph ? tokens.length : (starts.pop() as number);
      this.#carried = tokens.slice(end);
      // A line of `lines` may hold several sentences, whose stops are still tokens.
      const endsSentence = (token: number): boolean => token + 1 === tokens.length || odds[token] > NEAR_BREAK;
      for (const [place, start] of starts.entries()) {
        const sentence = [tokens[start]];
        for (let token = start + 1; token < (starts[place + 1] ?? end); token++) {
          const [word, next] = [tokens[token - 1], tokens[token]];
          const isFree = word.after === "" && !word.pieces && !word.isFixed && !next.isFixed;
          if (isFree && this.#segmenter.joins(read[index], token, endsSentence)) takeIn(word, next);
          else sentence.push(next);
        }
        this.#drafts.push({ tokens: sentence, comments: this.#commentsFor(paragraph, sentence[0]) });
      }
    }
  }

  #commentsFor(paragraph: number, first: Token): string[] {
    const { from, document, comments } = this.#options;
    const sentence = paragraph === this.#latest.paragraph ? this.#latest.sentence + 1 : 1;
    this.#latest = { paragraph, sentence };
    const id = `# sent_id = ${document}-${paragraph}-${sentence}`;
    if (sentence > 1) return [id];
    if (paragraph === 1) return [...comments, "# newpar", id];
    // Each line counts as a paragraph in ids, but only a blank line starts a real one.
    return from === "lines" && !hasLineBreak(first.before) ? [id] : ["# newpar", id];
  }
}

function takeIn(word: Token, stop: Token): void {
  word.spelling += stop.spelling;
  word.whole += stop.whole;
  word.after = stop.after;
}

/** Where each sentence but the first begins, given the log odds of a break after each token. */
function sentenceStarts(odds: Float32Array): number[] {
  const starts: number[] = [];
  for (let start = 0, next = 1; next <= odds.length; next++) {
    if (next < odds.length && odds[next - 1] <= 0) continue;
    while (next - start > MAX_SENTENCE_TOKENS) {
      const limit = Math.min(start + MAX_SENTENCE_TOKENS, next - MIN_SPLIT_TOKENS);
      let best = start + MIN_SPLIT_TOKENS;
      for (let other = best; other <= limit; other++) if (odds[other - 1] > odds[best - 1]) best = other;
      starts.push(best);
      start = best;
    }
    if (next < odds.length) starts.push(next);
    start = next;
  }
  return starts;
}
