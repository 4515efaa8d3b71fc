"""The recorded runs of eval.pl, validateFormat.py and the converters."""

import json
import re

import pytest

COMMANDS = {
    "eval.pl": "eval",
    "validateFormat.py": "validate",
    "tabs2blanks.py": "tabs2blanks",
    "blanks2tabs.py": "blanks2tabs",
    "conlltab2dot.py": "dot",
}


@pytest.fixture
def cases(conformance):
    return {case["id"]: case for case in json.loads((conformance / "cases.json").read_bytes())}


@pytest.fixture
def replay(conformance, run, monkeypatch):
    def replay(case):
        folder = conformance / case["dir"]
        monkeypatch.chdir(folder)
        stdin = (folder / case["stdin"]).read_bytes() if "stdin" in case else b""
        return run("conll", COMMANDS[case["tool"]], *case["args"], stdin=stdin)

    return replay


def sections(report):
    """A full report, without the order of ties and without the local contexts."""
    body, _, specific = report.partition("  Local contexts inv")[0].partition("  Specific errors")
    found = []
    for part in re.split(
        r"(?m)^(?=  (?:The overall|Precision and|Frame|\d+ focus|...-token|Sentence w))", body
    ):
        lines = part.split("\n")
        if "contexts where" in lines[0]:
            sides = [line.partition("||") for line in lines]
            found.append([sorted(side[i] for side in sides) for i in (0, 2)])
        else:
            tied = re.match(r"  (The overall|Frame|\d+ focus)", part)
            found.append(sorted(lines) if tied else lines)
    errors = sorted(re.findall(r"(?m)^ +\d+\. (.* : \d+ times)$", specific))
    return [*found, specific.split("\n")[:2], errors]


@pytest.mark.parametrize("tool", COMMANDS)
def test_recorded_runs(tool, cases, replay, conformance):
    sound = [c for c in cases.values() if c["tool"] == tool and not c.get("reference_bug")]
    assert sound
    for case in sound:
        result = replay(case)
        assert result.status == case["exit"], (case["id"], result.err)
        messages = re.sub(r"(?m)^cky-course: .* To score these files.*\n", "", result.err)  # ours
        for stream, text in ("stdout", result.out), ("stderr", messages):
            how = case["compare"][stream]
            if how == "empty":
                assert not text, case["id"]
            elif how != "ignore":
                wanted = (
                    (conformance / case["dir"] / case["expected"][stream]).read_bytes().decode()
                )
                view = {"exact": str, "conllx-sections": sections}[how]
                assert view(text) == view(wanted), case["id"]


@pytest.mark.parametrize("flags", ["default", "q", "p", "q-p", "b-q"])
@pytest.mark.parametrize("name", ["space-in-form", "comment-lines"])
def test_spaces_and_comments_change_no_score(name, flags, cases, replay):
    # The CRLF case has the same arcs, without the space or the comment.
    result, plain = (replay(cases[f"conllx/{folder}:{flags}"]) for folder in (name, "crlf"))
    assert result.status == 0
    assert result.out.partition("=" * 80)[0] == plain.out.partition("=" * 80)[0]


@pytest.mark.parametrize(
    "name, status, text",
    [
        ("conllx/punctuation-only-file:default", 0, "0 / 0 * 100 = NaN %"),
        ("conllx/punctuation-only-file:q", 0, "0 / 0 * 100 = NaN %"),
        ("conllx/punctuation-only-file:b-q", 0, "0 / 0 * 100 = NaN %"),
        ("validate/nine-columns:system", 0, "Exit status =  0"),
        ("validate/cycles:discard", 1, "Cycle detected at token 1"),
        ("convert/tabs2blanks-inner-blank:default", 0, "2  hot\tdog  _"),
        ("convert/blanks2tabs-inner-tab:default", 0, "2\thot dog\t_"),
        ("convert/dot-no-final-blank:default", 0, "digraph s2"),
    ],
)
def test_faults_are_not_copied(name, status, text, cases, replay):
    result = replay(cases[name])
    assert result.status == status
    assert text in result.out + result.err


@pytest.mark.parametrize("name, index", [("r-second", 1), ("r-from-third", 2)])
def test_ranges_count_sentences(name, index, cases, replay):
    graphs = re.findall(r"(?ms)^digraph.*?^}\n", replay(cases["convert/dot:default"]).out)
    assert replay(cases[f"convert/dot:{name}"]).out == graphs[index]
