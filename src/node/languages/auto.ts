// `auto`: each document goes to the ready model for its language, which is loaded when it is first needed.
import { commentValue } from "../../document/comments.ts";
import type { Sentence } from "../../document/sentence.ts";
import type { Engine } from "../../pipeline/engine.ts";
import type { Engines, Routed, Router } from "../../pipeline/pipeline.ts";
import { isPiece, type Portion } from "../../pipeline/sources.ts";
import { createOpeningFinder, ENOUGH, languagesOf, nameOfLanguage, plainlyOther, proseOf } from "./evidence.ts";
import { languageCode, READY_MODELS, type ReadyModel } from "./ready-models.ts";

const LANGUAGE_COMMENT = /^#\s*language\s*=\s*/;
/** A document that has shown too little prose after so many portions is judged by what there is. */
const MAX_HELD = 200;
const CODES = READY_MODELS.map(({ code }) => code);

export function choosingEngines(
  models: readonly ReadyModel[],
  load: (model: ReadyModel) => Engine,
  notify: (message: string) => void,
): Engines {
  const [loaded, codes, warnedOf] = [new Map<string, Engine>(), models.map(({ code }) => code), new Set<string>()];

  function engineFor(code: string): Engine {
    const engine = loaded.get(code) ?? load(models[codes.indexOf(code)]);
    loaded.set(code, engine);
    return engine;
  }

  function warnOnce(other: string, verb: string, outcome: string): void {
    if (warnedOf.has(other)) return;
    const lack = CODES.includes(other) ? "whose model is not installed" : "for which there is no ready model";
    notify(`A document ${verb} ${nameOfLanguage(other)}, ${lack}. It is parsed as ${outcome}.`);
    warnedOf.add(other);
  }

  /** The nearest language that has a model. A text with no letters goes to the first. */
  function choose(text: string): string {
    const scores = languagesOf(text);
    const [chosen] = scores.find(([code]) => codes.includes(code)) ?? [codes[0]];
    const other = scores[0]?.[0] === chosen ? null : plainlyOther(text, codes);
    if (other) warnOnce(other, "seems to be", nameOfLanguage(chosen));
    return chosen;
  }

  function statedIn({ comments }: Sentence): string | null {
    const code = languageCode(commentValue(comments, LANGUAGE_COMMENT));
    if (code === null || codes.includes(code)) return code;
    warnOnce(code, "says that it is", "the nearest language that has one");
    return null;
  }

  return {
    first: engineFor(codes[0]),
    createRouter: () => createRouter({ choose, statedIn, engineFor }),
    close: async () => void (await Promise.all(Array.from(loaded.values(), (engine) => engine.close()))),
  };
}

interface Chooser {
  choose(text: string): string;
  statedIn(sentence: Sentence): string | null;
  engineFor(code: string): Engine;
}

/** A document's first sentence says which language was chosen, so that segmenting and annotating agree. */
function labelled<Kind extends Portion>(portion: Kind, code: string): Kind {
  const { comments } = portion;
  if (comments.some((comment) => LANGUAGE_COMMENT.test(comment))) return portion;
  return { ...portion, comments: [...comments, `# language = ${code}`] };
}

/** Gives each sentence the language of the last that stated one, for a caller that takes them out of their documents. */
export async function* withLanguages(sentences: AsyncIterable<Sentence>): AsyncIterable<Sentence> {
  let code: string | null = null;
  for await (const sentence of sentences) {
    code = commentValue(sentence.comments, LANGUAGE_COMMENT) ?? code;
    yield code ? labelled(sentence, code) : sentence;
  }
}

function createRouter({ choose, statedIn, engineFor }: Chooser): Router {
  const opensDocument = createOpeningFinder();
  /** `document` is null for one that came as sentences, and `code` is null until it has been chosen. */
  let current: { document: number | null; code: string | null } = { document: null, code: null };
  /** This is a choice that was made ahead of its turn. */
  let early = current;
  let [held, text]: [Portion[], string] = [[], ""];
  let opening: Portion | undefined;

  function release(): Routed[] {
    if (held.length === 0) return [];
    const isEarly = current.document !== null && early.document === current.document;
    const code = current.code ?? (isEarly ? early.code : null) ?? choose(text);
    const portions = held;
    [current.code, held, text] = [code, [], ""];
    return portions.map((portion) => [engineFor(code), portion === opening ? labelled(portion, code) : portion]);
  }

  return {
    release,
    get isHolding() {
      return held.length > 0;
    },

    push(portion) {
      const [opens, stated] = [opensDocument(portion), isPiece(portion) ? null : statedIn(portion)];
      const before = opens || stated ? release() : [];
      if (opens) [current, opening] = [{ document: isPiece(portion) ? portion.document : null, code: null }, portion];
      current.code = stated ?? current.code;
      held.push(portion);
      if (current.code === null) text += proseOf(portion);
      const hasEnough = text.length >= ENOUGH || held.length >= MAX_HELD || (isPiece(portion) && portion.endsDocument);
      return current.code !== null || hasEnough ? [...before, ...release()] : before;
    },

    atOnce(piece) {
      const { document } = piece;
      const known = [current, early].find((own) => own.document === document && own.code !== null)?.code;
      const code = known ?? choose(proseOf(piece));
      early = { document, code };
      return [engineFor(code), labelled(piece, code)];
    },
  };
}
