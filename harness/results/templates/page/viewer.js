// Steps through one game.

const STEP_MS = 900;
const SOLVED_LEGEND = "The graph shows who is ahead with perfect play from each position.";
const PROVED_LEGEND = "This game is not solved, so a move is marked only where a search proved it:";

/**
 * `onStep` is told the number of each position that is stepped to. In a game that goes on, `offer` gives what a
 * drawing needs to let a person move in the last position.
 */
function viewer(whole, firstShown, onStep = () => {}, offer = undefined) {
  const last = whole.plies.length;
  const drawing = Object.hasOwn(drawings, whole.label.game) ? drawings[whole.label.game] : drawPicture;
  const isSolved = whole.lead !== null;
  let [game, plies, at] = [];
  let [number, timer] = [0, null];

  const board = html("div", { class: "board" });
  const legend = html("div", { class: "legend" });
  const caption = html("div", { class: "caption", "aria-live": "polite" });
  const moves = html("div", { class: "moves" });
  const counter = html("output", { style: `min-width:${2 * `${last}`.length + 2}ch` });
  const slider = html("input", { type: "range", max: last, "aria-label": "Move", oninput: () => step(+slider.value) });
  const play = html("button", { class: "play", onclick: () => (timer ? pause() : start()) }, "Play");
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
  const eyes = ["Everything", "A’s view", "B’s view"].map((name, place) =>
    html("button", { "aria-pressed": `${place === 0}`, onclick: () => (lookThrough(place), show(number)) }, name),
  );
  lookThrough(0);
  const leads = plies.map((ply) => (ply ?? game).lead);
  const graph = leadGraph(leads, whole.unit === "chance" ? 1000 : 1, step);
  const isMarked = whole.isOver && (isSolved || whole.label.has_proofs);
  const root = html(
    "div",
    { class: "viewer", tabindex: -1 },
    html("h2", {}, badge(0), player(game, 0), html("small", {}, " against "), badge(1), player(game, 1)),
    faint(shortName(game.label), `, round ${grouped(game.round)}`, game.seen_by !== undefined && `, as ${letter(game.seen_by)} sees it`),
    whole.views && html("div", { class: "eyes", role: "group", "aria-label": "What is shown" }, eyes),
    html("div", { class: "game" }, html("div", { class: "left" }, board, legend), controls, html("div", { class: "story" }, caption, isSolved && graph.root, moves)),
    faint(isMarked && [isSolved ? SOLVED_LEGEND : PROVED_LEGEND, " ✓ best move, ✗ mistake. "], "Keys: ← → Home End."),
    html("div", { class: "rules" }, prose(game.label.help)),
  );

  /** Switches to the game as it is first shown, or to one seat's view of it. */
  function lookThrough(place) {
    const seen = (game = { ...whole, ...whole.views?.[place - 1] });
    plies = [undefined, ...range(1, last + 1).map((number) => plyOf(game, number))];
    at = (number) => sceneOf(seen, number);
    eyes.forEach((eye, other) => (eye.ariaPressed = `${other === place}`));
    replace(moves, range(1, last + 1).map(moveButton));
  }

  function moveButton(target) {
    const { seat, move, criticism, decision, opening } = plies[target];
    const [kind, sign] = opening || seat === CHANCE ? ["faint", ""] : criticism ? ["bad", " ✗"] : decision ? ["good", " ✓"] : ["", ""];
    const attributes = { class: kind, tabindex: -1, title: `Move ${target}`, onclick: () => step(target) };
    return html("button", attributes, (seat === 0 || seat === 1) && `${letter(seat)}: `, html("bdi", {}, move), sign);
  }

  function show(wanted) {
    number = clamp(wanted, 0, last);
    const [ply, { scores, caption: words }] = [plies[number], at(number)];
    const firstSeat = plies[1]?.seat;
    const opening = html("p", {}, "The start. ", (firstSeat === 0 || firstSeat === 1) && [badge(firstSeat), "moves first."]);
    const { rules } = game.label;
    replace(board, drawing({ at, number, last, ply, row: game.source.parts[game.row], rules, ...(number === last && offer?.()) }));
    replace(legend, scores && html("p", { class: "scores" }, scores.map((score, seat) => html("span", {}, badge(seat), score))), words && faint(words));
    // A roll stays in sight while its player decides what to do with it.
    const rolled = ply && ply.seat !== CHANCE && plies[number - 1]?.seat === CHANCE && plies[number - 1].move !== HIDDEN;
    replace(caption, rolled && describe(game, plies[number - 1]), ply ? describe(game, ply, isSolved, plies[number + 1]) : opening,
      number === last && game.isOver ? conclude(game) : leads[number] !== null && faint(forecast(leads[number], game.unit)));
    [slider.value, counter.value] = [number, `${number} / ${last}`];
    graph.point(number);
    moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = moves.children[number - 1];
    current?.setAttribute("aria-current", "step");
    requestAnimationFrame(() => (moves.scrollTop = (current?.offsetTop ?? 0) - moves.clientHeight / 2));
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
  return Object.assign(root, { show, start });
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
  if (seat === CHANCE) return html("p", {}, "Chance draws ", move === HIDDEN ? "in secret" : drawDraw(move), ".");
  const who = seat === null ? "The mover" : [badge(seat), opening ? "The opening" : player(game, seat)];
  const again = seat !== null && next?.seat === seat && ", and moves again";
  const mark = () => {
    if (opening) return faint("Opening moves are drawn at random, and are not marked.");
    if (criticism) return html("p", { class: "bad" }, html("b", {}, "✗ Mistake: "), criticism, ".");
    if (decision) return html("p", { class: "good" }, "✓ No move is better.");
    return isSolved && faint("All moves here are worth the same.");
  };
  const plays = !opening && seat !== null && game.source.bots[game.bots[seat]].name === "you" ? " play " : " plays ";
  return [html("p", {}, who, plays, move === HIDDEN ? "in secret" : html("bdi", {}, move), words && `: ${words}`, again, "."), mark()];
}

function forecast(lead, unit) {
  if (unit === "chance") return `With perfect play from here, A’s chance to win is ${(50 + lead / 20).toFixed(1)}%.`;
  if (unit === "payoff") return `With perfect play from here, ${letter(+(lead < 0))} can expect ${Math.abs(lead) / 1000} more than the other.`;
  const margin = unit === "points" ? ` by ${counted(Math.abs(lead), "point")}` : "";
  return `With perfect play from here, ${lead ? `${letter(+(lead < 0))} wins${margin}` : "it is a draw"}.`;
}

function conclude(game) {
  const forfeit = game.forfeit && html("p", { class: "bad" }, player(game, 1 - game.winner), " forfeits ", game.forfeit);
  const paid = (payoff, seat) => payoff !== null && ` ${letter(seat)} gets ${+payoff.toFixed(3)}.`;
  return [forfeit, html("p", { class: "result strong" }, resultOf(game), ".", game.payoffs?.map(paid))];
}

/** Seat A's lead rises above the middle, and seat B's hangs below it. */
function leadGraph(leads, leastHeight, onPick) {
  const height = leads.reduce((most, lead) => Math.max(most, Math.abs(lead)), leastHeight);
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

/** Reads a move's number from an address. Gives the position to show, and a notice if that is not the one asked for. */
function wantedMove(game, typed) {
  const last = game.plies.length;
  if (typed === "end") return [last];
  if (typed === undefined || (/^\d+$/.test(typed) && +typed <= last)) return [+(typed ?? 0)];
  return [0, html("p", { class: "notice" }, `This game has ${counted(last, "move")}, and no move ${typed}. It is shown from its start.`)];
}
