// What the timeline says of one slice.

/** @param {Slices} slices @param {number} slice */
function sliceDetails(slices, slice) {
  const { start, end, bytes, profile } = slices;
  const length = end[slice] - start[slice];
  const { track } = slices.laneOf(slice);
  const facts = [
    ["Took", formatTime(length)],
    ["Began at", formatInstant(start[slice], length / 100)],
  ];
  const line = profile.hostLines[slices.line[slice]];
  if (!line) {
    facts.push(["Note", "The profiler's own work, which the rest of this page leaves out"]);
  } else if (slice < slices.calls) {
    if (line.command) facts.push(["Queues", line.command]);
  } else {
    facts.push(["Waited", `${formatTime(start[slice] - start[slices.call[slice]])} from the start of its call`]);
    const rate = formatRate(bytesPerSecond(bytes[slice], length));
    if (bytes[slice] > 0) facts.push(["Bytes", `${formatBytes(bytes[slice])}, ${rate}`]);
  }
  if (line) facts.push(["Host line", line.label]);
  facts.push([track.name, track.detail]);

  return element("div", "",
    swatch(profile.categories[slices.category[slice]]), element("b", "mono", slices.name(slice)),
    element("dl", "facts", ...facts.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)])));
}

/**
 * The host's stack at its call, innermost first.
 * @param {Slices} slices @param {number} slice
 */
function sliceStack(slices, slice) {
  const frames = slices.profile.hostLines[slices.line[slice]]?.stack ?? [];
  return element("div", "mono muted", ...frames.map((frame) => element("p", "", frame)));
}

/** @param {Child} contents @param {MouseEvent} pointer */
function showTooltip(contents, { clientX, clientY }) {
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(contents);
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const below = clientY + 20;
  tooltip.style.left = `${clamp(clientX + 14, 0, document.documentElement.clientWidth - width - 8)}px`;
  tooltip.style.top = `${below + height < innerHeight ? below : Math.max(0, clientY - height - 14)}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}
