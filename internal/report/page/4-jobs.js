
// The selected job: its tasks, critical path and slack.

/** The most by which any schedule could delay a task. @param {Task} task @returns {number} */
const float = (task) => task.latest - task.earliest - task.minutes;

/** The minutes of a job's longest chain. @param {number} j @returns {number} */
const criticalPath = (j) => data.minutes - jobs[j].reduce((least, t) => Math.min(least, float(tasks[t])), Infinity);

/** @param {number} j @returns {string} */
function describeJob(j) {
  const placed = jobs[j].map((t) => tasks[t]).filter((task) => task.end > 0);
  const start = placed.reduce((first, task) => Math.min(first, task.start), Infinity), end = placed.reduce((last, task) => Math.max(last, task.end), 0);
  const planned = placed.length ? `In this plan it runs ${clock(start)}–${clock(end)}, with ${plural(data.minutes - end, "minute")} of slack before the day ends.` : "It never runs.";
  return `${planned} Its critical path, the longest chain of tasks, could be done in ${plural(criticalPath(j), "minute")}.`;
}

/** @param {number} j @returns {string} */
const jobName = (j) => tasks[jobs[j][0]].id + (jobs[j].length > 1 ? ` and ${plural(jobs[j].length - 1, "more task")}` : "");

/** @param {string} classes @param {number} from @param {number} to @returns {HTMLElement} */
function bar(classes, from, to) {
  const node = element("div", classes);
  node.style.left = `${(100 * from) / data.minutes}%`;
  node.style.width = `${(100 * Math.max(0, to - from)) / data.minutes}%`;
  return node;
}

/** @param {Task} task @param {HTMLElement} axis the ruler's area, to line up with @returns {HTMLElement} */
function taskRow(task, axis) {
  const colour = task.critical ? "critical" : "batch", runs = task.end > 0, lane = element("div", "lane"), after = task.after ?? [];
  lane.style.margin = `0 ${axis.style.right} 0 ${axis.style.left}`;
  if (runs) lane.append(bar(`${colour} spread`, task.start, task.end), bar(colour, task.start, task.start + task.minutes), bar("slack", task.end, task.due));
  const waits = [list(after.slice(0, 3).map((t) => element("bdi", "", tasks[t].id))), after.length > 3 ? ` and ${number(after.length - 3)} more` : ""];
  const figures = [`${number(task.pieces)} × ${task.minutes}`, runs ? `${clock(task.start)}–${clock(task.end)}` : "never", runs ? number(task.due - task.end) : "", number(float(task))];
  return element("tr", "", element("td", "", element("bdi", "", task.id, task.critical ? "\u00a0◆" : "")), element("td", "soft", ...waits),
    ...figures.map((figure) => element("td", "n", figure)), element("td", "", lane));
}

/** @param {number} j @param {number} chosen a task to mark */
function showJob(j, chosen = -1) {
  const ruler = copyOf("ruler"), order = [...jobs[j]].sort((a, b) => tasks[a].start - tasks[b].start);
  const heads = [
    element("th", "", "Task"), element("th", "", "Waits for"),
    ...["Pieces × min", "Runs", "Slack", "At most"].map((head) => element("th", "n", head)), element("th", "", ruler),
  ];
  const rows = table(heads, order, (t) => {
    const row = taskRow(tasks[t], areaOf(ruler));
    row.classList.toggle("selected", t === chosen);
    return row;
  }, Math.max(100, order.indexOf(chosen) + 1));
  byId("job").replaceChildren(
    title("Job of", jobName(j)),
    element("p", "", describeJob(j)),
    rows,
    element("p", "soft", key("critical", "◆ on the critical path"), key("batch", "other tasks"), key("slack", "slack"), element("br", ""),
      "A solid bar is a task's first piece, and the pale one reaches to the end of its last. Slack is the minutes from there until a successor starts or the day ends. " +
      "“At most” is the slack that it would have if all before it ran first, and all after it last."),
  );
  /** @type {HTMLSelectElement} */ (byId("job-picker")).value = String(j);
  const marker = element("div", "marker");
  marker.style.top = `${(100 * j) / jobs.length}%`;
  marker.style.height = `${100 / jobs.length}%`;
  areaOf(byId("timeline")).replaceChildren(marker);
}

if (jobs.length) {
  const picker = /** @type {HTMLSelectElement} */ (byId("job-picker")), paths = jobs.map((_, j) => criticalPath(j));
  const longestFirst = [...jobs.keys()].sort((a, b) => paths[b] - paths[a]), options = document.createDocumentFragment();
  for (const j of longestFirst) options.append(new Option(`${jobName(j)}: a critical path of ${number(paths[j])} min`, String(j)));
  picker.append(options);
  picker.onchange = () => showJob(Number(picker.value));
  pickable(byId("timeline"), jobs.length, jobName, showJob);
  showJob(longestFirst[0]);
}
