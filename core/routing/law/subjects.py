"""A follow-up about the law, rewritten to stand alone.

A question is a subject ("default bail") and something asked of it ("how to apply for"). A
follow-up gives one of the two, or another Act, and borrows the rest.
"""

import re

from core.law.citations import find_acts, find_citations, label
from core.law.statutes.questions.intent import detect_intent
from core.law.statutes.questions.spelling import in_english
from core.law.statutes.wording.cues import ASKS_PERIOD
from core.law.statutes.wording.subjects import subjects_in
from core.query import ProvisionQuery, StatuteQuery
from core.routing.law.rules import is_worded_as_law
from core.routing.law.statutes import acts_in, count_in, read_statute
from core.routing.lexicon import Lexicon
from core.routing.message import ParsedMessage

_OPENER = re.compile(
    r"(?i)^(?:(?:ok(?:ay)?|so|and|but|also|then|now|thanks|thank you|got it|great|right|hmm+|"
    r"what about|how about|same for|same question for)\b[\s,.!-]*)+"
)
_PRONOUN = re.compile(
    r"(?i)\b(?:(?:this|that|the same|the said) (?:offence|offense|crime|section|provision|one)"
    r"|the (?:same|two)(?=\s*(?:$|[?.,]|under|in|differ))|(?<!how long does )it(?:'?s)?|them|both"
    r"|(?:this|that|these|those|they)(?=\s*(?:$|[?.,]|(?:an?|in|under|from|for|the|be|mean|apply|"
    r"different|differ|compare|\w+(?:able|ed))\b)))(?!\w)"
)
_IMPERSONAL = re.compile(r"(?i)\bis it (?:\w+ ){1,3}(?:to|if|for|that|when) \w+ \w+")
_COMPARING = re.compile(r"(?i)^(?:vs\.?|versus|compared? (?:to|with)|difference (?:from|with))\s")
_SUPPOSING = re.compile(r"(?i)^(?:what if|if|even if|what happens if|suppose|unless)\b")
_DETAIL = re.compile(r"(?i)\bwhat(?:'?s| is| are| was) the\s[\w-]+(?:\s[\w-]+)?\W*$")
_PREPOSITION = re.compile(r"(?i)^(?:for|of|in|under|on)\s(?:the case of\s)?")
_BEFORE_AN_ACT = re.compile(r"(?i)\s*(?:\b(?:under|in|of|as per)\s*)?(?:\bthe\s*)?$")
_TAKEN_FOR_GRANTED = re.compile(
    r"(?i)\b(?:he|him|his|she|her|they|we|our|too|also|then|"
    r"the (?!punishment|penalty|limitation|law|time|procedure|difference)\w+)\b"
)
_POINTS_BACK = re.compile(
    r"(?i)\b(?:too|also|as well|there|in that case)\W*$|\bis (?:that|this) (?:also|too)\b"
    r"|^(?:does|will|would|is|can) (?:that|this) (?!act\b)"
    r"|^(?:after|before|once|from) (?:that|there|then)\b|^(?:uske|iske) (?:baad|pehle)\b"
)
_WHAT_ABOUT = re.compile(r"(?i)(?:and )?(?:what|how) about\b")
_LONGEST = 600
_LONGEST_NAME = 5  # words. A longer subject is a sentence, and cannot stand in for "it"


class ThreadSubject:
    """A question about the law, taken apart."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text[:_LONGEST].rstrip("?. ")
        self.acts = acts_in(self.text)
        self.cited = find_citations(self.text)
        # A section number means nothing without its Act, but any other subject does.
        message = ParsedMessage(self.text if self.cited else _without_acts(self.text), lexicon)
        frame = message.covered_by("frame.") - message.within((c.start, c.end) for c in self.cited)
        own = [
            n for n, token in enumerate(message.tokens) if token.kind != "mark" and n not in frame
        ]
        self.words = message.typed(own[0], own[-1] + 1) if own else ""
        self.asks = message.has("frame.aspect") or message.words[-1:] in (
            ["where"],
            ["when"],
            ["who"],
        )

    @classmethod
    def of(cls, query: StatuteQuery | ProvisionQuery, lexicon: Lexicon) -> "ThreadSubject":
        text = query.text if isinstance(query, StatuteQuery) else label(query.act, query.section)
        if isinstance(query, StatuteQuery) and query.follow_up and text.count(": ") > 1:
            # The thread's first subject and its latest turn are kept, and those between are not.
            text = f"{text.partition(': ')[0]}: {text.rpartition(': ')[2]}"
        return cls(text, lexicon)

    @property
    def name(self) -> str:
        """The subject with its Act, to stand in for "it"."""
        if not self.words:
            return f"the {self.acts[0]}" if self.acts else self.text
        return _under(self.words, () if self.cited else self.acts)


def resolve(
    message: ParsedMessage, last: StatuteQuery | ProvisionQuery, *, dependent: bool
) -> StatuteQuery | None:
    """None when the message stands on its own."""
    text = _OPENER.sub("", message.text)
    earlier, own = ThreadSubject.of(last, message.lexicon), ThreadSubject(text, message.lexicon)
    length, opened = len(message.words), text != message.text
    if length > 25:
        return None
    if (
        own.acts
        and not own.words
        and (length <= 4 or detect_intent(text).intent == "unknown" or _PRONOUN.search(text))
    ):
        return _in_another_act(earlier, own.acts, last)
    if length <= 6 and (count := count_in(text)):
        return read_statute(earlier.text, last.intent).but(count=count)
    if _COMPARING.match(text):
        return read_statute(f"{earlier.name} vs {_COMPARING.sub('', own.text)}", "comparative")
    if _PRONOUN.search(text) and not _IMPERSONAL.search(text):
        filled = _PRONOUN.sub(lambda found: _standing_for(found[0], earlier), text, count=1)
        if len(earlier.words.split()) > _LONGEST_NAME:
            filled = f"{earlier.name}: {text}"
        brief = opened or len(own.words.split()) <= 5
        return (
            _asked(filled, text) if brief or _goes_on(message, own, earlier, opened=True) else None
        )
    if asks_for_a_detail(message) or (own.asks and not own.words and not own.acts):
        return _asked(f"{own.text} for {earlier.name}", text)
    if _SUPPOSING.match(text):
        return _asked(f"{earlier.name}: {text}", text)
    if own.words and (opened or length <= 3) and length <= 10 and not _asks_anew(own):
        return read_statute(_with_subject(earlier, own), last.intent)
    goes_on = dependent and (own.asks or asks_as_a_lawyer(message))
    goes_on = goes_on or _goes_on(message, own, earlier, opened=opened)
    return _asked(f"{earlier.name}: {text}", text) if goes_on else None


def _goes_on(
    message: ParsedMessage, own: ThreadSubject, earlier: ThreadSubject, *, opened: bool
) -> bool:
    """A question that could stand alone, but takes for granted who or what the thread is about."""
    points_back = _POINTS_BACK.search(own.text) or _WHAT_ABOUT.match(message.text)
    if points_back and not own.cited:
        return True
    if own.acts or own.cited or subjects_in(own.text) - subjects_in(earlier.text):
        return False
    if detect_intent(own.text).intent in ("definitional", "exploratory", "comparative"):
        return False
    return opened or len(message.words) <= 4 or bool(_TAKEN_FOR_GRANTED.search(own.text))


def asks_as_a_lawyer(message: ParsedMessage) -> bool:
    """In a thread on the law, "any compensation if we're late?" is not about the late loans."""
    if message.has("elsewhere.subject", "elsewhere.action", "elsewhere.lookup", "law.not_a_rule"):
        return False
    if ASKS_PERIOD.search(in_english(message.text)):
        return True
    return message.has("law.term", "law.lay") and is_worded_as_law(message)


def asks_for_a_detail(message: ParsedMessage) -> bool:
    """A bare "what's the pre-deposit?" takes for granted a subject that has one."""
    return bool(_DETAIL.search(message.text)) and not message.cites_law


def _standing_for(pronoun: str, earlier: ThreadSubject) -> str:
    return f"{earlier.name}'s" if pronoun.lower() == "its" else earlier.name


def _asked(resolved: str, typed: str) -> StatuteQuery:
    """What is asked is in the follow-up's own words: the subject's must not sway the intent."""
    intent = detect_intent(typed).intent
    return read_statute(resolved, "factual" if intent == "unknown" else intent).but(follow_up=typed)


def _asks_anew(own: ThreadSubject) -> bool:
    """Whether it brings a question of its own as well as a subject: "and what is theft?"."""
    if detect_intent(own.words).intent == "comparative":
        return True
    rest = own.text.replace(own.words, "x")
    return (own.asks and detect_intent(rest).intent != "unknown") or bool(
        re.search(r"(?i)\b(?:what|how|is|can|who|define|explain|tell)", rest)
    )


def _with_subject(earlier: ThreadSubject, own: ThreadSubject) -> str:
    new = _PREPOSITION.sub("", own.text)
    if earlier.cited and re.fullmatch(r"\d{1,3}[A-Za-z]{0,2}", new):
        new = f"{'article' if earlier.cited[0].act == 'COI' else 'section'} {new}"
    text = earlier.text if earlier.cited else _without_acts(earlier.text)
    asked, _, trailing = text.partition(earlier.words) if earlier.words else (f"{text} ", "", "")
    asked = re.sub(r"(?i)\b(?:an?|the) $", "", asked)
    return _under(f"{asked}{new}{trailing}", () if own.acts else earlier.acts)


def _in_another_act(
    earlier: ThreadSubject, acts: tuple[str, ...], last: StatuteQuery | ProvisionQuery
) -> StatuteQuery:
    """Asked as "under the BNS?", or given in reply to "which Act?"."""
    if not earlier.cited:
        return read_statute(_under(_without_acts(earlier.text), acts), last.intent)
    cited, text = earlier.cited[0], earlier.text
    if cited.act is None:
        return read_statute(f"{text[: cited.end]} of the {acts[0]}{text[cited.end :]}", last.intent)
    return read_statute(f"{text}, and its equivalent in the {acts[0]}", last.intent)


def _under(text: str, acts: tuple[str, ...]) -> str:
    return f"{text} under the {' and the '.join(acts)}" if acts else text


def _without_acts(text: str) -> str:
    for mention in reversed(find_acts(text)):
        text = _BEFORE_AN_ACT.sub("", text[: mention.start]) + text[mention.end :]
    return text.strip()
