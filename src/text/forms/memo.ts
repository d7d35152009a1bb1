/** Remembers a number from 0 to 254 for each UTF-16 unit, since a pattern with Unicode's properties is slow. */
export function byUnit(classify: (character: string) => number): (unit: number) => number {
  const classes = new Uint8Array(0x10000);
  return (unit) => {
    classes[unit] ||= 1 + classify(String.fromCharCode(unit));
    return classes[unit] - 1;
  };
}

/** A network is built several times just to list its parameters, so its tables wait until they are first used. */
export function lazily<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

/** Computes once for each object, and keeps the result as long as the object lives. */
export function byObject<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    const known = values.get(key);
    if (known !== undefined) return known;
    const value = compute(key);
    values.set(key, value);
    return value;
  };
}
