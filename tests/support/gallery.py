"""Draw every kind of message, the form and the Home tab, on the sample: `make pictures`."""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

from blocks import notices
from core.assistant import Assistant
from core.datasets.loadable import PACKS
from core.loans.ingest.sample import HEADINGS, month_ends
from core.settings import HomeSettings
from core.storage.home import Home
from handlers.scheduled_runs import ScheduledRuns
from tests.support.pictures import draw
from tests.support.slack import office

THREADS = {
    "loans": ("PAR30 by product", "and only in the West?", "GNPA trend", "loans in 2030"),
    "analyses": (
        "roll rates",
        "30+ vintage curves by quarter",
        "ECL by stage",
        "why did PAR30 rise?",
    ),
    "review": ("monthly review",),
    "credit": (
        "approve personal loan 8 lakh, 24 months, CIBIL 720, income 40k a month",
        "how much can we lend?",
        "what if the amount is 3 lakh",
        "what rate covers the expected loss?",
        "approve these\namount cibil term\n200000 780 24\n900000 620 48",
    ),
    "model": ("model card", "if we approve the best 70%", "gini by product", "show our policy"),
    "statutes": ("What is the punishment for murder?", "s.138 NI Act", "section 13"),
    "deadlines": (
        "cheque bounced on 1 Dec 2026, last date for notice?",
        "sorry, the memo reached us on the 4th",
        "timeline",
        "default 1 Feb 2019, acknowledged 5 June 2023. are we within limitation?",
    ),
    "recovery": (
        "which accounts become time-barred in the next 12 months?",
        "the first one",
        "NPAs eligible for SARFAESI, by branch",
    ),
    "cases": ("facts in sample_11", "cases similar to sample_11", "likely outcome of sample_11"),
    "graph": ("why is Nagpur worse than Pune?", "SELECT ?g WHERE { ?c ex:grade ?g } LIMIT 3"),
    "refusals": ("What is the current employer of a borrower?", "default rate among teachers"),
}


def draw_answers(slack, folder):
    for name, questions in THREADS.items():
        asha, thread, shown = slack.member(), None, []
        for question in questions:
            sent = asha.say(question, thread=thread)
            thread = thread or sent.ts
            shown += [question, *(reply.blocks for reply in sent.replies)]
        draw(shown, folder / f"{name}.png")


def draw_surroundings(slack, folder):
    asha, newcomer = slack.member(is_admin=True), slack.member()
    channel, shared = slack.channel(), slack.channel(external=True)
    decision = asha.say("Should we approve 2 lakh for a grade B borrower earning 80k pm?").reply
    asha.command("/munshi schedule every monday 9am default rate by grade")
    alert = asha.say("tell me when PAR30 in Nagpur goes above 12%").reply
    listed = asha.command("/munshi schedules").reply
    runs, posted = ScheduledRuns(slack.bot), set(slack.posted)
    runs.run(runs.store.of(asha.id)[0])
    (digest,) = (message for key, message in slack.posted.items() if key not in posted)
    draw([alert.blocks, listed.blocks, digest.blocks], folder / "schedules.png")
    for name, member in (("home", asha), ("home-empty", newcomer)):
        member.open_app()
        draw([member.home["blocks"]], folder / f"{name}.png")

    asha.click(decision, "Adjust")
    draw([asha.modal["blocks"]], folder / "form.png")

    private = asha.command("/munshi default rate by term", channel).reply
    first = newcomer.open_app("messages")
    asha.click(private, "Not helpful")
    asha.click(private, "Share")
    asha.say("default rate by grade", shared, mention=True)
    slack.member(is_restricted=True).say("help")
    asha.say("", files={"<!channel> *odd* name.exe": b"a"})
    asha.say("<!here> " + "very long " * 2000)
    asha.command(f"/munshi erase {newcomer.id}")
    messages = [message.blocks for message in first.replies]
    fixed = [notices.UNDER_WAY.blocks, notices.failure("5f3a9c1e").blocks]
    draw([*messages, *fixed], folder / "notices.png")


def draw_loading(slack, folder):
    """This replaces the sample, so it comes last."""
    asha, shown = slack.member(is_admin=True), []
    for month in month_ends(600, 2):
        export = month[list(HEADINGS)].rename(columns=HEADINGS).to_csv(index=False)
        offer = asha.say("", files={"Loan dump.csv": export.encode()}).reply
        shown += ["Loan dump.csv", offer.blocks]
        shown.append(asha.click(offer, "Switch to it").replies[0].blocks)
    draw(shown, folder / "loading.png")


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as path:
        settings = HomeSettings(home=path, offline=True, data_mirror=None, database_url=None)
        with closing(Home(settings)) as home, office(assistant := Assistant(home)) as slack:
            for pack in PACKS:
                assistant.library.ensure(pack)
            draw_answers(slack, folder)
            draw_surroundings(slack, folder)
            draw_loading(slack, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
