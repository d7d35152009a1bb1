import { concatBytes } from "./bytes.ts";

/** Takes pieces of a chosen length, or up to a delimiter, from bytes that arrive cut anywhere. */
export class ByteReader {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #unread: Uint8Array = new Uint8Array(0);

  constructor(bytes: AsyncIterable<Uint8Array>) {
    this.#chunks = bytes[Symbol.asyncIterator]();
  }

  /** The next `length` bytes, or all that are left, which stay unread. */
  async peek(length: number): Promise<Uint8Array> {
    const chunks = [this.#unread];
    for (let available = this.#unread.length; available < length; ) {
      const next = await this.#chunks.next();
      if (next.done) break;
      chunks.push(next.value);
      available += next.value.length;
    }
    if (chunks.length > 1) this.#unread = concatBytes(chunks);
    return this.#unread.subarray(0, length);
  }

  /** The next `length` bytes, or all that are left. */
  async take(length: number): Promise<Uint8Array> {
    const bytes = await this.peek(length);
    this.#unread = this.#unread.subarray(bytes.length);
    return bytes;
  }

  /** The bytes up to and including `delimiter`; without it if `maxLength` bytes or the end come first. */
  async takeThrough(delimiter: number, maxLength: number): Promise<Uint8Array> {
    let found = this.#unread.indexOf(delimiter);
    while (found < 0 && this.#unread.length < maxLength) {
      const searched = this.#unread.length;
      if ((await this.peek(2 * searched + 1)).length === searched) break;
      found = this.#unread.indexOf(delimiter, searched);
    }
    return this.take(found < 0 ? maxLength : Math.min(found + 1, maxLength));
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}
