// Debian's browsers, in place of the builds that Playwright would download.
import { execFileSync } from "node:child_process";
import { chromium, firefox } from "playwright-core";

const pathOf = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

export const launchChromium = () => chromium.launch({ executablePath: pathOf("chromium") });

/** This channel speaks WebDriver BiDi, which needs no patched Firefox. */
export const launchFirefox = () => firefox.launch({ channel: "moz-firefox", executablePath: pathOf("firefox-esr") });
