// Building elements. A string only ever becomes a text node; the page's security policy forbids parsing one.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {Child[]} children
 */
function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} className @param {string} text @param {() => void} action */
function button(className, text, action) {
  const made = element("button", className, text);
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    action();
  });
  return made;
}

/** @param {string} category */
function swatch(category) {
  const made = element("span", "swatch");
  made.style.background = `var(--${category})`;
  return made;
}

/**
 * A small bar.
 * @param {number} share From 0 to 1.
 */
function meter(share) {
  const made = element("span", "meter");
  made.style.setProperty("--share", `${100 * share}%`);
  return made;
}

/** @param {string} text What a section says when it has nothing to show. */
const emptyPanel = (text) => element("p", "panel empty", text);

/** @param {string} id @param {string} remark Goes beside the heading. @param {Child[]} children */
function fillSection(id, remark, ...children) {
  byId(id).querySelector("h2")?.append(" ", element("small", "", remark));
  byId(id).append(...children);
}

/**
 * Marks the one element of its section that the reader chose.
 * @param {Element} chosen
 */
function markCurrent(chosen) {
  chosen.closest("section")?.querySelector("[aria-current]")?.removeAttribute("aria-current");
  chosen.setAttribute("aria-current", "true");
}

/**
 * How one section leads to another.
 * @typedef {object} Links
 * @property {(name: string, hostLines: number[]) => void} showCalls
 * @property {(kernel: Kernel, line?: Line) => void} showSource
 */
