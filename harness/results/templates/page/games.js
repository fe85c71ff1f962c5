// Lists of games, a pair's view, and one game's view.

const LISTED = 25;
const idParts = (game) => [game.label.name, game.round, ...game.bots.map((bot) => data.bots[bot].name)];
const gameAddress = (game, ...ply) => address("game", ...idParts(game), ...ply);
const sampleNote = () => faint(document.getElementById("sample").textContent);
const byRound = (a, b) => a.round - b.round || data.labels.indexOf(a.label) - data.labels.indexOf(b.label) || a.bots[0] - b.bots[0];

/** The command that plays a game again, with a warning if it may not. */
function command(label, round, bots, ...flags) {
  const id = [label.word, round, ...bots.map((bot) => data.bots[bot].word)].join("/");
  const culprits = bots.filter((bot) => data.irreproducible[data.labels.indexOf(label)].includes(bot));
  const warning = (bot) =>
    html("p", { class: "notice" }, shortName(data.bots[bot]), " is not reproducible, so this may give another game. Add --from-log for the one that was played.");
  return [html("pre", { class: "command" }, [`umatobi replay . ${id}${data.sandbox_flag}`, ...flags].join(" ")), culprits.map(warning)];
}

/** A table with a link in each row, which shows more rows on request. The setting `name` holds how many. */
function pagedTable(name, headings, items, cellsOf, textColumns) {
  const holder = html("div");
  function show(count) {
    const showMore = () => {
      show(4 * count).querySelectorAll("tbody tr")[count].querySelector("a").focus();
      keepSetting(name, 4 * count);
    };
    const more = html("button", { class: "more", onclick: showMore }, `Show more of the ${grouped(items.length)}`);
    replace(holder, table(headings, items.slice(0, count).map(cellsOf), textColumns), count < items.length && more);
    return holder;
  }
  return show(Math.max(LISTED, parseInt(here.settings.get(name)) || 0));
}

function gameList(listed, name = "games") {
  const cellsOf = (game) => {
    const side = (seat) => (game.winner === seat ? html("b", {}, player(game, seat)) : player(game, seat));
    const result = ["½–½", "1–0", "0–1"][game.winner + 1] + (game.forfeit ? " forfeit" : "");
    const link = html("a", { href: gameAddress(game) }, html("bdi", {}, `${game.round} · ${game.label.name}`));
    return [link, side(0), side(1), result];
  };
  if (!listed.length) return faint("None on this page.");
  return html("div", { class: "game-list" }, pagedTable(name, ["Round", "First", "Second", "Result"], listed, cellsOf, 3));
}

const section = (title, content) => content && [html("h3", {}, title), content];

function gamesView() {
  const some = (name, listed) => listed.length > 0 && gameList(listed, name);
  return [
    html("h2", {}, "Games"),
    sampleNote(),
    section("Upsets: wins against a higher rating", some("upsets", data.upsets.map((place) => games[place]))),
    section("Forfeits", some("forfeits", games.filter((game) => game.forfeit).sort(byRound))),
    section("All on this page", gameList([...games].sort(byRound))),
  ];
}

const RECORD_HEADINGS = ["Score", "Won – drawn – lost", "As first", "As second"];
const recordCells = (records) => [html("b", {}, percent(share(records[0]), 1)), ...records.map(recordText)];

function pairView(name, ...names) {
  const bots = names.map((name) => botNumbers.get(name));
  if (bots.length !== 2 || bots.includes(undefined) || !isLabel(name)) return undefined;
  const met = data.labels.map((label, place) => [label, duel(place, ...bots)]).filter(([, records]) => records);
  const isWanted = (label) => name === "overall" || label.name === name;
  const theirs = games.filter((game) => isWanted(game.label) && bots.every((bot) => game.bots.includes(bot)));
  const [label] = met.find(([label]) => isWanted(label)) ?? [];
  return [
    html("h2", {}, botLink(bots[0]), html("small", {}, " against "), botLink(bots[1])),
    table(["Game", ...RECORD_HEADINGS], met.map(([label, records]) => [shortName(label), ...recordCells(records)])),
    section("Their games", [gameList(theirs.sort(byRound)), sampleNote()]),
    label && [faint("In the results folder, this gives any round its own page:"), command(label, 1, bots, "--html game.html")],
  ];
}

function gameView(name, round, first, second, ply) {
  const label = data.labels.find((label) => label.name === name);
  const bots = [first, second].map((name) => botNumbers.get(name));
  if (!label || bots.includes(undefined) || !/^\d+$/.test(round)) return undefined;
  const game = games.find((game) => game.label === label && game.round === +round && `${game.bots}` === `${bots}`);
  if (!game) {
    const haveMet = data.paired || duel(data.labels.indexOf(label), ...bots);
    if (!haveMet || +round < 1 || +round > data.rounds) {
      return html("p", { class: "notice" }, `There is no such game: ${haveMet ? `the rounds are 1 to ${grouped(data.rounds)}` : "these two did not meet"}.`);
    }
    return [
      html("h2", {}, "This game is not on the page"),
      sampleNote(),
      html("p", {}, "In the results folder, this gives it a page of its own:"),
      command(label, round, bots, "--html game.html"),
    ];
  }
  const [move, notice] = wantedMove(game, ply);
  const link = html("a", { href: gameAddress(game, move) }, "Link to this game at this move");
  const keepMove = (number) => {
    link.href = gameAddress(game, number);
    keepPath(gameAddress(game, number));
  };
  return [
    notice,
    viewer(game, move, keepMove),
    html("p", {}, link, " · ", html("a", { href: pairAddress(name, ...bots) }, "More games of this pair")),
    faint("To play it again, in the results folder:"),
    command(label, round, bots),
  ];
}
