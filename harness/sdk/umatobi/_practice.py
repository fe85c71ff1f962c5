"""Plays a few games in the caller's own process."""

from __future__ import annotations

import os

from . import Game
from ._assignment import Assignment
from ._clock import Limits
from ._players import Bot
from ._referee import Forfeit, Referee
from ._results import Practice
from ._rules import Rules, spec_in_kit


def practice(
    bot: Bot,
    opponent: Bot = "random",
    game: str | os.PathLike[str] | type[Game] = "leapfrog",
    *,
    rounds: int = 5,
    seed: int | str = 1,
    options: str = "",
    move_ms: int | None = None,
    bank_ms: int | None = None,
) -> Practice:
    """Plays each round from both seats, and returns the games. Print the result, or let a notebook show it.

    A bot is a `choose` function, a module, the path of a .py file or of a folder, or a built-in agent such
    as "lookahead:depth=2". The game is a spec, such as "count:target=21" or "othello.py:size=6", or a game's
    class. `options` are for the bot's `setup`. In a kit, the rubric's names for opponents and games work too.

    A bot that goes over `move_ms` and `bank_ms` forfeits. In a kit they are the rubric's unless you give
    them, and elsewhere there is no limit unless you do.

    This is ordinary Python: an exception comes with its traceback, and `breakpoint()` works. There is no
    sandbox and no limit on memory, so practise only against bots that you trust.
    """
    if rounds < 1:
        raise ValueError(f"rounds must be at least 1, not {rounds}")
    assignment = Assignment.read()
    limits = limits_of(assignment, move_ms, bank_ms)
    label = game if isinstance(game, str) and game in assignment.games else ""
    rules = Rules(spec_in_kit(assignment.games[label]["game"]) if label else game)
    with Referee(rules, label or rules.name, str(seed), limits, assignment) as referee:
        try:
            pair = referee.enter(bot, options=options), referee.enter_opponent(opponent)
        except Forfeit as forfeit:
            raise TimeoutError(f"a bot {forfeit}; do less while it loads and in `setup`") from None
        games = [referee.play(*pair, round, seat) for round in range(1, rounds + 1) for seat in (0, 1)]
    return Practice(games, limits)


def limits_of(assignment: Assignment, move_ms: int | None = None, bank_ms: int | None = None) -> Limits:
    given = {key: value for key, value in (("move_ms", move_ms), ("bank_ms", bank_ms)) if value is not None}
    known = {**assignment.limits, **given}
    numbers = {key: known[key] for key in ("move_ms", "bank_ms", "setup_ms") if key in known}
    limits = Limits(**numbers, are_enforced=bool(known))
    if min(limits.move_ms, limits.bank_ms) < 0 or limits.move_ms + limits.bank_ms == 0:
        raise ValueError("a bot needs some time; give `move_ms`, or `bank_ms` as a budget for the whole game")
    return limits
