"""The regulatory minimum provisions that apply to a book, from provisions.toml."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from core.errors import InputError
from core.text.amounts import read_number
from core.text.data_files import data_file
from core.text.prose import listed


def lenders() -> list[str]:
    return list(data_file(__file__, "provisions"))


def norms(lender: str, day: date | None, own: Mapping[str, Any]) -> dict[str, str]:
    """What fills the blanks of the minimum's formula and definition. `own` overrides rates."""
    entries = data_file(__file__, "provisions")[lender]
    entry = [entries[0], *(it for it in entries if it["since"] <= (day or date.max))][-1]
    # A mapping file's figures come as text.
    own = {name: read_number(str(rate)) for name, rate in own.items()}
    for name, rate in own.items():
        most = 120 if name.endswith("months") else 1
        if name not in entry["rates"] or rate is None or not 0 <= rate <= most:
            raise InputError(
                f"The mapping file's provision rate “{name}” must be one of "
                f"{listed(list(entry['rates']), last='or', most=9)}, and a fraction such as 0.004."
            )
    rates = entry["rates"] | dict(own)
    source = entry["source"] + ", with the mapping file's own rates" * bool(own)
    if day and day > entry.get("until", day):
        source += f", which lapsed on {entry['until']}"
    percents = {f"{name}_percent": f"{100 * rate:g}%" for name, rate in rates.items()}
    numbers = {name: f"{rate:f}".rstrip("0").rstrip(".") for name, rate in rates.items()}
    return numbers | percents | {"lender": entry["lender"], "source": source}
