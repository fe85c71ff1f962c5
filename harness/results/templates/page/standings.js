// Makes the standings sortable and searchable, and holds what the other views share with them.

const blocks = new Map([...document.querySelectorAll(".block")].map((block) => [block.dataset.label, block]));
const rowsOf = new Map([...blocks].map(([label, block]) => [label, [...block.querySelectorAll("tbody tr")]]));
const [firstLabel] = blocks.keys();
const knownLabel = (label) => (blocks.has(label) ? label : firstLabel);
const isLabel = (label) => blocks.has(label) || label === "overall";
const botNumbers = new Map(data.bots.map(({ name }, bot) => [name, bot]));

const botLink = (bot) => html("a", { href: address("bot", data.bots[bot].name) }, shortName(data.bots[bot]));
const ranked = (label) => rowsOf.get(label).map((row) => +row.dataset.bot);
const remarksOn = (bot) => [...document.querySelectorAll(`#remarks [data-bot="${bot}"]`)].map((remark) => remark.cloneNode(true));

/** Links to one view, with its settings, under each label. */
function labelLinks(view, current) {
  const link = (name) =>
    html("a", { href: withSettings(address(view, name)), "aria-current": name === current && "page" }, shortName({ name }));
  return blocks.size > 1 ? html("nav", { class: "pills", "aria-label": "Game" }, [...blocks.keys()].map(link)) : "";
}

function table(headings, rows, textColumns = 1) {
  const kind = (column) => (column < textColumns ? "text name" : null);
  const head = html("tr", {}, headings.map((heading, column) => html("th", { class: kind(column) }, heading)));
  const row = (cells) => html("tr", {}, cells.map((cell, column) => html("td", { class: kind(column) }, cell)));
  return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, head), html("tbody", {}, rows.map(row))));
}

/** Sorts as the setting says: by a column's heading, after a `-` if the highest come first. */
function sortRows(label) {
  const headings = [...blocks.get(label).querySelectorAll("thead th")];
  const [, minus, title] = (here.settings.get("sort") ?? "").match(/^(-?)(.*)$/s);
  const column = Math.max(0, headings.findIndex((heading) => heading.textContent === title));
  headings.forEach((heading, place) => (heading.ariaSort = place !== column ? null : minus ? "descending" : "ascending"));

  const text = (row) => row.cells[column].textContent;
  const figure = (row) => parseFloat(text(row).replaceAll(",", ""));
  const isEmpty = (row) => column !== 1 && Number.isNaN(figure(row));
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = column === 1 ? (a, b) => collator.compare(text(a), text(b)) : (a, b) => figure(a) - figure(b) || 0;
  const rows = [...rowsOf.get(label)].sort((a, b) => isEmpty(a) - isEmpty(b) || (minus ? compare(b, a) : compare(a, b)));
  blocks.get(label).querySelector("tbody").append(...rows);
}

function enliven(label) {
  const headings = blocks.get(label).querySelectorAll("thead th");
  if (headings[0].firstElementChild) return;
  for (const heading of headings) {
    const sort = () => {
      // Ranks and names start from the top, and figures from the highest.
      const ascending = heading.ariaSort ? heading.ariaSort === "descending" : heading.cellIndex < 2;
      keepSetting("sort", (ascending ? "" : "-") + heading.textContent);
      showStandings(label);
    };
    replace(heading, html("button", { onclick: sort }, heading.textContent));
  }
  for (const row of rowsOf.get(label)) replace(row.cells[1], botLink(+row.dataset.bot));
}

const search = document.getElementById("search");
const MOST_ABSENT = 20;
/** Unicode does not take these letters apart into a plain one and an accent. */
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

function plain(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.replace(/./gu, (letter) => PLAIN_LETTERS[letter] ?? letter).replace(/['’‘ʼ`.]/g, "").replace(/[\s_,-]+/g, " ").trim();
}

/** Hides the rows that do not match the search, and names the matching bots that have no row. */
function filterRows(label) {
  const [rows, wanted] = [rowsOf.get(label), plain(search.value)];
  // The words may come in any order, and `obrien` finds O Brien too.
  const matches = (bot) => {
    const name = plain(data.bots[bot].name).replaceAll(" ", "");
    return wanted.split(" ").every((word) => name.includes(word));
  };
  for (const row of rows) row.hidden = !matches(row.dataset.bot);
  const listed = new Set(ranked(label));
  const absent = wanted ? range(0, data.bots.length).filter((bot) => !listed.has(bot) && matches(bot)) : [];
  const card = (bot) => html("li", {}, botLink(bot), " is not in this table.", remarksOn(bot).map((remark) => remark.lastChild));
  const found = rows.filter((row) => !row.hidden).length + absent.length;
  document.getElementById("found").textContent = wanted && `Found ${found} of ${counted(data.bots.length, "bot")}.`;
  replace(document.getElementById("absent"), absent.slice(0, MOST_ABSENT).map(card));
  replace(document.getElementById("labels"), labelLinks("standings", label));
}

function showStandings(label) {
  enliven(label);
  for (const [name, block] of blocks) block.classList.toggle("shown", name === label);
  search.value = here.settings.get("find") ?? "";
  search.oninput = () => {
    keepSetting("find", search.value);
    filterRows(label);
  };
  sortRows(label);
  filterRows(label);
}
