// The profile as html.cpp writes it. The scripts are joined into one, so they share their top-level names.
// Times are nanoseconds, and an index of -1 means none. profile.hpp and lines.hpp explain the members.

/**
 * @typedef {{function: string, label: string, stack: string[], category: number, command: string,
 *     kernel: number, calls: number, hostTime: number, deviceTime: number, bytes: number}} HostLine
 * @typedef {{kind: string, saving: number, message: string, mend: string, places: number[], kernel: number,
 *     line: number}} Advice
 * @typedef {{file: number, number: number, space: string, access: string, requests: number, sectors: number,
 *     passes: number, ideal: number, activeLanes: number, cost: number, cause: string, mend: string}} Line
 * @typedef {{name: string, firstLine: number, text: number}} SourceFile Its text is an index into `texts`.
 * @typedef {{name: string, device: string, launches: number, deviceTime: number, bytes: number,
 *     globalSize: number[], groupSize: number[], localMemory: number, privateMemory: number, lines: Line[],
 *     files: SourceFile[], whyNotCounted: string}} Kernel
 * @typedef {{commandLine: string[], status: number, categories: string[], time: number[], duration: number,
 *     advice: Advice[], kernels: Kernel[], texts: string[], hostLines: HostLine[], warnings: string[],
 *     threads: {process: number, id: number, program: string}[],
 *     queues: {process: number, number: number, device: string}[], calls: number, commands: number}} Profile
 */

/**
 * The slices of one lane of a thread or queue, as a run of numbers. Each slice starts with the time since the
 * one before it ended, and its length. A call adds its host line. A command adds its call's position among
 * all lanes' calls, less that of the command before it, and its bytes.
 * @typedef {{track: number, slices: number[]}} PackedLane
 * @typedef {{report: Profile, callLanes: PackedLane[], commandLanes: PackedLane[]}} PageData
 */

/**
 * Takes the data out of the document, which frees its text.
 * @returns {PageData}
 */
function takeData() {
  const holder = byId("data");
  holder.remove();
  return JSON.parse(holder.textContent ?? "");
}
