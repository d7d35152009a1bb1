// The ways in which a browser could lose a person's work, tried in Chromium and in Firefox.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { getMimeType } from "hono/utils/mime";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/node/package.ts";
import { launchChromiumTabs, launchFirefox } from "./browsers.ts";
import { lacks } from "./environment.ts";

const soon = (read) => expect.poll(read, { timeout: 60_000 });
/** A person's keys come this many milliseconds apart. */
const KEY_PAUSE = 200;

/** A download goes to a variable, and not to the disk. */
const CATCH_DOWNLOADS = `URL.createObjectURL = (blob) => ((window.downloaded = blob), "");
  HTMLAnchorElement.prototype.click = () => {};`;

/** Hosts the playground on a port of its own, and so with empty storage. A test may change `script` and `sendModel`. */
async function startSite() {
  const site = { url: "", script: "", sendModel: (response, bytes) => response.end(bytes) };
  const server = createServer(({ url }, response) => {
    const isModel = url.startsWith("/models/");
    const path = isModel ? packagePath(url) : packagePath("dist/web", url === "/" ? "index.html" : url);
    response.setHeader("Content-Type", getMimeType(url === "/blank" ? ".html" : path) ?? "application/octet-stream");
    if (url === "/before.js") return response.end(CATCH_DOWNLOADS + site.script);
    if (!existsSync(path)) return response.end();
    if (isModel) return site.sendModel(response, readFileSync(path));
    response.end(readFileSync(path, "utf8").replace("<title>Rootward", '<script src="before.js"></script>$&'));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return Object.assign(site, { url: `http://127.0.0.1:${server.address().port}/` });
}

describe.each([
  ["chromium", launchChromiumTabs],
  ["firefox-esr", launchFirefox],
])("in %s", (program, launch) => {
  describe.skipIf(lacks({ programs: [program] }))("the playground", () => {
    let browser = null;
    beforeAll(async () => {
      browser = await launch();
    });
    afterEach(() => expect(browser.errors.splice(0)).toEqual([]));
    afterAll(() => browser?.close());

    async function visit(url) {
      const tab = await browser.newTab();
      onTestFinished(() => tab.close().catch(() => {}));
      await tab.goto(url);
      const all = (selector, field) =>
        tab.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})].map((own) => own.${field})`);
      const texts = (selector) => all(selector, "textContent");
      const status = async () => String(await texts(".status"));
      const choose = (number, id) => tab.click(`article:nth-child(${number}) .word[data-word="${id}"]`);
      return {
        ...tab,
        texts,
        status,
        choose,
        value: async (selector) => (await all(selector, "value"))[0],
        settled: (sentences) => soon(status).toMatch(RegExp(`^${sentences} sentences?, \\d+ done Saved$`)),
        pins: () => texts('.row.pinned [data-action="visit"]'),
        isShut: () => tab.evaluate("elsewhere.open"),
        async pinLemma(number, id, lemma) {
          await choose(number, id);
          await tab.type(`m${lemma}`);
          await tab.press("Enter");
        },
        async download(button = "#save-conllu") {
          await tab.evaluate("window.downloaded = null");
          await tab.click(button);
          await soon(() => tab.evaluate("downloaded !== null")).toBe(true);
          return tab.evaluate("downloaded.text()");
        },
      };
    }

    test("lets just one of the tabs that load at once edit, and hands the next all its work", async () => {
      const { url } = await startSite();
      const tabs = await Promise.all([visit(url), visit(url)]);
      const shut = () => Promise.all(tabs.map((tab) => tab.isShut()));
      const pins = [];
      for (const [id, form] of ["The", "ferry", "leaves"].entries()) {
        await soon(async () => (await shut()).sort()).toEqual([false, true]);
        const owner = tabs[(await shut()).indexOf(false)];
        await owner.settled(2);
        expect(await owner.pins()).toEqual(pins);
        await owner.pinLemma(1, id + 1, "x");
        await owner.settled(2);
        pins.push(`${form} lemma x`);
        await Promise.all(tabs.map((tab) => tab.goto(url)));
      }
    });

    test("refuses the writes of a tab that has not heard of a later one", async () => {
      const site = await startSite();
      site.script = "BroadcastChannel.prototype.postMessage = () => {};";
      const deaf = await visit(site.url);
      await deaf.settled(2);
      const owner = await visit(site.url);
      await owner.settled(2);
      await owner.pinLemma(1, 2, "boat");
      await owner.settled(2);
      await deaf.click('article [data-action="done"]');
      await soon(deaf.isShut).toBe(true);
      await owner.goto(site.url);
      await soon(owner.status).toBe("2 sentences, 0 done Saved");
      expect(await owner.pins()).toEqual(["ferry lemma boat"]);
    });

    test("keeps pins while text is typed key by key, in the box and in a card", async () => {
      const tab = await visit((await startSite()).url);
      await tab.settled(2);
      await tab.pinLemma(2, 4, "person");
      await tab.settled(2);
      await tab.click("#head");
      await tab.choose(2, 2);
      await tab.settled(2);
      await tab.click("#text");
      await tab.type("A man left.", KEY_PAUSE);
      await tab.press("Control+Enter");
      await tab.settled(3);
      await tab.click('article:nth-child(2) [data-action="edit"]');
      await tab.evaluate("document.activeElement.setSelectionRange(8, 8)");
      await tab.type("tall ", KEY_PAUSE);
      await tab.press("Enter");
      await soon(() => tab.texts("h3")).toContain("I saw a tall man on the pier with a telescope.");
      await tab.settled(3);
      expect(await tab.pins()).toEqual(["man head saw", "man lemma person"]);
      await tab.press("Control+z");
      expect((await tab.texts("h3"))[1]).toBe("I saw a man on the pier with a telescope.");
    });

    test("saves what is typed without Enter, and pins none of it", async () => {
      const { url } = await startSite();
      const first = await visit(url);
      await first.settled(2);
      await first.click("#text");
      await first.type("Half a sen");
      await first.click('article [data-action="edit"]');
      await first.press("End");
      await first.type(" Or");
      await first.choose(2, 4);
      await first.type("mper");
      await first.click('[data-action="close"]');
      await first.choose(2, 7);
      await first.type("lnm");
      await first.settled(2);
      await first.close();

      const tab = await visit(url);
      await tab.settled(2);
      expect([await tab.pins(), await tab.value("#text"), await tab.value("article textarea")]).toEqual([
        [],
        "Half a sen",
        "The ferry leaves at noon. Or",
      ]);
      expect(await tab.texts('.typed [data-action="visit"]')).toEqual(["man lemma per", "pier label nm"]);
      await tab.click('.typed [data-action="visit"]');
      await tab.press("End");
      await tab.type("son");
      await tab.press("Enter");
      expect(await tab.pins()).toEqual(["man lemma person"]);
    });

    test("lets Ctrl+Z in each field undo what was typed there, and nothing else", async () => {
      const tab = await visit((await startSite()).url);
      await tab.settled(2);
      await tab.pinLemma(1, 2, "boat");
      await tab.settled(2);
      await tab.click("#text");
      await tab.evaluate(`document.execCommand("insertText", false, "It rained.\\n\\n".repeat(20))`);
      await tab.press("Control+Enter");
      await tab.settled(22);
      await tab.type("Keep me");
      for (const target of ['article [data-action="edit"]', ".word", '[data-action="reshaping"]'])
        await tab.click(target);
      const file = await tab.download();
      const fields = "#deprel,#upos,#xpos,#lemma,#feats,#parts,article textarea,#page,#text,#pattern".split(",");
      for (const field of fields) {
        await tab.evaluate(`document.querySelector("${field}").focus()`);
        await tab.press("End");
        const before = await tab.value(field);
        await tab.type("qq");
        await tab.press("Control+z");
        await tab.press("Control+Shift+z");
        expect(await tab.value(field), field).toBe(`${before}qq`);
        for (let count = field === "#text" ? 2 : 0; count < 3; count++) await tab.press("Control+z");
        expect([await tab.value(field), await tab.value("#text")], field).toEqual([before, "Keep me"]);
      }
      expect([await tab.download(), await tab.texts(".typed .chip")]).toEqual([file, []]);
    });

    test.each([
      ["aborts", "this.transaction.commit = this.transaction.abort"],
      ["throws", 'throw new DOMException("", "QuotaExceededError")'],
    ])("says so when a save %s, and later saves all that it missed", async (_name, failure) => {
      const site = await startSite();
      site.script = `const { put } = IDBObjectStore.prototype;
        IDBObjectStore.prototype.put = function (...inputs) {
          if (window.isFull) ${failure};
          return put.apply(this, inputs);
        };`;
      const tab = await visit(site.url);
      await tab.settled(2);
      await tab.evaluate("window.isFull = true");
      await tab.pinLemma(1, 2, "boat");
      await soon(tab.status).toBe("2 sentences, 0 done Not saved");
      expect(await tab.texts("[role=alert]")).toEqual([expect.stringContaining("cannot save your work")]);
      expect(await tab.download()).toContain("\tboat\t");
      await tab.evaluate("window.isFull = false");
      await tab.click(".notice .primary");
      await tab.settled(2);
      expect(await tab.texts("[role=alert]")).toEqual([]);
      await tab.goto(site.url);
      await soon(tab.pins).toEqual(["ferry lemma boat"]);
    });

    test("shows a slow model coming, and keeps what is corrected meanwhile", async () => {
      const site = await startSite();
      let sendRest = null;
      site.sendModel = (response, bytes) => {
        // A trickle keeps the download alive for as long as the test takes.
        let sent = bytes.length >> 1;
        response.writeHead(200, { "Content-Length": bytes.length }).write(bytes.subarray(0, sent));
        const trickle = setInterval(() => response.write(bytes.subarray(sent, ++sent)), 100);
        response.on("close", () => clearInterval(trickle));
        sendRest = () => clearInterval(trickle) ?? response.end(bytes.subarray(sent));
      };
      const tab = await visit(site.url);
      await soon(() => tab.evaluate("Math.round(10 * progress.position)")).toBe(5);
      await tab.pinLemma(1, 2, "boat");
      await soon(tab.status).toBe("Loading English… Saved");
      sendRest();
      expect(await tab.download()).toMatch(/^2\tferry\tboat\tNOUN\t.*\t3\tnsubj\t/m);
    });

    test.each([
      ["is refused", (response) => response.writeHead(503).end(), /English could not be loaded.*503/],
      ["hangs", (response, bytes) => response.write(bytes.subarray(0, 9999)), /sent nothing for 15 seconds/],
    ])("says so when a model's download %s, keeps the text, and tries again", async (_name, fail, message) => {
      const site = await startSite();
      const { sendModel } = site;
      site.sendModel = fail;
      const tab = await visit(site.url);
      await soon(tab.status).toMatch(/Saved$/);
      await tab.click("#text");
      await tab.type("It rained all day.");
      await tab.click("#add");
      await soon(() => tab.texts(".notice:has([data-action=dismiss]) p")).toEqual([expect.stringMatching(message)]);
      expect(await tab.value("#text")).toBe("It rained all day.");
      site.sendModel = sendModel;
      await tab.click(".notice .primary");
      await tab.settled(1);
      expect([await tab.texts("h3"), await tab.texts("[role=alert]")]).toEqual([["It rained all day."], []]);
    });

    test.each([
      ["typed", 6, ""],
      ["file", 3, "de"],
    ])("opens the document “%s” of the first release whole", async (name, sentences, model) => {
      const { stores, download, aside } = JSON.parse(readFileSync(`test/released/editor/${name}.json`, "utf8"));
      const { url } = await startSite();
      const tab = await visit(`${url}blank`);
      await tab.evaluate(`new Promise((resolve) => {
        const opening = indexedDB.open("rootward /", 1);
        opening.onupgradeneeded = () => {
          for (const [name, records] of Object.entries(${JSON.stringify(stores)})) {
            const shelf = opening.result.createObjectStore(name);
            for (const [key, value] of records) shelf.put(value, key);
          }
        };
        opening.onsuccess = () => resolve(opening.result.close());
      })`);
      // The first visit reads the old database, and the second the new one.
      for (let visits = 0; visits < 2; visits++) {
        await tab.goto(url);
        await tab.settled(sentences);
        expect([await tab.download(), await tab.value("#model")]).toEqual([download, model]);
        if (aside) expect(await tab.download('[data-action="saveAside"]')).toBe(aside);
      }
      if (!aside) return;
      await tab.click('[data-action="discardAside"]');
      expect(await tab.evaluate("[question.open, aside.hidden]")).toEqual([true, false]);
    });
  });
});
