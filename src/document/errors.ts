/** A fault that the caller can mend. The message says where, what and how; `code` is stable across releases. */
export class RootwardError extends Error {
  override readonly name = "RootwardError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Wrong options or settings, as opposed to bad data. */
export class UsageError extends RootwardError {}
