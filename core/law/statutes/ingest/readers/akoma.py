"""Acts as Akoma Ntoso XML, versions 2 and 3."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from core.errors import InputError
from core.law.statutes.ingest.readers.cleaning import (
    NUMBER,
    clean_heading,
    clean_section,
    clean_title,
)
from core.law.statutes.ingest.readers.draft import MAX_DEPTH, ActDraft, Section
from core.law.statutes.ingest.readers.schedules import (
    ORDER,
    SCHEDULE,
    is_table_of_periods,
    order_named,
    periods,
    schedule_name,
    whole_schedule,
)

MAX_ELEMENTS = 500_000
_NUMBERED = re.compile(rf"(?:[A-Za-z§.]{{1,8}} ?|\d*\[)?({NUMBER}|\d{{1,4}}[a-z])\W{{0,3}}")
_PROVISIONS = {"section", "article", "rule"}
_APPARATUS = {"meta", "authorialNote", "noteRef", "note", "toc", "del"}
_LINES = {"p", "listIntroduction", "listWrapUp", "heading", "subheading", "block", "li"}


def read_akoma_ntoso(content: bytes) -> list[ActDraft]:
    root = _parsed(content)
    body = root.find(".//body")
    if root.tag != "akomaNtoso" or body is None:
        raise InputError("it is XML, but not an Act in Akoma Ntoso")
    titles = (_inline(root.find(f".//{tag}")) for tag in ("shortTitle", "docTitle"))
    draft = ActDraft(name=clean_title(next(filter(None, titles), _alias(root))), as_of=_date(root))
    attached = (section for doc in root.iter("doc") for section in _attachment(doc))
    for section in (*_within(body, None), *attached):
        draft.add(section)
    return [draft]


def _parsed(content: bytes) -> Element:
    """The tree, with namespaces dropped. Entities are refused, as they can expand without end."""
    depth = 0
    try:
        for count, (event, element) in enumerate(iterparse(io.BytesIO(content), ("start", "end"))):
            depth += 1 if event == "start" else -1
            if depth > MAX_DEPTH:
                raise InputError(f"it is nested more than {MAX_DEPTH} deep, the limit")
            if count > 2 * MAX_ELEMENTS:
                raise InputError(f"it has more than {MAX_ELEMENTS:,} elements, the limit")
            element.tag = element.tag.rpartition("}")[2]
    except DefusedXmlException:
        raise InputError("it declares XML entities, which are not allowed") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"it is not valid XML ({error})") from None
    root: Element = element
    return root


def _alias(element: Element) -> str:
    alias = element.find(".//FRBRalias")
    return "" if alias is None else alias.get("value", "")


def _date(root: Element) -> str:
    """Converters fill these dates with placeholders, so the latest is the one to believe."""
    dates = [each.get("date", "") for each in root.findall("./*/meta//FRBRdate")]
    return max((date for date in dates if re.fullmatch(r"\d{4}-\d\d-\d\d", date)), default="")


def _within(parent: Element, chapter: str | None, prefix: str = "") -> Iterator[Section]:
    for child in parent:
        written, heading = _inline(child.find("num")), _inline(child.find("heading"))
        number = _NUMBERED.fullmatch(written)
        named = f"{written} {heading}".strip()
        if child.tag in _PROVISIONS and number:
            parts = (part for part in child if part.tag not in ("num", "heading"))
            text = "\n".join(line for part in parts for line in _lines(part))
            yield clean_section(prefix + number[1], heading, text, chapter, wrapped=False)
        elif child.tag in _PROVISIONS and (own := re.match(rf"({NUMBER})\. ", heading)):
            # The number is in the heading, and the provisions that follow may be nested inside.
            parts = (part for part in child if part.tag not in ("heading", *_PROVISIONS))
            text = "\n".join(line for part in parts for line in _lines(part))
            title = heading[own.end() :]
            yield clean_section(prefix + own[1], title, text, chapter, wrapped=False)
            yield from _within(child, chapter, prefix)
        elif order := ORDER.fullmatch(named):
            name, title = order_named(order)
            yield from _within(child, title, f"{name} Rule ")
        elif SCHEDULE.match(named):
            yield from _schedule(named, child)
        elif child.tag in ("chapter", "part") and written and not prefix:
            label = f"{child.tag.title()} {written.split()[-1].strip('.')}"
            yield from _within(child, ": ".join(filter(None, (label, clean_heading(heading)))))
        elif child.tag not in _APPARATUS:
            yield from _within(child, chapter, prefix)


def _attachment(doc: Element) -> Iterator[Section]:
    title = _alias(doc) or _inline(doc.find(".//heading")) or doc.get("name", "")
    if (body := doc.find("mainBody")) is not None:
        yield from _schedule(clean_title(title), body)


def _schedule(title: str, body: Element) -> Iterator[Section]:
    rows = [[_inline(cell) for cell in row] for row in body.iter("tr")]
    if order := ORDER.fullmatch(title):
        name, chapter = order_named(order)
        rules = list(_within(body, chapter, f"{name} Rule "))
        yield from rules or [whole_schedule(name, order[3], "\n\n".join(_lines(body)))]
    elif is_table_of_periods(rows):
        yield from periods(rows)
    elif any(ORDER.fullmatch(_inline(number)) for number in body.iter("num")):
        yield from _within(body, None)
    elif title:
        match = SCHEDULE.match(title)
        name, rest = (schedule_name(match[1]), title[match.end() :]) if match else (title[:60], "")
        yield whole_schedule(name, rest, "\n\n".join(_lines(body)))


def _lines(element: Element) -> list[str]:
    """A line for each block, with a sub-section's number ahead of its first."""
    if element.tag in _APPARATUS:
        return []
    if element.tag == "tr":
        return [" – ".join(filter(None, map(_inline, element)))]
    if element.tag in _LINES or len(element) == 0 or (element.text or "").strip():
        return [_inline(element)]
    lines = [line for child in element if child.tag != "num" for line in _lines(child) if line]
    if number := _inline(element.find("num")):
        lines[:1] = [" ".join([number, *lines[:1]])]
    return lines


def _inline(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(_runs(element)).split())


def _runs(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        mark = child.tag == "sup" and (child.text or "").strip().isdigit()
        if not mark and child.tag not in _APPARATUS and child.get("status") != "editorial":
            yield from _runs(child)
        yield " " * (child.tag in (*_LINES, "num", "br", "eol")) + (child.tail or "")
