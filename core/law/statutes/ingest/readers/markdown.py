"""Acts as Markdown, with a heading for each provision."""

import re
from dataclasses import replace
from typing import Any

from core.law.citations import normal_section
from core.law.statutes.ingest.readers.cleaning import clean_heading, clean_section, clean_title
from core.law.statutes.ingest.readers.draft import ActDraft, Section
from core.law.statutes.ingest.readers.paged import paged_text
from core.law.statutes.ingest.readers.schedules import (
    SCHEDULE,
    is_table_of_periods,
    periods,
    schedule_name,
    whole_schedule,
)

_FRONT_MATTER = re.compile(r"\A\s{0,9}---\n(.{0,5000}?)\n---\n", re.DOTALL)
_HEADING = re.compile(r"(?m)^(?:(#{1,6})[ \t]+(.*)|\*\*((?:Section|Article) \d.{0,300}?)\*\*)")
_PROVISION = re.compile(
    r"(?:(?P<word>(?i:section|sec\.|s\.|article|art\.|rule|§)) ?)?"
    r"(?P<number>\d{1,4}(?:-?[A-Z]{1,3}\b)?)(?P<stop>[.:)]| ?[—–-]|$)? ?(?P<title>.*)"
)
_DIVISION = re.compile(r"(?i)(chapter|part|order)\s+([IVXL\d]{1,7}(?:-?[A-H])?)\b[\s.:—–-]*(.*)")
_APPARATUS = re.compile(r"(?i)foot ?notes?|notes?$|(table of )?contents|arrangement of|index$")


def read_markdown(text: str) -> list[ActDraft]:
    front = _FRONT_MATTER.match(text)
    draft = _described(front[1] if front else "")
    if pages := paged_text(text):
        return [replace(draft, pages=pages)]
    headings = list(_HEADING.finditer(text, front.end() if front else 0))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    found: list[tuple[str, str, list[str], str | None]] = []
    body: list[str] = []
    chapter = order = None
    level = 0
    for heading, end in zip(headings, ends, strict=False):
        words = re.sub(r"[*_]{2}|\s#+$", "", heading[2] or heading[3] or "").strip()[:600]
        below, depth = _unformatted(text[heading.end() : end]), len(heading[1] or "#" * 7)
        provision = _PROVISION.fullmatch(words)
        in_schedule = bool(found) and "Schedule" in found[-1][0] and not order and depth > level
        if in_schedule and not words.lower().startswith("order") and not _APPARATUS.match(words):
            body.append(f"{words}\n\n{below}")
        elif provision and (provision["word"] or provision["stop"] is not None):
            number = f"{order} Rule {provision['number']}" if order else provision["number"]
            body, level = [below], depth
            found.append((number, provision["title"], body, chapter))
        elif division := _DIVISION.fullmatch(words):
            label = f"{division[1].title()} {division[2].upper()}"
            order = normal_section(label) if label.startswith("Order") else None
            chapter = ": ".join(filter(None, (label, clean_heading(division[3]))))
            body = []
        elif found and (schedule := SCHEDULE.match(words)):
            body, level, order, chapter = [below], depth, None, None
            found.append((schedule_name(schedule[1]), words[schedule.end() :], body, None))
        elif _APPARATUS.match(words):
            body = []
        elif found and depth > level:
            body.append(f"{words}\n\n{below}")  # "Illustrations", or "State Amendments"
        elif not found and not draft.name:
            draft.name = clean_title(words)
    for number, title, parts, chapter in found:
        for section in _sections(number, title, "\n\n".join(parts), chapter):
            draft.add(section)
    return [draft]


def _sections(number: str, title: str, text: str, chapter: str | None) -> list[Section]:
    if "Schedule" not in number:
        return [clean_section(number, title, text, chapter, wrapped=True)]
    rows = [line.split("|") for line in text.split("\n") if line]
    if is_table_of_periods([[title], *rows]) and (articles := list(periods(rows))):
        return articles
    schedule = whole_schedule(number, title, text)
    return [schedule] if schedule.text else []  # an empty one only heads its Orders


def _described(front_matter: str) -> ActDraft:
    pairs = re.findall(r"(?m)^(\w+): *(.*)$", front_matter)
    about: dict[str, Any] = {key.lower(): value.strip("\"' ") for key, value in pairs}
    source = about.get("source", "")
    part, parts = about.get("part", ""), about.get("parts", "")
    return ActDraft(
        name=about.get("title", about.get("act", "")),
        publisher="India Code" if "indiacode.nic.in" in source else "",
        url=source if source.startswith("http") else None,
        as_of=about.get("as_of", ""),
        part=(int(part), int(parts))
        if re.fullmatch(r"\d{1,3} \d{1,3}", f"{part} {parts}")
        else None,
    )


def _unformatted(text: str) -> str:
    text = re.sub(r"(?m)^\[\^\w+\]:.*$|^ {0,3}(?:[-_]{3,}|\|[ |:-]+) *$", "", text)
    text = re.sub(r"\[\^(\d{1,3})\]|<sup>(\d{1,3})</sup>", lambda m: f"^{m[1] or m[2]}", text)
    text = re.sub(r"(?m)^[ \t]{0,12}(?:[-+]|\*(?! ?\*)|>) (?=\S)", "\n", text)
    text = re.sub(r"(?m)^\|(.*)\| *$", lambda row: f"\n{row[1].strip()}\n", text)
    text = re.sub(r"\[([^\[\]\n]{1,200})\]\((?:https?://|#)[^)\s]{0,300}\)", r"\1", text)
    emphasis = r"(?<![*^\w])(\*\*?|__?)(?=[A-Za-z(\"“])([^*_\n]{1,300})(?<! )\1(?![*\w])"
    return re.sub(emphasis, r"\2", text)
