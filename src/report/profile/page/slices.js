// The timeline's contents. A slice is a call or a command; there may be millions, so each is an index into
// typed arrays. A track is a thread or a queue, and has a lane for each of its slices that run at once.

/**
 * @typedef {{first: number, end: number, top: number, height: number, track: Track}} Lane
 *     Its slices are those from `first` to before `end`, in order of time.
 * @typedef {{name: string, detail: string, process: number, top: number, height: number, lanes: Lane[]}} Track
 */

const laneHeight = 22;
const trackPadding = 4;
const leastTrackHeight = 36;

class Slices {
  /** @param {PageData} data */
  constructor({ report: profile, callLanes, commandLanes }) {
    /** @param {PackedLane[]} lanes */
    const numbersIn = (lanes) => lanes.reduce((sum, lane) => sum + lane.slices.length, 0);
    this.profile = profile;
    /** The calls come first. */
    this.calls = numbersIn(callLanes) / 3;
    this.count = this.calls + numbersIn(commandLanes) / 4;
    this.start = new Float64Array(this.count);
    this.end = new Float64Array(this.count);
    /** Its host line, or -1 for the profiler's own work. */
    this.line = new Int32Array(this.count);
    this.category = new Uint8Array(this.count);
    /** A command's call. A call is its own. */
    this.call = new Int32Array(this.count);
    this.bytes = new Float64Array(this.count);
    /** @type {Lane[]} In the order of their slices. */
    this.lanes = [];

    const threads = profile.threads.map(({ process, id, program }) =>
      newTrack(process, id === process ? "Main thread" : `Thread ${id}`, `${program}, process ${process}`));
    const queues = profile.queues.map(({ process, number, device }) => newTrack(process, `Queue ${number}`, device));
    this.lastCall = 0;
    for (const lane of callLanes) this.unpack(lane.slices, threads[lane.track]);
    for (const lane of commandLanes) this.unpack(lane.slices, queues[lane.track]);

    this.tracks = [...threads, ...queues].filter((track) => track.lanes.length > 0);
    this.tracks.sort((a, b) => a.process - b.process);
    this.height = stackTracks(this.tracks);

    const lastEnd = this.lanes.reduce((latest, lane) => Math.max(latest, this.end[lane.end - 1]), 1);
    this.isWhole = this.count === profile.calls + profile.commands;
    this.duration = Math.max(lastEnd, this.isWhole ? profile.time.reduce((sum, time) => sum + time) : 0);
  }

  /** @param {number[]} numbers As PackedLane has them. @param {Track} track */
  unpack(numbers, track) {
    const { categories, hostLines } = this.profile;
    const profiler = categories.indexOf("profiler");
    const first = this.lanes.at(-1)?.end ?? 0;
    let slice = first;
    for (let at = 0, time = 0; at < numbers.length; ++slice) {
      this.start[slice] = time += numbers[at++];
      this.end[slice] = time += numbers[at++];
      const isCall = slice < this.calls;
      const call = (this.call[slice] = isCall ? slice : (this.lastCall += numbers[at++]));
      const index = (this.line[slice] = isCall ? numbers[at++] : this.line[call]);
      if (!isCall) this.bytes[slice] = numbers[at++];
      this.category[slice] = index < 0 ? profiler : hostLines[index].category;
    }
    if (slice === first) return;
    const lane = { first, end: slice, top: 0, height: 0, track };
    this.lanes.push(lane);
    track.lanes.push(lane);
  }

  /** @param {number} slice */
  name(slice) {
    if (this.line[slice] < 0) return "profiler";
    const line = this.profile.hostLines[this.line[slice]];
    return slice < this.calls ? line.function : line.command;
  }

  /** @param {number} slice */
  laneOf(slice) {
    return this.lanes[partitionPoint(0, this.lanes.length, (index) => this.lanes[index].end <= slice)];
  }

  /**
   * The lane's slices that lie between two instants, as first and end.
   * @param {Lane} lane @param {number} from @param {number} to
   */
  between(lane, from, to) {
    const first = partitionPoint(lane.first, lane.end, (slice) => this.end[slice] < from);
    return [first, partitionPoint(first, lane.end, (slice) => this.start[slice] <= to)];
  }

  /**
   * The slice nearest to an instant, or -1.
   * @param {number} y @param {number} time @param {number} reach
   */
  at(y, time, reach) {
    const lane = this.lanes.find(({ top, height }) => y >= top && y < top + height);
    if (!lane) return -1;
    const next = partitionPoint(lane.first, lane.end, (slice) => this.end[slice] < time);
    const before = next > lane.first ? time - this.end[next - 1] : Infinity;
    const after = next < lane.end ? this.start[next] - time : Infinity;
    return Math.min(before, after) > reach ? -1 : before < after ? next - 1 : next;
  }

  /**
   * The commands that a slice's call queued.
   * @param {number} slice
   */
  commandsOf(slice) {
    const commands = [];
    for (let found = this.calls - 1; (found = this.call.indexOf(this.call[slice], found + 1)) >= 0; ) {
      commands.push(found);
    }
    return commands;
  }

  /**
   * The nearest wanted call that starts after an instant, or before it; or -1.
   * @param {number} time @param {1 | -1} direction @param {(call: number) => boolean} isWanted
   */
  nextCall(time, direction, isWanted) {
    let [nearest, least] = [-1, Infinity];
    for (let call = 0; call < this.calls; ++call) {
      const distance = direction * (this.start[call] - time);
      if (distance > 0 && distance < least && isWanted(call)) [nearest, least] = [call, distance];
    }
    return nearest;
  }
}

/** @param {number} process @param {string} name @param {string} detail @returns {Track} */
const newTrack = (process, name, detail) => ({ name, detail, process, top: 0, height: 0, lanes: [] });

/**
 * Places the tracks and their lanes one below another, and gives their height.
 * @param {Track[]} tracks
 */
function stackTracks(tracks) {
  let top = 0;
  for (const track of tracks) {
    const count = track.lanes.length;
    const height = clamp(Math.floor((6 * laneHeight) / count), 3, laneHeight);
    track.top = top;
    track.height = Math.max(leastTrackHeight, count * height + 2 * trackPadding);
    const first = top + Math.floor((track.height - count * height) / 2);
    track.lanes.forEach((lane, depth) => Object.assign(lane, { top: first + depth * height, height }));
    top += track.height;
  }
  return top;
}

/**
 * The first index that fails a test which all before it pass.
 * @param {number} first @param {number} end @param {(index: number) => boolean} passes
 */
function partitionPoint(first, end, passes) {
  while (first < end) {
    const middle = (first + end) >>> 1;
    if (passes(middle)) first = middle + 1;
    else end = middle;
  }
  return first;
}
