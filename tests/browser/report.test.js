// The HTML report in a real browser. CASERUN names the program, and CHROMIUM the browser if it is
// not `chromium` on PATH.

import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const HOSTILE = "</script><img src=x onerror=alert(1)><!--";
const ROWS = [
  "2.in,sum,fast,AC,5,",
  `2.in,sum,<b>slow,WA,900,${HOSTILE}`,
  "10.in,sum,fast,AC,40,",
  "10.in,sum,<b>slow,TLE,1000,too slow",
  `${HOSTILE},sum,fast,AC,0.5,`,
];

const caserun = resolve(process.env.CASERUN ?? "../../target/debug/caserun");
const folder = mkdtempSync(join(tmpdir(), "caserun-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open(rows, options) {
  writeFileSync(join(folder, "r.csv"), ["case,problem,solver,verdict,wall_ms,message", ...rows].join("\n"));
  const { status, stderr } = spawnSync(caserun, ["report", "r.csv", "--report", "r.html"], { cwd: folder });
  assert.equal(status, 1, String(stderr));
  const page = await browser.newPage(options);
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error));
  page.on("request", (request) => request.url().endsWith("r.html") || trouble.push(request.url()));
  await page.goto(pathToFileURL(join(folder, "r.html")).href);
  assert.deepEqual(trouble, []);
  return page;
}

const names = (page) => page.locator("#rows .name button").allTextContents();
const verdicts = (page) => page.locator("#rows .badge").allTextContents();

test("failures come first, and columns sort both ways", async () => {
  const page = await open(ROWS);
  assert.deepEqual(await verdicts(page), ["WA", "TLE", "AC", "AC", "AC"]);
  await page.click('th[data-sort="time"]');
  assert.deepEqual(await names(page), ["10.in", "2.in", "10.in", "2.in", HOSTILE]);
  await page.click('th[data-sort="time"]');
  assert.deepEqual(await verdicts(page), ["AC", "AC", "AC", "WA", "TLE"]);
  await page.click('th[data-sort="name"]');
  assert.deepEqual(await names(page), ["2.in", "2.in", "10.in", "10.in", HOSTILE]);
});

test("verdict filters and the search combine", async () => {
  const page = await open(ROWS);
  await page.click('#filters button:has-text("WA")');
  await page.click('#filters button:has-text("TLE")');
  assert.deepEqual(await verdicts(page), ["WA", "TLE"]);
  await page.fill("#search", "TOO slow");
  assert.deepEqual(await verdicts(page), ["TLE"]);
  await page.click('#filters button:has-text("TLE")');
  assert.equal(await page.textContent("#cases [role=status]"), "Nothing matches.");
});

test("a row opens by keyboard, and names and messages stay text", async () => {
  const page = await open(ROWS);
  await page.locator("#rows .name button").first().press("Enter");
  assert.equal(await page.textContent(".details dd"), HOSTILE);
  assert.deepEqual(await page.locator(".matrix thead th").allTextContents(), ["case", "fast", "<b>slow"]);
  assert.equal(await page.locator("img, b").count(), 0);
});

test("a phone needs no sideways scrolling", async () => {
  const page = await open(ROWS, { viewport: { width: 360, height: 700 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("100,000 rows are drawn a page at a time, and all are searched", async () => {
  const page = await open(Array.from({ length: 100_000 }, (_, i) => `${i}.in,sum,fast,${i % 999 ? "AC" : "WA"},${i},`));
  assert.ok((await page.locator("*").count()) < 3000);
  await page.click('#cases button:has-text("Next")');
  assert.equal(await page.textContent("#cases [role=status]"), "101–200 of 100,000");
  await page.fill("#search", "99998.in");
  assert.deepEqual(await names(page), ["99998.in"]);
});
