"""BM25 over whole cases or single sentences, as a share of what a full match would score."""

import numpy as np

from core.law.cases.index.view import Mask, Scores, View
from core.retrieval.bm25 import K1, bm25
from core.retrieval.postings import Numbers, Terms

CEILING = K1 + 1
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


def _shares(
    which: Numbers, texts: Numbers, repeats: Numbers, lengths: Scores, among: Mask
) -> Scores:
    """1 is a text of average length that has each term once."""
    scores, weights = bm25(which, texts, 1 + np.log(repeats), lengths, among)
    return CEILING * scores / (weights.sum() or 1)
