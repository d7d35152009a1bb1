// Warns once when a model is given text that is plainly in another language.
import type { Engine } from "../../pipeline/engine.ts";
import { type Engines, oneEngine, type Router } from "../../pipeline/pipeline.ts";
import { isPiece } from "../../pipeline/sources.ts";
import { createOpeningFinder, ENOUGH, nameOfLanguage, plainlyOther, proseOf, wordsOf } from "./evidence.ts";
import { installedModels, languageCode, READY_MODELS } from "./ready-models.ts";

/** Text is taken for the model's own, without the detector, if this share of its words was common in training. */
const FAMILIAR = { share: 0.6, frequency: 9 };

function isFamiliar(text: string, { words: known }: Engine): boolean {
  const words = wordsOf(text);
  const common = words.filter((word) => known.factsOf(word).frequency >= FAMILIAR.frequency);
  return common.length >= FAMILIAR.share * words.length;
}

function warningOf(found: string, own: string): string {
  const problem = `The text seems to be ${nameOfLanguage(found)}, but the model is for ${nameOfLanguage(own)}.`;
  if (installedModels().some(({ code }) => code === found))
    return `${problem} Use --model ${found}, or --model auto for documents in several languages.`;
  return READY_MODELS.some(({ code }) => code === found)
    ? `${problem} Its model has been left out of this installation.`
    : `${problem} There is no ready model for it, but rootward train makes one from a treebank.`;
}

export function watched(engine: Engine, notify: (message: string) => void): Engines {
  const engines = oneEngine(engine);
  const language = languageCode(engine.info.model.settings.language);
  if (!language) return engines;
  let hasWarned = false;

  const judge = (text: string): void => {
    if (hasWarned || isFamiliar(text, engine)) return;
    const found = plainlyOther(text, [language]);
    if (found) notify(warningOf(found, language));
    hasWarned = found !== null;
  };

  function createRouter(): Router {
    const router = engines.createRouter();
    const opensDocument = createOpeningFinder();
    /** This is null once the document has been judged. */
    let text: string | null = null;
    function judgeText(): void {
      if (text) judge(text);
      text = null;
    }
    return {
      ...router,
      push(portion) {
        if (opensDocument(portion)) {
          judgeText();
          text = "";
        }
        if (text !== null && !hasWarned) text += proseOf(portion);
        if (text && (text.length >= ENOUGH || (isPiece(portion) && portion.endsDocument))) judgeText();
        return router.push(portion);
      },
      release() {
        judgeText();
        return [];
      },
    };
  }
  return { ...engines, createRouter };
}
