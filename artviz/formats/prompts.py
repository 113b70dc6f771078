"""Prompt lists in the form of mocha-timit.txt: `001. This was easy for us.`"""

import re
from collections.abc import Mapping
from pathlib import Path

from artviz.base.files import read_text

_LINE = re.compile(r"\s*(\S+?)[.:)]?\s+(\S.*)")


def read_prompts(path: Path) -> dict[str, str]:
    """Sentences by the number or utterance name that begins their line.

    A long sentence goes on in the next line, which repeats its number.
    """
    words: dict[str, list[str]] = {}
    for line in read_text(path).split("\n"):
        if match := _LINE.match(line):
            words.setdefault(_key(match[1]), []).extend(match[2].split())
    return {key: " ".join(sentence) for key, sentence in words.items()}


def prompt_for(name: str, prompts: Mapping[str, str]) -> str:
    """The sentence listed under an utterance's name, or under the number that ends it."""
    number = name[len(name.rstrip("0123456789")) :]
    return prompts.get(_key(name)) or prompts.get(_key(number), "")


def words_of(text: str) -> list[str]:
    """The words in lower case, without punctuation."""
    return re.findall(r"\w+(?:'\w+)*", text.casefold().replace("’", "'"))


def _key(name: str) -> str:
    return (name.lstrip("0") or "0") if name.isdigit() else name.casefold()
