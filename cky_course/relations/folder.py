"""The assignment's files as a notebook wants them: from a folder, or made from the sample."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cky_course.files import InputError, PathLike, display_name, read_json, read_text
from cky_course.relations.pairs import Pair, scan_pairs
from cky_course.relations.sentences import sentences_from
from cky_course.relations.stand_in import Record, stand_in_files

HALVES, GOLD = ("sents_parsed_train.json", "sents_parsed_test.json"), "test_gold.csv"
_made = cache(stand_in_files)  # as text, so that no caller can change another's records


class RelationData(NamedTuple):
    name: str
    train: list[Record]
    test: list[Record]
    gold: set[Pair] | None  # the assignment comes without its answers

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self.train):,} training and {len(self.test):,} test records>"

    def without_answers(self) -> "RelationData":
        return self._replace(gold=None)


def load_relations(source: PathLike = "sample") -> RelationData:
    """`source` is "sample", or a folder with the two JSON files and perhaps test_gold.csv."""
    if source == "sample":
        files = _made("sample")
        train, test = (json.loads(files[name]) for name in HALVES)
        return RelationData("the invented sample", train, test, scan_pairs(files[GOLD], GOLD))
    folder = Path(source).expanduser()
    if missing := [name for name in HALVES if not (folder / name).is_file()]:
        raise InputError(f"there is no {missing[0]} in the folder {folder}")
    train, test = (read_json(folder / name) for name in HALVES)
    for name, records in zip(HALVES, (train, test)):
        sentences_from(records, display_name(folder / name))  # to name a fault where it is
    gold = scan_pairs(read_text(folder / GOLD), GOLD) if (folder / GOLD).exists() else None
    return RelationData(str(source), train, test, gold)
