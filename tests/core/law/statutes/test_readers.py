import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.law.statutes.corpus import Corpus
from core.law.statutes.ingest.assembly import assemble
from core.law.statutes.ingest.naming import Namer
from core.law.statutes.ingest.readers import read_acts
from core.law.statutes.ingest.readers.cleaning import clean_section, clean_text
from tests.core.law.cases.judgments.documents import Picture, column, pdf
from tests.core.law.statutes import act_files
from tests.core.law.statutes.act_files import EXPECTED, NAME, WRITERS, written


def read(path):
    (loaded,) = assemble([(path, draft) for draft in read_acts(path)], Namer({}, own=True))
    return loaded.act, {provision.section: provision for provision in loaded.provisions}


def texts(provisions):
    return {number: (each.title, each.text) for number, each in provisions.items()}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_act(tmp_path, name):
    act, provisions = read(written(tmp_path, name))
    assert (act.code, act.name, act.gaps) == ("SLA", NAME, ())
    assert texts(provisions) == EXPECTED


@pytest.mark.parametrize("name", ["act.md", "act.xml", "india_code.pdf"])
def test_chapters_are_kept(tmp_path, name):
    assert read(written(tmp_path, name))[1]["4"].chapter == "Chapter I: Preliminary"


def test_a_state_amendment_is_noted_on_its_section_alone(tmp_path):
    _, provisions = read(written(tmp_path, "india_code.pdf"))
    assert [number for number, each in provisions.items() if each.amended_by_states] == ["3A"]


def test_a_gazette_is_dated_by_its_enactment(tmp_path):
    act, _ = read(written(tmp_path, "gazette.pdf"))
    assert act.source == "Gazette of India (gazette.pdf)"
    assert act.as_of == "its enactment on 2 May 2011"


def test_printed_orders_and_schedules(tmp_path):
    page = act_files.india_code()
    page.centred("THE FIRST SCHEDULE", "ORDER I", "Claims")
    page.paragraph("1. Who may claim.—Any grower may claim.")
    page.paragraph("2. Form.—A claim under rule 1 shall be in writing.")
    page.centred("^1[ORDER XXA", "COSTS")
    page.paragraph("1. Costs.—Costs follow the event.]")
    page.centred("APPENDIX A")
    page.paragraph("2. Form of claim.—I claim the following.")
    page.centred("THE SECOND SCHEDULE", "(See section 2)")
    page.paragraph("1. Wheat.")
    page.paragraph("2. Millet.")
    page.centred("STATEMENT OF OBJECTS AND REASONS")
    page.paragraph("Growers need receipts.")
    _, provisions = read(written(tmp_path, "act.pdf", page.pdf()))
    assert texts(provisions) == EXPECTED | {
        "Order 1 Rule 1": ("Who may claim", "Any grower may claim."),
        "Order 1 Rule 2": ("Form", "A claim under rule 1 shall be in writing."),
        "Order 20A Rule 1": ("Costs", "Costs follow the event."),
        "Second Schedule": ("Second Schedule", "(See section 2)\n1. Wheat.\n2. Millet."),
    }
    assert provisions["Order 20A Rule 1"].chapter == "Order 20A: Costs"


def test_a_printed_table_of_periods_gives_articles(tmp_path):
    page = act_files.india_code()
    page.new_page()
    page.centred("THE SCHEDULE", "PERIODS OF LIMITATION")
    for y, entry in ((150, "1. For seed lent and"), (200, "2. For seed sold and")):
        page.put(entry, 40, y, 9)
        page.put("not paid for.", 40, y + 11, 9)
        page.put("Two years.", 250, y, 9)
        page.put("When the harvest", 400, y, 9)
        page.put("is gathered.", 400, y + 11, 9)
    article = read(written(tmp_path, "act.pdf", page.pdf()))[1]["Article 2"]
    assert article.title == "For seed sold and not paid for"
    assert article.text == f"{article.title}. Two years. When the harvest is gathered."


def test_orders_and_tables_in_markdown(tmp_path):
    more = """
## The First Schedule
### Order XXXVII - Summary procedure
#### Rule 2. Institution
A **summary** suit is begun by a plaint.[^1]

[^1]: Subs. by Act 3 of 2012.
## The Second Schedule - Periods of limitation
| No. | Description of suit | Period of limitation |
|---|---|---|
| 1 | For seed lent. | Two years |
"""
    act, provisions = read(written(tmp_path, "act.md", act_files.markdown() + more))
    assert act.gaps == ("Order 37 Rule 1",)
    assert texts(provisions) == EXPECTED | {
        "Order 37 Rule 2": ("Institution", "A summary suit is begun by a plaint."),
        "Article 1": ("For seed lent", "For seed lent. – Two years"),
    }


def test_attachments_in_akoma_ntoso(tmp_path):
    def attachment(title, body):
        meta = f'<meta><FRBRalias value="{title}"/></meta>'
        return f"<attachment><doc>{meta}<mainBody>{body}</mainBody></doc></attachment>"

    rule = "<section><num>1.</num><heading>Claims</heading><subsection><num>(1)</num>"
    rule += "<content><p>Any grower may claim.</p></content></subsection></section>"
    xml = act_files.akoma_ntoso(
        attachment("Order IV - Claims", rule) + attachment("Schedule II - Seeds", "<p>Wheat.</p>")
    )
    assert texts(read(written(tmp_path, "act.xml", xml))[1]) == EXPECTED | {
        "Order 4 Rule 1": ("Claims", "(1) Any grower may claim."),
        "Schedule II": ("Seeds", "Wheat."),
    }


ROWS = act_files.records()
RENAMED = [
    {
        "Section No": f"Section {r['section']}",
        "heading": r["title"],
        "content": r["text"].split("\n"),
    }
    for r in ROWS
]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"act": NAME, "sections": RENAMED}),
        json.dumps({"title": NAME, "chapters": [{"number": "I", "name": "All", "sections": ROWS}]}),
        json.dumps({row["section"]: {"title": row["title"], "text": row["text"]} for row in ROWS}),
        "\n".join(map(json.dumps, ROWS)),
    ],
)
def test_shapes_of_json(tmp_path, content):
    act, provisions = read(written(tmp_path, "act.json", content))
    assert (act.name, texts(provisions)) == (NAME, EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheets_csv(tmp_path, encoding):
    rows = ["Exported Acts", "", "Section;Title;Text", "1;Fees;(1) The “fee” is ten rupees."]
    rows += [";;(2) It is paid first.", "2.0;Refunds;(1) None, ever.", "2;Refunds;(2) Or later."]
    path = written(tmp_path, "fees_act_2001.csv", "\r\n".join(rows).encode(encoding))
    act, provisions = read(path)
    assert act.name == "Fees Act, 2001"
    assert provisions["1"].text == "(1) The “fee” is ten rupees.\n(2) It is paid first."
    assert provisions["2"].text == "(1) None, ever.\n(2) Or later."


@pytest.mark.parametrize(
    ("printed", "clean"),
    [
        ("in ^1[the ^2[whole] State] ^3*** only.", "in the whole State only."),
        ("as amended] by 4[this Act", "as amended by this Act"),
        ("the Act [except section 4] applies", "the Act [except section 4] applies"),
        ("(1) One.\n\n^2* * * * *\n\n(3) Three.", "(1) One.\n(3) Three."),
        (
            "under sub-section\n(2) or clauses (a),\n(b) of it",
            "under sub-section (2) or clauses (a), (b) of it",
        ),
        (
            "namely:--\n(a ) a sub-\nlease; or\n(b) a sale",
            "namely:—\n(a) a sub-lease; or\n(b) a sale",
        ),
        ("by the Government ^1\n\n*** may", "by the Government may"),
        ("is void.Provided that it is signed.", "is void.\nProvided that it is signed."),
    ],
)
def test_marks_go_and_words_stay(printed, clean):
    assert clean_text(printed, wrapped=True) == clean


def test_a_repeated_heading_is_dropped():
    section = clean_section("5-A", "Fees.", "^1[5A. Fees.--(1) Ten rupees.]", wrapped=True)
    assert (section.number, section.title, section.text) == ("5A", "Fees", "(1) Ten rupees.")


LAUGHS = '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><akomaNtoso>&b;</akomaNtoso>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", "", "no numbered sections"),
        ("a.md", "# Notes\nNothing here.", "no numbered sections"),
        ("a.md", b"\x00\x01\x02", "not a text file"),
        ("a.txt", "\n" * 200_001, "200,000 lines"),
        ("a.txt", "a" * 10_000_001, "over 10 MB"),
        ("a.json", '[{"section": 1', "not valid JSON"),
        ("a.json", "[" * 100_000, "nested more than 60"),
        ("a.json", "[" * 99 + "]" * 99, "nested more than 60"),
        ("a.csv", "loan,grade\n1,A", "column named `section`"),
        ("a.csv", "section,text\n1,one, two", "quote is missing.*line 2"),
        ("a.csv", 'section,text\n1,"one\n2,two', "quote is missing"),
        ("a.csv", "section,text\n" + "1,a\n" * 10_001, "10,000 provisions"),
        ("a.xml", "<a>", "not valid XML"),
        ("a.xml", "<html><body/></html>", "not an Act in Akoma Ntoso"),
        ("a.xml", LAUGHS, "entities"),
        ("a.xml", "<a>" * 5000, "nested more than 60"),
        ("a.pdf", "%PDF-1.4 cut short", "damaged"),
        ("a.pdf", act_files.Printer().pdf(), "even by OCR"),
        ("a.docx", "PK", "the formats are"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_acts(written(tmp_path, name, content))


def test_the_scanned_pages_of_an_act_are_named(home, tmp_path):
    text = [
        "THE PLEDGES ACT, 2031",
        "1. Short title.--This Act may be called the Pledges Act, 2031, and it extends to India.",
        "2. Notice.--A pledgee shall give notice in writing before selling the goods pledged.",
    ]
    file = written(tmp_path, "pledges.pdf", pdf([column(text), [Picture()]]))
    assert "page 2 was scanned" in "".join(Corpus(home).load([file]).lines)


SCRAPS = ["\n", "\n\n", "[", "]", "^1", "1.", "9999. ", " to 0", "—", '"', "## ", "THE SCHEDULE\n"]


@pytest.mark.parametrize("name", WRITERS)
@given(
    edits=st.lists(
        st.tuples(
            st.floats(0, 1), st.integers(0, 40), st.sampled_from(SCRAPS) | st.text(max_size=4)
        ),
        max_size=6,
    )
)
def test_a_mangled_file_is_read_or_refused(tmp_path, name, edits):
    content = WRITERS[name]()
    for place, cut, scrap in edits:
        at = int(place * len(content))
        content = content[:at] + scrap.encode() + content[at + cut :]
    with contextlib.suppress(InputError):
        path = written(tmp_path, name, content)
        for loaded in assemble([(path, draft) for draft in read_acts(path)], Namer({}, own=True)):
            numbers = [provision.section for provision in loaded.provisions]
            assert numbers
            assert len(set(numbers)) == len(numbers)
