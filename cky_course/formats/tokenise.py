"""From typed text, or from other libraries' tokens, to sentences and words."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping, Set
from itertools import pairwise
from string import whitespace
from typing import Any

from cky_course.files import InputError
from cky_course.trees.tree import words_of

Sentence = Any  # what a parser takes: text, words, tagged words, or another library's sentence
_SPACES = dict.fromkeys(whitespace, "\N{NO-BREAK SPACE}")  # which readers keep inside a word
_TREEBANK_SPELLING = str.maketrans({"(": "-LRB-", ")": "-RRB-", **_SPACES})
_PLAIN_QUOTES = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"'})
_OPENERS, _CLOSERS = "([{<\"'`“‘«„¿¡", ")]}>\"'”’“»«」』）"
_STOPS = (*".!?…।॥؟۔։።፧။។。！？｡", "\N{GREEK QUESTION MARK}")
_UNSPACED_STOP = re.compile("[。！？｡]+[」』）”’]*")  # in scripts that have no spaces
_FOREIGN_SIGN = re.compile(r"([^\x00-\x7f\w\s])\1*")
_INSIDE_WORDS = "·‧・‐‑־׳״՚՛՜՞٫٬॰་′″"  # punctuation to Unicode, as in Catalan "col·legi"

# Those that their shape does not give away, and that are not also words.
_ABBREVIATIONS = re.compile(
    "prof|rev|hon|gen|gov|sen|rep|col|capt|adm|messrs|esq|sra|srta|mme|mlle|inc|corp|co|bros|dept"
    "|univ|assn|ave|jan|feb|apr|aug|sep|sept|oct|nov|dec|tue|tues|thur|thurs|fri|calif|fla|etc|al"
    "|approx|viz|ibid|incl|esp|misc|oz|usw"
)
_BEFORE_NUMBERS = re.compile("nos?|figs?|vols?|eq|ex|ext|art|sec|ch|ca|ref|tel|mar|jun|jul")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
_NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]{1,3}")
_FIRST_WORD = re.compile(
    r"(?:The|This|That|These|There|A|An|I|We|You|He|She|It|They|My|Our|His|Her|But|And|So|If|In"
    r"|When|What|How|However|Then|Please)(?![\w.-])"
)


def escape_brackets(word: str) -> str:
    """The word as a treebank spells it, so that a printed tree can be read back."""
    return word if word.isalnum() else word.translate(_TREEBANK_SPELLING)


def tokenise(sentence: str) -> list[str]:
    """Split off punctuation and clitics. An abbreviation keeps its full stop.

    >>> print(*tokenise("Mr. Lee can't (yet)."))
    Mr. Lee ca n't -LRB- yet -RRB- .
    """
    return [escape_brackets(word) for word in _penn_tokens(sentence)]


def split_words(sentence: str) -> list[str]:
    """The same tokens, with brackets and quotes as they were typed."""
    return ['"' if word in ("``", "''") else word for word in _penn_tokens(sentence)]


def split_sentences(text: str) -> list[str]:
    r"""The sentences of running text, each on one line. A blank line always ends one.

    >>> split_sentences("Dr. Lee's dog\nbarked. She left.")
    ["Dr. Lee's dog barked.", 'She left.']
    """
    sentences = []
    for paragraph in re.split(r"\n\s*\n", _UNSPACED_STOP.sub("\\g<0>\n\n", text)):
        sentence: list[str] = []
        for chunk, following in pairwise([*paragraph.split(), ""]):
            sentence.append(chunk)
            is_item_number = len(sentence) == 1 and chunk[:-1].isdecimal()
            if not following or (_ends_sentence(chunk, following) and not is_item_number):
                sentences.append(" ".join(sentence))
                sentence = []
    return sentences


def _ends_sentence(chunk: str, following: str) -> bool:
    """A chunk is what stands between two spaces."""
    bare, following = chunk.rstrip(_CLOSERS), following.lstrip(_OPENERS)
    if not bare.endswith(_STOPS) or not following or following[0] in _CLOSERS + ".,:;!?":
        return False
    if bare.endswith(("..", "…")) or _is_abbreviation(bare, following):
        return bool(_FIRST_WORD.match(following))
    is_plain_stop = bare == chunk and len(chunk) > 1  # unlike: "Why?" she asked
    return is_plain_stop or not following[0].islower()


def _is_abbreviation(chunk: str, following: str) -> bool:
    if not chunk.endswith("."):
        return False
    word = re.split("[-/]", chunk[:-1])[-1].lstrip(_OPENERS)
    if len(word) == 1:  # an initial
        return bool(following) and word != "I" and word.lower() != word.upper()
    if following[:1].isdecimal() and _BEFORE_NUMBERS.fullmatch(word.lower()):
        return True
    is_listed = _ABBREVIATIONS.fullmatch(word.lower())
    return bool(is_listed or _DOTTED.fullmatch(word) or _NO_VOWEL.fullmatch(word))


def _penn_tokens(text: str) -> list[str]:
    from nltk.tokenize import NLTKWordTokenizer

    chunks = _FOREIGN_SIGN.sub(_spaced_if_punctuation, text.translate(_PLAIN_QUOTES)).split()
    spaced = " ".join(_with_stop_apart(*pair) for pair in pairwise([*chunks, ""]))
    # NLTK splits off the last full stop of its text, and no other. An extra word prevents that.
    return NLTKWordTokenizer().tokenize(spaced + " END")[:-1]


def _spaced_if_punctuation(sign: re.Match[str]) -> str:
    is_punctuation = unicodedata.category(sign[1]).startswith("P") and sign[1] not in _INSIDE_WORDS
    return f" {sign[0]} " if is_punctuation else sign[0]


def _with_stop_apart(chunk: str, following: str) -> str:
    bare = chunk.rstrip(_CLOSERS)
    if not bare.endswith(".") or bare.endswith("..") or _is_abbreviation(bare, following):
        return chunk
    return f"{bare[:-1]} .{chunk[len(bare) :]}"


def as_words(sentence: Sentence, known: Container[str] = ()) -> list[str]:
    """The words as a treebank spells them. Only a string is tokenised, and no `known` word is."""
    if not isinstance(sentence, str):
        return [escape_brackets(word) for word in words_in(sentence, known)]
    usual, chunks = {*tokenise(sentence)}, sentence.split()
    kept: dict[str, str] = {}  # a private-use character stands in for each, to keep it whole
    for i, chunk in enumerate(chunks):
        has_last_stop = i == len(chunks) - 1 and chunk.endswith(".") and "." in known
        is_whole = escape_brackets(chunk) in known and not has_last_stop
        typed = chunk if is_whole else chunk.lstrip('"“([').rstrip('"”)].,;:!?')
        word = escape_brackets(typed if is_whole else typed.translate(_PLAIN_QUOTES))
        if word in known and not usual & {word, word + "."}:
            chunks[i] = chunk.replace(typed, kept.setdefault(word, chr(0xF0000 + len(kept))), 1)
    split = split_words if '"' in known and "``" not in known else tokenise
    restore = {ord(stand_in): word for word, stand_in in kept.items()}
    return [escape_brackets(token).translate(restore) for token in split(" ".join(chunks))]


def words_in(sentence: Sentence, known: Container[str] = ()) -> list[str]:
    """The words of a string, a tree, or tokens: strings, (word, tag) pairs, spaCy's or conllu's.

    >>> words_in([("dogs", "NNS"), ("bark", "VBP")])
    ['dogs', 'bark']
    """
    if isinstance(sentence, str):
        return split_words(sentence)
    if is_tree(sentence):
        tokens = [*_leaves(sentence)]  # a chunker's are pairs
        if all(isinstance(token, str) for token in tokens):
            from cky_course.trees.normalise import normalise  # which loads NLTK

            return words_of(normalise(sentence))
    else:
        tokens = _listed(getattr(sentence, "words", sentence), "a sentence")
    words = [_word_of(token, known) for token in tokens]
    if words and all(word and " " in word and word.endswith(_STOPS) for word in words):
        raise InputError("this is a list of sentences, where one sentence is wanted")
    return [word for word in words if word]


def many_sentences(sentences: Any) -> list[Any]:
    """The sentences as a list. One sentence is refused, since its parts would pass for many."""
    is_one = isinstance(sentences, str) or is_tree(sentences) or hasattr(sentences, "words")
    items = [] if is_one else _listed(sentences, "a list of sentences")
    if is_one or (items and _are_tokens(items)):
        raise InputError(
            "this looks like one sentence, where a list of sentences is wanted. "
            "Put it in a list, or use split_sentences(text) on running text"
        )
    return items


def _are_tokens(items: list[Any]) -> bool:
    if all(isinstance(item, str) and len(item.split()) == 1 for item in items):
        return split_sentences(" ".join(items)) != items  # "Yes." and "No." are sentences
    return all(_is_tagged_word(item) for item in items)


def _is_tagged_word(item: Any) -> bool:
    match item:
        case tuple([str(), str() | None]):
            return True
        case tuple([str(), str(), str(chunk_tag)]):
            return chunk_tag == "O" or chunk_tag.startswith(("B-", "I-"))
    return False


def _word_of(token: Any, known: Container[str]) -> str | None:
    """Nothing for what is not a word: white space, and CoNLL-U's ranges and empty nodes."""
    match token:
        case str() if re.search(r"[\t-\r]", token.strip(whitespace)):
            raise InputError(f"a word cannot hold a tab or a line break, as {token!r:.60} does")
        case str():
            return str(token) if escape_brackets(token) in known else token.strip(whitespace)
        case (word, *_) if _is_tagged_word(token) and word.strip(whitespace):
            return _word_of(word, known)
        case {"form": str(word)} if word:
            return word if str(token.get("id", 1)).isdecimal() else None
        case object(text=str(word)) if not isinstance(token, Iterable):
            return word if word.strip() else None
    raise InputError(f"a sentence is a string or a list of words, and {token!r:.60} is not a word")


def _listed(items: Any, wanted: str) -> list[Any]:
    if not isinstance(items, Iterable) or isinstance(items, bytes | Mapping | Set):
        raise InputError(f"{items!r:.60} is not {wanted}")
    return list(items)


def is_tree(thing: Any) -> bool:
    return isinstance(thing, list) and hasattr(thing, "label")


def _leaves(tree: Any) -> Iterator[Any]:
    pending = [tree]
    while pending:
        if is_tree(node := pending.pop()):
            pending += reversed(node)
        else:
            yield node
