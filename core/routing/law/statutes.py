"""A question about the law, and follow-ups to one, made self-contained."""

import re

from core.citations import find_acts, find_citations, label, short_act_name
from core.query import Intent, ProvisionQuery, StatuteQuery
from core.routing.message import Message
from core.statutes.intent import detect_intent

_NUMBERS = "one two three four five six seven eight nine ten".split()
_NUMBER = rf"(\d{{1,2}}|{'|'.join(_NUMBERS)})"
_COUNT = re.compile(
    rf"(?i)\b(?:(?:top|best|first)\s{_NUMBER}\b(?!\s?(?:days?|months?|years?))"
    rf"|(?:me|show|list|give|only|just|to|with)\s(?:the\s)?{_NUMBER}\s(?:\w+\s){{0,2}}?"
    r"(?:provisions?|sections?|results?|sources?|documents?|docs|matches|hits)\b)"
)
_WHOLE = re.compile(
    r"(?i)^(?:show (?:me )?)?(?:the )?(full text of|provisions referred to in) (.{3,80})$"
)
_OPENER = re.compile(
    r"(?i)^(?:(?:ok(?:ay)?|so|and|but|also|then|now|thanks|thank you|got it|great|right|hmm+|"
    r"what about|how about|same for|same question for)\b[\s,.!-]*)+"
)
_PRONOUN = re.compile(
    r"(?i)\b(?:(?:this|that|the same|the said) (?:offence|offense|crime|section|provision|one|thing)"
    r"|the (?:same|two)(?! (?:as|for)\b)(?=\s*(?:$|[?.,]|under|in|differ))|(?<!how long does )(?<!what is )it(?:'?s)?"
    r"|them|(?:this|that|these|those)(?=\s*(?:$|[?.,]|(?:an?|in|under|from|for|the|be|mean|apply|"
    r"different|differ|compare|\w+(?:able|ed))\b)))(?!\w)"
)
_IMPERSONAL = re.compile(r"(?i)\bis it (?:\w+ ){1,3}(?:to|if|for|that|when) \w+ \w+")
_COMPARING = re.compile(r"(?i)^(?:vs\.?|versus|compared? (?:to|with)|difference (?:from|with))\s")
_SUPPOSING = re.compile(r"(?i)^(?:what if|if|even if|what happens if|suppose|unless|when the)\b")
_DETAIL = re.compile(r"(?i)\bwhat(?:'?s| is| are| was) the\s")
_LONGEST = 1000


def read_statute(text: str, intent: Intent | None = None) -> StatuteQuery | ProvisionQuery:
    if whole := _WHOLE.match(text):
        cited = find_citations(whole[2])
        if len(cited) == 1 and cited[0].act and cited[0].known:
            view = "full" if whole[1].lower().startswith("full") else "references"
            return ProvisionQuery.model_validate(
                {"act": cited[0].act, "section": cited[0].section, "view": view}
            )
    return StatuteQuery(
        text=text,
        intent=intent or detect_intent(text).intent,
        acts=_acts(text),
        count=count_in(text),
    )


def count_in(text: str) -> int | None:
    if not (found := _COUNT.search(text)):
        return None
    number = (found[1] or found[2]).lower()
    return (int(number) if number.isdigit() else _NUMBERS.index(number) + 1) or None


def _acts(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(mention.act for mention in find_acts(text)))


def text_of(query: StatuteQuery | ProvisionQuery) -> str:
    return query.text if isinstance(query, StatuteQuery) else label(query.act, query.section)


def subject_of(message: Message) -> str:
    """What is left of a question without the asking and the aspect: "default bail"."""
    inside = _subject_tokens(message)
    return message.typed(inside[0], inside[-1] + 1) if inside else ""


def _subject_tokens(message: Message) -> list[int]:
    frame = message.covered_by("frame.")
    cited = [
        (each.start, each.end) for each in (*find_citations(message.text), *find_acts(message.text))
    ]
    return [
        index
        for index, token in enumerate(message.tokens)
        if (token.kind != "mark" and index not in frame)
        or any(start <= token.start < end for start, end in cited)
    ]


def follow_statute(
    message: Message, last: StatuteQuery | ProvisionQuery, *, awaiting_reply: bool
) -> StatuteQuery | ProvisionQuery | None:
    """None when the message stands on its own."""
    earlier = Message(text_of(last)[:_LONGEST], message.lexicon)
    opener = _OPENER.match(message.text)
    text = message.text[opener.end() if opener else 0 :]
    own, subject = subject_of(message), subject_of(earlier) or earlier.text.rstrip("?. ")
    asks = message.has("frame.aspect")
    if acts := _only_acts(message, own):
        if asks and not awaiting_reply and not _is_about_the_new_code(message):
            return read_statute(f"{_filled(text, _without_acts(subject)) or text}")
        return _under(acts, earlier.text, last)
    if count := count_in(text) if len(message.words) <= 6 else None:
        return StatuteQuery(
            text=earlier.text, intent=last.intent, acts=_acts(earlier.text), count=count
        )
    if _COMPARING.match(text):
        return read_statute(f"{subject} vs {_COMPARING.sub('', text).strip('? ')}", "comparative")
    if (
        not _IMPERSONAL.search(text)
        and len(message.words) <= 25
        and (filled := _filled(text, subject))
    ):
        return _asked(filled, text, last) if len(own.split()) <= 5 or opener else None
    if not own:
        return _asked(f"{text.rstrip('?. ')} for {subject}", text, last) if asks else None
    if asks_for_a_detail(message):
        return _asked(f"{text.rstrip('?. ')} for {subject}", text, last)
    if _SUPPOSING.match(text) and len(message.words) <= 20:
        return _asked(f"{subject}: {text}", text, last)
    leans = opener or (len(message.words) <= 3 and detect_intent(text).intent == "unknown")
    if leans and len(message.words) <= 10 and not _asks_outside(message, own):
        swapped = earlier.text.replace(subject, _with_act_of(subject, text.strip("?. ")), 1)
        return read_statute(
            re.sub(r"(?i)\b(for|of|in|under) (?:for|of|in|under)\b", r"\1", swapped), last.intent
        )
    return None


def asks_for_a_detail(message: Message) -> bool:
    """ "What's the pre-deposit?" takes for granted a subject that has one."""
    return (
        bool(_DETAIL.search(message.text))
        and not message.cites_law
        and len(message.words) <= 6
        and not {"of", "for", "in", "on", "under", "between"} & set(message.words)
    )


def _filled(text: str, subject: str) -> str | None:
    def fill(found: re.Match[str]) -> str:
        return f"{subject}'s" if found[0].lower() == "its" else subject

    return _PRONOUN.sub(fill, text, count=1) if _PRONOUN.search(text) else None


def _asked(
    resolved: str, typed: str, last: StatuteQuery | ProvisionQuery
) -> StatuteQuery | ProvisionQuery:
    """What is asked is in the follow-up's own words: the subject's must not sway the intent."""
    found = (detect_intent(each).intent for each in (typed, resolved))
    return read_statute(resolved, next((each for each in found if each != "unknown"), "factual"))


def _asks_outside(message: Message, own: str) -> bool:
    """Whether it brings a question of its own as well as a subject: "and what is theft?"."""
    opener = _OPENER.match(message.text)
    rest = message.text[opener.end() if opener else 0 :].replace(own, "x")
    return detect_intent(rest).confidence >= 0.4 or bool(
        re.search(r"(?i)\b(?:what|how|is|can)", rest)
    )


def _only_acts(message: Message, own: str) -> tuple[str, ...]:
    """ "Under the BNS?", or the Act that the bot asked for."""
    rest = re.sub(r"(?i)\b(?:and|or|the|one|act)\b|\W", "", _without_acts(own))
    return _acts(message.text) if not rest else ()


def _is_about_the_new_code(message: Message) -> bool:
    return (
        detect_intent(message.text).intent == "unknown"
        or len(message.words) <= 4
        or "say" in message.words
    )


def _without_acts(text: str) -> str:
    for mention in reversed(find_acts(text)):
        head = re.sub(r"(?i)\s*\b(?:under|in|of|per)?\s*(?:the)?\s*$", "", text[: mention.start])
        text = head + text[mention.end :]
    return text.strip()


def _with_act_of(subject: str, new: str) -> str:
    """ "And 139?" after section 138 of the NI Act keeps the Act, and the word "section"."""
    cited = find_citations(subject)
    if cited and re.fullmatch(r"\d{1,3}[A-Za-z]{0,2}", new):
        new = f"{'article' if cited[0].act == 'COI' else 'section'} {new}"
    kept = _acts(subject)[:1] if not _acts(new) and (cited or len(_acts(subject)) == 1) else ()
    return " ".join([new, *(f"under the {short_act_name(act)}" for act in kept)])


def _under(
    acts: tuple[str, ...], earlier: str, last: StatuteQuery | ProvisionQuery
) -> StatuteQuery:
    names = " and ".join(short_act_name(act) for act in acts)
    cited = find_citations(earlier)
    if cited and cited[0].act is None:
        text = f"{earlier[: cited[0].end]} of the {names}{earlier[cited[0].end :]}"
    elif cited:
        # A section number means nothing in another Act, so the old citation stays whole.
        text = f"{earlier.rstrip('?. ')}, and its equivalent in the {names}"
        return StatuteQuery(text=text, intent=last.intent, acts=_acts(text))
    else:
        text = f"{_without_acts(earlier).rstrip('?. ')} under the {names}"
    return StatuteQuery(text=text, intent=last.intent, acts=acts)
