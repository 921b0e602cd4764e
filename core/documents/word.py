"""The text of a Word file, without its headers, footers, footnotes and deleted revisions."""

import io
import re
import string
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from core.errors import InputError

MAX_XML_BYTES = 30 * 2**20
_MAX_DEPTH = 60
_HEADERS = ("header1", "header2", "header3")  # for first, odd and even pages
_SKIPPED = {"del", "moveFrom", "pPr", "rPr", "Fallback", "drawing", "pict"}
_CHARACTERS = {
    "tab": " ",
    "br": "\n",
    "cr": "\n",
    "noBreakHyphen": "-",
    "lastRenderedPageBreak": "\f",
}
_ITEM_LABELS = {
    "lowerLetter": tuple(string.ascii_lowercase),
    "lowerRoman": ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"),
}
_NUMBER_FORMAT = re.compile(r"%1(?:\.%\d)*[.)]?")


def word_text(content: bytes, name: str) -> tuple[str, list[str]]:
    """A line for each paragraph or table row, with the numbers that Word generates written out.

    Cells are apart by tabs, and a form feed stands wherever Word last began a page.
    Also gives the lines of the page headers, where a citation may stand.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            wanted = ("document", "numbering", "styles", *_HEADERS)
            parts = {part: _part(archive, part, name) for part in wanted}
    except (zipfile.BadZipFile, zlib.error, EOFError, ParseError, DefusedXmlException) as error:
        raise InputError(f"{name} is a damaged Word file.") from error
    except (RuntimeError, ValueError, OSError, LookupError) as error:
        raise InputError(f"{name} is encrypted, or is a damaged Word file.") from error
    if parts["document"] is None:
        raise InputError(f"{name} is an archive, not a Word (.docx) file. Unpack it first.")
    numbering = _Numbering(parts["numbering"], parts["styles"])
    text = "\n".join(_pieces(parts["document"], numbering, name, 0))
    headers = [header for part in _HEADERS if (header := parts[part]) is not None]
    return text, [line for header in headers for line in _pieces(header, numbering, name, 0)]


def _part(archive: zipfile.ZipFile, part: str, name: str) -> Element | None:
    if f"word/{part}.xml" not in archive.namelist():
        return None
    with archive.open(f"word/{part}.xml") as file:
        xml = file.read(MAX_XML_BYTES + 1)
    if len(xml) > MAX_XML_BYTES:
        raise InputError(f"{name} unpacks to more than {MAX_XML_BYTES // 2**20} MB, the limit.")
    root: Element = fromstring(xml)
    return root


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element | None, path: str, name: str = "val") -> str | None:
    """By local names, as strict and transitional files use different namespaces."""
    if element is not None and path:
        element = element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    attributes = {} if element is None else element.attrib
    return next((value for key, value in attributes.items() if key.endswith("}" + name)), None)


class _Numbering:
    """Word stores no paragraph numbers: it counts them as it draws."""

    def __init__(self, numbering: Element | None, styles: Element | None) -> None:
        self._counts: dict[str, Counter[int]] = {}
        self._styles = {
            _attribute(style, "", "styleId"): style for style in _children(styles, "style")
        }
        self._lists = {
            _attribute(item, "", "numId"): _attribute(item, "abstractNumId") or ""
            for item in _children(numbering, "num")
        }
        self._levels = {
            (_attribute(item, "", "abstractNumId"), _attribute(level, "", "ilvl")): level
            for item in _children(numbering, "abstractNum")
            for level in _children(item, "lvl")
        }

    def label(self, paragraph: Element) -> str:
        style = self._styles.get(_attribute(paragraph, "pPr/pStyle"))
        owner = paragraph if _attribute(paragraph, "pPr/numPr/numId") else style
        listed = self._lists.get(_attribute(owner, "pPr/numPr/numId"))
        depth = _attribute(owner, "pPr/numPr/ilvl") or "0"
        level = self._levels.get((listed, depth))
        pattern = _attribute(level, "lvlText") or ""
        if listed is None or not re.fullmatch(r"[0-8]", depth):
            return ""
        counts = self._counts.setdefault(listed, Counter())
        start = _attribute(level, "start") or ""
        first = int(start) if re.fullmatch(r"[0-9]{1,3}", start) else 1
        counts[int(depth)] = counts[int(depth)] + 1 if counts[int(depth)] else first
        for deeper in range(int(depth) + 1, 9):
            counts[deeper] = 0
        style_name = _attribute(level, "numFmt")
        if style_name in _ITEM_LABELS and re.fullmatch(r"\(?%\d[.)]", pattern):
            labels, count = _ITEM_LABELS[style_name], counts[int(depth)]
            return f"({labels[count - 1]}) " if 0 < count <= len(labels) else ""
        if style_name != "decimal" or not _NUMBER_FORMAT.fullmatch(pattern):
            return ""
        return re.sub(r"%(\d)", lambda slot: str(counts[int(slot[1]) - 1]), pattern) + " "


def _children(element: Element | None, tag: str) -> list[Element]:
    return [] if element is None else element.findall(f"{{*}}{tag}")


def _labelled(text: str, label: str) -> str:
    return "\f" + label + text[1:] if text.startswith("\f") else label + text


def _pieces(element: Element, numbering: _Numbering, name: str, depth: int) -> Iterator[str]:
    """The text of each child. Within a paragraph, they are joined into one line."""
    if depth > _MAX_DEPTH:
        raise InputError(f"{name} is nested more than {_MAX_DEPTH} levels deep, the limit.")
    for child in element:
        tag = _tag(child)
        inner = _pieces(child, numbering, name, depth + 1)
        if tag == "t":
            yield child.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "p":
            text = "".join(inner)
            yield _labelled(text, numbering.label(child)) if text.strip() else text.strip(" \n")
        elif tag == "tr":
            cells = [
                list(_pieces(cell, numbering, name, depth + 2)) for cell in _children(child, "tc")
            ]
            lines = [[line for line in cell if line] for cell in cells]
            # A table may also be the frame of whole pages of text.
            if all(len(cell) <= 1 for cell in lines):
                yield "\t".join("".join(cell) for cell in lines)
            else:
                yield from (line for cell in cells for line in cell)
        elif tag == "r" and _attribute(child, "rPr/vertAlign") == "superscript":
            yield "".join(inner).strip("0123456789*, ")  # a footnote mark typed by hand
        elif tag not in _SKIPPED:
            yield from inner
