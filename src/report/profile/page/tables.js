// The tables of kernels and of host lines.

/** @param {string} title @param {(kernel: Kernel) => number[]} sizeOf @returns {Column<Kernel>} */
function sizeColumn(title, sizeOf) {
  return {
    title,
    hint: "Of the launches that took the most time",
    key: (kernel) => sizeOf(kernel).reduce((product, length) => product * length, Math.sign(sizeOf(kernel).length)),
    cell: (kernel) => [sizeOf(kernel).map(formatCount).join(" \u00d7 ") || element("span", "muted", "driver's")],
  };
}

/** @param {string} title @param {string} hint @param {(kernel: Kernel) => number} key @returns {Column<Kernel>} */
const memoryColumn = (title, hint, key) => ({ title, hint, key, cell: (kernel) => [`${formatCount(key(kernel))} B`] });

/** @param {Profile} profile @param {Links} links */
function showKernels(profile, links) {
  const { kernels, hostLines } = profile;
  if (kernels.length === 0) {
    fillSection("kernels", "", emptyPanel("No kernel ran."));
    return;
  }
  /** @param {Kernel} kernel */
  const showLaunches = (kernel) =>
    links.showCalls(kernel.name, hostLines.flatMap((line, index) => (kernels[line.kernel] === kernel ? index : [])));
  const time = timeColumn("Time", kernels, (kernel) => kernel.deviceTime);
  /** @type {Column<Kernel>[]} */
  const columns = [
    { title: "Kernel", key: ({ name }) => name, cell: (each) => [button("link", each.name, () => showLaunches(each))] },
    numberColumn("Launches", (kernel) => kernel.launches, formatCount),
    time,
    numberColumn("Mean", (kernel) => shareOf(kernel.deviceTime, kernel.launches), formatTime),
    numberColumn("Bytes a second", (kernel) => bytesPerSecond(kernel.bytes, kernel.deviceTime), formatRate,
      "The sizes of each launch's buffers and images, over its time"),
    sizeColumn("Global size", (kernel) => kernel.globalSize),
    sizeColumn("Group size", (kernel) => kernel.groupSize),
    memoryColumn("Local memory", "For a group", (kernel) => kernel.localMemory),
    memoryColumn("Private memory", "For a work-item", (kernel) => kernel.privateMemory),
  ];
  const hasOneDevice = kernels.every((kernel) => kernel.device === kernels[0].device);
  if (!hasOneDevice) columns.push({ title: "Device", key: ({ device }) => device, cell: ({ device }) => [device] });
  fillSection("kernels", hasOneDevice ? `on ${kernels[0].device}` : "", sortableTable(kernels, columns, time));
}

/** @param {Profile} profile @param {Links} links */
function showHostLines(profile, links) {
  const lines = profile.hostLines;
  if (lines.length === 0) {
    fillSection("host-lines", "", emptyPanel("No OpenCL call was seen."));
    return;
  }
  /** @param {HostLine} line */
  function placeCell(line) {
    const link = button("link", line.label, () => links.showCalls(line.label, [lines.indexOf(line)]));
    link.title = line.stack.join("\n");
    return [link];
  }
  const hostTime = timeColumn("Host time", lines, (line) => line.hostTime);
  /** @type {Column<HostLine>[]} */
  const columns = [
    { title: "Line", key: (line) => line.label, cell: placeCell },
    {
      title: "Call",
      key: (line) => line.function,
      cell: (line) => [swatch(profile.categories[line.category]), element("code", "", line.function)],
    },
    { title: "Command", key: (line) => line.command, cell: (line) => [element("code", "", line.command)] },
    numberColumn("Calls", (line) => line.calls, formatCount),
    hostTime,
    timeColumn("Device time", lines, (line) => line.deviceTime),
    numberColumn("Bytes", (line) => line.bytes, formatBytes),
    numberColumn("Bytes a second", (line) => bytesPerSecond(line.bytes, line.command ? line.deviceTime : line.hostTime),
      formatRate, "By the device's time, or by the call's where that did the copying"),
  ];
  fillSection("host-lines", "", sortableTable(lines, columns, hostTime));
}
