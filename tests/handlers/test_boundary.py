"""import-linter sees imports. This covers what a handler could reach through an attribute."""

import ast
from pathlib import Path

import handlers

FOR_COMMANDS_ONLY = {"backends", "home", "library", "router"}


def test_handlers_do_not_reach_past_the_assistant():
    used = {
        node.attr
        for path in Path(handlers.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and ast.unparse(node.value).endswith("assistant")
    }
    assert "read" in used
    assert not used & FOR_COMMANDS_ONLY
    assert not [name for name in used if name.startswith("_")]
