// A table that sorts by any column.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string} key Numbers are set right, and sort the largest first.
 * @property {(row: Row) => Child[]} cell
 * @property {string} [hint]
 */

const rowsAtFirst = 15;
const rowsAtOnce = 500;
const naturalOrder = new Intl.Collator("en", { numeric: true }); // "a.c:9" comes before "a.c:10".

/**
 * @template Row
 * @param {Row[]} rows At least one. @param {Column<Row>[]} columns @param {Column<Row>} firstSortedBy
 */
function sortableTable(rows, columns, firstSortedBy) {
  const sorted = [...rows];
  let shown = rowsAtFirst;
  const classes = columns.map((column) => (typeof column.key(rows[0]) === "number" ? "number" : ""));
  const body = element("tbody");
  const more = button("more", "", () => {
    shown += rowsAtOnce;
    fill();
  });

  function fill() {
    body.replaceChildren(...sorted.slice(0, shown).map((row) =>
      element("tr", "", ...columns.map((column, index) => element("td", classes[index], ...column.cell(row))))));
    const left = sorted.length - shown;
    more.hidden = left <= 0;
    more.textContent = left > rowsAtOnce ? `Show ${rowsAtOnce} of ${formatCount(left)} more` : `Show ${left} more`;
  }

  /** @param {number} index */
  function sortBy(index) {
    const before = headings[index].getAttribute("aria-sort");
    const descends = before ? before === "ascending" : classes[index] === "number";
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[index].setAttribute("aria-sort", descends ? "descending" : "ascending");
    sorted.sort((first, second) => {
      const [a, b] = [first, second].map(columns[index].key);
      const order = typeof a === "number" ? a - Number(b) : naturalOrder.compare(a, String(b));
      return descends ? -order : order;
    });
    fill();
  }

  const headings = columns.map((column, index) => {
    const heading = element("th", classes[index], button("", column.title, () => sortBy(index)));
    heading.title = column.hint ?? "";
    return heading;
  });
  sortBy(columns.indexOf(firstSortedBy));
  const table = element("table", "sortable", element("thead", "", element("tr", "", ...headings)), body);
  return element("div", "panel", element("div", "scrolls", table), more);
}

/**
 * A column of numbers, in which 0 is left blank.
 * @template Row
 * @param {string} title @param {(row: Row) => number} key @param {(value: number) => string} format
 * @param {string} [hint] @returns {Column<Row>}
 */
function numberColumn(title, key, format, hint) {
  return { title, key, hint, cell: (row) => (key(row) > 0 ? [format(key(row))] : []) };
}

/**
 * A column of times, each with a bar for its share of the column.
 * @template Row
 * @param {string} title @param {Row[]} rows @param {(row: Row) => number} key @returns {Column<Row>}
 */
function timeColumn(title, rows, key) {
  const sum = rows.reduce((total, row) => total + key(row), 0);
  return { title, key, cell: (row) => (key(row) > 0 ? [formatTime(key(row)), meter(key(row) / sum)] : []) };
}
