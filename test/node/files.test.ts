import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openByteSource, readBytes, readSentences, readText } from "../../src/node/read-files.ts";
import { checkWritable, writeFileAtomically } from "../../src/node/write-files.ts";
import { collect, treebank } from "../formats/support.ts";
import { scratch } from "./scratch.ts";

describe("reading", () => {
  const packed = gzipSync(treebank);

  test("gzip is known by its content, and may have several members", async () => {
    const path = scratch({ "árvore 1": Buffer.concat([packed, packed]), "plain.gz": treebank });
    expect((await collect(readText(path("árvore 1")))).join("")).toBe(treebank + treebank);
    expect(await collect(readSentences(path("plain.gz")))).toHaveLength(2);
  });

  test.each([
    ["cut.gz", /cut\.gz is truncated/],
    ["damaged.gz", /damaged\.gz is a damaged gzip file/],
    ["missing", /Cannot read .*missing: there is no such file/],
    ["", /it is a folder/],
  ])("%j is explained", async (name, message) => {
    const path = scratch({ "cut.gz": packed.subarray(0, -9), "damaged.gz": Buffer.from(packed).fill(7, 40, 60) });
    await expect(collect(readBytes(path(name)))).rejects.toThrow(message);
  });

  test.runIf(process.platform === "linux")("a reader that stops early closes its file", async () => {
    const path = scratch({ plain: treebank.repeat(2000), packed: gzipSync(treebank.repeat(2000), { level: 0 }) });
    const openFiles = () => readdirSync("/proc/self/fd").length;
    const before = openFiles();
    for (const name of ["plain", "packed"]) for await (const _ of readSentences(path(name))) break;
    await expect.poll(openFiles).toBeLessThanOrEqual(before);
  });

  test("a byte source reads at any offset", () => {
    const path = scratch({ digits: "0123456789" });
    const source = openByteSource(path("digits"));
    expect([source.size, Buffer.from(source.read(7, 3)).toString()]).toEqual([10, "789"]);
    expect(() => source.read(7, 4)).toThrow("shrank");
    source.close();
    expect(() => source.read(0, 1)).toThrow("closed");
    expect(() => openByteSource(path("missing"))).toThrow("no such file");
    expect(() => openByteSource(path())).toThrow("it is a folder");
  });
});

describe("writing", () => {
  test.each(["out", "out.gz"])("%s takes strings and shared memory", async (name) => {
    const path = scratch();
    await writeFileAtomically(path(name), ["é", "", new Uint8Array(new SharedArrayBuffer(4), 1, 2).fill(33), "."]);
    const bytes = readFileSync(path(name));
    expect(String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes)).toBe("é!!.");
    expect(readdirSync(path())).toEqual([name]);
  });

  test.each(["out", "out.gz"])("a failure leaves the old %s, and nothing else", async (name) => {
    const path = scratch({ [name]: "old" });
    const listeners = process.listenerCount("SIGINT");
    async function* failing() {
      yield "new";
      throw new Error("midway");
    }
    await expect(writeFileAtomically(path(name), failing())).rejects.toThrow("midway");
    expect(readFileSync(path(name), "utf8")).toBe("old");
    expect(readdirSync(path())).toEqual([name]);
    expect(process.listenerCount("SIGINT")).toBe(listeners);
  });

  test("a bad destination is found beforehand, without a trace", () => {
    const path = scratch({ file: "old" });
    expect(() => checkWritable(path("missing/out"))).toThrow("its folder does not exist");
    expect(() => checkWritable(path("file/out"))).toThrow(/not a folder|does not exist/);
    expect(() => checkWritable(path())).toThrow("it is a folder");
    checkWritable(path("new"));
    checkWritable(path("file"));
    expect(readdirSync(path())).toEqual(["file"]);
    expect(readFileSync(path("file"), "utf8")).toBe("old");
  });

  describe.skipIf(process.platform === "win32")("on POSIX", () => {
    test("links are followed, and permissions kept", async () => {
      const path = scratch({ real: "old" });
      chmodSync(path("real"), 0o660);
      for (const target of ["real", "future"]) {
        symlinkSync(target, path(`to-${target}`));
        await writeFileAtomically(path(`to-${target}`), ["new"]);
        expect(lstatSync(path(`to-${target}`)).isSymbolicLink()).toBe(true);
        expect(readFileSync(path(target), "utf8")).toBe("new");
      }
      expect(statSync(path("real")).mode & 0o777).toBe(0o660);
    });

    test("a named pipe is written to, not replaced", async () => {
      const pipe = scratch()("pipe");
      execFileSync("mkfifo", [pipe]);
      const [received] = await Promise.all([readFile(pipe, "utf8"), writeFileAtomically(pipe, ["a", "b"])]);
      expect(received).toBe("ab");
      expect(statSync(pipe).isFIFO()).toBe(true);
    });
  });
});
