"""Checks that the libraries with compiled code load on this machine."""

from importlib import import_module

from bot.doctor.results import CheckResult, Findings

COMPILED = (
    "numpy",
    "pyarrow",
    "duckdb",
    "pyoxigraph",
    "xgboost",
    "onnxruntime",
    "chromadb",
    "pypdfium2",
)
_OPENMP = (
    "Install OpenMP: `brew install libomp` on macOS, or the package libgomp1 on Debian or Ubuntu."
)
_REINSTALL = "Install Munshi again in an environment of its own. See docs/operations.md."


def check_libraries() -> Findings:
    whole = True
    for name in COMPILED:
        try:
            import_module(name)
        except (ImportError, OSError, ValueError) as error:  # XGBoost raises a ValueError
            whole = False
            if any(runtime in str(error) for runtime in ("libomp", "libgomp")):
                yield CheckResult("fault", "Libraries", f"{name} cannot find OpenMP.", _OPENMP)
            else:
                cause = str(error).strip().partition("\n")[0]
                yield CheckResult(
                    "fault", "Libraries", f"{name} does not load: {cause}", _REINSTALL
                )
    if whole:
        yield CheckResult("ok", "Libraries", "All load.")
