"""The errors in a dependency parse, in UD's labels or in those of `to_dependencies`."""

from cky_course.analysis import errors
from cky_course.analysis.errors import Attachment, Error, ancestors, misattached, moves
from cky_course.dependency.tree import DependencyTree
from cky_course.evaluation.attachment import mark
from cky_course.files import InputError
from cky_course.formats.dependencies.alignment import Answers

KIND_OF = {
    **dict.fromkeys(["cc", "conj"], errors.COORDINATION),
    **dict.fromkeys(["acl", "advcl", "ccomp", "csubj", "parataxis", "xcomp", "VC"], errors.CLAUSE),
    **dict.fromkeys(["amod", "compound", "det", "flat", "nmod", "nummod"], errors.NOUN_PHRASE),
    "NMOD": errors.NOUN_PHRASE,
    "compound:prt": errors.OTHER,
}
IN_A_CLAUSE = {"SBJ", "OBJ", "PRD", "VC", "VMOD"}
KNOWN_LABELS = {
    *KIND_OF,
    *IN_A_CLAUSE,
    *("AMOD", "DEP", "P", "PMOD", "ROOT", "advmod", "appos", "aux", "case", "clf", "cop", "dep"),
    *("discourse", "dislocated", "expl", "fixed", "goeswith", "iobj", "list", "mark", "nsubj"),
    *("obj", "obl", "orphan", "punct", "reparandum", "root", "vocative"),
}


def arc_errors(
    tree: DependencyTree, answers: Answers, is_2018: bool
) -> tuple[list[str], list[Error] | None]:
    """The words, and the errors. None stands for a failed parse."""
    words, (heads, labels, _) = [*tree.words], answers
    if words and all(head is None for head in heads):
        return words, None
    gold = _attachments(tree)
    ids = range(len(words) + 1)  # a student's parser may give any number for a head
    parse = [Attachment(head - 1 if head is not None and head in ids else None) for head in heads]
    wanted = [label.partition(":")[0] for label in tree.labels] if is_2018 else tree.labels
    marks = mark(words, (tree.heads or (), wanted), (heads, labels), punctuation=is_2018)
    scored = [word for word in range(len(words)) if marks.scored[word]]
    moved = [misattached(words, gold[w], parse[w]) for w, *_ in moves(gold, parse, scored)]
    return words, moved + [
        Error(errors.LABEL, w, w + 1, f"{labels[w]}, where the gold tree has {wanted[w]}")
        for w in scored
        if marks.heads[w] and not marks.labels[w]
    ]


def _attachments(tree: DependencyTree) -> list[Attachment]:
    if not all(0 <= head <= len(tree) for head, _, _ in tree.arcs):
        raise InputError(f"{tree.place or tree}: a gold head is not a word of the sentence")
    bare = [Attachment(head - 1) for head, _, _ in tree.arcs]
    covered = [[word] for word in range(len(tree))]
    children: list[list[int]] = [[] for _ in range(len(tree) + 1)]  # by id, so the root's first
    for word, (head, _, _) in enumerate(tree.arcs):
        children[head].append(word)
        for above in ancestors(word, bare):
            covered[above].append(word)
    result = []
    for word, (head, _, _) in enumerate(tree.arcs):
        kind = _kind(tree, word, children[word + 1], children[head])
        result.append(Attachment(head - 1, "", kind, min(covered[word]), max(covered[word]) + 1))
    return result


def _kind(tree: DependencyTree, word: int, children: list[int], siblings: list[int]) -> str:
    label, below = tree.labels[word], {tree.labels[child] for child in children}
    plain = label.partition(":")[0]
    # Our labels do not mark coordination, so a conjunct is told by a CC between it and its head.
    head = (tree.heads or ())[word] - 1
    last = [sibling for sibling in siblings if head < sibling < word][-1:]
    if label.isupper() and any(tree.tags[each] == "CC" for each in [word, *last]):
        return errors.COORDINATION
    if "PMOD" in below or (plain in ("obl", "nmod") and label != "nmod:poss" and "case" in below):
        return errors.PP
    if below & IN_A_CLAUSE:
        return errors.CLAUSE
    return KIND_OF.get(label) or KIND_OF.get(plain, errors.OTHER)
