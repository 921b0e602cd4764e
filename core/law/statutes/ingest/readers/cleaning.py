"""From a provision as printed to its words alone, one line for each of its parts.

Readers write a footnote's mark as `^3`. Words are never corrected, only marks and spacing.
"""

import re
import unicodedata

from core.law.citations import normal_section
from core.law.statutes.ingest.readers.draft import Section

NUMBER = r"\d{1,4}(?:[-–]?[A-Z]{1,3}|[ ][A-Z](?=\.))?"
STATE_AMENDMENT = re.compile(
    r"(?m)^[\W\d]{0,8}(?:(?:STATE|HIGH COURT) AMENDMENTS?\b|State Amendments?\W{0,6}$)"
)
_MARK = "\ue000"
_UNPRINTABLE = re.compile(
    r"\x1b\[[\d;]{0,12}m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ufffe\ud800-\udfff\ue000]"
)
_MARKS = re.compile(
    r"(?=[\^\d¹²³⁴-⁹⁰])"  # only for speed
    r"(?:\^(?:\d{1,3}|\*)?|[¹²³⁴-⁹⁰]{1,3}(?=\s?[\[*])|(?<![\dA-Z(.,/-])\d{1,2}(?=\[|\*)"
    r"|(?<![\w(.,/-])(?<!ection\s)(?<!rticle\s)(?<!ections\s)(?<!rule\s)\d{1,2}\s(?=\[))"
)
_TRAILING_NOTE = re.compile(r"\n\s{0,9}\d\.? ?(?:(?:Subs|Ins)\. |[\w ()]{5,60} Act, \d{4}\s*$).*$")
_GLUED_MARK = re.compile(r"\b([A-Za-z]{2,30}[a-z])[1-9]\b(?!\()(\s\d)?")
_COUNTED = re.compile(r"(?i)sections?|rules?|articles?|clauses?|chapter|part|order|act|and|form")
_OMISSION = re.compile(rf"{_MARK}\s?\*|\*(?: ?\*)+|\*(?=\[)|(?m:^\* ?(?=[A-Z]))")
_OPENER = re.compile(
    r"[\"“]?(?:\((?:\d{1,3}-?[A-Z]{0,2}|[a-z]{1,3}|[ivxl]{1,6}|[A-Z]|[IVX]{1,4})\)(?![,;.)])"
    r"|Provided\b|Explanations?\b|Exceptions?\b|Illustrations?\b"
    r"|(?:First|Second|Third|Fourth|Fifth|Sixth|Seventh|Eighth|Ninth|Tenth|Eleventh|Twelfth)"
    r"(?:ly)?\.?\s?[—,-])"
)
_CLOSED = re.compile(r"(?:[.;:—]|(?<!\)),|[;,]\s?(?:or|and|but),?|:-)[\"”’]?$")
_ILLUSTRATIONS = re.compile(r"[Il]{2,3}ustrations?(?: to [\w ()]{1,30})?[.:—]{0,2}")
_RUN_ON = re.compile(
    r"(?<=[a-z)][.:;]) ?(?=Provided (?:that|further|also)|Explanation[ \dIV]*\.?—)"
)
# These run on every line of the library. So each is tried only on a line that has its sign, and
# opens with a plain character where it can, as a search then skips ahead to that.
_SPACING = (
    (" ", re.compile(r" (?:(?<=\( )|(?=[),;]|[.:](?!\w)))"), ""),
    ("..", re.compile(r"(?<=[\w)]\.)\.(?!\.)"), ""),
    ("—", re.compile(r"(?<=[.:,]) ?— ?"), "—"),
    ("- ", re.compile(r"(?<=[a-z]-) (?!and |or )(?=[a-z])"), ""),
    ("Ex", re.compile(r"^(Ex(?:planation|ception)(?: [\dIVX]{1,4})?\.) ?(?=[A-Z(])"), r"\1—"),
    ("(", re.compile(r"^(\(\w{1,4}\))(?=[A-Za-z“\"])"), r"\1 "),
)
_SUBSECTION = re.compile(r"\(\d{1,2}[A-Z]{0,2}\)")
_BARE_LABEL = re.compile(r"(?:\(\w{1,4}\) ?){1,3}")
_HEADING = re.compile(rf"({NUMBER})\.\s?([^\n]{{0,300}}?)(?:\.?\s?—|\.(?=\s?\(1\))|\.$)\s?", re.M)


def clean_section(
    number: str, title: str, body: str, chapter: str | None = None, *, wrapped: bool
) -> Section:
    """`wrapped`: a line may end in mid-sentence, as on a page."""
    number, title = normal_section(number), clean_title(title)
    central, *amendments = STATE_AMENDMENT.split(body, maxsplit=1)
    text = _without_heading(clean_text(central, wrapped=wrapped).lstrip(",.— "), number, title)
    return Section(number, title, text, chapter, amended_by_states=bool(amendments))


def clean_title(title: str) -> str:
    title = " ".join(unmark(title).split()).strip(" .—–-:*")
    return title[1:-1].strip(" .") if re.fullmatch(r"\[[^\]]*\]", title) else title


def clean_heading(heading: str) -> str:
    """A heading in capitals, as a sentence."""
    heading = clean_title(heading)
    return heading.capitalize() if heading.isupper() else heading


def clean_text(text: str, *, wrapped: bool) -> str:
    parts: list[list[str]] = []
    after_blank = False
    for line in map(_tidy, unmark(text).split("\n")):
        if not any(map(str.isalnum, line)):
            if parts and line and line in ".,;:—" and not _CLOSED.search(parts[-1][-1][-12:]):
                parts[-1][-1] += line
            after_blank = after_blank or not line
            continue
        if parts and _is_emptied(parts[-1], line):
            parts[-1] = [line]
        elif not parts or _starts_part(parts[-1][-1], line, after_blank or not wrapped):
            parts.append([line])
        else:
            hyphenated = re.search(r"[a-z]-$", parts[-1][-1][-2:])
            parts[-1].append(line if hyphenated else f" {line}")
        after_blank = False
    text = "\n".join(_tidy("".join(part)) for part in parts)
    return _RUN_ON.sub("\n", text) if "Provided" in text or "Explanation" in text else text


def unmark(text: str) -> str:
    """Drop footnote marks, the brackets round amended words, and the stars for omitted ones."""
    text = _MARKS.sub(_MARK, unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text)))
    text = re.sub(r"[^\S\n]{2,}|[^\S\n ]", " ", text.replace("\r\n", "\n").replace("\r", "\n"))
    text = re.sub(r"\n(?<!\n\n)(?=[\ue000* ]{1,40}\n)", " ", text)
    text = _without_amendment_brackets(re.sub(rf"{_MARK} ?(?=\* ?\*)", "", text))
    text = (_OMISSION.sub("", text) if "*" in text else text).replace(_MARK, "")
    text = re.sub(r"[—–―-]{2,}|―", "—", text.replace("''", '"'))
    return text.replace("‟", "’").replace("ﬁ", "fi").replace("ﬂ", "fl")


def without_glued_marks(text: str) -> str:
    """For copies that lost their superscripts, and read "a police officer1, shall"."""
    return _GLUED_MARK.sub(
        lambda m: m[0] if _COUNTED.fullmatch(m[1]) and not m[2] else m[1] + (m[2] or ""),
        _TRAILING_NOTE.sub("", text),
    )


def _without_amendment_brackets(text: str) -> str:
    """A bracket with no partner belongs to an amendment that spans several provisions."""
    dropped: list[int] = []
    opened: list[tuple[int, bool]] = []
    for bracket in re.finditer(r"[\[\]]", text):
        at = bracket.start()
        if bracket[0] == "[":
            marked = text[max(0, at - 4) : at].rstrip().endswith((_MARK, "*"))
            opened.append((at, marked or text[at + 1 : at + 2] == _MARK))
        elif not opened:
            dropped.append(at)
        elif (partner := opened.pop())[1]:
            dropped += [partner[0], at]
    cuts = sorted([*dropped, *(at for at, _ in opened)])
    return "".join(text[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(text)], strict=True))


def _tidy(line: str) -> str:
    line = " ".join(line.split())
    for sign, pattern, replacement in _SPACING:
        if sign in line:
            line = pattern.sub(replacement, line)
    return line


def _is_emptied(part: list[str], following: str) -> bool:
    """Of an omitted sub-section only its number is left, and the next one is not a part of it."""
    label, next_label = _SUBSECTION.fullmatch(part[0].strip(" .;")), _SUBSECTION.match(following)
    return len(part) == 1 and bool(label and next_label)


def _starts_part(previous: str, line: str, separated: bool) -> bool:
    if _BARE_LABEL.fullmatch(previous):
        return False
    if _ILLUSTRATIONS.fullmatch(line) or _ILLUSTRATIONS.fullmatch(previous):
        return True
    closed = bool(_CLOSED.search(previous[-12:]))
    if separated:
        return closed or not line[0].islower()
    return closed and bool(_OPENER.match(line))


def _without_heading(text: str, number: str, title: str) -> str:
    """Amended provisions often repeat their number and title ahead of their text."""
    heading = _HEADING.match(text)
    if text.startswith(f"{number}. ["):
        return text.removeprefix(f"{number}. ")
    if not heading or normal_section(heading[1]) != number.rpartition(" ")[2]:
        return text
    words, repeated = (set(re.findall(r"\w+", each.lower())) for each in (title, heading[2]))
    if len(words & repeated) * 2 > len(repeated):
        return text[heading.end() :].lstrip()
    return text[heading.start(2) :]
