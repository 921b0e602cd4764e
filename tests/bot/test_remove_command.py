from tests.core.law.statutes.act_files import written
from tests.support.cli import munshi
from tests.support.judgments import LIBRARY, write


def test_an_act_and_a_judgment_are_removed(home, tmp_path, monkeypatch):
    monkeypatch.setenv("MUNSHI_ENCODER", "none")
    assert munshi("load", "statutes", written(tmp_path, "act.md")).returncode == 0
    assert "Removed the Seed Lenders Act" in munshi("remove", "statutes", "SLA").stdout

    assert munshi("load", "cases", write(tmp_path / "files", LIBRARY)).returncode == 0
    refused = munshi("remove", "cases", "file_1", "file_9")
    assert refused.returncode == 2 and "file_9" in refused.stderr
    assert "(file_1)" in munshi("remove", "cases", "file_1").stdout
    assert munshi("case", "file_1").returncode == 2
