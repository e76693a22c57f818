// The data, and what every part of the page uses. The scripts in this folder are joined into one.
// The report's text only ever becomes text nodes.

/**
 * @typedef {number | null} Figure
 * @typedef {[string, string, Figure, Figure]} PackedTally
 * @typedef {[string, number, string, string, Figure[], Figure, Figure, string[]]} PackedRow
 * @typedef {{ run: number, label: string, solver: string, rejected: number, score: Figure, relative_score: number }} PastRun
 * @typedef {ReturnType<typeof unpack>} Row
 * @typedef {Node | string} Child
 */

/** The standings, worst first. */
const TONES = ["failed", "skipped", "unchecked", "expected", "passed"];
/** A printed list has this many pages of the list on the screen. */
const PAGES_PRINTED = 20;

/** @type {{ command?: string, runs?: PastRun[], tallies: PackedTally[], rows: PackedRow[] }} */
const data = JSON.parse(find("#data").textContent ?? "");
const tallies = data.tallies.map(([problem, solver, score, outOf]) => ({ problem, solver, score, outOf }));
const allRows = data.rows.map(unpack);
/** The counts at the top: one for each verdict and standing, in the usual order of the verdicts. */
const tiles = findAll(".tiles li").map((tile) => ({ tile, verdict: find(".badge", tile).textContent }));

/** All that the reader has chosen. Controls and data are both drawn from it, so they agree. */
const choices = {
  problem: "",
  solver: "",
  matrixOrder: "hardest",
  search: "",
  kinds: /** @type {string[]} */ ([]),
  sort: "verdict",
  descends: false,
};
Object.assign(choices, history.state);

/** Keeps the choices for when the reader comes back to the page. */
function remember() {
  history.replaceState(choices, "");
}

/** What names no problem, or no solver, fits any. @param {{ problem?: string, solver?: string }} own @returns {boolean} */
function isChosen({ problem = choices.problem, solver = choices.solver }) {
  return (choices.problem || problem) === problem && (choices.solver || solver) === solver;
}

/** @param {PackedRow} packed @param {number} order */
function unpack([name, tally, verdict, tone, [wall, cpu, limit], memory, score, [exit, answer, group, why]], order) {
  const { problem, solver } = tallies[tally];
  const figures = { time: cpu ?? wall, wall, cpu, limit, memory, score };
  const rank = TONES.indexOf(tone);
  const fails = tone === "failed" || (tone === "expected" && verdict !== "SKIPPED");
  return { order, name, tally, problem, solver, verdict, tone, rank, fails, exit, answer, group, why, ...figures };
}

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement} */
function find(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement[]} */
function findAll(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * Keeps a field and one of the choices the same.
 * @param {"problem" | "solver" | "matrixOrder" | "search"} choice @param {string} selector @param {() => void} redraw
 */
function bind(choice, selector, redraw) {
  const field = /** @type {HTMLInputElement} */ (find(selector));
  field.value = choices[choice];
  // The report may have been written again since the choice was made.
  choices[choice] = field.value;
  field.value = choices[choice];
  field.oninput = () => {
    choices[choice] = field.value;
    remember();
    redraw();
  };
}

/** @template {Element} E @param {E} element @param {Record<string, string | number>} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children */
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * The first item with the greatest figure. There must be an item.
 * @template T @param {T[]} items @param {(item: T) => number} figureOf @returns {T}
 */
function greatest(items, figureOf) {
  return items.reduce((best, item) => (figureOf(item) > figureOf(best) ? item : best));
}

/**
 * Items without a key come last, either way.
 * @template T @param {T[]} items @param {(item: T) => Figure | string} keyOf @param {boolean} descends @returns {T[]}
 */
function sortedBy(items, keyOf, descends) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (descends ? -1 : 1) * (typeof a === "string" ? compare(a, String(b)) : a - Number(b));
  });
  return keyed.map(({ item }) => item);
}

/** @param {HTMLElement} head The column that its table is sorted by. @param {boolean} descends */
function markSort(head, descends) {
  head.parentElement?.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  head.ariaSort = descends ? "descending" : "ascending";
}

/** Hangul has two spellings in Unicode, and macOS stores the rarer. @param {string} text @returns {string} */
function searchable(text) {
  return text.normalize("NFC").toLowerCase();
}

/** @param {string} search @returns {string[]} */
function wordsOf(search) {
  return searchable(search).split(/\s+/).filter(Boolean);
}

/** @param {number} figure @param {number} decimals @returns {string} */
function grouped(figure, decimals = 0) {
  return figure.toFixed(decimals).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ",");
}

/** @param {number} score @returns {string} */
function points(score) {
  return String(Number(score.toFixed(2)));
}

/**
 * A time has as many digits as it takes to tell it from its limit.
 * @param {Figure} ms @param {Figure} limit @returns {string}
 */
function duration(ms, limit = null) {
  if (ms === null) return "";
  const isClose = limit !== null && ms !== limit && Math.abs(ms - limit) < 1;
  return `${grouped(ms, isClose || ms < 1 ? 3 : ms < 100 ? 1 : 0)} ms`;
}

/** @param {Figure} kib @returns {string} */
function size(kib) {
  return kib === null ? "" : `${(kib / 1024).toFixed(1)} MiB`;
}

/** A name that wraps after its folders, or else where `breaks` match. @param {string} name @returns {Child[]} */
function breakable(name, breaks = /(?<=\/)/) {
  return name.split(breaks).flatMap((part, index) => (index ? [html("wbr", {}), part] : part));
}

/** @param {Row} row @returns {HTMLElement} */
function badge(row) {
  return html("span", { class: `badge ${row.tone}`, title: row.tone }, row.verdict);
}

/** What a terminal shows of a row, and its figures. @param {Row} row @returns {HTMLElement} */
function details(row) {
  const facts = Object.entries({
    answer: row.answer,
    solver: `${row.solver}, on ${row.problem}`,
    group: row.group,
    score: row.score === null ? "" : String(row.score),
    CPU: duration(row.cpu, row.limit) + (row.cpu !== null && row.limit ? ` of ${duration(row.limit)}` : ""),
    elapsed: duration(row.wall),
    memory: size(row.memory),
    exit: row.exit,
    note: row.fails && row.tone === "expected" ? `${row.verdict} does not fail the run for this solver` : "",
  });
  const terms = facts.filter(([, text]) => text).flatMap(([term, text]) => [html("dt", {}, term), html("dd", {}, text)]);
  return html("div", { class: "details" }, row.why ? html("pre", {}, row.why) : "", html("dl", {}, ...terms));
}

/**
 * Shows a list a page at a time in the table in `card`, with controls after it.
 * @template T
 * @param {Element} card @param {number} pageSize @param {(item: T) => Element} draw @param {() => void} onShown
 * @returns {(items: T[]) => void} Shows the first page of a new list.
 */
function paged(card, pageSize, draw, onShown = () => {}) {
  const body = find("tbody", card);
  const status = html("span", { class: "quiet", role: "status" });
  const [previous, next] = ["Previous", "Next"].map((label) => html("button", { type: "button" }, label));
  card.after(html("div", { class: "pager" }, status, previous, next));
  /** @type {T[]} */
  let items = [];
  let start = 0;

  const show = (from = start, count = pageSize) => {
    const end = Math.min(from + count, items.length);
    body.replaceChildren(...items.slice(from, end).map(draw));
    const range = end - from < items.length ? `${grouped(from + 1)}–${grouped(end)} of ${grouped(items.length)}` : "";
    status.textContent = items.length ? range : "Nothing matches.";
    previous.hidden = next.hidden = items.length <= pageSize;
    previous.toggleAttribute("disabled", from === 0);
    next.toggleAttribute("disabled", end === items.length);
    onShown();
  };
  /** @param {number} step */
  const turn = (step) => {
    start += step;
    show();
    body.tabIndex = -1;
    body.focus({ preventScroll: true });
    if (card.getBoundingClientRect().top < 0) card.scrollIntoView();
  };
  previous.onclick = () => turn(-pageSize);
  next.onclick = () => turn(pageSize);
  addEventListener("beforeprint", () => show(0, PAGES_PRINTED * pageSize));
  addEventListener("afterprint", () => show());
  return (list) => {
    items = list;
    start = 0;
    show();
  };
}
