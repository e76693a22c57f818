// Puts the page together: the pickers at the top decide what each part shows.

const TOTALS_PER_PAGE = 20;

/**
 * Pages a table that came as HTML.
 * @param {Element} card @param {(line: HTMLTableRowElement, index: number) => { problem: string, solver: string }} ownerOf
 * @returns {() => number} Shows the chosen lines, and says how many there are.
 */
function setUpTotals(card, ownerOf) {
  const lines = [...(card.querySelector("tbody")?.rows ?? [])];
  for (const cell of findAll("th, .name", card)) cell.replaceChildren(...breakable(cell.textContent ?? ""));
  const owners = lines.map(ownerOf);
  const show = paged(card, TOTALS_PER_PAGE, (/** @type {Element} */ line) => line);
  return () => {
    const chosen = lines.filter((_, index) => isChosen(owners[index]));
    show(chosen);
    return chosen.length;
  };
}

/** @returns {() => void} Shows the groups of the first few chosen problems. */
function setUpGroups() {
  const MOST_TABLES = 3;
  const tables = [...document.querySelectorAll("#groups .card")].map((card) => {
    const problem = card.querySelector("th")?.textContent ?? "";
    const draw = setUpTotals(card, (line) => ({ problem, solver: line.cells[0].textContent ?? "" }));
    return { holder: /** @type {HTMLElement} */ (card.parentElement), draw };
  });
  const note = find("#groups").appendChild(html("p", { class: "quiet note" }, "Pick a problem at the top to see another."));
  return () => {
    const filled = tables.filter(({ draw }) => draw() > 0);
    tables.forEach((table) => (table.holder.hidden = !filled.slice(0, MOST_TABLES).includes(table)));
    note.hidden = filled.length <= MOST_TABLES;
    find("#groups").hidden = !filled.length;
  };
}

/** @param {Row[]} rows */
function drawTiles(rows) {
  for (const { tile, verdict } of tiles) {
    const count = rows.filter((row) => row.verdict === verdict && tile.classList.contains(row.tone)).length;
    find("strong", tile).textContent = grouped(count);
    tile.hidden = !count;
  }
}

function setUpPage() {
  const drawTotals = setUpTotals(find("#totals .card"), (_, index) => tallies[index]);
  const drawGroups = setUpGroups();
  const drawMatrix = setUpMatrix();
  const drawCases = setUpCases();
  const draw = () => {
    const rows = allRows.filter(isChosen);
    drawTiles(rows);
    drawTotals();
    drawSpread();
    drawGroups();
    drawMatrix();
    drawCases(rows);
    drawChart(rows);
    for (const link of document.querySelectorAll("a")) link.hidden = find(link.hash).hidden;
  };
  for (const choice of /** @type {const} */ (["problem", "solver"])) {
    const names = [...new Set(tallies.map((tally) => tally[choice]))];
    find(`#${choice}`).append(...names.map((name) => html("option", { value: name }, name)));
    find(`#${choice}`).hidden = names.length < 2;
    bind(choice, `#${choice}`, draw);
  }
  // A link to a part makes a new entry in the history, which must know the choices too.
  addEventListener("hashchange", remember);
  // A browser takes what lies under the sticky bar or names to be in view, and would not scroll to it.
  addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.matches("section :focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  find("nav").hidden = false;
  draw();
}

setUpPage();
