"""The law that a question needs and the library lacks, with the way to load it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.law.citations import ActMention, pack_of, short_act_name
from core.law.statutes.provision import Instrument
from core.text.data_files import data_file

IN_ORDERS_PACK = ("CPC-Orders", "LA-Schedule")


@dataclass(frozen=True)
class MissingLaw:
    name: str
    """Worded to stand in a sentence: "the Security Interest (Enforcement) Rules, 2002"."""
    how_to_load: str
    """A sentence."""
    named: bool
    """The question names it, and is not merely on its subject."""


def how_to_load(code: str) -> str:
    """For an instrument that is not loaded."""
    pack = "orders" if code in IN_ORDERS_PACK else pack_of(code.partition("-")[0])
    if pack == "orders":
        return "`munshi pull orders` gets a copy of 2018, under a non-commercial licence."
    if pack == "acts":
        return (
            f"An administrator can add it with `/munshi add-act {code}`, "
            "or every central Act with `munshi pull acts`."
        )
    if pack:
        return f"`munshi pull {pack}` loads it."
    return "It is in no public pack: add your own copy with `munshi load statutes FILE`."


def missing_laws(
    text: str,
    mentions: Sequence[ActMention],
    loaded: Mapping[str, Instrument],
    background: str = "",
) -> list[MissingLaw]:
    """Those that the text names come first. The background can only rule a subject out."""
    found: dict[str, MissingLaw] = {}
    for law in (*_named(mentions, loaded), *_registered(text, background, loaded)):
        found.setdefault(law.name, law)
    return sorted(found.values(), key=lambda law: not law.named)


def _named(
    mentions: Sequence[ActMention], loaded: Mapping[str, Instrument]
) -> Iterator[MissingLaw]:
    for mention in mentions:
        codes = mention.candidates or (mention.act,)
        if not any(code in loaded for code in codes):
            code = next((code for code in codes if pack_of(code)), codes[0])
            yield MissingLaw(f"the {short_act_name(code)}", how_to_load(code), named=True)


def _registered(
    text: str, background: str, loaded: Mapping[str, Instrument]
) -> Iterator[MissingLaw]:
    for entry in data_file(__file__, "register")["laws"]:
        named = bool("names" in entry and _has_words(entry["names"], text))
        if not named and not ("cues" in entry and _has_words(entry["cues"], text)):
            continue
        if not named and "unless" in entry and _has_words(entry["unless"], f"{background} {text}"):
            continue
        if not _is_loaded(entry, loaded):
            code = entry.get("code", "")
            name = entry.get("name") or f"the {short_act_name(code)}"
            yield MissingLaw(name, entry.get("how_to_load") or how_to_load(code), named)


def _is_loaded(entry: Mapping[str, str], loaded: Mapping[str, Instrument]) -> bool:
    if "code" in entry:
        return entry["code"] in loaded
    own_titles = (instrument.name for instrument in loaded.values() if instrument.own)
    return "title" in entry and any(_has_words(entry["title"], title) for title in own_titles)


def _has_words(pattern: str, text: str) -> bool:
    return bool(re.search(rf"(?i)\b(?:{pattern})(?!\w)", text))
