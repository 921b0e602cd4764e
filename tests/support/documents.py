"""Invented documents: files that are easily misread, and texts with their labels."""

import io
import textwrap
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from benchmarks.documents.report import labelled
from tests.core.law.cases.judgments.documents import column, pdf

FILES = Path(__file__).parents[1] / "core" / "documents" / "files"
_PRACTICE = labelled("practice")
AGREEMENT = _PRACTICE["term_loan"]["text"]
CHEQUE_NOTICE = _PRACTICE["cheque_advocate"]["text"]
SECURED_NOTICE = _PRACTICE["secured_bank"]["text"]
OF_EACH_KIND = {
    **{each["kind"]: each["text"] for each in _PRACTICE.values()},
    "statute": (
        "THE SEED LENDERS ACT, 2020\nACT NO. 5 OF 2020\nAn Act to regulate the lending of seed.\n"
        "BE it enacted by Parliament as follows:\n1. Short title.—This Act may be called the Seed "
        "Lenders Act, 2020.\n2. Register.—Every lender shall keep a register of loans.\n"
    ),
    "table": "amount,grade\n1000,A\n2000,B\n3000,C\n",
}


def printed(text, lines_a_page=30):
    """As a PDF."""
    lines = [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, 85)]
    starts = range(0, len(lines), lines_a_page)
    return pdf([column(lines[start:][:lines_a_page], size=11) for start in starts])


def photographed(lines, *, turn=0, form="JPEG"):
    picture = Image.new("RGB", (900, 80 + 44 * len(lines)), "white")
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(24)
    for at, line in enumerate(lines):
        pen.text((40, 40 + 44 * at), line, "black", font)
    saved = io.BytesIO()
    picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white").save(saved, form)
    return saved.getvalue()
