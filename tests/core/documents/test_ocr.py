import io
import socket

import pytest
from PIL import Image

from core.documents import ocr
from core.documents.reader import read_document
from core.errors import InputError
from tests.core.law.cases.judgments.documents import Picture, pdf
from tests.support.documents import FILES, photographed

LINES = [
    "LEGAL NOTICE",
    "Your cheque for Rs. 2,50,000 was returned unpaid.",
    "We call upon you to pay it within 15 days",
    "of the receipt of this notice.",
]


def read(tmp_path, content, name="photo.jpg"):
    (tmp_path / name).write_bytes(content)
    return read_document(tmp_path / name)


def test_a_scan_is_read_with_the_models_in_the_wheel(monkeypatch):
    ocr._engine.cache_clear()
    monkeypatch.delattr(socket, "getaddrinfo")
    document = read_document(FILES / "scanned_order.pdf")
    assert (document.kind, document.ocr_pages, document.unread_pages) == ("judgment", (1,), ())


@pytest.mark.parametrize(("turn", "form"), [(2, "JPEG"), (90, "PNG"), (180, "WEBP")])
def test_a_photograph_is_read_whichever_way_up(tmp_path, turn, form):
    document = read(tmp_path, photographed(LINES, turn=turn, form=form))
    assert [row.text for row in document.rows] == LINES
    assert (document.kind, document.ocr_pages) == ("notice", (1,))


def test_a_photograph_of_a_list_of_borrowers_is_a_table(tmp_path):
    rows = ["Name Phone Amount", *(f"Ravi Kumar 987650000{n} 9{n},000" for n in range(4))]
    assert read(tmp_path, photographed(rows)).kind == "table"


def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path):
    with pytest.raises(InputError, match="no text to read, even by OCR"):
        read(tmp_path, photographed([]))
    with pytest.raises(InputError, match="damaged picture"):
        read(tmp_path, photographed(LINES)[:2000])
    with pytest.raises(InputError, match="61 scanned pages"):
        read(tmp_path, pdf([[Picture()]] * (ocr.MAX_PAGES + 1)), "long.pdf")
    vast = io.BytesIO()
    Image.new("1", (9000, 9000)).save(vast, "PNG")
    with pytest.raises(InputError, match="pixels"):
        read(tmp_path, vast.getvalue())
