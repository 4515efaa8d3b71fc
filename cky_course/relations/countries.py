"""A list of countries, past and present, and of the words for their people."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

UNLISTED = "unlisted"
# What is left of "the Grand Duchy of Baden" or "the Ottoman Empire" may be in no list.
_STATE = re.compile(r"\b(empire|kingdom|republic|dynasty|duchy|sultanate|caliphate|principality)\b")


@cache
def known_countries() -> list[tuple[list[str], list[str]]]:
    """Each country's names, and its demonyms."""
    lines = Path(__file__).with_name("countries.txt").read_text("utf-8").splitlines()
    halves = (line.split(": ") for line in lines if not line.startswith("#"))
    return [(names.split(", "), demonyms.split(", ")) for names, demonyms in halves]


class Entry(NamedTuple):
    kind: str  # "country", "demonym", "people", "state" or UNLISTED
    name: str  # the same for "Dutch", "Holland" and "the Netherlands"


class Countries:
    def __init__(self, more_names: Iterable[str] = (), is_empty: bool = False) -> None:
        self._is_empty = is_empty
        more = (_plain(name.strip().strip('",;')) for name in more_names)  # as spreadsheets save it
        self._entries = {name: Entry("country", name) for name in more if name}
        for names, demonyms in reversed(known_countries()):  # the first meaning wins
            self._entries |= {_plain(word): Entry("demonym", names[0]) for word in demonyms}
            self._entries |= {_plain(name): Entry("country", names[0]) for name in names}

    def look_up(self, place: str) -> Entry:
        name = _plain(place)
        if self._is_empty:
            return Entry(UNLISTED, name)
        if name in self._entries:
            return self._entries[name]
        if name.removesuffix("s") in self._entries:
            return Entry("people", self._entries[name[:-1]].name)
        return Entry("state" if _STATE.search(name) else UNLISTED, name)


@lru_cache(maxsize=2**16)
def _plain(name: str) -> str:
    words = re.sub(r"[-–’']", " ", normalize("NFKC", name).lower().replace(".", "")).split()
    return " ".join(words).removeprefix("the ")
