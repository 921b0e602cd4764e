from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.routing.labelled import BOOK
from core.loans.language.lexicon import lexicon_of
from core.query import (
    CaseOutcomeQuery,
    CaseSearchQuery,
    CohortQuery,
    HelpQuery,
    Job,
    Memory,
    ModelQuery,
    PredictQuery,
    ProvisionQuery,
    Role,
    SimilarCasesQuery,
    StatuteQuery,
    parse_query,
)
from core.routing.lexicon import Lexicon
from core.routing.wording import put_into_words

VALUES = {
    name: lexicon_of(BOOK).values_of(name)
    for name in ("term", "grade", "purpose", "home_ownership", "state", "year")
}
LIMITS = {
    "loan_amnt": (500, 40_000),
    "annual_inc": (4000, 900_000),
    "int_rate": (1, 30),
    "dti": (0, 40),
    "fico": (300, 850),
    "emp_length": (0, 10),
    "revol_util": (0, 100),
}


def some(values, most, least=0):
    return st.lists(st.sampled_from(values), min_size=least, max_size=most, unique=True).map(tuple)


COHORTS = st.builds(
    CohortQuery,
    metric=st.sampled_from([None, "default_rate", "loan_count", "avg_income", "share"]),
    group_by=some(list(VALUES), 2),
    filters=st.fixed_dictionaries({}, optional={n: some(it, 2, 1) for n, it in VALUES.items()}),
    order=st.sampled_from([None, "highest"]),
    analysis=st.sampled_from(["table", "table", "gap", "curve"]),
)
CHOICES = {name: VALUES[name] for name in ("term", "grade", "purpose", "home_ownership")}
APPLICATIONS = st.builds(
    PredictQuery,
    features=st.fixed_dictionaries(
        {},
        optional={name: st.integers(*limits) for name, limits in LIMITS.items()}
        | {name: st.sampled_from(values) for name, values in CHOICES.items()}
        | {"addr_state": st.sampled_from(VALUES["state"])},
    ),
)
CASE_IDS = st.sampled_from(["file_7", "build_4078", "2024-INSC-205"])
ROLES = st.sets(st.sampled_from(get_args(Role)[:6])).map(
    lambda roles: tuple(role for role in get_args(Role) if role in roles)
)
FACTS = st.just("The cheque bounced and notice was served.")
OTHERS = st.one_of(
    st.builds(CaseSearchQuery, case_id=CASE_IDS, roles=ROLES),
    st.builds(
        CaseSearchQuery,
        text=st.sampled_from(["wilful default", "forged guarantees"]),
        roles=ROLES,
        court=st.sampled_from([None, "Supreme Court", "Delhi High Court"]),
        years=st.sampled_from([(), (2024,), (2019, 2020, 2021)]),
        provision=st.sampled_from([None, (None, "34"), ("NIA", "138")]),
    ),
    st.builds(SimilarCasesQuery, case_id=CASE_IDS, limit=st.none() | st.integers(1, 20)),
    st.builds(SimilarCasesQuery, text=FACTS),
    st.builds(CaseOutcomeQuery, case_id=CASE_IDS),
    st.builds(CaseOutcomeQuery, text=FACTS),
    st.builds(ModelQuery, view=st.sampled_from(["card", "drift"])),
    st.builds(
        ProvisionQuery,
        act=st.sampled_from(["NIA", "BNS", "COI"]),
        section=st.sampled_from(["21", "143A"]),
        view=st.sampled_from(["full", "references"]),
    ),
    st.just(HelpQuery()),
)


@settings(max_examples=200)
@given(st.one_of(APPLICATIONS, OTHERS))
def test_a_query_put_into_words_reads_back_the_same(read, query):
    assert read(put_into_words(query), book=BOOK).but(remarks=()) == query


_LEXICON = Lexicon(None)
PHRASES = st.sampled_from(sorted(_LEXICON.spans.meanings)) | st.sampled_from(
    sorted(_LEXICON.topics.meanings)
)
AWKWARD = "0 -5 36 2011 1e9 ٣ ² 10k a B3 file_1 s.138 BNS it v"
ODDS = st.sampled_from([*AWKWARD.split(), "9" * 400, *'=:,"-+%$?(\n'])
TEXTS = st.text(max_size=60) | st.lists(PHRASES | ODDS | ODDS, max_size=9).map(" ".join)
MEMORIES = st.none() | st.builds(
    Memory,
    query=st.one_of(COHORTS, APPLICATIONS, OTHERS, st.builds(StatuteQuery, text=TEXTS)),
    items=st.lists(OTHERS, max_size=2).map(tuple),
    awaiting_reply=st.booleans(),
)


@settings(max_examples=400)
@given(TEXTS, MEMORIES, st.sampled_from([None, None, *get_args(Job)]))
def test_any_text_gives_a_query_that_can_be_stored(router, text, memory, job):
    query = router.read(text, book=BOOK, memory=memory, job=job).query
    assert parse_query(query.model_dump_json()) == query
