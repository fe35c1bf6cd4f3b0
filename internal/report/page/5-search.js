
// Search, and links. The address holds what is shown, so that Back works and a link can be passed on.

const kinds = /** @type {Kind[]} */ (Object.keys(names));
const describe = { machine: describeMachine, app: describeApp, instance: describeInstance };

/** @param {Kind} kind @param {number} index @returns {HTMLElement} where it is shown */
function show(kind, index) {
  if (kind === "task") {
    showJob(jobs.findIndex((job) => job.includes(index)), index);
    return byId("job");
  }
  byId("detail").replaceChildren(...describe[kind](index));
  return byId("find");
}

/** @param {string} hash */
function follow(hash) {
  const [name, digits] = hash.slice(1).split("-"), kind = kinds.find((k) => k === name);
  if (kind && /^\d+$/.test(digits) && Number(digits) < names[kind].length) show(kind, Number(digits)).scrollIntoView();
}

/** @param {Kind} kind @param {number} index */
function go(kind, index) {
  const hash = `#${kind}-${index}`;
  if (location.hash === hash) follow(hash);
  else location.hash = hash;
}

/** The ids that hold the text, whatever its case: an equal one first, then the shortest. @param {string} text @returns {[Kind, number][]} */
function search(text) {
  const wanted = text.toLowerCase();
  /** @type {[Kind, number][]} */
  const found = [];
  for (const kind of kinds) names[kind].forEach((id, index) => id.toLowerCase().includes(wanted) && found.push([kind, index]));
  /** @param {[Kind, number]} match @returns {number} */
  const rank = ([kind, index]) => (names[kind][index] === text ? 0 : names[kind][index].length);
  return found.sort((a, b) => rank(a) - rank(b));
}

const box = /** @type {HTMLInputElement} */ (byId("search"));

box.oninput = () => {
  const text = box.value.trim(), found = text ? search(text) : [], shown = found.slice(0, 12);
  const matches = shown.flatMap(([kind, index]) => [element("span", "soft", `${kind}\u00a0`), link(kind, index), " "]);
  const rest = found.length > shown.length ? `and ${number(found.length - shown.length)} more` : text && !found.length ? "No id holds this text." : "";
  byId("matches").replaceChildren(...matches, rest);
  byId("detail").replaceChildren();
  if (found.length && found[0][0] !== "task") show(...found[0]);
};

box.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  const best = event.key === "Enter" && box.value.trim() && search(box.value.trim())[0];
  if (best) go(...best);
};

document.querySelectorAll("#heat .map").forEach((map, k) => {
  const rows = data.heatRows[k];
  pickable(map, machines.length, (row) => names.machine[rows[row]], (row) => go("machine", rows[row]));
});

addEventListener("hashchange", () => follow(location.hash));
// A link to the present address changes nothing, and so gives no hashchange.
addEventListener("click", ({ target }) => target instanceof HTMLAnchorElement && target.hash === location.hash && follow(target.hash));
follow(location.hash);
