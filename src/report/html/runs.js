// The chart of a heuristic contest's last runs.

/** Below this width for each run, there is no room for its label. */
const NARROWEST_LABEL = 60;

/** A point for each solver in each run, and a line through each solver's points. */
function drawRuns() {
  const runs = data.runs ?? [];
  find("#runs").hidden = !runs.length;
  if (!runs.length) return;
  const chart = find("#runs svg");
  const { width, height } = chart.getBoundingClientRect();
  const [left, top, bottom] = [56, 20, height - 36];
  const numbers = [...new Set(runs.map(({ run }) => run))];
  const step = (width - left) / numbers.length;
  // Good runs differ by fractions of a percent, so the scale starts near the worst.
  const span = Math.min(100, Math.max(0.1, 1.2 * (100 - Math.min(...runs.map((run) => run.relative_score)))));
  /** @param {number} number */
  const x = (number) => left + (numbers.indexOf(number) + 0.5) * step;
  /** @param {number} percent */
  const y = (percent) => top + ((100 - percent) / span) * (bottom - top);

  chart.replaceChildren();
  for (const percent of [100, 100 - span / 2, 100 - span]) {
    chart.append(
      svg("line", { class: "grid", x1: left, x2: width, y1: y(percent), y2: y(percent) }),
      svg("text", { x: left - 6, y: y(percent) + 4, "text-anchor": "end" }, `${points(percent)}%`),
    );
  }
  for (const number of numbers) {
    const room = step < NARROWEST_LABEL ? 0 : Math.floor(step / 8);
    const label = [...(runs.find(({ run }) => run === number)?.label ?? "")];
    const shown = label.length > room && room ? `${label.slice(0, room - 1).join("")}…` : label.slice(0, room).join("");
    chart.append(...[String(number), shown].map((text, line) => svg("text", { x: x(number), y: bottom + 18 + 14 * line, "text-anchor": "middle" }, text)));
  }
  for (const solver of new Set(runs.map((run) => run.solver))) {
    const own = runs.filter((run) => run.solver === solver);
    chart.append(svg("polyline", { points: own.map((run) => `${x(run.run)},${y(run.relative_score)}`).join(" ") }));
  }
  for (const { run, label, solver, rejected, score, relative_score: percent } of runs) {
    const facts = [`Run ${run}`, label, solver, score === null ? "no total" : points(score), `${points(percent)}%`, rejected ? `${rejected} rejected` : ""];
    const title = svg("title", {}, facts.filter(Boolean).join(" · "));
    chart.append(svg("circle", { class: rejected ? "failed" : "", cx: x(run), cy: y(percent), r: 5 }, title));
  }
}
