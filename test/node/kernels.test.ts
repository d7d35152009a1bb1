import { readFileSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { elementsOf } from "../../src/nn/matrix.ts";
import { checkKernels } from "../../src/nn/self-check.ts";
import { joinKernels, loadKernels } from "../../src/node/kernels.ts";
import { packagePath } from "../../src/node/package.ts";
import { backends, instructionSets } from "../nn/backends.ts";
import { scratch } from "./scratch.ts";

const ADDON = `${process.platform}-${process.arch}.node`;

/** The loader as a new process would have it, in a package whose prebuilds/ holds the wasm and the given files. */
async function loaderWith(files: Record<string, string>) {
  const path = scratch({ "kernels.wasm": readFileSync(packagePath("prebuilds", "kernels.wasm")), ...files });
  vi.resetModules();
  vi.doMock("../../src/node/package.ts", () => ({
    packagePath: (_folder: string, file: string) => path(file),
  }));
  return (await import("../../src/node/kernels.ts")).loadKernels;
}

const captureWarnings = () => vi.spyOn(process, "emitWarning").mockImplementation(() => {});

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

describe.each([
  ["missing", {}],
  ["corrupt", { [ADDON]: "not a shared library" }],
])("with a %s addon", (_, files) => {
  test("auto falls back to WebAssembly, and warns once", async () => {
    const [load, warnings] = [await loaderWith(files), captureWarnings()];
    expect([load("auto"), load("auto")].map(({ handle }) => handle.backend)).toEqual(["wasm", "wasm"]);
    expect(warnings.mock.calls).toEqual([
      [expect.stringMatching(/cannot run on .+ Using WebAssembly/), "RootwardWarning"],
    ]);
  });

  test("native fails with the reason and a remedy", async () => {
    const load = await loaderWith(files);
    const message = expect.stringMatching(/^The native kernels cannot run on .+ \(.+\)\. Use the wasm back end\.$/);
    expect(() => load("native")).toThrow(expect.objectContaining({ code: "NO_NATIVE_KERNELS", message }));
  });

  test("wasm does not warn", async () => {
    const [load, warnings] = [await loaderWith(files), captureWarnings()];
    expect(load("wasm").handle.backend).toBe("wasm");
    expect(warnings).not.toHaveBeenCalled();
  });
});

describe.skipIf(instructionSets.length === 0)("with a working addon", () => {
  test.each(["", ...instructionSets])("ROOTWARD_INSTRUCTION_SET=%s chooses that set, or the fastest", (name) => {
    vi.stubEnv("ROOTWARD_INSTRUCTION_SET", name);
    expect(loadKernels("auto").handle).toEqual({ backend: "native", instructionSet: name || instructionSets[0] });
  });

  test("a set that the CPU lacks is answered with those it has", () => {
    vi.stubEnv("ROOTWARD_INSTRUCTION_SET", "mmx");
    expect(() => loadKernels("native")).toThrow(`is mmx, but this CPU has ${instructionSets.join(", ")}`);
  });
});

describe.each(backends)("%s", (_, kernels) => {
  test("joined kernels compute on the same memory", () => {
    const joined = joinKernels(structuredClone(kernels.handle));
    const matrix = kernels.allocate(1, 3);
    joined.fill(structuredClone(matrix), 2);
    expect([...elementsOf(matrix)]).toEqual([2, 2, 2]);
  });

  test("the self-check catches a wrong product", () => {
    const pack: typeof kernels.pack = (out, x, transposed) => kernels.pack(out, x, !transposed);
    expect(() => checkKernels(kernels)).not.toThrow();
    expect(() => checkKernels({ ...kernels, pack })).toThrow("failed a self-check");
  });
});
