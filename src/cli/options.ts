// Flags that several commands share.
import { InvalidArgumentError, Option } from "commander";
import { encodingNamed } from "../node/encodings.ts";

export function numberOf(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export const wholeNumber =
  (least: number, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    const number = numberOf(text);
    if (Number.isInteger(number) && number >= least && number <= most) return number;
    throw new InvalidArgumentError(
      `It must be a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : " up"}.`,
    );
  };

/** Collects the names of a flag that takes a list with commas, and may be repeated. */
export const addNames = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(",").map((name) => name.trim()),
];

/** A value is read as JSON where it is valid JSON, and otherwise as a string. */
function addSetting(text: string, earlier: Record<string, unknown> = {}): Record<string, unknown> {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError("Write it as KEY=VALUE.");
  try {
    return { ...earlier, [key]: JSON.parse(value) };
  } catch {
    return { ...earlier, [key]: value };
  }
}

export const setOption = (description: string): Option =>
  new Option("--set <key=value>", description).argParser(addSetting);

export const encodingOption = (): Option =>
  new Option("--encoding <name>", "encoding of the input, such as windows-1252, if not UTF-8").argParser(encodingNamed);

export const modelOption = (): Option =>
  new Option(
    "--model <file>",
    "a model file, a language such as de or german, or auto (default: English, unless the text is plainly another language)",
  );

export const largeOption = (): Option =>
  new Option("--large", "take the large ready models, whose first use downloads a transformer");

export const orderOption = (description: string): Option =>
  new Option("--order <1|2>", description).argParser(numberOf);

export const threadsOption = (): Option =>
  new Option("--threads <n>", "how many threads to use (default: the cores, up to 8)").argParser(wholeNumber(1, 256));

export const backendOption = (): Option =>
  new Option("--backend <name>", "which kernels to compute with (default: auto)").choices(["auto", "native", "wasm"]);

export const precisionOption = (): Option =>
  new Option("--precision <name>", "of the matrix products (default: int8)").choices(["int8", "fp32"]);
