"""A question about the book in the flat terms of its `reading`, for short assertions."""

from collections import namedtuple

Flat = namedtuple("Flat", "metric group_by filters ranges")


def flat(query):
    assert not query.unsupported
    reading = query.reading()
    filters, ranges = (
        {name: tuple(held) for name, held in reading[key].items()} for key in ("filters", "ranges")
    )
    return Flat(reading["metric"], tuple(reading["group_by"]), filters, ranges)
