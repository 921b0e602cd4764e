"""The sequence model's features of a sentence: cue phrases, typography, position and speaker."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.law.cases.roles.cues import cues
from core.law.cases.roles.sides import speaker_sides
from core.law.cases.roles.terms import Floats
from core.law.cases.roles.text import plain

_NUMBERED = re.compile(r"\d{1,3}(?:\.\d{1,2})*[.)\]]")
_ITEM = re.compile(r"""["“]?\(?(?:[a-z]|[ivxIVX]{1,4}|\d{1,2})\)""")
_TRAILING_NUMBER = re.compile(r"(?:^|[.\"”] )\d{1,3}\.$")
_SPEECH = ("submits", "submission", "impersonal", "continues", "relies", "replies")
_COURT = ("opinion", "rejects", "heard")
_LANDMARKS = ("opening", "heard", "question", "facts", "orders", "concludes", "replies", "opinion")


@dataclass(frozen=True)
class SentenceFeatures:
    """What can be read from each sentence of one judgment by itself, a row for each."""

    words: list[str]
    cues: Floats
    typography: Floats

    @classmethod
    def of(cls, texts: Sequence[str], opens: Sequence[bool] | None = None) -> "SentenceFeatures":
        """`opens` marks the sentences whose paragraph number has been taken off them."""
        words = [plain(text) for text in texts]
        patterns = cues().values()
        found = [[bool(cue.search(sentence)) for cue in patterns] for sentence in words]
        return cls(
            words,
            np.array(found, dtype=np.float32),
            _typography(texts, opens or [False] * len(texts)),
        )

    def only(self, rows: Sequence[int]) -> "SentenceFeatures":
        kept = list(rows)
        words = [self.words[at] for at in kept]
        return SentenceFeatures(words, self.cues[kept], self.typography[kept])

    def may_be_headed(self) -> bool:
        """Whether it opens in capitals, or with any of the words of a cause title."""
        signs = [list(cues()).index(name) for name in ("title", "opening", "headnote", "precedent")]
        return bool(self.typography[0, 0] > 0.4 or self.cues[:3, signs].any())


def _typography(texts: Sequence[str], opens: Sequence[bool]) -> Floats:
    """All zero for text that has lost its capitals and punctuation."""
    rows, quoting, previous = [], 0, ""
    for text, opened in zip(texts, opens, strict=True):
        letters = sum(map(str.isalpha, text)) or 1
        starts_quote = text.startswith(('"', "“")) or bool(re.search(r"[:-] ?[\"“]", text))
        ends_quote = bool(re.search(r"[\"”][\W\d]{0,6}$", text))
        numbered = opened or bool(_NUMBERED.match(text) or _TRAILING_NUMBER.search(previous))
        rows.append(
            (
                sum(map(str.isupper, text)) / letters,
                numbered,
                bool(_ITEM.match(text)),
                "?" in text,
                text.endswith((":", "-", "—")),
                starts_quote,
                ends_quote,
                quoting > 0,
            )
        )
        # A quotation that is never closed is given up after a while.
        quoting = 0 if ends_quote else 10 if starts_quote else max(quoting - 1, 0)
        previous = text
    return np.array(rows, dtype=np.float32)


def context(inputs: SentenceFeatures) -> Floats:
    """Where each sentence stands, who spoke last, and how far off the landmarks are."""
    count = len(inputs.words)
    at = np.arange(count)
    cue = dict(zip(cues(), inputs.cues.T > 0, strict=True))
    lengths = np.array([sentence.count(" ") + 1 for sentence in inputs.words])
    side = np.array(speaker_sides(inputs.words))
    speech = np.any([cue[name] for name in _SPEECH], axis=0)
    court = np.any([cue[name] for name in _COURT], axis=0)
    speaker = (speech | (cue["counsel"] & ~cue["heard"] & (lengths > 14))) & (side != 0)
    last = np.maximum.accumulate(np.where(speaker, at, -1))
    carried = np.where(last >= 0, side[last], 0)
    # "Per contra", with no one named, hands over to the other side.
    turned = _nearness(cue["replies"] & speech & ~speaker) > _nearness(speaker)
    unanswered = _nearness(speaker) > _nearness(court)
    columns = [
        (at + 0.5) / count,
        np.exp(-at / 4),
        np.exp(-at / 25),
        np.exp(-at[::-1] / 4),
        np.exp(-at[::-1] / 25),
        np.full(count, np.log(count) / 5),
        np.log(lengths) / 3,
        lengths < 4,
        side.clip(min=0),
        (-side).clip(min=0),
        carried,
        carried * unanswered,
        carried * _nearness(speaker),
        turned,
        unanswered,
        _nearness(speaker),
        _nearness(speech),
        _nearness(court),
        np.maximum.accumulate(speaker & (side > 0)),
        np.maximum.accumulate(speaker & (side < 0)),
    ]
    for name in _LANDMARKS:
        columns += [_nearness(cue[name]), _nearness(cue[name][::-1])[::-1]]
    return np.column_stack([*columns, inputs.cues]).astype(np.float32)


def _nearness(marks: np.ndarray) -> np.ndarray:
    """1 at a mark, fading slowly after it, and 0 before the first."""
    at = np.arange(len(marks))
    last = np.maximum.accumulate(np.where(marks, at, -1))
    return np.where(last >= 0, 1 / np.sqrt(1 + (at - last) / 2), 0)
