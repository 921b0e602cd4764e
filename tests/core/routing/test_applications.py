import pytest

from core.query import ModelQuery, PredictQuery


@pytest.mark.parametrize(
    ("text", "amount", "income"),
    [
        ("income 200k loan 35k", 35_000, 200_000),
        ("38k income 12k loan", 12_000, 38_000),
        ("makes 80 grand, wants fifteen thousand five hundred", 15_500, 80_000),
        ("loan 10000 monthly income 5000", 10_000, 60_000),
        ("two lakh fifty thousand for a customer on 9.5 LPA", 250_000, 950_000),
        ("Rs. 5,00,000/- loan, salary Rs 40,000 p.m.", 500_000, 480_000),
        ("Age: 41\nPhone: 5550142\nAmount: $9,000\nSalary: $52,000", 9_000, 52_000),
        ('{"loan_amnt": 7000, "annual_inc": 30000}', 7_000, 30_000),
    ],
)
def test_each_number_finds_its_field(read, text, amount, income):
    assert read(text, job="predict").features == {"loan_amnt": amount, "annual_inc": income}


def test_years_in_a_job_are_not_the_term(read):
    features = read("approve 9k over 3 years? six years at Infosys, B2 so grade B").features
    assert features == {"loan_amnt": 9000, "term": 36, "emp_length": 6, "sub_grade": "B2"}


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("", {}),
        ('amount=15k purpose="small business"', {"loan_amnt": 15_000, "purpose": "small_business"}),
        ("amount=-5 dti=500 term=3", {"loan_amnt": -5, "dti": 500, "term": 3}),
        ("incom=80k age=34", {"incom": 80_000, "age": 34}),
        (
            "amount=1e5 grade=Z home=castle",
            {"loan_amnt": "1e5", "grade": "Z", "home_ownership": "castle"},
        ),
    ],
)
def test_arguments_are_passed_on_as_typed(read, text, features):
    assert read(text, job="predict") == PredictQuery(features=features)


@pytest.mark.parametrize("verb", ["predict", "underwrite", "approve or decline:"])
def test_asking_for_a_decision_is_not_an_unused_field(read, verb):
    assert read(f"{verb} 15000, grade B").remarks == ()


def test_what_the_model_cannot_weigh_is_named(read):
    query = read("should we approve 10k for a nurse")
    assert (query.features, query.unsupported) == ({"loan_amnt": 10_000}, ())
    assert "“nurse”" in query.remarks[0]


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        ("what if income were 120k", {"annual_inc": 120_000}),
        ("double the income", {"annual_inc": 120_000}),
        ("income 10% lower", {"annual_inc": 54_000}),
        ("5k less on the loan", {"loan_amnt": 15_000}),
        ("make it 12k instead of 20k", {"loan_amnt": 12_000}),
        ("and over 5 years?", {"term": 60}),
    ],
)
def test_what_if(read, change, changed):
    before = {"loan_amnt": 20_000, "annual_inc": 60_000}
    query = read("approve 20k on an income of 60k?", change)
    assert (query.before, query.features) == (before, before | changed)


def test_a_what_if_that_changes_no_field_is_not_scored_as_though_it_had(read):
    assert read("approve 20k, grade B?", "what if she has a co-signer").unsupported == (
        "co-signer",
    )


def test_another_applicant_starts_afresh(read):
    query = read("approve 20k, dti 30?", "should we approve 5k for a grade A borrower")
    assert query == PredictQuery(features={"loan_amnt": 5000, "grade": "A"})


def test_questions_about_the_model(read):
    assert read("how accurate is the model?") == ModelQuery()
    assert read("approve 20k?", "any drift lately?") == ModelQuery(view="drift")


@pytest.mark.parametrize(
    "text",
    [
        "default rate in KS",
        "what is the maximum loan amount",
        "what is the cut-off date for filing claims under the IBC",
        "what is the RBI's policy on gold loans",
        "swap grade for purpose",
    ],
)
def test_the_same_words_about_something_else_are_not_about_credit(read, text):
    assert read(text).route != "predict"


def test_no_sum_gets_a_field_by_its_position_and_no_date_is_a_sum(read):
    assert "60,000" in read("approve 15000 60000 grade B").doubt
    dated = read("applied on 15.10.2015, a customer since 2013, grade B", job="predict")
    assert dated.features == {"grade": "B"}


def test_a_pasted_row_is_read_by_its_header(read):
    query = read("should we approve this\nincome amount grade\n120000 5000 A")
    assert query.features == {"annual_inc": 120_000, "loan_amnt": 5000, "grade": "A"}
