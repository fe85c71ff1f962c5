"""Plays a few games in the caller's own process."""

from __future__ import annotations

import os
import random
from collections.abc import Callable
from typing import Any

import umatobi

from . import DRAW, Game, _values
from ._players import Bot, Player
from ._results import PlayedGame, Practice
from ._rules import Rules, described, legal_moves
from ._streams import Stream


def practice(
    bot: Bot,
    opponent: Bot = "random",
    game: str | os.PathLike[str] | type[Game] = "leapfrog",
    *,
    rounds: int = 5,
    seed: int | str = 1,
    options: str = "",
) -> Practice:
    """Plays each round from both seats, and returns the games. Print the result, or let a notebook show it.

    A bot is a `choose` function, a module, or the path of a .py file or of a folder with bot.py. The
    opponent may also be "random". The game is a spec, such as "count:target=21" or "othello.py:size=6",
    or a game's class. `options` are for the bot's `setup`.

    This is ordinary Python: an exception comes with its traceback, and `breakpoint()` works. There is no
    sandbox and no limit on time or memory, so practise only against bots that you trust.
    """
    if rounds < 1:
        raise ValueError(f"rounds must be at least 1, not {rounds}")
    rules = Rules(game)
    earlier = umatobi._follow, random.getstate()
    umatobi._follow = rules.follower
    try:
        players = [set_up(bot, rules, options), set_up(opponent, rules, "")]
        return Practice(
            [
                play(rules, players, seat, str(seed), round)
                for round in range(1, rounds + 1)
                for seat in (0, 1)
            ]
        )
    finally:
        umatobi._follow = earlier[0]
        random.setstate(earlier[1])


def set_up(bot: Bot, rules: Rules, options: str) -> Player:
    random.seed(0)
    player = Player(bot)
    request = {"protocol": 1, **rules.heading(), "options": options, "move_ms": 1000}
    request.update({"max_plies": rules.max_plies} if rules.max_plies else {})
    if options and not player.setup:
        raise ValueError(f"{player.name} has no `setup(game)` to read options")
    with player.at_home():
        if player.setup and player.setup(request) in (False, "unsupported"):
            raise ValueError(f"{player.name} says that it does not play {rules.name}")
    return player


def play(rules: Rules, players: list[Player], bot_seat: int, seed: str, round: int) -> PlayedGame:
    seated = players[::-1] if bot_seat else players
    first, second = (player.name for player in seated)
    second += "-2" if first.lower() == second.lower() else ""
    streams = [
        Stream(round, "umatobi bot", seed, rules.name, first, second, seat) for seat in ("first", "second")
    ]
    deal, positions, moves = rules.deal(seed, round)
    has_moved = [False, False]

    def call(function: Callable[[Any], Any], seat: int, now: dict[str, object], **news: object) -> object:
        """The keys come in the order in which the program sends them."""
        turn: umatobi.Turn = {
            **rules.heading(),
            "position": described(positions[-1]),
            "seat": seat,
            **now,
            "history": list(moves),
            **({"deal": deal} if rules.game else {}),
            **news,
            **({"slot": 0} if seated[seat].is_lockstep else {}),
            "seed": streams[seat].number(),
        }
        random.seed(turn["seed"])
        with seated[seat].at_home():
            return function(turn)

    while not positions[-1].is_over() and len(moves) != rules.max_plies:
        position = positions[-1]
        seat, legal = position.to_move, legal_moves(position)
        player = seated[seat]
        if player.choose is None:
            move = streams[seat].choice(legal)
        else:
            chosen = call(player.choose, seat, {"legal": list(legal)}, new_game=not has_moved[seat])
            move = checked(chosen, legal, player.name)
        has_moved[seat] = True
        moves.append(move)
        positions.append(position.after(move))
    winner = positions[-1].winner()
    for seat, player in enumerate(seated):
        if player.on_game_end and has_moved[seat]:
            result = "win" if winner == seat else "loss" if winner == 1 - seat else "draw"
            call(
                player.on_game_end,
                seat,
                {"to_move": positions[-1].to_move, "result": result, "forfeit": False},
            )
    return PlayedGame(
        round, (first, second), bot_seat, rules.opening, moves, positions, DRAW if winner is None else winner
    )


def checked(move: object, legal: list[Any], name: str) -> object:
    """The program takes neither 1.0 nor True for 1."""
    plain = move if isinstance(move, str) else _values.whole(move)
    if plain not in legal:
        raise ValueError(
            f"{name} returned {move!r} from choose, which would forfeit the game; return one of {legal}"
        )
    return legal[legal.index(plain)]
