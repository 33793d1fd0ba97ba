// The timeline's answers to the wheel, the pointer and the keys.

const leastSpan = 50;

class Timeline {
  /** @param {Slices} slices */
  constructor(slices) {
    this.slices = slices;
    /** @type {View} */
    this.view = { from: 0, to: slices.duration, scroll: 0, hovered: -1, selected: -1, highlighted: null };
    this.tracks = byId("tracks");
    this.canvas = /** @type {HTMLCanvasElement} */ (this.tracks.querySelector("canvas"));
    this.painter = new Painter(this.canvas, slices, this.view);
    this.isPaintDue = false;

    // The canvas is only as tall as what shows, and sticks to the top while an empty box scrolls.
    byId("tracks-extent").style.height = `${axisHeight + slices.height}px`;
    new ResizeObserver(() => this.paint()).observe(this.tracks);
    this.tracks.addEventListener("scroll", () => this.repaint());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.repaint());
    this.listenToWheel();
    this.listenToPointer();
    this.listenToKeys();
  }

  get span() { return this.view.to - this.view.from; }

  paint() {
    const { view, span } = this;
    this.isPaintDue = false;
    view.scroll = this.tracks.scrollTop;
    this.painter.resize(this.tracks.clientWidth, this.tracks.clientHeight);
    this.painter.paint();
    byId("view").textContent = `${formatTime(span)} from ${view.from > 0 ? formatInstant(view.from, span / 100) : 0}`;
  }

  repaint() {
    if (!this.isPaintDue) requestAnimationFrame(() => this.paint());
    this.isPaintDue = true;
  }

  /**
   * Puts an instant at a share of the plot's width.
   * @param {number} time @param {number} share
   */
  show(time, share, span = this.span) {
    span = Math.min(Math.max(span, leastSpan), this.slices.duration);
    this.view.from = clamp(time - share * span, 0, this.slices.duration - span);
    this.view.to = this.view.from + span;
    this.view.hovered = -1;
    hideTooltip();
    this.repaint();
  }

  /** @param {number} factor @param {number} time Stays where it is. */
  zoom(factor, time = this.view.from + this.span / 2) {
    this.show(time, (time - this.view.from) / this.span, this.span / factor);
  }

  /** @param {number} time */
  pan(time) { this.show(this.view.from + time, 0); }

  showAll() { this.show(0, 0, Infinity); }

  /**
   * Zooms to a call and its commands, or to one command.
   * @param {number} slice
   */
  fit(slice) {
    if (slice < 0) return;
    const { start, end, calls } = this.slices;
    const commands = slice < calls ? this.slices.commandsOf(slice) : [];
    const last = commands.reduce((latest, command) => Math.max(latest, end[command]), end[slice]);
    this.show((start[slice] + last) / 2, 0.5, 3 * (last - start[slice]));
    const { top, height } = this.slices.laneOf(slice);
    this.tracks.scrollTop = clamp(this.view.scroll, top + height + axisHeight - this.painter.height, top);
  }

  /** @param {number} slice Or -1. */
  select(slice) {
    this.view.selected = slice;
    const details = slice < 0 ? [] : [sliceDetails(this.slices, slice), sliceStack(this.slices, slice)];
    byId("selection").replaceChildren(...details);
    this.repaint();
  }

  /**
   * Goes to the next or the previous call that is not faded, and round at the ends.
   * @param {1 | -1} direction
   */
  step(direction) {
    const { slices, view } = this;
    /** @param {number} time */
    const nextFrom = (time) => slices.nextCall(time, direction, (call) => !this.painter.isFaded(call));
    const edge = direction > 0 ? view.from - 1 : view.to + 1;
    let call = nextFrom(view.selected < 0 ? edge : slices.start[slices.call[view.selected]]);
    if (call < 0) call = nextFrom(direction > 0 ? -1 : slices.duration + 1);
    this.select(call);
    this.fit(call);
  }

  /**
   * Fades all but the calls from some host lines, and their commands.
   * @type {Links["showCalls"]}
   */
  highlight = (name, hostLines) => {
    const { profile, line, start, end, count } = this.slices;
    const highlighted = (this.view.highlighted = new Uint8Array(profile.hostLines.length));
    for (const index of hostLines) highlighted[index] = 1;
    const calls = hostLines.reduce((sum, index) => sum + profile.hostLines[index].calls, 0);
    byId("highlight-name").replaceChildren(element("b", "", name), `: ${counted(calls, "call")}`);
    byId("highlight").hidden = false;
    this.select(-1);

    let [first, last] = [Infinity, 0];
    for (let slice = 0; slice < count; ++slice) {
      if (!highlighted[line[slice]]) continue;
      first = Math.min(first, start[slice]);
      last = Math.max(last, end[slice]);
    }
    if (first < last) this.show((first + last) / 2, 0.5, 1.2 * (last - first));
    byId("timeline").scrollIntoView({ block: "nearest" });
    this.tracks.focus({ preventScroll: true });
  };

  clear() {
    this.view.highlighted = null;
    byId("highlight").hidden = true;
    byId("advice").querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.select(-1);
  }

  listenToWheel() {
    // A wheel that is scrolling the page goes on doing so when the timeline comes under the pointer.
    let scrolledAt = -Infinity;
    addEventListener("scroll", (event) => {
      scrolledAt = event.timeStamp;
      hideTooltip();
    });
    this.canvas.addEventListener("wheel", (event) => {
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      const [across, down] = [pixels * event.deltaX, pixels * event.deltaY];
      if (event.shiftKey || Math.abs(across) > Math.abs(down)) {
        this.pan((across || down) * this.painter.timePerPixel);
      } else {
        const scrolls = event.offsetX < this.painter.left || event.timeStamp - scrolledAt < 300 ||
          (down > 0 && this.span >= this.slices.duration);
        if (scrolls && !event.ctrlKey) return;
        this.zoom(2 ** (-down / 160), this.painter.timeAt(Math.max(event.offsetX, this.painter.left)));
      }
      event.preventDefault();
    }, { passive: false });
  }

  /** @param {MouseEvent} event */
  sliceUnder({ offsetX: x, offsetY: y }) {
    const { painter } = this;
    if (x < painter.left || y < axisHeight) return -1;
    return this.slices.at(y - axisHeight + this.view.scroll, painter.timeAt(x), 3 * painter.timePerPixel);
  }

  /** @param {MouseEvent} event */
  hover(event) {
    const slice = this.sliceUnder(event);
    if (slice !== this.view.hovered) this.repaint();
    this.view.hovered = slice;
    this.canvas.style.cursor = slice < 0 ? "" : "pointer";
    const y = event.offsetY - axisHeight + this.view.scroll;
    const track = this.slices.tracks.find(({ top, height }) => y >= top && y < top + height);
    if (slice >= 0) showTooltip(sliceDetails(this.slices, slice), event);
    else if (track && event.offsetX < this.painter.left) showTooltip(`${track.name}: ${track.detail}`, event);
    else hideTooltip();
  }

  listenToPointer() {
    const { canvas, view, tracks } = this;
    /** @type {{x: number, y: number, from: number, scroll: number, hasMoved: boolean} | null} */
    let drag = null;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      drag = { x: event.clientX, y: event.clientY, from: view.from, scroll: view.scroll, hasMoved: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!drag) return this.hover(event);
      const [across, down] = [event.clientX - drag.x, event.clientY - drag.y];
      drag.hasMoved ||= Math.hypot(across, down) > 3;
      if (!drag.hasMoved) return;
      canvas.style.cursor = "grabbing";
      tracks.scrollTop = drag.scroll - down;
      this.show(drag.from - across * this.painter.timePerPixel, 0);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (drag && !drag.hasMoved) this.select(this.sliceUnder(event));
    });
    canvas.addEventListener("lostpointercapture", () => {
      drag = null;
      canvas.style.cursor = "";
    });
    canvas.addEventListener("pointerleave", () => this.pan(0));
    canvas.addEventListener("dblclick", (event) => this.fit(this.sliceUnder(event)));
  }

  listenToKeys() {
    /** @type {[keys: string[], action: () => void, buttonId?: string][]} */
    const actions = [
      [["w", "+", "="], () => this.zoom(2), "zoom-in"],
      [["s", "-"], () => this.zoom(0.5), "zoom-out"],
      [["0"], () => this.showAll(), "zoom-all"],
      [["a", "arrowleft"], () => this.pan(-this.span / 5)],
      [["d", "arrowright"], () => this.pan(this.span / 5)],
      [["f"], () => this.fit(this.view.selected)],
      [["n"], () => this.step(1), "highlight-next"],
      [["p"], () => this.step(-1), "highlight-previous"],
      [["escape"], () => this.clear(), "highlight-clear"],
    ];
    for (const [, action, id] of actions) if (id) byId(id).addEventListener("click", action);
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !byId("timeline").matches(":hover, :focus-within")) return;
      const [, action] = actions.find(([keys]) => keys.includes(event.key.toLowerCase())) ?? [];
      if (!action) return;
      event.preventDefault();
      action();
    });
  }
}

/** @param {Slices} slices @returns {Links["showCalls"]} */
function showTimeline(slices) {
  const { calls, commands } = slices.profile;
  const panel = /** @type {HTMLElement} */ (byId("timeline").querySelector(".panel"));
  if (slices.count === 0) {
    panel.replaceWith(emptyPanel("No OpenCL call was seen."));
    return () => {};
  }
  fillSection("timeline", `${counted(calls, "call")} and ${counted(commands, "command")}`);
  if (!slices.isWhole) {
    panel.before(element("p", "warning",
      `The timeline has room for the first ${counted(slices.calls, "call")} and ` +
      `${counted(slices.count - slices.calls, "command")} only. The rest of this page counts all of them, ` +
      "and --trace writes all of them."));
  }
  return new Timeline(slices).highlight;
}
