// Runs each test in Chromium and in Firefox. CHROMIUM and FIREFOX name them if they are not on PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test as testOnce } from "node:test";
import { chromium, firefox } from "playwright-core";

function locate(variable, ...names) {
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const path = process.env[variable] ?? paths.find(existsSync);
  if (!path) throw new Error(`${names[0]} is not on PATH. Install it, or name it in ${variable}.`);
  return path;
}

// Neither browser may look up a host, which stops what background traffic their switches leave.
const LAUNCHERS = {
  Chromium: () =>
    chromium.launch({
      executablePath: locate("CHROMIUM", "chromium"),
      args: ["--disable-background-networking", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"],
    }),
  // This channel drives a stock Firefox, over WebDriver BiDi. playwright-core is pinned, since from
  // 1.65 on it opens every page with a command that Firefox ESR 153 lacks.
  Firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: locate("FIREFOX", "firefox-esr", "firefox"),
      firefoxUserPrefs: {
        "network.dns.disabled": true,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": false,
        // As in Playwright's Chromium, scroll bars take no room, and Back loads the page again.
        "ui.useOverlayScrollbars": 1,
        "browser.sessionhistory.max_total_viewers": 0,
      },
    }),
};
const launched = {};
let browser;
after(() => Promise.all(Object.values(launched).map((own) => own.close())));

export function test(title, body) {
  for (const [name, launch] of Object.entries(LAUNCHERS)) {
    testOnce(`${name}: ${title}`, async (context) => {
      browser = launched[name] ??= await launch();
      context.after(() => Promise.all(browser.contexts().map((own) => own.close())));
      await body();
    });
  }
}

/** A page in the browser of the test that is running. */
export function newPage(options) {
  return browser.newPage(options);
}

/** WebDriver BiDi cannot emulate paper, so in Firefox the style sheet's media are swapped. */
export async function emulatePrint(page) {
  if (browser === launched.Chromium) await page.emulateMedia({ media: "print" });
  else {
    await page.evaluate(() => {
      for (const { media } of document.styleSheets[0].cssRules) {
        if (media) media.mediaText = media.mediaText.replace(/print|screen/, (type) => (type === "print" ? "screen" : "print"));
      }
    });
  }
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
}
