// Filters the table, and shows its rows a page at a time.
//
// A browser takes many seconds to build 10,000 rows. So rows are kept as HTML source, and only those on show become
// elements. Text from the repository is escaped in that source, so every `<` starts one of the template's own tags.
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#34;": '"', "&#39;": "'", "&nbsp;": " " };

function searchableText(html) {
  return html.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, (entity) => ENTITIES[entity]).toLowerCase();
}

function readRows(html) {
  const rows = [];
  for (const [, groupTags, body] of html.matchAll(/<tbody data-tags="([^"]*)"(.*?)<\/tbody>/gs)) {
    const [heading] = body.match(/<th .*?<\/th>/s);
    const group = { heading, text: searchableText(heading) };
    for (const [, rowTags, content] of body.matchAll(/<tr data-tags="([^"]*)">(.*?)<\/tr>/gs)) {
      const cells = content.slice(content.indexOf("<td"));
      rows.push({ group, cells, text: searchableText(cells), tags: `${groupTags} ${rowTags}`.split(" ") });
    }
  }
  return rows;
}

// The requirement's cell spans its rows, so it goes into the first that is shown.
function htmlOf(rows) {
  const lines = rows.map((row, index) => {
    const start = row.group === rows[index - 1]?.group ? "<tr>" : `<tbody><tr>${row.group.heading}`;
    return `${start}${row.cells}</tr>`;
  });
  return lines.join("");
}

function setUp(holder) {
  const search = document.getElementById("search");
  const clear = document.getElementById("clear");
  const more = document.getElementById("more");
  const buttons = document.querySelectorAll(".legend button");
  const pageSize = Number(holder.dataset.pageSize);
  const source = holder.querySelector("noscript")?.textContent ?? holder.innerHTML;
  const tableStart = source.slice(0, source.indexOf("<tbody"));
  const rows = readRows(source);
  let limit = pageSize;

  // A row stays if it holds every typed word, and one of the pressed tags of each bar.
  function show(most) {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const choices = [...document.querySelectorAll(".legend")]
      .map((legend) => [...legend.querySelectorAll("[aria-pressed=true]")].map((button) => button.dataset.tag))
      .filter((tags) => tags.length);
    const kept = rows.filter((row) =>
      words.every((word) => row.text.includes(word) || row.group.text.includes(word))
      && choices.every((choice) => choice.some((tag) => row.tags.includes(tag))));
    holder.innerHTML = `${tableStart}${htmlOf(kept.slice(0, most))}</table>`;

    clear.hidden = !words.length && !choices.length;
    more.hidden = kept.length <= most;
    const total = `${rows.length} ${rows.length === 1 ? "row" : "rows"}`;
    const count = clear.hidden ? total : `Filtered: ${kept.length} of ${total}`;
    document.getElementById("shown").value = more.hidden ? count : `${count}, the first ${most} shown`;
  }

  function filter() {
    limit = pageSize;
    show(limit);
  }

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
  more.addEventListener("click", () => {
    limit *= 2;
    show(limit);
  });
  search.addEventListener("input", filter);
  window.addEventListener("beforeprint", () => show(rows.length));
  window.addEventListener("afterprint", () => show(limit));
  search.parentNode.hidden = false;
  filter();
}

const holder = document.getElementById("rows");
if (holder) setUp(holder);
