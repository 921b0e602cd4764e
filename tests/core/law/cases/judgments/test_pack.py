import re
from collections import Counter

import pytest

from core.datasets.packs import Packs
from core.law.cases.analysis.disposition import with_disposition
from core.law.cases.reading import read_judgments
from core.law.cases.reading.pack import WITHHELD, pack_judgments

FURNITURE = re.compile(r"Page \d+ of \d+|Indian Kanoon|Digital Supreme Court Reports|Digitally")


@pytest.fixture(scope="module")
def pack(shared_data, tmp_path_factory):
    return pack_judgments(Packs(tmp_path_factory.mktemp("packs"), shared_data, offline=True))


def test_the_pack_has_each_judgment_once_and_none_that_is_withheld(pack):
    ids = [judgment.case_id for judgment in pack]
    assert len(set(ids)) == len(ids)
    assert WITHHELD.isdisjoint(ids)
    assert Counter(re.sub(r"\d+$", "", case_id) for case_id in ids) == {
        "build_": 256,
        "2024-INSC-": 28,
    }


def test_nearly_every_judgment_has_its_parties_court_and_date(pack):
    known = [j for j in pack if j.petitioner and j.respondent and j.court and j.date]
    assert len(known) > 0.95 * len(pack)


def test_the_lending_judgments_are_clean_and_numbered(pack):
    for judgment in pack[-28:]:
        assert (judgment.court, judgment.year) == ("Supreme Court of India", 2024)
        assert not [s.text for s in judgment.sentences if FURNITURE.search(s.text)]
        assert sum(bool(s.paragraph) for s in judgment.sentences) > 0.8 * len(judgment.sentences)


def test_a_reporters_print_agrees_with_the_courts_own(pack, shared_data):
    [report] = read_judgments(next(shared_data.glob("ayushjrathod/**/*.pdf")))
    own = next(judgment for judgment in pack if judgment.citation == report.citation)
    assert (report.title, report.date) == (own.title, own.date)
    assert with_disposition(report).disposition == with_disposition(own).disposition == "dismissed"
    shared = {s.text for s in report.sentences} & {s.text for s in own.sentences}
    assert len(shared) > 0.8 * len(own.sentences)


def test_indian_kanoons_prints_lose_their_headers_and_footers(shared_data):
    paths = sorted(shared_data.glob("pyush-nandan/**/*.PDF"))
    judgments = [read_judgments(path)[0] for path in paths]
    assert len(judgments) >= 2
    assert [judgment.year for judgment in judgments] == [int(path.stem[-4:]) for path in paths]
    assert not [s.text for j in judgments for s in j.sentences if FURNITURE.search(s.text)]
