"""The `artviz` program: a command if one is named, and otherwise the window."""

import multiprocessing
import sys

from artviz.cli import main as cli


def main() -> int:
    multiprocessing.freeze_support()
    arguments = sys.argv[1:]
    if cli.wants_command(arguments):
        return cli.run(arguments)
    from artviz.gui import app  # Only the window needs Qt and a display.

    return app.run(arguments)


if __name__ == "__main__":
    sys.exit(main())
