"""The command line of a kit's `play.py`."""

from __future__ import annotations

import argparse
import io
import os
import re
import sys
import time
import traceback
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from ._agents import solver_for
from ._assignment import KIT, SOLVER, Assignment
from ._clock import TimeIsUp
from ._grade import Exam, report
from ._players import Bot, Player
from ._practice import limits_of
from ._referee import Entrant, Forfeit, Referee, in_kit, is_agent
from ._results import PlayedGame, tally, time_used
from ._rules import Rules, spec_in_kit
from ._watch import Progress, Watcher
from ._workspace import files_of

# Random streams are derived from the seed and the names, and these are what `umatobi check` uses.
SEED, NAME = "1", "student"
FEW_ROUNDS = 3
# Without --rounds, no further round is begun that would end after about this many seconds.
PATIENCE = 30
PYTHON = "py" if sys.platform == "win32" else "python3"


def main() -> int:
    """Returns 1 if the bot failed or forfeited, and 2 if the command was wrong."""
    # A console on Windows may lack a character that a game draws with.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    assignment = Assignment.read()
    try:
        return Session(assignment, parse_arguments(assignment)).run()
    except ValueError as error:
        print(f"play.py: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nStopped. For a shorter run, name one opponent, or add --rounds 1.")
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:  # noqa: BLE001 (the bots' are caught earlier, so this is the game's or the machine's)
        print(
            f"{own_frames(error)}play.py: cannot go on: {error!r}; unzip the kit anew, or tell your teacher"
        )
        return 2


def parse_arguments(assignment: Assignment) -> argparse.Namespace:
    def count(typed: str) -> int:
        if not typed.isdecimal() or int(typed) < 1:
            raise argparse.ArgumentTypeError(f"give a whole number from 1, not `{typed}`")
        return int(typed)

    parser = argparse.ArgumentParser(
        prog="play.py",
        description="Plays your bot against its opponents in grading, and shows the grade to expect.",
    )
    add = parser.add_argument
    names = ", ".join(assignment.panel).replace("%", "%%")
    others = "an agent such as lookahead:depth=2 or mcts:playouts=50, or the path of a bot"
    add("opponents", nargs="*", metavar="OPPONENT", help=f"play only these: {names}, {others}")
    usual = f"by default {FEW_ROUNDS}, or fewer if they are slow; grading plays up to {assignment.rounds}"
    add("--rounds", type=count, metavar="N", help=f"deals to play from both seats ({usual})")
    add("--game", choices=list(assignment.games), help="play only this game")
    add("--bot", default=str(KIT / "my-bot"), metavar="PATH", help="play this bot in place of my-bot")
    add("--watch", action="store_true", help="show one game, move by move")
    add("--step", action="store_true", help="the same, but wait for Enter before each move")
    add("--deal", type=count, default=1, metavar="N", help="the round to watch (by default 1)")
    add("--second", action="store_true", help="watch the game in which your bot moves second")
    add("--no-clock", action="store_true", help="never forfeit on time, as under a debugger or a profiler")
    return parser.parse_args()


class Session:
    """One run of `play.py`."""

    def __init__(self, assignment: Assignment, arguments: argparse.Namespace) -> None:
        self.assignment, self.arguments = assignment, arguments
        self.limits = replace(limits_of(assignment), are_enforced=not arguments.no_clock)
        panel = [name for name, entry in assignment.panel.items() if self.is_playable(entry["source"])]
        self.opponents: list[str] = list(dict.fromkeys(arguments.opponents)) or panel or ["random"]
        self.is_graded = bool(panel) and not (arguments.opponents or arguments.game)
        games = assignment.games
        in_python = [
            label for label in games if not (KIT / games[label]["game"].split(":")[0] / "Cargo.toml").exists()
        ]
        self.labels: list[str] = [arguments.game] if arguments.game else in_python
        self.failures: set[str] = set()
        self.has_failed = False

    def is_playable(self, source: str) -> bool:
        if is_agent(source):
            return "optimal" not in source.partition(":")[0] or SOLVER.is_file()
        return source in ("starter", "first-move") or any(
            name.endswith(".py") for name in files_of(KIT / source)
        )

    def run(self) -> int:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        if self.assignment.python not in ("", version):
            print(
                f"Warning: this is Python {version}, and grading uses {self.assignment.python}; install that one."
            )
        if self.arguments.watch or self.arguments.step:
            self.watch()
            return int(self.has_failed)
        exams = [self.examine(label) for label in self.labels]
        self.warn_of_packages()
        self.summarise(exams)
        return int(self.has_failed)

    def referee(self, label: str) -> Referee:
        rules = Rules(spec_in_kit(self.assignment.games[label]["game"]))
        return Referee(rules, label, SEED, self.limits, self.assignment, self.report_failure)

    def enter_opponents(self, referee: Referee) -> dict[str, Entrant]:
        opponents = {}
        for name in self.opponents:
            source = self.assignment.panel.get(name, {}).get("source", name)
            if "optimal" in source and is_agent(source) and referee.label not in self.assignment.forecasts:
                raise ValueError(
                    f"{name} needs a solved game, and {referee.label} is too large; try `lookahead`"
                )
            try:
                opponents[name] = referee.enter_opponent(name)
            except Forfeit as forfeit:
                raise ValueError(f"the opponent {name} cannot start, as it {forfeit}") from None
        return opponents

    def enter_bot(self, referee: Referee) -> Entrant | None:
        try:
            return referee.enter(self.arguments.bot, NAME)
        except Forfeit:
            print(f"Your bot cannot start, so it earns nothing in {referee.label}.")
            return None

    def report_failure(self, player: Player, forfeit: Forfeit) -> None:
        """Each way to fail is shown once."""
        is_students = player.bot == self.arguments.bot
        self.has_failed |= is_students
        who = "Your bot" if is_students else f"The opponent {player.name}"
        frames = own_frames(forfeit.__cause__) if forfeit.__cause__ else ""
        kind = who + (str(forfeit)[:12] if isinstance(forfeit.__cause__, (TimeIsUp, type(None))) else frames)
        if kind not in self.failures:
            self.failures.add(kind)
            print(f"{frames}{who} {forfeit}")
            if isinstance(forfeit.__cause__, ModuleNotFoundError):
                print("As in grading, it can import its own files and the game, but not the rest of the kit.")

    def watch(self) -> None:
        with self.referee(self.labels[0]) as referee:
            del self.opponents[1:]
            (opponent,) = self.enter_opponents(referee).values()
            if bot := self.enter_bot(referee):
                watcher = Watcher(self.arguments.step)
                game = referee.play(bot, opponent, self.arguments.deal, int(self.arguments.second), watcher)
                watcher.show(game)
                print(f"\n{game.caption()}\n{time_used([game], self.limits)}")

    def examine(self, label: str) -> Exam:
        exam = Exam(label, self.assignment)
        with self.referee(label) as referee:
            exam.payoff_range = referee.rules.payoff_range
            opponents = self.enter_opponents(referee)
            bot = self.enter_bot(referee)
            if SOLVER.is_file() and label in self.assignment.forecasts:
                exam.solver = solver_for(referee.rules)
            if not bot:
                return exam
            anchors = self.enter_anchors(referee) if self.is_graded else {}
            started, progress = time.monotonic(), Progress()
            for round in range(1, (self.arguments.rounds or min(FEW_ROUNDS, self.assignment.rounds)) + 1):
                for name, opponent in opponents.items():
                    where = f"Round {round} of {label}, against {name}"
                    progress.doing = where
                    pair = [referee.play(bot, opponent, round, seat, progress) for seat in (0, 1)]
                    exam.games.setdefault(name, []).extend(pair)
                    progress.say(f"{where}: {outcome(pair[0])} as first, {outcome(pair[1])} as second")
                for title, anchor in anchors.items() if round <= self.assignment.rounds else ():
                    progress.doing = f"Round {round} of {label}, {title} sets the scale"
                    for name, opponent in opponents.items():
                        pair = [referee.play(anchor, opponent, round, seat, progress) for seat in (0, 1)]
                        exam.anchors.setdefault(title, {}).setdefault(name, []).extend(pair)
                next_end = (time.monotonic() - started) * (round + 1) / round
                if not self.arguments.rounds and next_end > PATIENCE / len(self.labels):
                    break
        return exam

    def enter_anchors(self, referee: Referee) -> dict[str, Entrant]:
        """The bots at the ends of the scale play under the student's name."""
        anchors = {}
        for anchor in (anchor for end in self.assignment.scale.values() for anchor in end):
            if isinstance(anchor, str) and self.is_playable(anchor):
                try:
                    anchors[anchor] = referee.enter(self.anchor(anchor), NAME)
                except Forfeit as forfeit:
                    raise ValueError(f"{anchor}, in the scale, cannot start, as it {forfeit}") from None
        return anchors

    def anchor(self, name: str) -> Bot:
        if name == "first-move":
            return lambda turn: turn["legal"][0]
        if name != "starter":
            return in_kit(name)
        starter = ModuleType(name)
        exec(self.assignment.starter, vars(starter))  # noqa: S102 (it is our own code)
        return starter

    def warn_of_packages(self) -> None:
        """Names what the bot imports from this computer's packages, unless the rubric promises it."""
        promised = {"umatobi", *(package.partition(".")[0] for package in self.assignment.packages)}
        imported: set[str] = set()
        for name, file in files_of(Path(self.arguments.bot)).items():
            if name.endswith(".py"):
                code = file.read_text(encoding="utf-8", errors="replace")
                imported.update(re.findall(r"^\s*(?:from|import) +(\w+)", code, re.MULTILINE))
        for name in sorted(imported - promised):
            if re.search("(site|dist)-packages", getattr(sys.modules.get(name), "__file__", None) or ""):
                print(f"Warning: your bot imports {name}, which grading need not have; do without it.")

    def summarise(self, exams: list[Exam]) -> None:
        played = [
            (exam.label, name, game) for exam in exams for name in exam.games for game in exam.games[name]
        ]
        if not played:
            return
        print()
        bot = os.path.basename(os.path.abspath(self.arguments.bot))
        for exam in exams:
            for name, games in exam.games.items():
                print(f"{bot} against {name} in {exam.label}: {tally(games)}")
        print(time_used([game for _, _, game in played], self.limits))
        label, name, game = next(
            (entry for entry in played if entry[2].winner == 1 - entry[2].seat), played[0]
        )
        words = [name, *(["--game", label] if len(self.assignment.games) > 1 else []), "--step"]
        words += ["--deal", str(game.round)] * (game.round > 1) + ["--second"] * game.seat
        words += ["--bot", self.arguments.bot] * (self.arguments.bot != str(KIT / "my-bot"))
        command = " ".join(f'"{word}"' if " " in word else word for word in words)
        print(f"To step through a game that it {outcome(game)}: {PYTHON} play.py {command}")
        if not self.is_graded:
            return
        # A slow game may have had fewer rounds than another.
        rounds = min(
            self.assignment.rounds, *(games[-1].round for exam in exams for games in exam.games.values())
        )
        print(
            f"\nThe grade to expect in {self.assignment.title}, from {rounds} of {self.assignment.rounds} rounds"
        )
        print("\n".join(report(self.assignment, exams, self.is_playable)))
        more = f" For a surer figure, add --rounds {self.assignment.rounds}." * (
            rounds < self.assignment.rounds
        )
        print(f"Grading has other deals, and its own computer.{more}")


def outcome(game: PlayedGame) -> str:
    if game.is_forfeited():
        return "forfeited"
    return "won" if game.winner == game.seat else "lost" if game.winner == 1 - game.seat else "drew"


def own_frames(error: BaseException) -> str:
    """The traceback without the lines of this package, which mean nothing to a student."""
    ours = os.path.dirname(__file__) + os.sep, os.path.dirname(os.__file__) + os.sep + "contextlib", "<frozen"
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(ours)
    ]
    lines = traceback.StackSummary.from_list(frames).format()
    if isinstance(error, SyntaxError):
        lines += traceback.format_exception_only(type(error), error)[:-1]
    heading = "Time ran out here" if isinstance(error, TimeIsUp) else "Traceback"
    return (
        f"{heading} (most recent call last):\n{''.join(lines)}".replace(f"{KIT}{os.sep}", "") if lines else ""
    )
