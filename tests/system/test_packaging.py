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
    assert installed == {*PACKAGES, "bin"}  # and so neither benchmarks/ nor tests/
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
