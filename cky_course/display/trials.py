"""A table that compares grammars."""

from collections.abc import Iterable, Mapping, Sequence

from cky_course.display.layout import table
from cky_course.evaluation.trials import Trial

FIGURES = ["F1", "Unparsed", "Rules", "Words", "Word–tag pairs", "Sentences a minute"]


def trials_html(
    options: Iterable[str], trials: Mapping[tuple[object, ...], Trial], current: Sequence[object]
) -> str:
    """A row for each tuple of settings. The current one and the best are marked."""
    best = max(trial.score.f1 for trial in trials.values())
    rows = [
        [
            "▶" * (settings == current),
            *map(str, settings),
            "★\N{NO-BREAK SPACE}" * (score.f1 == best and len(trials) > 1) + f"{score.f1:.1f}",
            *(f"{count:,}" for count in (score.failed, *sizes)),
            f"{float(f'{speed:.2g}'):,.0f}",  # further digits are noise
        ]
        for settings, (score, *sizes, speed) in trials.items()
    ]
    html = table(["", *(name.replace("_", " ") for name in options), *FIGURES], rows)
    # A widget's HTML lacks the notebook's table style.
    for tag in ("td", "th"):
        html = html.replace(f"<{tag}>", f'<{tag} style="text-align:right;padding:0.2em 0.35em">')
    return f'<div style="line-height:1.3">{html}</div>'
