// Multi-head self-attention (Vaswani et al. 2017). It is a hundredth of a transformer's work, so it runs in fp32.
import { attentionScratchLength } from "./kernels.ts";
import type { Tape, Tensor } from "./tape.ts";

export interface AttentionOptions {
  heads: number;
  /** Training drops this share of the attention weights. */
  dropout: number;
}

/**
 * A row of x is a query, a key and a value, each of them all the heads side by side. The rows are sequences of the given
 * lengths, end to end, and attend only within their own.
 */
export function selfAttention(
  tape: Tape,
  x: Tensor,
  lengths: readonly number[],
  { heads, dropout }: AttentionOptions,
): Tensor {
  const { kernels, arena, random } = tape;
  const y = tape.tensor(x.value.rows, x.value.cols / 3);
  const [rate, seed] = dropout > 0 && random ? [dropout, random.seed()] : [0, 0];
  let rows = 0;
  const starts = Int32Array.from([0, ...lengths], (length) => (rows += length));
  const room = attentionScratchLength(Math.max(...lengths), y.value.cols / heads);
  arena.scoped(() => kernels.attend(y.value, arena.matrix(1, room), x.value, starts, heads, rate, seed));
  return tape.record(y, (dy) => {
    if (x.gradient) kernels.attendBackward(x.gradient, arena.matrix(1, room), x.value, dy, starts, heads, rate, seed);
  });
}
