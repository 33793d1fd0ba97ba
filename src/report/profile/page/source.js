// Each kernel's source, coloured by cost, with its counts beside it. The rest of its program is folded.

const linesOfContext = 4;
const kernelsOpenAtFirst = 3;

/** Titles, and what they mean. */
const countColumns = [
  ["Access", ""],
  ["Requests", "A request is one warp's execution of one access"],
  ["Sectors", "The 32-byte blocks that the requests touch; in local memory, their passes over the banks"],
  ["Ideal", "The least that the same bytes could take"],
  ["Ratio", "Sectors or passes, over the ideal"],
  ["Lanes", "The work-items that are active in a request, on average"],
  ["Cost", "Its share of the kernel's excess"],
];

/** @param {SourceFile} file */
const shortName = (file) => file.name.slice(file.name.lastIndexOf("/") + 1);

/**
 * "filter.cl:23"
 * @param {Kernel} kernel @param {Line} line
 */
function lineLabel(kernel, line) {
  const file = kernel.files[line.file];
  const number = line.number + file.firstLine - 1;
  return file.name ? `${shortName(file)}:${number}` : `${kernel.name}, line ${number}`;
}

/** @param {Kernel} kernel */
const hasExcess = (kernel) => kernel.lines.some((line) => line.cause);

/** @param {Line} access */
function countCells(access) {
  const taken = access.space === "local" ? access.passes : access.sectors;
  const ratio = shareOf(taken, access.ideal);
  return [
    element("td", "muted", `${access.space} ${access.access}`),
    element("td", "number", formatCount(access.requests)),
    element("td", "number", formatCount(taken)),
    element("td", "number", formatCount(access.ideal)),
    element("td", access.cause && ratio >= 1.05 ? "number excess" : "number", `${ratio.toFixed(1)}\u00d7`),
    element("td", "number", access.activeLanes.toFixed(1)),
    element("td", "number", access.cost > 0 ? formatShare(access.cost) : ""),
  ];
}

/**
 * A row for each kind of access on the line, and one for each cause.
 * @param {number} number As it is shown. @param {string} text @param {Line[]} accesses
 */
function sourceLine(number, text, accesses) {
  const rows = accesses.map((access) => element("tr", "", ...countCells(access)));
  const cells = [element("td", "line", String(number)), element("td", "code", text)];
  if (rows.length === 0) {
    rows.push(element("tr"));
    cells[1].colSpan += countColumns.length;
  }
  for (const cell of cells) cell.rowSpan = rows.length;
  rows[0].prepend(...cells);

  for (const { space, access, cause, mend } of accesses.filter((each) => each.cause)) {
    const note = element("p", "note", element("b", "", `${space} ${access}:`), ` ${cause}.`, mend && ` Fix: ${mend}.`);
    const cell = element("td", "", note);
    cell.colSpan = countColumns.length + 1;
    rows.push(element("tr", "", element("td"), cell));
  }
  const cost = accesses.reduce((sum, access) => sum + access.cost, 0);
  const group = element("tbody", cost > 0 ? "costly" : "", ...rows);
  group.style.setProperty("--cost", String(Math.sqrt(cost))); // The root keeps small costs visible.
  return group;
}

/** @param {number} count @param {() => HTMLElement[]} unfolded */
function fold(count, unfolded) {
  const cell = element("td", "fold", button("", `\u22ef ${counted(count, "line")}`, () => {
    for (const line of unfolded()) group.before(line);
    group.remove();
  }));
  cell.colSpan = countColumns.length + 2;
  const group = element("tbody", "", element("tr", "", cell));
  return group;
}

/**
 * The first line and the end of a function, as far as its name and its braces tell.
 * @param {string[]} texts @param {string} name
 */
function extentOf(texts, name) {
  const first = texts.findIndex((text) => /(?:\bvoid\s+|^\s*)(\w+)\s*\(/.exec(text)?.[1] === name);
  for (let line = first, depth = 0; line >= 0 && line < texts.length; ++line) {
    for (const [brace] of texts[line].matchAll(/[{}]/g)) {
      depth += brace === "{" ? 1 : -1;
      if (depth === 0) return [first, line + 1];
    }
  }
  return [0, 0];
}

/**
 * Which lines to show: the kernel's, and those near an access elsewhere.
 * @param {string[]} texts @param {string} name @param {Line[]} accesses
 */
function unfoldedLines(texts, name, accesses) {
  const [first, end] = extentOf(texts, name);
  const isShown = texts.map(() => false).fill(true, first, end);
  for (const { number } of accesses.filter((access) => access.number <= first || access.number > end)) {
    isShown.fill(true, Math.max(0, number - 1 - linesOfContext), number + linesOfContext);
  }
  return isShown;
}

/**
 * @param {Profile} profile @param {Kernel} kernel @param {number} fileIndex
 * @param {Map<Line, HTMLElement>} shownAs Learns where each access is.
 */
function listing(profile, kernel, fileIndex, shownAs) {
  const file = kernel.files[fileIndex];
  const accesses = kernel.lines.filter((line) => line.file === fileIndex);
  const texts = profile.texts[file.text].trimEnd().split("\n");
  while (texts.length < accesses[accesses.length - 1].number) texts.push(""); // Its counts still show.

  const headings = countColumns.map(([title, hint], index) => {
    const heading = element("th", index > 0 ? "number" : "", title);
    if (title === "Sectors" && accesses.some((access) => access.space === "local")) heading.append(", passes");
    heading.title = hint;
    return heading;
  });
  const name = element("th", "mono", shortName(file) || "Source");
  name.colSpan = 2;
  name.title = file.name;
  const table = element("table", "listing", element("thead", "", element("tr", "", name, ...headings)));

  /** @param {number} first @param {number} end */
  const linesBetween = (first, end) => texts.slice(first, end).map((text, offset) => {
    const here = accesses.filter((access) => access.number === first + offset + 1);
    const group = sourceLine(file.firstLine + first + offset, text, here);
    for (const access of here) shownAs.set(access, group);
    return group;
  });
  const isShown = unfoldedLines(texts, kernel.name, accesses);
  for (let next = 0; next < texts.length; ) {
    const first = next;
    while (isShown[next] === isShown[first]) ++next;
    const end = next;
    if (isShown[first] || end - first === 1) linesBetween(first, end).forEach((line) => table.append(line));
    else table.append(fold(end - first, () => linesBetween(first, end)));
  }
  return element("div", "scrolls", table);
}

/**
 * A panel that is filled when it is first opened.
 * @param {Profile} profile @param {Kernel} kernel
 */
function kernelPanel(profile, kernel) {
  const devices = new Set(profile.kernels.map(({ device }) => device));
  let facts = `${formatTime(kernel.deviceTime)} in ${counted(kernel.launches, "launch", "launches")}`;
  if (devices.size > 1) facts += ` on ${kernel.device}`;
  if (kernel.whyNotCounted) facts += kernel.lines.length > 0 ? ", counted in part" : ", not counted";
  else if (!hasExcess(kernel)) facts += ", no excess";
  const panel = element("details", "panel",
    element("summary", "", element("b", "mono", kernel.name), " ", element("span", "muted", facts)));
  /** @type {Map<Line, HTMLElement>} */
  const shownAs = new Map();

  function open() {
    panel.open = true;
    if (panel.childElementCount > 1) return;
    if (kernel.whyNotCounted) panel.append(element("p", "empty", `Not counted: ${kernel.whyNotCounted}.`));
    for (const file of new Set(kernel.lines.map((line) => line.file))) {
      panel.append(listing(profile, kernel, file, shownAs));
    }
  }
  panel.addEventListener("toggle", () => panel.open && open());
  return { panel, open, shownAs };
}

/** @param {Profile} profile @returns {Links["showSource"]} */
function showSource(profile) {
  const kernels = profile.kernels.filter((kernel) => kernel.lines.length > 0 || kernel.whyNotCounted);
  kernels.sort((a, b) => b.deviceTime - a.deviceTime);
  const panels = kernels.map((kernel) => kernelPanel(profile, kernel));
  if (kernels.length === 0) {
    fillSection("source", "", emptyPanel("No line was counted. With --lines, each kernel's source is shown here."));
  } else {
    fillSection("source", "each line's accesses as a GPU would serve them, coloured by their share of the excess");
  }
  for (const { panel } of panels) byId("source").append(panel);
  const notable = kernels.filter((kernel) => kernel.whyNotCounted || hasExcess(kernel));
  for (const kernel of notable.slice(0, kernelsOpenAtFirst)) panels[kernels.indexOf(kernel)].open();

  return (kernel, line) => {
    const { panel, open, shownAs } = panels[kernels.indexOf(kernel)];
    open();
    const target = (line && shownAs.get(line)) ?? panel;
    markCurrent(target);
    target.scrollIntoView({ block: line ? "center" : "start" });
  };
}
