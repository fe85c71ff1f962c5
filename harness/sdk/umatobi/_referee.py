"""Plays games as the program's referee does, in the caller's own process."""

from __future__ import annotations

import math
import os
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import GeneratorType, ModuleType
from typing import Any, Union

import umatobi

from . import DRAW, _values, _views
from ._assignment import KIT, Assignment
from ._clock import Limits, Stopwatch, TimeIsUp
from ._players import Bot, Player
from ._results import PlayedGame, Usage
from ._rules import AnyPosition, Rules, described, legal_moves, random_move
from ._streams import Stream

AGENTS = "random", "greedy", "lookahead", "mcts", "dp-optimal", "noisy-optimal"

Strategy = Callable[[list[AnyPosition], Stream], Any]
"""Gives a move for the last of a game's positions. With secrets, it is given only its view."""


@dataclass(frozen=True)
class Agent:
    """A built-in agent. Its effort is set by its options, and not by the clock."""

    name: str
    choose: Strategy


Entrant = Union[Player, Agent]


class Forfeit(Exception):
    """A bot has lost by its own fault. The message follows "it", and the cause is what it raised."""


class Referee:
    """Plays one game's rounds. Use it in a `with`, which lends the game to bots and removes their copies.

    With `on_failure`, a bot that fails is reported there and forfeits. Without, only a timeout forfeits,
    and anything else is an ordinary exception.
    """

    def __init__(
        self,
        rules: Rules,
        label: str,
        seed: str,
        limits: Limits,
        assignment: Assignment,
        on_failure: Callable[[Player, Forfeit], None] | None = None,
    ) -> None:
        self.rules, self.label, self.seed, self.limits = rules, label, seed, limits
        self.assignment, self.on_failure = assignment, on_failure
        self.players: list[Player] = []

    def __enter__(self) -> Referee:  # noqa: PYI034 (`Self` needs Python 3.11)
        self.earlier = umatobi._follow, random.getstate()
        umatobi._follow = self.rules.follower
        return self

    def __exit__(self, *_: object) -> None:
        for player in self.players:
            player.unload()
        umatobi._follow = self.earlier[0]
        random.setstate(self.earlier[1])

    def enter(self, bot: Bot, name: str = "", options: str = "") -> Entrant:
        """Takes whatever `practice` does, and sets the bot up."""
        if callable(bot) or isinstance(bot, ModuleType):
            name = name or getattr(bot, "__name__", "bot")
        elif isinstance(bot, str) and is_agent(bot):
            return Agent(name or bot.partition(":")[0], self.strategy(bot))
        elif os.path.isdir(bot) or os.path.isfile(bot) and os.fspath(bot).endswith(".py"):
            path = os.path.abspath(bot)
            name = name or os.path.basename(path if os.path.isdir(path) else os.path.splitext(path)[0])
        else:
            known = ", ".join(dict.fromkeys([*self.assignment.panel, *AGENTS[:4]]))
            raise ValueError(f"there is no bot `{bot}`; give a .py file, a folder, or one of {known}")
        player = Player(bot, name, options, self.assignment)
        self.players.append(player)
        self.set_up(player)
        return player

    def enter_opponent(self, bot: Bot) -> Entrant:
        """Also takes a name from the kit's panel."""
        if not isinstance(bot, str) or bot not in self.assignment.panel:
            return self.enter(bot)
        entry = self.assignment.panel[bot]
        return self.enter(in_kit(entry["source"]), bot, entry.get("options", ""))

    def strategy(self, spec: str) -> Strategy:
        if spec == "random":
            return lambda positions, stream: stream.choice(legal_moves(positions[-1]))
        try:
            from ._agents import strategy
        except ImportError:
            raise ValueError(
                "`random` is the only built-in agent in a bot's own copy of the module; "
                "use your course's kit, the installed module, or `umatobi match`"
            ) from None
        return strategy(spec, self.rules)

    def set_up(self, player: Player) -> None:
        request = {"protocol": 1, **self.rules.heading(), "options": player.options}
        request["move_ms"] = self.limits.move_ms
        request.update({"max_plies": self.rules.max_plies} if self.rules.max_plies else {})

        def start(request: object) -> None:
            player.load()
            if player.options and not player.setup:
                raise ValueError(f"{player.name} has no `setup(game)` to read options")
            if player.setup and player.setup(request) in (False, "unsupported"):
                raise ValueError(f"{player.name} says that it does not play {self.rules.name}")

        player.copy_files()
        random.seed(0)
        with self.blaming(player, f"did not start within {self.limits.setup_ms:,} ms"), player.at_home():
            self.stopwatch(self.limits.setup_ms / 1000).run(start, request)
        player.is_ready = True

    def stopwatch(self, allowance: float) -> Stopwatch:
        return Stopwatch(allowance if self.limits.are_enforced else math.inf)

    @contextmanager
    def blaming(self, player: Player, lateness: str) -> Iterator[None]:
        """Turns a bot's failure into a Forfeit. As in the program, the bot then starts afresh."""
        try:
            yield
            return
        except TimeIsUp as error:
            forfeit = Forfeit(lateness)
            forfeit.__cause__ = error
        except Forfeit as error:
            if not self.on_failure:
                raise ValueError(f"{player.name} {error}") from None
            forfeit = error
        except (Exception, SystemExit) as error:
            if not self.on_failure:
                raise
            if type(error).__name__ == "BdbQuit":
                raise KeyboardInterrupt from None
            forfeit = Forfeit(f"raised {type(error).__name__}: {error}")
            forfeit.__cause__ = error
        if self.on_failure:
            self.on_failure(player, forfeit)
        player.unload()
        raise forfeit

    def play(
        self,
        bot: Entrant,
        opponent: Entrant,
        round: int,
        seat: int,
        watch: Callable[[PlayedGame], None] | None = None,
    ) -> PlayedGame:
        """Plays one game, with the bot in this seat. `watch` sees it at the start and after every move."""
        running = RunningGame(self, (opponent, bot) if seat else (bot, opponent), round, seat)
        while not running.is_over():
            if watch:
                watch(running.record())
            running.play_move()
        running.announce_result()
        return running.record()


class RunningGame:
    def __init__(self, referee: Referee, seated: tuple[Entrant, Entrant], round: int, seat: int) -> None:
        self.referee, self.rules, self.limits = referee, referee.rules, referee.limits
        self.seated, self.round, self.seat = seated, round, seat
        first, second = (entrant.name for entrant in seated)
        self.names = first, second + ("-2" if first.lower() == second.lower() else "")
        key = "umatobi bot", referee.seed, referee.label, *self.names
        self.streams = [Stream(round, *key, seat) for seat in ("first", "second")]
        self.deal, self.positions, self.moves = self.rules.deal(
            referee.seed, referee.label, round, self.luck(0)
        )
        self.times: tuple[list[float], list[float]] = [], []
        self.banks = [self.limits.bank_ms / 1000] * 2
        self.forfeit = ""

    def luck(self, block: int) -> Stream:
        """The game's own stream. Its first block is for a secret deal, and each ply has one after that."""
        return Stream(
            self.round, "umatobi luck", self.referee.seed, self.referee.label, *self.names, block=block
        )

    def is_over(self) -> bool:
        return bool(self.forfeit) or self.positions[-1].is_over() or len(self.moves) == self.rules.max_plies

    def winner(self) -> int:
        winner = 1 - self.positions[-1].to_move if self.forfeit else self.positions[-1].winner()
        return DRAW if winner is None else winner

    def record(self) -> PlayedGame:
        times = self.times[self.seat]
        usage = Usage(max(times, default=0.0), sum(times), self.limits.bank_ms / 1000 - self.banks[self.seat])
        played = self.rules.opening, self.moves, self.positions, self.winner(), self.forfeit, usage
        return PlayedGame(self.round, self.names, self.seat, *played, self.payoffs())

    def payoffs(self) -> tuple[float | None, ...]:
        if not (self.rules.payoff_range and self.is_over()):
            return ()
        low, high = self.rules.payoff_range
        if self.forfeit:
            return tuple(None if seat == self.winner() else low for seat in (0, 1))
        return tuple(_values.payoffs(self.positions[-1]) or [(low + high) / 2] * 2)

    def view(self, seat: int) -> tuple[str, AnyPosition]:
        text = _views.write(self.positions[-1], seat)
        return text, _views.read(type(self.positions[-1]), text)

    def play_move(self) -> None:
        position = self.positions[-1]
        try:
            if _values.is_chance(position):
                move = random_move(position, self.luck(1 + len(self.moves)))
            elif isinstance(entrant := self.seated[position.to_move], Agent):
                known = [self.view(position.to_move)[1]] if self.rules.has_secrets else self.positions
                move = entrant.choose(known, self.streams[position.to_move])
            else:
                move = self.ask(entrant, position.to_move)
        except Forfeit as forfeit:
            self.forfeit = str(forfeit)
            return
        self.moves.append(move)
        self.positions.append(position.after(move))

    def ask(self, player: Player, seat: int) -> object:
        if not player.is_ready:
            self.referee.set_up(player)
        legal, bank = legal_moves(self.positions[-1]), self.banks[seat]
        news: dict[str, object] = {"new_game": not self.times[seat]}
        news.update({"bank_ms": int(bank * 1000)} if self.limits.bank_ms else {})
        turn = self.turn(player, seat, {"legal": list(legal)}, news)
        per_move = self.limits.move_ms / 1000
        stopwatch = self.referee.stopwatch(per_move + bank)
        with self.referee.blaming(player, f"went over its limit of {self.limits}"):
            try:
                with player.at_home():
                    # An empty bank still leaves a search its first move.
                    chosen = stopwatch.run(player.choose, turn, per_move or max(bank / 20, 1e-9))
            finally:
                self.times[seat].append(stopwatch.charged)
                self.banks[seat] = max(0.0, bank - max(0.0, stopwatch.charged - per_move))
            return checked(chosen, legal)

    def turn(
        self, player: Player, seat: int, now: dict[str, object], news: dict[str, object]
    ) -> umatobi.Turn:
        """The keys come in the order in which the program sends them. It also seeds `random`."""
        seed = self.streams[seat].number()
        random.seed(seed)
        position = self.positions[-1]
        past: dict[str, object] = {
            "history": list(self.moves),
            **({"deal": self.deal} if self.rules.game else {}),
        }
        if self.rules.has_secrets:
            text, position = self.view(seat)
            past = {"view": text}
        return {
            **self.rules.heading(),
            "position": described(position),
            "seat": seat,
            **now,
            **past,
            **news,
            **({"slot": 0} if player.is_lockstep else {}),
            "seed": seed,
        }

    def announce_result(self) -> None:
        winner = self.winner()
        for seat, player in enumerate(self.seated):
            if isinstance(player, Agent) or not (player.is_ready and player.on_game_end and self.times[seat]):
                continue
            result = "win" if winner == seat else "loss" if winner == 1 - seat else "draw"
            now = {
                "to_move": int(self.positions[-1].to_move == 1),
                "result": result,
                "forfeit": bool(self.forfeit),
            }
            stopwatch = self.referee.stopwatch((self.limits.move_ms or self.limits.bank_ms / 20) / 1000)
            try:
                with self.referee.blaming(player, "took too long at the end of a game"), player.at_home():
                    stopwatch.run(player.on_game_end, self.turn(player, seat, now, {}))
            except Forfeit:
                pass  # It costs no game, as this one is over.


def is_agent(spec: str) -> bool:
    return spec.partition(":")[0] in AGENTS


def in_kit(source: str) -> str:
    """A bot as the kit's rubric names it."""
    return source if is_agent(source) else str(KIT / source)


def checked(move: object, legal: list[Any]) -> object:
    """The program takes neither 1.0 nor True for 1."""
    if isinstance(move, GeneratorType):
        raise Forfeit("ended `choose` without yielding a move; yield any legal move first")
    plain = move if isinstance(move, str) else _values.whole(move)
    if plain not in legal:
        raise Forfeit(f"returned {move!r} from choose, which forfeits the game; return one of {legal}")
    return legal[legal.index(plain)]
