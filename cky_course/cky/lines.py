"""A file of sentences in, a file of trees out."""

from collections.abc import Iterator

from cky_course.cky.base import NoParse, Parse, log
from cky_course.cky.parser import CKYParser
from cky_course.parallel import in_batches
from cky_course.progress import progress
from cky_course.trees.write import one_line

Answer = tuple[str, str]  # the text, and anything to say about it


def answer_lines(
    parser: CKYParser, sentences: list[list[str]], n: int, scores: bool, count: bool, jobs: int
) -> Iterator[str]:
    """The text for each sentence. A blank line stays blank, so that files stay in step."""

    def trees(parses: list[Parse]) -> Answer:
        lines = [f"{p.logprob:.6f}\t" * scores + one_line(p.tree) + "\n" for p in parses]
        failure = parses[0].failure and f"has no parse, so its tree is flat: {parses[0].failure}"
        return "".join(lines) + "\n" * (n > 1), failure

    def number(words: list[str]) -> Answer:
        try:
            return f"{parser.count_parses(words)}\n", ""
        except NoParse as failure:
            return "nan\n", f"was not counted: {failure}"

    def answer(batch: list[list[str]]) -> list[Answer]:
        if count:
            return [number(words) for words in batch]
        if n > 1:
            return [trees(parser.n_best(words, n)) for words in batch]
        return [trees([parse]) for parse in parser.best_of_each(batch)]

    answers = in_batches(answer, sentences, jobs, size=1 if n > 1 else 16)
    shown = progress(zip(sentences, answers), "Parsing", "sentence", len(sentences))
    for line_number, (words, (text, problem)) in enumerate(shown, 1):
        if words and problem:
            log.warning("Line %d %s.", line_number, problem)
        yield text if words else "\n"
