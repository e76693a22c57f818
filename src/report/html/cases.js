// The list of results, with its search, filters and sorts.

const ROWS_PER_PAGE = 100;

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} kind Its class.
 * @property {(row: Row) => Figure | string} key What it is sorted by.
 * @property {(row: Row) => Child | Child[]} cell
 */

/** @type {Column[]} */
const ALL_COLUMNS = [
  { title: "verdict", kind: "verdict", key: (row) => row.rank * tiles.length + tiles.findIndex(({ verdict }) => verdict === row.verdict), cell: badge },
  { title: "case", kind: "case", key: (row) => row.order, cell: (row) => html("button", { type: "button", "aria-expanded": "false" }, ...breakable(row.name)) },
  { title: "problem", kind: "name", key: (row) => row.problem, cell: (row) => breakable(row.problem) },
  { title: "solver", kind: "name", key: (row) => (row.solver === "builtin" ? null : row.solver), cell: (row) => breakable(row.solver) },
  { title: "score", kind: "number", key: (row) => row.score, cell: (row) => String(row.score ?? "") },
  { title: "CPU", kind: "number", key: (row) => row.cpu, cell: (row) => duration(row.cpu, row.limit) },
  { title: "elapsed", kind: "number", key: (row) => row.wall, cell: (row) => duration(row.wall) },
  { title: "memory", kind: "number", key: (row) => row.memory, cell: (row) => size(row.memory) },
];
const columns = ALL_COLUMNS.filter(({ key }, index) => index === 0 || allRows.some((row) => key(row) !== null));

/** @param {Row} row @returns {HTMLElement} */
function drawRow(row) {
  const cells = columns.map(({ title, kind, cell }) => html("td", { class: kind, "data-title": title }, ...[cell(row)].flat()));
  const line = html("tr", { class: "result-row" }, ...cells);
  const toggle = find("button", line);
  line.onclick = () => {
    const wasOpen = toggle.getAttribute("aria-expanded") === "true";
    toggle.setAttribute("aria-expanded", String(!wasOpen));
    if (wasOpen) line.nextElementSibling?.remove();
    else line.after(html("tr", { class: "opened" }, html("td", { colspan: columns.length }, details(row))));
  };
  return line;
}

/** `WA`, or `WA expected`. @param {Row} row @returns {string} */
function kindOf(row) {
  return row.fails && row.tone === "expected" ? `${row.verdict} expected` : row.verdict;
}

/** @returns {(rows: Row[]) => void} Shows these rows. */
function setUpCases() {
  const show = paged(find("#cases .card"), ROWS_PER_PAGE, drawRow);
  const verdicts = new Set(allRows.map((row) => searchable(row.verdict)));
  /** @type {Row[]} */
  let rows = [];
  /** @type {string[]} Made at the first search. */
  const texts = [];

  /** A word that is a verdict stands for that verdict alone. @param {Row} row @param {string} word */
  const holds = (row, word) => {
    if (verdicts.has(word)) return word === row.verdict.toLowerCase();
    texts[row.order] ??= searchable([row.name, row.problem, row.solver, row.group, row.answer, row.why].join(" "));
    return texts[row.order].includes(word);
  };
  const filter = () => {
    const words = wordsOf(choices.search);
    const kept = choices.kinds.length ? rows.filter((row) => choices.kinds.includes(kindOf(row))) : rows;
    show(kept.filter((row) => words.every((word) => holds(row, word))));
  };
  bind("search", "#search", filter);

  /** @param {string} kind @param {number} count */
  const drawChip = (kind, count) => {
    const chip = html("button", { type: "button", "aria-pressed": String(choices.kinds.includes(kind)) }, `${kind} ${grouped(count)}`);
    chip.onclick = () => {
      const wasPressed = choices.kinds.includes(kind);
      choices.kinds = wasPressed ? choices.kinds.filter((own) => own !== kind) : [...choices.kinds, kind];
      chip.setAttribute("aria-pressed", String(!wasPressed));
      remember();
      filter();
    };
    return chip;
  };

  /** @param {Row[]} chosen */
  const draw = (chosen) => {
    const { title, key } = columns.find((column) => column.title === choices.sort) ?? ALL_COLUMNS[0];
    rows = sortedBy(chosen, key, choices.descends);
    const byKind = Map.groupBy(chosen, kindOf);
    const kinds = new Set([...byKind.keys(), ...choices.kinds]);
    find("#filters").replaceChildren(...[...kinds].map((kind) => drawChip(kind, byKind.get(kind)?.length ?? 0)));
    markSort(find(`#rows th[data-sort="${title}"]`), choices.descends);
    filter();
  };
  for (const { title, kind } of columns) {
    const head = html("th", { scope: "col", class: kind, "data-sort": title }, html("button", { type: "button" }, title));
    head.onclick = () => {
      choices.descends = choices.sort === title ? !choices.descends : kind === "number";
      choices.sort = title;
      remember();
      draw(allRows.filter(isChosen));
    };
    find("#rows thead tr").append(head);
  }
  find("#cases").hidden = false;
  return draw;
}
