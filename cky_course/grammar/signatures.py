"""Signatures: what can be said about a word from its spelling alone."""

UNKNOWN = "<unk>"
LONGEST_SUFFIX = 3


def is_signature(entry: str) -> bool:
    return entry.startswith("<unk") and entry.endswith(">")


def shape(word: str, is_first: bool) -> str:
    if not any(map(str.isalpha, word)):
        return "number" if any(map(str.isdigit, word)) else "symbol"
    if word.isupper():
        case = "upper"
    elif word[0].isupper():
        case = "first" if is_first else "capital"  # any word has a capital in first place
    else:
        case = "lower"
    digit = "+digit" if any(map(str.isdigit, word)) else ""
    hyphen = "+hyphen" if "-" in word else ""
    return case + digit + hyphen


def signatures(word: str, is_first: bool) -> list[str]:
    """From general to specific: `<unk>`, `<unk:lower>`, `<unk:lower:g>`, and so on."""
    kind = shape(word, is_first)
    # A suffix needs a stem of two letters before it.
    lengths = range(1, min(LONGEST_SUFFIX, len(word) - 2) + 1)
    suffixes = [word[-n:].lower() for n in lengths if word[-n:].isalpha()]
    return [UNKNOWN, f"<unk:{kind}>", *(f"<unk:{kind}:{suffix}>" for suffix in suffixes)]


def backoff_signatures(signature: str) -> list[str]:
    """Those that come before it in any word's `signatures`."""
    kind, _, suffix = signature[len("<unk:") : -1].partition(":")
    if not suffix:
        return [UNKNOWN] if kind else []
    shorter = [f"<unk:{kind}:{suffix[-n:]}>" for n in range(1, len(suffix))]
    return [UNKNOWN, f"<unk:{kind}>", *shorter]
