/**
 * Reads a stream in a way that depends on how it begins. `read` gets the first chunks, as soon as `isEnough` accepts
 * them or the stream ends, and the whole stream with those chunks put back. The source is closed however it ends.
 */
export async function* afterPeeking<Chunk, Result>(
  source: AsyncIterable<Chunk>,
  isEnough: (first: Chunk[]) => boolean,
  read: (first: Chunk[], all: AsyncIterable<Chunk>) => AsyncIterable<Result>,
): AsyncIterable<Result> {
  const iterator = source[Symbol.asyncIterator]();
  const first: Chunk[] = [];
  async function* all(): AsyncIterable<Chunk> {
    yield* first;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  try {
    while (!isEnough(first)) {
      const next = await iterator.next();
      if (next.done) break;
      first.push(next.value);
    }
    yield* read(first, all());
  } finally {
    await iterator.return?.();
  }
}
