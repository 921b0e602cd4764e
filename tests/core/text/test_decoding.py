import pytest

from core.text.decoding import decode_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
WESTERN = ["Café", "D’Souza", "£5,000", "€ 500", "5\xa0000", "“paid” – ½"]


def table(cell, rows):
    return "name,amount,grade\r\n" + "".join(f"{cell},{1000 + n},B\r\n" for n in range(rows))


@pytest.mark.parametrize("rows", [1, 200])
@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("cell", WESTERN)
def test_western_text_reads_back(cell, encoding, rows):
    assert decode_text(table(cell, rows).encode(encoding)) == table(cell, rows)


@pytest.mark.parametrize("rows", [1, 200])
@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("cell", ["₹", '"₹3,000"', "गृह ऋण", "கடன்"])
def test_indian_text_reads_back(cell, encoding, rows):
    assert decode_text(table(cell, rows).encode(encoding)) == table(cell, rows)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("place", [65_535, 131_071, 1_000_000])
def test_one_accent_far_down_decides(encoding, place):
    text = table("Asha", 70_000)
    text = f"{text[:place]}é{text[place:]}"
    assert decode_text(text.encode(encoding)) == text


def test_binary_is_not_text_and_an_empty_file_is():
    assert decode_text(bytes(range(256)) * 9) is None
    assert decode_text(b"") == ""
