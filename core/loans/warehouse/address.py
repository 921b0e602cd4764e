"""A database's URL, apart from its password.

As with `.pgpass`, a password is kept in the operator's own configuration folder. It is therefore
in no stored book, no backup and no copy of the home.
"""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Literal

import sqlalchemy as sa
from platformdirs import user_config_path

from core.errors import InputError, UnavailableError
from core.loans.warehouse.settings import WarehouseSettings

Dialect = Literal["postgres", "trino"]
_FORMAT = 1
_DIALECTS: dict[str, Dialect] = {"postgresql": "postgres", "postgres": "postgres", "trino": "trino"}
_DRIVERS = {"postgres": "postgresql+psycopg", "trino": "trino"}
_SECRET_OPTION = re.compile(r"(?i)password|token|secret|credential|headers")
_EXAMPLE = "postgresql://user:password@host/database or trino://user@host:8080/catalog/schema"


def parse_url(text: str) -> sa.URL:
    """No message repeats the text, which may hold a password."""
    try:
        url = sa.make_url(text.strip())
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(f"--database takes a URL, such as {_EXAMPLE}.") from None
    if url.get_backend_name() not in _DIALECTS:
        raise InputError(
            f"A book can stay in PostgreSQL or Trino, and not in {url.get_backend_name()}. Trino "
            "has connectors for most other databases; or export the table, and load the file."
        )
    if "@" in f"{url.host}{url.database}":
        raise InputError("In the database's URL, write an @ of the password as %40.")
    return url.set(drivername=_DRIVERS[dialect_of(url)])


def dialect_of(url: sa.URL) -> Dialect:
    return _DIALECTS[url.get_backend_name()]


def without_secrets(url: sa.URL) -> str:
    options = {key: it for key, it in url.query.items() if not _SECRET_OPTION.search(key)}
    bare = sa.URL.create(url.drivername, url.username, None, url.host, url.port, url.database)
    return str(bare.set(query=options))


def with_secrets(url: sa.URL, settings: WarehouseSettings) -> sa.URL:
    """Those in the URL itself come first, then the setting, then what an earlier load kept."""
    if _has_secrets(url):
        return url
    if settings.book_password:
        return url.set(password=settings.book_password.get_secret_value())
    try:
        return sa.make_url(json.loads(_file_for(url).read_bytes())["url"])
    except FileNotFoundError:
        return url
    except (OSError, ValueError, KeyError):
        raise UnavailableError(
            "The password of the loan database cannot be read. Set MUNSHI_BOOK_PASSWORD."
        ) from None


def keep_secrets(url: sa.URL) -> Path | None:
    """Returns where, if the URL has any."""
    if not _has_secrets(url):
        return None
    path = _file_for(url)
    content = json.dumps({"format": _FORMAT, "url": url.render_as_string(hide_password=False)})
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.touch(mode=0o600)
        draft.write_text(content, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"The password cannot be kept in {path.parent}: {error.strerror}. Leave it out of "
            "the URL, and set MUNSHI_BOOK_PASSWORD."
        ) from None
    return path


def _has_secrets(url: sa.URL) -> bool:
    return bool(url.password) or any(map(_SECRET_OPTION.search, url.query))


def _file_for(url: sa.URL) -> Path:
    digest = hashlib.sha256(without_secrets(url).encode()).hexdigest()[:16]
    return user_config_path("munshi") / "passwords" / f"{digest}.json"
