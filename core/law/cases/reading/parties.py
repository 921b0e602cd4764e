"""The first-named party on each side of a cause title."""

import re

from core.law.cases.reading.words import word_set
from core.text.sentences import ABBREVIATIONS, TITLES

Parties = tuple[str | None, str | None]

_FIRST = (
    r"app?ell?ants?|petitioners?|applicants?|compl(?:ai|ia)nants?|plaintiffs?|prosecution"
    r"|revisionists?"
)
_SECOND = r"resp?ondents?|non[- ]?applicants?|opposite part(?:y|ies)|opponents?|defendants?|accused"
_STATUS = rf"(?:{_FIRST}|{_SECOND})(?: ?\(s\)| ?/ ?s\b)?"
_BELOW = r"(?:/[^:\n]{2,40})?"  # "APPELLANT/COMPLAINANT:" also gives the status in the court below
_VERSUS_ALONE = re.compile(r"^[\W_]*(?:v ?e ?r ?s ?u ?s|v/?s|vrs|v)[\W_]*$|\bversus", re.M | re.I)
_VERSUS_INLINE = re.compile(
    r"(?<=\S)\W? ?(?:\b(?:[Vv][Ss]|[Vv]/[Ss]|[Vv]rs)\b\.?|(?<= )v\.?(?= ))|^[Vv]/?[Ss]\b", re.M
)
_BETWEEN = re.compile(r"B ?E ?T ?W ?E ?E ?N\b|^Between\b|Between ?:", re.MULTILINE)
_AND = re.compile(r"^\W*(?:A ?N ?D|And)\W*$|(?:AND|And) ?:|(?<=\))\s*AND", re.MULTILINE)
_LABEL = re.compile(rf"\b(?:{_FIRST})(?: ?\(s\)|/s)?(?:{_BELOW} ?:[- ]*|(?<=/s) )", re.IGNORECASE)
_SECOND_LABEL = re.compile(
    rf"^(?:{_SECOND})(?: ?\(s\)|/s)?{_BELOW} ?:", re.MULTILINE | re.IGNORECASE
)
_ORIGIN = re.compile(r"[(\[](?:arising|@|now )(?:[^()\[\]]|\([^()]*\)){0,400}[)\]]", re.IGNORECASE)
_STATUS_ALONE = re.compile(rf"^[.…\s-]*{_STATUS}\W*\n", re.MULTILINE | re.IGNORECASE)
_ABOVE_PARTIES = re.compile(
    r"\bnos?\b[^\n]{0,50}?(?:of|/) ?(?:19|20)\d\d[^\n]{0,30}$|(?:case|trial) no\W*[\d/ ]+"
    r"|^[\w .()]{0,40}\b(?:appeal|petition|application)s? (?:\(\w+\.?\) )?nos?\b[\W\d_s]*$"
    r"|\d ?(?:of|/) ?(?:19|20)\d\d(?:[ .]*\([^)\n]*\))?[)\].: ]*"
    r"|\b(?:of|/)[ _.…]*(?:19|20)\d\d[)\].]*|^(?:[\[(]|AIR )?(?:19|20)\d\d\b.*"
    r"|^.{3,90}, (?-i:(?:C\. ?)?JJ?\.)\)?$"
    r"|^(?!through|rep|by ).*(?:\b(?:high|supreme) ?court\b|jurisdiction|\bjustice\b|reportable"
    r"|in the court|in the matter of|\bdated?\b|(?:deci\w+|pronounced|reserved|delivered) on"
    r"|^coram|^present|^bench|^author|(?:appellate|law|recovery) tribunal"
    r"|memo of parties)[^\n]{0,70}$",
    re.MULTILINE | re.IGNORECASE,
)
_LEADING = re.compile(
    rf"(?:[\W_]|{_STATUS}(?![a-z])|\d{{1,2}} ?[.)\]]|\d{{1,2}}\s|R\n|by [^)\n]*\)|in re\b"
    r"|in the matter of|(?:19|20)\d\d (?:SC|AIR).*|[\w.() ]{0,25}\d ?/ ?(?:19|20)\d\d\b)*+",
    re.IGNORECASE,
)
_AFTER_NAME = re.compile(
    rf"\.{{2,}}|…|[-_=]{{3,}}|[ .(\n-]{_STATUS}(?![a-z])|\b[swdrc] ?/ ?(?:o|at|by)"
    r"|\b(?:son|wife|daughter|widow) of"
    r"|\baged?\b|\b(?:through|thr|thru|represented|rep|reptd|having|residing|resident|acting)\b"
    r"|\bby (?:its|sri|shri|mr|smt|advs?)\b|\bcounsel\b|\(by\b|\[|\bocc\b"
    r"|\bdate of\b|\b(?:coram|bench)\b ?:"
    r"|\b(?:a company|a partnership|a body|registered office|regd\.? office|head office)\b"
    r"|(?<![\w.])\d{1,2} ?[.)\]] ?[A-Z]|\bno\.? ?\d|\n\W*\d|\n(?:with|and)\n|J ?U ?D ?G ?M ?E ?N ?T"
    r"|\n\W*O ?R ?D ?E ?R|\n\W*(?:for|mr|ms|shri|sri|adv|present|plot|flat|door)\b|\n\(|[ \n][)\]]"
    r"|\n[^\n]*\b(?:appeal|petition|supreme court|high court)\b",
    re.IGNORECASE,
)
_CONTINUES = re.compile(r"(?:\b(?:of|and|for|the|by|addl\.?)|[&-])$", re.IGNORECASE)
_COMPLETES = re.compile(
    r"(?:&|and\b|of\b)|.{0,45}\b(?:ltd|limited|pvt|llp|ors|anr|others|another|corporation|authority"
    r"|association|company|bank|tax|society|board|trust)\b",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"^[a-z]\w*\b(?!-)(?! [A-Z])|^[\W\d]*$"
    r"|(?i:\bunder sec|\bin the (?:\w+ )?court\b|\b(?:19|20)\d\d$|, (?:19|20)\d\d\b)"
)
_STATE = re.compile(r"^(?:the )?state\b.*", re.MULTILINE | re.IGNORECASE)
_OFFICER = re.compile(
    r"(?:the )?(?:authori[sz]ed officer|(?:(?:branch|chief|general|regional|senior) )?manager)",
    re.IGNORECASE,
)
_LONGEST_NAME = 120


def parties(heading: str) -> Parties:
    heading = _STATUS_ALONE.sub(
        lambda found: found[0] * (":" in found[0]), _ORIGIN.sub("", heading)
    )
    heading = re.sub(r"(?<=\w)\s+/(?=[sSoO]\b)", "/", heading)
    # A bracket that wraps belongs to the line on which it opens.
    heading = re.sub(r"(\([^()\n]{1,60})\n(?=[^()\n]{1,40}\)\W*$)", r"\1 ", heading, flags=re.M)
    split = _split(heading)
    if split is None:
        return None, None
    above, below = heading[: split.start()], heading[split.end() :]
    opener = _BETWEEN.search(above) or _LABEL.search(above)
    if opener and (name := party_name(above[opener.end() :])):
        return name, party_name(below)
    starts = [0, *(found.end() for found in _ABOVE_PARTIES.finditer(above))][-2:]
    if state := _STATE.search(above, starts[-1]):
        starts.insert(-1, state.start())
    names = (party_name(above[start:]) for start in reversed(starts))
    return next(filter(None, names), None), party_name(below)


def _split(heading: str) -> re.Match[str] | None:
    between = _BETWEEN.search(heading)
    found = [
        _VERSUS_ALONE.search(heading),
        _VERSUS_INLINE.search(heading),
        _AND.search(heading, between.end()) if between else None,
    ]
    first = min(filter(None, found), key=lambda match: match.start(), default=None)
    return first or (_SECOND_LABEL.search(heading) if _LABEL.search(heading) else None)


def party_name(block: str) -> str | None:
    """The name at the start of a party's block, without status, parentage or address."""
    block = block[:600]
    lead = _LEADING.match(block)
    block = block[lead.end() if lead else 0 :]
    end = _AFTER_NAME.search(block)
    first, *rest = block[: end.start() if end else None].split("\n")
    name = first.strip()
    if rest and _OFFICER.fullmatch(name.rstrip(",")):  # the bank's name is on the next line
        name = f"{name.rstrip(',')}, {rest.pop(0).strip()}"
    # Lines that run straight into "...Appellant", with no address among them, are all name.
    lines = 3 if end and end[0][0] in ".…" else 1 if end is None or end[0] == "\n(" else 0
    rest = list(filter(str.strip, rest))
    whole = len(rest) <= lines and "," not in "".join(rest)
    for line in rest[:3]:
        if name.endswith(",") or not (whole or _CONTINUES.search(name) or _COMPLETES.match(line)):
            break
        name = f"{name} {line.strip()}"
    name = re.sub(r"(?i)(?:\s(?:and|of|by|\.|\d+ years)|[\s,:;&(@-])+$", "", name[:_LONGEST_NAME])
    if re.search(r"(?i)[a-z]{4}\.$", name):
        name = name[:-1]
    if re.fullmatch(r"(?:\w ){2,}\w", name):
        name = name.replace(" ", "")
    return title_case(name) if name[:1].isalnum() and not _NOT_A_NAME.search(name) else None


def title_case(name: str) -> str:
    """Only a name printed in capitals is changed."""
    if sum(map(str.islower, name)) > 0.4 * sum(map(str.isalpha, name)):
        return name

    def cased(found: re.Match[str]) -> str:
        word = found[0].lower()
        if word in word_set("names", "small") and found.start():
            return word
        known = word in TITLES | ABBREVIATIONS
        initials = not re.search(r"[aeiouy]", word) and not (known and len(word) > 1)
        return (
            word.upper() if initials or word in word_set("names", "acronyms") else word.capitalize()
        )

    return re.sub(
        r"\bM/S\b", "M/s", re.sub(r"(?<![\dA-Za-z])[A-Za-z]+(?:['’][A-Za-z]+)?", cased, name)
    )
