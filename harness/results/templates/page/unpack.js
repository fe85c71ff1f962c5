// Looks up the parts of the games that a page holds. report/page/viewer.rs and scenes.rs describe their form.

const CHANCE = 2;
const HIDDEN = "?";

function unpack(source) {
  const unpackGame = (game) => ({
    ...game,
    source,
    label: source.labels[game.label],
    isOver: game.winner !== null,
    winner: ["first", "second"].indexOf(game.winner),
    // A game that is not played out is a forfeit, or else a draw at max_plies.
    forfeit: game.winner === "draw" ? undefined : source.texts[game.ending],
    isCutOff: game.winner === "draw" && game.ending !== undefined,
  });
  return source.games.map(unpackGame);
}

const games = unpack(data);

/** The move that leads to position `number`, from 1. */
function plyOf({ source, plies, label }, number) {
  const ply = source.plies[plies[number - 1]];
  const opening = number <= label.opening;
  const [criticism, better] = opening ? [] : [source.texts[ply.criticism], ply.better];
  return { lead: null, cells: [], ...ply, move: ply.name, words: source.texts[ply.words] ?? "", opening, criticism, better };
}

/** The position after so many plies. A board gets its `frame`, and a `board` of cells with null for a hole. */
function sceneOf(game, number) {
  const { parts, plies, cells } = game.source;
  const scene = parts[number ? plies[game.plies[number - 1]].scene : game.start];
  if (scene.frame === undefined) return scene;
  const cellOf = (letter) => {
    const code = letter.codePointAt(0);
    const cell = cells[code - "0".codePointAt(0) - (code > 0xdfff ? 0x800 : 0)];
    return cell && { text: cell[0], seat: cell[1] };
  };
  return { ...scene, frame: parts[scene.frame], board: [...scene.board].map(cellOf), caption: parts[scene.caption] };
}

const letter = (seat) => "AB"[seat];
const badge = (seat) => html("span", { class: `badge seat${seat}` }, letter(seat));
const player = (game, seat) => shortName(game.source.bots[game.bots[seat]]);

function resultOf(game) {
  if (game.winner < 0) return game.isCutOff ? "Drawn, as the game reached its limit of moves" : "Drawn";
  const wins = game.source.bots[game.bots[game.winner]].name === "you" ? "You win" : [player(game, game.winner), " wins"];
  return [wins, game.forfeit && " by forfeit"];
}
