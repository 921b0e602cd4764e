"""The `munshi` command. It lies outside the packages, so that it runs even if one is shadowed."""

import sys
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("blocks", "bot", "core", "handlers")
_ISOLATE = "Install Munshi in an environment of its own, with pipx or uv. See docs/operations.md."


def main() -> None:
    here = Path(__file__).resolve().parent
    for name in PACKAGES:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parent != here / name:
            sys.exit(f"munshi: {spec.origin} shadows Munshi's own package `{name}`. {_ISOLATE}")
    try:
        from bot.cli.main import main as run

        run()
    except ImportError as error:
        # A package of the same name that was installed beside ours has overwritten our files.
        ours = (error.name or "").partition(".")[0] in PACKAGES
        cause = "Another package has replaced part of Munshi" if ours else "A library is missing"
        sys.exit(f"munshi: {cause} ({error}). {_ISOLATE}")


if __name__ == "__main__":
    main()
