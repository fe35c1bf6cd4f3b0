// The scripts are joined in the order of their names. This one has the data, and ways to build the page.
// Ids and the names of resources reach the page only as text nodes.
"use strict";

/**
 * The shapes of data.go.
 * @typedef {{name: string, unit?: "MB"}} Resource
 * @typedef {{id: string, status?: string, price?: number, capacity: number[], costs: number[], peaks?: number[], jobs?: string[], tasks?: number, largest?: number[]}} Machine
 * @typedef {{id: string, peaks: number[], curves: string[]}} App
 * @typedef {{id: string[], app: number[], start: number[], end: number[], route: number[][][], pinned?: number[]}} Instances
 * @typedef {{id: string, pieces: number, minutes: number, after?: number[], start: number, end: number, earliest: number, latest: number, due: number, critical: boolean}} Task
 * @typedef {"machine" | "app" | "instance" | "task"} Kind
 * @typedef {Node | string} Content
 */

/** @param {string} id @returns {HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{minutes: number, columns: number, jobSteps: number, targetCPU: number, costDecimals: number, resources: Resource[], charted: number, machines: Machine[], apps: App[], instances: Instances, tasks?: Task[], jobs?: number[][], heatRows: number[][]}} */
const data = JSON.parse(byId("data").textContent ?? "");
const { targetCPU, resources, machines, apps, instances, tasks = [], jobs = [] } = data;

/** @type {Record<Kind, string[]>} */
const names = { machine: machines.map((m) => m.id), app: apps.map((a) => a.id), instance: instances.id, task: tasks.map((t) => t.id) };

/** @param {string} tag @param {string} classes @param {...Content} children @returns {HTMLElement} */
function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = classes;
  node.append(...children);
  return node;
}

/** @param {Kind} kind @param {number} index @returns {Content} */
function link(kind, index) {
  if (index < 0) return "unplaced";
  const node = element("a", "", names[kind][index]);
  node.setAttribute("href", `#${kind}-${index}`);
  return node;
}

/** @param {Content[]} items @returns {HTMLElement} */
const list = (items) => element("span", "", ...items.flatMap((item, k) => (k ? [", ", item] : [item])));

/** @param {string} classes @param {string} text @returns {HTMLElement} */
const key = (classes, text) => element("span", `key ${classes}`, text);

/** @param {string} id @returns {HTMLElement} */
const copyOf = (id) => /** @type {HTMLElement} */ (/** @type {HTMLTemplateElement} */ (byId(id)).content.children[0].cloneNode(true));

/** @param {Element} chart @returns {HTMLElement} */
const areaOf = (chart) => /** @type {HTMLElement} */ (chart.querySelector(".area"));

/**
 * Shows the first rows, and more on request.
 * @template T
 * @param {HTMLElement[]} heads @param {T[]} items @param {(item: T) => HTMLElement} toRow @param {number} first @returns {HTMLElement}
 */
function table(heads, items, toRow, first = 40) {
  const body = element("tbody", ""), more = element("button", "");
  /** @param {number} n */
  const add = (n) => {
    for (const item of items.slice(body.children.length, body.children.length + n)) body.append(toRow(item));
    more.textContent = `Show more: ${number(items.length - body.children.length)} left`;
    if (body.children.length === items.length) more.remove();
  };
  const whole = element("div", "", element("table", "", element("thead", "", element("tr", "", ...heads)), body), more);
  more.onclick = () => add(1000);
  add(first);
  return whole;
}

/** @param {number} n @returns {string} */
const number = (n) => n.toLocaleString("en", { maximumFractionDigits: 3 });
/** @param {number} n @returns {string} */
const cost = (n) => n.toLocaleString("en", { minimumFractionDigits: data.costDecimals, maximumFractionDigits: data.costDecimals });
/** @param {number} n @param {string} noun @returns {string} */
const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
/** @param {number} share @returns {string} */
const percent = (share) => `${Math.round(1000 * share) / 10}%`;
/** @param {number} minute @returns {string} */
const clock = (minute) => `${Math.floor(minute / 60)}:${String(minute % 60).padStart(2, "0")}`;

/** An amount of a resource. Sizes read as in model.Unit.Format. @param {number} r @param {number} units @returns {string} */
function amount(r, units) {
  if (!resources[r].unit || !units) return number(units);
  const bytes = Math.round(1e6 * units), suffixes = [" bytes", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
  const power = suffixes.filter((_, k) => bytes >= 1024 ** k).length - 1;
  return (bytes / 1024 ** power).toLocaleString("en", { maximumSignificantDigits: 6, roundingMode: "halfEven", useGrouping: false }) + suffixes[power];
}

/**
 * Lets the reader point at the rows of a map, and pick one.
 * @param {Element} chart @param {number} rows @param {(row: number) => string | undefined} name @param {(row: number) => void} pick
 */
function pickable(chart, rows, name, pick) {
  const area = areaOf(chart), tip = byId("tip");
  /** @param {MouseEvent} event @returns {number} */
  const rowAt = (event) => {
    const box = area.getBoundingClientRect();
    return Math.max(0, Math.min(rows - 1, Math.floor((rows * (event.clientY - box.top)) / box.height)));
  };
  area.onmousemove = (event) => {
    const text = name(rowAt(event));
    tip.hidden = !area.classList.toggle("pickable", text !== undefined);
    tip.textContent = text ?? "";
    tip.style.left = `${Math.min(event.clientX + 14, innerWidth - 320)}px`;
    tip.style.top = `${event.clientY + 14}px`;
  };
  area.onmouseleave = () => (tip.hidden = true);
  area.onclick = (event) => {
    tip.hidden = true;
    if (name(rowAt(event)) !== undefined) pick(rowAt(event));
  };
}
