// Puts the page together: the pickers at the top decide what each part shows.

const TOTALS_PER_PAGE = 20;
const MOST_TABLES = 4;
/** A table with more lines than this gets a search field. */
const LINES_AT_A_GLANCE = 5;

/** What a cell is sorted by: its text, or in a column of numbers the first number in it. @param {HTMLElement} cell */
function keyOfCell(cell) {
  const text = cell.dataset.value ?? cell.textContent ?? "";
  if (!cell.matches(".number")) return text === "-" ? null : searchable(text);
  const figure = text.replaceAll(",", "").match(/-?\d+(\.\d+)?/);
  return figure && Number(figure[0]);
}

/** @param {HTMLTableRowElement} line @returns {string} */
function textOf(line) {
  return searchable([...line.cells].map((cell) => cell.textContent).join(" "));
}

/** Lets a table that came as HTML be paged, sorted and searched. @param {HTMLElement} card */
function setUpTable(card) {
  const lines = [...(card.querySelector("tbody")?.rows ?? [])];
  const label = `Search: ${card.getAttribute("aria-label")}`;
  const search = /** @type {HTMLInputElement} */ (html("input", { type: "search", placeholder: "Search", "aria-label": label, autocomplete: "off" }));
  search.hidden = lines.length <= LINES_AT_A_GLANCE;
  const holder = html("div", {}, search);
  card.replaceWith(holder);
  holder.append(card);
  const show = paged(card, TOTALS_PER_PAGE, (/** @type {Element} */ line) => line);
  for (const cell of findAll("td.name", card)) cell.replaceChildren(...breakable(cell.textContent ?? ""));
  let ordered = lines;

  /** Shows the lines that are chosen and found, and says whether any is chosen. */
  const draw = () => {
    const chosen = ordered.filter((line) => isChosen(line.dataset));
    show(chosen.filter((line) => wordsOf(search.value).every((word) => textOf(line).includes(word))));
    return chosen.length > 0;
  };
  search.oninput = draw;
  findAll("thead th", card).forEach((head, column) => {
    head.replaceChildren(html("button", { type: "button" }, ...breakable(head.textContent ?? "")));
    head.onclick = () => {
      const descends = head.ariaSort ? head.ariaSort === "ascending" : head.matches(".number");
      ordered = sortedBy(lines, (line) => keyOfCell(line.cells[column]), descends);
      markSort(head, descends);
      draw();
    };
  });
  return { holder, draw };
}

/** @returns {() => void} Shows the first few tables that have a chosen line. */
function setUpTotals() {
  const tables = findAll("#totals .card").map(setUpTable);
  const note = find("#totals").appendChild(html("p", { class: "quiet note" }, "Pick a problem at the top to see another."));
  return () => {
    const filled = tables.filter(({ draw }) => draw());
    const shown = filled.slice(0, MOST_TABLES).map(({ holder }) => holder);
    for (const { holder } of tables) holder.hidden = !shown.includes(holder);
    for (const part of findAll("#totals .part")) part.hidden = !shown.some((holder) => part.contains(holder));
    note.hidden = filled.length <= MOST_TABLES;
    find("#totals").hidden = !filled.length;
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
  const drawTotals = setUpTotals();
  const drawMatrix = setUpMatrix();
  const drawCases = setUpCases();
  const draw = () => {
    const rows = allRows.filter(isChosen);
    drawTiles(rows);
    drawTotals();
    drawSpread();
    drawRuns();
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
  addEventListener("resize", drawRuns);
  // A browser takes what lies under the sticky bar or names to be in view, and would not scroll to it.
  addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.matches("section :focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  find("nav").hidden = false;
  draw();
}

setUpPage();
