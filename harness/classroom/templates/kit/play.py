"""Plays your bot against the opponents that it is graded against. Try `python3 play.py --help`."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036 (this is for whoever has an older one)
        sys.exit("play.py needs Python 3.9 or newer; install one from python.org")
    # Copies of the bots run, so compiled files would only clutter the kit.
    sys.dont_write_bytecode = True
    try:
        from umatobi._kit import main
    except ModuleNotFoundError:
        sys.exit("play.py needs the folder `umatobi` beside it; unzip the whole kit, and run it there")
    sys.exit(main())
