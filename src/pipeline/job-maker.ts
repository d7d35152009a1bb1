// The calling thread's share of parsing: what to ask of each model, and what to make of its answers.
import { RootwardError } from "../document/errors.ts";
import { isBadData, passedOver, UNREAD_COMMENT } from "../document/passed-over.ts";
import type { Sentence } from "../document/sentence.ts";
import type { Example, Prediction, PredictOptions } from "../models/network.ts";
import type { Paragraph } from "../text/paragraphs.ts";
import { enhance } from "../trees/enhanced/enhance.ts";
import { sentencesIn } from "./column-output.ts";
import { columnsHere, type ReaderContext, type Unit } from "./document-reader.ts";
import { annotate, copyToParse, exampleOf, withoutGraph } from "./examples.ts";
import { ForeignWatch, foreignAnalysis } from "./foreign.ts";
import type { Language } from "./languages.ts";
import { type Names, restoreNames, VERBATIM, withNamesHidden } from "./names.ts";
import { type Relemmatizer, relemmatizerFor } from "./own-lemmas.ts";
import { predictOptionsFor, type ResolvedOptions, resolveOptions } from "./parse-options.ts";
import { type Job, type JobResult, type Written, wordsInText } from "./run-job.ts";
import type { LoadedModel } from "./shared-model.ts";
import { componentsHere } from "./threads.ts";

/** A call gives sentences with `words` alone, or with `trees`, or gives `conllu` wherever a worker can write that. */
export type Goal = "words" | "trees" | "conllu";

/** A unit that is ready for a job. A sentence that needs nothing of a network has no example. */
export interface Entry {
  language: Language;
  paragraph: Paragraph | undefined;
  sentence: Sentence | undefined;
  example: Example | undefined;
}

export const wordsIn = ({ paragraph, sentence }: Entry): number =>
  paragraph ? wordsInText(paragraph.text) : (sentence?.words.length ?? 0);

const isUnread = (comment: string): boolean => UNREAD_COMMENT.test(comment);

const namesOf = ({ words }: Sentence): Names =>
  words.filter(({ misc }) => misc.includes(VERBATIM)).map(({ id, form }) => [id - 1, form]);

const withSubwords = (example: Example, { subwordsOf }: LoadedModel): Example =>
  subwordsOf ? { ...example, subwords: subwordsOf(example.forms) } : example;

/** Gives a network's own first-order answers, on the calling thread. */
export function predictorOf(model: LoadedModel): (examples: readonly Example[]) => Prediction[] {
  const options = predictOptionsFor(resolveOptions({ order: 1 }), model);
  return (given) => componentsHere(model).predict({ examples: given.map((own) => withSubwords(own, model)), options });
}

/** An entry becomes sentences, or the CoNLL-U that its job wrote. */
export type Outcome = Sentence[] | Written;

/** Some entries as a job for each of their models. */
export interface Jobs {
  jobs: [LoadedModel, Job][];
  /** Takes the result of each job, which it uses up, and gives the outcome of each entry. */
  outcomesOf(results: readonly JobResult[]): Outcome[];
}

export class JobMaker {
  readonly #options: ResolvedOptions;
  readonly #goal: Goal;
  readonly #watch: ForeignWatch;
  readonly #relemmatize: Relemmatizer | null;
  readonly #predictOptions = new Map<LoadedModel, PredictOptions>();

  /** Options that do not suit the main model are refused at once. A shard is never refused for being all foreign. */
  constructor({ options, languages, notices }: ReaderContext, goal: Goal, isShard: boolean) {
    this.#options = options;
    this.#goal = goal;
    this.#watch = new ForeignWatch(languages, notices, !isShard && options.onError !== "keep");
    this.#relemmatize = options.lexicon.length > 0 ? relemmatizerFor(options.lexicon, languages.main.tags) : null;
    this.#predictOptionsOf(languages.main);
  }

  push(unit: Unit): Entry[] {
    return this.#watch.push(unit).flatMap((own) => this.#entriesOf(own));
  }

  end(): Entry[] {
    return this.#watch.end().flatMap((own) => this.#entriesOf(own));
  }

  /** All the entries for one model make one job, even if other languages stand between them. */
  jobsOf(entries: readonly Entry[]): Jobs {
    const asked = entries.filter(({ paragraph, example }) => paragraph ?? example);
    const models = [...new Set(asked.map(({ language }) => language.model))];
    return {
      jobs: models.map((model) => [
        model,
        this.#jobOf(
          model,
          asked.filter(({ language }) => language.model === model),
        ),
      ]),
      outcomesOf: (results) =>
        entries.map((entry) => this.#outcomeOf(entry, results[models.indexOf(entry.language.model)])),
    };
  }

  #entriesOf({ language, paragraph, sentence }: Unit): Entry[] {
    if (sentence) return [this.#entryOf(language, sentence)];
    if (!language.isForeign && !language.model.subwordsOf)
      return [{ language, paragraph, sentence, example: undefined }];
    // Foreign text needs no network, and only the calling thread has a transformer's tokenizer, which needs the words.
    const columns = columnsHere(language, paragraph, this.#options);
    return sentencesIn(paragraph, columns, this.#options.ranges).map((own) => this.#entryOf(language, own));
  }

  #jobOf(model: LoadedModel, entries: readonly Entry[]): Job {
    const { patterns, ranges, onError, confidence, alternatives, enhanced } = this.#options;
    const options = {
      patterns,
      ranges,
      predict: this.#goal === "words" ? null : this.#predictOptionsOf(model),
      reportsFaults: onError === "keep",
      asConllu: this.#goal === "conllu" && !confidence && !alternatives && !enhanced && !this.#relemmatize,
    };
    const paragraphs = entries.flatMap(({ paragraph }) => paragraph ?? []);
    return { paragraphs, examples: entries.flatMap(({ example }) => example ?? []), options };
  }

  #outcomeOf({ language: { model }, paragraph, sentence, example }: Entry, result: JobResult): Outcome {
    if (sentence) {
      const prediction = example && result.ofExamples.shift();
      const isParsed = prediction !== undefined && !prediction.fault;
      return [this.#finished(isParsed ? copyToParse(sentence, this.#options.keep) : sentence, prediction, model)];
    }
    const parsed = result.ofParagraphs.shift() as JobResult["ofParagraphs"][number];
    if ("conllu" in parsed) return parsed;
    const sentences = sentencesIn(paragraph as Paragraph, parsed.columns, this.#options.ranges);
    return sentences.map((own, at) => this.#finished(own, parsed.predictions[at], model));
  }

  #predictOptionsOf(model: LoadedModel): PredictOptions {
    const options = this.#predictOptions.get(model) ?? predictOptionsFor(this.#options, model);
    this.#predictOptions.set(model, options);
    return options;
  }

  #entryOf(language: Language, sentence: Sentence): Entry {
    const { keep, onError } = this.#options;
    const done = (finished: Sentence): Entry => ({
      language,
      paragraph: undefined,
      sentence: finished,
      example: undefined,
    });
    // Words that were only guessed at must not come to look like a sound sentence.
    const isBad = sentence.comments.some(isUnread) || (sentence.error !== undefined && onError === "keep");
    if (isBad || this.#goal === "words") return done(sentence);
    try {
      const plain = exampleOf(sentence, keep);
      if (language.isForeign)
        return done(
          annotate(copyToParse(sentence, keep), foreignAnalysis(plain), keep, language.model.calibrations[0]),
        );
      const example = withSubwords(withNamesHidden(plain, namesOf(sentence)), language.model);
      return { language, paragraph: undefined, sentence, example };
    } catch (error) {
      if (onError === "stop" || !isBadData(error)) throw error;
      return done(this.#flat(sentence, error));
    }
  }

  #flat(sentence: Sentence, error: RootwardError): Sentence {
    return passedOver(this.#options.keep.includes("deps") ? sentence : withoutGraph(sentence), error);
  }

  #finished(sentence: Sentence, prediction: Prediction | undefined, model: LoadedModel): Sentence {
    const parsed = prediction ? this.#withTree(sentence, prediction, model) : sentence;
    return this.#options.enhanced && this.#goal !== "words" ? enhance(parsed) : parsed;
  }

  #withTree(sentence: Sentence, prediction: Prediction, model: LoadedModel): Sentence {
    const { fault } = prediction;
    if (fault) return this.#flat(sentence, new RootwardError(fault.code, fault.message));
    restoreNames(prediction, namesOf(sentence));
    const calibration = model.calibrations[this.#predictOptionsOf(model).order - 1];
    annotate(sentence, prediction, this.#options.keep, calibration);
    this.#relemmatize?.(sentence, model.shared.definition.spelling);
    return sentence;
  }
}
