import { readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";

/** The test fails if the page throws, or asks any other server for anything. `prepare` gets its context first. */
export async function openPage(browser, url, options = {}, prepare = (_context) => {}) {
  const context = await browser.newContext(options);
  await prepare(context);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    const { origin, protocol } = new URL(request.url());
    if (protocol !== "data:" && origin !== new URL(url).origin) faults.push(request.url());
  });
  onTestFinished(() => context.close().then(() => expect(faults).toEqual([])));
  await page.goto(url);
  return page;
}

/** The things that a person does in the playground. `how` is `click` or `tap`. */
export function personAt(page, how = "click") {
  const card = (number) => page.locator("article").filter({ has: page.locator(`.number:text-is("${number}")`) });
  const word = (number, id) => card(number).locator(`.word[data-word="${id}"]`);
  const button = (name, within = page) => within.getByRole("button", { name, exact: typeof name === "string" });
  const press = (name, within?) => button(name, within)[how]();
  const settled = (sentences) =>
    page
      .locator(".status")
      .filter({ hasText: RegExp(`^${sentences} sentences?, \\d+ done.* Saved$`) })
      .waitFor({ timeout: 120_000 });
  return {
    card,
    word,
    button,
    press,
    settled,
    choose: (number, id) => word(number, id)[how](),
    pins: (number) => card(number).locator('.row.pinned [data-action="visit"]').allTextContents(),
    listed: () => page.locator("article .number").allTextContents(),
    async add(text, sentences) {
      await page.getByLabel("Type or paste").fill(text);
      await press("Add");
      await page.locator("#add:disabled").waitFor({ timeout: 120_000 });
      await settled(sentences);
    },
    async retype(number, text) {
      await press("Edit", card(number));
      await page.getByLabel("The sentence's text").fill(text);
      await press("Change the text");
    },
    async attach(number, id, head) {
      await word(number, id)[how]();
      await press(/^Head/);
      await word(number, head)[how]();
    },
    async fill(label, value) {
      await page.getByLabel(label, { exact: true })[how]();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.type(`${value}\n`);
    },
    async open(name, content, label = "Open a file") {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(label)]);
      await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
    },
    async download(name = "Download CoNLL-U") {
      const [file] = await Promise.all([page.waitForEvent("download", { timeout: 120_000 }), press(name)]);
      return readFileSync(await file.path(), "utf8");
    },
  };
}
