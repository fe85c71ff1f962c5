// Unpacks the games that the page holds. report/page/viewer.rs describes their form.

const games = data.games.map(([label, round, bots, start, lead, plies, winner, ending]) => ({
  label: data.labels[label],
  round,
  bots,
  start,
  lead,
  plies,
  winner: ["first", "second"].indexOf(winner),
  // A game that is not played out is a forfeit, or else a draw at max_plies.
  forfeit: winner === "draw" ? undefined : data.texts[ending],
  isCutOff: winner === "draw" && ending !== null,
}));

/** The move that leads to position `number`, from 1. */
function plyOf(game, number) {
  const [move, words, position, lead, decision, criticism, seat] = data.plies[game.plies[number - 1]];
  const opening = number <= game.label.opening;
  return {
    move,
    words: data.texts[words],
    position: data.texts[position],
    lead,
    decision,
    opening,
    seat,
    criticism: opening ? undefined : data.texts[criticism],
  };
}

const positionText = (game, number) => (number ? plyOf(game, number).position : data.texts[game.start]);

/** A function from a position's number to the position, as the program protocol or a course's game gives it. */
function positionsOf(game) {
  const start = JSON.parse(positionText(game, 0));
  const expand = (key, value) => (value?.last ? start[key].slice(-value.last) : value);
  return (number) => JSON.parse(positionText(game, number), expand);
}

const letter = (seat) => "AB"[seat];
const badge = (seat) => html("span", { class: `badge seat${seat}` }, letter(seat));
const player = (game, seat) => shortName(data.bots[game.bots[seat]]);

function resultOf(game) {
  if (game.winner < 0) return game.isCutOff ? "Drawn, as the game reached its limit of moves" : "Drawn";
  return [player(game, game.winner), game.forfeit ? " wins by forfeit" : " wins"];
}
