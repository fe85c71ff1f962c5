// Makes the standings sortable and searchable, and holds what the other views share with them.

const blocks = new Map([...document.querySelectorAll(".block")].map((block) => [block.dataset.label, block]));
const rowsOf = new Map([...blocks].map(([label, block]) => [label, [...block.querySelectorAll("tbody tr")]]));
const [firstLabel] = blocks.keys();
const botNumbers = new Map(data.bots.map(({ name }, bot) => [name, bot]));

const address = (...parts) => `#${parts.map(encodeURIComponent).join("/")}`;
const botLink = (bot) => html("a", { href: address("bot", data.bots[bot].name) }, shortName(data.bots[bot]));
const ranked = (label) => rowsOf.get(label).map((row) => +row.dataset.bot);

/** Links to one view under each label. */
function labelLinks(view, current) {
  const link = (name) => html("a", { href: address(view, name), "aria-current": name === current && "page" }, shortName({ name }));
  return blocks.size > 1 ? html("nav", { class: "pills", "aria-label": "Game" }, [...blocks.keys()].map(link)) : "";
}

function table(headings, rows, textColumns = 1) {
  const kind = (column) => (column < textColumns ? "text name" : null);
  const head = html("tr", {}, headings.map((heading, column) => html("th", { class: kind(column) }, heading)));
  const row = (cells) => html("tr", {}, cells.map((cell, column) => html("td", { class: kind(column) }, cell)));
  return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, head), html("tbody", {}, rows.map(row))));
}

function sortBy(label, heading) {
  const column = heading.cellIndex;
  // Ranks and names start from the top, and figures from the highest.
  const sorted = heading.getAttribute("aria-sort");
  const ascending = sorted ? sorted === "descending" : column < 2;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const text = (row) => row.cells[column].textContent;
  const figure = (row) => parseFloat(text(row).replaceAll(",", ""));
  const isEmpty = (row) => column !== 1 && Number.isNaN(figure(row));
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = column === 1 ? (a, b) => collator.compare(text(a), text(b)) : (a, b) => figure(a) - figure(b) || 0;
  const rows = [...rowsOf.get(label)].sort((a, b) => isEmpty(a) - isEmpty(b) || (ascending ? compare(a, b) : compare(b, a)));
  heading.closest("table").tBodies[0].append(...rows);
}

function enliven(label) {
  const headings = blocks.get(label).querySelectorAll("thead th");
  if (headings[0].firstElementChild) return;
  headings[0].setAttribute("aria-sort", "ascending");
  for (const heading of headings) {
    replace(heading, html("button", { onclick: () => sortBy(label, heading) }, heading.textContent));
  }
  for (const row of rowsOf.get(label)) replace(row.cells[1], botLink(+row.dataset.bot));
}

const search = document.getElementById("search");
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

function showStandings(label) {
  enliven(label);
  for (const [name, block] of blocks) block.classList.toggle("shown", name === label);
  replace(document.getElementById("labels"), labelLinks("standings", label));
  search.oninput = () => {
    const [rows, wanted] = [rowsOf.get(label), plain(search.value)];
    for (const row of rows) row.hidden = !plain(data.bots[row.dataset.bot].name).includes(wanted);
    const found = rows.filter((row) => !row.hidden).length;
    document.getElementById("found").textContent = wanted && `Found ${found} of ${counted(rows.length, "bot")}.`;
  };
  search.oninput();
}
