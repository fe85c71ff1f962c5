// The board to click. It shows each state that its table publishes, and posts what the person does.

const [RETRY_MS, REPLAY_MS] = [1500, 450];
const table = document.getElementById("table");
const actions = document.querySelectorAll(".actions button");
let state = { version: -1 };
// How many plies the person has been shown, whose view is uncovered, and whether they play by keyboard.
let [seen, uncovered, usesKeys, replayTimer] = [0, null, false, null];

async function send(kind, more) {
  if (table.ariaBusy === "true") return;
  table.ariaBusy = "true";
  const body = JSON.stringify({ version: state.version, kind, ...more });
  await fetch("action", { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => (table.ariaBusy = "false"));
}

function render() {
  clearTimeout(replayTimer);
  const [game] = state.game ? unpack(state.game) : [];
  const isOpen = { undo: state.can_undo, hint: state.moves.length > 0 };
  for (const button of actions) button.disabled = state.is_busy || !(isOpen[button.dataset.kind] ?? true);
  table.ariaBusy = `${state.is_busy}`;
  if (!game) {
    seen = 0;
    return replace(table, state.error ? html("pre", { class: "output bad", role: "alert" }, state.error) : faint("Setting up…"));
  }
  if (state.needs_cover && uncovered !== state.mover) {
    const uncover = () => ((uncovered = state.mover), render());
    return replace(table, html("button", { class: "cover", onclick: uncover }, "Pass the screen to ", badge(state.mover), "and press here"));
  }
  const last = game.plies.length;
  const turn = turnOf(game, () => shown.show(last));
  const shown = viewer(game, Math.min(seen + 1, last), (number) => arrive(number, true), turn.offer);
  shown.querySelector(".story").prepend(turn.prompt);
  if (state.bot) shown.querySelector(".story").append(botReport(state.bot));
  replace(table, shown);

  /** The moves that are new are shown one after the other, unless the person steps through the game themselves. */
  function arrive(number, byHand) {
    clearTimeout(replayTimer);
    turn.describe(number === last, byHand);
    seen = byHand ? last : number;
    table.ariaBusy = `${state.is_busy || (number < last && !byHand)}`;
    if (number < last && !byHand) replayTimer = setTimeout(() => (shown.show(number + 1), arrive(number + 1)), matchMedia("(prefers-reduced-motion)").matches ? 0 : REPLAY_MS);
    else if (usesKeys && !byHand) table.querySelector(".target, .choices button")?.focus({ preventScroll: true });
  }
  arrive(Math.min(seen + 1, last));
}

/** The person's turn: which cells can be clicked next, and buttons for the moves that no click plays. */
function turnOf(game, redraw) {
  const moves = state.moves.map((move, place) => ({ ...move, choice: place + 1, play: () => send("move", { choice: place + 1 }) }));
  const prompt = html("div", { class: "prompt", role: "status" });
  let chosen = [];
  const fitting = (cells) => moves.filter(({ clicks }) => clicks.length && cells.every((cell, step) => clicks[step]?.includes(cell)));

  function click(cell) {
    const longer = [...chosen, cell];
    chosen = fitting(longer).length ? longer : chosen.includes(cell) ? [] : [cell];
    const [only, ...others] = fitting(chosen);
    if (chosen.length && !others.length && only.clicks.length === chosen.length) return only.play();
    redraw();
    describe(true);
    if (usesKeys) table.querySelector(".target")?.focus();
  }

  function offer() {
    if (!moves.length) return {};
    const next = [...fitting(chosen).flatMap(({ clicks }) => clicks[chosen.length] ?? []), ...fitting([]).flatMap(({ clicks }) => clicks[0])];
    const targets = new Map(next.map((cell) => [cell, () => click(cell)]));
    const hinted = moves[state.hint?.choice - 1]?.clicks.flat();
    return { mover: state.mover, picks: moves.map((move) => move.play), targets, chosen, hinted };
  }

  function describe(isLatest, byHand) {
    if (game.isOver) return replace(prompt, html("p", {}, html("b", {}, resultOf(game), "."), " Step back through the game to review it."));
    if (!isLatest) return replace(prompt, html("p", {}, byHand ? "This is an earlier position. Go to the end to play on." : "…"));
    if (state.is_busy) return replace(prompt, html("p", {}, state.bot ? "The bot is thinking…" : "…"));
    const needsButton = (move) => !move.clicks.length || (move.clicks.length === chosen.length && fitting(chosen).includes(move));
    const button = ({ name, words, choice, play }) =>
      html("button", { onclick: play, class: choice === state.hint?.choice && "hinted" }, html("bdi", {}, name), words && html("small", {}, ` ${words}`));
    const how = fitting([]).length ? `Click ${chosen.length ? "the next" : "a marked"} cell.` : "";
    const who = state.bot ? "Your move" : [player(game, state.mover), " is to move"];
    replace(prompt, html("p", {}, badge(state.mover), html("b", {}, who, ". "), how), state.hint && html("p", { class: "good" }, state.hint.text),
      html("div", { class: "choices" }, moves.filter(needsButton).map(button)));
  }
  return { prompt, offer, describe };
}

function botReport({ last_ms, total_ms, printed, failure, is_withheld }) {
  const milliseconds = (time) => `${time.toLocaleString("en", { maximumFractionDigits: time < 10 ? 1 : 0 })} ms`;
  const output = html("pre", { class: "output", tabindex: 0 }, printed.map(([heading, text]) => [html("b", {}, heading), `\n${text.trimEnd()}\n`]));
  requestAnimationFrame(() => (output.scrollTop = output.scrollHeight));
  return html(
    "div",
    { class: "bot" },
    failure && [html("p", { class: "bad", role: "alert" }, `The bot forfeits (${failure[0]})`), failure[1] && html("pre", { class: "output" }, failure[1])],
    faint(`The bot took ${milliseconds(last_ms)} for its last move, and ${milliseconds(total_ms)} in all.`),
    is_withheld && faint("What it prints is shown when the game is over."),
    printed.length > 0 && output,
  );
}

for (const button of actions) button.onclick = () => ((table.ariaBusy = "false"), send(button.dataset.kind));
addEventListener("keydown", () => (usesKeys = true), { capture: true });
addEventListener("pointerdown", () => (usesKeys = false));

for (;;) {
  const response = await fetch(`state?after=${state.version < 0 ? 2 ** 53 : state.version}`).catch(() => null);
  const latest = response?.ok && (await response.json().catch(() => null));
  if (latest && latest.version !== state.version) {
    state = latest;
    render();
  } else if (!latest) {
    state = { version: -1 };
    replace(table, html("p", { class: "notice", role: "alert" }, "The board is closed, or cannot be reached."));
    if (response && response.status < 500) break;
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}
