// A click on a heading sorts its table by that column, and a second click turns the order round.
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const table = heading.closest("table");
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of table.querySelectorAll("th")) other.ariaSort = null;
    heading.ariaSort = direction === 1 ? "ascending" : "descending";

    const compareWords = (a, b) =>
      direction * a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
    // Fields without a value go last either way.
    const compareNumbers = ({ dataset: a }, { dataset: b }) =>
      a.value && b.value ? direction * (a.value - b.value) : !a.value - !b.value;
    const compare = heading.classList.contains("word") ? compareWords : compareNumbers;
    const body = table.tBodies[0];
    const field = (row) => row.cells[heading.cellIndex];
    for (const row of [...body.rows].sort((a, b) => compare(field(a), field(b)))) body.append(row);
  });
}
