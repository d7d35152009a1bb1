import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import timers from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { bytesSource, encodeSafetensors, openSafetensors } from "../../src/formats/safetensors.ts";
import { nodeHost } from "../../src/node/host.ts";
import { HubCache } from "../../src/node/hub/cache.ts";
import { findTransformer, findTransformerAgain } from "../../src/node/hub/transformers.ts";
import { openPretrained } from "../../src/pipeline/pretrained.ts";
import { tinyCheckpoint } from "../models/transformer/tiny-checkpoint.ts";
import { hashOf, mockHub, mockProxy } from "./mock-hub.ts";
import { scratch } from "./scratch.ts";

const [first, second] = [tinyCheckpoint(), tinyCheckpoint({ seed: 2 })];
const [FIRST, SECOND] = ["a".repeat(40), "b".repeat(40)];

async function setUp(files = first) {
  const [hub, home] = [await mockHub(files), scratch()];
  const env = { HF_ENDPOINT: `${hub.url}/`, HF_HOME: home() };
  // The client's waits are noted and skipped. A rate limit of the mock hub lasts for one wait.
  const waits = [];
  const sleep = vi.spyOn(timers, "setTimeout").mockImplementation(async (milliseconds) => {
    waits.push(milliseconds);
    hub.limit = null;
  });
  onTestFinished(() => sleep.mockRestore());
  return {
    hub,
    waits,
    home,
    env,
    cached: (path) => home(`hub/models--owner--tiny/${path}`),
    find: (wanted = "owner/tiny", more = {}, controls = {}) => findTransformer(wanted, controls, { ...env, ...more }),
  };
}

function publishSecond(hub) {
  hub.commits[SECOND] = second;
  hub.main = SECOND;
}

const holds = ({ weights }, files) => readFileSync(weights[0]).equals(files["model.safetensors"]);

describe("the hub", () => {
  test("fills the cache as Python does, and reports progress", async () => {
    const { find, cached } = await setUp();
    const reports = [];
    const found = await find("owner/tiny", {}, { onProgress: (progress) => reports.push(progress) });
    expect(found.source).toEqual({ name: "owner/tiny", revision: FIRST });
    expect(holds(found, first)).toBe(true);
    expect(readFileSync(cached("refs/main"), "utf8")).toBe(FIRST);
    for (const [file, content] of Object.entries(first)) {
      expect(readlinkSync(cached(`snapshots/${FIRST}/${file}`))).toBe(`../../blobs/${hashOf(file, content)}`);
      const size = Buffer.byteLength(content);
      expect(reports).toContainEqual({ stage: "download", file, bytes: size, totalBytes: size });
    }
  });

  test("is asked only whether a branch has moved, and for the files that changed", async () => {
    const { find, hub, env } = await setUp();
    const { source } = await find();
    hub.requests.length = 0;
    await find();
    expect(hub.requests).toMatchObject([{ method: "HEAD" }]);

    publishSecond(hub);
    expect(holds(await find(), second)).toBe(true);
    const fetched = hub.requests.filter(({ host, method }) => host === "hub" && method === "GET");
    expect(fetched).toMatchObject([{ file: "model.safetensors" }]);

    hub.requests.length = 0;
    expect(holds(await findTransformerAgain(source, null, {}, env), first)).toBe(true);
    expect(holds(await find(`owner/tiny@${FIRST}`), first)).toBe(true);
    expect(hub.requests).toEqual([]);
  });

  test.each([
    ["cut", "broke off"],
    ["corrupt", "does not match its checksum"],
  ])("leaves the cache as it was after a download that is %s", async (fault, message) => {
    const { find, hub, cached } = await setUp();
    await find();
    const blobs = readdirSync(cached("blobs"));
    publishSecond(hub);
    hub.fault = fault;
    await expect(find()).rejects.toThrow(message);
    expect(readdirSync(cached("blobs")).filter((name) => !(fault === "cut" && name.endsWith(".partial")))).toEqual(
      blobs,
    );
    expect(holds(await find("owner/tiny", { HF_HUB_OFFLINE: "1" }), first)).toBe(true);
    hub.fault = null;
    expect(holds(await find(), second)).toBe(true);
  });

  test("stops at an abort", async () => {
    const { find, hub, cached } = await setUp();
    hub.fault = "stall";
    const stop = new AbortController();
    const onProgress = ({ file }) => file === "model.safetensors" && stop.abort();
    await expect(find("owner/tiny", {}, { onProgress, signal: stop.signal })).rejects.toMatchObject({
      name: "AbortError",
    });
    expect(existsSync(cached(`snapshots/${FIRST}/model.safetensors`))).toBe(false);
  });

  test("says what it will download, and a later run asks only for the bytes that did not come", async () => {
    const { find, hub, cached } = await setUp();
    const notices = [];
    hub.fault = "cut";
    await expect(find("owner/tiny", {}, { onNotice: (notice) => notices.push(notice) })).rejects.toThrow("broke off");
    expect(notices).toEqual([
      expect.stringMatching(/owner\/tiny .* model.safetensors \(1 MB\) will now be downloaded/),
    ]);
    let asked = 0;
    hub.script.push((response, content, from) => {
      asked = from;
      response.writeHead(206, { "content-range": `bytes ${from}-${content.length - 1}/${content.length}` });
      response.end(content.subarray(from));
    });
    expect([holds(await find(), first), asked, readdirSync(cached("blobs")).length]).toEqual([true, 1000, 3]);
  });

  test("may be asked for one model twice at once", async () => {
    const { find } = await setUp();
    for (const found of await Promise.all([find(), find()])) expect(holds(found, first)).toBe(true);
  });

  test("never takes a file away from one reader while another stores it", async () => {
    const { env } = await setUp();
    const cache = new HubCache("owner/tiny", env);
    await cache.store(FIRST, "first", "blob", () => ["content"]);
    for (let round = 0; round < 20; round++) {
      const storeAndRead = async () => {
        await cache.store(FIRST, `file-${round}`, "blob", () => ["content"]);
        return readFileSync(cache.pathOf(FIRST, `file-${round}`), "utf8");
      };
      expect(await Promise.all(Array.from({ length: 12 }, storeAndRead))).toEqual(Array(12).fill("content"));
    }
  });

  test("is not asked when offline, and not needed when it is down", async () => {
    const { find, hub } = await setUp();
    await expect(find("owner/tiny", { HF_HUB_OFFLINE: "true" })).rejects.toThrow("HF_HUB_OFFLINE is set");
    expect(hub.requests).toEqual([]);
    hub.fault = "down";
    await expect(find()).rejects.toMatchObject({ code: "HUB_UNREACHABLE" });
    hub.fault = null;
    await find("owner/tiny", { HF_HUB_OFFLINE: "0" });
    hub.fault = "down";
    expect(holds(await find(), first)).toBe(true);
  });

  test("gets the token, and its storage does not", async () => {
    const { find, hub, home } = await setUp();
    hub.token = "secret";
    await expect(find()).rejects.toThrow("set HF_TOKEN");
    await find("owner/tiny", { HF_TOKEN: "secret" });
    expect(hub.requests.filter(({ host }) => host === "storage")).toMatchObject([{ token: undefined }]);
    writeFileSync(home("token"), "secret\n");
    expect(holds(await find(), first)).toBe(true);
  });

  test("gets no token under HF_HUB_DISABLE_IMPLICIT_TOKEN", async () => {
    const { find, hub, home } = await setUp();
    writeFileSync(home("token"), "secret");
    await find("owner/tiny", { HF_HUB_DISABLE_IMPLICIT_TOKEN: "1" });
    expect(new Set(hub.requests.map(({ token }) => token))).toEqual(new Set([undefined]));
  });

  test("is not needed when it refuses a model that the cache has", async () => {
    const { find, hub } = await setUp();
    await find();
    hub.token = "a new one";
    expect(holds(await find(), first)).toBe(true);
  });

  test.each(["busy", "cut once"])("is asked again when it is %s", async (fault) => {
    const { find, hub } = await setUp();
    hub.fault = fault;
    expect(holds(await find(), first)).toBe(true);
  });

  test("is reached through the proxy that the environment names, unless NO_PROXY exempts it", async () => {
    const [{ find, hub }, proxy] = [await setUp(), await mockProxy()];
    await find("owner/tiny", { HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1" });
    expect(proxy.targets).toEqual([]);
    await find("owner/tiny", { HTTP_PROXY: proxy.url });
    expect(proxy.targets).toEqual([new URL(hub.url).host]);
  });

  test("is reached through a proxy that has no scheme, and one of another kind is named or done without", async () => {
    const [{ find, hub }, proxy] = [await setUp(), await mockProxy()];
    const { host } = new URL(proxy.url);
    const socks = { HTTP_PROXY: `socks5h://${host}` };
    await expect(find("owner/tiny", socks)).rejects.toThrow("HTTP_PROXY does not name an HTTP proxy");
    const found = await find("owner/tiny", { HTTP_PROXY: host });
    expect(proxy.targets).toContain(new URL(hub.url).host);
    expect(await find("owner/tiny", socks)).toEqual(found);
  });

  test("follows a former name, into the folder that HF_HUB_CACHE names", async () => {
    const { find, home } = await setUp();
    const { weights } = await find("former", { HF_HUB_CACHE: home("elsewhere") });
    expect(weights).toEqual([home(`elsewhere/models--former/snapshots/${FIRST}/model.safetensors`)]);
  });

  test.each([
    ["another architecture", tinyCheckpoint({ config: { model_type: "t5" } }), "TRANSFORMER_UNSUPPORTED"],
    ["no tokenizer", { ...first, "tokenizer.json": null }, "TRANSFORMER_INCOMPLETE"],
  ])("is not asked for the weights of a model with %s", async (_, files, code) => {
    const { find, hub } = await setUp(files);
    await expect(find()).rejects.toMatchObject({ code });
    expect(hub.requests.map(({ file }) => file)).not.toContain("model.safetensors");
  });

  test("refuses wrong names, and a server that is no hub", async () => {
    const { find, hub, home } = await setUp();
    for (const wanted of ["owner/other", "owner/tiny@v2", "./missing", "owner/tiny@../x"]) {
      await expect(find(wanted)).rejects.toMatchObject({ code: "TRANSFORMER_NOT_FOUND" });
    }
    hub.fault = "portal";
    await expect(find()).rejects.toThrow("no commit and hash");
    expect(readdirSync(home())).toEqual([]);
  });
});

describe("a download", () => {
  const rest = (response, content, from) =>
    response.writeHead(206, { "content-range": `bytes ${from}-${content.length - 1}/${content.length}` });
  const part = (end) => (response, content, from) =>
    rest(response, content, from).write(content.subarray(from, from + 100), () => end(response));
  const [broken, short, stalled] = [
    part((response) => response.socket.end()),
    part((response) => response.end()),
    part(() => {}),
  ];
  const refused = (response) => response.destroy();
  const unavailable = (response) => response.writeHead(503).end("Later.");

  test.each([
    ["breaks 30 times, each after some progress", Array(30).fill(broken)],
    ["ends early without an error", Array(8).fill(short)],
    [
      "fails four times in a row, again and again",
      Array(3).fill([short, refused, unavailable, refused, refused]).flat(),
    ],
    ["stalls", [stalled]],
  ])("is completed although it %s", async (_, script) => {
    const { find, hub } = await setUp();
    // When the script has run out, the storage ignores the range and sends the whole file.
    hub.script = script;
    const seen = [];
    const onProgress = ({ file, bytes }) => file === "model.safetensors" && seen.push(bytes);
    expect(holds(await find("owner/tiny", { HF_HUB_DOWNLOAD_TIMEOUT: "1" }, { onProgress }), first)).toBe(true);
    expect([hub.script, seen]).toEqual([[], seen.toSorted((a, b) => a - b)]);
  });

  test("is given up when attempts bring nothing, with longer and longer waits", async () => {
    const { find, hub, waits } = await setUp();
    hub.script = Array(20).fill(refused);
    await expect(find()).rejects.toMatchObject({ code: "DOWNLOAD_FAILED" });
    expect(waits).toEqual([250, 500, 1000, 2000, 4000, 8000]);
  });

  test.each([
    [{ ratelimit: '"resolvers";r=0;t=55' }, 56_000],
    [{ ratelimit: '"api";r=9;t=200, "resolvers"; r=0; t=3', "retry-after": "1" }, 4000],
    [{ ratelimit: '"resolvers";r=9;t=55', "retry-after": "7" }, 8000],
    [{ ratelimit: "soon" }, 250],
  ])("waits as %j asks, at the hub and at the storage", async (headers, wait) => {
    const { find, hub, waits } = await setUp();
    hub.limit = headers;
    hub.script = [(response) => response.writeHead(429, headers).end()];
    expect([holds(await find(), first), waits]).toEqual([true, [wait, wait]]);
  });

  test("does not wait for an hour, or at all when the cache has a copy", async () => {
    const { find, hub, waits } = await setUp();
    hub.limit = { ratelimit: '"resolvers";r=0;t=3600' };
    await expect(find()).rejects.toThrow(/wait of 3,600 seconds.*HF_TOKEN/);
    hub.limit = null;
    await find();
    hub.limit = { ratelimit: '"resolvers";r=0;t=55' };
    expect([holds(await find(), first), waits]).toEqual([true, []]);
  });

  test("obeys TRANSFORMERS_OFFLINE, unless HF_HUB_OFFLINE overrides it", async () => {
    const { find, hub } = await setUp();
    await expect(find("owner/tiny", { TRANSFORMERS_OFFLINE: "1" })).rejects.toThrow("TRANSFORMERS_OFFLINE is set");
    expect(hub.requests).toEqual([]);
    expect(holds(await find("owner/tiny", { TRANSFORMERS_OFFLINE: "1", HF_HUB_OFFLINE: "0" }), first)).toBe(true);
  });

  test.each([{ HUGGING_FACE_HUB_TOKEN: "secret" }, { HF_TOKEN: "secret", HUGGING_FACE_HUB_TOKEN: "old" }])(
    "takes its token from %j before the saved one",
    async (env) => {
      const { find, hub, home } = await setUp();
      hub.token = "secret";
      writeFileSync(home("token"), "older");
      expect(holds(await find("owner/tiny", env), first)).toBe(true);
    },
  );
});

describe("a folder", () => {
  test("must hold every file", async () => {
    const { find } = await setUp();
    const path = scratch({ "config.json": first["config.json"], "tokenizer.json": "{}", "pytorch_model.bin": "" });
    await expect(find(path())).rejects.toThrow("has no model.safetensors");
    await expect(find(path("config.json"))).rejects.toThrow("is a file");
  });

  test("is found again where it was or beside the model, and only if unchanged", async () => {
    const path = scratch(first);
    const { source } = await findTransformer(path(), {});
    expect(holds(await findTransformerAgain(source, null, {}), first)).toBe(true);

    const moved = { ...source, folder: source.folder.replace(/[^/]*$/, "gone/$&") };
    await expect(findTransformerAgain(moved, null, {})).rejects.toThrow("Put that folder back");
    expect(holds(await findTransformerAgain(moved, path("../model.safetensors"), {}), first)).toBe(true);

    writeFileSync(path("model.safetensors"), second["model.safetensors"]);
    await expect(findTransformerAgain(source, null, {})).rejects.toMatchObject({ code: "TRANSFORMER_CHANGED" });
  });
});

describe("a checkpoint in shards", () => {
  const { "model.safetensors": whole, ...small } = first;
  const file = openSafetensors(bytesSource(whole, "whole"));
  const tensors = [...file.tensors].map(([name, { shape }]) => ({
    name,
    shape,
    dtype: "F32",
    data: file.floats(name),
  }));
  const names = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"];
  const indexOf = (files) =>
    JSON.stringify({ weight_map: Object.fromEntries(tensors.map(({ name }, at) => [name, files[at % 2]])) });
  const sharded = {
    ...small,
    "model.safetensors.index.json": indexOf(names),
    ...Object.fromEntries(
      names.map((name, shard) => [
        name,
        Buffer.concat([
          ...encodeSafetensors(
            tensors.filter((_, at) => at % 2 === shard),
            {},
          ),
        ]),
      ]),
    ),
  };

  /** This parameter is the sum of two tensors that are neighbours, and so lie in different shards. */
  async function positionsIn(files) {
    const { architecture, floats, close } = await openPretrained(nodeHost, files);
    const values = floats({
      name: "transformer.positions",
      kind: "table",
      rows: architecture.positions,
      cols: architecture.size,
    });
    close();
    return values;
  }

  test("has the values of the whole one, from a folder, the hub or the cache", async () => {
    const { find } = await setUp(sharded);
    const expected = await positionsIn(await findTransformer(scratch(first)(), {}));
    for (const files of [
      await findTransformer(scratch(sharded)(), {}),
      await find(),
      await find("owner/tiny", { HF_HUB_OFFLINE: "1" }),
    ])
      expect(await positionsIn(files)).toEqual(expected);
  });

  test("is refused if a shard is missing, or its index names a file elsewhere", async () => {
    const { [names[1]]: _lost, ...lacking } = sharded;
    await expect((await setUp(lacking)).find()).rejects.toThrow(`has no ${names[1]}`);
    const astray = { ...sharded, "model.safetensors.index.json": indexOf(["../other.safetensors", names[1]]) };
    await expect((await setUp(astray)).find()).rejects.toThrow("does not map tensors");
  });
});
