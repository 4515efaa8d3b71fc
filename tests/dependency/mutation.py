"""Hypothesis strategies that make small changes to valid files."""

from hypothesis import settings
from hypothesis import strategies as st

quick = settings(max_examples=40, derandomize=True, database=None, deadline=None)
PIECES = st.text(" \t\n\"',;#_-.012=aé\xa0\0", max_size=4) | st.text(max_size=3).map(
    lambda text: text.replace("\r", "")  # decoding has removed these
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.integers() | st.floats() | PIECES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(PIECES, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def changed_text(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(PIECES) + text[start + draw(st.integers(0, 4)) :]
    return text


@st.composite
def changed_json(draw, value):
    """With one part, at any depth, replaced or removed."""
    if not (value and isinstance(value, list | dict)) or draw(st.integers(0, 9)) == 9:
        return draw(VALUES)
    value = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if draw(st.integers(0, 9)) == 9:
        del value[key]
    else:
        value[key] = draw(changed_json(value[key]))
    return value
