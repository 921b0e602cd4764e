import json

from tests.support.cli import munshi
from tests.support.judgments import CHEQUE_FACTS, LIBRARY, write


def test_a_stored_judgment_is_printed_and_corrected(home, tmp_path, monkeypatch):
    monkeypatch.setenv("MUNSHI_ENCODER", "none")
    assert munshi("load", "cases", write(tmp_path / "files", LIBRARY)).returncode == 0
    printed = json.loads(munshi("case", "file_1", "--correct", "3=issue").stdout)
    assert (printed["date"], printed["disposition"]) == ("2015-03-12", "allowed")
    assert (printed["sentences"][3]["text"], printed["sentences"][3]["role"]) == (
        CHEQUE_FACTS[0],
        "Issue",
    )
    for arguments, told in [(["file_9"], "no stored judgment"), (["Mohan"], "file_1, file_2")]:
        refused = munshi("case", *arguments)
        assert refused.returncode == 2 and told in refused.stderr
