"""From typed text to the treebank's tokens."""

_PLAIN_QUOTES = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"'})


def escape_brackets(word: str) -> str:
    """The word as a treebank spells it, so that a printed tree can be read back."""
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


def tokenise(sentence: str) -> list[str]:
    """Split off punctuation and clitics.

    >>> print(*tokenise("I can't (yet)."))
    I ca n't -LRB- yet -RRB- .
    """
    return [escape_brackets(word) for word in _penn_tokens(sentence)]


def split_words(sentence: str) -> list[str]:
    """The same tokens, with brackets and quotes as they were typed."""
    return ['"' if word in ("``", "''") else word for word in _penn_tokens(sentence)]


def _penn_tokens(sentence: str) -> list[str]:
    from nltk.tokenize import NLTKWordTokenizer

    return NLTKWordTokenizer().tokenize(sentence.translate(_PLAIN_QUOTES))
