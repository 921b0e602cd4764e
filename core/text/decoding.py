"""Users' text files, in whichever encoding their editor saved them."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f\ufffd]")


def evident_encoding(content: bytes) -> str | None:
    """What a file's start shows: a byte-order mark, or the zero bytes of UTF-16."""
    head = content[:4096]
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if head[offset::2].count(0) > len(head) / 3:
            return encoding
    return None


def decode_text(content: bytes) -> str | None:
    """None when it is not text."""
    encoding = evident_encoding(content)
    text = content.decode(encoding or "utf-8", errors="replace")
    faults = text.count("\ufffd")
    # A few bad bytes among good UTF-8 are damage. Otherwise this is Windows' Western encoding.
    if encoding is None and faults > len(text) - len(text.encode("ascii", "ignore")) - faults:
        text = content.decode("cp1252", errors="replace")
    sample = text[:20_000].rstrip("\x00")
    return None if len(_CONTROL.findall(sample)) > 0.02 * len(sample) else text


def split_lines(text: str) -> list[str]:
    """At line ends alone: `str.splitlines` would also split at form feeds and separators."""
    return re.split(r"\r\n|\r|\n", text)
