// Turns a stream of sentences into parallel work, without making a slow source wait for its answers.

/** A source that is silent for this long may be waiting for an answer, so what has come so far is sent on. */
const PATIENCE_MS = 25;

type Step<Item> = IteratorResult<Item> | { done: true; error: unknown };

/** The next step of an iterator, with a failure as a value, so that it can wait behind the results before it. */
const stepOf = <Item>(iterator: AsyncIterator<Item>): Promise<Step<Item>> =>
  iterator.next().catch((error: unknown) => ({ done: true, error }));

/** Closes a source without waiting, since one that is blocked on a read would hold up the caller until more came. */
function abandon(iterator: AsyncIterator<unknown>): void {
  iterator.return?.().catch(() => {});
}

/** The items, with a null wherever the source falls silent for as many milliseconds as `patience` gives. */
export async function* withPauses<Item>(
  source: AsyncIterable<Item>,
  patience: () => number | null,
): AsyncIterable<Item | null> {
  const iterator = source[Symbol.asyncIterator]();
  try {
    for (;;) {
      const [next, ms] = [stepOf(iterator), patience()];
      // Node runs timers before it looks at reads, so a single late timer may only mean that this thread was busy.
      if (ms !== null && (await isLate(next, ms / 2)) && (await isLate(next, ms / 2))) yield null;
      const step = await next;
      if ("error" in step) throw step.error;
      if (step.done) return;
      yield step.value;
    }
  } finally {
    abandon(iterator);
  }
}

function isLate(step: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, true);
    step.then(() => {
      clearTimeout(timer);
      resolve(false);
    });
  });
}

/**
 * Runs of items whose sizes add up to about `limit`, or fewer where the source pauses. The source gives together the
 * items that it has at hand, since each wait for it costs a timer and a dozen promises.
 */
export async function* inChunks<Item>(
  source: AsyncIterable<Iterable<Item>>,
  sizeOf: (item: Item) => number,
  limit: number,
): AsyncIterable<Item[]> {
  const chunk: Item[] = [];
  let size = 0;
  function take(): Item[] {
    size = 0;
    return chunk.splice(0);
  }
  try {
    for await (const items of withPauses(source, () => (chunk.length > 0 ? PATIENCE_MS : null))) {
      if (items === null) yield take();
      for (const item of items ?? []) {
        chunk.push(item);
        size += sizeOf(item);
        if (size >= limit) yield take();
      }
    }
  } finally {
    // The items above a fault of the source are handed on before the fault is.
    if (chunk.length > 0) yield chunk;
  }
}

function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** The results of `work` in the order of the source, with up to `depth` items in hand, until `signal` aborts. */
export async function* mapInOrder<Item, Result>(
  source: AsyncIterable<Item>,
  work: (item: Item) => Promise<Result>,
  depth: number,
  signal?: AbortSignal,
): AsyncIterable<Result> {
  const iterator = source[Symbol.asyncIterator]();
  const running: Promise<Result>[] = [];
  const finished = (): null => null;
  let next = stepOf(iterator);
  try {
    for (;;) {
      const oldest = running.slice(0, 1).map((result) => result.then(finished, finished));
      const step = await unlessAborted(Promise.race(running.length < depth ? [...oldest, next] : oldest), signal);
      if (step === null) yield await running.splice(0, 1)[0];
      else if (step.done) {
        for (const result of running) yield await unlessAborted(result, signal);
        if ("error" in step) throw step.error;
        return;
      } else {
        const result = work(step.value);
        // A failure is reported in its turn, and must not count as unhandled before then.
        result.catch(finished);
        running.push(result);
        next = stepOf(iterator);
      }
    }
  } finally {
    abandon(iterator);
  }
}
