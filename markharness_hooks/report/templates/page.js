// A row stays if it holds every typed word, and one of the pressed tags of each bar.
const search = document.getElementById("search");
const clear = document.getElementById("clear");
const legends = [...document.querySelectorAll(".legend")];
const groups = [...document.querySelectorAll("tbody")].map((body) => {
  const heading = body.querySelector("th");
  const shared = heading.textContent;
  const rows = [...body.rows].map((row) => ({
    row,
    tags: `${body.dataset.tags} ${row.dataset.tags}`.split(" "),
    text: [shared, ...[...row.querySelectorAll("td")].map((cell) => cell.textContent)].join(" ").toLowerCase(),
  }));
  return { body, heading, rows };
});
const total = groups.reduce((sum, group) => sum + group.rows.length, 0);

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const choices = legends
    .map((legend) => [...legend.querySelectorAll("[aria-pressed=true]")].map((button) => button.dataset.tag))
    .filter((tags) => tags.length);
  let count = 0;
  for (const { body, heading, rows } of groups) {
    const kept = [];
    for (const { row, tags, text } of rows) {
      row.hidden = !words.every((word) => text.includes(word))
        || !choices.every((choice) => choice.some((tag) => tags.includes(tag)));
      if (!row.hidden) kept.push(row);
    }
    body.hidden = !kept.length;
    // The requirement's cell spans its rows, so it moves to the first that is left.
    if (kept.length && heading.parentNode !== kept[0]) kept[0].prepend(heading);
    count += kept.length;
  }
  clear.hidden = !words.length && !choices.length;
  const rows = `${total} ${total === 1 ? "row" : "rows"}`;
  document.getElementById("shown").value = clear.hidden ? rows : `Filtered: ${count} of ${rows}`;
}

if (search) {
  const buttons = document.querySelectorAll(".legend button");
  for (const button of buttons) {
    button.addEventListener("click", () => {
      button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
      filter();
    });
  }
  clear.addEventListener("click", () => {
    search.value = "";
    for (const button of buttons) button.setAttribute("aria-pressed", false);
    filter();
  });
  search.addEventListener("input", filter);
  search.parentNode.hidden = false;
  filter();
}
