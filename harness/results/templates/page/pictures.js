// Draws a course's game: its board, or else its fields or its text.

const [UNIT, HEX_HEIGHT, LETTER_WIDTH] = [40, 40 * Math.sqrt(0.75), 9.5];
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * A drawing for any game, in the form that drawings.js describes. Its `targets` has, for each cell that may be
 * clicked, what that does; `chosen` are the cells that were clicked so far, and `hinted` those of a hint.
 */
function drawPicture(given) {
  const [scene, before] = [given.at(given.number), given.ply && given.at(given.number - 1)];
  if (scene.board) return drawBoard(scene, before, given);
  if (scene.fields) {
    const isChanged = (name, value) => before && !before.fields?.some((old) => old[0] === name && old[1] === value);
    const row = ([name, value]) => [html("dt", {}, name), html("dd", { class: isChanged(name, value) && "changed" }, value)];
    return html("dl", { class: "fields" }, scene.fields.map(row));
  }
  if (scene.text === undefined) return faint("The game could not run when this page was made, so there are no drawings.");
  const oldLines = before?.text?.split("\n");
  const line = (text, place) => [html("span", { class: oldLines && oldLines[place] !== text && "changed" }, text), "\n"];
  return html("pre", {}, scene.text.split("\n").map(line));
}

const layouts = new WeakMap();

/** The widths of the columns and the size of the whole, which hold for every position, so that nothing jumps. */
function layoutOf({ at, last }) {
  if (layouts.has(at)) return layouts.get(at);
  const [widths, needs] = [[], (text) => Math.max(UNIT, 14 + LETTER_WIDTH * [...text].length)];
  let [height, side, hasTop, isHex] = [0, 0, false, false];
  for (const { frame, board } of range(0, last + 1).map(at).filter((scene) => scene.board)) {
    let index = 0;
    for (const length of frame.lengths) {
      for (const column of range(0, length)) {
        widths[column] = Math.max(widths[column] ?? 0, needs(board[index++]?.text ?? ""), needs(frame.columns[column] ?? "") - 18);
      }
    }
    height = Math.max(height, frame.lengths.length);
    side = Math.max(side, ...frame.rows.map((label) => 12 + 7.5 * [...label].length));
    [hasTop, isHex] = [hasTop || frame.columns.length > 0, frame.shape === "hex"];
  }
  if (isHex) widths.fill(UNIT);
  const lefts = range(0, widths.length + 1).map((column) => widths.slice(0, column).reduce((sum, width) => sum + width, 0));
  const [top, margin] = [hasTop ? 20 : 0, isHex ? 8 : 3];
  const centre = (row, column) =>
    isHex ? [(column + 0.5 + row / 2) * UNIT, row * HEX_HEIGHT + UNIT / 2] : [lefts[column] + widths[column] / 2, (row + 0.5) * UNIT];
  const size = [lefts.at(-1) + (isHex ? ((height - 1) * UNIT) / 2 : 0), isHex ? (height - 1) * HEX_HEIGHT + UNIT : height * UNIT];
  const box = [-side - margin, -top - margin, size[0] + side + 2 * margin, size[1] + top + 2 * margin];
  return layouts.set(at, { widths, centre, box, isHex }).get(at);
}

function drawBoard({ frame, board }, before, given) {
  const { ply, targets = new Map(), chosen = [], hinted = ply?.better ?? [], mover } = given;
  const { widths, centre, box, isHex } = layoutOf(given);
  const places = frame.lengths.flatMap((length, row) => range(0, length).map((column) => [row, column]));
  const oldCell = (row, column) => {
    const start = before.frame.lengths.slice(0, row).reduce((sum, length) => sum + length, 0);
    return column < before.frame.lengths[row] ? before.board[start + column] : null;
  };
  const outline = (column, kind, inset) => {
    if (!isHex) return svg("rect", { class: kind, x: inset - widths[column] / 2, y: inset - UNIT / 2, width: widths[column] - 2 * inset, height: UNIT - 2 * inset, rx: 3 });
    const radius = (UNIT / 2 - inset) / Math.sqrt(0.75);
    const corner = (step) => [Math.sin, Math.cos].map((part) => (radius * part((step * Math.PI) / 3)).toFixed(1));
    return svg("polygon", { class: kind, points: range(0, 6).map(corner).join(" ") });
  };
  const piece = (column, seat, kind) => {
    const [width, height] = [widths[column] - 10 - 2 * seat, UNIT - 10 - 2 * seat].map((length) => length - 3 * isHex);
    return svg("rect", { class: `${kind} seat${seat}`, x: -width / 2, y: -height / 2, width, height, rx: seat ? 5 : 15 });
  };

  function drawCell(cell, index) {
    if (!cell) return null;
    const [row, column] = places[index];
    const name = frame.names?.[index] ?? (frame.columns[column] ?? "") + (frame.rows[row] ?? "");
    const old = before?.board && oldCell(row, column);
    const isChanged = before?.board && (old?.text !== cell.text || old?.seat !== cell.seat);
    const [onclick, isEmpty] = [targets.get(index), cell.seat === null && !cell.text];
    const kinds = { cell: true, changed: isChanged, target: onclick, chosen: chosen.includes(index) };
    const words = [name, cell.seat !== null && letter(cell.seat), cell.text !== name && cell.text].filter(Boolean).join(", ");
    const button = onclick ? { onclick, role: "button", tabindex: 0, "aria-label": words, onkeydown: moveOrPress } : {};
    // A cell that has no coordinates shows its name while it is empty.
    const text = cell.text || (isEmpty && !frame.columns.length && frame.names?.[index]);
    return svg(
      "g",
      { class: Object.keys(kinds).filter((kind) => kinds[kind]).join(" "), "data-name": name, transform: `translate(${centre(row, column)})`, ...button },
      svg("title", {}, words),
      outline(column, "ground", 0.5),
      cell.seat !== null && piece(column, cell.seat, "piece"),
      onclick && isEmpty && [piece(column, mover, "ghost"), !text && svg("circle", { class: `dot seat${mover}`, r: 3.5 })],
      text && svg("text", { class: cell.seat !== null ? "on-piece" : cell.text ? null : "name", ...fitted(text, isHex) }, text),
      ply?.cells.includes(index) && outline(column, "played", 1.5),
      hinted.includes(index) && [outline(column, "better", 2), isEmpty && !text && !onclick && svg("text", { class: "tick" }, "✓")],
    );
  }
  const label = (text, x, y, kind) => svg("text", { class: `label ${kind}`, x, y }, text);
  return svg(
    "svg",
    { class: "picture", viewBox: box.join(" "), role: targets.size ? "group" : "img", "aria-label": "The board", style: `--width:${box[2]};--height:${box[3]}` },
    frame.columns.slice(0, widths.length).map((text, column) => label(text, centre(0, column)[0], isHex ? -15 : -10, "")),
    frame.rows.slice(0, frame.lengths.length).map((text, row) => label(text, isHex ? (row * UNIT) / 2 - 6 : -6, centre(row, 0)[1], "side")),
    board.map(drawCell),
  );
}

/** A hexagon cannot grow for a long text, so the text is squeezed. */
const fitted = (text, isHex) => (isHex && [...text].length > 2 ? { textLength: UNIT - 12, lengthAdjust: "spacingAndGlyphs" } : {});

/** Enter and the space bar click a cell, and the arrows go to the nearest one that can be clicked. */
function moveOrPress(event) {
  const own = event.currentTarget;
  const [right, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  if (right === undefined && event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  event.stopPropagation();
  if (right === undefined) return own.dispatchEvent(new MouseEvent("click"));
  const from = own.getBoundingClientRect();
  const distance = (other) => {
    const [x, y] = ["x", "y"].map((axis) => other.getBoundingClientRect()[axis] - from[axis]);
    const ahead = x * right + y * down;
    return ahead > 2 ? ahead + 3 * Math.abs(x * down + y * right) : Infinity;
  };
  const others = [...own.closest(".board").querySelectorAll(".target")].filter((other) => distance(other) < Infinity);
  others.sort((a, b) => distance(a) - distance(b))[0]?.focus();
}

/** Chance's move: as dice if it looks like a roll, and else by its name. */
function drawDraw(move) {
  const name = `${move}`;
  if (!/^[1-6]([-,+&/][1-6]){0,5}$/.test(name)) return html("bdi", { class: "drawn" }, name);
  const pip = (place) => svg("circle", { cx: 8 + 8 * (place % 3), cy: 8 + 8 * Math.floor(place / 3), r: 2.8 });
  const die = (face) =>
    svg("svg", { class: "die", viewBox: "0 0 32 32", "aria-hidden": "true" }, svg("rect", { x: 1, y: 1, width: 30, height: 30, rx: 6 }), PIPS[face - 1].map(pip));
  return [html("bdi", {}, name), name.match(/\d/g).map(die)];
}
