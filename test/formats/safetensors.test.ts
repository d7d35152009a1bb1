import fc from "fast-check";
import { expect, test } from "vitest";
import { RootwardError } from "../../src/document/errors.ts";
import { bytesSource, encodeSafetensors, openSafetensors } from "../../src/formats/safetensors.ts";
import { seeded } from "./support.ts";

const open = (bytes) => openSafetensors(bytesSource(bytes, "model"));
const encode = (tensors, metadata = {}) => Buffer.concat([...encodeSafetensors(tensors, metadata)]);

function byHand(header, data = Buffer.alloc(0)) {
  const json = Buffer.from(typeof header === "string" ? header : JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, data]);
}

const shared = new Float32Array(new SharedArrayBuffer(32), 8, 4).fill(1.5);
const tensors = [
  { name: "codes", dtype: "I8", shape: [3], data: Int8Array.of(-1, 0, 1) },
  { name: "__proto__", dtype: "F32", shape: [2, 2], data: shared },
  { name: "nothing", dtype: "U8", shape: [0], data: new Uint8Array(0) },
];

test.each([0, 1, 2, 3])("tensors come back from a file at byte offset %i", (offset) => {
  const file = open(Buffer.concat([Buffer.alloc(offset), encode(tensors, { name: "é" })]).subarray(offset));
  expect(file.metadata).toEqual({ name: "é" });
  expect(file.tensors.get("__proto__")).toEqual({ dtype: "F32", shape: [2, 2] });
  expect([...file.floats("__proto__")]).toEqual([1.5, 1.5, 1.5, 1.5]);
  expect([...file.bytes("codes")]).toEqual([255, 0, 1]);
  expect(file.bytes("nothing")).toHaveLength(0);
  expect(() => file.bytes("constructor")).toThrow('model has no tensor "constructor"');
  expect(() => file.floats("codes")).toThrow("as I8");
});

test("the bytes do not depend on the order of tensors or metadata", () => {
  expect(encode(tensors.toReversed(), { b: "2", a: "1" })).toEqual(encode(tensors, { a: "1", b: "2" }));
});

test("tensors that would make a bad file are not written", () => {
  expect(() => encode([tensors[0], tensors[0]])).toThrow("is taken");
  expect(() => encode([{ ...tensors[0], shape: [4] }])).toThrow("does not fit");
});

test.each([
  [
    "F16",
    [0x3c00, 0xc100, 0x0001, 0x7bff, 0x8000, 0xfc00, 0x7e00],
    [1, -2.5, 2 ** -24, 65504, -0, -Infinity, Number.NaN],
  ],
  ["BF16", [0x3f80, 0xc020, 0x7f80], [1, -2.5, Infinity]],
])("%s is widened", (dtype, bits, values) => {
  const header = { x: { dtype, shape: [bits.length], data_offsets: [0, 2 * bits.length] } };
  expect([...open(byHand(header, Buffer.from(Uint16Array.from(bits).buffer))).floats("x")]).toEqual(values);
});

const entry = { dtype: "F32", shape: [1], data_offsets: [0, 4] };
const four = Buffer.alloc(4);

test.each([
  [Buffer.alloc(0), /is empty/],
  [Buffer.from("# sent_id = 1\n"), /not a safetensors file/],
  [Buffer.from("version https://git-lfs.github.com/spec/v1\n"), /Git LFS pointer/],
  [Buffer.from("00000000010000007b7d", "hex"), /limit of 100,000,000 bytes/],
  [byHand("{oops"), /not valid JSON/],
  [byHand({ __metadata__: { version: 1 } }), /metadata/],
  [byHand({ x: null }), /"x" has no description/],
  [byHand({ x: { ...entry, dtype: "toString" } }, four), /unknown dtype/],
  [byHand({ x: { ...entry, shape: [-1, -1] } }, four), /no shape/],
  [byHand({ x: { ...entry, shape: [2] } }, four), /does not fit/],
  [byHand({ x: { ...entry, data_offsets: [-4, 0] } }, four), /offsets/],
  [byHand({ x: entry, y: entry }, four), /"y" does not begin where/],
  [byHand({ x: entry }, Buffer.alloc(5)), /1 byte after its last tensor/],
])("a bad file is refused (%#)", (bytes, message) => expect(() => open(bytes)).toThrow(message));

test("a file that is cut anywhere is refused", () => {
  const bytes = encode(tensors);
  for (let length = 0; length < bytes.length; length++) {
    expect(() => open(bytes.subarray(0, length))).toThrow(length > 8 ? "is truncated" : "not a safetensors file");
  }
});

test("a changed byte gives a clear refusal, or tensors of the stated size", () => {
  const property = fc.property(fc.nat(encode(tensors).length - 1), fc.nat(255), (at, byte) => {
    try {
      const file = open(encode(tensors).fill(byte, at, at + 1));
      for (const [name, { dtype, shape }] of file.tensors) {
        expect(file.bytes(name)).toHaveLength(shape.reduce((a, b) => a * b, dtype.slice(1) / 8));
      }
    } catch (error) {
      if (!(error instanceof RootwardError)) throw error;
    }
  });
  fc.assert(property, { ...seeded, numRuns: 2000 });
});
