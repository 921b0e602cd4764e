"""Slack's markup and typographic characters, turned back into what the person typed."""

import re
import unicodedata

_ANGLED = re.compile(r"<([@#!][^<>|\s]*|(?:https?|mailto|tel):[^<>|\s]*)(?:\|([^<>]*))?>")
_ENTITY = re.compile(r"&(lt|gt|amp);")
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&"}
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚′", "'")
    | dict.fromkeys("“”„″", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("\u00a0\u202f\u2009\t", " ")
    | dict.fromkeys("\u200b\u2060\ufeff\u00ad\r\x00", "")
    | {"≥": ">=", "≤": "<=", "…": "..."}
)
_EMOJI = re.compile(r"(?<!\w):(?:[a-z][a-z0-9_+-]{1,40}|[+-]1):(?!\w)")
_EMPHASIS = re.compile(r"(?<![\w*_~])([*_~]{1,2})(?=\S)([^*~\n]{1,200}?)(?<=\S)\1(?![\w*_~])")
_QUOTED_LINE = re.compile(r"^>+ (?=[^\d\s$₹])", re.MULTILINE)


def unwrap_slack(text: str) -> str:
    """Links become their labels, mentions become `@name`, entities and curly quotes plain."""
    text = _ANGLED.sub(_unwrapped, text)
    text = _ENTITY.sub(lambda found: _ENTITIES[found[1]], text)
    return text.translate(_TYPOGRAPHY).strip()


def plain(text: str) -> str:
    """`unwrap_slack`, and no decoration either: emphasis, code marks, emoji and quote bars."""
    text = unwrap_slack(text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
    text = _EMPHASIS.sub(r"\2", _EMOJI.sub(" ", text)).replace("`", "")
    return _QUOTED_LINE.sub("", text).strip()


def _unwrapped(found: re.Match[str]) -> str:
    target, label = found[1], found[2]
    if target[0] in "@!":
        return "@" + (label or target[1:].partition("^")[0]).lstrip("@")
    if target[0] == "#":
        return "#" + (label or target[1:])
    return label or target.removeprefix("mailto:").removeprefix("tel:")
