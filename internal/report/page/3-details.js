
// What the page says of one machine, app or instance.

/** @param {(i: number) => boolean} keep @returns {number[]} */
const instancesThat = (keep) => [...instances.id.keys()].filter(keep);

/** @param {number} i @returns {HTMLElement} */
function route(i) {
  const hops = instances.route[i].flatMap(([round, m]) => [" → ", link("machine", m), round ? element("span", "soft", ` in round ${round}`) : ""]);
  const stays = instances.pinned?.includes(i) ? ", pinned" : instances.start[i] < 0 ? "" : ", stays";
  return element("span", "", link("machine", instances.start[i]), ...(hops.length ? hops : [stays]));
}

/** @param {string} title @param {number[]} some @returns {HTMLElement[]} */
function routes(title, some) {
  if (!some.length) return [];
  const heads = ["Instance", "App", "Route"].map((head) => element("th", "", head));
  const rows = table(heads, some, (i) =>
    element("tr", "", ...[link("instance", i), link("app", instances.app[i]), route(i)].map((cell) => element("td", "", cell))));
  return [element("h3", "", `${title}: ${number(some.length)}`), rows];
}

/** @param {...[string, Content]} pairs @returns {HTMLElement} */
const facts = (...pairs) => element("dl", "", ...pairs.flatMap(([term, value]) => [element("dt", "", term), element("dd", "", value)]));

/** @param {string} kind @param {string} id @returns {HTMLElement} */
const title = (kind, id) => element("h3", "", `${kind} `, element("bdi", "", id));

/** A list that wraps between resources, and not within one. @param {string[]} texts @returns {HTMLElement} */
const byResource = (texts) => list(texts.map((text) => element("bdi", "resource", text)));

/** @param {number} m @returns {HTMLElement[]} */
function describeMachine(m) {
  const machine = machines[m], { start, end } = instances, [before, after] = machine.costs;
  const first = instancesThat((i) => start[i] === m), last = instancesThat((i) => end[i] === m);
  const parking = instancesThat((i) => start[i] !== m && end[i] !== m && instances.route[i].some(([, to]) => to === m));
  const peaks = machine.peaks?.flatMap((peak, r) => (machine.capacity[r] ? [`${resources[r].name} ${percent(peak)} of ${amount(r, machine.capacity[r])}`] : []));
  /** @type {[string, Content][]} */
  const pairs = [["Cost", `${cost(before)} → ${cost(after)}${peaks ? "" : ": it ends empty"}`]];
  if (machine.price !== undefined) pairs.push(["Price", String(machine.price)]);
  if (machine.status) pairs.push(["Status", machine.status]);
  if (peaks) pairs.push(["Peaks", byResource(peaks)]);
  if (machine.largest) {
    const lead = `Pieces of ${plural(machine.tasks ?? 0, "task")}${machine.largest.length === machine.tasks ? "" : ", the largest being"}: `;
    pairs.push(["Jobs", element("span", "", lead, list(machine.largest.map((t) => link("task", t))))]);
  }
  const keys = [key("online", "instances after"), machine.jobs ? key("batch", "jobs") : "", key("outline", "instances before"), key("target", `the ${percent(targetCPU)} CPU target`)];
  return [
    title("Machine", machine.id), facts(...pairs), machineCurves(machine, first, last), element("p", "soft", ...keys),
    ...routes("Ending here", last), ...routes("Leaving", first.filter((i) => end[i] !== m)), ...routes("Parking here", parking),
  ];
}

/** @param {App} app @returns {[string, Content]} */
const needs = (app) => ["Peak", byResource(app.peaks.flatMap((peak, r) => (peak || r < data.charted ? [`${amount(r, peak)} ${resources[r].name}`] : [])))];

/** @param {number} a @returns {HTMLElement[]} */
function describeApp(a) {
  const all = instancesThat((i) => instances.app[i] === a), moves = (/** @type {number} */ i) => instances.route[i].length > 0;
  return [
    title("App", apps[a].id), facts(["Instances", number(all.length)], needs(apps[a])), appCurves(apps[a]),
    ...routes("Moving", all.filter(moves)), ...routes("Staying", all.filter((i) => !moves(i))),
  ];
}

/** @param {number} i @returns {HTMLElement[]} */
function describeInstance(i) {
  const a = instances.app[i];
  return [title("Instance", instances.id[i]), facts(["App", link("app", a)], ["Route", route(i)], needs(apps[a])), appCurves(apps[a])];
}
