// Refuses a flag that no input or output of the run can use.
import { UsageError } from "../document/errors.ts";
import { isBadData } from "../document/passed-over.ts";
import { type Content, contentOf, type FileInputOptions, type Inputs, isStored } from "../node/input.ts";
import { displayName, startOf } from "../node/read-files.ts";

const NAME_OF: Record<Content, string> = {
  plain: "plain text",
  rows: "a table or JSON Lines",
  elements: "HTML or XML",
  markup: "Markdown or subtitles",
  words: "sentences whose words are given",
  trees: "a treebank",
};

export interface InputNeed {
  options: readonly string[];
  contents: readonly Content[];
  /** What the options apply to, for the message. */
  name: string;
}

const INPUT_NEEDS: readonly InputNeed[] = [
  { options: ["textField", "idField"], contents: ["rows"], name: "tables and JSON Lines of raw text" },
  { options: ["elements", "skipElements"], contents: ["elements"], name: "HTML and XML" },
  { options: ["dehyphenate", "skipEmphasis"], contents: ["plain", "rows"], name: "plain text" },
  {
    options: ["ranges", "protect", "abbreviations"],
    contents: ["plain", "rows", "elements", "markup"],
    name: "raw text",
  },
  { options: ["keep"], contents: ["words", "trees"], name: "sentences whose words are given" },
];

const isGiven = (options: object, name: string): boolean => Reflect.get(options, name) !== undefined;

/**
 * Refuses an option that none of the files can use. A pipe can be read only once, so if there is one, the check ends in
 * the function that is returned, which must be shown the start of each pipe.
 */
export async function checkInputFlags(
  paths: readonly string[],
  options: FileInputOptions,
  further: readonly InputNeed[] = [],
): Promise<Inputs["onPipeStart"]> {
  let unmet = [...INPUT_NEEDS, ...further].filter((need) => need.options.some((name) => isGiven(options, name)));
  let unseen = paths.length;
  let found: string | undefined;
  async function look(path: string, start: string): Promise<void> {
    // An input that is empty or unreadable neither uses a flag nor contradicts it.
    const content = await contentOf(start, displayName(path), options);
    if (content) {
      unmet = unmet.filter(({ contents }) => !contents.includes(content));
      found = paths.length > 1 ? "no input is that" : `${displayName(path)} is read as ${NAME_OF[content]}`;
    }
    if (--unseen > 0 || unmet.length === 0 || found === undefined) return;
    const [{ options: names, name }] = unmet;
    const problem = `\`${names.find((own) => isGiven(options, own))}\` applies only to ${name}, but ${found}.`;
    throw new UsageError("BAD_OPTION", `${problem} Leave the flag out, or name the right format with --from.`);
  }
  for (const path of paths.filter(isStored)) {
    if (unmet.length === 0) break;
    await look(path, await startOf(path, options).catch((error) => (isBadData(error) ? "" : Promise.reject(error))));
  }
  return unmet.length > 0 ? look : undefined;
}

const WITH_MISC = ["conllu", "conllup", "jsonl", "vrt", "csv", "tsv"];
const DRAWINGS = ["tree", "svg", "html", "latex"];
const WITH_TREES = [...WITH_MISC, ...DRAWINGS, "conllx"];

/** The output formats that have a place for what each option gives. */
const OUTPUT_NEEDS: Record<string, readonly string[]> = {
  enhanced: WITH_MISC,
  ranges: WITH_MISC,
  entities: [...WITH_MISC, ...DRAWINGS],
  lexicon: [...WITH_MISC, "conllx", "svg", "html"],
  confidence: [...WITH_MISC, ...DRAWINGS],
  alternatives: ["conllu", "conllup", "jsonl", "vrt", ...DRAWINGS],
  projective: WITH_TREES,
  order: WITH_TREES,
  keep: WITH_TREES,
};

/** The first of the given options whose result the format cannot hold. */
export const optionLostIn = (format: string, options: object): string | undefined =>
  Object.keys(OUTPUT_NEEDS).find((name) => isGiven(options, name) && !OUTPUT_NEEDS[name].includes(format));

export function checkOutputFlags(format: string, options: object): void {
  const lost = optionLostIn(format, options);
  if (lost === undefined) return;
  const remedy = `Leave the flag out, or give --to one of ${OUTPUT_NEEDS[lost].join(", ")}.`;
  throw new UsageError("BAD_OPTION", `The format ${format} has no place for \`${lost}\`. ${remedy}`);
}
