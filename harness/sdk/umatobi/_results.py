"""What `practice` returns, and how it looks in a terminal and in a notebook."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from itertools import zip_longest
from typing import Any

from . import DRAW, Count, Game, Leapfrog, Stones, _optional, _pictures, _values
from ._clock import Limits
from ._rules import AnyPosition


@dataclass(frozen=True)
class Usage:
    """The seconds that a bot was charged in one game."""

    slowest_move: float = 0.0
    total: float = 0.0
    from_bank: float = 0.0


@dataclass(frozen=True)
class PlayedGame:
    """One finished game. Printing it shows its last position."""

    round: int
    names: tuple[str, str]
    """The bots, by seat."""
    seat: int
    """The seat of the bot that practised."""
    opening: int
    """How many of the first moves were random."""
    moves: list[Any]
    positions: list[AnyPosition]
    """The start, and then the position after each move."""
    winner: int
    forfeit: str = ""
    """What the loser did, if it forfeited."""
    usage: Usage = field(default_factory=Usage)
    """The time of the bot that practised."""
    payoffs: tuple[float | None, ...] = ()
    """By seat, in a game that has them. A bot whose opponent forfeited has none."""

    def is_forfeited(self) -> bool:
        """Whether the bot that practised forfeited."""
        return bool(self.forfeit) and self.winner != self.seat

    def caption(self) -> str:
        outcome = "a draw" if self.winner == DRAW else f"{self.names[self.winner]} won"
        scores = _optional(self.positions[-1], "scores")
        score = f", {scores[0]} to {scores[1]}" if scores else ""
        if self.payoffs and not self.forfeit:
            score = f", with payoffs of {self.payoffs[0]:g} and {self.payoffs[1]:g}"
        if self.forfeit:
            score = f", as {self.names[1 - self.winner]} {self.forfeit}"
        return f"Round {self.round}, {self.names[0]} first against {self.names[1]}: {outcome}{score}"

    def __repr__(self) -> str:
        return f"{self.caption()}\n{drawing(self.positions[-1])}\n{self.move_list()}"

    def move_list(self) -> str:
        return "Moves: " + " ".join(map(str, self.moves))

    def _repr_html_(self) -> str:
        cell = '<td style="border:1px solid #8888;min-width:1.8em;height:1.8em;padding:0;text-align:center">'
        rows = ["".join(f"{cell}{escape(text)}</td>" for text in row) for row in grid(self.positions[-1])]
        board = "".join(f'<tr style="background:none">{row}</tr>' for row in rows)
        board = f'<table style="border-collapse:collapse;font-family:monospace">{board}</table>'
        drawing = board if rows else f"<pre>{escape(str(self.positions[-1]))}</pre>"
        return f"<p>{escape(self.caption())}</p>{drawing}<p>{escape(self.move_list())}</p>"


@dataclass(frozen=True)
class Practice:
    """The games of one call. Printing it shows the tally, and a game that was lost or else the last."""

    games: list[PlayedGame]
    limits: Limits = field(default_factory=Limits)

    @property
    def won(self) -> int:
        return sum(game.winner == game.seat for game in self.games)

    @property
    def drawn(self) -> int:
        return sum(game.winner == DRAW for game in self.games)

    @property
    def lost(self) -> int:
        return len(self.games) - self.won - self.drawn

    def tally(self) -> str:
        bot, opponent = self.games[0].names
        return f"{bot} against {opponent}: {tally(self.games)}"

    def footnote(self) -> str:
        return f"{time_used(self.games, self.limits)}\n{CAVEAT}"

    def shown(self) -> PlayedGame:
        return next((game for game in self.games if game.winner == 1 - game.seat), self.games[-1])

    def __repr__(self) -> str:
        return f"{self.tally()}\n\n{self.shown()}\n\n{self.footnote()}"

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self.tally())}</b></p>{self.shown()._repr_html_()}<p><small>{escape(self.footnote())}</small></p>"


CAVEAT = "Practice has no sandbox, and no limit on memory. `umatobi check` has both."


def tally(games: list[PlayedGame]) -> str:
    counted = Practice(games)
    forfeits = sum(game.is_forfeited() for game in games)
    by_forfeit = f" ({forfeits} by forfeit)" if forfeits else ""
    paid = [payoff for game in games for payoff in game.payoffs[game.seat :][:1] if payoff is not None]
    mean = f", with a mean payoff of {sum(paid) / len(paid):.4g}" if paid else ""
    return f"{counted.won} won, {counted.drawn} drawn, {counted.lost} lost{by_forfeit}{mean}"


def time_used(games: list[PlayedGame], limits: Limits) -> str:
    def most(seconds: Iterable[float]) -> str:
        return f"{1000 * max(seconds):,.1f} ms"

    used = f"Its slowest move took {most(game.usage.slowest_move for game in games)}"
    if limits.move_ms and limits.bank_ms:
        used += f", and it drew up to {most(game.usage.from_bank for game in games)} from its bank"
    else:
        used += f", and its slowest game {most(game.usage.total for game in games)}"
    return f"{used}. " + (f"The limit is {limits}." if limits.are_enforced else "No limit on time was kept.")


def drawing(position: AnyPosition) -> str:
    rows = grid(position)
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    lines = ["  " + " ".join(map(str.rjust, row, widths)) for row in rows]
    if isinstance(position, Game) and (picture := _pictures.of(position)):
        if picture.shape == "hex":
            lines = [" " * number + line for number, line in enumerate(lines)]
        lines += ["  " + line for line in picture.caption.splitlines()]
    if isinstance(position, Stones) and position.row:
        lines.append("  Left: " + " ".join(map(str, position.row)))
    if isinstance(position, Count):
        lines.append(f"  The count is at {position.said}, and whoever says {position.target} loses.")
    return "\n".join(lines) or str(position)


def grid(position: AnyPosition) -> list[list[str]]:
    """The position as rows of cells. It has none if only its text can be shown."""
    if isinstance(position, Game):
        picture = _pictures.of(position)
        return _pictures.as_grid(picture) if picture else _values.grid(position) or []
    if isinstance(position, Leapfrog):
        pieces = {cell: "AB"[seat] for seat in (0, 1) for cell in position.cells(seat)}
        cells = range(min(pieces), max(pieces) + 1)
        return [[pieces.get(cell, ".") for cell in cells], [str(cell) for cell in cells]]
    if isinstance(position, Stones):
        return [["A", "B"], [str(score) for score in position.scores]]
    return []
