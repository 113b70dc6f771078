"""The text files beside this module."""

from pathlib import Path

from artviz.base.files import read_text


def lines_of(name: str) -> list[str]:
    lines = read_text(Path(__file__).with_name(name)).splitlines()
    return [line for line in lines if not line.startswith("#")]


def rows_of(name: str) -> list[list[str]]:
    return [line.split() for line in lines_of(name)]
