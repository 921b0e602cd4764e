import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.documents.pdf import read_pages
from core.law.cases.reading import read_judgments
from tests.core.law.cases.judgments.documents import (
    FOOT,
    HEADING,
    PARAGRAPHS,
    SENTENCES,
    Text,
    column,
    pdf,
)


def lines_of(number, width=78):
    return textwrap.wrap(f"{number}. {PARAGRAPHS[number - 1]}", width)


def prose(path):
    [judgment] = read_judgments(path)
    return [sentence for sentence in judgment.sentences if sentence.text.endswith(".")]


@pytest.fixture
def printed(tmp_path):
    """Three pages with every kind of furniture, and a sentence that runs over a page."""
    second = [line.replace("Ltd.", "Ltd.^1^") for line in lines_of(2)]
    pages = [
        column([*HEADING, *lines_of(1), second[0]]),
        [*column(second[1:]), Text("1 (2029) 4 SCC 100", 740, size=9)],
        column([*lines_of(3), *FOOT]),
    ]
    for number, page in enumerate(pages, start=1):
        page.insert(0, Text(f"Civil Appeal No. 12 of 2030 Page {number} of 3", 800, size=10))
        page.append(Text("Example Finance against Specimen Traders", 40, size=9))
        page.append(Text("WEB COPY", 500, x=150, size=60, turn="0.7 0.7 -0.7 0.7"))
        page.append(Text("Signed in the registry", 700, x=10, size=4))
    path = tmp_path / "print.pdf"
    path.write_bytes(pdf(pages))
    return path


def test_only_the_courts_words_remain(printed):
    assert [sentence.text for sentence in prose(printed)] == SENTENCES


def test_each_sentence_knows_its_page_and_paragraph(printed):
    places = [(sentence.page, sentence.paragraph) for sentence in prose(printed)]
    assert places == [(1, "1"), (1, "1"), (1, "2"), (2, "2"), (3, "3"), (3, "3")]


def test_the_heading_and_foot_give_the_metadata(printed):
    [judgment] = read_judgments(printed)
    assert judgment.title == "Example Finance Ltd. v. Specimen Traders & Anr."
    assert (judgment.court, judgment.date) == ("Supreme Court of India", "2031-03-04")
    assert (judgment.citation, judgment.category) == ("2031 INSC 77", "Cheque dishonour")
    assert [(cited.act, cited.section) for cited in judgment.provisions] == [("NIA", "138")]


def test_two_columns_are_read_one_after_the_other(tmp_path):
    lines = [line for number in (1, 2, 3) for line in lines_of(number, 38)] * 2
    half = len(lines) // 2
    path = tmp_path / "report.pdf"
    path.write_bytes(pdf([column(lines[:half], x=50) + column(lines[half:], x=320)]))
    texts = [sentence.text.lstrip("123. ") for sentence in prose(path)]
    assert texts == SENTENCES * 2


def test_a_reporters_margin_letters_are_dropped(tmp_path):
    lines = [line for number in (1, 2, 3) for line in lines_of(number)]
    letters = [Text(letter, 100 + 36 * at, x=550) for at, letter in enumerate("ABCD")]
    path = tmp_path / "report.pdf"
    path.write_bytes(pdf([column(lines) + letters]))
    assert [sentence.text for sentence in prose(path)] == SENTENCES


def test_a_footer_that_a_reprint_ran_into_the_text_is_removed(tmp_path):
    text = " ".join(SENTENCES)
    for number, word in enumerate(("purchase", "returned", "relying"), start=1):
        text = text.replace(word, f"C.A. No. 12 of 2030 Page {number} of 4 {word}")
    path = tmp_path / "reprint.pdf"
    path.write_bytes(pdf([column(textwrap.wrap(text, 78))]))
    assert [sentence.text for sentence in prose(path)] == SENTENCES


def test_a_rotated_page_is_read_upright(tmp_path):
    turned = [
        Text(line, y=780, x=100 + 18 * at, turn="0 1 -1 0") for at, line in enumerate(lines_of(1))
    ]
    path = tmp_path / "landscape.pdf"
    path.write_bytes(pdf([turned], rotate=90))
    [page] = read_pages(path)
    assert [line.text for line in page.lines] == lines_of(1)
    assert page.lines[1].baseline - page.lines[0].baseline == pytest.approx(18)


def test_many_threads_read_alike(printed):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(read_pages, [printed] * 32))
    assert all(pages == results[0] for pages in results)
