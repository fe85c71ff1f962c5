// One drawing for each built-in game. It is given `at`, a function from a number to the position after so many
// plies; the `number` to draw, and the `last` one; the `ply` that led there, if any; the deal's `row`; and the
// game's `rules`. If a person is to move, it also gets their seat as `mover`, and `picks`, with what plays each move.

const drawings = {};

drawings.leapfrog = ({ at, number, ply, rules, mover, picks }) => {
  const [WIDTH, MOST_CELLS] = [40, innerWidth < 620 ? 12 : 22];
  const piecesOf = ({ cells }) =>
    cells
      .flatMap((own, seat) => own.map((cell, index) => ({ cell, seat, move: index + 1 })))
      .sort((a, b) => b.cell - a.cell);
  const pieces = piecesOf(at(number));
  const before = ply ? piecesOf(at(number - 1)) : pieces;

  // The piece that was picked is in the frontmost newly filled cell. The others keep their order.
  const picked = ply && before.find(({ seat, move }) => seat === ply.seat && move === ply.move);
  const landed = pieces.find(({ cell }) => !before.some((old) => old.cell === cell));
  const others = before.filter((piece) => piece !== picked);
  for (const piece of pieces) piece.from = (piece === landed ? picked : others.shift()).cell;

  const start = Math.min(...at(0).cells.flat());
  const first = clamp(rules.length - MOST_CELLS + 1, start, before.at(-1).cell);
  const last = clamp(first + MOST_CELLS - 1, pieces[0].cell, rules.length);
  const x = (cell) => (cell - first + 0.5) * WIDTH;
  const drawCell = (cell) => [
    svg("rect", { class: cell === rules.length ? "cell goal" : "cell", x: x(cell) - 19, y: 50, width: 38, height: 40, rx: 5 }),
    svg("text", { x: x(cell), y: 128 }, cell === rules.length ? "goal" : cell),
  ];
  const drawPiece = ({ cell, seat, move, from }) =>
    svg(
      "g",
      { class: `piece seat${seat} ${from === cell ? "" : "moved"} ${seat === mover ? "pick" : ""}`, style: `--from:${x(from) - x(cell)}px`, onclick: seat === mover && picks[move - 1] },
      svg("rect", { x: x(cell) - 16, y: 54, width: 32, height: 32, rx: seat ? 5 : 16 }),
      svg("text", { x: x(cell), y: 75 }, letter(seat) + move),
    );
  const drawArrow = (piece) => {
    const [from, to] = [x(piece.from), x(piece.cell)];
    const [kind, y, bend, tip] = piece === landed ? ["jump", 46, Math.max(-8, 26 - (to - from) / 4), -1] : ["catch-up", 94, 116, 1];
    return svg(
      "g",
      { class: `arrow seat${piece.seat}` },
      svg("path", { class: kind, d: `M${from + 3} ${y}C${from + 3} ${bend} ${to - 3} ${bend} ${to - 3} ${y}` }),
      // Pieces are numbered from the front, so the one that was picked may have had another name.
      piece === landed && piece.move !== picked.move && svg("text", { class: "former", x: from - 10, y: 42 }, letter(piece.seat) + picked.move),
      svg("path", { d: `M${to - 9} ${y + 5 * tip}L${to - 3} ${y}L${to + 1} ${y + 7 * tip}` }),
    );
  };
  const label = pieces.map(({ seat, cell }) => `${letter(seat)} in ${cell}`).join(", ");
  return svg(
    "svg",
    { class: "ruler", viewBox: `-2 0 ${x(last) + WIDTH / 2 + 4} 134`, role: "img", "aria-label": label },
    range(first, last + 1).map(drawCell),
    pieces.map(drawPiece),
    pieces.filter(({ from, cell }) => from !== cell).map(drawArrow),
  );
};

drawings.stones = ({ at, number, row, rules, picks }) =>
  track(row, (number) => row.length - at(number).left, number, rules.max_take, picks);

drawings.count = ({ at, number, rules, picks }) =>
  track(range(1, rules.target + 1), (number) => at(number).said, number, rules.max_say, picks, "fatal");

/** Things that the players use up from the front. `gone` says how many after so many plies. */
function track(things, gone, number, reach, picks = [], lastClass = "") {
  const MOST = innerWidth < 620 ? 60 : 120;
  const next = gone(number);
  const first = things.length <= MOST ? 0 : Math.max(0, Math.floor(next / 20) * 20 - 20);
  const end = Math.min(things.length, Math.max(first + MOST, next + reach));
  const kinds = new Map(range(next, next + reach).map((place) => [place, "reach"]));
  for (let ply = number; ply > 0 && gone(ply) > first; ply--) {
    const kind = `taken seat${(ply - 1) % 2} ${ply === number ? "latest" : ""}`;
    for (const place of range(gone(ply - 1), gone(ply))) kinds.set(place, kind);
  }
  const draw = (place) => [
    place === next + reach && html("span", { class: "bar" }),
    html(
      "span",
      { class: `${kinds.get(place) ?? ""} ${place === things.length - 1 ? lastClass : ""} ${picks[place - next] ? "pick" : ""}`, onclick: picks[place - next] },
      things[place],
    ),
  ];
  const hidden = (count) => count > 0 && html("small", {}, `… ${grouped(count)} more …`);
  return html("div", { class: "track" }, hidden(first), range(first, end).map(draw), hidden(things.length - end));
}
