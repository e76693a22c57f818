// The HTML report in real browsers. CASERUN names the program.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { emulatePrint, newPage, test } from "./browsers.js";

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
after(() => rmSync(folder, { recursive: true }));

async function open(rows, { columns = "wall_ms,message", ...options } = {}) {
  writeFileSync(join(folder, "r.csv"), [`case,problem,solver,verdict,${columns}`, ...rows].join("\n"));
  return openReportOf(["report", "r.csv"], options);
}

async function openReportOf(command, options) {
  const { status, stderr } = spawnSync(caserun, [...command, "--report", "r.html"], { cwd: folder });
  assert.ok(status < 2, String(stderr));
  const page = await newPage(options);
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error));
  page.on("request", (request) => request.url().endsWith("r.html") || trouble.push(request.url()));
  await page.goto(pathToFileURL(join(folder, "r.html")).href);
  assert.deepEqual(trouble, []);
  return page;
}

const names = (page) => page.locator("#rows td.case button").allTextContents();
const verdicts = (page) => page.locator("#rows .badge").allTextContents();

test("failures come first, and columns sort both ways", async () => {
  const page = await open(ROWS);
  assert.deepEqual(await verdicts(page), ["WA", "TLE", "AC", "AC", "AC"]);
  await page.click('th[data-sort="elapsed"]');
  assert.deepEqual(await names(page), ["10.in", "2.in", "10.in", "2.in", HOSTILE]);
  await page.click('th[data-sort="elapsed"]');
  assert.deepEqual(await verdicts(page), ["AC", "AC", "AC", "WA", "TLE"]);
  await page.click('th[data-sort="case"]');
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
  await page.locator("#rows td.case button").first().press("Enter");
  assert.equal(await page.textContent(".details pre"), HOSTILE);
  assert.deepEqual(await page.locator("#matrix thead th").allTextContents(), ["case", "failed by", "fast", "<b>slow"]);
  assert.equal(await page.locator("img, b").count(), 0);
});

test("100,000 rows are drawn a page at a time, and all are searched", async () => {
  const page = await open(Array.from({ length: 100_000 }, (_, i) => `${i}.in,sum,fast,${i % 999 ? "AC" : "WA"},${i},`));
  assert.ok((await page.locator("*").count()) < 3000);
  await page.click('#cases button:has-text("Next")');
  assert.equal(await page.textContent("#cases [role=status]"), "101–200 of 100,000");
  await page.fill("#search", "99998.in");
  assert.deepEqual(await names(page), ["99998.in"]);
});

const range = (count) => [...Array(count).keys()];
const texts = (page, selector) => page.locator(selector).allTextContents();
/** A row for each case and solver. `rest` gives the cells from the verdict on. */
const grid = (cases, solvers, rest, problem = "sum") =>
  range(cases).flatMap((c) => range(solvers).map((s) => `${problem}/${c}.in,${problem},s${s},${rest(c, s)}`));
/** The elements that are hidden, are too narrow for their text, or reach beyond their card. */
const outOfReach = (page, selector) =>
  page.locator(selector).evaluateAll((elements) =>
    elements
      .filter((element) => {
        const { right, width } = element.getBoundingClientRect();
        const spills = element.scrollWidth > element.clientWidth + 1;
        return width === 0 || spills || right > element.closest(".card").getBoundingClientRect().right + 1;
      })
      .map((element) => element.textContent),
  );

test("the hardest case is first, names stay in view, and a cell opens", async () => {
  const page = await open(grid(30, 40, (c, s) => (s < (c === 25 ? 30 : 1) ? `WA,1,why ${c} ${s}` : "AC,1,")));
  assert.equal(await page.textContent("#matrix tbody th"), "sum/25.in");
  assert.equal(await page.textContent("#matrix .failures"), "30 of 40");
  await page.click('#matrix td[data-solver="s29"] button');
  assert.equal(await page.textContent("dialog[open] pre"), "why 25 29");
  await page.keyboard.press("Escape");
  assert.ok((await page.locator("#matrix .card").evaluate((card) => card.scrollLeft)) > 1000);
  assert.ok((await page.locator("#matrix tbody th").first().boundingBox()).x > 0);
  await page.selectOption("#matrix-order", "name");
  assert.equal(await page.textContent("#matrix tbody th"), "sum/0.in");
});

test("a search finds Hangul in either form and verdicts, and one solver can be picked", async () => {
  const stored = "맥북.in".normalize("NFD");
  const page = await open([`${stored},p,sum,AC,1,`, "swap.in,p,sum,AC,1,", "x.in,p,sum31,WA,1,"]);
  await page.fill("#search", "맥북");
  assert.deepEqual(await names(page), [stored]);
  await page.fill("#search", "WA");
  assert.deepEqual(await names(page), ["x.in"]);
  await page.fill("#search", "");
  await page.selectOption("#solver", "sum");
  assert.deepEqual((await names(page)).sort(), ["swap.in", stored]);
});

for (const width of [390, 740, 900]) {
  test(`every column and sort is within reach at ${width} px`, async () => {
    const rows = [`1.in,sum,${"n".repeat(40)},AC,5,4,1024`, `2.in,sum,${"n".repeat(40)},WA,5,4,2048`];
    const page = await open(rows, { columns: "wall_ms,cpu_ms,memory_kib", viewport: { width, height: 700 } });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    assert.deepEqual(await outOfReach(page, "#rows th, #rows td"), []);
    await page.click('th[data-sort="memory"]');
    await page.click('th[data-sort="memory"]');
    assert.deepEqual(await names(page), ["1.in", "2.in"]);
  });
}

test("on A4, every solver is printed", async () => {
  const page = await open(grid(12, 40, () => "WA,1,"), { viewport: { width: 718, height: 1000 } });
  await emulatePrint(page);
  assert.equal(await page.locator("#matrix td[data-solver]").count(), 12 * 40);
  assert.equal(await page.locator("#totals tbody tr").count(), 40);
  assert.deepEqual(await outOfReach(page, "td"), []);
});

test("a red bar names a case that fails, and many failures stay legible", async () => {
  const few = await open(grid(2000, 1, (c) => (c % 90 === 7 ? "WA,1," : "AC,50,")));
  const titles = await texts(few, "#chart .bar.failed title");
  assert.equal(titles.length, 23);
  assert.deepEqual(titles.filter((title) => !title.includes(": WA")), []);

  const many = await open(grid(20_000, 1, (c) => (c % 100 < c / 200 ? "WA,1," : "AC,1,")));
  const heights = await many.locator("#chart .share").evaluateAll((bars) => bars.map((bar) => bar.getBBox().height));
  assert.ok(heights[1] < 5 && heights.at(-2) > 30, String(heights));
  assert.equal(await many.locator("#chart text.failed").count(), 0);
});

test("CPU time is what is drawn against the limit, and sorted", async () => {
  const rows = ["waited.in,sum,a,AC,2500,400,1000", "late.in,sum,a,TLE,1100,1003,1000"];
  const page = await open(rows, { columns: "wall_ms,cpu_ms,time_limit_ms" });
  const top = async (selector) => (await page.locator(selector).boundingBox()).y;
  assert.ok((await top("#chart .bar:not(.failed)")) > (await top("#chart path.limit")));
  await page.click('th[data-sort="CPU"]');
  assert.deepEqual(await names(page), ["late.in", "waited.in"]);
  await page.click("#rows td.case");
  assert.ok((await texts(page, ".details dd")).includes("1,003 ms of 1,000 ms"));
});

test("after Back, the controls and the data agree", async () => {
  const page = await open(grid(12, 3, (c, s) => `AC,${s + 1},`));
  await page.selectOption("#solver", "s1");
  await page.fill("#search", "11.in");
  await page.goto("about:blank");
  await page.goBack();
  assert.deepEqual([await page.inputValue("#solver"), await page.inputValue("#search")], ["s1", "11.in"]);
  assert.equal(await page.textContent("#times h2"), "Time per case: sum · s1");
  assert.deepEqual(await texts(page, '#rows td[data-title="solver"]'), ["s1"]);
});

test("100 problems by 20 solvers draw no more than one does, and each part has a link", async () => {
  const page = await open(range(100).flatMap((p) => grid(10, 20, () => "AC,1,", `p${p}`)));
  assert.ok((await page.locator("body *").count()) < 3000);
  await page.selectOption("#problem", "p77");
  assert.equal(await page.textContent("#matrix h2"), "Solvers by case: p77");
  await page.click('nav a:text-is("Cases")');
  assert.ok((await page.locator("#search").boundingBox()).y < 200);
});

test("the focus follows Next, also to the last page", async () => {
  const page = await open(grid(150, 1, () => "AC,1,"));
  await page.locator('#cases button:has-text("Next")').press("Enter");
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "sum/100.in");
});

test("expected failures are counted apart from real ones", async () => {
  const rows = ["1.in,sum,good,WA,", "1.in,sum,bad,WA,WA", "2.in,sum,good,AC,", "2.in,sum,bad,WA,WA"];
  const page = await open(rows, { columns: "expect" });
  assert.deepEqual(await texts(page, ".tiles .failed strong, .tiles .expected strong"), ["1", "2"]);
  await page.click('#filters button:has-text("WA expected 2")');
  assert.deepEqual(await texts(page, '#rows td[data-title="solver"]'), ["bad", "bad"]);
});

test("a class has its scores, and the spread of its marks", async () => {
  const rows = grid(4, 5, (c, s) => (c < s ? "AC,25,25," : "WA,0,25,line 1 differs␤  expected  3"));
  const page = await open(rows, { columns: "score,max_score,details" });
  assert.deepEqual(await texts(page, "#spread strong"), ["1", "", "1", "", "", "1", "", "1", "", "", "1"]);
  assert.equal(await page.textContent("#spread figcaption"), "5 marks out of 100: median 50, mean 50.");
  assert.ok((await texts(page, "#totals td")).includes("75 / 100"));
  await page.click("#rows td.case");
  assert.equal(await page.textContent(".details pre"), "line 1 differs\n  expected  3");
});

test("a bar for several cases has the height, the colour and the tooltip of one", async () => {
  const odd = { 500: "WA,1,", 501: "RE,10,", 502: "AC,1000,", 1500: "AC,1000," };
  const page = await open(grid(2000, 1, (c) => odd[c] ?? "AC,10,"));
  const bars = await page
    .locator("#chart .bar")
    .evaluateAll((all) => all.map((bar) => ({ title: bar.textContent, red: bar.matches(".failed"), height: bar.getBBox().height })));
  const [{ height }] = bars;
  assert.deepEqual(bars.filter((bar) => bar.red), [{ title: "sum/501.in: RE, 10.0 ms", red: true, height }]);
  assert.deepEqual(bars.filter((bar) => bar.height > height).map((bar) => bar.title), ["sum/1500.in: AC, 1,000 ms"]);
});

test("the tiles count what is picked", async () => {
  const page = await open([...grid(3, 2, (c, s) => (c < s ? "WA,1," : "AC,1,")), ...grid(4, 2, () => "TLE,1,", "max")]);
  const counts = () => texts(page, ".tiles li:visible :is(.badge, strong)");
  await page.selectOption("#solver", "s0");
  assert.deepEqual(await counts(), ["AC", "3", "TLE", "4"]);
  await page.selectOption("#solver", "");
  await page.selectOption("#problem", "sum");
  assert.deepEqual(await counts(), ["AC", "5", "WA", "1"]);
});

test("sorted by verdict, the rows of each verdict are together", async () => {
  const page = await open(grid(8, 1, (c) => `${["RE", "AC", "WA", "TLE"][c % 4]},1,`));
  assert.deepEqual(await verdicts(page), ["WA", "WA", "TLE", "TLE", "RE", "RE", "AC", "AC"]);
});

/** The words that are split over two lines. */
const brokenWords = (page) =>
  page.locator("th, td").evaluateAll((cells) =>
    cells.flatMap((cell) => {
      const broken = [];
      for (const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
        for (const { 0: word, index } of walker.currentNode.data.matchAll(/[\p{L}\d]+/gu)) {
          const span = new Range();
          span.setStart(walker.currentNode, index);
          span.setEnd(walker.currentNode, index + word.length);
          if (new Set([...span.getClientRects()].map(({ bottom }) => Math.round(bottom))).size > 1) broken.push(word);
        }
      }
      return broken;
    }),
  );

test("at 1,280 px, names keep their words whole and every column fits", async () => {
  const solvers = [
    "time_limit_exceeded/different_linear_search.cc",
    "wrong_answer/김민준 느린풀이.py",
    ...range(8).map((s) => `accepted/segment_tree_${s}.cpp`),
  ];
  const codes = ["AC", "WA", "TLE", "MLE", "RE"];
  const rows = range(5).flatMap((c) =>
    solvers.map((solver, s) => `secret/group3/03${c}-large-random.in,different,${solver},${codes[(c + s) % 5]},1234,1200,204800,10,20`),
  );
  const page = await open(rows, { columns: "wall_ms,cpu_ms,memory_kib,score,max_score", viewport: { width: 1280, height: 800 } });
  assert.ok((await page.locator("#totals th").count()) >= 13);
  assert.deepEqual([...new Set(await brokenWords(page))], []);
  assert.deepEqual(await outOfReach(page, "th, td"), []);
});

test("a name of one very long word is broken, and hides no column", async () => {
  for (const width of [390, 820, 1280]) {
    const page = await open([`${"c".repeat(150)},${"p".repeat(150)},${"s".repeat(150)},UNCHECKED,12345,12345,1048576,66.666667`], {
      columns: "wall_ms,cpu_ms,memory_kib,score",
      viewport: { width, height: 700 },
    });
    assert.deepEqual(await outOfReach(page, "#rows th, #rows td"), []);
    assert.ok((await page.locator("#totals td.name").first().boundingBox()).width < width * 0.55);
  }
});

/** Whether the focused control is on top at each of its corners, and so in the window too. */
const isFocusSeen = (page) =>
  page.evaluate(() => {
    const { left, right, top, bottom } = document.activeElement.getBoundingClientRect();
    const corners = [left + 3, right - 3].flatMap((x) => [top + 3, bottom - 3].map((y) => document.elementFromPoint(x, y)));
    return corners.every((found) => document.activeElement.contains(found));
  });
const focusedResult = (page) =>
  page.evaluate(() => `${document.activeElement.closest("tr")?.cells[0].textContent} ${document.activeElement.parentElement.dataset.solver}`);

test("the matrix is one tab stop, and arrow keys move in it, past empty cells", async () => {
  const page = await open(grid(12, 40, () => "AC,1,").filter((row) => !row.startsWith("sum/1.in,sum,s1,")));
  await page.focus("#matrix-order");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return focusedResult(page);
  };
  assert.equal(await press("Tab"), "sum/0.in s0");
  assert.equal(await press("ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"), "sum/2.in s1");
  assert.equal(await press("End", "ArrowRight", "ArrowUp"), "sum/1.in s39");
  assert.equal(await press("Home", "ArrowRight", "Enter", "Escape"), "sum/1.in s2");
  await press("Tab");
  assert.equal(await page.textContent(":focus"), "Next");
  assert.equal(await press("Shift+Tab"), "sum/1.in s2");
  assert.equal(await press("Tab", "Enter", "Tab"), "sum/10.in s0");
});

for (const width of [390, 1280]) {
  test(`the focus never hides under the names or the bar at ${width} px`, async () => {
    const page = await open(grid(10, 30, () => "AC,1,", "secret/large_random_trees"), { viewport: { width, height: 300 } });
    const walk = async (key, count) => {
      for (const step of range(count)) {
        await page.keyboard.press(key);
        assert.ok(await isFocusSeen(page), `${key}, press ${step + 1}`);
      }
    };
    await page.locator("#rows td.case button").nth(30).focus();
    await walk("Shift+Tab", 15);
    await page.locator('#matrix td[data-solver="s29"] button').last().click();
    await page.click("dialog button");
    await walk("ArrowLeft", 29);
    await walk("ArrowUp", 9);
    await walk("End", 1);
  });
}

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** A package in which each answer is its input. */
function writePackage(name, solutions, settings = "") {
  write({ [`${name}/problem.yaml`]: `problem_format_version: 2025-09\nname: Echo\nlimits:\n  time_limit: 1\n${settings}` });
  for (const stem of ["sample/1", "secret/2", "secret/3"]) write({ [`${name}/data/${stem}.in`]: stem.at(-1), [`${name}/data/${stem}.ans`]: stem.at(-1) });
  for (const [path, text] of Object.entries(solutions)) write({ [`${name}/submissions/${path}`]: `#!/bin/sh\n${text}\n` });
}

const firstTable = (page) => page.locator("#totals table:visible").first();
const head = (page, title) => firstTable(page).getByRole("button", { name: new RegExp(`^${title}\\W*$`) });
async function column(page, title) {
  const titles = await firstTable(page).locator("th").allTextContents();
  assert.ok(titles.includes(title), `${title} is not among ${titles}`);
  return firstTable(page).locator(`td:nth-child(${titles.indexOf(title) + 1})`).allTextContents();
}

test("totals sort by value, with the unknown last, and the pickers filter them", async () => {
  const rows = ["1.in,p,s10,AC,1200,9,2000", "1.in,p,s9,AC,30,1200,2000", "1.in,p,s2,AC,,,", "1.in,p,s1,AC,900,66.666667,2000"];
  const page = await open(rows, { columns: "wall_ms,score,max_score" });
  const sortedBy = async (title) => {
    await head(page, title).press("Enter");
    return column(page, "solver");
  };
  assert.deepEqual(await sortedBy("solver"), ["s1", "s2", "s9", "s10"]);
  assert.deepEqual(await sortedBy("score"), ["s9", "s1", "s10", "s2"]);
  assert.deepEqual(await sortedBy("score"), ["s10", "s1", "s9", "s2"]);
  assert.deepEqual(await sortedBy("slowest"), ["s10", "s1", "s9", "s2"]);
  assert.deepEqual(await texts(page, '#totals [aria-sort="descending"]'), ["slowest"]);
  assert.equal(await page.locator("#totals input:visible").count(), 0);
  await page.selectOption("#solver", "s9");
  assert.deepEqual(await column(page, "solver"), ["s9"]);
});

test("a header that has the focus is not under the names", async () => {
  const rows = grid(5, 2, (c) => `${["AC", "WA", "TLE", "MLE", "RE"][c]},1,`, "different");
  const page = await open(rows, { viewport: { width: 390, height: 700 } });
  const heads = page.locator("#totals th button");
  await heads.last().focus();
  for (const step of range((await heads.count()) - 1)) {
    await page.keyboard.press("Shift+Tab");
    assert.ok(await isFocusSeen(page), `press ${step + 1}`);
  }
});

test("a run of several problems has no spread of marks", async () => {
  const page = await open(["a", "b"].flatMap((problem) => grid(1, 5, () => "AC,25,25", problem)), { columns: "score,max_score" });
  assert.ok(await page.isHidden("#spread"));
});

test("verify shows the setter's table", async () => {
  const page = await openReportOf(["verify", fileURLToPath(new URL("../../docs/example/package", import.meta.url))]);
  assert.match(await page.textContent("header .detail"), /2 of 2 solutions as claimed/);
  assert.equal(await page.locator(".finding.failed").count(), 0);
  assert.deepEqual(await column(page, "claim"), ["AC", "WA"]);
  await head(page, "caught by").click();
  assert.deepEqual(await column(page, "solution"), ["wrong_answer/narrow.sh", "accepted/wide.c"]);
});

test("verify shows an unmet claim as text, and no spread of marks", async () => {
  const accepted = Object.fromEntries(range(5).map((s) => [`accepted/${s}.sh`, "cat"]));
  writePackage("unmet", { ...accepted, "wrong_answer/right.sh": "cat" }, "type: scoring\n");
  // The format ignores a file with markup in its name, so the markup is in the message that is claimed.
  write({ "unmet/submissions/submissions.yaml": "wrong_answer/right.sh:\n  message: <b>too small\n" });
  const page = await openReportOf(["verify", "unmet"]);
  assert.match((await texts(page, ".finding.failed")).join(), /right\.sh.*<b>too small/);
  assert.equal(await page.locator("b").count(), 0);
  assert.ok(await page.isHidden("#spread"));
});

test("of many packages the first few are shown, and any can be picked", async () => {
  for (const p of range(6)) writePackage(`contest/p${p}`, { [`accepted/only${p}.sh`]: "cat" });
  const page = await openReportOf(["verify", "contest"]);
  const note = page.locator("#totals > .note", { hasText: "Pick a problem" });
  assert.equal(await page.locator("#totals table:visible").count(), 4);
  assert.ok(await note.isVisible());
  await page.selectOption("#problem", { index: 6 });
  assert.deepEqual(await texts(page, '#totals td:visible:has-text("accepted/only")'), ["accepted/only5.sh"]);
  assert.equal(await page.locator("#totals .part:visible:not(:has(td:visible))").count(), 0);
  assert.ok(await note.isHidden());
});

test("a graded class has its sheet, to sort and to search, and the spread of its marks", async () => {
  const stored = "김민준".normalize("NFD");
  const known = { ann: 3, bob: 0, cat: 2, dan: 1, eve: 3, [stored]: 2 };
  for (const problem of ["echo", "same"]) {
    for (const n of [1, 2, 3]) write({ [`exam/${problem}/${n}.in`]: `${n}\n`, [`exam/${problem}/${n}.ans`]: `${n}\n` });
    for (const [student, most] of Object.entries(known)) {
      write({ [`class/${student}/${problem}.sh`]: `#!/bin/sh\nread n\necho $((n > ${most} ? 0 : n))\n` });
    }
  }
  const page = await openReportOf(["grade", "exam", "--submissions", "class"]);
  const students = async () => (await column(page, "student")).map((name) => name.normalize());
  assert.equal(await page.textContent("h1 .result"), "Graded");
  assert.match(await page.textContent("#spread figcaption"), /^6 marks out of 200/);
  await head(page, "total").click();
  assert.deepEqual(await students(), ["ann", "eve", "cat", "김민준", "dan", "bob"]);
  for (const form of ["NFC", "NFD"]) {
    await page.locator("#totals input").first().fill("민준".normalize(form));
    assert.deepEqual(await students(), ["김민준"]);
  }
  await page.locator("#totals input").first().fill("");
  await page.selectOption("#problem", "same");
  assert.equal((await students()).length, 6);
  await page.selectOption("#solver", "dan");
  assert.deepEqual(await students(), ["dan"]);
});

test("a heuristic contest has a chart of its runs, with the better one higher", async () => {
  assert.ok(await (await open(ROWS)).locator("#runs").isHidden());
  write({ "seeds/1.txt": "", "low.sh": "echo Score = 50 >&2", "high.sh": "echo Score = 80 >&2" });
  // An output folder remembers its runs, so each browser needs its own.
  const output = `scored-${Date.now()}`;
  const run = (source) => ["seeds", source, "--checker", "score", "--maximize", "-o", output, "--label", HOSTILE];
  await openReportOf(run("low.sh"));
  const page = await openReportOf(run("high.sh"));
  const heights = await page.locator("#runs circle").evaluateAll((all) => all.map((point) => Number(point.getAttribute("cy"))));
  assert.ok(heights.length === 2 && heights[1] < heights[0], String(heights));
  assert.equal(await page.locator("#runs circle title").first().textContent(), `Run 1 · ${HOSTILE} · low · 50 · 62.5%`);
  assert.equal(await page.locator("img").count(), 0);
});
