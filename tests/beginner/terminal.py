"""Runs a command on a terminal of its own, and prints all that appears there.

usage: terminal.py [PROMPT KEYS]... -- COMMAND...

Each KEYS is typed once its PROMPT has appeared.
"""

import os
import pty
import signal
import sys


def main() -> int:
    divider = sys.argv.index("--")
    script, command = sys.argv[1:divider], sys.argv[divider + 1 :]
    child, terminal = pty.fork()
    if child == 0:
        os.execvp(command[0], command)
    # If a prompt never comes, ending here hangs the terminal up, which ends the command too.
    signal.alarm(300)
    unanswered = b""
    while True:
        try:
            shown = os.read(terminal, 4096)
        except OSError:
            break
        if not shown:
            break
        os.write(sys.stdout.fileno(), shown.replace(b"\r", b""))
        unanswered += shown
        if script and script[0].encode() in unanswered:
            os.write(terminal, script[1].encode())
            script, unanswered = script[2:], b""
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    sys.exit(main())
