// Cuts the input into jobs, has an engine do each, and keeps their order.

import { withIdAndText } from "../document/metadata.ts";
import type { Sentence } from "../document/sentence.ts";
import { formatConllu } from "../formats/conllu.ts";
import { inChunks, mapInOrder, withPauses } from "../io/streams.ts";
import type { Splitter, TextPiece } from "../text/pieces.ts";
import type { Work } from "./annotator.ts";
import { cutterMaker } from "./cutters.ts";
import { type Engine, type EngineCall, wordsIn } from "./engine.ts";
import type { ParserInfo } from "./info.ts";
import type { Written } from "./jobs.ts";
import type { ParseOptions, StreamOptions } from "./parse-options.ts";
import {
  asSentence,
  type CutterMaker,
  type Earlier,
  FIRST_DOCUMENT,
  isPiece,
  notSentences,
  type Portion,
  portionsOf,
  type StreamSource,
  type Words,
} from "./sources.ts";

export interface Pipeline {
  readonly info: ParserInfo;
  segment(text: string, options: ParseOptions): Sentence[];
  annotate(input: Iterable<Words>, options: ParseOptions): Sentence[];
  /** The sentences of each job in turn. Wrong options are refused at once, and not when the first is asked for. */
  stream(source: StreamSource, options: StreamOptions): AsyncIterable<Sentence[]>;
  /** Their CoNLL-U. If the source is the rest of a file, `earlier` says how much of it came before. */
  write(
    source: StreamSource,
    options: StreamOptions,
    earlier?: Earlier & { sentences: number },
  ): AsyncIterable<Written[]>;
  close(): Promise<void>;
}

export type Routed<Kind = Portion> = [engine: Engine, portion: Kind];

/** Says which engine takes each portion of one call. It may hold some back until it has seen enough of their document. */
export interface Router {
  readonly isHolding: boolean;
  push(portion: Portion): Routed[];
  release(): Routed[];
  /** For the start of a long paragraph, which is split before the portions ahead of it have been pushed. */
  atOnce(piece: TextPiece): Routed<TextPiece>;
}

export interface Engines {
  /** It checks the options, and stands for all in `info`. */
  readonly first: Engine;
  createRouter(): Router;
  close(): Promise<void>;
}

export function oneEngine(first: Engine): Engines {
  const router: Router = {
    isHolding: false,
    push: (portion) => [[first, portion]],
    release: () => [],
    atOnce: (piece) => [first, piece],
  };
  return { first, createRouter: () => router, close: first.close };
}

type Assigned = [call: EngineCall, work: Work];

/** Neighbours that go to the same engine make one job. */
function jobsOf(assigned: readonly Assigned[]): [EngineCall, Work[]][] {
  const jobs: [EngineCall, Work[]][] = [];
  for (const [call, work] of assigned) {
    if (jobs.at(-1)?.[0] !== call) jobs.push([call, []]);
    jobs[jobs.length - 1][1].push(work);
  }
  return jobs;
}

interface Call {
  router: Router;
  threads: number;
  cutterFor: CutterMaker;
  routeAll(portions: readonly Portion[]): Routed[];
  callOn(engine: Engine): EngineCall;
  assign(routed: Routed): Assigned[];
}

export function createPipeline({ first, createRouter, close }: Engines): Pipeline {
  function begin(options: StreamOptions): Call {
    const [router, calls] = [createRouter(), new Map<Engine, EngineCall>()];
    function callOn(engine: Engine): EngineCall {
      const call = calls.get(engine) ?? engine.begin(options);
      calls.set(engine, call);
      return call;
    }
    const split: Splitter = (given) => {
      const [engine, piece] = router.atOnce(given);
      return callOn(engine).split(piece);
    };
    const { resolved, threads } = callOn(first);
    return {
      router,
      threads,
      callOn,
      cutterFor: cutterMaker(resolved, split, first.aids),
      routeAll: (portions) => [...portions.flatMap((portion) => router.push(portion)), ...router.release()],
      assign([engine, portion]) {
        const call = callOn(engine);
        return call.workOf(portion).map((work) => [call, work]);
      },
    };
  }

  function runJobs(
    source: StreamSource,
    options: StreamOptions,
    asConllu: boolean,
    earlier?: Earlier,
  ): AsyncIterable<(Sentence | Written)[]> {
    const { router, threads, cutterFor, assign } = begin(options);
    if (!(Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source))) throw notSentences();

    async function* work(): AsyncIterable<Assigned> {
      try {
        for await (const portion of withPauses(portionsOf(source, cutterFor, earlier), () => router.isHolding))
          for (const routed of portion ? router.push(portion) : router.release()) yield* assign(routed);
      } catch (error) {
        // What came before a fault in the input is still parsed.
        for (const routed of router.release()) yield* assign(routed);
        throw error;
      }
      for (const routed of router.release()) yield* assign(routed);
    }

    const run = async (chunk: Assigned[]): Promise<(Sentence | Written)[]> =>
      (await Promise.all(jobsOf(chunk).map(([call, own]) => call.parse(own, asConllu)))).flat();
    const chunks = inChunks(work(), ([, own]) => wordsIn(own) + 1, first.jobWords);
    return mapInOrder(chunks, run, 2 * threads, options.signal);
  }

  return {
    info: first.info,
    close,

    segment(text, options) {
      const { cutterFor, routeAll, callOn } = begin(options);
      const cutter = cutterFor({ text }, FIRST_DOCUMENT);
      return routeAll([...cutter.push(text), ...cutter.end()]).flatMap(([engine, portion]) =>
        isPiece(portion) ? callOn(engine).split(portion).sentences : portion,
      );
    },

    annotate(input, options) {
      const { routeAll, assign } = begin(options);
      const assigned = routeAll(Array.from(input, asSentence)).flatMap(assign);
      return jobsOf(assigned).flatMap(([call, work]) => call.parseHere(work));
    },

    stream: (source, options) => runJobs(source, options, false) as AsyncIterable<Sentence[]>,

    write(source, options, earlier) {
      const jobs = runJobs(source, options, true, earlier);
      let ordinal = earlier?.sentences ?? 0;
      function written(result: Sentence | Written): Written {
        ordinal += "conllu" in result ? result.sentences : 1;
        if ("conllu" in result) return result;
        const conllu = formatConllu(withIdAndText(result, ordinal));
        return { conllu, sentences: 1, words: result.words.length, passedOver: Number(result.error !== undefined) };
      }
      return (async function* () {
        for await (const results of jobs) yield results.map(written);
      })();
    },
  };
}
