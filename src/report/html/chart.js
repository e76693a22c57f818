// The chart of time per case.

const NARROWEST_BAR = 8;
/** With more failing bars than this, their crosses would run together. */
const MOST_CROSSES = 30;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS(find("#chart").namespaceURI, tag), attributes, children);
}

/**
 * A bar for several cases shows one of them: the slowest that fails, or else the slowest.
 * A real failure goes before an expected one.
 * @param {Row[]} members
 */
function barOf(members) {
  const failures = members.filter((row) => row.fails);
  const real = failures.filter((row) => row.tone === "failed");
  const shown = greatest([real, failures].find((rows) => rows.length) ?? members, (row) => Number(row.time));
  return {
    ms: Math.max(Number(shown.time), 0.001),
    limit: shown.limit,
    tone: shown.fails ? shown.tone : "",
    title: `${shown.name}: ${shown.verdict}, ${duration(shown.time, shown.limit)}`,
    share: failures.length / members.length,
    shareTitle: `${grouped(failures.length)} of these ${grouped(members.length)} fail`,
  };
}

/** @param {Row[]} timed Rows that have a time. */
function drawBars(timed) {
  const chart = find("#chart");
  const { width, height } = chart.getBoundingClientRect();
  const left = 56;
  const top = 16;
  const perBar = Math.ceil(timed.length / Math.max(1, Math.floor((width - left) / NARROWEST_BAR)));
  const bars = Array.from({ length: Math.ceil(timed.length / perBar) }, (_, index) =>
    barOf(timed.slice(index * perBar, (index + 1) * perBar)),
  );
  const failing = bars.filter((bar) => bar.tone).length;
  const strip = perBar > 1 && failing ? 36 : 0;
  const bottom = height - 6 - (strip && strip + 10);

  // Times span many powers of ten, so the scale is logarithmic.
  const values = bars.flatMap(({ ms, limit }) => [ms, limit || ms]);
  const low = Math.ceil(Math.log10(Math.min(...values)) - 1.2);
  const high = Math.max(Math.log10(Math.max(...values)) + 0.1, low + 1);
  /** @param {number} ms */
  const y = (ms) => bottom - ((Math.log10(ms) - low) / (high - low)) * (bottom - top);
  const step = (width - left) / bars.length;
  const barWidth = Math.min(step * 0.7, 40);
  /** @param {number} at @param {string} label */
  const gridLine = (at, label) => [
    svg("line", { class: "grid", x1: left, x2: width, y1: at, y2: at }),
    svg("text", { x: left - 6, y: at + 4, "text-anchor": "end" }, label),
  ];

  chart.replaceChildren(...(strip ? [...gridLine(height - 6 - strip, "all fail"), ...gridLine(height - 6, "none")] : []));
  for (let power = low; power <= high; power++) {
    chart.append(...gridLine(y(10 ** power), power >= 3 ? `${10 ** (power - 3)} s` : `${Number(`1e${power}`)} ms`));
  }
  let limitLine = "";
  bars.forEach(({ ms, limit, tone, title, share, shareTitle }, index) => {
    const start = left + index * step;
    const middle = start + step / 2;
    const column = { x: middle - barWidth / 2, width: barWidth };
    const bar = { class: `bar ${tone}`, ...column, y: y(ms), height: bottom - y(ms), rx: 1.5 };
    chart.append(svg("rect", bar, svg("title", {}, title)));
    if (tone && strip) {
      const part = Math.max(2, share * strip);
      chart.append(svg("rect", { class: `share ${tone}`, ...column, y: height - 6 - part, height: part }, svg("title", {}, shareTitle)));
    }
    if (tone && failing <= MOST_CROSSES) {
      chart.append(svg("text", { class: tone, x: middle, y: y(ms) - 3, "text-anchor": "middle" }, tone === "failed" ? "×" : "="));
    }
    if (limit) limitLine += `${bars[index - 1]?.limit === limit ? "" : `M${start} ${y(limit)}`}H${start + step}`;
  });
  chart.append(svg("path", { class: "limit", d: limitLine }));
  const limited = bars.findIndex(({ limit }) => limit);
  if (limited >= 0) {
    const limit = Number(bars[limited].limit);
    chart.append(svg("text", { class: "limit", x: left + limited * step + 4, y: y(limit) - 5 }, `limit ${duration(limit)}`));
  }
  find("#chart-caption").textContent = [
    `${timed[0].cpu === null ? "Elapsed" : "CPU"} time in case order, on a logarithmic scale.`,
    perBar > 1 ? `Each bar is the slowest of ${grouped(perBar)}${failing ? ", or their slowest failure" : ""}.` : "",
    bars.some(({ tone }) => tone === "failed") ? "Red marks a failure." : "",
    bars.some(({ tone }) => tone === "expected") ? "Violet marks a failure that is expected or allowed." : "",
    strip ? "The strip below shows how many of each bar's cases fail." : "",
    limited >= 0 ? "The dashed line is the time limit." : "",
  ].join(" ");
}

/** Of several solvers on the same cases, the slowest is the one most worth a look. @param {Row[]} rows */
function drawChart(rows) {
  let timed = rows.filter((row) => row.time !== null);
  find("#times").hidden = !timed.length;
  if (!timed.length) return;
  const hasOnePerCase = new Set(timed.map((row) => row.name)).size === timed.length;
  if (!hasOnePerCase) {
    const { tally } = greatest(timed, (row) => Number(row.time));
    timed = timed.filter((row) => row.tally === tally);
  }
  const [{ problem, solver }] = timed;
  const names = [
    timed.every((row) => row.problem === problem) ? problem : "all problems",
    timed.every((row) => row.solver === solver) && solver !== "builtin" ? ` · ${solver}` : "",
    hasOnePerCase ? "" : " (the slowest)",
  ];
  find("#times h2").replaceChildren(...breakable(`Time per case: ${names.join("")}`));
  window.onresize = () => drawBars(timed);
  drawBars(timed);
}
