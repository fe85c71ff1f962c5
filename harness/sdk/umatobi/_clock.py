"""Holds a bot to its time in the caller's own process, on any system."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType, GeneratorType
from typing import Any

# Windows counts processor time in steps of this many seconds.
TICK = 1 / 64 if sys.platform == "win32" else 0.0
# A bot that has not stopped is interrupted again after this many seconds.
PATIENCE = 0.005


@dataclass(frozen=True)
class Limits:
    move_ms: int = 1000
    bank_ms: int = 0
    setup_ms: int = 10_000
    are_enforced: bool = False
    """Otherwise a bot is only told them, and only a search that yields moves is ended."""

    def __str__(self) -> str:
        if not self.move_ms:
            return f"{self.bank_ms:,} ms a game"
        return f"{self.move_ms:,} ms a move" + (f" and a bank of {self.bank_ms:,} ms" if self.bank_ms else "")


class TimeIsUp(BaseException):
    """Ends a bot's search. `except Exception` does not catch it."""


class Stopwatch:
    """Times one call of a bot, and ends it when `allowance` seconds are spent."""

    def __init__(self, allowance: float) -> None:
        self.allowance = allowance
        self.charged = 0.0
        self.has_stopped_at_breakpoint = False
        self.is_running = False
        self.has_rung = False
        self.interruptions = 0
        self.changed = threading.Event()

    def elapsed(self) -> float:
        wall, processor = time.perf_counter() - self.wall, time.process_time() - self.processor
        spent = min(max(wall, processor - TICK), processor + TICK)
        # The program charges for sleep too. We can tell it from waiting for a core only if it is nearly all.
        return max(spent, (wall - 0.1) * 2 / 3) if processor < wall / 20 else spent

    def run(self, function: Callable[[Any], Any], request: object, to_think: float = 0.0) -> Any:
        """Returns the answer, or the last move that was yielded within `to_think` seconds.

        Raises TimeIsUp if there was none within the allowance.
        """
        yielded: list[Any] = []
        self.wall, self.processor = time.perf_counter(), time.process_time()
        with self.alarm():
            try:
                self.wall, self.processor = time.perf_counter(), time.process_time()
                self.is_running = True
                answer = function(request)
                if isinstance(answer, GeneratorType) and to_think:
                    self.search(answer, yielded, to_think)
            except TimeIsUp:
                if not yielded:
                    raise
            finally:
                self.is_running = False
                spent = 0.0 if self.has_stopped_at_breakpoint else self.elapsed()
                # An interruption comes a little late, which must not come out of the bank.
                self.charged = min(spent, self.allowance) if yielded else spent
        if self.charged > self.allowance:
            raise TimeIsUp
        return yielded[0] if yielded else answer

    def search(self, moves: Generator[Any, None, object], yielded: list[Any], to_think: float) -> None:
        try:
            for move in moves:
                spent = self.elapsed()
                if spent > self.allowance and not self.has_stopped_at_breakpoint:
                    raise TimeIsUp
                if not yielded:
                    self.allowance = max(spent, to_think)
                    self.changed.set()
                yielded[:] = [move]
                if spent > to_think:
                    return
        finally:
            moves.close()

    @contextmanager
    def alarm(self) -> Iterator[None]:
        """Has a thread press Ctrl-C for us, which is the one signal that Windows and Unix share."""
        self.is_watched = True
        watcher = threading.Thread(target=self.watch, daemon=True)
        self.on_ctrl_c = signal.getsignal(signal.SIGINT)
        # A browser has no threads, and only the main one gets signals. There a bot is timed when it answers.
        if sys.platform == "emscripten" or threading.current_thread() is not threading.main_thread():
            yield
            return
        hook, tracer = sys.breakpointhook, sys.gettrace()
        signal.signal(signal.SIGINT, self.interrupt)
        if hook is sys.__breakpointhook__ and self.allowance < float("inf"):
            sys.breakpointhook = self.stop_at_breakpoint
        watcher.start()
        try:
            yield
        finally:
            self.is_watched = False
            self.changed.set()
            watcher.join()
            signal.signal(signal.SIGINT, self.on_ctrl_c)
            sys.breakpointhook = hook
            if self.interruptions > 1:
                sys.settrace(tracer)

    def watch(self) -> None:
        while self.is_watched and not self.has_stopped_at_breakpoint:
            left = self.allowance - self.elapsed()
            if left < 0 and self.is_running:
                self.has_rung = True
                if sys.platform == "win32":
                    signal.raise_signal(signal.SIGINT)
                else:
                    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
            self.changed.wait(min(max(left, PATIENCE), 1))
            self.changed.clear()

    def interrupt(self, number: int, frame: FrameType | None) -> None:
        if not self.has_rung:
            if callable(self.on_ctrl_c):
                self.on_ctrl_c(number, frame)
            return
        self.has_rung = False
        if not self.is_running or not frame or frame.f_globals is globals():
            return
        self.interruptions += 1
        if self.interruptions > 2:
            # A bare `except` has caught the earlier ones, so this one is raised again where it is caught.
            sys.settrace(lambda *_: None)
            while frame and frame.f_globals is not globals():
                frame.f_trace, frame = raise_again, frame.f_back
        raise TimeIsUp

    def stop_at_breakpoint(self) -> None:
        """Time in the debugger is free."""
        self.has_stopped_at_breakpoint = True
        import pdb  # noqa: T100 (the bot has asked for it)

        pdb.Pdb(nosigint=True).set_trace(sys._getframe(1))


def raise_again(_frame: FrameType, event: str, _argument: object) -> Any:
    if event == "line":
        raise TimeIsUp
    return raise_again
