// Draws the part of the timeline that is in view. Slices narrower than a pixel share a bar, whose height is
// the share of that pixel's time that they fill, and whose colour is that of the category with the most.

/**
 * @typedef {object} View
 * @property {number} from @property {number} to The instants at the plot's edges.
 * @property {number} scroll How far down the tracks it begins.
 * @property {number} hovered @property {number} selected Slices, or -1.
 * @property {Uint8Array | null} highlighted For each host line, whether it stands out from the rest.
 */

const axisHeight = 22;
const mostArrows = 40;
const fadedAlpha = 0.22;

class Painter {
  /** @param {HTMLCanvasElement} canvas @param {Slices} slices @param {View} view */
  constructor(canvas, slices, view) {
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.slices = slices;
    this.view = view;
    this.style = getComputedStyle(canvas);
    /** @type {string[]} By category. */
    this.colours = [];
    this.width = 0;
    this.height = 0;
    /** Where the tracks' names end and the plot begins. */
    this.left = 0;
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    const { canvas } = this.context;
    [this.width, this.height, this.left] = [width, height, Math.round(clamp(width / 6, 96, 200))];
    const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    canvas.style.height = `${height}px`;
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  }

  get timePerPixel() { return (this.view.to - this.view.from) / (this.width - this.left); }

  /** @param {number} x */
  timeAt(x) { return this.view.from + (x - this.left) * this.timePerPixel; }

  /**
   * Kept near the plot, since a canvas is inexact far outside.
   * @param {number} time
   */
  xOf(time) { return clamp(this.left + (time - this.view.from) / this.timePerPixel, -50, this.width + 50); }

  /** @param {{top: number}} laneOrTrack */
  yOf({ top }) { return axisHeight + top - this.view.scroll; }

  /** @param {string} name One of theme.css's. */
  theme(name) { return this.style.getPropertyValue(`--${name}`); }

  /** @param {number} slice */
  isFaded(slice) { return this.view.highlighted !== null && !this.view.highlighted[this.slices.line[slice]]; }

  paint() {
    const { context, slices, view } = this;
    /** @param {Lane | Track} each */
    const isInView = (each) => this.yOf(each) + each.height > axisHeight && this.yOf(each) < this.height;
    this.colours = slices.profile.categories.map((name) => this.theme(name));
    context.clearRect(0, 0, this.width, this.height);
    context.font = `11px ${this.theme("sans")}`;
    context.textBaseline = "middle";
    this.paintAxis();
    this.clipped(0, () => slices.tracks.filter(isInView).forEach((track) => this.paintTrack(track)));
    this.clipped(this.left, () => {
      const lanes = slices.lanes.filter(isInView);
      for (const lane of lanes) this.paintLane(lane);
      this.paintFewArrows(lanes);
      for (const slice of new Set([view.selected, view.hovered])) if (slice >= 0) this.paintChosen(slice);
    });
  }

  /** @param {number} left @param {() => void} paint */
  clipped(left, paint) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(left, axisHeight, this.width, this.height);
    this.context.clip();
    paint();
    this.context.restore();
  }

  paintAxis() {
    const { context, view } = this;
    const widest = context.measureText(formatInstant(view.to, 10 * this.timePerPixel)).width;
    const least = Math.max(1, (widest + 24) * this.timePerPixel);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    for (let time = Math.ceil(view.from / step) * step; time <= view.to; time += step) {
      const x = Math.round(this.xOf(time));
      context.fillStyle = this.theme("rule");
      context.fillRect(x, 6, 1, this.height);
      context.fillStyle = this.theme("muted");
      const label = time > 0 ? formatInstant(time, step, view.to) : "0";
      if (x + 5 + context.measureText(label).width < this.width) context.fillText(label, x + 5, axisHeight / 2 + 1);
    }
    context.fillStyle = this.theme("rule");
    context.fillRect(0, axisHeight - 1, this.width, 1);

    // Which part of the run is in view.
    const scale = (this.width - this.left) / this.slices.duration;
    if (view.to - view.from >= this.slices.duration) return;
    context.fillStyle = this.theme("accent");
    context.fillRect(this.left + view.from * scale - 1, 0, (view.to - view.from) * scale + 3, 3);
  }

  /** @param {Track} track */
  paintTrack(track) {
    const y = this.yOf(track);
    this.context.fillStyle = this.theme("rule");
    this.context.fillRect(0, y - 1, this.width, 1);
    this.context.fillStyle = this.theme("text");
    this.paintText(track.name, 12, y + 11, this.left - 18);
    this.context.fillStyle = this.theme("muted");
    this.paintText(track.detail, 12, y + 25, this.left - 18);
  }

  /**
   * Cut short to fit.
   * @param {string} text @param {number} x @param {number} y @param {number} width
   */
  paintText(text, x, y, width) {
    /** @param {string} shown */
    const fits = (shown) => this.context.measureText(shown).width <= width;
    if (!fits(text)) {
      const length = partitionPoint(1, text.length, (each) => fits(`${text.slice(0, each)}\u2026`)) - 1;
      text = length >= 3 ? `${text.slice(0, length)}\u2026` : "";
    }
    this.context.fillText(text, x, y);
  }

  /** @param {Lane} lane */
  paintLane(lane) {
    const { start, end, category, line } = this.slices;
    const { view: { from, to, highlighted }, timePerPixel, colours: { length: categories } } = this;
    // The time in the current column of pixels by category, and then again for what is faded.
    const busy = new Float64Array(2 * categories);
    let column = 0;
    let columnEnd = -Infinity;
    const [first, last] = this.slices.between(lane, from, to);
    for (let slice = first; slice < last; ++slice) {
      const length = end[slice] - start[slice];
      if (length >= 2 * timePerPixel) {
        this.paintColumn(column, lane, busy);
        this.paintSlice(slice, lane);
        continue;
      }
      if (start[slice] >= columnEnd) {
        this.paintColumn(column, lane, busy);
        column = Math.floor((start[slice] - from) / timePerPixel);
        columnEnd = from + (column + 1) * timePerPixel;
      }
      busy[category[slice] + (highlighted && !highlighted[line[slice]] ? categories : 0)] += length;
    }
    this.paintColumn(column, lane, busy);
    this.context.globalAlpha = 1;
  }

  /**
   * Also clears `busy`.
   * @param {number} column @param {Lane} lane @param {Float64Array} busy
   */
  paintColumn(column, lane, busy) {
    const categories = this.colours.length;
    let [sum, most] = [0, 0];
    for (let index = 0; index < busy.length; ++index) {
      sum += busy[index];
      const hidesHighlight = index >= categories && most < categories && busy[most] > 0;
      if (busy[index] > busy[most] && !hidesHighlight) most = index;
    }
    if (sum === 0) return;
    const isHighlighted = this.view.highlighted !== null && most < categories;
    const share = isHighlighted ? 1 : Math.min(1, 0.3 + (0.7 * sum) / this.timePerPixel);
    const height = Math.ceil(share * (lane.height - 1));
    this.context.globalAlpha = most < categories ? 1 : fadedAlpha;
    this.context.fillStyle = this.colours[most % categories];
    this.context.fillRect(this.left + column, this.yOf(lane) + lane.height - 1 - height, isHighlighted ? 2 : 1, height);
    busy.fill(0);
  }

  /**
   * As x, y, width and height.
   * @param {number} slice @param {Lane} lane @returns {[number, number, number, number]}
   */
  boxOf(slice, lane = this.slices.laneOf(slice)) {
    const x = Math.round(this.xOf(this.slices.start[slice]));
    const width = Math.round(this.xOf(this.slices.end[slice])) - x;
    return [x, this.yOf(lane), width > 3 ? width - 1 : Math.max(1, width), lane.height - 1];
  }

  /** @param {number} slice @param {Lane} lane */
  paintSlice(slice, lane) {
    const { context } = this;
    const [x, y, width, height] = this.boxOf(slice, lane);
    const isFaded = this.isFaded(slice);
    context.globalAlpha = isFaded ? fadedAlpha : 1;
    context.fillStyle = this.colours[this.slices.category[slice]];
    context.fillRect(x, y, width, height);
    const textLeft = Math.max(x, this.left) + 4;
    const room = Math.min(x + width, this.width) - textLeft - 3;
    if (room < 24 || height < 12) return;
    context.globalAlpha = 1;
    context.fillStyle = this.theme(isFaded ? "muted" : "on-slice");
    let name = this.slices.name(slice);
    if (slice < this.slices.calls && context.measureText(name).width > room) name = name.replace(/^cl(Enqueue)?/, "");
    this.paintText(name, textLeft, y + height / 2 + 0.5, room);
  }

  /**
   * The arrows to all commands in view, if they are few enough to follow.
   * @param {Lane[]} lanes
   */
  paintFewArrows(lanes) {
    const { slices, view } = this;
    const ranges = lanes.filter((lane) => lane.first >= slices.calls)
      .map((lane) => slices.between(lane, view.from, view.to));
    if (ranges.reduce((sum, [first, end]) => sum + end - first, 0) > mostArrows) return;
    this.context.strokeStyle = this.context.fillStyle = this.theme("muted");
    this.context.globalAlpha = 0.7;
    for (const [first, end] of ranges) {
      for (let command = first; command < end; ++command) {
        if (!this.isFaded(command) && slices.start[slices.call[command]] >= view.from) this.paintArrow(command);
      }
    }
    this.context.globalAlpha = 1;
  }

  /**
   * Outlines a call and its commands.
   * @param {number} slice
   */
  paintChosen(slice) {
    const { context, slices } = this;
    const commands = slice < slices.calls ? slices.commandsOf(slice).slice(0, mostArrows) : [slice];
    context.strokeStyle = context.fillStyle = this.theme("text");
    context.lineWidth = 1.5;
    for (const each of [slices.call[slice], ...commands]) context.strokeRect(...this.boxOf(each));
    for (const command of commands) this.paintArrow(command);
  }

  /**
   * From its call. A process's queues lie below its threads.
   * @param {number} command
   */
  paintArrow(command) {
    const { context } = this;
    const [fromX, callY, , callHeight] = this.boxOf(this.slices.call[command]);
    const [toX, toY] = this.boxOf(command);
    const [fromY, middleY] = [callY + callHeight, (callY + callHeight + toY) / 2];
    context.beginPath();
    context.moveTo(fromX + 0.5, fromY);
    context.bezierCurveTo(fromX + 0.5, middleY, toX + 0.5, middleY - 6, toX + 0.5, toY - 4);
    context.stroke();
    context.beginPath();
    context.moveTo(toX - 2.5, toY - 5);
    context.lineTo(toX + 3.5, toY - 5);
    context.lineTo(toX + 0.5, toY + 1);
    context.fill();
  }
}
