/** The finaliser of MurmurHash3: every bit of the result depends on every bit of `x`. */
export function scramble(x: number): number {
  const a = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  const b = Math.imul(a ^ (a >>> 13), 0xc2b2ae35);
  return (b ^ (b >>> 16)) >>> 0;
}

const QUANTILE_BITS = 16;
let gumbelQuantiles: Float32Array | undefined;

function tabulateGumbel(): Float32Array {
  const length = 2 ** QUANTILE_BITS;
  return Float32Array.from({ length }, (_, index) => -Math.log(-Math.log((index + 0.5) / length)));
}

/** A stream of random numbers is decided completely by its keys, such as a seed, a step and a thread. */
export class Random {
  #counter = 0;
  readonly #key: number;

  constructor(...keys: (number | string)[]) {
    let key = 0x2545f491;
    for (const character of keys.join("/")) key = scramble(key + (character.codePointAt(0) ?? 0));
    this.#key = key;
  }

  /** Draws a seed for a kernel that makes random numbers of its own, as dropout does. */
  seed(): number {
    return this.#bits() >>> 2;
  }

  /** Draws a number from the open interval (0, 1). */
  uniform(): number {
    return (this.#bits() + 0.5) / 2 ** 32;
  }

  /** Draws from the standard normal distribution, by Box and Muller's transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** Draws Gumbel noise, −log(−log u), from a table, because a hinge loss needs it for every label of every arc. */
  gumbel(): number {
    gumbelQuantiles ??= tabulateGumbel();
    return gumbelQuantiles[this.#bits() >>> (32 - QUANTILE_BITS)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = Math.floor(this.uniform() * (last + 1));
      [result[last], result[other]] = [result[other], result[last]];
    }
    return result;
  }

  #bits(): number {
    this.#counter = (this.#counter + 1) | 0;
    return scramble(scramble(this.#counter) ^ this.#key);
  }
}
