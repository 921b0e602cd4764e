"""Every command, by where it lives. A command's module is imported only when it is called."""

from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperGroup

COMMANDS = {
    "serve": "bot.cli.serving:serve",
    "chat": "bot.cli.chat:chat",
    "ask": "bot.cli.asking:ask",
    "pull": "bot.cli.data:pull",
    "load": "bot.cli.data:load",
    "remove": "bot.cli.removing:remove",
    "index": "bot.cli.data:index",
    "sparql": "bot.cli.graph:sparql",
    "turtle": "bot.cli.graph:turtle",
    "score": "bot.cli.credit:score",
    "model": "bot.cli.credit:model",
    "decisions": "bot.cli.credit:decisions",
    "label": "bot.cli.label:label",
    "case": "bot.cli.cases:case",
    "audit": "bot.cli.records:audit",
    "feedback": "bot.cli.records:feedback",
    "erase": "bot.cli.records:erase",
    "backup": "bot.cli.backup:backup",
    "restore": "bot.cli.backup:restore",
    "doctor": "bot.cli.doctor:doctor",
    "eval": "bot.cli.measuring:evaluate",
    "bench": "bot.cli.measuring:bench",
}


def lazy_group(commands: dict[str, str]) -> type[TyperGroup]:
    """Each target is a command's function, or a Typer app of sub-commands."""

    class LazyGroup(TyperGroup):
        def list_commands(self, ctx: Any) -> list[str]:
            return list(commands)

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            if cmd_name not in commands:
                return None
            target = resolve_name(commands[cmd_name])
            holder = typer.Typer(add_completion=False)
            if isinstance(target, typer.Typer):
                holder.add_typer(target, name=cmd_name)
            else:
                holder.command(cmd_name)(target)
            return typer.main.get_group(holder).commands[cmd_name]

    return LazyGroup
