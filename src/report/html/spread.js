// How the marks of a class are spread.

const BANDS = 10;
/** Fewer solvers are easier to read from the table. */
const SMALLEST_CLASS = 5;

function drawSpread() {
  const { command = "run" } = data;
  const isClass = command === "grade" || (command === "run" && Map.groupBy(tallies, (tally) => tally.problem).size === 1);
  const own = tallies.filter(({ problem }) => (choices.problem || problem) === problem);
  const mostByProblem = [...Map.groupBy(own, (tally) => tally.problem).values()].map((alike) => Number(greatest(alike, (tally) => Number(tally.outOf)).outOf));
  const most = mostByProblem.reduce((a, b) => a + b, 0);
  const students = [...Map.groupBy(own, (tally) => tally.solver).values()];
  const marks = students
    .filter((parts) => parts.every(({ score }) => score !== null))
    .map((parts) => parts.reduce((sum, { score }) => sum + Number(score), 0))
    .sort((a, b) => a - b);
  find("#spread").hidden = !isClass || marks.length < SMALLEST_CLASS || mostByProblem.includes(0);
  if (find("#spread").hidden) return;

  // Full marks have a band of their own. The margin keeps a sum of thirds in its band.
  const bands = Map.groupBy(marks, (mark) => Math.max(0, Math.min(BANDS, Math.floor((mark / most) * BANDS + 1e-9))));
  const counts = Array.from({ length: BANDS + 1 }, (_, band) => bands.get(band)?.length ?? 0);
  /** @param {number} count @param {number} band */
  const drawBand = (count, band) => {
    const bar = html("span", { class: "bar", style: `height: ${(7 * count) / Math.max(...counts)}rem` });
    const from = points((most * band) / BANDS) + (band < BANDS ? "+" : "");
    return html("li", {}, html("strong", {}, count ? grouped(count) : ""), bar, html("span", { class: "quiet" }, from));
  };
  const median = (marks[(marks.length - 1) >> 1] + marks[marks.length >> 1]) / 2;
  const mean = marks.reduce((a, b) => a + b) / marks.length;
  const unknown = students.length - marks.length;
  find("#spread h2").textContent = `Spread of marks: ${choices.problem || "total"}`;
  find("#spread ol").replaceChildren(...counts.map(drawBand));
  find("#spread figcaption").textContent =
    `${grouped(marks.length)} marks out of ${points(most)}: median ${points(median)}, mean ${points(mean)}.` +
    (unknown ? ` Left out, since the mark is not known: ${grouped(unknown)}.` : "");
}
