import type { ErrorCode } from "./error-codes.ts";

/** A terminal would obey a control character from the input, so each but a tab or line feed is spelt out. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\t\n]/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** A fault that the caller can mend. The message says where, what and how; `code` is stable across releases. */
export class RootwardError extends Error {
  override readonly name = "RootwardError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(printable(message), options);
    this.code = code;
  }
}

/** A usage error is a fault in the options or settings, as opposed to one in the data. */
export class UsageError extends RootwardError {}
