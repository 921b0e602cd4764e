"""Reads scans and photographs with RapidOCR, whose models come in its wheel."""

import io
import math
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from statistics import median
from typing import TYPE_CHECKING, Any

from core.documents.pages import Line, Page
from core.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PAGES = 60
MAX_PIXELS = 80_000_000
LONGEST_SIDE = 1600
"""Pixels. Ten-point type on an A4 page is still read, and more only costs time."""
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP")
_PAGE_WIDTH = 595
"""The layout's distances are in points, so a picture is taken to be as wide as A4."""
_LEGIBLE = 0.85
_lock = threading.Lock()


@dataclass(frozen=True)
class _Box:
    """A run of text, in pixels."""

    text: str
    confidence: float
    x: float
    y: float
    """Of the middle of its left edge."""
    length: float
    height: float
    slant: float


def is_picture(head: bytes) -> bool:
    signatures = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\x00", b"MM\x00*")
    return head.startswith(signatures) or head[8:15] == b"WEBPVP8"


def too_many_pages(name: str, count: int) -> InputError:
    return InputError(
        f"{name} has {count:,} scanned pages, and I read at most {MAX_PAGES} by OCR. "
        "Split it, or save it with a text layer."
    )


def picture_pages(content: bytes, name: str) -> list[Page]:
    """A photograph's one page, or all those of a TIFF."""
    pages = [read_picture(each, number) for number, each in enumerate(_frames(content, name), 1)]
    if all(page.scanned for page in pages):
        raise InputError(f"{name} has no text to read, even by OCR.")
    return pages


def read_picture(picture: "Image", number: int) -> Page:
    """A page that lies on its side, or upside down, is turned."""
    boxes = _boxes(picture)
    if sum(box.height > 2 * box.length for box in boxes) > len(boxes) / 2:
        picture = picture.rotate(90, expand=True)
        boxes = _boxes(picture)
    if boxes and _legibility(boxes) < _LEGIBLE:
        boxes = max(boxes, _boxes(picture.rotate(180)), key=_legibility)
    scale = _PAGE_WIDTH / picture.width
    lines = tuple(_lines(boxes, scale)) if _legibility(boxes) >= _LEGIBLE else ()
    height = picture.height * scale
    return Page(number, _PAGE_WIDTH, height, lines, scanned=not lines, by_ocr=bool(lines))


def _frames(content: bytes, name: str) -> Iterator["Image"]:
    from PIL import Image, ImageOps

    too_large = InputError(f"{name} has more than {MAX_PIXELS:,} pixels, the limit.")
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as file:
            count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
            if count > MAX_PAGES:
                raise too_many_pages(name, count)
            for index in range(count):
                file.seek(index)
                if math.prod(file.size) > MAX_PIXELS:
                    raise too_large
                frame = ImageOps.exif_transpose(file).convert("RGBA")
                frame.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
                paper = Image.new("RGBA", frame.size, "white")
                yield Image.alpha_composite(paper, frame)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, EOFError, SyntaxError):
        raise InputError(f"{name} is a damaged picture.") from None


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    settings = {
        "Global.log_level": "critical",
        "Global.use_cls": False,
        "Global.text_score": 0.0,
        # Its default enlarges a strip of a picture until the short side is 736 pixels.
        "Det.limit_type": "max",
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    return RapidOCR(params=settings)


def _boxes(picture: "Image") -> list[_Box]:
    darkest, lightest = picture.convert("L").getextrema()
    if darkest == lightest or max(picture.size) > 50 * min(picture.size):
        return []
    with _lock:
        found = _engine()(picture.convert("RGB"))
    if not getattr(found, "txts", None):
        return []
    return [
        _Box(
            text.strip(),
            float(confidence),
            x=(a[0] + d[0]) / 2,
            y=(a[1] + d[1]) / 2,
            length=math.dist(a, b),
            height=math.dist(a, d),
            slant=math.atan2(b[1] - a[1], b[0] - a[0]),
        )
        for (a, b, _, d), text, confidence in zip(
            found.boxes.tolist(), found.txts, found.scores, strict=True
        )
    ]


def _legibility(boxes: list[_Box]) -> float:
    """The confidence, weighted by length. Another script, or a blur, scores low."""
    length = sum(box.length for box in boxes)
    return sum(box.confidence * box.length for box in boxes) / length if length else 0.0


def _lines(boxes: list[_Box], scale: float) -> Iterator[Line]:
    """Boxes that lie level with each other, once the page is set straight, are one line."""
    boxes = [box for box in boxes if box.text and box.confidence >= 0.5]
    longer = sorted(boxes, key=lambda box: box.length)[len(boxes) // 2 :]
    slant, height = median(box.slant for box in longer), median(box.height for box in longer)
    cos, sin = math.cos(slant), math.sin(slant)
    placed = [(box.y * cos - box.x * sin, box.x * cos + box.y * sin, box) for box in boxes]
    rows: list[list[tuple[float, float, _Box]]] = []
    for place in sorted(placed, key=lambda place: place[0]):
        if rows and place[0] - rows[-1][0][0] < height / 2:
            rows[-1].append(place)
        else:
            rows.append([place])
    for row in rows:
        row.sort(key=lambda place: place[1])
        (level, left, _), (_, start, last) = row[0], row[-1]
        text = " ".join(box.text for _, _, box in row)
        # One size for all, since a box's height is too rough to tell a footnote by.
        size = round(0.75 * height * scale, 1)
        yield Line(text, left * scale, (start + last.length) * scale, level * scale, size)
