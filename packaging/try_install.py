"""Installs artviz into an empty environment of this Python, with no compiler, and tries it.

Further options go to try_program.py.
"""

import argparse
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "source", choices=("wheel", "git"), help="a wheel of the checkout, or its last commit"
    )
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        venv.create(folder, with_pip=True, symlinks=sys.platform != "win32")
        programs = folder / ("Scripts" if sys.platform == "win32" else "bin")

        def python(*words: str | Path) -> None:
            subprocess.run([programs / "python", *words], check=True)

        source: str | Path = f"git+{HERE.parent.as_uri()}"
        if arguments.source == "wheel":
            python("-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, HERE.parent)
            source = next(folder.glob("*.whl"))
        python("-m", "pip", "install", "--quiet", "--no-compile", "--only-binary", ":all:", source)
        python(HERE / "try_program.py", programs / "artviz", *options)


if __name__ == "__main__":
    main()
