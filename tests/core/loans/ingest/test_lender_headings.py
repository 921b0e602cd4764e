"""Each role is found under the headings that lenders give it, and not under their neighbours."""

import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from core.documents.tables.table import Table
from core.loans.ingest.source.gathering import gather
from core.loans.ingest.source.mapping import Ambiguous, Mapping
from core.loans.ingest.source.placing import Placer
from core.loans.ingest.source.report import FileReport
from core.loans.ingest.source.spool import Spool

HEADINGS = tomllib.loads(Path(__file__).with_name("lender_headings.toml").read_text("utf-8"))
USUAL = {
    "loan_id": ("Loan No", "LN001|LN002|LN003|LN004"),
    "borrower_id": ("Customer ID", "C11|C12|C13|C13"),
    "branch": ("Branch", "Pune|Pune|Kochi|Agra"),
    "product": ("Product", "Gold Loan|LAP|LAP|Two Wheeler"),
    "state": ("State", "Maharashtra|Bihar|Kerala|Uttar Pradesh"),
    "region": ("Region", "West|West|South|North"),
    "channel": ("Channel", "DSA|Direct|DSA|Digital"),
    "dsa": ("DSA", "Banyan||Kestrel|"),
    "employment_type": ("Employment Type", "Salaried|SENP|SENP|Salaried"),
    "issue_d": ("Disbursal Date", "15-01-2025|20-02-2025|25-03-2024|14-04-2023"),
    "loan_amnt": ("Sanctioned Amount", "200000|350000|100000|80000"),
    "funded_amnt": ("Disbursed Amount", "200000|300000|100000|80000"),
    "int_rate": ("ROI", "14.5|12|13.25|21"),
    "term": ("Tenure", "24|120|60|36"),
    "installment": ("EMI", "9650|4304|2288|3014"),
    "fico": ("CIBIL Score", "720|-1|655|790"),
    "dti": ("FOIR", "41|35.5|52|48"),
    "ltv": ("LTV", "70|55|60|85"),
    "security_value": ("Security Value", "285000|636000|166000|94000"),
    "outstanding": ("POS", "150000|200000|90000|0"),
    "overdue": ("Overdue Amount", "0|8608|29744|0"),
    "dpd": ("DPD", "0|45|400|0"),
    "asset_class": ("Asset Classification", "Standard|SMA-1|Doubtful|Standard"),
    "status": ("Loan Status", "Active|Active|Active|Closed"),
    "demand": ("Demand for Month", "9650|4304|2288|0"),
    "collection": ("Collection for Month", "9650|4304|0|0"),
    "provision": ("Provision", "600|8000|45000|0"),
    "stage": ("ECL Stage", "1|2|3|1"),
    "charged_off_amnt": ("Write Off Amount", "0|0|0|12000"),
    "recoveries": ("Recovery Amount", "0|0|0|3000"),
    "restructured": ("Restructured", "N|N|Y|N"),
    "default_d": ("NPA Date", "||25-08-2025|"),
    "closure_d": ("Closure Date", "|||14-04-2026"),
    "as_of": ("As On Date", "30-06-2026|30-06-2026|30-06-2026|30-06-2026"),
}


def misplaced(folder, role, listing, *, wanted):
    """The headings that, in place of the role's usual one, do not give the wanted layout."""
    rows = list(zip(*(cells.split("|") for _, cells in USUAL.values()), strict=True))
    lines = [(line, list(row)) for line, row in enumerate(rows, start=2)]
    usual, place = [heading for heading, _ in USUAL.values()], list(USUAL).index(role)
    table = Table("book.csv", list(usual), 1, frozenset(), lambda _: iter(lines), ",")
    with closing(Spool(folder)) as spool:
        gathered = gather(table, range(len(usual)), spool, FileReport("book.csv"), lambda _: None)
        cells = [gathered.cells(at) for at in gathered.places]
        expected = {name: at for at, name in enumerate(USUAL) if wanted or name != role}
        for heading in map(str.strip, listing.split("|")):
            table.header[place] = heading
            cells[place] = gathered.cells(place)
            gathered.sample = cells.__getitem__
            try:
                found = Placer(gathered, Mapping(), {}).layout().roles
            except Ambiguous:
                found = {}
            if {name: at for name, at in found.items() if wanted or name in USUAL} != expected:
                yield heading


@pytest.mark.parametrize("role", HEADINGS["role"])
def test_a_role_is_found_under_each_of_its_headings(tmp_path, role):
    assert list(misplaced(tmp_path, role, HEADINGS["role"][role], wanted=True)) == []


@pytest.mark.parametrize("role", HEADINGS["none"])
def test_a_neighbouring_figure_does_not_take_the_role(tmp_path, role):
    assert list(misplaced(tmp_path, role, HEADINGS["none"][role], wanted=False)) == []
