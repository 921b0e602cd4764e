"""BM25 over whole cases or single sentences, as a share of what a full match would score."""

import numpy as np

from core.law.cases.index.postings import Numbers, Terms
from core.law.cases.index.view import Mask, Scores, View

_K1 = 1.2
_B = 0.75
CEILING = _K1 + 1
"""The share of a text that repeats every term without end."""


def by_case(view: View, terms: Terms, among: Mask) -> Scores:
    """Cases outside `among` score nothing and have no say in which words are rare."""
    distinct, repeats = np.unique(terms, return_counts=True)
    which, sentences = view.occurrences(distinct)
    return _shares(which, view.owners[sentences], repeats, view.case_lengths, among)


def by_sentence(view: View, terms: Terms) -> Scores:
    distinct, repeats = np.unique(terms, return_counts=True)
    which, sentences = view.occurrences(distinct)
    lengths = view.sentence_lengths.astype(np.float64)
    return _shares(which, sentences, repeats, lengths, np.ones(len(lengths), dtype=bool))


def holders(which: Numbers, texts: Numbers, terms: int, among: Mask) -> Numbers:
    """For each term, how many of the texts in `among` have it."""
    first = np.diff(which * len(among) + texts, prepend=-1) != 0
    return np.bincount(which[first & among[texts]], minlength=terms)


def rarity(held_by: Numbers, total: int) -> Scores:
    return np.log((total + 1) / (held_by + 0.5))


def _shares(
    which: Numbers, texts: Numbers, repeats: Numbers, lengths: Scores, among: Mask
) -> Scores:
    """1 is a text of average length that has each term once."""
    kept = among[texts]
    which, texts = which[kept], texts[kept]
    if not len(which):
        return np.zeros(len(among))
    runs = np.flatnonzero(np.diff(which * len(among) + texts, prepend=-1))
    counts = np.diff(runs, append=len(which))
    which, texts = which[runs], texts[runs]
    held_by = np.bincount(which, minlength=len(repeats))
    weights = (1 + np.log(repeats)) * rarity(held_by, int(among.sum()))
    damping = _K1 * (1 - _B + _B * lengths[texts] / lengths[among].mean())
    gains = weights[which] * counts * CEILING / (counts + damping)
    shares: Scores = np.bincount(texts, gains, len(among)) / weights.sum()
    return shares
