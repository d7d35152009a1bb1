import type { Command } from "commander";
import { count } from "../document/messages.ts";
import type { Sentence, TextDocument } from "../entries/index.ts";
import type { FileInputOptions } from "../node/input.ts";
import { filesOfModel } from "../node/languages/ready-models.ts";
import {
  formatAskedFor,
  formatNamedBy,
  isTerminal,
  MATCH_FORMATS,
  type MatchFormat,
  takesColor,
  writeText,
} from "../node/output.ts";
import type { Pipeline } from "../node/parsing.ts";
import type { Parse } from "../node/search/batches.ts";
import { standardStreams } from "../node/standard-streams.ts";
import type { InputNeed } from "./applicable.ts";
import { showingDownloads } from "./downloads.ts";
import { addInputOutputOptions, prepareInput } from "./io.ts";
import { addNames, largeOption, modelOption, threadsOption } from "./options.ts";
import { say, warn } from "./terminal.ts";

interface SearchOptions extends FileInputOptions {
  to?: MatchFormat;
  output?: string;
  countBy?: string[];
  within?: string[];
  enhanced?: boolean;
  model?: string;
  large?: boolean;
  threads?: number;
}

const EXAMPLES = `
Examples:
  rootward search '{lemma:give} >iobj {}' novel.conllu
  rootward search '{lemma:/(wo)?man/}=noun >amod {}=adjective' texts/ --count-by noun.lemma,adjective.lemma
  rootward search '{deprel:amod}' texts/ --count-by direction --within language

{...} is a word, =name names it, A >label B says that B depends on A, and A . B that B comes next.
The whole language is in docs/search.md.`;

export function addSearchCommand(program: Command): void {
  const command = program
    .command("search")
    .description("find and count a Semgrex pattern in treebanks or raw text")
    .argument("<pattern>", "such as '{upos:VERB}=verb >obj {}=object', in single quotes");
  addInputOutputOptions(command, MATCH_FORMATS, "kwic on a terminal, else conllu, or tsv for counts")
    .option("--count-by <fields>", "count the matches by fields such as verb.lemma,object.lemma", addNames)
    .option(
      "--within <fields>",
      "take the percentages of the counts within each language, file or other group",
      addNames,
    )
    .option("--enhanced", "follow the enhanced graph, which has shared and understood arguments")
    .addOption(modelOption())
    .addOption(largeOption())
    .option("--text-field <name>", "the column of a table, or field of jsonl, that holds the text (default: text)")
    .option("--id-field <name>", "the one that holds the document's id (default: id)")
    .addOption(threadsOption())
    .addHelpText("after", EXAMPLES)
    .action(search);
}

/** The commonest reasons why a pattern that is well formed finds nothing. */
const HINTS: [RegExp, string][] = [
  [
    /\b(?:pos|tag):\/?(?:NOUN|VERB|ADJ|ADV|ADP|PRON|PROPN|AUX|DET|NUM)/,
    "As in CoreNLP, pos is the XPOS column. For a universal tag, write upos.",
  ],
  [/\b[uc]pos:[a-z]/, "Tags are in capitals, as in {upos:VERB}."],
  [/[<>](?:dobj|pobj|prep|nsubjpass|auxpass)\b/, "Today's UD has the labels obj, obl, case, nsubj:pass and aux:pass."],
  [/[<>][A-Z]/, "Labels are in lower case, as in >obj."],
  [
    /\bner:/,
    "The types of entity are in capitals and have no prefix, as in {ner:ORG}. Trees have them only if parse was given --entities.",
  ],
  [/\bdirection:(?!before|after)/, "A direction is before or after: where the word stands from its head."],
  [/\bfeats:[^{]/, "That compares the whole FEATS column. For one feature, write {Tense:Past}."],
  [/:['‘“][^;}]+['’”][;}]/, "Those quotation marks count as part of the value. Leave them out."],
];

const hintFor = (pattern: string): string | undefined => HINTS.find(([sign]) => sign.test(pattern))?.[1];

const MODEL_NEED: InputNeed = {
  options: ["model", "large"],
  contents: ["plain", "rows", "elements", "markup", "words"],
  name: "input that the search must parse first",
};

async function search(pattern: string, files: string[], options: SearchOptions): Promise<void> {
  const { output = "-", countBy, within, enhanced = false, model, large, threads, onError } = options;
  const fields = [...(within ?? []), ...(countBy ?? [])];
  const { stdout, stderr } = standardStreams();
  // A .txt file is for reading, like a terminal.
  const isRead = isTerminal(output) || formatNamedBy(output, ["txt"]);
  const format = formatAskedFor(options, MATCH_FORMATS) ?? (isRead ? "kwic" : fields.length > 0 ? "tsv" : "conllu");
  const [color, columns] = [takesColor(output), (isTerminal(output) && stdout.columns) || undefined];
  const { batchesOf, createSearch } = await import("../node/search/run.ts");
  const setup = { pattern, format, countBy, within, enhanced, onError, color, columns };
  const { run, totals } = createSearch(setup, warn, threads);
  const alsoRead = model === undefined ? [] : filesOfModel(model, large);
  const inputs = await prepareInput(files, options, { alsoRead, needs: [MODEL_NEED] });

  const entities = /[{;]\s*ner\s*!?:/i.test(pattern) || fields.some((field) => /(?:^|\.)ner$/i.test(field));
  let loaded: Pipeline | undefined;
  async function* through(
    items: AsyncIterable<Sentence | TextDocument>,
    goal: "words" | "trees",
  ): AsyncIterable<Sentence> {
    const { loadPipeline, pipelineOf } = await import("../node/parsing.ts");
    loaded ??= await showingDownloads((controls) => loadPipeline(model, { large, ...controls }));
    // Sentences that only get their language lose nothing if it has no model, so that is no error and needs no notice.
    const jobs =
      goal === "trees"
        ? loaded.stream(items, { threads, onError, entities })
        : pipelineOf(loaded.languages, {}).stream(items, { threads: 1, onError: "keep" }, goal);
    for await (const sentences of jobs) yield* sentences;
  }
  const parse: Parse = (items) => through(items, "trees");
  const withLanguages: Parse | undefined = fields.includes("language") ? (items) => through(items, "words") : undefined;

  try {
    await writeText(run(batchesOf(inputs, options, parse, warn, withLanguages)), { output });
  } finally {
    await loaded?.close();
  }
  const found = `${totals.matches.toLocaleString("en")} ${totals.matches === 1 ? "match" : "matches"}`;
  const summary = `${found} in ${count(totals.sentences, "sentence")}.`;
  const hasNoTrees = totals.sentences > 0 && totals.trees === 0;
  const hint = hasNoTrees ? "None has a tree. Give them to rootward parse first." : hintFor(pattern);
  if (totals.matches === 0) say(hint ? `${summary} ${hint}` : summary);
  else if (stderr.isTTY) say(summary);
}
