import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.documents.reader import MAX_BYTES
from core.errors import InputError
from core.law.cases.reading import judgment_from_text, read_judgments, scan_note
from tests.core.law.cases.judgments.documents import (
    SENTENCES,
    Picture,
    Text,
    as_text,
    column,
    pdf,
    write_word,
)

TITLE = "Example Finance Ltd. v. Specimen Traders & Anr."
PAGE = column(as_text(78).splitlines())


def read(tmp_path, name, content, /, **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_judgments(path, **options)


def assert_whole(judgment):
    assert (judgment.title, judgment.date) == (TITLE, "2031-03-04")
    body = judgment.sentences[1:7]
    assert [sentence.text for sentence in body] == SENTENCES
    assert [sentence.paragraph for sentence in body] == list("112233")


@pytest.mark.parametrize("width", [None, 60])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\n\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_text_reads_alike_however_it_was_saved(tmp_path, width, line_end, encoding):
    content = as_text(width).replace("\n", line_end).encode(encoding)
    [judgment] = read(tmp_path, "file_42.txt", content)
    assert judgment.case_id == "file_42"
    assert_whole(judgment)


def test_windows_quotation_marks_survive(tmp_path):
    [judgment] = read(tmp_path, "a.txt", "The accused wrote “paid” on it.".encode("cp1252"))
    assert judgment.sentences[0].text == "The accused wrote “paid” on it."


def test_form_feeds_give_pages_and_their_footers_go(tmp_path):
    pages = [f"{text}\n\nAppeal 12 of 2030, sheet {n}\n" for n, text in enumerate(SENTENCES[:3], 1)]
    [judgment] = read(tmp_path, "a.txt", "\f".join(pages))
    assert [(s.page, s.text) for s in judgment.sentences] == list(enumerate(SENTENCES[:3], 1))


def test_word_numbers_its_paragraphs_and_drops_headers_and_marks(tmp_path):
    [judgment] = read_judgments(write_word(tmp_path / "order.docx"))
    assert_whole(judgment)
    assert "running header" not in " ".join(sentence.text for sentence in judgment.sentences)


def test_the_content_decides_the_kind_and_the_given_name_the_id(tmp_path):
    [judgment] = read(tmp_path, "download", pdf([PAGE]), name="Loan appeal.PDF")
    assert judgment.case_id == "Loan appeal"
    assert_whole(judgment)


def test_lines_gives_exactly_one_sentence_for_each_line(tmp_path):
    lines = ["First. And more.", "12.", "Page 2 of 3", "...", "a\fb\u2028c", "ends\twith a tab"]
    [judgment] = read(tmp_path, "a.txt", "\n \n".join(lines), lines=True)
    assert [s.text for s in judgment.sentences] == [" ".join(line.split()) for line in lines]


def test_roles_after_a_tab_are_a_persons(tmp_path):
    content = (
        "sentence\trole\nThe loan was made.\tfacts\nIt is urged so.\tARG_PETITIONER\n"
        "This one has no role.\nThe appeal fails.\tRuling by Present Court\n"
    )
    [judgment] = read(tmp_path, "a.tsv", content)
    assert [(s.role, s.labelled_by) for s in judgment.sentences] == [
        ("Facts", "person"),
        ("Arguments of Petitioner", "person"),
        ("None", "nobody"),
        ("Decision", "person"),
    ]


@pytest.mark.parametrize("row", ["{1}\t{0}", "{0}\t{1}\tchecked", '"{0}"\t"{1}"', '"{0}",{1}'])
def test_roles_are_found_as_spreadsheets_save_them(tmp_path, row):
    rows = [("It lent Rs. 6,00,000.", "Facts"), ("The appeal fails.", "Decision")]
    [judgment] = read(tmp_path, "a.tsv", "\n".join(row.format(*cells) for cells in rows))
    assert [(s.text, s.role) for s in judgment.sentences] == rows


def build_entry(number, *spans):
    result = [{"value": {"text": text, "labels": [label]}} for text, label in spans]
    text = "".join(text for text, _ in spans)
    return {"id": number, "annotations": [{"result": result}], "data": {"text": text}}


def test_build_json_maps_roles_and_drops_empty_and_repeated_entries(tmp_path):
    spans = [
        ("IN THE SUPREME COURT OF INDIA\nMOCK MOTORS\nVersus\nTHE STATE\nJUDGMENT", "PREAMBLE"),
        ("\nThe High Court\nrefused relief.", "RLC"),
        (" We disagree.", "RATIO"),
    ]
    entries = [
        build_entry(7, *spans) | {"meta": {"group": "Tax"}},
        build_entry(8),
        build_entry(9, *spans),
        build_entry(7, ("Other text.", "FAC")),
    ]
    [judgment] = read(tmp_path, "train.json", json.dumps(entries))
    assert (judgment.case_id, judgment.title) == ("build_7", "Mock Motors v. The State")
    assert judgment.category == "Tax"
    assert [s.role for s in judgment.sentences] == ["None", "Facts", "Reasoning"]
    assert judgment.sentences[1].text == "The High Court refused relief."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", b" \n 12 \n", "has no text"),
        ("a.pdf", pdf([[], []]), "even by OCR"),
        ("a.pdf", pdf([[Picture(), Text("Certified copy " * 5, 30)]]), "even by OCR"),
        ("a.tsv", b"sentence\trole\nIt was paid.\tStory\nIt was not.\tStory", "is not a role"),
        ("a.pdf", pdf([PAGE], encrypted=True), "is encrypted"),
        ("a.pdf", pdf([PAGE])[:200], "is damaged"),
        ("a.pdf", b"Please sign in to download this file.", "is not a PDF"),
        ("a.pdf", pdf([[]] * 601), "601 pages. The limit is 600"),
        ("a.docx", b"PK\x03\x04 and no more", "damaged Word file"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "is encrypted, or is an old Word"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "damaged picture"),
        ("a.txt", b"<!DOCTYPE html><p>A judgment</p>", "is HTML"),
        ("a.txt", b"a" * 2_000_001, "The limit for a document is 2,000,000"),
        ("a.txt", b"a\n" * 60_001, "60,001 lines"),
        ("a.json", b'[{"id": 1, "annotations": 5}]', "BUILD's JSON format.*0.annotations"),
        ("a.json", b"[" * 100_000, "BUILD's JSON format"),
        ("a.json", json.dumps([build_entry(1, ("Text.", "ODD"))]), "“ODD” is not one of BUILD's"),
        ("a.tsv", b"One.\tFacts\nTwo.\tFacts\nThree.\tFcats\n", "line 3: “Fcats” is not a role"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path, name, content)


def test_a_missing_or_oversize_file_is_refused(tmp_path):
    path = tmp_path / "big.pdf"
    with pytest.raises(InputError, match=r"Cannot read big\.pdf"):
        read_judgments(path)
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than 50 MB"):
        read_judgments(path)


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (b"<a>" + b" " * 31 * 2**20 + b"</a>", "unpacks to more than 30 MB"),
        (b"<a>" * 500 + b"</a>" * 500, "nested more than"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "damaged"),
    ],
    ids=["bomb", "deep", "entities"],
)
def test_a_word_file_past_the_limits_is_refused(tmp_path, xml, message):
    path = tmp_path / "a.docx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", xml)
    with pytest.raises(InputError, match=message):
        read_judgments(path)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    entry = json.dumps([build_entry(1, (as_text(), "PREAMBLE"), ("It fails.", "RPC"))])
    word = write_word(folder / "whole.docx").read_bytes()
    return folder, [pdf([PAGE]), word, entry.encode(), as_text(60).encode()]


@pytest.mark.parametrize("kind", range(4), ids=["pdf", "word", "json", "text"])
@given(damage=st.lists(st.tuples(st.floats(0, 0.999), st.binary(max_size=4)), max_size=6))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(originals, kind, damage):
    folder, contents = originals
    content = bytearray(contents[kind])
    for place, junk in damage:
        at = int(place * len(content))
        content[at : at + len(junk)] = junk
    with suppress(InputError):
        assert all(judgment.sentences for judgment in read(folder, "damaged", bytes(content)))


PIECES = [
    "Versus",
    "v.",
    "AND:",
    "BETWEEN",
    "PETITIONER:",
    "...Appellant",
    "JUDGMENT",
    "HIGH COURT",
]
PIECES += [
    "31.02.2020",
    "Dated this",
    "1.",
    "2.1",
    "\n",
    "\n",
    "\f",
    "Page 1 of 2",
    "(",
    "was",
    "İ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_jumble_of_heading_words_gives_a_titled_judgment(pieces):
    judgment = judgment_from_text(" ".join(pieces), "x")
    assert judgment.title == "x" or " v. " in judgment.title
    assert all(sentence.text == sentence.text.strip() != "" for sentence in judgment.sentences)


def test_the_scanned_pages_of_a_pdf_are_named(tmp_path):
    stamped = [Picture(), Text("Annexure P-1, true copy", 30)]
    sealed = [Picture(60), Text("Sealed and signed by the Registrar.", 400)]
    pages = [[Picture()], PAGE, [Picture()], stamped, [], sealed]
    [judgment] = read(tmp_path, "a.pdf", pdf(pages))
    assert judgment.unread_pages == (1, 3, 4)
    note = scan_note(judgment, "a.pdf")
    assert note.startswith("In a.pdf, pages 1, 3-4 were scanned")
    assert "disposition" not in note


def test_a_scanned_last_page_puts_the_disposition_in_doubt(tmp_path):
    [judgment] = read(tmp_path, "a.pdf", pdf([PAGE, [Picture()]]))
    assert "page 2 was scanned" in scan_note(judgment, "a.pdf")
    assert "check the disposition" in scan_note(judgment, "a.pdf")
    assert scan_note(read(tmp_path, "b.pdf", pdf([PAGE, []]))[0], "b.pdf") is None


def test_a_word_files_header_gives_the_citation(tmp_path):
    [judgment] = read_judgments(write_word(tmp_path / "a.docx"))
    assert judgment.citation == "2031 INSC 77"


def test_roles_saved_from_a_spreadsheet(tmp_path):
    content = 'Our labels\t\nsentence\trole\n"It was\nnot paid."\tFacts.\nWe allow it.\tDecision\n'
    [judgment] = read(tmp_path, "a.tsv", content)
    assert [(s.text, s.role) for s in judgment.sentences] == [
        ("Our labels", "None"),
        ("It was not paid.", "Facts"),
        ("We allow it.", "Decision"),
    ]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        (
            "AIR 2031 BOMBAY 14\nA. MOCK, J.\nSpecimen, Petitioner v. Example Bank, Respondent.\n"
            "Writ Petn. No. 7 of 2030, D/- 14-1-2031.",
            ("Specimen v. Example Bank", "High Court of Bombay", "2031-01-14"),
        ),
        (
            "(2031) 7 Supreme Court Cases 40\n(BEFORE A. MOCK AND B. MOCK, JJ.)\n"
            "SPECIMEN .. Appellant;\nVersus\nEXAMPLE BANK .. Respondent.",
            ("Specimen v. Example Bank", "Supreme Court of India", None),
        ),
        (
            "2031:AHC:12\nSpecimen ... Petitioner\nVs.\nThe Authorised Officer,\nExample Bank,\n"
            "Agra ... Respondent",
            ("Specimen v. The Authorised Officer, Example Bank", "High Court of Allahabad", None),
        ),
    ],
)
def test_a_heading_that_names_its_court_only_in_the_citation(heading, expected):
    judgment = judgment_from_text(f"{heading}\nORDER\n1. The appeal is allowed.", "x")
    assert (judgment.title, judgment.court, judgment.date) == expected


def test_a_short_reports_only_left_hand_head_goes(tmp_path):
    heads = ["SPECIMEN v. EXAMPLE BANK 41", "42 LAW REPORTS (2031)", "SPECIMEN v. EXAMPLE BANK 43"]
    pages = [[Text(head, 40), *column(SENTENCES[at::3], top=300)] for at, head in enumerate(heads)]
    [judgment] = read(tmp_path, "a.pdf", pdf(pages))
    assert sorted(s.text for s in judgment.sentences) == sorted(SENTENCES)
