// Sorts and filters the tables of report.html, which are complete without this script.
"use strict";

const names = new Intl.Collator("en", { numeric: true });

/**
 * What a cell sorts by: its number, or its name. An empty cell has nothing.
 * @param {HTMLTableCellElement} cell
 * @returns {number | string | null}
 */
function sortKey(cell) {
    if (cell.dataset.key !== undefined) return Number(cell.dataset.key);
    if (cell.classList.contains("name")) return cell.textContent;
    return null;
}

/**
 * Cells with nothing to sort by come last, whichever the direction.
 * @param {number | string | null} a
 * @param {number | string | null} b
 * @param {number} direction 1 for rising, -1 for falling
 * @returns {number}
 */
function compareKeys(a, b, direction) {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    if (typeof a === "number" && typeof b === "number") return direction * (a - b);
    return direction * names.compare(String(a), String(b));
}

/**
 * Sorts by the heading's column: rising, and falling if it already rises.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @returns {void}
 */
function sortBy(table, heading) {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");

    const body = table.tBodies[0];
    const keyed = Array.from(body.rows, (row) => ({
        row,
        key: sortKey(row.cells[heading.cellIndex]),
    }));
    keyed.sort((a, b) => compareKeys(a.key, b.key, direction));
    body.replaceChildren(); // taking rows out one by one is far slower
    for (const { row } of keyed) body.append(row);
}

/**
 * Shows the rows whose verdict is ticked and whose name holds every word of the search.
 * @param {HTMLTableElement} table
 * @param {HTMLElement} filters
 * @returns {void}
 */
function applyFilters(table, filters) {
    const [search, ...boxes] = filters.querySelectorAll("input");
    const words = search.value.toLowerCase().split(/\s+/);
    const verdicts = new Set(boxes.filter((box) => box.checked).map((box) => box.value));
    const rows = Array.from(table.tBodies[0].rows);
    for (const row of rows) {
        const name = (row.cells[0].textContent ?? "").toLowerCase();
        row.hidden = !verdicts.has(row.className) || !words.every((word) => name.includes(word));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    filters.querySelector("output")?.replaceChildren(`${shown} of ${rows.length}`);
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLElement} filters
 * @returns {void}
 */
function enhance(table, filters) {
    for (const heading of table.querySelectorAll("th")) {
        const button = document.createElement("button");
        button.append(...heading.childNodes);
        button.addEventListener("click", () => sortBy(table, heading));
        heading.append(button);
    }
    filters.addEventListener("input", () => applyFilters(table, filters));
    filters.hidden = false;
    applyFilters(table, filters);
}

for (const part of document.querySelectorAll(".rows")) {
    const table = part.querySelector("table");
    const filters = part.querySelector(".filters");
    if (table && filters instanceof HTMLElement) enhance(table, filters);
}
