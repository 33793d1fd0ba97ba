// The advice. Each piece leads to its line of a kernel if it has one, and otherwise to its calls.

const mostPlacesListed = 3;

/** @param {Profile} profile @param {Advice} advice @param {Links} links */
function adviceItem(profile, advice, links) {
  const share = shareOf(advice.saving, profile.duration);
  const saving = element("div", "saving",
    element("b", "", formatTime(advice.saving)), meter(share), element("span", "muted", formatShare(share)));
  const words = element("div", "",
    element("p", "", element("span", "kind", advice.kind), " ", advice.message, "."),
    element("p", "", element("span", "muted", "Fix: "), advice.mend, "."));
  const places = element("div", "places");
  const item = element("li", "", saving, words, places);

  /** @param {string} text @param {() => void} action */
  const addLink = (text, action) => places.append(button("link", text, () => {
    markCurrent(item);
    action();
  }));
  const kernel = profile.kernels[advice.kernel];
  const line = kernel?.lines[advice.line];
  if (line) addLink(lineLabel(kernel, line), () => links.showSource(kernel, line));

  const labels = [...new Set(advice.places.map((place) => profile.hostLines[place].label))];
  const rest = labels.splice(mostPlacesListed);
  if (rest.length > 0) labels.push(`and ${counted(rest.length, "other line")}`);
  for (const label of labels) addLink(label, () => links.showCalls(advice.kind, advice.places));
  if (!line && kernel?.lines.length > 0) addLink(kernel.name, () => links.showSource(kernel));

  item.addEventListener("click", () => {
    if (getSelection()?.isCollapsed) places.querySelector("button")?.click(); // Not after a drag to copy text.
  });
  return item;
}

/** @param {Profile} profile @param {Links} links */
function showAdvice(profile, links) {
  if (profile.advice.length === 0) {
    fillSection("advice", "", emptyPanel("None: the profiler found no waste that is worth fixing."));
    return;
  }
  const list = element("ol", "panel");
  for (const advice of profile.advice) list.append(adviceItem(profile, advice, links));
  fillSection("advice", "by the time that each fix would save", list);
}
