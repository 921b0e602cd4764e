"""Counts, lists and tables, as plain text."""

from collections.abc import Iterable, Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: list[str], *, last: str = "and", most: int = 6) -> str:
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves "DTI" alone."""
    return text[:1].upper() + text[1:]


def aligned(rows: Sequence[Sequence[str]], *, labels: int = 1) -> str:
    """A table whose first `labels` columns are text, and the rest figures."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    line = "  ".join(f"{{:{'<' if n < labels else '>'}{w}}}" for n, w in enumerate(widths))
    return "\n".join(line.format(*row).rstrip() for row in rows)


def quoted(phrases: Iterable[str]) -> str:
    return ", ".join(f"“{phrase}”" for phrase in phrases)
