"""What agreements provide for, and the words in which people ask about it: see topics.toml."""

import re
from functools import cache

from core.law.review.text import DocumentClause, DocumentSentence
from core.text.data_files import data_file
from core.value import Value

_TITLE_WEIGHT = 4
_DEFINITION = re.compile(r"[\"“'‘][\w -]+[\"”'’] (?:shall )?(?:means?|includes?|has the meaning)")
_TITLE_WORDS = 5
_ITEM_LABEL = re.compile(r"^(?:\(?\w{1,4}\)|[•*-]) ")
_TITLE_END = re.compile(r" ?[:.|–—]| - | (?=[A-Z₹\d])")
"""In a table's row, nothing but a capital or a figure parts the title from the value."""
_RUNS_ON = re.compile(
    r"(?i)^(?:the|an?|on|upon|any|each|all|if|in|no|this|such)\b(?! (?:loan|facility)$)"
    r"|\b(?:shall|may|is|of|to|by)$"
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
    """The title with which its paragraph or clause begins, and the nearest heading above it."""
    titles = [sentence.paragraph.heading.rpartition(" · ")[2]]
    for paragraph in (sentence.paragraph, clause.opening):
        text = _ITEM_LABEL.sub("", paragraph.text[:80])
        ends = [end.start() for end in _TITLE_END.finditer(text)]
        titles += [text[:end] for end in ends if len(text[:end].split()) <= _TITLE_WORDS]
    return [title.lower() for title in titles if not _RUNS_ON.search(title)]
