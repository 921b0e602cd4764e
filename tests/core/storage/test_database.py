import importlib
import pkgutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import core
from core.errors import UnavailableError
from core.storage.generations import GenerationKind, Live
from core.storage.schema import metadata

KIND = GenerationKind("thing", format=1)


def test_the_migrations_build_the_tables_that_the_code_declares(home):
    for module in pkgutil.walk_packages(core.__path__, "core."):
        if module.name.endswith(".tables") or module.name.startswith("core.storage."):
            importlib.import_module(module.name)
    with home.db.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def build(home, text):
    with home.generations.build(KIND) as draft:
        (draft.path / "text").write_text(text)


def test_readers_follow_the_pointer_and_old_generations_go(home):
    live = Live(home.generations, KIND, lambda generation: (generation.path / "text").read_text())
    assert live.get() is None
    for text in "abc":
        build(home, text)
        assert live.get() == text
    assert len(home.generations.history(KIND)) == 2


def test_a_failed_build_leaves_the_last_one_and_no_litter(home):
    build(home, "good")
    with pytest.raises(ZeroDivisionError), home.generations.build(KIND):
        raise ZeroDivisionError
    assert list((home.generations.root / KIND.name).iterdir()) == [
        home.generations.current(KIND).path
    ]


def test_a_missing_generation_is_named(home):
    home.generations.switch(KIND, "absent")
    with pytest.raises(UnavailableError, match="thing absent is missing"):
        home.generations.current(KIND)
