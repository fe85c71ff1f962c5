// Steps through one game.

const STEP_MS = 900;
const MOST_MOVE_BUTTONS = 60;
const SOLVED_LEGEND = "The graph shows who wins with perfect play from each position.";
const PROVED_LEGEND = "This game is not solved, so a move is marked only where a search proved it:";

/** `onStep` is told the number of each position that is stepped to. */
function viewer(game, firstShown, onStep = () => {}) {
  const last = game.plies.length;
  const plies = [undefined, ...range(1, last + 1).map((number) => plyOf(game, number))];
  const leads = plies.map((ply) => (ply ?? game).lead);
  const drawing = Object.hasOwn(drawings, game.label.game) ? drawings[game.label.game] : drawPicture;
  const at = (number) => JSON.parse(positionText(game, number));
  const row = JSON.parse(data.texts[game.row]);
  const isSolved = game.lead !== null;
  let [number, timer] = [0, null];

  const board = html("div", { class: "board" });
  const caption = html("div", { class: "caption", "aria-live": "polite" });
  const moves = html("div", { class: "moves" });
  const counter = html("output");
  const slider = html("input", { type: "range", max: last, "aria-label": "Move", oninput: () => step(+slider.value) });
  const play = html("button", { class: "play", onclick: () => (timer ? pause() : start()) }, "Play");
  const graph = leadGraph(leads, step);
  const button = (label, sign, target) => html("button", { "aria-label": label, title: label, onclick: () => step(target()) }, sign);
  const controls = html(
    "div",
    { class: "controls" },
    button("Start", "«", () => 0),
    button("Back", "←", () => number - 1),
    play,
    button("Forward", "→", () => number + 1),
    button("End", "»", () => last),
    slider,
    counter,
  );
  const root = html(
    "div",
    { class: "viewer", tabindex: -1 },
    html("h2", {}, badge(0), player(game, 0), html("small", {}, " against "), badge(1), player(game, 1)),
    faint(shortName(game.label), `, round ${grouped(game.round)}`),
    html("div", { class: "game" }, board, html("div", {}, caption, controls, isSolved && graph.root, moves)),
    faint(isSolved ? SOLVED_LEGEND : PROVED_LEGEND, " ✓ best move, ✗ mistake. Keys: ← → Home End."),
    faint(game.label.help),
  );

  function show(wanted) {
    number = clamp(wanted, 0, last);
    const ply = plies[number];
    const firstSeat = plies[1]?.seat ?? null;
    const opening = html("p", {}, "The start. ", firstSeat !== null && [badge(firstSeat), "moves first."]);
    replace(board, drawing({ at, number, ply, row, rules: game.label.rules }));
    replace(caption, ply ? describe(game, ply, isSolved, plies[number + 1]) : opening,
      number === last ? conclude(game) : leads[number] !== null && faint(forecast(leads[number], game.points)));
    [slider.value, counter.value] = [number, `${number} / ${last}`];
    graph.point(number);
    showMoves();
  }

  function showMoves() {
    const first = Math.floor(Math.max(0, number - 1) / MOST_MOVE_BUTTONS) * MOST_MOVE_BUTTONS + 1;
    const moveButton = (target) => {
      const { seat, move, criticism, decision, opening } = plies[target];
      const [kind, sign] = opening ? ["faint", ""] : criticism ? ["bad", " ✗"] : decision ? ["good", " ✓"] : ["", ""];
      const attributes = { class: kind, tabindex: -1, "aria-current": target === number && "step", title: `Move ${target}` };
      return html("button", { ...attributes, onclick: () => step(target) }, seat !== null && `${letter(seat)}: `, html("bdi", {}, move), sign);
    };
    // The button that has the focus is about to go, and the keys must keep working.
    if (moves.contains(document.activeElement)) root.focus({ preventScroll: true });
    replace(moves, range(first, Math.min(last + 1, first + MOST_MOVE_BUTTONS)).map(moveButton));
  }

  function step(wanted) {
    pause();
    show(wanted);
    onStep(number);
  }

  function pause() {
    clearInterval(timer);
    [timer, play.textContent] = [null, "Play"];
  }

  function start() {
    step(number === last ? 0 : number + 1);
    play.textContent = "Pause";
    timer = setInterval(() => {
      if (!isShown(root)) return pause();
      show(number + 1);
      onStep(number);
      if (number === last) pause();
    }, STEP_MS);
  }

  root.addEventListener("steer", ({ detail: event }) => {
    const target = { ArrowLeft: number - 1, ArrowRight: number + 1, Home: 0, End: last }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    step(target);
  });
  show(firstShown);
  return root;
}

const isShown = (element) => element.isConnected && !element.closest("details:not([open])");

// Keys go to the viewer that has the focus or whose heading has it, or else to the first one in sight.
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const inSight = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return isShown(element) && bottom > innerHeight / 4 && top < innerHeight;
  };
  const focused = event.target.closest(".viewer") ?? event.target.closest("details[open]")?.querySelector(".viewer");
  const target = focused ?? [...document.querySelectorAll(".viewer")].find(inSight);
  target?.dispatchEvent(new CustomEvent("steer", { detail: event }));
});

function describe(game, { seat, move, words, opening, decision, criticism }, isSolved, next) {
  const who = seat === null ? "The mover" : [badge(seat), opening ? "The opening" : player(game, seat)];
  const again = seat !== null && next?.seat === seat && ", and moves again";
  const mark = () => {
    if (opening) return faint("Opening moves are drawn at random, and are not marked.");
    if (criticism) return html("p", { class: "bad" }, html("b", {}, "✗ Mistake: "), criticism, ".");
    if (decision) return html("p", { class: "good" }, "✓ No move is better.");
    return isSolved && faint("All moves here are worth the same.");
  };
  return [html("p", {}, who, " plays ", html("bdi", {}, move), words && `: ${words}`, again, "."), mark()];
}

function forecast(lead, hasPoints) {
  const margin = hasPoints ? ` by ${counted(Math.abs(lead), "point")}` : "";
  return `With perfect play from here, ${lead ? `${letter(+(lead < 0))} wins${margin}` : "it is a draw"}.`;
}

function conclude(game) {
  const forfeit = game.forfeit && html("p", { class: "bad" }, player(game, 1 - game.winner), " forfeits ", game.forfeit);
  return [forfeit, html("p", { class: "result strong" }, resultOf(game), ".")];
}

/** Seat A's lead rises above the middle, and seat B's hangs below it. */
function leadGraph(leads, onPick) {
  const height = leads.reduce((most, lead) => Math.max(most, Math.abs(lead)), 1);
  const area = (seat, side) => {
    const steps = leads.map((lead, number) => `V${-side(lead, 0)}H${number + 1}`).join("");
    return svg("path", { class: `seat${seat}`, d: `M0 0${steps}V0Z` });
  };
  const cursor = svg("line", { class: "cursor", y1: -height, y2: height });
  const pick = (event) => {
    const { left, width } = root.getBoundingClientRect();
    onPick(Math.floor(((event.clientX - left) / width) * leads.length));
  };
  const frame = { viewBox: `0 ${-height} ${leads.length} ${2 * height}`, preserveAspectRatio: "none" };
  const root = html(
    "div",
    { class: "graph", role: "img", "aria-label": "Who is winning, move by move", onclick: pick },
    svg("svg", frame, area(0, Math.max), area(1, Math.min), svg("line", { x2: leads.length }), cursor),
    html("small", {}, "A is winning"),
    html("small", {}, "B is winning"),
  );
  return { root, point: (number) => fill(cursor, { x1: number + 0.5, x2: number + 0.5 }, []) };
}
