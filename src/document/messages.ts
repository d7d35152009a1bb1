import type { ErrorCode } from "./error-codes.ts";
import { RootwardError } from "./errors.ts";
import type { SourceLine } from "./sentence.ts";

const MAX_QUOTED_LENGTH = 40;

export function errorAt({ file, line }: SourceLine, code: ErrorCode, problem: string): RootwardError {
  return new RootwardError(code, `${file}:${line}: ${problem}`);
}

/** Quotes some of the input for a message, cut short and with its control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text);
}

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}
