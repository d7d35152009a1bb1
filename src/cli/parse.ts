import { statSync } from "node:fs";
import type { Command } from "commander";
import { count } from "../document/messages.ts";
import type { Sentence } from "../document/sentence.ts";
import type { LoadOptions, StreamOptions } from "../entries/index.ts";
import { isStored, readJoined } from "../node/input.ts";
import { filesOfModel } from "../node/languages/ready-models.ts";
import { onceBegun, writeSentences, writeText } from "../node/output.ts";
import type { Written } from "../node/parsing.ts";
import { readInput } from "../node/read-files.ts";
import { showingDownloads } from "./downloads.ts";
import {
  addInputOutputOptions,
  chooseOutputFormat,
  givesBack,
  type InputOutputOptions,
  prepareInput,
  warningOfGraphs,
} from "./io.ts";
import { type ListFlags, readLists, withoutListFlags } from "./lists.ts";
import {
  addNames,
  backendOption,
  largeOption,
  modelOption,
  orderOption,
  precisionOption,
  setOption,
  threadsOption,
  wholeNumber,
} from "./options.ts";
import { warn } from "./terminal.ts";

export type ParsingOptions = InputOutputOptions &
  LoadOptions &
  ListFlags &
  Omit<StreamOptions, "from" | keyof ListFlags> & { model?: string };

/** A selector may hold a comma within its brackets, as in `p[title="a, b"]`. */
const addSelectors = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(/,(?![^[\]()]*[\])])/).map((selector) => selector.trim()),
];

const addColumns = (text: string, earlier?: string[]): string[] => addNames(text.toLowerCase(), earlier);

const HELP = `
What --from reads (the default follows each file's ending):
  text         prose, in which a blank line ends a paragraph
  paragraphs   prose with a paragraph on each line, as Word saves it
  lines        prose with a sentence on each line
  markdown, html, xml, subtitles
               the prose within .md, .html, .xml or TEI, and .srt or .vtt
  csv, tsv, jsonl
               a document in each row, with its text under --text-field
  horizontal   a sentence on each line, with spaces between its words
  vertical     a word on each line, and a blank line after each sentence
  conllu, conllup, conllx, vrt
               sentences whose words are given, a word on each line

Examples:
  echo "The ferry leaves at noon." | rootward parse
  echo "Die Fähre legt mittags ab." | rootward parse
  rootward parse docs/ -o docs.conllu
  rootward parse reviews.csv --text-field review -o words.csv
  rootward parse page.html --elements article --to jsonl
  pdftotext paper.pdf - | rootward parse --dehyphenate`;

const PREDICTED_COLUMNS = ["lemma", "upos", "xpos", "feats", "head", "deprel", "deps"] as const;

export function addParseCommand(program: Command): void {
  const command = program
    .command("parse")
    .description("turn text, documents or sentences whose words are given into lemmas, tags and trees");
  addParsingOptions(addInputOutputOptions(command)).addHelpText("after", HELP).action(parse);
}

export function addParsingOptions(command: Command): Command {
  return command
    .addOption(modelOption())
    .addOption(largeOption())
    .option("--text-field <name>", "the column of a table, or field of jsonl, that holds the text (default: text)")
    .option("--id-field <name>", "the one that holds the document's id (default: id)")
    .option("--elements <names>", "in HTML and XML, read only these elements, such as article or p,head", addSelectors)
    .option("--skip-elements <names>", "in HTML and XML, pass over these elements, such as nav,div.ad", addSelectors)
    .option("--dehyphenate", "in plain text, join words that were hyphenated at a line's end")
    .option("--skip-emphasis", "in plain text, pass over the underscores of _emphasis_")
    .option("--ranges", "write each token's place in raw text to MISC, as TokenRange")
    .option("--abbreviations <file>", "words that keep their full stop and end no sentence, one to a line")
    .option("--protect <regex...>", "make each match in raw text one token")
    .addOption(orderOption("which decoder of a second-order model to use (default: the model's own)"))
    .option("--projective", "allow no crossing arcs (first order)")
    .option("--confidence", "write the probability of each head and label to MISC")
    .option(
      "--alternatives <k>",
      "list each sentence's k likeliest trees, with their probabilities",
      wholeNumber(1, 1000),
    )
    .option("--enhanced", "write each tree's enhanced graph to DEPS")
    .option("--entities", "find named entities, and write them to MISC as NER")
    .option("--lexicon <files...>", "your own lemmas, as a table of forms, UPOS and lemmas in TSV or CSV")
    .option("--keep <columns>", "keep given cells of these columns, such as upos or head,deprel", addColumns)
    .addOption(setOption("change a setting of the search; may be repeated"))
    .addOption(threadsOption())
    .addOption(backendOption())
    .addOption(precisionOption());
}

/** A file of this many bytes is sure to repay the workers, in any format. */
const LONG_FILE_BYTES = 250_000;
const isLongFile = (path: string): boolean => isStored(path) && statSync(path).size >= LONG_FILE_BYTES;

async function parse(operands: string[], flags: ParsingOptions): Promise<void> {
  const { files, read, lists } = await readLists(operands, flags);
  const options = { ...flags, to: chooseOutputFormat(files, flags) };
  const { model, large, backend, precision, output: _output, to, ...bearing } = options;
  const { from: _from, encoding: _encoding, textField: _text, idField: _id, ...parsing } = bearing;
  const given = withoutListFlags(parsing);
  const { enhanced, keep, onError } = given;
  const inputs = await prepareInput(files, options, {
    alsoRead: [...filesOfModel(model, large), ...read],
    givesBack: givesBack(options, {
      replaced: PREDICTED_COLUMNS.filter((column) => !keep?.includes(column)),
      keepsText: files.length <= 1 && !given.dehyphenate && !given.skipEmphasis,
    }),
  });
  const input = readJoined(inputs, options, readInput, warn);
  const { loadSharingPipeline, parserOf } = await import("../node/parsing.ts");
  const size = { isLong: inputs.paths.some(isLongFile), threads: given.threads };
  const pipeline = await showingDownloads((controls) =>
    loadSharingPipeline(model, { large, backend, precision, ...controls }, size),
  );
  const parser = parserOf(pipeline);
  try {
    const warning = "DEPS and empty nodes would contradict the new trees, and are left out. --keep deps keeps them.";
    const source = keep?.includes("deps") || enhanced ? input : warningOfGraphs(input, warning);
    const chosen = { ...given, ...lists };
    const inputTags = keep?.includes("upos") && parser.info.model.inputTags;
    // Only sentences can be looked at for errors and tags. Without them, the workers write the CoNLL-U themselves.
    if (to === "conllu" && onError !== "keep" && !inputTags) {
      const written = countingUncertified(pipeline.write(source, chosen), (parts) =>
        parts.reduce((sum, { uncertified }) => sum + uncertified, 0),
      );
      return await onceBegun(written, (all) => writeText(conlluIn(all), options));
    }
    const parsed = parser.parseStream(source, chosen);
    const checked = inputTags && inputTags.length > 0 ? countingUnknownTags(parsed, inputTags) : parsed;
    const counted = countingUncertified(checked, ({ certified }) => Number(certified === false));
    await onceBegun(counted, (all) => writeSentences(all, options, warn));
  } finally {
    await parser.close();
  }
}

async function* conlluIn(jobs: AsyncIterable<Written[]>): AsyncIterable<string> {
  for await (const parts of jobs) yield parts.map(({ conllu }) => conllu).join("");
}

/** Warns of UPOS tags that the model does not know. Only `--keep` brings such tags, most likely from another tag set. */
async function* countingUnknownTags(sentences: AsyncIterable<Sentence>, known: string[]): AsyncIterable<Sentence> {
  let [unknown, first] = [0, ""];
  for await (const sentence of sentences) {
    for (const { upos } of sentence.words) if (upos !== null && !known.includes(upos) && unknown++ === 0) first = upos;
    yield sentence;
  }
  if (unknown === 0) return;
  const problem = `The model never saw the tags of ${count(unknown, "word")}, such as ${first}, and parses worse for it.`;
  warn(`${problem} Give tags like ${known.slice(0, 3).join(", ")} in column 4, or leave out --keep upos.`);
}

async function* countingUncertified<Item>(
  items: AsyncIterable<Item>,
  countIn: (item: Item) => number,
): AsyncIterable<Item> {
  let uncertified = 0;
  for await (const item of items) {
    uncertified += countIn(item);
    yield item;
  }
  if (uncertified > 0)
    warn(
      `${count(uncertified, "tree")} could not be proven best, or gave way to a rule of UD: see "# parse_certified = no".`,
    );
}
