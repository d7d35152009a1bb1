// Debian's browsers, in place of the builds that Playwright would download.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { WebSocket } from "undici";

export const launchChromium = () =>
  chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });

/** One tab, driven over WebDriver BiDi. Playwright sends commands that the ESR release does not know. */
export async function launchFirefox() {
  const profile = mkdtempSync(join(tmpdir(), "rootward-"));
  const child = spawn("firefox-esr", ["--headless", "--profile", profile, "--remote-debugging-port", "0"]);
  const exited = once(child, "exit");
  let log = "";
  const address = await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      if (/ws:\S+\n/.test(log)) resolve(/ws:\S+/.exec(log)[0]);
    });
    exited.then(() => reject(new Error(log)));
  });

  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");
  const [answers, errors] = [[], []];
  socket.addEventListener("message", ({ data }) => {
    const message = JSON.parse(data);
    if (message.type !== "event") answers[message.id](message);
    else if (message.params.level === "error") errors.push(message.params.text);
  });
  const send = (method, params) =>
    new Promise((resolve, reject) => {
      const id = answers.push(({ result, message }) => (result ? resolve(result) : reject(new Error(message)))) - 1;
      socket.send(JSON.stringify({ id, method, params }));
    });
  await send("session.new", { capabilities: {} });
  await send("session.subscribe", { events: ["log.entryAdded"] });
  const { context } = await send("browsingContext.create", { type: "tab" });

  const act = (type, actions) => send("input.performActions", { context, actions: [{ type, id: type, actions }] });
  async function evaluate(code) {
    const expression = `JSON.stringify(${code})`;
    const { result, exceptionDetails } = await send("script.evaluate", {
      expression,
      target: { context },
      awaitPromise: false,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return JSON.parse(result.value);
  }

  return {
    errors,
    goto: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
    texts: (selector) =>
      evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})].map((own) => own.textContent)`),
    type: (text) =>
      act(
        "key",
        [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
      ),
    async click(selector) {
      const box = `document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect()`;
      await evaluate(`scrollBy(0, ${box}.y - innerHeight / 3) ?? null`);
      const { x, y, width, height } = await evaluate(box);
      const presses = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
      await act("pointer", [
        { type: "pointerMove", x: Math.round(x + width / 2), y: Math.round(y + height / 2) },
        ...presses,
      ]);
    },
    async close() {
      socket.close();
      child.kill();
      await exited;
      rmSync(profile, { recursive: true, maxRetries: 5 });
    },
  };
}
