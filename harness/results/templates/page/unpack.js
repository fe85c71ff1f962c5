// Looks up the texts of the games that the page holds. report/page/viewer.rs describes their form.

const games = data.games.map((game) => ({
  ...game,
  label: data.labels[game.label],
  winner: ["first", "second"].indexOf(game.winner),
  // A game that is not played out is a forfeit, or else a draw at max_plies.
  forfeit: game.winner === "draw" ? undefined : data.texts[game.ending],
  isCutOff: game.winner === "draw" && game.ending !== null,
}));

/** The move that leads to position `number`, from 1. */
function plyOf(game, number) {
  const ply = data.plies[game.plies[number - 1]];
  const opening = number <= game.label.opening;
  const criticism = opening ? undefined : data.texts[ply.criticism];
  return { ...ply, move: ply.name, words: data.texts[ply.words], position: data.texts[ply.position], opening, criticism };
}

const positionText = (game, number) => (number ? plyOf(game, number).position : data.texts[game.start]);

const letter = (seat) => "AB"[seat];
const badge = (seat) => html("span", { class: `badge seat${seat}` }, letter(seat));
const player = (game, seat) => shortName(data.bots[game.bots[seat]]);

function resultOf(game) {
  if (game.winner < 0) return game.isCutOff ? "Drawn, as the game reached its limit of moves" : "Drawn";
  return [player(game, game.winner), game.forfeit ? " wins by forfeit" : " wins"];
}
