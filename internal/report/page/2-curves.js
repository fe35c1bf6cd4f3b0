
// The curves of one machine or app, drawn into a copy of the empty chart.

/** The resources that have a chart: CPU, and memory if it is used. */
const charted = ["CPU", "Memory"].slice(0, data.charted);

/** @param {string} bytes @param {number} unit @returns {number[]} */
function decode(bytes, unit) {
  const curve = atob(bytes);
  return Array.from({ length: data.columns }, (_, k) => unit * curve.charCodeAt(k % curve.length));
}

/** @param {number[]} a @param {number[]} b @returns {number[]} */
const plus = (a, b) => a.map((value, k) => value + b[k]);

/** @param {number} value @returns {number[]} */
const flat = (value) => Array(data.columns).fill(value);

/** What some instances use of a resource. @param {number[]} some @param {number} resource @returns {number[]} */
function load(some, resource) {
  return some.map((i) => apps[instances.app[i]]).reduce((sum, app) => plus(sum, decode(app.curves[resource], app.peaks[resource] / 255)), flat(0));
}

/**
 * @param {string} caption @param {number} top the value at the upper edge
 * @param {[string, number[]][]} layers a class and a curve each, from back to front @returns {HTMLElement}
 */
function curves(caption, top, layers) {
  const space = "http://www.w3.org/2000/svg", chart = copyOf("frame"), svg = document.createElementNS(space, "svg");
  svg.setAttribute("viewBox", `0 0 ${data.columns} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  for (const [name, curve] of layers) {
    const path = document.createElementNS(space, "path");
    const heights = curve.map((value) => (1 - value / (top || 1)).toFixed(4)), steps = heights.map((y) => `V${y}h1`).join("");
    path.setAttribute("class", name);
    path.setAttribute("d", name === "online" || name === "batch" ? `M0 1${steps}V1Z` : `M0 ${heights[0]}${steps}`);
    svg.append(path);
  }
  areaOf(chart).append(svg);
  return element("figure", "", element("figcaption", "", caption), chart);
}

/** @param {Machine} machine @param {number[]} before @param {number[]} after the instances that it holds @returns {HTMLElement} */
function machineCurves(machine, before, after) {
  const figures = charted.map((name, r) => {
    const capacity = machine.capacity[r], online = load(after, r);
    /** @type {[string, number[]][]} */
    const layers = [["online", online]];
    if (machine.jobs) layers.unshift(["batch", plus(online, decode(machine.jobs[r], capacity / data.jobSteps))]);
    if (r === 0) layers.push(["target", flat(capacity * targetCPU)]);
    if (before.length) layers.push(["before", load(before, r)]);
    return curves(`${name}, as a share of its ${amount(r, capacity)}`, capacity, layers);
  });
  return element("div", "pair", ...figures);
}

/** @param {App} app @returns {HTMLElement} */
function appCurves(app) {
  const figures = charted.map((name, r) => {
    const peak = app.peaks[r];
    return curves(`${name} of one instance, as a share of its peak of ${amount(r, peak)}`, peak, [["online", decode(app.curves[r], peak / 255)]]);
  });
  return element("div", "pair", ...figures);
}
