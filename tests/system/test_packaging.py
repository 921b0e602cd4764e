import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("blocks", "bot", "core", "handlers")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installs_outside_the_checkout_and_does_the_main_job(home, tmp_path, source):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    copy = tmp_path / "source"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "__pycache__"))
    if source == "wheel":
        subprocess.run([*pip, "wheel", *offline, "--wheel-dir", tmp_path, copy], check=True)
        target = next(tmp_path.glob("*.whl"))
    else:
        git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], ["commit", "--message", "All"]):
            subprocess.run([*git, *step], check=True, capture_output=True)
        target = f"git+{copy.as_uri()}"
    prefix = tmp_path / "installed"
    subprocess.run([*pip, "install", *offline, "--target", prefix, target], check=True)
    for package in PACKAGES:
        files = (path for path in (copy / package).rglob("*") if path.is_file())
        assert not [path for path in files if not (prefix / path.relative_to(copy)).exists()]
    assert (prefix / "handlers/manifest.yml").exists()
    installed = {path.name for path in prefix.iterdir() if path.suffix != ".dist-info"}
    # And so neither benchmarks/ nor tests/.
    assert installed - {"__pycache__"} == {*PACKAGES, "bin", "munshi.py"}
    assert not [path for path in prefix.rglob("*.py") if "LoopbackSlack" in path.read_text("utf-8")]

    # A bare interpreter that borrows the dependencies, but not the link to the checkout.
    venv.create(tmp_path / "bare")
    paths = os.pathsep.join([str(prefix), sysconfig.get_path("purelib")])
    questions = ["loans by grade", "approve 9000, grade B?", "define theft", "cases on cheques"]

    def munshi(*arguments, rows):
        (file := tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
        done = subprocess.run(
            [tmp_path / "bare/bin/python", prefix / "bin/munshi", *arguments, file],
            env=os.environ | {"PYTHONPATH": paths},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    answers = munshi("ask", "--json", "--batch", rows=[{"q": question} for question in questions])
    assert [json.loads(line)["status"] for line in answers.splitlines()] == ["answered"] * 4
    labelled = [{"q": "loans by grade", "route": "cohort", "group_by": ["grade"]}]
    assert "100.0% (1/1)" in munshi("eval", rows=labelled)
    assert "Median ms" in munshi("bench", rows=labelled)


def run_munshi(folder, *arguments):
    """The command's entry point, with a folder of other packages ahead of Munshi's."""
    paths = {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}
    command = [sys.executable, "-c", "from munshi import main; main()", *arguments]
    return subprocess.run(command, env=os.environ | paths, capture_output=True, text=True)


@pytest.mark.parametrize("file", ["core/__init__.py", "bot.py"])
def test_a_package_that_shadows_ours_is_named(tmp_path, file):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).touch()
    done = run_munshi(tmp_path, "--help")
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert f"{tmp_path / file} shadows" in done.stderr and "pipx" in done.stderr


def test_doctor_names_a_library_that_does_not_load(home, tmp_path):
    (tmp_path / "xgboost.py").write_text("raise ValueError('Not loaded: @rpath/libomp.dylib')")
    (tmp_path / "duckdb.py").write_text("import a_missing_part")
    done = run_munshi(tmp_path, "doctor")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "brew install libomp" in done.stdout and "a_missing_part" in done.stdout
