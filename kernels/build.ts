// Cross-compiles prebuilds/ with a pinned Zig. With --check, fails if the committed files differ from a fresh build.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";

const ZIG_VERSION = "0.14.1";
const root = fileURLToPath(new URL("..", import.meta.url));
const headers: { include_dir: string } = createRequire(import.meta.url)("node-api-headers");

const AVX2 = "x86_64+avx2+fma";
const AVX512 = `${AVX2}+avx512f+avx512dq+avx512bw+avx512vl+evex512`;
const X64 = {
  avx2: AVX2,
  avx512: AVX512,
  avx512_vnni: `${AVX512}+avx512vnni`,
  avx512_bf16: `${AVX512}+avx512vnni+avx512bf16`,
};
const ARM64 = { neon: "generic", neon_dotprod: "generic+dotprod" };
const MACOS = "aarch64-macos.11.0";
// Zig's headers for macOS need the features of Apple's first chip.
const APPLE_SILICON = { neon: "apple_m1-dotprod", neon_dotprod: "apple_m1" };

interface Platform {
  target: string;
  /** The CPU features of each table of kernels. */
  tables: Record<string, string>;
  link(objects: string[], output: string): Promise<unknown>;
}

const PLATFORMS: Record<string, Platform> = {
  "linux-x64": { target: "x86_64-linux-gnu", tables: X64, link: linkLinux },
  "linux-arm64": { target: "aarch64-linux-gnu", tables: ARM64, link: linkLinux },
  "darwin-arm64": { target: MACOS, tables: APPLE_SILICON, link: linkMacos },
  "win32-x64": { target: "x86_64-windows-gnu", tables: X64, link: linkWindows },
};

const COMPILE = [
  ...["-std=c++20", "-O2", "-g0", "-Wall", "-Werror", "-nostdinc++", "-fvisibility=hidden"],
  ...["-fno-exceptions", "-fno-rtti", "-fno-stack-protector", "-fno-strict-aliasing", "-fno-math-errno"],
  // The loops are vectorised and unrolled by hand; the compiler's own attempts would only double the size.
  ...["-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops"],
  // A few stores of zeros are faster than the call that the compiler would make of them.
  "-fno-builtin-memset",
  // Fused multiply-adds are written out, so that the compiler cannot round one tile differently from another.
  "-ffp-contract=off",
];

async function zig(...args: string[]): Promise<string> {
  const python = process.env.ROOTWARD_PYTHON ?? "python3";
  return (await promisify(execFile)(python, ["-m", "ziglang", ...args], { cwd: root })).stdout;
}

/** The addon names no C library and takes what it needs from the process, so that one file serves glibc and musl. */
function linkLinux(objects: string[], output: string): Promise<unknown> {
  return zig("ld.lld", "-shared", "--strip-all", "--eh-frame-hdr", "-z", "now", ...objects, "-o", output);
}

/** Zig's linker adds the ad hoc signature that Apple silicon demands. */
function linkMacos(objects: string[], output: string): Promise<unknown> {
  const flags = ["-Wl,-undefined,dynamic_lookup", `-Wl,-install_name,${basename(output)}`];
  return zig("cc", "-target", MACOS, "-shared", "-s", "-O2", ...flags, ...objects, "-o", output);
}

/** The addon has nothing to initialise, so it needs no entry point, nor the C runtime that takes minutes to compile. */
async function linkWindows(objects: string[], output: string): Promise<unknown> {
  const imports = {
    "msvcrt.dll": ["memcpy", "memmove", "memset"],
    "kernel32.dll": ["GetModuleHandleW", "GetProcAddress"],
  };
  const libraries = await Promise.all(
    Object.entries(imports).map(async ([dll, functions]) => {
      const [definitions, library] = [`${output}.${dll}.def`, `${output}.${dll}.lib`];
      writeFileSync(definitions, `LIBRARY ${dll}\nEXPORTS\n${functions.join("\n")}\n`);
      await zig("dlltool", "-m", "i386:x86-64", "-d", definitions, "-l", library);
      return library;
    }),
  );
  // -Brepro puts a hash of the contents where the time would go.
  return zig("lld-link", "-lldmingw", "-dll", "-noentry", "-Brepro", ...objects, ...libraries, `-out:${output}`);
}

async function buildAddon(name: string, { target, tables, link }: Platform, folder: string): Promise<string> {
  const compile = async (source: string, unit: string, ...flags: string[]): Promise<string> => {
    const object = join(folder, `${name}-${unit}.o`);
    await zig("cc", "-target", target, ...COMPILE, "-fPIC", ...flags, "-c", source, "-o", object);
    return object;
  };
  const objects = await Promise.all([
    compile("kernels/addon.cc", "addon", "-I", headers.include_dir),
    ...Object.entries(tables).map(([table, cpu]) =>
      compile("kernels/kernels.cc", table, `-mcpu=${cpu}`, `-DKERNEL_TABLE=${table}`),
    ),
  ]);
  const file = `${name}.node`;
  await link(objects, join(folder, file));
  return file;
}

async function buildWasm(folder: string): Promise<string[]> {
  const target = ["-target", "wasm32-freestanding", "-mcpu=generic+simd128+atomics+bulk_memory+nontrapping_fptoint"];
  // Each thread's instance imports the one memory and moves its own stack pointer.
  const memory = ["--import-memory", "--max-memory=4294967296", "-z", "stack-size=65536"];
  const exported = ["--no-entry", "--export=__stack_pointer", "--strip-all", "--compress-relocations"];
  const builds = {
    "kernels.wasm": { compiling: [], linking: ["--shared-memory"] },
    "kernels-unshared.wasm": { compiling: ["-DPARSING_ONLY", "-Wno-unused-function"], linking: [] },
  };
  for (const [file, { compiling, linking }] of Object.entries(builds)) {
    const object = join(folder, `${file}.o`);
    // Browsers download this build. The inner loops are inlined by force, so compiling for size leaves them as fast.
    await zig("cc", ...target, ...COMPILE, "-Os", ...compiling, "-c", "kernels/kernels.cc", "-o", object);
    await zig("wasm-ld", ...memory, ...linking, ...exported, object, "-o", join(folder, file));
  }
  return Object.keys(builds);
}

function install(built: string, committed: string): void {
  // A rename leaves the old file whole for any process that has it loaded.
  cpSync(built, `${committed}.new`);
  renameSync(`${committed}.new`, committed);
}

const { values, positionals } = parseArgs({ options: { check: { type: "boolean" } }, allowPositionals: true });
const known = ["wasm", ...Object.keys(PLATFORMS)];
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no build called ${unknown}. Choose from ${known.join(", ")}.`);
if ((await zig("version").catch(() => "")).trim() !== ZIG_VERSION) {
  throw new Error(`The kernels are built with Zig ${ZIG_VERSION}: pip install ziglang==${ZIG_VERSION}`);
}
const folder = mkdtempSync(join(tmpdir(), "rootward-kernels-"));
try {
  mkdirSync(join(root, "prebuilds"), { recursive: true });
  for (const name of positionals.length > 0 ? positionals : known) {
    for (const file of name === "wasm" ? await buildWasm(folder) : [await buildAddon(name, PLATFORMS[name], folder)]) {
      const [built, committed] = [join(folder, file), join(root, "prebuilds", file)];
      const same = existsSync(committed) && readFileSync(built).equals(readFileSync(committed));
      console.log(`prebuilds/${file}: ${same ? "matches its source" : values.check ? "DIFFERS" : "rebuilt"}`);
      if (!same && values.check) process.exitCode = 1;
      else if (!same) install(built, committed);
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
