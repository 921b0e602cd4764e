"""What agreements provide for, and the words in which people ask about it: see topics.toml."""

import re
from functools import cache

from core.law.review.text import DocumentClause, DocumentSentence
from core.text.data_files import data_file
from core.value import Value

_TITLE_WEIGHT = 4
_DEFINITION = re.compile(r"[\"“'‘][\w -]+[\"”'’] (?:shall )?(?:means?|includes?|has the meaning)")
_RUN_IN_TITLE = re.compile(
    r"(?:\(\w+\) )?([A-Z][\w/&() -]{2,45}?)(?: ?[:.|–—]| - | (?=Rs|INR|₹|\d))"
)


class Topic(Value):
    name: str
    label: str
    asked: re.Pattern[str]
    title: re.Pattern[str]
    says: dict[re.Pattern[str], int]
    instead_of: tuple[str, ...] = ()

    def strength(self, sentence: DocumentSentence, clause: DocumentClause) -> int:
        """How plainly a sentence provides for it. Under 3 it is no more than mentioned."""
        text = sentence.text.lower()
        weight = sum(weight for pattern, weight in self.says.items() if pattern.search(text))
        if any(self.title.search(title) for title in _titles(sentence, clause)):
            weight += _TITLE_WEIGHT
        return weight - 2 * bool(_DEFINITION.match(sentence.text))


@cache
def topics() -> dict[str, Topic]:
    written = data_file(__file__, "topics")
    return {name: Topic(name=name, **entry) for name, entry in written.items()}


def topics_asked(question: str) -> list[Topic]:
    asked = [topic for topic in topics().values() if topic.asked.search(question.lower())]
    replaced = {name for topic in asked for name in topic.instead_of}
    return [topic for topic in asked if topic.name not in replaced]


def _titles(sentence: DocumentSentence, clause: DocumentClause) -> list[str]:
    """The nearest heading above it, and the title with which its paragraph or clause begins."""
    run_in = (_RUN_IN_TITLE.match(each.text) for each in (sentence.paragraph, clause.opening))
    titles = [found[1] for found in run_in if found and len(found[1].split()) <= 5]
    titles = titles or [sentence.paragraph.heading.rpartition(" · ")[2]]
    return [title.lower() for title in titles]
