"""Typos, put right when one known word is a slip away and the typo is no English word itself."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from core.loans.language.lexicon import BookLexicon
from core.loans.language.vocabularies import vocabulary

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_SAFE_LENGTH = 9
"""From here on, two different words are seldom one letter apart."""


@cache
def _english() -> "SpellChecker":
    from spellchecker import SpellChecker  # its dictionary takes a third of a second to load

    return SpellChecker()


def is_english(word: str) -> bool:
    return word in _english()


def is_english_in_some_form(key: str) -> bool:
    """Keys have lost their plurals and their apostrophes, and the dictionary is American."""
    forms = (key, f"{key}s", f"{key[:-1]}ies", f"{key[:-1]}'t", f"{key[:-2]}'{key[-2:]}")
    return any(map(is_english, (*forms, key.replace("is", "iz"))))


@lru_cache(maxsize=4096)
def respelled(word: str, typed: str, lexicon: BookLexicon) -> str | None:
    """Never to one of the lender's own values: Patan and Patna are different towns."""
    if not 3 <= len(word) <= 24 or not word.isascii():
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    candidates = _spellable(lexicon).get(word[0], {})
    cutoff = 1 if len(word) < 9 else 2
    near = process.extract(word, list(candidates), scorer=OSA.distance, score_cutoff=cutoff)
    own = process.extractOne(word, _value_words(lexicon), scorer=OSA.distance, score_cutoff=cutoff)
    if own and all(own[1] < distance for _, distance, _ in near):
        # It is nearest to one of the book's values, so it is no slip for anything else.
        plain = len(word) >= _SAFE_LENGTH and own[1] == 1 and is_english(own[0])
        return str(own[0]) if plain and not (lexicon.lends or is_english(typed)) else None
    slips = [
        (distance, candidates[meant], sorted(meant) != sorted(word), -len(meant), meant)
        for meant, distance, _ in near
        if sorted(word) == sorted(meant) or len(word) >= 5 or len(meant) > len(word)
    ]
    if not slips:
        return None
    # The dictionary holds common misspellings of long names, such as "massachusets".
    meant = min(slips)[-1]
    named = len(word) > 9 and any(it.kind == "value" for it in lexicon.senses.get(meant, ()))
    return meant if named or not is_english(typed) else None


def completed(typed: str, before: str, lexicon: BookLexicon) -> str | None:
    """A word with one letter left out, where the word before calls for it: "by grad", "bad rat"."""
    if not 3 <= len(typed) <= 24:
        return None
    longer = (it for it in _spellable(lexicon).get(typed[0], {}) if len(it) == len(typed) + 1)
    found = [it for it in longer if any(it[:n] + it[n + 1 :] == typed for n in range(len(it)))]

    def kind(phrase: str) -> str:
        return lexicon.senses[phrase][0].kind if phrase in lexicon.senses else ""

    grouped = before in ("by", "per") and lexicon.lends
    fits = [
        it
        for it in found
        if kind(f"{before} {it}") == "measure" or (grouped and kind(it) == "column")
    ]
    return fits[0] if len(fits) == 1 else None


@lru_cache(maxsize=8)
def _value_words(lexicon: BookLexicon) -> list[str]:
    values = (key for key, senses in lexicon.senses.items() if senses[0].kind == "value")
    return sorted(key for key in values if key.isalpha())


@lru_cache(maxsize=8)
def _spellable(lexicon: BookLexicon) -> dict[str, dict[str, int]]:
    """By their first letter, each with a rank: of two equally near words, a column's wins."""
    usual = vocabulary("values")
    ranks: dict[str, dict[str, int]] = {}
    for key, (sense, *_) in lexicon.senses.items():
        known = sense.kind == "value" and sense.value[0] in usual.get(sense.name, ())
        if sense.kind == "value" and not (known and lexicon.lends):
            continue
        rank = (" " in key) + (2 if sense.kind == "filler" else 0 if sense.value else 1)
        for word in key.split():
            if len(word) > 2:
                words = ranks.setdefault(word[0], {})
                words[word] = min(rank, words.get(word, rank))
    return ranks
