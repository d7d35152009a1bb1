import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, test } from "vitest";
import { parseConllu } from "../../src/entries/index.ts";
import { parseAnswer } from "../../src/server/openapi.ts";
import { rootward } from "../cli/run.ts";
import { english, written } from "../english.ts";
import { startServer } from "./start.ts";

const toy = fileURLToPath(new URL("../released/version-1/compact.safetensors", import.meta.url));
const server = await startServer(["--model", "english", `hu-toy-1=${toy}`, "--cors", "http://localhost:5173"]);
afterAll(server.stop);

const TEXT = "The café isn't open. Come back  later.\n\nWe will.";
const ALL = { tokenizer: "", tagger: "", parser: "" };
const post = (parameters, url = server.url) =>
  fetch(`${url}/process`, { method: "POST", body: new URLSearchParams(parameters) });
const result = async (parameters) => (await (await post(parameters)).json()).result;
const parse = (body) => fetch(`${server.url}/parse`, { method: "POST", body: JSON.stringify(body) });

test("it listens on loopback, and lists its models", async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const stages = ["tokenizer", "tagger", "parser"];
  expect(await (await fetch(`${server.url}/models`)).json()).toEqual({
    models: { "english-ewt": stages, "hu-toy-1": stages },
    default_model: "english-ewt",
  });
  expect(await (await fetch(`${server.url}/health`)).json()).toEqual({ status: "ok", queued: 0 });
});

describe("/process", () => {
  test("answers GET, a form and an upload as the library does", async () => {
    const upload = new FormData();
    for (const stage of Object.keys(ALL)) upload.set(stage, "");
    upload.set("data", new Blob([Buffer.from(`\ufeff${TEXT}`, "utf16le")]), "a.txt");
    const answers = await Promise.all([
      fetch(`${server.url}/process?tokenizer&tagger&parser&data=${encodeURIComponent(TEXT)}`),
      post({ ...ALL, input: "vertical", data: TEXT }),
      fetch(`${server.url}/process`, { method: "POST", body: upload }),
    ]);
    const expected = {
      model: "english-ewt",
      acknowledgements: expect.any(Array),
      result: await written(english.parse(TEXT).sentences),
    };
    for (const answer of answers) expect(await answer.json()).toEqual(expected);
  });

  test("a stage that is off leaves its columns alone", async () => {
    const data = "1\tBirds\tL\tX\t_\t_\t0\troot\t0:root\t_\n2\tsing\t_\t_\t_\t_\t1\tflat\t1:flat\t_\n";
    const first = async (stages) => {
      const { lemma, upos, head, deps } = parseConllu(await result({ data, ...stages }))[0].words[0];
      return [lemma, upos, head, deps];
    };
    expect(await first({})).toEqual(["L", "X", 0, "0:root"]);
    expect(await first({ tagger: "", parser: "none" })).toEqual(["bird", "NOUN", 0, "0:root"]);
    expect(await first({ parser: "", tokenizer: "none" })).toEqual(["L", "X", 2, null]);
  });

  test.each([
    [{ output: "plaintext" }, TEXT],
    [{ output: "plaintext=normalized_spaces" }, "The café isn't open.\nCome back later.\n\nWe will.\n"],
    [{ output: "plaintext", tokenizer: "normalized_spaces" }, "The café isn't open. Come back later.\n\nWe will."],
    [
      { output: "horizontal", tokenizer: "presegmented;ranges" },
      "The café is n't open . Come back later .\nWe will .\n",
    ],
    [{ output: "horizontal=paragraphs" }, "The café is n't open .\nCome back later .\n\nWe will .\n"],
    [{ output: "vertical", tokenizer: "none", input: "horizontal", data: "a b\nc" }, "a\nb\n\nc\n\n"],
    [{ tokenizer: "ranges", data: "😀 a" }, expect.stringContaining("TokenRange=2:3")],
  ])("%j", async (parameters, expected) =>
    expect(await result({ tokenizer: "", data: TEXT, ...parameters })).toEqual(expected),
  );

  test.each([
    ["english", "english-ewt"],
    ["eng", "english-ewt"],
    ["hu-toy", "hu-toy-1"],
    ["hun", "hu-toy-1"],
  ])("finds the model %s", async (model, name) =>
    expect((await (await post({ model, data: "" })).json()).model).toBe(name),
  );

  test.each([
    [400, /data is required/, () => post(ALL)],
    [400, /no model "engl"/, () => post({ model: "engl", data: "" })],
    [400, /no model/, () => post({ model: toy, data: "" })],
    [400, /no output format "xml"/, () => post({ output: "xml", data: "" })],
    [400, /no tokenizer option/, () => post({ tokenizer: "rangs", data: "" })],
    [400, /^data:2: /, () => post({ data: "# a\n1 b" })],
    [400, /limit is 1500/, () => post({ parser: "", input: "horizontal", data: "a ".repeat(1501) })],
    [400, /not UTF-8/, () => fetch(`${server.url}/process?tokenizer&data=caf%E9`)],
    [404, /no such route/, () => fetch(`${server.url}/package.json`)],
    [413, /limit of 4,194,304 bytes/, () => post({ data: "a".repeat(5e6) })],
    [413, /Use POST/, () => fetch(`${server.url}/process?data=${"a".repeat(3e5)}`)],
  ])("refuses with %i and %s", async (status, message, request) => {
    const answer = await request();
    expect([answer.status, answer.headers.get("Content-Type"), await answer.text()]).toEqual([
      status,
      expect.stringMatching(/^text\/plain/),
      expect.stringMatching(message),
    ]);
  });

  test("one bad request does not fail those that are parsed with it", async () => {
    const lengths = [3, 1501, 4, 5, 1501, 6];
    const answers = await Promise.all(
      lengths.map((length) => post({ parser: "", input: "horizontal", data: "a ".repeat(length) })),
    );
    const outcomes = answers.map(async (answer) =>
      answer.ok ? parseConllu((await answer.json()).result)[0].words.length : answer.status,
    );
    expect(await Promise.all(outcomes)).toEqual([3, 400, 4, 5, 400, 6]);
  });
});

test("/parse answers as the library does, and as its description says", async () => {
  const options = { confidence: true, order: 2 };
  const answer = await (await parse({ text: TEXT, ...options })).json();
  expect(answer).toEqual({ model: "english-ewt", ...english.parse(TEXT, options) });
  expect(parseAnswer.parse(answer)).toEqual(answer);
  expect((await (await parse({ sentences: [["Go", "!"]] })).json()).sentences).toEqual(english.annotate([["Go", "!"]]));
  expect(await (await parse({ txet: "" })).json()).toEqual({
    error: { code: "BAD_OPTION", message: expect.stringContaining("Did you mean text?") },
  });
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  expect(paths["/parse"].post.requestBody.content["application/json"].schema.properties).toHaveProperty("confidence");
});

test("only the named origins may call it from a page", async () => {
  const allowed = async (Origin) =>
    (await fetch(`${server.url}/models`, { headers: { Origin } })).headers.get("Access-Control-Allow-Origin");
  expect([await allowed("http://localhost:5173"), await allowed("http://localhost:1")]).toEqual([
    "http://localhost:5173",
    null,
  ]);
});

test("a port that is taken is named", async () => {
  const { status, stderr } = await rootward([
    "serve",
    "--model",
    toy,
    "--threads",
    "1",
    "--port",
    new URL(server.url).port,
  ]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/EADDRINUSE.*Choose another \W+port/)]);
});

test("a second text, or a list of numbers for words, is refused", async () => {
  const upload = new FormData();
  for (const text of ["One.", "Two."]) upload.append("data", text);
  const twice = await fetch(`${server.url}/process?tokenizer`, { method: "POST", body: upload });
  expect([twice.status, await twice.text()]).toEqual([400, expect.stringContaining("more than one text")]);
  const numbers = await parse({ sentences: [Array.from({ length: 200_000 }, (_, index) => index)] });
  expect([numbers.status, (await numbers.json()).error.code]).toEqual([400, "BAD_OPTION"]);
});

test("SIGTERM waits for a client that is slow to read its answer", async () => {
  const own = await startServer(["--model", toy]);
  const call = request(`${own.url}/process?input=horizontal`, { method: "POST" });
  // JSON escapes each quotation mark, so the answer is more than the sockets hold.
  call.end(`data=${`${'"'.repeat(1000)}noon%0A`.repeat(4000)}`);
  const [answer] = await once(call, "response");
  const stopped = own.stop();
  while (await fetch(`${own.url}/health`, { headers: { Connection: "close" } }).then(Boolean, () => false))
    await sleep(10);
  expect([(await json(answer)).result.match(/noon\t/g).length, await stopped]).toEqual([4000, 0]);
});

test("a model's name may end as UDPipe's names do", async () => {
  const answer = await post({ data: "", model: "hu-toy-1-ud-2.15-241121" });
  expect((await answer.json()).model).toBe("hu-toy-1");
});
