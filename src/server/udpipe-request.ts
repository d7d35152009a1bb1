// The parameters of UDPipe's /process, as a request to parse.
import { UsageError } from "../document/errors.ts";
import { quote } from "../document/messages.ts";
import type { ParseRequest } from "./answers.ts";
import { OUTPUT_OPTIONS, type UdpipeOutput } from "./udpipe-output.ts";

const INPUT_FORMATS = ["conllu", "horizontal", "vertical"] as const;
const TOKENIZER_OPTIONS = ["presegmented", "ranges", "normalized_spaces"];

function oneOf<Choice extends string>(given: string, choices: readonly Choice[], what: string): Choice {
  if (choices.includes(given as Choice)) return given as Choice;
  throw new UsageError("BAD_OPTION", `There is no ${what} ${quote(given)}. Use one of ${choices.join(", ")}.`);
}

/** An option is on by its name, with any value or none. */
const optionsIn = (text: string, known: readonly string[], what: string): string[] =>
  text.split(";").flatMap((option) => (option.trim() === "" ? [] : oneOf(option.split("=")[0].trim(), known, what)));

function splitFormat(text: string): [name: string, options: string] {
  const [name, ...options] = text.split("=");
  return [name || "conllu", options.join("=")];
}

function outputOf(text: string): UdpipeOutput {
  const [name, options] = splitFormat(text);
  const format = oneOf(name, Object.keys(OUTPUT_OPTIONS) as UdpipeOutput["format"][], "output format");
  return { format, options: optionsIn(options, OUTPUT_OPTIONS[format], `option of ${format}`) };
}

export function udpipeRequest(parameters: ReadonlyMap<string, string>): ParseRequest {
  const input = parameters.get("data")?.replace(/^\ufeff/, "");
  if (input === undefined)
    throw new UsageError("BAD_OPTION", "The parameter data is required: the text or sentences to process.");
  const [tokenizer, tagger, parser] = ["tokenizer", "tagger", "parser"].map(
    (stage) => parameters.has(stage) && parameters.get(stage) !== "none",
  );
  const own = tokenizer ? optionsIn(parameters.get("tokenizer") ?? "", TOKENIZER_OPTIONS, "tokenizer option") : [];
  return {
    input,
    format: tokenizer ? undefined : oneOf(splitFormat(parameters.get("input") ?? "")[0], INPUT_FORMATS, "input format"),
    options: {
      from: own.includes("presegmented") ? "lines" : "text",
      ranges: own.includes("ranges"),
    },
    udpipe: {
      tagger,
      parser,
      normalizedSpaces: own.includes("normalized_spaces"),
      output: outputOf(parameters.get("output") ?? ""),
    },
  };
}
