import re
from pathlib import Path

import pytest

from bot.known_settings import known_settings, unknown_settings

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_every_setting_in_the_manual_is_known():
    pages = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    named = set(re.findall(r"MUNSHI_[A-Z_]*[A-Z]\b", pages))
    assert len(named) > 30 and named <= known_settings()


@pytest.mark.parametrize(
    ("name", "about_access"),
    [
        ("MUNSHI_ACCESS_LOAN", True),
        ("MUNSHI_ACESS_CREDIT", True),
        ("MUNSHI_LAW_ACCESS", True),
        ("MUNSI_ACCESS_LAW", True),
        ("munshi_access_cases", True),
        ("MUNSHI_ENCODR", False),
    ],
)
def test_a_misspelt_setting_is_found_in_dotenv(tmp_path, monkeypatch, name, about_access):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(f"{name}=U1\nmunshi_access_law=U1\nAWS_ACCESS_KEY_ID=a\n")
    assert [(u.name, u.about_access) for u in unknown_settings()] == [(name.upper(), about_access)]
