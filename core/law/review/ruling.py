"""What was held in a judgment that is asked about as a file, outside the library."""

from core.answer import Answer
from core.law.cases.analysis.brief import ruling_positions
from core.law.cases.analysis.disposition import describe
from core.law.cases.judgment import Judgment, Sentence
from core.law.review.answers import quoting
from core.law.review.results import DocumentExcerpt
from core.law.review.text import DocumentText
from core.law.review.words import words
from core.query import DocumentQuery


def asks_for_the_ruling(question: str) -> bool:
    return any(words("questions", name).search(question) for name in ("overview", "ruling"))


def ruling(document: DocumentText, query: DocumentQuery, judgment: Judgment) -> Answer:
    held, order = ruling_positions(judgment)
    excerpts = [
        _excerpt(judgment.sentences[position], heading)
        for heading, positions in (("Holding", held), ("Order", order))
        for position in positions
    ]
    parts = "The holding, then the order," if held else "The order"
    answer = quoting(document, query, excerpts, f"{describe(judgment).rstrip('.')}. {parts}")
    caution = ["The holding was picked out by its wording. Read it in its paragraph."] * bool(held)
    return answer.but(notes=(*answer.notes, *caution))


def _excerpt(sentence: Sentence, heading: str) -> DocumentExcerpt:
    paragraph = sentence.paragraph and f"Paragraph {sentence.paragraph}"
    return DocumentExcerpt(
        text=sentence.text, page=sentence.page, clause=paragraph, heading=heading
    )
