// Draws the report. Names and labels reach the page only as text nodes or on a canvas.
(() => {
  "use strict";
  const data = JSON.parse(document.getElementById("data").textContent);
  const [BLUE, ORANGE, GREY] = ["#0072b2", "#d55e00", "#888"];
  const OKABE_ITO = [BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"];
  /** @type {Array<[HTMLElement, object]>} Drawn once the layout has settled. */
  const pending = [];

  /** @type {(parent: HTMLElement, tag: string, text?: string, className?: string) => HTMLElement} */
  const add = (parent, tag, text = "", className = "") =>
    parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));

  /** @type {(title: string, text?: string, className?: string) => HTMLElement} */
  const section = (title, text = "", className = "grid") => {
    add(document.body, "h2", title);
    if (text) add(document.body, "p", text);
    return add(document.body, "div", "", className);
  };

  /** @type {(parent: HTMLElement, rows: string[][]) => void} */
  const table = (parent, rows) => {
    const element = add(parent, "table");
    for (const [name, value] of rows) {
      const row = add(element, "tr");
      add(row, "th", name);
      add(row, "td", value);
    }
  };

  /** @type {(parent: HTMLElement, rows: string[][]) => void} */
  const headed = (parent, rows) => {
    const element = add(add(parent, "div", "", "wide"), "table");
    rows.forEach((cells, i) => {
      const row = add(element, "tr");
      cells.forEach((cell) => add(row, i ? "td" : "th", cell));
    });
  };

  /** @type {(name: string, more?: object) => object} */
  const axis = (name, more = {}) => ({
    name, nameLocation: "middle", nameGap: 30, scale: true, axisLine: { onZero: false }, ...more,
  });

  /** @type {(parent: HTMLElement, caption: string, options: object) => void} */
  const chart = (parent, caption, options) => {
    const figure = add(parent, "figure");
    add(figure, "figcaption", caption);
    const element = add(figure, "div", "", "chart");
    element.setAttribute("role", "img");
    element.setAttribute("aria-label", caption);
    const grid = { left: 28, right: 16, top: 28, bottom: 24, containLabel: true };
    pending.push([element, { animation: false, color: OKABE_ITO, grid, ...options }]);
  };

  /** @type {(points: number[][], more?: object) => object} */
  const line = (points, more = {}) => ({ type: "line", data: points, showSymbol: false, ...more });

  /** @type {(points: number[][]) => object} */
  const guide = (points) => line(points, { color: GREY, lineStyle: { type: "dashed", width: 1 } });

  /** @type {(rows: number[][]) => number[][]} */
  const cells = (rows) => rows.flatMap((row, i) => row.map((value, j) => [j, i, value]));

  /** @type {(parent: HTMLElement, caption: string, x: string, y: string, series: object) => void} */
  const againstDiagonal = (parent, caption, x, y, series) => chart(parent, caption, {
    xAxis: axis(x, { min: 0, max: 1 }),
    yAxis: axis(y, { min: 0, max: 1 }),
    series: [series, guide([[0, 0], [1, 1]])],
  });

  /** @type {(parent: HTMLElement, name: string, view: {cells: number[][], alignment: number}) => void} */
  const gram = (parent, name, view) => {
    const rows = { type: "category", data: view.cells.map(() => ""), axisTick: { show: false }, nameGap: 4 };
    chart(parent, `${name}\nalignment ${view.alignment.toFixed(2)}`, {
      grid: { left: 20, right: 0, top: 2, bottom: 20 },
      xAxis: axis("rows, by target", rows),
      yAxis: axis("rows, by target", { ...rows, inverse: true }),
      visualMap: { show: false, min: -100, max: 100, inRange: { color: ["#b35806", "#f7f7f7", "#2166ac"] } },
      series: [{ type: "heatmap", data: cells(view.cells), progressive: 0, silent: true }],
    });
  };

  /** @type {(target: {name: string, points: number[][], coverage: number[][]}) => void} */
  const regression = ({ name, points, coverage }) => {
    const grid = section(`Predictions of ${name}`, `The first two plots show ${points.length} rows across the target's range.`);
    const ends = (/** @type {number} */ k) => [Math.min, Math.max].map((end) => end(...points.map((p) => p[k])));
    const dots = { type: "scatter", symbolSize: 5, color: BLUE };
    const bars = points.flatMap(([actual, , lower, upper]) => [[actual, lower], [actual, upper], [actual, null]]);
    chart(grid, "Predicted against actual, with 90% intervals", {
      xAxis: axis("actual"),
      yAxis: axis("predicted", { nameGap: 36 }),
      series: [
        line(bars, { color: BLUE, lineStyle: { width: 1, opacity: 0.25 } }),
        { ...dots, data: points.map((p) => [p[0], p[1]]) },
        guide(ends(0).map((x) => [x, x])),
      ],
    });
    chart(grid, "Residuals", {
      xAxis: axis("predicted"),
      yAxis: axis("actual minus predicted", { nameGap: 36 }),
      series: [{ ...dots, data: points.map((p) => [p[1], p[0] - p[1]]) }, guide(ends(1).map((x) => [x, 0]))],
    });
    againstDiagonal(grid, "Interval coverage", "stated probability", "share of rows inside", line(coverage));
  };

  /** @type {(scores: {classes: string[], confusion: number[][], reliability: number[][]}) => void} */
  const classification = ({ classes, confusion, reliability }) => {
    const grid = section("Classes");
    const axisLabel = { interval: 0, width: 64, overflow: "truncate" };
    const long = classes.length > 4 && classes.some((name) => name.length > 2);
    const nameGap = classes.some((name) => name.length > 2) ? 76 : 26;
    chart(grid, "Confusion matrix, in rows", {
      xAxis: axis("predicted", {
        type: "category", data: classes, nameGap: long ? 76 : 26, axisLabel: { ...axisLabel, rotate: long ? 90 : 0 },
      }),
      yAxis: axis("actual", { type: "category", data: classes, inverse: true, nameGap, axisLabel }),
      visualMap: { show: false, min: 0, max: Math.max(...confusion.flat()), inRange: { color: ["#f7f7f7", "#56b4e9"] } },
      series: [{
        type: "heatmap", data: cells(confusion), label: { show: classes.length <= 12, fontSize: 10, color: "#000" },
      }],
    });
    againstDiagonal(grid, "Reliability; larger dots hold more rows", "stated confidence", "share correct", {
      type: "scatter", data: reliability, symbolSize: (/** @type {number[]} */ bin) => 4 + 4 * Math.log10(bin[2]),
    });
  };

  /** @type {(parent: HTMLElement, curve: {name: string, numbers: boolean, points: Array<[number|string, number, number, number]>}) => void} */
  const driver = (parent, { name, numbers, points }) => {
    const band = { color: BLUE, lineStyle: { width: 1, opacity: 0.35 } };
    const at = (/** @type {number} */ k) => points.map((p) => [p[0], p[k]]);
    const labels = { type: "category", data: points.map((p) => p[0]), axisLabel: { width: 70, overflow: "truncate" } };
    chart(parent, name, {
      xAxis: axis("", numbers ? {} : labels),
      yAxis: axis(""),
      series: numbers
        ? [line(at(2), band), line(at(3), band), line(at(1), { color: BLUE })]
        : [1, 2, 3].map((k) => ({
          type: "scatter", data: at(k), color: BLUE, symbol: k > 1 ? "rect" : "circle", symbolSize: k > 1 ? [14, 1] : 8,
        })),
    });
  };

  /** @type {(forecast: {dated: boolean, text: string, plots: Array<{name: string, past: number[][], ahead: number[][], actual: number[][]}>}) => void} */
  const forecasts = ({ dated, text, plots }) => {
    const grid = section("History and forecast", text, plots.length > 1 ? "grid layers series" : "series");
    for (const { name, past, ahead, actual } of plots) {
      const outline = [...ahead.map((p) => [p[0], p[2]]), ...ahead.map((p) => [p[0], p[3]]).reverse()];
      const band = (/** @type {{dataIndex: number}} */ item, /** @type {{coord: Function}} */ api) => item.dataIndex ? null : {
        type: "polygon", shape: { points: outline.map((p) => api.coord(p)) }, style: { fill: BLUE, stroke: BLUE, opacity: 0.2 },
      };
      chart(grid, name, {
        useUTC: true,
        grid: { left: 8, right: 16, top: 12, bottom: 8, containLabel: true },
        xAxis: axis("", { type: dated ? "time" : "value", min: "dataMin", max: "dataMax", axisLabel: { hideOverlap: true } }),
        yAxis: axis(""),
        series: [
          { type: "custom", data: outline, renderItem: band, silent: true },
          line(past, { color: "#333", lineStyle: { width: 1 }, showSymbol: past.length < 2 }),
          line(ahead.map((p) => [p[0], p[1]]), { color: BLUE, showSymbol: ahead.length < 2 }),
          { type: "scatter", data: actual, color: ORANGE, symbolSize: 4 },
        ],
      });
    }
  };

  /** @type {(plot: {goals: string[][], limits: string[], measured: Array<{values: number[], allowed: boolean, best: boolean}>, suggested: number[][][], best: string[][], next: string[][]}) => void} */
  const tradeOff = ({ goals, limits, measured, suggested, best, next }) => {
    const aims = goals.map(([name, aim]) => `${name} (${{ max: "higher", min: "lower" }[aim] ?? `nearer ${aim}`} is better)`);
    const grid = section("The trade-off",
      `Blue rows are the best so far: no other measured row${limits.length ? ` that keeps ${limits.join(" and ")}` : ""} ` +
      "beats them in every goal. Orange marks are the suggestions, with their 90% intervals.", "grid layers");
    const pairs = goals.length > 1 ? goals.flatMap((_, y) => goals.slice(0, y).map((__, x) => [x, y])) : [[-1, 0]];
    for (const [x, y] of pairs) {
      const dots = (/** @type {string} */ name, /** @type {Function} */ wanted, /** @type {object} */ more) => ({
        type: "scatter", name, ...more,
        data: measured.map((row, i) => wanted(row) && [row.values[x] ?? i + 1, row.values[y]]).filter(Boolean),
      });
      const marks = suggested.map((row, i) => [row[x] ?? Array(3).fill(measured.length + i + 1), row[y]]);
      chart(grid, x < 0 ? goals[y][0] : `${goals[y][0]} against ${goals[x][0]}`, {
        legend: { top: 0 },
        grid: { left: 28, right: 16, top: 48, bottom: 24, containLabel: true },
        xAxis: axis(aims[x] ?? "run"),
        yAxis: axis(aims[y], { nameGap: 40 }),
        series: [
          dots("best so far", (row) => row.best, { color: BLUE, z: 3 }),
          dots("beaten", (row) => row.allowed && !row.best, { color: GREY, symbolSize: 7 }),
          dots("breaks a limit", (row) => !row.allowed, { color: GREY, symbol: "emptyCircle", symbolSize: 7 }),
          line(marks.flatMap(([a, b]) => [[a[1], b[0]], [a[2], b[0]], [a[0], null], [a[0], b[1]], [a[0], b[2]], [a[0], null]]),
            { color: ORANGE, lineStyle: { width: 1, opacity: 0.5 } }),
          { type: "scatter", name: "suggested", symbol: "diamond", symbolSize: 13, color: ORANGE, data: marks.map(([a, b]) => [a[0], b[0]]) },
        ].filter((series) => series.data.length),
      });
    }
    add(document.body, "h3", "The best rows so far");
    headed(document.body, best);
    add(document.body, "h3", "What to measure next");
    headed(document.body, next);
  };

  /** @type {(row: {title: string, text: string, pictures: Array<[string, string, number[][]?]>}) => void} */
  const gallery = ({ title, text, pictures }) => {
    const row = section(title, text, "gallery");
    for (const [src, caption, regions] of pictures) {
      const figure = add(row, "figure", "", regions ? "looked" : "");
      const picture = (/** @type {HTMLElement} */ parent) => Object.assign(add(parent, "img"), { src, alt: caption || title });
      picture(figure);
      if (regions) {
        const frame = add(figure, "div");
        picture(frame);
        const map = add(frame, "div");
        map.style.gridTemplateColumns = `repeat(${regions[0].length}, 1fr)`;
        for (const effect of regions.flat()) {
          add(map, "span").style.background = `rgb(${effect > 0 ? "255 110 0" : "0 114 178"} / ${0.8 * Math.abs(effect)})`;
        }
      }
      add(figure, "figcaption", caption);
    }
  };

  const draw = () => {
    for (const [element, options] of pending) {
      const drawn = echarts.init(element);
      drawn.setOption(options);
      addEventListener("resize", () => drawn.resize());
    }
  };

  document.title = data.title;
  add(document.body, "h1", data.title);
  if (!data.verdict) {
    forecasts(data.forecast);
    draw();
    return;
  }
  add(document.body, "p", data.verdict[0], "verdict");
  data.verdict.slice(1).forEach((line) => add(document.body, "p", line));
  if (data.advice) add(document.body, "p", data.advice, "verdict");
  table(document.body, data.scores);
  if (data.tradeOff) tradeOff(data.tradeOff);
  if (data.forecast) forecasts(data.forecast);
  (data.regression ?? []).forEach(regression);
  if (data.classification) classification(data.classification);
  if (data.thresholds) {
    const grid = section(`Finding ${data.thresholds.name}`,
      "A lower threshold finds more of these rows, and raises more false alarms. " +
      "Set it with --threshold, or have one suggested with --costs.",
      "grid layers series");
    againstDiagonal(grid, "ROC curve", "false alarms", "found", line(data.thresholds.roc));
    headed(grid, data.thresholds.table);
  }
  if (data.drivers?.length) {
    const grid = section(`What drives ${data.driven}`,
      "Each plot sets one column to each value and averages the predictions; the columns that matter most come first. " +
      (data.regression ? "Thin lines bound the model's own doubt at 90%. " : "") + "They show what the model does, and not causes.");
    data.drivers.forEach((curve) => driver(grid, curve));
  }
  for (const { name, rows } of data.pieces ?? []) {
    headed(section(`What matters in ${name}`,
      `How much higher the column puts ${data.driven} in the rows that have each word or fragment, ` +
      "once those above it are allowed for. They show what the model does, and not causes.", ""), rows);
  }
  if (data.worst) headed(section("The rows that it gets most wrong", "", ""), data.worst);
  (data.galleries ?? []).filter((own) => own.pictures.length).forEach(gallery);

  if (data.grams.length) {
    const layers = section("What each layer learned",
      "Each square shows how alike one member finds each pair of rows, beside the deep kernel: the same " +
      "model with its Gram matrices left unlearned. Rows are sorted by target, so a good layer is blue around the " +
      "diagonal. Alignment is 1 if the matrix mirrors the targets.", "grid layers");
    data.grams.forEach((layer, i) => {
      const pair = add(layers, "div", "", "pair");
      gram(pair, `Layer ${i + 1}, learned`, layer.learned);
      gram(pair, "Deep kernel", layer.fixed);
    });
    const legend = add(document.body, "p", "Less alike");
    add(legend, "span", "", "scale");
    legend.append("more alike");
  } else if (!data.forecast) {
    section("What each layer learned", "This model has no Gram layer to show. Train with --model sparse to get some.");
  }

  const training = section("Training", data.summary.join(" "));
  chart(training, data.losses.length > 1 ? "Loss of each member" : "Loss", {
    xAxis: axis("share of the steps", { min: 0, max: 1 }),
    yAxis: axis("loss per row"),
    series: data.losses.map((losses) => line(losses.map((loss, i) => [i / losses.length, loss]))),
  });
  if (data.relevance.length) {
    chart(training, "Relevance of each column", {
      xAxis: axis("share of the sensitivity", { min: 0 }),
      yAxis: {
        type: "category", inverse: true, data: data.relevance.map((entry) => entry[0]),
        axisLabel: { interval: 0, width: 110, overflow: "truncate" },
      },
      series: [{ type: "bar", data: data.relevance.map((entry) => entry[1]) }],
    });
  }
  table(section("Where the model came from", "", ""), data.facts);

  draw();
})();
