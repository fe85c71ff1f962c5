"""Runs a Python game for the harness, by the messages of the game crate's `custom/wire.rs`."""

from __future__ import annotations

import dataclasses
import gc
import inspect
import json
import os
import signal
import struct
import sys
import traceback

import umatobi
from umatobi import _pictures as pictures
from umatobi import _values as values
from umatobi import _views as views
from umatobi._course import Fault, PythonGame
from umatobi_imports import hash_imports

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, NoReturn

LOAD, CONFIGURE, RUN, READ_VIEW = 0x10, 0x11, 0x12, 0x13
ANSWER, REFUSED, FAILED = 0xF8, 0xFA, 0xFB
START, AFTER, TEXT, SCORES, ESTIMATE, IDENTIFY, HASH, EQUAL, RECALL, IMPORTS = range(1, 11)
WEIGHTS, PAYOFFS, PAYOFF_RANGE, VIEW, GUESS = range(11, 16)
MOVES, JSON, GRID, DRAWING, PICTURE = range(5)
NO_GUESS = 4

HEADER = struct.Struct("<BI")
OPERATION = struct.Struct("<4I")
STATUS = struct.Struct("<BBH")
NUMBER = struct.Struct("<I")

LONGEST_TEXT = 64 << 10
SECONDS_PER_OPERATION = 5
SECONDS_TO_LOAD = 20

UNHASHABLE = (
    "has a position that cannot be hashed ({}); use `@dataclass(frozen=True)`, "
    "with tuples, strings and frozensets in place of lists, dicts and sets"
)


class Server:
    game: PythonGame
    settings: dict[str, Any]
    has_own_is_chance = False

    def __init__(self) -> None:
        # The pipes move off standard input and output, so that `print` and `input` cannot touch them.
        self.requests = open(os.dup(0), "rb")  # noqa: SIM115 (open for life)
        self.replies = open(os.dup(1), "wb")  # noqa: SIM115 (open for life)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.folder = os.getcwd() + os.sep
        # A bot's copy of the game works in another folder, so this one must not rely on its own.
        os.chdir(os.environ["TMPDIR"])
        # Positions hold no cycles as a rule, and looking for some among a million of them is slow.
        if hasattr(gc, "set_threshold"):  # PyPy has another kind of collector.
            gc.set_threshold(100_000)
        # What the interpreter and this script have loaded is not the game's doing.
        self.earlier_modules = set(sys.modules)
        self.slots: dict[int, tuple[umatobi.Game, list[Any]]] = {}
        self.identities: dict[umatobi.Game, int] = {}
        self.identified: list[umatobi.Game] = []
        # The kind of the request that is being answered, and the index of its current operation.
        self.kind: int | None = None
        self.operation: int | None = None
        self.seconds_stuck = 0
        self.first_position: object = None

    def serve(self) -> None:
        handlers = {LOAD: self.load, CONFIGURE: self.configure, RUN: self.run, READ_VIEW: self.read_view}
        while header := self.requests.read(HEADER.size):
            kind, length = HEADER.unpack(header)
            body = self.requests.read(length)
            self.seconds_stuck = 0
            self.kind = kind
            try:
                answer = handlers[kind](body)
            except BaseException as error:  # noqa: BLE001 (even `exit` is to be reported)
                self.fail(self.explain(error))
            self.kind = None
            self.send(ANSWER, answer)

    def send(self, kind: int, body: bytes) -> None:
        self.replies.write(HEADER.pack(kind, len(body)) + body)
        self.replies.flush()

    def load(self, body: bytes) -> bytes:
        request = json.loads(body)
        if request["watchdog"]:
            signal.signal(signal.SIGALRM, self.tick)
            signal.setitimer(signal.ITIMER_REAL, 1, 1)
        self.game = PythonGame(self.folder + request["file"])
        self.game.game_class._lower_wins = request["lower_wins"]
        about = inspect.cleandoc(self.game.module.__doc__ or "")
        members = self.find_members()
        try:
            settings = values.settings(self.game.game_class)
        except Fault as fault:
            fault.location = fault.location or members.get(fault.method, "")
            raise
        chance = getattr(self.game.game_class, "has_chance", False) is True
        self.has_own_is_chance = hasattr(self.game.game_class, "is_chance")
        return values.to_json({"about": about, "settings": settings, "members": members, "chance": chance})

    def find_members(self) -> dict[str, str]:
        """The file and line of each method that the game's own files define. Fields go by their class."""
        cls = self.game.game_class
        members = dict.fromkeys(["to_move", "payoff_range", "__eq__"], self.game.location_of(cls))
        for base in reversed(cls.__mro__):
            for name, member in vars(base).items():
                function = getattr(member, "fget", None) or getattr(member, "__func__", member)
                code = getattr(function, "__code__", None)
                if code and code.co_filename.startswith(self.folder):
                    members[name] = f"{code.co_filename.removeprefix(self.folder)}:{code.co_firstlineno}"
        return members

    def configure(self, body: bytes) -> bytes:
        self.settings = dict(json.loads(body))
        random = umatobi.Random(0)
        try:
            position = self.game.start(self.settings, random)
        except ValueError as error:
            self.send(REFUSED, f"{error} ({self.location(error)})".encode("utf-8", "replace"))
            os._exit(1)
        self.first_position = position
        self.check_members(position)
        self.store(0, position, "start")
        traits = {
            "dealt": random._state != 0,
            "scores": values.scores(position) is not None,
            "estimate": values.has_estimate(position),
            "secrets": views.has_secrets(position),
        }
        return values.to_json(traits)

    def check_members(self, position: object) -> None:
        values.check_position(position, "start")
        cls: Any = type(position)
        location = self.game.location_of(cls)
        if (
            hasattr(position, "payoffs") != hasattr(position, "payoff_range")
            and cls.winner is umatobi.Game.winner
        ):
            remedy = "give it both `payoff_range = (LOWEST, HIGHEST)` and `payoffs()`"
            raise Fault(f"has only half of what payoffs need; {remedy}", location=location)
        for name in ("legal_moves", "after", *([] if hasattr(position, "payoff_range") else ["winner"])):
            if getattr(cls, name) is getattr(umatobi.Game, name):
                raise Fault(
                    f"has no method `{name}`; add `def {name}(self…):` to the class", location=location
                )
            if not callable(getattr(position, name)):
                raise Fault(f"has `{name}` as a field or a property; make it a plain method", name)
        if not hasattr(position, "to_move"):
            raise Fault("has no `to_move`; add a field `to_move: int = umatobi.FIRST`", location=location)
        if cls.__eq__ is object.__eq__:
            message = (
                "cannot compare positions; use `@dataclass(frozen=True)`, or define `__eq__` and `__hash__`"
            )
            raise Fault(message, location=location)
        twin = self.game.start(self.settings, umatobi.Random(0))
        if self.hash(position) != self.hash(twin) and position == twin:
            raise Fault(
                "gives equal positions different hashes; hash only what `__eq__` compares", "__hash__"
            )

    def run(self, body: bytes) -> bytes:
        results = bytearray()
        slots = self.slots
        for self.operation, (code, slot, first, second) in enumerate(OPERATION.iter_unpack(body)):
            self.seconds_stuck = 0
            if code == AFTER:
                position, moves = slots[first]
                move = moves[second - 1]
                results += self.store(slot, position.after(move), "after")
                results += values.name(move)
            elif code == TEXT:
                text = self.text(slot, first)
                results += NUMBER.pack(len(text)) + text
            elif code == IDENTIFY:
                results += NUMBER.pack(self.identify(slots[slot][0]))
            elif code == WEIGHTS:
                position, moves = slots[slot]
                weights = values.weights(position, len(moves)) if moves and self.is_chance(position) else []
                results += struct.pack(f"<I{len(weights)}I", len(weights), *weights)
            elif code == VIEW:
                text = self.view(slot, first, second)
                results += NUMBER.pack(len(text)) + text
            elif code in (PAYOFFS, PAYOFF_RANGE):
                pair = (values.payoffs if code == PAYOFFS else values.payoff_range)(slots[slot][0])
                results += struct.pack("<?dd", pair is not None, *(pair or (0, 0)))
            elif code == GUESS:
                guess = getattr(slots[first][0], "guess", None)
                if callable(guess):
                    results += self.store(slot, guess(umatobi.Random(second)), "guess")
                else:
                    results += STATUS.pack(NO_GUESS, 0, 0)
            elif code == RECALL:
                self.store(slot, self.identified[first], "after")
            elif code == START:
                position = self.game.start(self.settings, umatobi.Random(first | second << 32))
                results += self.store(slot, position, "start")
            elif code == SCORES:
                scores = values.scores(slots[slot][0])
                results += struct.pack("<?ii", scores is not None, *(scores or (0, 0)))
            elif code == ESTIMATE:
                results += struct.pack("<d", values.estimate(slots[slot][0]))
            elif code == HASH:
                results += struct.pack("<q", self.hash(slots[slot][0]))
            elif code == EQUAL:
                results.append(bool(slots[slot][0] == slots[first][0]))
            elif code == IMPORTS:
                # A large package takes a while to read, which is no fault of the game's.
                timer = signal.setitimer(signal.ITIMER_REAL, 0)
                text = hash_imports(set(sys.modules) - self.earlier_modules, self.folder).encode()
                signal.setitimer(signal.ITIMER_REAL, *timer)
                results += NUMBER.pack(len(text)) + text
        return bytes(results)

    def store(self, slot: int, position: umatobi.Game, method: str) -> bytes:
        """Puts what `method` returned in a slot, and returns its status."""
        values.check_position(position, method)
        try:
            winner = position.winner()
        except (TypeError, ValueError):
            # The default `winner` stumbles over payoffs of the wrong kind, which this names.
            values.payoffs(position)
            raise
        if winner is None:
            moves = values.moves(position)
            self.slots[slot] = position, moves
            is_chance = self.has_own_is_chance and values.is_chance(position)
            return STATUS.pack(umatobi.CHANCE if is_chance else values.to_move(position), 3, len(moves))
        self.slots[slot] = position, []
        return STATUS.pack(position.to_move == umatobi.SECOND, values.winner(winner), 0)

    def is_chance(self, position: umatobi.Game) -> bool:
        return values.is_chance(position) if self.has_own_is_chance else position.to_move == umatobi.CHANCE

    def view(self, slot: int, source: int, seat: int) -> bytes:
        position, moves = self.slots[source]
        text = views.write(position, seat)
        if len(text) > LONGEST_TEXT:
            raise Fault(
                f"has a view of {len(text):,} bytes, past the limit of 64 KiB; keep less in it", "seen_by"
            )
        self.store_view(slot, text, bool(moves) and position.to_move == seat and not self.is_chance(position))
        return text.encode("utf-8", "replace")

    def read_view(self, body: bytes) -> bytes:
        slot, is_to_move = struct.unpack_from("<II", body)
        self.store_view(slot, body[8:].decode(), is_to_move)
        return NUMBER.pack(len(self.slots[slot][1]))

    def store_view(self, slot: int, text: str, is_to_move: bool) -> None:
        view = views.read(self.game.game_class, text)
        self.slots[slot] = view, values.moves(view) if is_to_move else []

    def text(self, slot: int, what: int) -> bytes:
        position, moves = self.slots[slot]
        if what == MOVES:
            # Python writes a list of numbers as JSON does, and much faster.
            return str(moves).encode() if moves and type(moves[0]) is int else values.to_json(moves)
        if what == JSON:
            text, method, remedy = values.state(position), "after", "keep less in a position"
        elif what == GRID:
            text, method, remedy = values.to_json(values.grid(position)), "grid", "make the grid smaller"
        elif what == PICTURE:
            picture = pictures.of(position)
            text, method, remedy = (
                values.to_json(picture and pictures.described(picture)),
                "picture",
                "draw less",
            )
        else:
            text, method, remedy = values.drawing(position).encode("utf-8", "replace"), "__str__", "draw less"
        if len(text) > LONGEST_TEXT:
            raise Fault(
                f"describes a position in {len(text):,} bytes, past the limit of 64 KiB; {remedy}", method
            )
        return text

    def hash(self, position: object) -> int:
        try:
            return hash(position)
        except TypeError as error:
            location = self.location(error) or self.game.location_of(type(position))
            raise Fault(UNHASHABLE.format(error), location=location) from None

    def identify(self, position: umatobi.Game) -> int:
        try:
            number = self.identities.setdefault(position, len(self.identified))
        except TypeError:
            self.hash(position)
            raise
        if number == len(self.identified):
            self.identified.append(position)
        return number

    def tick(self, _signal: int, frame: FrameType | None) -> None:
        """Counts ticks and not time, so that a process which was suspended has not hung."""
        self.seconds_stuck += 1
        limit = SECONDS_TO_LOAD if self.kind == LOAD else SECONDS_PER_OPERATION
        if self.kind and self.seconds_stuck > limit:
            message = f"took more than {limit} seconds over one step; look for a loop that never ends"
            self.fail(Fault(message, location=self.innermost(traceback.extract_stack(frame))))

    def innermost(self, frames: traceback.StackSummary) -> str:
        """The last of these frames that is in the game's own files."""
        own = [frame for frame in frames if frame.filename.startswith(self.folder)]
        return f"{own[-1].filename.removeprefix(self.folder)}:{own[-1].lineno}" if own else ""

    def location(self, error: BaseException) -> str:
        if isinstance(error, SyntaxError) and (error.filename or "").startswith(self.folder):
            return f"{(error.filename or '').removeprefix(self.folder)}:{error.lineno or 1}"
        return self.innermost(traceback.extract_tb(error.__traceback__))

    def explain(self, error: BaseException) -> Fault:
        if isinstance(error, Fault):
            return error
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        message = f"raised {type(error).__name__}{': ' if text else ''}{text}"
        location = self.location(error)
        if not location and self.kind == CONFIGURE and isinstance(error, TypeError):
            remedy = "give every field a default, or write `start(cls, random)`"
            return Fault(f"{message}; {remedy}", location=self.game.location_of(self.game.game_class))
        if not location and "truth value" in text and (field := array_field(self.first_position)):
            cause = (
                f"the `__eq__` that `dataclass` wrote cannot compare its field `{field}`, which is an array"
            )
            remedy = "define `__eq__`, as with `np.array_equal`, or keep a tuple there"
            return Fault(f"cannot compare positions: {cause}; {remedy}", "__eq__")
        return Fault(f"{message}; {remedy_for(error)}", location=location)

    def fail(self, fault: Fault) -> NoReturn:
        operation = self.operation if self.kind == RUN else None
        failure = {"operation": operation, "location": fault.location, "method": fault.method}
        self.send(FAILED, values.to_json({**failure, "message": str(fault)[:2000]}))
        os._exit(1)


def array_field(position: Any) -> str:
    names = getattr(position, "__dataclass_fields__", ())
    return next((name for name in names if getattr(getattr(position, name, None), "ndim", 0)), "")


def remedy_for(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return (
            f"install that package with `{sys.executable} -m pip install`, without `-e` and not "
            "through PYTHONPATH, or, if it is a file of yours, "
            "put both in a folder, with the game as game.py"
        )
    if isinstance(error, dataclasses.FrozenInstanceError):
        return "that changes a position in place, so return a new one, as `dataclasses.replace` does"
    if isinstance(error, OSError):
        return (
            "a game runs in a sandbox, and can read only the files in its folder: "
            "open them in `start`, or from `Path(__file__).parent`"
        )
    if isinstance(error, TypeError) and str(error).endswith("() takes no arguments"):
        return "put `@dataclass(frozen=True)` above the class"
    if isinstance(error, RecursionError):
        return "look for methods that call each other, such as `legal_moves` and `winner`"
    return "correct that line"


def main() -> None:
    Server().serve()
