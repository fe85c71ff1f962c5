// One bot's view.

const MOST_PROVED = 3;

function botView(name) {
  const bot = botNumbers.get(name);
  if (bot === undefined) return undefined;
  const cards = (items) => items.length > 0 && html("ul", { class: "cards" }, items);
  return [
    html("h2", {}, html("bdi", {}, name)),
    standingsOf(bot),
    section("Remarks", cards(remarksOn(bot))),
    section("Forfeits", cards((data.forfeits[bot] ?? []).map(forfeitCard))),
    section("Worst mistakes", cards(data.mistakes[bot].map(mistakeCard))),
    section("Mistakes that a search proved", cards(provedMistakes(bot).map(mistakeCard))),
    seatsAndTimes(bot),
    section("By opponent", opponentsOf(bot)),
    section("Its games on this page", gameList(games.filter((game) => game.bots.includes(bot)).sort(byRound))),
  ];
}

/** The bot's row from each table of the standings. */
function standingsOf(bot) {
  const rows = [...rowsOf].flatMap(([name, rows]) => {
    const copy = rows.find((row) => +row.dataset.bot === bot)?.cloneNode(true);
    if (!copy) return [];
    copy.hidden = false;
    replace(copy.cells[1], html("a", { href: address("standings", name) }, shortName({ name })));
    return [copy];
  });
  const isMixed = new Set([...blocks.values()].map((block) => block.querySelector("thead th:nth-last-child(2)").textContent)).size > 1;
  const headings = [...blocks.get(firstLabel).querySelectorAll("thead th")].map((heading, column) =>
    html("th", { class: heading.className }, column === 1 ? "Game" : isMixed && /^(Elo|Payoff)$/.test(heading.textContent) ? "Elo or payoff" : heading.textContent),
  );
  const body = [html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows)];
  return rows.length > 0 && html("div", { class: "scroll" }, html("table", {}, body));
}

function forfeitCard({ ending, count, id, detail }) {
  const link = html("a", { href: address("game", ...id.split("/"), "end") }, "See the first");
  return html("li", {}, html("b", {}, `${counted(count, "game")} (${ending}) `), link, html("p", {}, detail));
}

/** The bot's last mistake in each of a few games that are not solved, in the form of `data.mistakes`. */
function provedMistakes(bot) {
  const lastIn = (game, place) => {
    if (game.lead !== null || !game.bots.includes(bot)) return [];
    const isOwn = (number) => plyOf(game, number).criticism && game.bots[plyOf(game, number).seat] === bot;
    const number = range(1, game.plies.length + 1).findLast(isOwn);
    return number ? [[place, number - game.label.opening - 1]] : [];
  };
  return games.flatMap(lastIn).slice(0, MOST_PROVED);
}

function mistakeCard([place, move]) {
  const game = games[place];
  const number = game.label.opening + move + 1;
  const ply = plyOf(game, number);
  return html(
    "li",
    {},
    html("a", { href: gameAddress(game, number) }, `Move ${number} of round ${game.round}`),
    html("span", { class: "faint" }, " in ", shortName(game.label), ", against ", player(game, 1 - ply.seat)),
    html("p", {}, `It played ${ply.move}${ply.words && ` (${ply.words})`}: ${ply.criticism}.`),
  );
}

function seatsAndTimes(bot) {
  const records = data.labels.map((label, place) => [label, data.records[place][bot]]).filter(([, record]) => record);
  const seats = ([label, { seats }]) => {
    const all = seats[0].map((count, kind) => count + seats[1][kind]);
    return [shortName(label), ...recordCells([all, ...seats])];
  };
  const measured = (number, unit) => (number === null ? "" : `${number.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`);
  const used = ([label, { used }]) => [shortName(label), ...used.map((number, kind) => measured(number, ["ms", "ms", "MB"][kind]))];
  return records.length > 0 && [
    section("By seat", table(["Game", ...RECORD_HEADINGS], records.map(seats))),
    section("Time and memory", table(["Game", "Mean move", "Slowest move", "Peak memory"], records.map(used))),
  ];
}

function opponentsOf(bot) {
  const rows = ranked(firstLabel).flatMap((opponent) => {
    const records = duelUnder(firstLabel, bot, opponent);
    const link = () => html("a", { href: pairAddress(firstLabel, bot, opponent) }, shortName(data.bots[opponent]));
    return records ? [[link(), ...recordCells(records)]] : [];
  });
  const cut = data.paired && faint(`The page has the pairs among the best ${data.paired} bots. pairings.csv has them all.`);
  return rows.length > 0 ? [pagedTable("opponents", ["Opponent", ...RECORD_HEADINGS], rows, (row) => row), cut] : cut;
}
