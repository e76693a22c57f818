// Draws the chart, the matrices and the case table. The report's text only ever becomes text nodes.

/**
 * @typedef {number | null} Figure
 * @typedef {[string, number, string, string, Figure, Figure, Figure, Figure, string, string, string]} Packed
 * @typedef {ReturnType<typeof unpack>} Row
 * @typedef {Node | string} Child
 */

/** The standings, worst first. */
const TONES = ["failed", "skipped", "unchecked", "expected", "passed"];
const ROWS_PER_PAGE = 100;
const MATRIX_ROWS_PER_PAGE = 10;

/** @type {{ groups: [string, string][], rows: Packed[] }} */
const data = JSON.parse(find("#data").textContent ?? "");
const rows = data.rows.map(unpack);
const hasCommands = data.groups.some(([, solver]) => solver !== "builtin");

/** @param {Packed} packed @param {number} order */
function unpack([name, group, verdict, tone, wall, cpu, limit, memory, exit, answer, message], order) {
  const [problem, solver] = data.groups[group];
  const [time, rank] = [cpu ?? wall, TONES.indexOf(tone)];
  return { order, name, group, problem, solver, verdict, tone, rank, time, cpu, limit, memory, exit, answer, message };
}

/** @param {string} selector @returns {HTMLElement} */
function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * @template {Element} E
 * @param {E} element @param {Record<string, string | number>} attributes @param {Child[]} children
 * @returns {E}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children */
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS(find("#chart").namespaceURI, tag), attributes, children);
}

/**
 * @template T, K
 * @param {T[]} items @param {(item: T) => K} keyOf @returns {Map<K, T[]>}
 */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** @param {number} count @returns {string} */
function grouped(count) {
  return count.toLocaleString("en");
}

/** @param {Figure} ms @returns {string} */
function duration(ms) {
  if (ms === null) return "";
  if (ms >= 1000) return `${(ms / 1000).toFixed(2)} s`;
  return `${ms.toFixed(ms >= 100 ? 0 : ms >= 1 ? 1 : 3)} ms`;
}

/** @param {Figure} kib @returns {string} */
function size(kib) {
  return kib === null ? "" : `${(kib / 1024).toFixed(1)} MiB`;
}

/** @param {Row} row @returns {HTMLElement} */
function badge(row) {
  return html("span", { class: `badge ${row.tone}`, title: row.tone }, row.verdict);
}

/**
 * Shows a list a page at a time in `body`, with controls after `card`.
 * @template T
 * @param {Element} card @param {Element} body @param {number} pageSize @param {(item: T) => Element} draw
 * @returns {(items: T[]) => void} Shows the first page of a new list.
 */
function paged(card, body, pageSize, draw) {
  const status = html("span", { class: "quiet", role: "status" });
  const [previous, next] = ["Previous", "Next"].map((label) => html("button", { type: "button" }, label));
  card.after(html("div", { class: "pager" }, status, previous, next));

  /** @param {T[]} items @param {number} start */
  const show = (items, start) => {
    const end = Math.min(start + pageSize, items.length);
    body.replaceChildren(...items.slice(start, end).map(draw));
    status.textContent = end ? `${grouped(start + 1)}–${grouped(end)} of ${grouped(items.length)}` : "Nothing matches.";
    previous.hidden = next.hidden = items.length <= pageSize;
    previous.toggleAttribute("disabled", start === 0);
    next.toggleAttribute("disabled", end === items.length);
    /** @param {number} to */
    const turn = (to) => {
      show(items, to);
      if (card.getBoundingClientRect().top < 0) card.scrollIntoView();
    };
    previous.onclick = () => turn(start - pageSize);
    next.onclick = () => turn(end);
  };
  return (items) => show(items, 0);
}

// The chart

/** @param {Row[]} timed Rows that have a time. */
function drawChart(timed) {
  const chart = find("#chart");
  const { width, height } = chart.getBoundingClientRect();
  const [left, top, bottom] = [56, 16, height - 6];
  const perBar = Math.ceil(timed.length / Math.max(1, Math.floor((width - left) / 5)));
  const bars = [...groupBy([...timed.keys()], (index) => Math.floor(index / perBar)).values()].map((indices) => {
    const members = indices.map((index) => timed[index]);
    const slowest = members.reduce((a, b) => (Number(b.time) > Number(a.time) ? b : a));
    return { slowest, ms: Math.max(Number(slowest.time), 0.001), failed: members.some((row) => row.tone === "failed") };
  });

  // Times span many powers of ten, so the scale is logarithmic.
  const values = bars.flatMap(({ ms, slowest }) => [ms, slowest.limit || ms]);
  const low = Math.ceil(Math.log10(Math.min(...values)) - 1.2);
  const high = Math.max(Math.log10(Math.max(...values)) + 0.1, low + 1);
  /** @param {number} ms */
  const y = (ms) => bottom - ((Math.log10(ms) - low) / (high - low)) * (bottom - top);
  const step = (width - left) / bars.length;
  const barWidth = Math.min(step * 0.78, 40);

  chart.replaceChildren();
  for (let power = low; power <= high; power++) {
    const [at, label] = [y(10 ** power), power >= 3 ? `${10 ** (power - 3)} s` : `${Number(`1e${power}`)} ms`];
    chart.append(
      svg("line", { class: "grid", x1: left, x2: width, y1: at, y2: at }),
      svg("text", { x: left - 6, y: at + 4, "text-anchor": "end" }, label),
    );
  }
  let limitLine = "";
  bars.forEach(({ slowest, ms, failed }, index) => {
    const [start, middle] = [left + index * step, left + (index + 0.5) * step];
    const box = { x: middle - barWidth / 2, y: y(ms), width: barWidth, height: bottom - y(ms), rx: 1.5 };
    const title = svg("title", {}, `${slowest.name} (${slowest.solver}): ${slowest.verdict}, ${duration(ms)}`);
    chart.append(svg("rect", { class: failed ? "bar failed" : "bar", ...box }, title));
    if (failed) chart.append(svg("text", { class: "failed", x: middle, y: y(ms) - 3, "text-anchor": "middle" }, "×"));
    if (!slowest.limit) return;
    const continues = bars[index - 1]?.slowest.limit === slowest.limit;
    limitLine += `${continues ? "" : `M${start} ${y(slowest.limit)}`}H${start + step}`;
  });
  chart.append(svg("path", { class: "limit", d: limitLine }));
  const limited = bars.findIndex(({ slowest }) => slowest.limit);
  if (limited >= 0) {
    const limit = Number(bars[limited].slowest.limit);
    chart.append(svg("text", { class: "limit", x: left + limited * step + 4, y: y(limit) - 5 }, `limit ${duration(limit)}`));
  }
  find("#chart-caption").textContent = [
    "Time in case order, on a logarithmic scale.",
    perBar > 1 ? `Each bar is the slowest of ${grouped(perBar)}.` : "",
    bars.some(({ failed }) => failed) ? "× marks a failure." : "",
    limited >= 0 ? "The dashed line is the limit on CPU time." : "",
  ].join(" ");
}

function setUpChart() {
  const timed = rows.filter((row) => row.time !== null);
  if (!timed.length) return;
  const series = [...groupBy(timed, (row) => row.group).values()];
  const labels = series.map(([row]) => (hasCommands ? `${row.problem} · ${row.solver}` : row.problem));
  const oneRowPerCase = new Set(timed.map((row) => row.name)).size === timed.length;
  if (series.length > 1 && oneRowPerCase) {
    series.unshift(timed);
    labels.unshift("All problems");
  }
  const picker = /** @type {HTMLSelectElement} */ (find("#chart-group"));
  picker.append(...labels.map((label) => html("option", {}, label)));
  picker.hidden = series.length === 1;
  // The slowest series is the one most worth a look.
  const peaks = series.map((members) => members.reduce((peak, row) => Math.max(peak, Number(row.time)), 0));
  picker.selectedIndex = peaks.indexOf(Math.max(...peaks));
  find("#times").hidden = false;
  picker.onchange = window.onresize = () => drawChart(series[picker.selectedIndex]);
  drawChart(series[picker.selectedIndex]);
}

// The solver-by-case matrices

/** @param {string} problem @param {Row[]} ofProblem */
function addMatrix(problem, ofProblem) {
  const solvers = [...new Set(ofProblem.map((row) => row.solver))];
  if (solvers.length < 2) return;
  const heads = ["case", ...solvers].map((title) => html("th", { scope: "col" }, title));
  const body = html("tbody", {});
  const title = `Solvers by case: ${problem}`;
  const table = html("table", { class: "matrix" }, html("thead", {}, html("tr", {}, ...heads)), body);
  const card = html("div", { class: "card scroll", tabindex: 0, role: "group", "aria-label": title }, table);
  find("#matrices").append(html("section", {}, html("h2", {}, title), card));

  /** @param {Row[]} ofCase */
  const drawCase = (ofCase) => {
    const cells = solvers.map((solver) => {
      const row = ofCase.find((other) => other.solver === solver);
      return row ? html("td", {}, badge(row), " ", html("span", { class: "quiet" }, duration(row.time))) : html("td", {});
    });
    return html("tr", {}, html("th", { scope: "row", class: "name" }, ofCase[0].name), ...cells);
  };
  const cases = [...groupBy(ofProblem, (row) => row.name).values()];
  const byWorst = groupBy(cases, (ofCase) => Math.min(...ofCase.map((row) => row.rank)));
  paged(card, body, MATRIX_ROWS_PER_PAGE, drawCase)(TONES.flatMap((_, rank) => byWorst.get(rank) ?? []));
}

// The case table

/** @param {Row} row @returns {HTMLElement} */
function drawDetails(row) {
  const facts = Object.entries({
    message: row.message,
    answer: row.answer,
    solver: `${row.solver}, on ${row.problem}`,
    expected: row.tone === "expected" ? `this solver is meant to get ${row.verdict}` : "",
    CPU: row.cpu !== null && row.limit ? `${duration(row.cpu)} of ${duration(row.limit)}` : duration(row.cpu),
    memory: size(row.memory),
    exit: row.exit,
  });
  const terms = facts.filter(([, text]) => text).flatMap(([term, text]) => [html("dt", {}, term), html("dd", {}, text)]);
  return html("tr", { class: "details" }, html("td", { colspan: 6 }, html("dl", {}, ...terms)));
}

/** @param {Row} row @returns {HTMLElement} */
function drawRow(row) {
  const toggle = html("button", { type: "button", "aria-expanded": "false" }, row.name);
  const solver = hasCommands ? html("span", { class: "quiet only-on-phones" }, row.solver) : "";
  const line = html(
    "tr",
    { class: "case" },
    html("td", {}, badge(row)),
    html("td", { class: "name" }, toggle, solver),
    html("td", { class: "wide" }, row.problem),
    hasCommands ? html("td", { class: "wide" }, row.solver) : "",
    html("td", { class: "number" }, duration(row.time)),
    hasCommands ? html("td", { class: "number wide" }, size(row.memory)) : "",
  );
  line.onclick = () => {
    const wasOpen = toggle.getAttribute("aria-expanded") === "true";
    toggle.setAttribute("aria-expanded", String(!wasOpen));
    if (wasOpen) line.nextElementSibling?.remove();
    else line.after(drawDetails(row));
  };
  return line;
}

/** @param {string} a @param {string} b @returns {number} */
function compareText(a, b) {
  return Number(a > b) - Number(a < b);
}

/** @type {Record<string, (a: Row, b: Row) => number>} */
const ORDERS = {
  verdict: (a, b) => a.rank - b.rank,
  name: (a, b) => a.order - b.order,
  problem: (a, b) => compareText(a.problem, b.problem),
  solver: (a, b) => compareText(a.solver, b.solver),
  time: (a, b) => (a.time ?? -1) - (b.time ?? -1),
  memory: (a, b) => (a.memory ?? -1) - (b.memory ?? -1),
};

function setUpTable() {
  const search = /** @type {HTMLInputElement} */ (find("#search"));
  const show = paged(find("#cases .card"), find("#rows tbody"), ROWS_PER_PAGE, drawRow);
  /** @type {Set<string>} */
  const verdicts = new Set();
  let sorted = rows;
  /** @type {string[] | undefined} Made at the first search. */
  let texts;

  const refresh = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length) {
      texts ??= rows.map((row) => [row.name, row.problem, row.solver, row.answer, row.message].join(" ").toLowerCase());
    }
    const chosen = verdicts.size ? sorted.filter((row) => verdicts.has(row.verdict)) : sorted;
    show(chosen.filter((row) => words.every((word) => texts?.[row.order].includes(word))));
  };
  search.oninput = refresh;

  for (const [verdict, { length }] of groupBy(rows, (row) => row.verdict)) {
    const chip = html("button", { type: "button", "aria-pressed": "false" }, `${verdict} ${grouped(length)}`);
    chip.onclick = () => {
      if (!verdicts.delete(verdict)) verdicts.add(verdict);
      chip.setAttribute("aria-pressed", String(verdicts.has(verdict)));
      refresh();
    };
    find("#filters").append(chip);
  }

  for (const [column, compare] of Object.entries(ORDERS)) {
    const head = find(`th[data-sort="${column}"]`);
    head.hidden = !hasCommands && (column === "solver" || column === "memory");
    head.onclick = () => {
      const current = head.getAttribute("aria-sort");
      const descends = current ? current === "ascending" : head.classList.contains("number");
      document.querySelector("th[aria-sort]")?.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", descends ? "descending" : "ascending");
      sorted = [...rows].sort(descends ? (a, b) => compare(b, a) : compare);
      refresh();
    };
  }
  find("#cases").hidden = false;
  find('th[data-sort="verdict"]').click();
}

setUpChart();
for (const [problem, ofProblem] of groupBy(rows, (row) => row.problem)) addMatrix(problem, ofProblem);
setUpTable();
