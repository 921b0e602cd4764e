"""Years, quarters and months of issue, spelled out as the values of those dimensions."""

from datetime import date

from core.routing.lexicon import Lexicon
from core.routing.tagging.spans import TaggedSpan, at, joined

_PER_YEAR = {"year": 1, "quarter": 4, "month": 12}
_EARLIEST = 2000
"""Where "before 2010" starts when no book says."""
_LONGEST = 600


def years_at(
    spans: list[TaggedSpan], index: int, *, lexicon: Lexicon
) -> tuple[int, TaggedSpan] | None:
    """Years that the words around them show to be years. A lone 2015 may yet be an amount."""
    span, left = spans[index], at(spans, index - 1)
    if span.means("when", "since", "after", "before", "until") or span.text == "up to":
        start = index + 1 + at(spans, index + 1).means("dimension", "year")
        if not (found := _year(spans, start)):
            return None
        stop, year = found
        years = _open_ended("until" if span.kind == "bound" else span.name, year, _held(lexicon))
        return stop, joined(spans[index:stop], "value", "year", values=years)
    if not (found := _year(spans, index)):
        return None
    stop, year = found
    link = at(spans, stop)
    if _reaches(link, between=left.kind == "between"):
        end = _year(spans, stop + 1) or _short_year(spans, stop + 1, year)
        if end:
            low, high = sorted((year, end[1]))
            return end[0], joined(
                spans[index : end[0]], "value", "year", values=range(low, high + 1)
            )
    if link.means("when", "onwards", "earlier") or link.kind == "onward":
        way = "since" if link.name in ("onwards", "low") else "until"
        years = _open_ended(way, year, _held(lexicon))
        return stop + 1, joined(spans[index : stop + 1], "value", "year", values=years)
    if stop > index + 1 or left.text == "in" or link.text == "vintage":
        return stop, joined(spans[index:stop], "value", "year", values=[year])
    return None


def period_at(
    spans: list[TaggedSpan], index: int, *, lexicon: Lexicon
) -> tuple[int, TaggedSpan] | None:
    """Quarters and months, alone or as a stretch, and periods counted back from now."""
    span = spans[index]
    if span.means("when", "last", "this", "latest"):
        return _counted_back(spans, index, lexicon)
    way = span.name if span.means("when", "since", "after", "before", "until") else None
    if not (found := _period(spans, index + bool(way))):
        return None
    stop, dimension, parts, year = found
    per_year = _PER_YEAR[dimension]
    link = at(spans, stop)
    reaching = _reaches(link, between=at(spans, index - 1).kind == "between")
    other = _period(spans, stop + 1) if reaching or link.joins else None
    year = year or (other[3] if other else None) or _only_year(spans)
    years = [year] if year else _held(lexicon)
    serials = [each * per_year + part - 1 for each in years for part in parts]
    if reaching and other and other[1] == dimension and year:
        stop, last = other[0], (other[3] or year) * per_year + other[2][-1] - 1
        serials = list(range(serials[0], min(last, serials[0] + _LONGEST) + 1)) or serials
    elif way and year:
        held = [each * per_year + part for each in _held(lexicon) for part in range(per_year)]
        serials = _open_ended(way, serials[-1 if way in ("after", "until") else 0], held)
    values = [_label(dimension, serial) for serial in serials]
    return stop, joined(spans[index:stop], "value", dimension, values=values)


def _reaches(link: TaggedSpan, *, between: bool) -> bool:
    return link.text in ("-", "to", "through", "thru", "till", "until", "up to") or (
        between and link.text == "and"
    )


def _year(spans: list[TaggedSpan], index: int) -> tuple[int, int] | None:
    """2011, FY11 or '11: where it stops, and the year."""
    marked = at(spans, index).text == "'" or at(spans, index).means("when", "fiscal")
    span, right = at(spans, index + marked), at(spans, index + marked + 1)
    if span.kind != "number" or not span.text.isdigit():
        return None
    if len(span.text) == 2 and (marked or right.text == "vintage"):
        return index + marked + 1, 2000 + int(span.text)
    money = at(spans, index - 1).kind == "currency" or right.kind in ("currency", "scale", "period")
    typed_plainly = span.end - span.start != len("2,011")
    year = int(span.text)
    if year == 2000 and not marked and at(spans, index - 1).text not in ("in", "since", "year"):
        return None
    return (
        (index + marked + 1, year) if typed_plainly and not money and 1980 < year < 2040 else None
    )


def _short_year(spans: list[TaggedSpan], index: int, first: int) -> tuple[int, int] | None:
    span = at(spans, index)
    if span.kind != "number" or len(span.text) != 2 or not span.text.isdigit():
        return None
    year = first // 100 * 100 + int(span.text)
    return (index + 1, year) if first < year <= first + 15 else None


def _only_year(spans: list[TaggedSpan]) -> int | None:
    years = {found[1] for index in range(min(len(spans), 60)) if (found := _year(spans, index))}
    return years.pop() if len(years) == 1 else None


def _period(spans: list[TaggedSpan], index: int) -> tuple[int, str, list[int], int | None] | None:
    """Q3 2011, 2011-Q3, July 2011 or 2011-07: where it stops, its dimension, parts and year."""
    if first := _year(spans, index):
        stop, year = first
        dashed = at(spans, stop).text == "-"
        part = at(spans, stop + dashed)
        if named := _parts(part):
            return stop + dashed + 1, *named, year
        numbered = dashed and part.kind == "number" and len(part.text) == 2 and part.text.isdigit()
        # 2011-07 is a month, but 2010-11 is two years.
        if numbered and 1 <= int(part.text) <= 12 and not _short_year(spans, stop + 1, year):
            return stop + 2, "month", [int(part.text)], year
        return None
    span = at(spans, index)
    gap = at(spans, index + 1).text in ("of", "-")
    dated = _year(spans, index + 1 + gap)
    named = (
        ("month", [5 if span.text == "may" else 4])
        if dated and span.text in ("may", "apr")
        else _parts(span)
    )
    if not named:
        return None
    return (dated[0], *named, dated[1]) if dated else (index + 1, *named, None)


def _parts(span: TaggedSpan) -> tuple[str, list[int]] | None:
    if span.kind not in ("month", "quarters"):
        return None
    return "month" if span.kind == "month" else "quarter", [int(n) for n in span.name.split()]


def _counted_back(
    spans: list[TaggedSpan], index: int, lexicon: Lexicon
) -> tuple[int, TaggedSpan] | None:
    """Counts "last year" by the calendar, and "the latest vintage" by the book."""
    count = at(spans, index + 1)
    counted = count.kind == "number" and count.text.isdigit()
    unit, stop = at(spans, index + 1 + counted), index + 2 + counted
    if not unit.means("dimension", *_PER_YEAR):
        return None
    many = max(1, min(int(count.text), _LONGEST)) if counted else 1
    if spans[index].name == "latest" or unit.text.startswith("vintage"):
        values = list(lexicon.values_of(unit.name)[-many:])
    else:
        per_year, today = _PER_YEAR[unit.name], date.today()
        now = today.year * per_year + (today.month - 1) * per_year // 12
        last = now - (spans[index].name == "last" and not counted)
        serials = range(last - many + 1, last + 1)
        values = [n if unit.name == "year" else _label(unit.name, n) for n in serials]
    return (stop, joined(spans[index:stop], "value", unit.name, values=values)) if values else None


def _held(lexicon: Lexicon) -> list[int]:
    held = [year for year in lexicon.values_of("year") if isinstance(year, int)]
    return held or list(range(_EARLIEST, date.today().year + 1))


def _open_ended(way: str, point: int, held: list[int]) -> list[int]:
    """Out to the book's first or last period, and never empty."""
    if way in ("since", "after"):
        first = point + (way == "after")
        return list(range(first, max(first, *held) + 1))
    last = point - (way == "before")
    return list(range(min(last, *held), last + 1))


def _label(dimension: str, serial: int) -> str:
    year, part = divmod(serial, _PER_YEAR[dimension])
    return f"{year}-Q{part + 1}" if dimension == "quarter" else f"{year}-{part + 1:02}"
