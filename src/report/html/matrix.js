// The table of solvers by case, for one problem at a time.

const CASES_PER_MATRIX = 10;
const MOST_COLUMNS = 300;
/** A solver's column is narrow, so its name may wrap after any of its words. */
const BETWEEN_WORDS = /(?<=[/_])|(?=\.\D)/;

/** @param {Row} row */
function openResult(row) {
  find("#matrix h3").replaceChildren(badge(row), ` ${row.name} [${row.solver}]`);
  find("#matrix dialog > div").replaceChildren(details(row));
  /** @type {HTMLDialogElement} */ (find("#matrix dialog")).showModal();
}

/** @param {string} solver @param {Row | undefined} row @returns {HTMLElement} */
function drawCell(solver, row) {
  if (!row) return html("td", {});
  const time = html("span", { class: "quiet" }, duration(row.time, row.limit));
  const button = html("button", { type: "button", tabindex: -1 }, badge(row), " ", time);
  button.onclick = () => openResult(row);
  return html("td", { "data-solver": solver }, button);
}

/** The result that a key leads to, past any empty cells. @param {HTMLTableCellElement} cell @param {string} key */
function neighbour(cell, key) {
  const across = findAll("button", /** @type {HTMLElement} */ (cell.parentElement));
  const down = findAll(`#matrix td:nth-child(${cell.cellIndex + 1}) button`);
  const own = find("button", cell);
  /** @param {HTMLElement[]} line @param {number} by */
  const step = (line, by) => line[line.indexOf(own) + by] ?? own;
  const vertical = { ArrowUp: step(down, -1), ArrowDown: step(down, 1) };
  return { ArrowLeft: step(across, -1), ArrowRight: step(across, 1), Home: across[0], End: across.at(-1), ...vertical }[key];
}

/** Makes the matrix one tab stop, which follows the focus. @param {HTMLElement} card */
function setUpArrowKeys(card) {
  card.tabIndex = -1;
  find("table", card).role = "grid";
  card.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    find('[tabindex="0"]', card).tabIndex = -1;
    target.tabIndex = 0;
  });
  card.onkeydown = (event) => {
    const cell = document.activeElement?.closest("td");
    const next = cell && !event.altKey && !event.metaKey && neighbour(cell, event.key);
    if (!next) return;
    event.preventDefault();
    next.focus({ preventScroll: true });
  };
}

/** @returns {() => void} Draws it for what is chosen. */
function setUpMatrix() {
  const contested = [...Map.groupBy(tallies, (tally) => tally.problem)].filter(([, own]) => own.length > 1);
  /** @type {string[]} */
  let solvers = [];
  /** @param {{ results: Row[], failures: number }} own */
  const drawCase = ({ results, failures }) => {
    const bySolver = Map.groupBy(results, (row) => row.solver);
    return html(
      "tr",
      {},
      html("th", { scope: "row", class: "name" }, ...breakable(results[0].name)),
      html("td", { class: "failures" }, `${grouped(failures)} of ${grouped(results.length)}`),
      ...solvers.map((solver) => drawCell(solver, bySolver.get(solver)?.[0])),
    );
  };
  const card = find("#matrix .card");
  const show = paged(card, CASES_PER_MATRIX, drawCase, () => find("button", card)?.setAttribute("tabindex", "0"));
  setUpArrowKeys(card);

  const draw = () => {
    const fitting = contested.filter(([, own]) => own.some(isChosen));
    find("#matrix").hidden = !fitting.length;
    if (!fitting.length) return;
    const [[problem, own]] = fitting;
    const chosen = own.filter(isChosen).map((tally) => tally.solver);
    solvers = chosen.slice(0, MOST_COLUMNS);
    const heads = ["case", "failed by", ...solvers].map((title) => html("th", { scope: "col" }, ...breakable(title, BETWEEN_WORDS)));
    find("#matrix h2").textContent = `Solvers by case: ${problem}`;
    find("#matrix thead").replaceChildren(html("tr", {}, ...heads));
    find("#matrix .note").textContent = [
      "Arrow keys move between the results.",
      fitting.length > 1 ? "Pick a problem at the top to see another." : "",
      chosen.length > solvers.length ? `These are the first ${MOST_COLUMNS} solvers. Pick a solver at the top to see another.` : "",
    ].join(" ");
    const byCase = Map.groupBy(allRows.filter((row) => row.problem === problem), (row) => row.name);
    const cases = [...byCase.values()].map((results) => ({ results, failures: results.filter((row) => row.fails).length }));
    show(choices.matrixOrder === "name" ? cases : cases.sort((a, b) => b.failures - a.failures));
  };
  bind("matrixOrder", "#matrix-order", draw);
  return draw;
}
