// Histograms and curves. They place the figures that they are given, and work out none.

import { el, svg } from "./dom.js";

/** @typedef {{ name: string, colour: string, points: (Shown | undefined)[] }} Series */

/** A round number that is at least `most`, to end an axis at. @type {(most: number) => number} */
function roundUp(most) {
  if (!(most > 0)) return 1;
  const unit = 10 ** Math.floor(Math.log10(most));
  return unit * ([1, 1.2, 1.6, 2, 3, 4, 6, 8].find((step) => step * unit >= most * 0.999999) ?? 10);
}

/**
 * Lets the pointer and the arrow keys move over a chart's points.
 * @param {HTMLElement} plot
 * @param {number[]} places from 0 to 1 across the plot
 * @param {number} resting
 * @param {(index: number) => void} show
 */
function explore(plot, places, resting, show) {
  let current = resting;
  /** @type {(index: number) => void} */
  const move = (index) => show((current = Math.max(0, Math.min(places.length - 1, index))));
  /** @type {(event: PointerEvent) => void} */
  const follow = (event) => {
    const box = plot.getBoundingClientRect();
    const distances = places.map((place) => Math.abs(place - (event.clientX - box.left) / box.width));
    move(distances.indexOf(Math.min(...distances)));
  };
  plot.addEventListener("pointermove", follow);
  plot.addEventListener("pointerdown", follow);
  plot.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && move(resting));
  plot.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.preventDefault();
    move(current + (event.key === "ArrowLeft" ? -1 : 1));
  });
  move(resting);
}

/** The points whose labels have room: the ends first, then the roundest. @type {(labels: string[], places: number[]) => number[]} */
function labelled(labels, places) {
  const gap = Math.min(0.45, (labels.length > 12 ? 0.08 : 0.025) + 0.026 * Math.max(...labels.map((label) => label.length)));
  /** @type {(index: number) => number} */
  const rank = (index) => {
    const digits = labels[index].replaceAll(",", "");
    const zeros = digits.length - digits.replace(/0+$/, "").length;
    return index === 0 || index === labels.length - 1 ? 99 : 2 * zeros + Number(/50*$/.test(digits));
  };
  /** @type {number[]} */
  const chosen = [];
  for (const index of [...labels.keys()].sort((a, b) => rank(b) - rank(a))) {
    if (chosen.every((other) => Math.abs(places[other] - places[index]) >= gap)) chosen.push(index);
  }
  return chosen;
}

/**
 * The frame of a chart: its scale, and labels under some of its points.
 * @param {{ title: string, most: number, percent: boolean, labels: string[], places: number[] }} chart
 */
function frame({ title, most, percent, labels, places }) {
  const top = roundUp(most);
  /** @type {(share: number) => string} */
  const tick = (share) => {
    const value = Number((top * share * (percent ? 100 : 1)).toPrecision(3));
    const text = value && value < 1e-4 ? value.toExponential() : value.toLocaleString("en", { maximumSignificantDigits: 3, notation: value < 1e5 ? "standard" : "compact" });
    return text + (percent ? "%" : "");
  };
  const plot = el("div", { class: "plot", tabindex: 0, role: "group", "aria-label": `${title}. Use the arrow keys to read it.` });
  const under = el(
    "div",
    { class: "under", "aria-hidden": "true" },
    labelled(labels, places).map((index) => {
      const place = places[index];
      return el("span", { style: `left:${place * 100}%`, class: place > 0.95 ? "end" : place < 0.05 ? "start" : "" }, labels[index]);
    }),
  );
  const readout = el("div", { class: "readout", "aria-live": "polite" });
  const scale = el("div", { class: "scale", "aria-hidden": "true" }, [1, 0.5, 0].map((share) => el("span", {}, tick(share))));
  const figure = el("figure", { class: "chart" }, el("figcaption", {}, title), el("div", { class: "axes" }, scale, plot, under), readout);
  return { top, plot, readout, figure };
}

/** @type {(title: string, bars: Histogram["bars"], phrase: (label: string) => string) => HTMLElement} */
export function histogram(title, bars, phrase) {
  const heights = bars.map(([, chance]) => chance[1]);
  const places = bars.map((_, index) => (index + 0.5) / bars.length);
  const most = Math.max(...heights);
  const { top, plot, readout, figure } = frame({ title, most, percent: true, labels: bars.map(([label]) => label), places });
  const columns = bars.map(([, [text, height]]) =>
    el("span", {}, height > 0 && el("i", { style: `height:${(height / top) * 100}%`, "data-value": bars.length <= 6 && text.length <= 7 && text })),
  );
  plot.classList.add("columns");
  plot.append(...columns);
  explore(plot, places, heights.indexOf(most), (index) => {
    columns.forEach((column, other) => column.classList.toggle("on", other === index));
    readout.replaceChildren(el("span", {}, `${phrase(bars[index][0])}: `, el("b", {}, bars[index][1][0])));
  });
  return figure;
}

/**
 * @param {{ title: string, percent: boolean, axis: Shown[], phrase: (label: string) => string, resting: number, series: Series[] }} chart
 */
export function curves({ title, percent, axis, phrase, resting, series }) {
  const [first, last] = [axis[0][1], axis[axis.length - 1][1]];
  const places = axis.map(([, place]) => (place - first) / (last - first || 1));
  const most = Math.max(...series.map((line) => Math.max(...line.points.map((point) => point?.[1] ?? 0))));
  const { top, plot, readout, figure } = frame({ title, most, percent, labels: axis.map(([label]) => label), places });
  const drawing = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" });
  for (const { colour, points } of series) {
    const corners = places.map((place, index) => `${place * 100},${100 - ((points[index]?.[1] ?? 0) / top) * 100}`).join(" ");
    drawing.append(svg("g", { class: colour }, svg("polygon", { points: `0,100 ${corners} 100,100` }), svg("polyline", { points: corners })));
  }
  const cursor = el("div", { class: "cursor" });
  plot.append(drawing, cursor);
  explore(plot, places, resting, (index) => {
    cursor.style.left = `${places[index] * 100}%`;
    cursor.replaceChildren(...series.map(({ colour, points }) => el("i", { class: colour, style: `bottom:${((points[index]?.[1] ?? 0) / top) * 100}%` })));
    const values = series.map(({ name, colour, points }) =>
      el("span", { class: name && `key ${colour}` }, name && el("bdi", {}, `${name} `), el("b", {}, points[index]?.[0] ?? (percent ? "0%" : "0"))),
    );
    readout.replaceChildren(el("span", {}, `${phrase(axis[index][0])}:`), ...values);
  });
  return figure;
}
