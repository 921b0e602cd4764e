"""Open a PDF safely, and give each page's lines with their places and type sizes."""

import ctypes
import math
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from core.documents import ocr
from core.documents.pages import Line, Page
from core.errors import InputError

PDFIUM_LOCK = threading.RLock()
"""PDFium is not thread-safe, even across documents: hold this around every call into it."""

MAX_BYTES = 50 * 2**20
MAX_PAGES = 1500
MAX_CHARACTERS = 5_000_000
_LINE_END_HYPHENS = (0x02, 0xFFFE)  # PDFium's stand-ins for a hyphen that ends a line
_LEAST_LETTERS_A_PAGE = 40
_MOST_STAMPED_LETTERS = 200  # a registry's header or a signature, typed over a scan
_OBJECTS_SEEN = 100
_GAP = "\0"
_LEAST_SPACE = 0.085  # of a line's height


class _Glyph(NamedTuple):
    text: str
    x: float
    y: float
    size: float


def read_pages(
    path: Path, *, name: str | None = None, max_pages: int = MAX_PAGES, first: int | None = None
) -> list[Page]:
    """All the pages, or the `first` few. Scanned ones are read by OCR.

    Raises InputError, naming the file, if it is encrypted, broken, too large or has no text.
    """
    import pypdfium2 as pdfium

    name = name or path.name
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 2**20} MB, the limit for a PDF.")
    content = path.read_bytes()
    try:
        with PDFIUM_LOCK:
            document = pdfium.PdfDocument(content)
        try:
            pages = list(islice(_pages(document, name, max_pages), first))
            pages = _with_scans_read(document, pages, name)
        finally:
            with PDFIUM_LOCK:
                document.close()
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(
                f"{name} is encrypted. Save a copy without the password and try again."
            ) from None
        raise InputError(f"{name} is damaged, or is not a PDF.") from None
    if not _has_text(pages):
        raise InputError(f"{name} has no text to read, even by OCR.")
    return pages


def _has_text(pages: Sequence[Page]) -> bool:
    letters = sum(_letters(page.lines) for page in pages if not page.scanned)
    return letters >= _LEAST_LETTERS_A_PAGE * max(len(pages), 1)


def _with_scans_read(document: Any, pages: list[Page], name: str) -> list[Page]:
    """With too many to read, a file that has text of its own keeps its scans unread."""
    scans = sum(page.scanned for page in pages)
    if scans <= ocr.MAX_PAGES:
        return [_scan_read(document, page) if page.scanned else page for page in pages]
    if not _has_text(pages):
        raise ocr.too_many_pages(name, scans)
    return pages


def _scan_read(document: Any, page: Page) -> Page:
    with PDFIUM_LOCK, closing(document[page.number - 1]) as drawn:
        scale = ocr.LONGEST_SIDE / max(page.width, page.height, 1)
        with closing(drawn.render(scale=scale)) as bitmap:
            picture = bitmap.to_pil().copy()
    read = ocr.read_picture(picture, page.number)
    return read if _letters(read.lines) > _letters(page.lines) else page


def _pages(document: Any, name: str, max_pages: int) -> Iterator[Page]:
    with PDFIUM_LOCK:
        count = len(document)
    if count > max_pages:
        raise InputError(f"{name} has {count:,} pages. The limit is {max_pages:,}.")
    characters = 0
    for index in range(count):
        # Locked a page at a time, so that one long file does not hold up the others.
        with PDFIUM_LOCK, closing(document[index]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise InputError(f"{name} has more than {MAX_CHARACTERS:,} characters, the limit.")
            width, height = page.get_size()
            lines = tuple(_line(*row) for row in _rows(text, page.get_bbox(), page.get_rotation()))
            scanned = _is_scanned(page, _letters(lines))
        yield Page(index + 1, width, height, lines, scanned)


def _letters(lines: Iterable[Line]) -> int:
    return sum(sum(map(str.isalpha, line.text)) for line in lines)


def _is_scanned(page: Any, letters: int) -> bool:
    from pypdfium2 import raw

    if letters > _MOST_STAMPED_LETTERS:
        return False
    objects = list(islice(page.get_objects(), _OBJECTS_SEEN))
    boxes = [item.get_bounds() for item in objects if item.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not letters:  # words may also be drawn as outlines
        return bool(boxes) or len(objects) == _OBJECTS_SEEN
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > 0.5 * math.prod(page.get_size()))


def _rows(text: Any, box: tuple[float, ...], rotation: int) -> Iterator[tuple[list[_Glyph], float]]:
    """Each run of characters on one baseline, and where its last character ends."""
    from pypdfium2 import raw

    turn = math.radians(rotation)
    cos, sin = round(math.cos(turn)), round(math.sin(turn))
    corners = [(x * cos + y * sin, x * sin - y * cos) for x in box[::2] for y in box[1::2]]
    left, top = min(x for x, _ in corners), min(y for _, y in corners)
    handle, matrix, x, y = text.raw, raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    row: list[_Glyph] = []
    anchor = last = _Glyph("", 0, 0, 0)  # the row's largest character, and its latest
    cell, letter_end, spaced = raw.FS_RECTF(), 0.0, False

    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        letter = "-" if code in (*_LINE_END_HYPHENS, 0xAD) else chr(min(code, 0x10FFFF))
        if not letter.isprintable() or letter == " ":
            # PDFium also breaks the line around a superscript, where there is no space.
            spaced |= letter.isspace() and letter not in "\r\n"
            continue
        raw.FPDFText_GetMatrix(handle, index, matrix)
        if abs(matrix.a * sin - matrix.b * cos) > 0.2 * abs(matrix.a * cos + matrix.b * sin):
            continue
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        glyph = _Glyph(
            letter,
            x.value * cos + y.value * sin - left,
            x.value * sin - y.value * cos - top,
            abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d),
        )
        if row and abs(glyph.y - anchor.y) > 0.62 * max(glyph.size, anchor.size):
            yield row, last.x + last.size / 2
            row = []
        if not row or glyph.size > anchor.size:
            anchor = glyph
        gapped = False
        if letter.isalpha() and not rotation:
            # PDFium misses the spaces of tightly set lines, so the gaps are measured too.
            raw.FPDFText_GetLooseCharBox(handle, index, cell)
            gap = (cell.left - letter_end) / max(cell.top - cell.bottom, 1)
            gapped, letter_end = last.text.isalpha() and gap > _LEAST_SPACE, cell.right
        spaced |= abs(glyph.x - last.x) > 1.3 * max(glyph.size, last.size)
        if row and (spaced or gapped):
            row.append(last._replace(text=" " if spaced else _GAP))
        row.append(glyph)
        last, spaced = glyph, False
    if row:
        yield row, last.x + last.size / 2


def _line(row: list[_Glyph], right: float) -> Line:
    if sum(glyph.text == _GAP for glyph in row) > 0.2 * len(row):  # its letters are spread out
        row = [glyph for glyph in row if glyph.text != _GAP]
    row = [glyph._replace(text=" ") if glyph.text == _GAP else glyph for glyph in row]
    size = Counter(round(glyph.size, 1) for glyph in row).most_common(1)[0][0]
    baseline = next(glyph.y for glyph in row if round(glyph.size, 1) == size)
    raised: list[tuple[int, int]] = []
    for at, glyph in enumerate(row):
        if glyph.text != " " and glyph.size < 0.9 * size and baseline - glyph.y > 0.15 * size:
            start = raised.pop()[0] if raised and raised[-1][1] == at else at
            raised.append((start, at + 1))
    text = "".join(glyph.text for glyph in row)
    return Line(text, min(glyph.x for glyph in row), right, baseline, size, tuple(raised))
