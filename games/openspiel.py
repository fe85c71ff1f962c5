"""A game of OpenSpiel, named as in `openspiel.py:game=breakthrough`. A move is OpenSpiel's action number.

Separate the game's own parameters with semicolons, as in `game=hex(num_rows=5;num_cols=5)`.
"""

from __future__ import annotations

import pyspiel  # type: ignore[import-not-found]  # It comes with `pip install open_spiel`.
import umatobi


class OpenSpiel(umatobi.Game):
    def __init__(self, state: pyspiel.State) -> None:
        self.state = state

    @classmethod
    def start(cls, random: umatobi.Random, game: str = "tic_tac_toe") -> OpenSpiel:
        if game.partition("(")[0] not in pyspiel.registered_names():
            raise ValueError(f"OpenSpiel has no game {game!r}; `pyspiel.registered_names()` lists its games")
        try:
            loaded = pyspiel.load_game(game.replace(";", ","))
        except pyspiel.SpielError as error:
            raise ValueError(str(error)) from None
        kind = loaded.get_type()
        if not (
            loaded.num_players() == 2
            and kind.dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL
            and kind.chance_mode == pyspiel.GameType.ChanceMode.DETERMINISTIC
            and kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION
        ):
            raise ValueError(
                f"{game} is not for two players who take turns, with no chance and nothing hidden"
            )
        return cls(loaded.new_initial_state())

    @property
    def to_move(self) -> int:
        return max(int(self.state.current_player()), umatobi.FIRST)

    def legal_moves(self) -> list[int]:
        return list(self.state.legal_actions())

    def after(self, move: int) -> OpenSpiel:
        return OpenSpiel(self.state.child(move))

    def winner(self) -> int | None:
        if not self.state.is_terminal():
            return None
        first, second = self.state.returns()
        return umatobi.DRAW if first == second else umatobi.FIRST if first > second else umatobi.SECOND

    def __str__(self) -> str:
        return str(self.state)

    # A drawing need not show all that matters, such as a ko, so only the same moves give the same position.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, OpenSpiel) and self.state.history() == other.state.history()

    def __hash__(self) -> int:
        return hash(tuple(self.state.history()))
