"""A game of OpenSpiel, named as in `openspiel.py:game=breakthrough`. A move is OpenSpiel's action number.

Separate the game's own parameters with semicolons, as in `game=hex(num_rows=5;num_cols=5)`.
Where information is hidden, a bot gets only its information state, or else its observation.
"""

from __future__ import annotations

import importlib
import json
import math
from typing import Any

import pyspiel  # type: ignore[import-not-found]  # It comes with `pip install open_spiel`.
import umatobi

Type = pyspiel.GameType


def load(name: str) -> pyspiel.Game:
    if name.startswith(("python_", "chat_")):
        importlib.import_module("open_spiel.python.games")  # This is slow, and registers those in Python.
    if name.partition("(")[0] not in pyspiel.registered_names():
        raise ValueError(f"OpenSpiel has no game {name!r}; `pyspiel.registered_names()` lists its games")
    try:
        game = pyspiel.load_game(name.replace(";", ","))
    except pyspiel.SpielError as error:
        raise ValueError(str(error)) from None
    kind = game.get_type()
    if game.num_players() != 2 or kind.dynamics == Type.Dynamics.MEAN_FIELD:
        raise ValueError(f"{name} is not for two players")
    if kind.chance_mode == Type.ChanceMode.SAMPLED_STOCHASTIC:
        raise ValueError(f"{name} draws its own chances, so its games cannot be played again")
    return game


def observe(state: pyspiel.State, seat: int) -> str:
    """All that OpenSpiel lets a player know, in the best form that the game has."""
    kind = state.get_game().get_type()
    if kind.provides_information_state_string:
        return str(state.information_state_string(seat))
    if kind.provides_observation_string:
        return str(state.observation_string(seat))
    if kind.provides_information_state_tensor:
        return str(state.information_state_tensor(seat))
    if kind.provides_observation_tensor:
        return str(state.observation_tensor(seat))
    raise ValueError(f"{kind.short_name} hides information, but does not say what a player knows")


class OpenSpiel(umatobi.Game):
    """A position, which holds a state, or a view, which holds only what `seen` lists."""

    def __init__(self, state: pyspiel.State, waiting: tuple[int, ...] = (), seen: Any = None) -> None:
        self.state = state
        # Where both players move at once, the first one's move waits here.
        self.waiting = waiting
        self.seen = seen

    @classmethod
    def start(cls, random: umatobi.Random, game: str = "tic_tac_toe") -> OpenSpiel:
        return cls(load(game).new_initial_state())

    @property
    def to_move(self) -> int:
        if self.seen:
            return int(self.seen["seat"])
        if self.state.is_simultaneous_node():
            return len(self.waiting)
        return umatobi.CHANCE if self.state.is_chance_node() else max(int(self.state.current_player()), 0)

    def legal_moves(self) -> list[int]:
        if self.seen:
            return list(self.seen["legal"])
        if self.state.is_chance_node():
            return [action for action, chance in self.state.chance_outcomes() if chance > 0]
        # A player who has no move while the other has one plays 0, which OpenSpiel then ignores.
        return list(self.state.legal_actions(self.to_move)) or [0]

    def weights(self) -> list[int]:
        return [math.ceil(chance * 2**31) for _, chance in self.state.chance_outcomes() if chance > 0]

    def after(self, move: int) -> OpenSpiel:
        if not self.state.is_simultaneous_node():
            return OpenSpiel(self.state.child(move))
        if not self.waiting:
            return OpenSpiel(self.state, (move,))
        state = self.state.clone()
        state.apply_actions([*self.waiting, move])
        return OpenSpiel(state)

    def winner(self) -> int | None:
        if self.seen or not self.state.is_terminal():
            return None
        first, second = self.state.returns()
        return umatobi.DRAW if first == second else umatobi.FIRST if first > second else umatobi.SECOND

    @property
    def payoff_range(self) -> tuple[float, float] | None:
        """A game that is simply won or lost needs no payoffs."""
        if self.seen:
            return None
        game = self.state.get_game()
        ends = game.min_utility(), game.max_utility()
        is_won_or_lost = game.get_type().utility == Type.Utility.ZERO_SUM and ends == (-1, 1)
        return None if is_won_or_lost or not math.isfinite(ends[1] - ends[0]) else ends

    def payoffs(self) -> list[float] | None:
        return self.state.returns() if self.is_over() else None

    def seen_by(self, seat: int) -> OpenSpiel | None:
        kind = self.state.get_game().get_type()
        is_open = kind.information == Type.Information.PERFECT_INFORMATION
        if is_open and kind.dynamics == Type.Dynamics.SEQUENTIAL:
            return None
        legal = self.legal_moves() if seat == self.to_move and not self.is_over() else []
        text = str(self.state) if is_open else observe(self.state, seat)
        return OpenSpiel(None, seen={"seat": seat, "legal": legal, "text": text})

    def write_view(self) -> str:
        return json.dumps(self.seen)

    @classmethod
    def read_view(cls, text: str) -> OpenSpiel:
        return cls(None, seen=json.loads(text))

    def __str__(self) -> str:
        return str(self.seen["text"] if self.seen else self.state)

    # A drawing need not show all that matters, such as a ko, so only the same moves give the same position.
    def key(self) -> object:
        return self.write_view() if self.seen else (tuple(self.state.history()), self.waiting)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OpenSpiel) and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())
