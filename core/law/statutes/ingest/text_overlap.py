"""How much of an old section's wording lives on in each section of the new code."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from core.law.statutes.provision import Provision

COMMON = 0.15
"""Wording found in more than this share of a code's sections says nothing about any of them."""


def text_overlap(old: Sequence[Provision], new: Sequence[Provision]) -> dict[str, dict[str, float]]:
    """From 0 to 1, by old section and then by new. Pairs that share nothing are left out.

    Mostly the share of the old wording that is in the new, since a new section often joins several
    old ones. The share the other way settles ties, and keeps long sections from matching all.
    """
    olds, news = ({p.section: _terms(p) for p in side} for side in (old, new))
    counts = Counter(term for side in (olds, news) for terms in side.values() for term in terms)
    total = len(olds) + len(news)
    weights = {t: math.log(total / n) for t, n in counts.items() if n <= max(6, COMMON * total)}
    holders = defaultdict(list)
    for section, terms in news.items():
        for term in terms & weights.keys():
            holders[term].append(section)
    sizes = {s: math.fsum(weights.get(t, 0) for t in terms) or 1 for s, terms in news.items()}
    scores = {}
    for section, terms in olds.items():
        shared: dict[str, float] = defaultdict(float)
        for term in sorted(terms):
            for holder in holders.get(term, ()):
                shared[holder] += weights[term]
        size = math.fsum(weights.get(term, 0) for term in terms) or 1
        scores[section] = {s: 0.8 * w / size + 0.2 * w / sizes[s] for s, w in shared.items()}
    return scores


def _terms(provision: Provision) -> set[str]:
    """Words and pairs of words. Numbers are left out, as the new codes renumber everything."""
    text = re.sub(r"\(\w{1,4}\)|['’]", "", f"{provision.title} {provision.text}".lower())
    words = re.findall(r"[a-z]+", text)
    return {*words, *(f"{first} {second}" for first, second in pairwise(words))}
