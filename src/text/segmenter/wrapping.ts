// Text in a script without spaces is wrapped anywhere, so a line break in it says nothing about words or sentences.

/** Between two letters that have case, as in a name in Latin letters, a line break still stands for a space. */
const WRAP = /(?<=\S)(?!(?<=\p{LC})\s+\p{LC})(?:\r?\n|\r)(?=\S)/gu;

export const unwrapped = (text: string): string => text.replace(WRAP, "");

/** Maps each offset in the unwrapped text to that of the same character in the original. */
export function offsetsBeforeUnwrapping(text: string): Int32Array {
  const offsets = new Int32Array(text.length);
  let [from, to] = [0, 0];
  for (const { index, 0: wrap } of text.matchAll(WRAP)) {
    while (from < index) offsets[to++] = from++;
    from += wrap.length;
  }
  while (from < text.length) offsets[to++] = from++;
  return offsets;
}
