from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.routing.labelled import BOOK
from core.query import (
    CaseOutcomeQuery,
    CaseSearchQuery,
    CohortQuery,
    HelpQuery,
    Job,
    Memory,
    Metric,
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

BANDED = BOOK.but(
    book="banded",
    dimensions=BOOK.dimensions
    | {
        "income_band": ("<30k", "30k-50k"),
        "amount_band": ("<5k", "30k-50k"),
        "rate_band": ("8-10%", "25%+"),
        "quarter": ("2010-Q4", "2011-Q1"),
        "month": ("2010-11", "2011-04", "2011-05"),
    },
)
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


@st.composite
def cohorts(draw):
    group_by = draw(some([*BANDED.dimensions, "emp_length", "dti_band", "fico_band"], 3))
    filters = {
        name: draw(some(BANDED.dimensions[name], 3, 1))
        for name in draw(some(list(BANDED.dimensions), 3))
    }
    ranges, strict = {}, {}
    for name in draw(some(list(LIMITS), 2)):
        low, high = sorted(draw(st.sets(st.integers(*LIMITS[name]), min_size=2, max_size=2)))
        ends = draw(st.sampled_from([("low",), ("high",), ("low", "high")]))
        ranges[name] = (low if "low" in ends else None, high if "high" in ends else None)
        strict |= {name: open_} if (open_ := tuple(e for e in ends if draw(st.booleans()))) else {}
    order = draw(st.sampled_from([None, "highest", "lowest"])) if group_by else None
    return CohortQuery(
        group_by=group_by,
        filters=filters,
        ranges=ranges,
        strict=strict,
        metric=draw(st.sampled_from([None, *get_args(Metric)])),
        order=order,
        limit=draw(st.none() | st.integers(1, 20)) if order else None,
        view=draw(st.sampled_from(["table", "csv", "query"])),
    )


CHOICES = {name: BOOK.dimensions[name] for name in ("term", "grade", "purpose", "home_ownership")}
APPLICATIONS = st.builds(
    PredictQuery,
    features=st.fixed_dictionaries(
        {},
        optional={name: st.integers(*limits) for name, limits in LIMITS.items()}
        | {name: st.sampled_from(values) for name, values in CHOICES.items()}
        | {"addr_state": st.sampled_from(BOOK.dimensions["state"])},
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
    st.just(CohortQuery(analysis="curve", group_by=("grade",))),
    st.just(
        CohortQuery(
            analysis="gap",
            metric="default_rate",
            group_by=("year",),
            filters={"year": (2009, 2007)},
        )
    ),
)


@settings(max_examples=400)
@given(st.one_of(cohorts(), APPLICATIONS, OTHERS))
def test_a_query_put_into_words_reads_back_the_same(read, query):
    assert read(put_into_words(query), book=BANDED).but(remarks=()) == query


_LEXICON = Lexicon(None)
PHRASES = st.sampled_from(sorted(_LEXICON.spans.meanings)) | st.sampled_from(
    sorted(_LEXICON.topics.meanings)
)
AWKWARD = "0 -5 36 2011 1e9 ٣ ² 10k a B3 file_1 s.138 BNS it v"
ODDS = st.sampled_from([*AWKWARD.split(), "9" * 400, *'=:,"-+%$?(\n'])
TEXTS = st.text(max_size=60) | st.lists(PHRASES | ODDS | ODDS, max_size=9).map(" ".join)
MEMORIES = st.none() | st.builds(
    Memory,
    query=st.one_of(cohorts(), APPLICATIONS, OTHERS, st.builds(StatuteQuery, text=TEXTS)),
    items=st.lists(OTHERS, max_size=2).map(tuple),
    awaiting_reply=st.booleans(),
)


@settings(max_examples=600)
@given(TEXTS, MEMORIES, st.sampled_from([None, None, *get_args(Job)]))
def test_any_text_gives_a_query_that_can_be_stored(router, text, memory, job):
    query = router.read(text, book=BANDED, memory=memory, job=job).query
    assert parse_query(query.model_dump_json()) == query


@given(cohorts(), st.from_regex(r"[bcdfg]{2}[xz][aeiou]q[a-z]{2}s", fullmatch=True))
def test_a_word_that_nobody_listed_is_never_dropped(read, query, word):
    reading = read(f"{put_into_words(query)} for {word}", book=BANDED)
    assert word in (
        *reading.unsupported,
        *getattr(reading, "reason", "").replace("”", "“").split("“"),
    )
