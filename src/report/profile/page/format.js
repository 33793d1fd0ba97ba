// Numbers as text.

const groupedDigits = new Intl.NumberFormat("en");

/**
 * "20,148"
 * @param {number} number
 */
const formatCount = (number) => groupedDigits.format(number);

/**
 * "1 call", "3 calls"
 * @param {number} count @param {string} one @param {string} many
 */
const counted = (count, one, many = `${one}s`) => `${formatCount(count)} ${count === 1 ? one : many}`;

/**
 * Three figures, in the largest unit that leaves one before the point.
 * @param {number} value @param {string[]} units @param {number} factor From one unit to the next.
 */
function inUnits(value, units, factor) {
  let unit = 0;
  for (; value >= factor - 0.5 && unit < units.length - 1; ++unit) value /= factor;
  const decimals = unit === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return `${value.toFixed(decimals)} ${units[unit]}`;
}

const timeUnits = ["ns", "\u00b5s", "ms", "s"];

/** @param {number} time */
const formatTime = (time) => (time === 0 ? "0" : inUnits(time, timeUnits, 1000));

/** @param {number} bytes */
const formatBytes = (bytes) => inUnits(bytes, ["B", "KiB", "MiB", "GiB", "TiB"], 1024);

/** @param {number} bytes @param {number} time */
const bytesPerSecond = (bytes, time) => (time > 0 ? (1e9 * bytes) / time : 0);

/** @param {number} rate */
const formatRate = (rate) => inUnits(rate, ["B/s", "kB/s", "MB/s", "GB/s", "TB/s"], 1000);

/** @param {number} part @param {number} whole */
const shareOf = (part, whole) => (whole > 0 ? part / whole : 0);

/** @param {number} share */
const formatShare = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);

/**
 * An instant, with the digits that tell it from one a step away.
 * @param {number} time @param {number} step @param {number} latest Chooses the unit, so that neighbours share it.
 */
function formatInstant(time, step, latest = time) {
  const unit = clamp(Math.floor(Math.log10(latest) / 3), 0, timeUnits.length - 1);
  const decimals = clamp(3 * unit - Math.floor(Math.log10(step)), 0, 3 * unit);
  return `${(time / 1000 ** unit).toFixed(decimals)} ${timeUnits[unit]}`;
}

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
