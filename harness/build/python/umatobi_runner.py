"""Speaks the program protocol for a Python bot.

The referee's `process/protocol.rs` says what this script understands beyond the protocol.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # A bot may have a `signal.py` of its own.
import builtins
import importlib.util
import json
import operator
import os
import re
import sys
import time
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import FunctionType, GeneratorType

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator
    from types import FrameType, ModuleType, TracebackType
    from typing import Any, NoReturn, TextIO

# The file of a course's game, if that is what is played.
GAME = next((word.removeprefix("--game=") for word in sys.argv[2:] if word.startswith("--game=")), "")
LOWER_WINS = "--lower-wins" in sys.argv[2:]
IS_DEBUGGED = "--debug" in sys.argv[2:]
# The bot's own folder, which it may leave.
FOLDER = os.getcwd()


class ForfeitError(BaseException):
    """The bot broke a rule, and raised nothing itself. This holds the ending and the message."""


class TimeIsUp(BaseException):
    """Ends the search of a bot that yields moves."""


class Chance:
    """Seeds `random` for each turn, once anything has imported it. That takes longer than a quick bot's move.

    The module is kept out of `sys.modules`, and this object stands in as its finder and loader.
    """

    def __init__(self) -> None:
        self.is_used = "random" in sys.modules
        self.module = importlib.import_module("random")
        self.spec = self.module.__spec__
        self.seed = 0
        if not self.is_used:
            del sys.modules["random"]
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == "random" and not self.is_used else None  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> ModuleType:
        return self.module

    def exec_module(self, module: ModuleType) -> None:
        self.is_used, module.__spec__ = True, self.spec
        module.seed(self.seed)


class Harness:
    """The pipes to the harness, moved off standard input and output so that
    `print` and `input` cannot touch them."""

    def __init__(self) -> None:
        self.requests: TextIO = open(os.dup(0), encoding="utf-8")  # noqa: SIM115 (open for life)
        self.replies = os.dup(1)
        self.log = os.dup(2)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        # The latest move that the bot has yielded, for as long as it searches on.
        self.yielded = ""
        # Once it has yielded any, a signal may be meant for a search that has just ended by itself.
        self.has_yielded = False
        # What a bot prints must come in order with its traceback, so no line waits in a buffer.
        sys.stdout = open(1, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115

    def reply(self, line: str) -> None:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except Exception:  # noqa: BLE001, S110 (the bot may have closed or replaced them)
            pass
        os.write(self.replies, line.encode("utf-8", "backslashreplace") + b"\n")

    def send_failure(self, ending: str, message: str) -> None:
        self.reply(f"!{ending} {' '.join(message[:1000].splitlines())}")

    def write_trace(self, lines: list[str]) -> None:
        # The bot runs from a copy, whose path would mean nothing to its author.
        printed = "".join(lines).replace(FOLDER + os.sep, "")
        printed = printed.replace(os.path.dirname(GAME) + os.sep, "") if GAME else printed
        with open(self.log, "w", errors="backslashreplace", closefd=False) as log:
            log.write(printed)

    def last_yield(self, moves: Iterator[str], seconds: float, is_alone: bool) -> str:
        """Passes each new move on, so that the harness has one even if the next never comes."""
        # The harness's own clock has the last word, and this one spares a bot that yields often the signal.
        deadline = time.process_time() + seconds
        best = ""
        try:
            for move in moves:
                if best and time.process_time() > deadline:
                    break
                is_new = move != best
                self.yielded = best = move
                self.has_yielded = True
                if is_new and is_alone:
                    os.write(self.replies, f"~{move}\n".encode())
            self.yielded = ""
        except TimeIsUp:
            self.yielded = ""
        _signal.setitimer(_signal.ITIMER_REAL, 0)
        return best

    def interrupt(self, _number: int, frame: FrameType | None) -> None:
        """The harness signals a bot that has run out of time."""
        if self.yielded:
            # A bare `except` in the bot may catch this, so it is raised until it gets through.
            _signal.signal(_signal.SIGALRM, self.end_search)
            _signal.setitimer(_signal.ITIMER_REAL, 1e-4, 1e-4)
        elif not self.has_yielded:
            self.say_where(frame)

    def end_search(self, _number: int, frame: FrameType | None) -> None:
        if self.yielded and frame and frame.f_globals is not globals():
            raise TimeIsUp

    def say_where(self, frame: FrameType | None) -> NoReturn:
        import traceback

        frames = traceback.extract_stack(frame)
        while frames and not frames[0].filename.startswith(FOLDER):
            del frames[0]
        if frames:
            self.write_trace(["Time ran out here (most recent call last):\n", *frames.format()])
        os._exit(1)


def adapter_files() -> list[str]:
    try:
        with open(os.path.join(FOLDER, "umatobi-adapter.txt")) as listed:
            return listed.read().splitlines()
    except OSError:
        return []


def location_in(folder: str, error: BaseException, skipped: Collection[str] = ()) -> str:
    """The last file and line below a folder that the error passed through, or else nothing."""
    folder += os.sep
    location = ""
    trace = error.__traceback__
    while trace:
        file = trace.tb_frame.f_code.co_filename
        if file.startswith(folder) and file.removeprefix(folder) not in skipped:
            location = f"{file.removeprefix(folder)}:{trace.tb_lineno}"
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(folder):
        location = f"{(error.filename or '').removeprefix(folder)}:{error.lineno or 1}"
    return location


def multiprocessing_folder() -> str:
    return os.path.join(os.path.dirname(os.__file__), "multiprocessing")


def describe(error: BaseException) -> tuple[str, str]:
    """The ending of the game that an exception forfeits, and its message."""
    if isinstance(error, ForfeitError):
        return error.args[0], error.args[1]
    if type(error).__name__ == "BdbQuit":
        return "crash", "failed: the debugger was quit"
    own_location = location_in(FOLDER, error, adapter_files()) or location_in(FOLDER, error)
    # A Rust game's panic brings its own location.
    game_location = GAME and (
        location_in(os.path.dirname(GAME), error) or getattr(error, "location_in_game", "")
    )
    location = f" at {own_location}" if own_location else ""
    location += f", inside the game at {game_location}" if game_location else ""
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, SystemExit):
        what = f"called exit({text}){location}"
    else:
        what = f"raised {type(error).__name__}{location}{': ' if text else ''}{text}"
    return "memory" if isinstance(
        error, MemoryError
    ) else "game" if game_location else "crash", what + remedy(error)


def remedy(error: BaseException) -> str:
    """Explains the errors that a bot meets only here, and not under plain Python."""
    if isinstance(error, PermissionError) and location_in(multiprocessing_folder(), error):
        return "; use concurrent.futures.ThreadPoolExecutor, as multiprocessing needs shared memory"
    if isinstance(error, ValueError) and "between 0 and 2**32 - 1" in str(error):
        return '; the seed has 53 bits, so use np.random.default_rng(turn["seed"])'
    if isinstance(error, ModuleNotFoundError) and os.path.exists(os.path.join(FOLDER, "__init__.py")):
        return "; if that is this bot's own package, give the folder that holds it, and otherwise install it"
    if isinstance(error, ModuleNotFoundError):
        return "; packages count only if installed, and not through PYTHONPATH or `pip install -e`"
    if isinstance(error, AttributeError) and is_from_unpickling(error):
        return "; move the pickled class to a module of its own, import it in both scripts, and pickle again"
    return ""


def is_from_unpickling(error: AttributeError) -> bool:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    # From Python 3.14 the error is a plain one, about a name of the main module that no code spells out.
    if trace and getattr(error, "obj", None) is sys.modules["__main__"] and "_pickle" in sys.modules:
        return getattr(error, "name", "") not in trace.tb_frame.f_code.co_names
    return str(error).startswith("Can't get attribute")


def report(harness: Harness, error: BaseException) -> NoReturn:
    """Replies first, as that stops the bot's clock, and then prints the trace."""
    ending, message = describe(error)
    has_trace = not isinstance(error, ForfeitError) and type(error).__name__ != "BdbQuit"
    if not (IS_DEBUGGED and has_trace):
        harness.send_failure(ending, message)
    if has_trace:
        import traceback

        trace = error.__traceback__
        while trace and not trace.tb_frame.f_code.co_filename.startswith(FOLDER):
            trace = trace.tb_next
        lines = traceback.format_exception(type(error), error, trace)
        # The path differs between machines, so it goes in the log and not in the results.
        if isinstance(error, ModuleNotFoundError):
            lines.append(f"Bots run with {sys.executable}, and get the packages that are installed for it.\n")
        harness.write_trace(lines)
        if IS_DEBUGGED:
            stop_at(trace)
            harness.send_failure(ending, message)
    os._exit(1)


def stop_at(trace: TracebackType | None) -> None:
    import pdb  # noqa: T100 (this is what --debug is for)

    if trace:
        print("Stopped where it was raised. `p NAME` prints a value, `up` goes to the caller, and `c` ends.")
        pdb.post_mortem(trace)


def lend_game(settings: dict[str, Any], home: str) -> None:
    """Makes `umatobi.position` give positions of the course's game. It must run before the bot is loaded."""
    import umatobi
    from umatobi._course import Follower, PythonGame, with_own_moves

    if GAME.endswith(".py"):
        game = PythonGame(GAME)
        game.game_class._lower_wins = LOWER_WINS
        game.share_modules(home)

        def read_view(turn: umatobi.Turn) -> umatobi.Game:
            from umatobi import _views

            return _views.read(game.game_class, turn["view"])

        umatobi._follow = Follower(
            lambda deal: with_own_moves(game.start(settings, umatobi.Random(deal))), read_view
        )
    else:
        from umatobi_library import Library

        library = Library(GAME, settings, LOWER_WINS)
        umatobi._follow = Follower(library.start, library.read_view)


def load(path: str) -> ModuleType:
    """Runs the main file, whose path is from `FOLDER`, in the folder that it lies in."""
    folder, file = os.path.split(path)
    source = read(path)
    sys.argv = [file]
    vars(builtins)["display"] = lambda *values, **_: print(*values)
    if "ipython" in source.lower():
        from umatobi_ipython import stand_in

        stand_in(source)
    if folder or "from ." in source:
        from umatobi_layout import import_from_package, settle_in

        settle_in(FOLDER, folder)
        if bot := import_from_package(FOLDER, path, source):
            sys.modules["__main__"] = bot
            return bot
    return run_as_module(file)


def read(path: str) -> str:
    with open(os.path.join(FOLDER, path), encoding="utf-8-sig", errors="replace") as file:
        return file.read()


def run_as_module(file: str) -> ModuleType:
    name = "bot"
    # A lone `heapq.py` has no helpers to import, and must not hide the real module.
    has_helpers = any(
        other != file and (other.endswith(".py") or os.path.isdir(other)) for other in os.listdir()
    )
    if file == "bot.py" or has_helpers:
        sys.path.insert(0, os.getcwd())
        # Its helpers may import it by its own name.
        name = file[:-3] if file == "bot.py" or file[:-3] not in sys.modules else "umatobi_bot"
    # The loader is named, as Python knows none for a file that ends in `.PY`.
    spec = importlib.util.spec_from_loader(name, SourceFileLoader(name, os.path.abspath(file)))
    assert spec and spec.loader
    # What the bot's file pickled when it ran as a script names its classes under `__main__`.
    bot = sys.modules[name] = sys.modules["__main__"] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(bot)
    except (SyntaxError, ValueError) as error:
        if not getattr(error, "lineno", None):
            refuse_zero_bytes()
        raise
    return bot


def refuse_zero_bytes() -> None:
    """Python's own error for a zero byte names neither the file nor the likely cause."""
    from pathlib import Path

    for file in sorted(Path().rglob("*.py")):
        if file.is_file() and b"\0" in file.read_bytes():
            cause = "holds zero bytes, as UTF-16 without a byte-order mark does"
            raise SyntaxError(f"`{file}` {cause}; save it as UTF-8") from None


def missing_choose(bot: ModuleType, file: str) -> str:
    import difflib

    for name, value in vars(bot).items():
        if isinstance(value, type) and callable(getattr(value, "choose", None)):
            return f"has `choose` only as a method; add `choose = {name}().choose` at the end of {file}"
    functions = {
        name.lower(): value
        for name, value in vars(bot).items()
        if getattr(value, "__module__", None) == bot.__name__ and hasattr(value, "__code__")
    }
    for name in difflib.get_close_matches("choose", functions, n=1, cutoff=0.5):
        code = functions[name].__code__
        location = f"{file}:{code.co_firstlineno}"
        return f"has no function `choose`; rename `{code.co_name}` at {location}"
    return f"has no function `choose`; add `def choose(turn):` to {file}"


def find_setup(bot: ModuleType, file: str) -> Callable[[Any], object] | None:
    """The bot's `setup(game)`. A bot may also have that name for something of its own."""
    setup: Any = getattr(bot, "setup", None)
    if not isinstance(setup, FunctionType):
        return setup if callable(setup) else None
    code = setup.__code__
    required = code.co_argcount - len(setup.__defaults__ or ())
    if required <= 1 and (code.co_argcount or code.co_flags & 0x04):  # The flag is for `*args`.
        return setup
    source = read(file)
    if re.search(r"^(?![\s#]|def ).*\bsetup\(", source, re.MULTILINE):
        return None
    if not required:
        return lambda _: setup()
    if re.search(r"(?<!def )\bsetup\(", source):
        return None
    location = f"{code.co_filename.removeprefix(FOLDER + os.sep)}:{code.co_firstlineno}"
    remedy = "umatobi calls `setup(game)`, so give it one parameter or another name"
    raise ForfeitError("crash", f"has a `setup` with {required} parameters at {location}; {remedy}")


def not_a_move(choose: Callable[[Any], object], value: object, example: object) -> str:
    code = getattr(choose, "__code__", None)
    where = ""
    if code:
        where = f" ({os.path.basename(code.co_filename)}:{code.co_firstlineno})"
    if value is None:
        what, remedy = "None", "end every path through it with `return`"
    elif isinstance(example, str):
        what, remedy = f"{value!r:.40}", f"return the name of a move, such as {example!r}"
    elif isinstance(value, str):
        what, remedy = f"the string {value[:40]!r}", "return a number, as in int(text)"
    elif isinstance(value, float):
        what, remedy = f"the float {value}", "divide with // or use int()"
    else:
        what, remedy = f"a {type(value).__name__}", "return one whole number"
    return f"returned {what} from choose{where}: {remedy}"


def as_reply(choose: Callable[[Any], object], move: Any, example: object) -> str:
    if type(example) is str:
        if not isinstance(move, str):
            raise ForfeitError("illegal", not_a_move(choose, move, example))
        return json.dumps(move[:100])
    if type(move) is not int:
        # NumPy's whole numbers count. True does not.
        if isinstance(move, bool) or not hasattr(move, "__index__"):
            raise ForfeitError("illegal", not_a_move(choose, move, example))
        move = operator.index(move)
    if move.bit_length() > (64 if GAME else 63):
        raise ForfeitError("illegal", "returned a number of 19 digits or more")
    return str(move)


def serve(harness: Harness, file: str) -> None:
    game = json.loads(harness.requests.readline())
    chance = Chance()
    if GAME:
        lend_game(dict(game["rules"]), os.path.join(FOLDER, os.path.dirname(file)))
    chance.module.seed(0)  # A bot may draw numbers while it loads or sets up.
    bot = load(file)
    choose: Any = getattr(bot, "choose", None)
    if not callable(choose):
        raise ForfeitError("crash", missing_choose(bot, file))
    setup = find_setup(bot, file)
    if game["options"] and (setup is None or setup is not bot.setup):
        raise ForfeitError("refused", "this bot has no `setup(game)` to read options")
    if setup and setup(game) in (False, "unsupported"):
        return harness.reply("unsupported")
    # The module may be missing, or a bot's own older copy.
    on_game_end: Any = getattr(sys.modules.get("umatobi"), "_listener", lambda _: None)(bot)
    # One that yields moves takes all its time, and so has no use for lockstep.
    is_generator = getattr(getattr(choose, "__code__", None), "co_flags", 0) & 0x20
    is_lockstep = getattr(bot, "LOCKSTEP", False) is True and not is_generator
    harness.reply("ready" + " results" * bool(on_game_end) + " lockstep" * is_lockstep)

    def answer(turn: dict[str, Any]) -> str:
        chance.seed = turn["seed"]
        if chance.is_used:
            chance.module.seed(chance.seed)
        if "result" in turn:
            on_game_end(turn)
            return "ok"
        example = turn["legal"][0]
        move = choose(turn)
        # Most moves are small numbers, which need no more checks.
        if type(move) is int and type(example) is int and 0 <= move < 1 << 63:
            return str(move)
        if type(move) is not GeneratorType:
            return as_reply(choose, move, example)
        milliseconds = game["move_ms"] or turn["bank_ms"] / 20
        moves = (as_reply(choose, yielded, example) for yielded in move)
        best = harness.last_yield(moves, milliseconds / 1000, is_alone=not is_lockstep)
        if not best:
            raise ForfeitError("illegal", "ended `choose` without yielding a move")
        return best

    decode = json.JSONDecoder().raw_decode
    for line in harness.requests:
        request = decode(line)[0]
        harness.reply("\t".join([answer(turn) for turn in request]) if is_lockstep else answer(request))


def main() -> None:
    harness = Harness()
    if IS_DEBUGGED:
        sys.stdin = open("/dev/tty")  # noqa: SIM115 (open for life)
    else:
        sys.breakpointhook = lambda *_, **__: print("breakpoint() needs --debug")
    _signal.signal(_signal.SIGUSR1, harness.interrupt)
    try:
        serve(harness, sys.argv[1])
    except BaseException as error:  # noqa: BLE001 (even `exit` is to be reported)
        report(harness, error)
