import io
import random
from dataclasses import replace

import pytest
from udtools import udeval

from cky_course import DependencyTree, InputError, attachment_scores, read_conll
from cky_course.evaluation.tally import Tally


def tree(words, heads, labels):
    return replace(DependencyTree.from_words(words.split()), heads=heads, labels=labels.split())


GOLD = tree("owls hunt $ mice …", [2, 0, 4, 2, 2], "subj root <b> obj p")
FOUND = tree("owls hunt $ mice …", [2, 0, 2, 2, 4], "subj:x root <b> subj p")


def test_scores_leave_out_punctuation_but_not_symbols():
    score = attachment_scores([GOLD], [FOUND])
    assert repr(score) == "<AttachmentScore: LAS 25.0, UAS 75.0, labels 50.0; 4 tokens>"
    assert score.by_sentence == ((5, 4, 3, 2, 1),)
    assert (score.by_label["root"].recall, score.by_label["subj"]) == (100, Tally(0, 1, 1))
    assert "p" not in score.by_label


def test_punctuation_can_be_scored():
    score = attachment_scores([GOLD], [FOUND], punctuation=True)
    assert (score.las, score.uas, score.label_accuracy) == (20, 60, 60)
    assert "punctuation scored" in score.conventions


@pytest.mark.parametrize("failed", [None, replace(GOLD, heads=None), tree("a", [0], "root")])
def test_a_failed_sentence_is_all_wrong(failed):
    score = attachment_scores([GOLD, GOLD], [GOLD, failed])
    assert score.las == score.uas == score.label_accuracy == score.tagging_accuracy == 50
    assert "1 sentences unparsed or of other words" in repr(score)
    assert (score.by_label["obj"].precision, score.by_label["obj"].recall) == (100, 50)


def test_what_cannot_be_scored():
    assert attachment_scores([], []).las == 0
    with pytest.raises(InputError, match="1 gold trees but 0"):
        attachment_scores([GOLD], [])
    with pytest.raises(InputError, match="no heads"):
        attachment_scores([replace(GOLD, heads=None)], [GOLD])


def test_the_picture_keeps_labels_as_text():
    html = attachment_scores([GOLD], [FOUND])._repr_html_()
    assert "75.0" in html and "&lt;b&gt;" in html and "punctuation left out" in html


def test_conll_2018_scores_punctuation_and_drops_subtypes():
    score = attachment_scores([GOLD], [FOUND], conventions="conll-2018")
    assert (score.las, score.uas, score.label_accuracy) == (40, 60, 80)
    assert attachment_scores([GOLD, GOLD], [None, GOLD], conventions="conll-2018").las == 50
    with pytest.raises(InputError, match="conll-x or conll-2018, not 'ud'"):
        attachment_scores([GOLD], [FOUND], conventions="ud")


def test_conll_2018_aligns_other_words_and_sentences():
    found = [tree("owls hunt", [2, 0], "subj root"), tree("$mice …", [0, 1], "root p")]
    score = attachment_scores([GOLD], found, conventions="conll-2018")
    assert (score.words, score.las) == (Tally(3, 5, 4), 100 * 4 / 9)
    assert score.by_label["root"] == Tally(1, 1, 2)


def random_analysis(rng, text):
    """The text cut anyhow into sentences, tokens and words, with any tree over each sentence."""
    cuts = [0, *(i for i in range(1, len(text)) if rng.random() < 0.55), len(text)]
    tokens, lines = [text[start:end] for start, end in zip(cuts, cuts[1:])], []
    while tokens:
        n_words = 0
        for token in (tokens.pop(0) for _ in tokens[: rng.randint(1, 6)]):
            words = [rng.choice([token, " ".join(token)])]
            if rng.random() < 0.3:
                words = rng.choices(["a", "A", "b", "ab", "a b"], k=rng.randint(2, 3))
                lines.append(f"{n_words + 1}-{n_words + len(words)}\t{token}" + "\t_" * 8)
            for word in words:
                head = rng.randint(max(1, n_words - 1), n_words) if n_words else 0
                tag, label = rng.choice(["X", "NOUN"]), rng.choice(["obj", "obj:x", "nsubj"])
                n_words += 1
                lines.append(f"{n_words}\t{word}\t_\t{tag}\t_\t_\t{head}\t{label}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def test_conll_2018_agrees_with_the_scorer_of_ud():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices("ab", k=rng.randint(1, 16)))
        files = random_analysis(rng, text), random_analysis(rng, text)
        theirs = udeval.evaluate(*(udeval.load_conllu(io.StringIO(x), "f", {}) for x in files))
        ours = attachment_scores(*map(read_conll, files), conventions="conll-2018")
        wanted = [100 * theirs[name].f1 for name in ("LAS", "UAS", "UPOS", "Words")]
        assert [ours.las, ours.uas, ours.tagging_accuracy, ours.words.f1] == pytest.approx(wanted)
