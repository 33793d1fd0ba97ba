// The command line, the warnings, and where the time went.

/** @type {Record<string, string>} */
const categoryMeanings = {
  kernels: "A device runs a kernel",
  transfers: "A device moves data, and none runs a kernel",
  builds: "The host builds a program, and no device runs anything",
  "set-up": "The host makes or releases contexts, queues, memory or kernels, and no device runs anything",
  waits: "The host queues a command or waits for one, and yet no device runs any",
  idle: "No device runs anything, and the host is outside OpenCL",
};

/** @param {string} word */
const shellQuoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {Profile} profile */
function showSummary(profile) {
  const command = profile.commandLine.map(shellQuoted).join(" ");
  byId("command").textContent = byId("command").title = command;
  document.title = `${command} \u2013 Clarion profile`;

  const failure = profile.status === 0 ? [] : [`the program ended with status ${profile.status}`];
  for (const warning of [...failure, ...profile.warnings]) {
    byId("summary").before(element("p", "warning", `Warning: ${warning}.`));
  }

  const stack = element("div", "stack");
  const legend = element("dl", "legend");
  profile.categories.forEach((category, index) => {
    if (category === "profiler") return;
    const time = profile.time[index];
    const share = formatShare(shareOf(time, profile.duration));
    const entry = element("div", "",
      element("dt", "muted", swatch(category), category),
      element("dd", "", element("b", "", formatTime(time)), " ", element("span", "muted", share)));
    entry.title = categoryMeanings[category];
    legend.append(entry);
    if (time === 0) return;
    const part = stack.appendChild(element("span"));
    part.style.flex = `${time} 0 1px`;
    part.style.background = `var(--${category})`;
    part.title = `${category}: ${share}`;
  });

  const own = profile.time[profile.categories.indexOf("profiler")];
  const remark = `${formatTime(profile.duration)} in all` +
    (own > 0 ? `, without the profiler's own ${formatTime(own)}` : "");
  fillSection("summary", remark, element("div", "panel", stack, legend));
}
