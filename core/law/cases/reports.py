"""Citations of law reports, such as `(2010) 11 SCC 441`, and how two of them are compared."""

import re

_YEAR = r"(?:18|19|20)\d\d"
_SUPPLEMENT = r"(?:Supp?l?\.? ?)"
_VOLUME = rf"(?:{_SUPPLEMENT}?\(?(?:\d{{1,3}}|[IVX]{{1,4}})\)? ?{_SUPPLEMENT}?|{_SUPPLEMENT})"
_SERIES = (
    r"(?:[A-Z][A-Za-z]{0,11}\.? ?){0,2}?(?:[A-Z]\.? ?){2,7}+"
    r"|(?:[A-Z][A-Za-z]{1,11}\.? ?){1,3}"
)
REPORT = re.compile(
    rf"\b{_YEAR} ?:? ?INSC ?:? ?\d{{1,5}}\b"
    rf"|\b{_YEAR}:[A-Z]{{2,6}}(?:-[A-Z]{{1,4}})?:\d{{1,7}}"
    rf"|\bMANU/[A-Z]{{2}}/\d+/{_YEAR}"
    rf"|\bA\.? ?I\.? ?R\.? ?\(?{_YEAR}\)? (?:[A-Za-z][A-Za-z.&]* ?){{1,3}}\d{{1,4}}\b"
    rf"|(?:[(\[] ?{_YEAR} ?[)\]]|\b{_YEAR}(?=[ (])),? ?{_VOLUME}?"
    r"(?!(?:No|Rs|Act|Section|Rule|Order|Article|The|In|On|Vol|Page|Para|Dated)s?\b)"
    rf"(?:{_SERIES})(?:\((?:[A-Za-z&.]{{1,6}}|\d{{1,2}})\) ?)?\d{{1,6}}\b(?![./-]\d)"
    rf"|\b\d{{1,3}} (?:\({_YEAR}\) )?"
    r"(?:ITR|STC|ELT|DLT|U\.? ?S\.?|I\.? ?A\.|Comp\.? ?Cas\.?) \d{1,4}\b"
)


def report_key(citation: str) -> str:
    """The same for `(2010) 11 SCC 441` and `2010 (11) S.C.C. 441`."""
    text = re.sub(r"supreme court cases", "scc", citation.casefold())
    text = re.sub(r"supp?l?\b", "supp", text.replace("supreme court", "sc"))
    return " ".join([*re.findall(r"\d+", text), "".join(re.findall(r"[a-z]", text))])
