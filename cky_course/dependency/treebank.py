"""The named dependency treebanks."""

from cky_course.corpora.cache import fetch
from cky_course.dependency.conll import read_conll
from cky_course.dependency.tree import DependencyTree
from cky_course.files import InputError
from cky_course.trees.treebank import Treebank


def load_dependencies(name: str) -> Treebank[DependencyTree]:
    """`ewt`, which is downloaded on first use, or the bundled `sample`.

    >>> load_dependencies("sample").train[0]
    <DependencyTree: ...>
    """
    if name not in ("ewt", "sample"):
        raise InputError(f"{name} is not a dependency treebank; choose ewt or sample")
    folder = fetch(name)
    parts = (read_conll(*folder.glob(f"*{part}.conllu")) for part in ("train", "dev", "test"))
    return Treebank(name, *parts)
