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

/**
 * Chromium behind the few commands that Firefox has below. `newTab` gives a tab that can `goto` an address, `evaluate`
 * code, `click` what a selector finds, `press` keys such as `Control+z`, and `type` with a pause after each key.
 */
export async function launchChromiumTabs() {
  const browser = await launchChromium();
  const [context, errors] = [await browser.newContext(), []];
  async function newTab() {
    const page = await context.newPage();
    page.on("pageerror", ({ message }) => errors.push(message));
    page.on("dialog", (dialog) => dialog.accept());
    return {
      goto: (url) => page.goto(url),
      evaluate: (code) => page.evaluate(code),
      click: (selector) => page.locator(selector).first().click(),
      press: (keys) => page.keyboard.press(keys),
      type: (text, delay = 0) => page.keyboard.type(text, { delay }),
      close: () => page.close(),
    };
  }
  return { errors, newTab, close: () => browser.close() };
}

/** WebDriver spells these keys with characters from the private use area. */
const KEYS = {
  Backspace: "\ue003",
  Enter: "\ue006",
  Shift: "\ue008",
  Control: "\ue009",
  Escape: "\ue00c",
  End: "\ue010",
  ArrowLeft: "\ue012",
};

/** Firefox is driven over WebDriver BiDi, since Playwright sends commands that the ESR release does not know. */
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

  async function newTab() {
    const { context } = await send("browsingContext.create", { type: "tab" });
    async function act(type, actions) {
      await send("browsingContext.activate", { context });
      await send("input.performActions", { context, actions: [{ type, id: type, actions }] });
    }
    async function evaluate(code) {
      const expression = `(async () => JSON.stringify((await (${code})) ?? null))()`;
      const answer = await send("script.evaluate", { expression, target: { context }, awaitPromise: true });
      if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.text);
      return JSON.parse(answer.result.value);
    }
    const strokes = (type, values) => values.map((value) => ({ type, value: KEYS[value] ?? value }));
    const chord = (values) => [...strokes("keyDown", values), ...strokes("keyUp", values.toReversed())];
    return {
      goto: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
      evaluate,
      async click(selector) {
        const element = `document.querySelector(${JSON.stringify(selector)})`;
        // The page may still scroll in answer to the last action, until it has drawn a frame.
        await send("browsingContext.activate", { context });
        await evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))");
        await evaluate(`${element}.scrollIntoView({ block: "center", inline: "center" })`);
        const { x, y, width, height } = await evaluate(`${element}.getBoundingClientRect()`);
        const presses = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
        const middle = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
        await act("pointer", [{ type: "pointerMove", ...middle }, ...presses]);
      },
      press: (keys) => act("key", chord(keys.split("+"))),
      type: (text, duration = 0) =>
        act(
          "key",
          [...text].flatMap((key) => [...chord([key]), { type: "pause", duration }]),
        ),
      close: () => send("browsingContext.close", { context }),
    };
  }

  return {
    errors,
    newTab,
    async close() {
      socket.close();
      child.kill();
      await exited;
      rmSync(profile, { recursive: true, maxRetries: 5 });
    },
  };
}
