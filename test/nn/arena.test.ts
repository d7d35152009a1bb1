import { describe, expect, test, vi } from "vitest";
import { Arena } from "../../src/nn/arena.ts";
import { elementsOf } from "../../src/nn/matrix.ts";
import { backends } from "./backends.ts";
import { referenceKernels } from "./reference-kernels.ts";

describe.each(backends.slice(0, 2))("on %s", (_, kernels) => {
  test("matrices never overlap, within a slab or across slabs", () => {
    const arena = new Arena(kernels);
    const lengths = [1, 0, 17, 300_000, 200_000, 16, 2_500_000, 5];
    const matrices = lengths.map((length) => arena.matrix(1, length));
    for (const [index, matrix] of matrices.entries()) kernels.fill(matrix, index);
    expect(matrices.map(({ cols }) => cols)).toEqual(lengths);
    for (const [index, matrix] of matrices.entries()) {
      expect(elementsOf(matrix).every((value) => value === index)).toBe(true);
    }
  });
});

test("matrices begin on cache lines", () => {
  const arena = new Arena(referenceKernels);
  expect([1, 17, 16, 3].map((cols) => arena.matrix(1, cols).offset)).toEqual([0, 16, 48, 64]);
});

test("a scope gives back its own memory and no more, even if it throws", () => {
  const arena = new Arena(referenceKernels);
  const kept = arena.matrix(2, 8);
  const fail = () => {
    arena.matrix(1000, 1000);
    throw new Error("halfway");
  };
  expect(() => arena.scoped(fail)).toThrow("halfway");
  const next = arena.matrix(2, 8);
  expect(next.values === kept.values).toBe(true);
  expect(next.offset).toBe(kept.offset + 16);
});

test("ever larger batches take a small multiple of the largest, and a repeated one takes nothing", () => {
  const allocate = vi.fn((rows: number, cols: number) => ({ ...referenceKernels.allocate(0, 0), rows, cols }));
  const arena = new Arena({ ...referenceKernels, allocate });
  const batch = (rows: number) => arena.scoped(() => [1000, 3000, 1000].map((cols) => arena.matrix(rows, cols)));
  const allocated = () => allocate.mock.calls.reduce((total, [, length]) => total + length, 0);
  for (let rows = 10; rows <= 2000; rows += 10) batch(rows);
  const total = allocated();
  expect(total).toBeLessThan(4 * 2000 * 5000);
  batch(2000);
  expect(allocated()).toBe(total);
});
