"""Rows that begin with two numbers and have no header: `.lab` files and palate traces."""

import csv
import math

from artviz.formats.table import number

# A comma may be a decimal mark, so it separates only where nothing else does.
_SEPARATORS = ("\t", ";", " ", "|", ",")


def loose_rows(text: str) -> list[tuple[int, list[str]]]:
    """The line number and cells of each row. Titles above and `#` comments are left out."""
    rows: list[tuple[int, list[str]]] = []
    for index, line in enumerate(text.split("\n"), start=1):
        if line.strip('\t; |,"\xa0') and not line.lstrip().startswith("#"):
            cells = _cells(line.rstrip(",; \t"))  # A spreadsheet pads rows with empty cells.
            if rows or _is_data(cells):
                rows.append((index, cells))
    return rows


def _cells(line: str) -> list[str]:
    """Those under the first separator that leaves two numbers in front."""
    for separator in filter(line.__contains__, _SEPARATORS):
        try:
            row = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            row = line.split(separator)  # SAMPA marks stress with a lone quote.
        cells = [cell.strip() for cell in row if cell.strip()]
        if _is_data(cells):
            return cells
    return line.split()


def _is_data(cells: list[str]) -> bool:
    try:
        return len(cells) > 1 and all(math.isfinite(number(cell)) for cell in cells[:2])
    except ValueError:
        return False
