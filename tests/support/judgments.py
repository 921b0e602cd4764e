"""Small invented judgments with roles, as the files that users load."""

from contextlib import closing, contextmanager

from core.law.cases.backend import Cases
from core.settings import HomeSettings
from core.storage.home import Home

ALLOWED = "In the result, the appeal is allowed and the judgment under appeal is set aside."
DISMISSED = "In the result, the appeal fails and is dismissed."


def labelled(
    title,
    facts,
    *,
    issue=None,
    reasoning=None,
    decision=DISMISSED,
    date="12 March 2015",
    court="Supreme Court of India",
):
    """`sentence<TAB>role` lines."""
    rows = [(line, "None") for line in (title, court, date)]
    rows += [(sentence, "Facts") for sentence in facts]
    rows += [(issue, "Issue"), (reasoning, "Reasoning"), (decision, "Decision")]
    return "".join(f"{text}\t{role}\n" for text, role in rows if text)


CHEQUE_FACTS = [
    "The borrower issued a cheque towards the monthly instalment of a tractor loan.",
    "The cheque was dishonoured for insufficient funds and a demand notice was served.",
    "A complaint followed under Section 138 of the Negotiable Instruments Act.",
]
LIBRARY = {
    "file_1": labelled(
        "Harvest Credit Ltd. v. Mohan Talwar",
        CHEQUE_FACTS,
        issue="The question is whether a cheque given as security attracts the presumption.",
        reasoning="Once the signature is admitted the presumption of a debt must be drawn.",
        decision=ALLOWED,
    ),
    "file_2": labelled(
        "Delta Finance Ltd. v. Mohan Bakshi",
        [
            "The drawer gave a cheque to repay a personal loan and the bank dishonoured it.",
            "He ignored the demand notice under Section 138 of the Negotiable Instruments Act.",
        ],
        reasoning=(
            "The presumption of a debt was explained in Orchard Weavers v. Lantern Dyers, "
            "(2001) 2 SCC 10, and it was not rebutted."
        ),
        decision=ALLOWED,
        date="4 June 2018",
        court="High Court of Delhi",
    ),
    "file_3": labelled(
        "Ravi Choudhary v. State of Kerala",
        [
            "The accused stabbed his neighbour with a knife during a quarrel over a well.",
            "He was convicted under Section 302 of the Indian Penal Code.",
        ],
        issue="The question is whether the eyewitness could be believed.",
        reasoning="The eyewitness was natural and the medical evidence supports her.",
    ),
    "file_4": labelled(
        "Orchard Weavers v. Lantern Dyers",
        ["The mill supplied yarn on account for three seasons and kept a ledger of it."],
        issue="The question is who must prove the entries of a ledger.",
        reasoning="One who admits a writing bears the burden of explaining it.",
        date="9 January 2001",
    ),
    "file_5": labelled(
        "Meera Nair v. Coastal Port Trust",
        ["A clerk was removed from service without any inquiry into the charge of absence."],
        reasoning="Natural justice required a hearing before the removal.",
        decision="The matter is remanded to the Tribunal for a fresh decision.",
        date="2 May 2018",
    ),
}
PRIVATE = labelled(
    "Zephyr Aviation Ltd. v. Quill Leasing",
    [
        "The lessee issued a cheque for the rent of a zeppelin and it was dishonoured.",
        "The lessor complained under Section 138 of the Negotiable Instruments Act.",
    ],
    reasoning="A zeppelin lease creates a debt like any other lease.",
    decision=ALLOWED,
)


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.tsv").write_text(text, encoding="utf-8")
    return folder


@contextmanager
def library(folder, files=LIBRARY, *, index=True, **options):
    """Yields a home and its cases. With no files, it opens what the folder already holds."""
    with closing(Home(HomeSettings(home=folder / "home"))) as home:
        cases = Cases(home, **options)
        if files:
            cases.load([write(folder / "files", files)])
        if index:
            cases.index()
        yield home, cases
