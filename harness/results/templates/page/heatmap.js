// Head to head: every pair's score as a heat map, a window of it at a time.

const WINDOW = 20;
const duelPlaces = [];

/** A bot's wins, draws and losses against another under one label: in all, as first and as second. */
function duel(label, bot, opponent) {
  const numbers = data.pairs[label];
  const key = (low, high) => low * data.bots.length + high;
  duelPlaces[label] ??= new Map(range(0, numbers.length / 8).map((n) => [key(numbers[8 * n], numbers[8 * n + 1]), 8 * n]));
  const place = duelPlaces[label].get(key(Math.min(bot, opponent), Math.max(bot, opponent)));
  if (place === undefined) return undefined;
  const [all, first] = [numbers.slice(place + 2, place + 5), numbers.slice(place + 5, place + 8)];
  const second = all.map((count, kind) => count - first[kind]);
  return bot < opponent ? [all, first, second] : [all, second, first].map((record) => record.reverse());
}

/** The same under a table's label, which may be the sum of all. */
function duelUnder(name, bot, opponent) {
  const labels = name === "overall" ? range(0, data.labels.length) : [data.labels.findIndex((label) => label.name === name)];
  const parts = labels.map((label) => duel(label, bot, opponent)).filter(Boolean);
  const add = (sum, part) => sum.map((record, seat) => record.map((count, kind) => count + part[seat][kind]));
  return parts.length ? parts.reduce(add) : undefined;
}

const share = ([wins, draws, losses]) => (wins + draws / 2) / (wins + draws + losses);
const recordText = (record) => record.map(grouped).join(" – ");
const pairAddress = (label, bot, opponent) => address("pair", label, data.bots[bot].name, data.bots[opponent].name);
const heat = (score) => `rgb(${score > 0.5 ? "45 125 220" : "230 120 30"} / ${Math.abs(score - 0.5) * 1.25})`;

/** Only exactly all or none is shown as 100% or 0%. */
function percent(score, places) {
  const least = 0 < score && score < 1 ? 10 ** -places : 0;
  return Number.isNaN(score) ? "" : `${clamp(100 * score, least, 100 - least).toFixed(places)}%`;
}

function heatView(name, top, left) {
  const label = knownLabel(name);
  const paired = new Set(ranked(firstLabel).slice(0, data.paired ?? undefined));
  const bots = ranked(label).filter((bot) => paired.has(bot));
  const corner = [top, left].map((place) => clamp(parseInt(place) || 0, 0, Math.max(0, bots.length - 1)));
  const holder = html("div", { class: "scroll" });
  const show = () => replace(holder, heatTable(label, ...corner.map((start) => bots.slice(start, start + WINDOW))));
  show();
  return [
    labelLinks("head-to-head", label),
    html("h2", {}, "Head to head"),
    faint("Each cell is the row’s score against the column, and leads to their games. Arrow keys move between cells."),
    data.paired && faint(`These are the best ${data.paired} bots. pairings.csv has every pair.`),
    bots.length > WINDOW && overview(label, bots, corner, show),
    holder,
  ];
}

function heatTable(label, rows, columns) {
  const cell = (bot, opponent) => {
    const [record] = duelUnder(label, bot, opponent) ?? [];
    if (!record) return html("td", {}, "·");
    const title = `${data.bots[bot].name} against ${data.bots[opponent].name}: ${recordText(record)}`;
    const link = { href: pairAddress(label, bot, opponent), title, tabindex: -1, style: `background:${heat(share(record))}` };
    return html("td", {}, html("a", link, percent(share(record), 0)));
  };
  const heading = (bot, scope) => html("th", { class: "text name", scope }, shortName(data.bots[bot]));
  const grid = html(
    "table",
    { class: columns.length > 7 ? "heat crowded" : "heat", onkeydown: moveFocus },
    html("thead", {}, html("tr", {}, html("th"), columns.map((bot) => heading(bot, "col")))),
    html("tbody", {}, rows.map((bot) => html("tr", {}, heading(bot, "row"), columns.map((other) => cell(bot, other))))),
  );
  // The grid is one stop for the tab key.
  grid.querySelector("a")?.removeAttribute("tabindex");
  return grid;
}

function moveFocus(event) {
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  if (down === undefined || event.altKey) return;
  event.preventDefault();
  const { cellIndex, parentElement: row } = event.target.closest("td");
  const linkAt = (steps) => event.currentTarget.rows[row.rowIndex + steps * down]?.cells[cellIndex + steps * right]?.querySelector("a");
  range(1, WINDOW).map(linkAt).find(Boolean)?.focus();
}

/** The whole map in small, and the choice of the window. It changes `corner`, and calls `onMove`. */
function overview(label, bots, corner, onMove) {
  const canvas = html("canvas", { width: bots.length, height: bots.length, "aria-hidden": "true" });
  const pen = canvas.getContext("2d");
  const stride = Math.ceil(bots.length / 250);
  for (let y = 0; y < bots.length; y += stride) {
    for (let x = 0; x < bots.length; x += stride) {
      const [record] = duelUnder(label, bots[y], bots[x]) ?? [];
      pen.fillStyle = record ? heat(share(record)) : "transparent";
      pen.fillRect(x, y, stride, stride);
    }
  }
  const option = (start) => html("option", { value: start }, `${start + 1} to ${Math.min(start + WINDOW, bots.length)}`);
  const starts = range(0, Math.ceil(bots.length / WINDOW)).map((page) => page * WINDOW);
  const selects = [0, 1].map(() => html("select", { onchange: () => move(selects.map((select) => +select.value)) }, starts.map(option)));
  const frame = html("i");
  function mark() {
    const [top, left, size] = [...corner, WINDOW].map((place) => `${(100 * place) / bots.length}%`);
    Object.assign(frame.style, { top, left, width: size, height: size });
    selects.forEach((select, axis) => (select.value = corner[axis]));
  }
  function move(places) {
    corner.splice(0, 2, ...places.map((place) => Math.floor(clamp(place, 0, bots.length - 1) / WINDOW) * WINDOW));
    keepPath(address("head-to-head", label, ...corner));
    mark();
    onMove();
  }
  mark();
  const pick = (event) => move([event.offsetY, event.offsetX].map((offset) => (offset / canvas.clientWidth) * bots.length));
  return html(
    "div",
    { class: "overview" },
    html("div", { class: "map", onclick: pick }, canvas, frame),
    ["Rows", "Columns"].map((name, axis) => html("label", {}, `${name}, by rank`, selects[axis])),
  );
}
