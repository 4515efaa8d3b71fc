from dataclasses import replace

import pytest

from cky_course import DependencyTree, InputError, attachment_scores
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
    assert score.las == score.uas == score.label_accuracy == 50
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
