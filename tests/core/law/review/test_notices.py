from datetime import date

import pytest

from tests.support.documents import CHEQUE_NOTICE, FILES, SECURED_NOTICE, printed

VALID = "is this notice valid?"


def results(answer):
    return {check.requirement: check.result for check in answer.data.checks}


def only_failure(answer):
    [check] = [check for check in answer.data.checks if check.result != "met"]
    return check


def test_45_days_is_short_and_the_secured_asset_is_not_described(about):
    shown = about((FILES / "notice_13_2.txt").read_bytes(), VALID).to_json()["data"]
    short, asset = (check for check in shown["checks"] if check["result"] != "met")
    assert (short["result"], short["act"], short["section"]) == ("not_met", "SARFAESI", "13")
    assert "45 days" in short["quote"]
    assert asset["result"] == "not_found" and "secured assets" in asset["requirement"]


@pytest.mark.parametrize(
    ("notice", "old", "new", "requirement"),
    [
        (CHEQUE_NOTICE, "Date: 18.03.2026", "Date: 02.04.2026", "within 30 days"),
        (CHEQUE_NOTICE, "dated 20.02.2026", "dated 20.11.2025", "validity"),
        (CHEQUE_NOTICE, "said sum of Rs. 2,50,000", "sum of Rs. 12,00,000", "cheque amount"),
        (CHEQUE_NOTICE, "15 (fifteen) days", "10 days", "15 days"),
        (SECURED_NOTICE, "sixty (60) days", "59 days", "60 days"),
        (SECURED_NOTICE, "on 29.04.2026", "on 29.05.2026", "non-performing"),
    ],
)
def test_one_defect_fails_one_requirement(about, notice, old, new, requirement):
    failed = only_failure(about(notice.replace(old, new), VALID))
    assert failed.result == "not_met" and requirement in failed.requirement


def test_the_thirtieth_day_is_in_time(about):
    answer = about(CHEQUE_NOTICE.replace("Date: 18.03.2026", "Date: 01.04.2026"), VALID)
    assert set(results(answer).values()) == {"met"}


def test_a_short_period_in_a_cheque_notice_is_not_called_fatal(about):
    answer = about(CHEQUE_NOTICE.replace("15 (fifteen) days", "10 days"), VALID)
    assert any("does not require the notice to state them" in note for note in answer.notes)


def test_the_day_of_service_gives_the_dates_of_the_complaint(about):
    answer = about(CHEQUE_NOTICE, "it was served on 21 March 2026")
    days = [each.date for each in answer.data.deadlines]
    assert days[:3] == [date(2026, 4, 1), date(2026, 4, 5), date(2026, 4, 6)]
    assert days[3].month == 5


@pytest.mark.parametrize("notice", [CHEQUE_NOTICE, SECURED_NOTICE], ids=["138", "13(2)"])
def test_a_printed_notice_is_checked_as_its_text_is_and_has_pages(about, notice):
    answer = about(printed(notice, lines_a_page=14), VALID)
    assert results(answer) == results(about(notice, VALID))
    assert {check.page for check in answer.data.checks} == {1, 2}


def test_another_sort_of_notice_is_not_checked(about):
    answer = about("POSSESSION NOTICE\nTake notice that we have taken possession.", VALID)
    assert answer.status == "unsupported" and answer.data.checks == ()
