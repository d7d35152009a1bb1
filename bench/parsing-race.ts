// Rootward's parsers and a PyTorch peer on the same sentences, with the heads that each chose last.
import type { Sentence } from "../src/document/sentence.ts";
import type { Parser } from "../src/entries/index.ts";
import { totalWords } from "../src/models/batches.ts";
import { type Column, exampleOf } from "../src/pipeline/examples.ts";
import { percent } from "./command.ts";
import type { Peer } from "./peer.ts";
import { type Side, wordsPerSecond } from "./rounds.ts";
import { countWords } from "./treebank.ts";

export interface ParsingRace {
  ourSide(parser: Parser, threads: number): Side;
  readonly peerSide: Side;
  /** The peer's speed in each round, with its tree search not counted. */
  readonly withoutSearch: readonly number[];
  printAgreement(fp32: Parser): void;
}

/** Every side is given the columns in `keep`. */
export function parsingRace(peer: Peer, textOf: (round: number) => Sentence[], keep: readonly Column[]): ParsingRace {
  const latestHeads = new Map<Parser | Peer, (number | null)[]>();
  const withoutSearch: number[] = [];
  return {
    ourSide: (parser, threads) => (round) => {
      const text = textOf(round);
      return wordsPerSecond(countWords(text), async () => {
        const heads: (number | null)[] = [];
        for await (const { words } of parser.parseStream(text, { threads, keep })) {
          for (const { head } of words) heads.push(head);
        }
        latestHeads.set(parser, heads);
      });
    },

    async peerSide(round) {
      // It has no workers to start and no code to compile, so a tenth of a round warms it up.
      const text = textOf(round).filter((_, place) => round > 0 || place % 10 === 0);
      const examples = text.map((sentence) => exampleOf(sentence, keep));
      const { seconds, searchSeconds, heads } = await peer.parse(examples, false);
      if (round > 0) withoutSearch.push(totalWords(examples) / (seconds - searchSeconds));
      latestHeads.set(peer, heads.flat());
      return totalWords(examples) / seconds;
    },

    withoutSearch,

    printAgreement(fp32) {
      const [ourHeads = [], theirHeads = []] = [latestHeads.get(fp32), latestHeads.get(peer)];
      const agreeing = ourHeads.filter((head, word) => head === theirHeads[word]).length;
      console.log(`In fp32 the two agree on ${percent(agreeing, ourHeads.length)} of heads.`);
    },
  };
}
