// Numbers strings in the order in which they come. It is asked several times for every word of a text, when the network
// has just emptied the cache, so a look-up reads one slot and one key where a Map follows a chain.

/** With a random seed, nobody can write a text whose words all collide. No result depends on it. */
const SEED = (Math.random() * 2 ** 31) | 0;

function seededHashOf(key: string): number {
  let hash = SEED;
  for (let at = 0, { length } = key; at < length; at++) {
    hash = Math.imul(hash ^ key.charCodeAt(at), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

export class StringIndex {
  private keys: string[] = [];
  /** Null has no slot, because keys compare faster if all are strings. */
  private numberOfNull = -1;
  /** An empty slot is 0. Any other has its key's number + 1 in the bits of `mask`, and the key's hash in the rest. */
  private slots = new Int32Array(1);
  private mask = 0;
  private readonly capacity: number;

  /** The index must be cleared before it has more than `capacity` keys. It takes no room until it has one. */
  constructor(capacity: number) {
    this.capacity = capacity;
  }

  /** Numbers the items of a list by their last places. The index reads the list itself, so nothing may be added. */
  static of(items: readonly string[]): Pick<StringIndex, "find"> {
    const index = new StringIndex(items.length);
    index.keys = items as string[];
    for (let number = 0; number < items.length; number++) index.enter(number);
    return index;
  }

  get size(): number {
    return this.keys.length;
  }

  /** Gives the key's number, or −1. */
  find(key: string | null): number {
    return key === null ? this.numberOfNull : (this.slots[this.slotOf(key, seededHashOf(key))] & this.mask) - 1;
  }

  /** Gives the key the next number, in place of any that it had. */
  add(key: string | null): number {
    const number = this.keys.push(key ?? "") - 1;
    if (key === null) this.numberOfNull = number;
    else this.enter(number);
    return number;
  }

  clear(): void {
    this.keys.length = 0;
    this.numberOfNull = -1;
    this.slots.fill(0);
  }

  private enter(number: number): void {
    if (this.mask === 0) this.makeRoom();
    const hash = seededHashOf(this.keys[number]);
    this.slots[this.slotOf(this.keys[number], hash)] = (hash & ~this.mask) | (number + 1);
  }

  private makeRoom(): void {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * this.capacity + 1)));
    this.mask = this.slots.length - 1;
  }

  /** The slot that has the key, or the empty one that it would take. */
  private slotOf(key: string, hash: number): number {
    const { keys, slots, mask } = this;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const entry = slots[slot];
      if (entry === 0 || (((entry ^ hash) & ~mask) === 0 && keys[(entry & mask) - 1] === key)) return slot;
    }
  }
}
