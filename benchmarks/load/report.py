"""`bench load`: a real bot under a burst, a legal flood and a long run with kills, on loopback."""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

import psutil
import sqlalchemy as sa
import typer

from benchmarks.load.kills import KilledBot
from benchmarks.load.questions import Questions
from core.assistant import Assistant
from core.datasets.loadable import no_progress
from core.settings import HomeSettings
from core.storage.home import Home
from tests.support.bot_process import MUNSHI, BotProcess
from tests.support.loopback_slack.member import Member, Sent
from tests.support.loopback_slack.server import LoopbackSlack

SENDERS = 50
BURST = 300
_ROUND = 250
KILLS = 5


def bench(
    questions: Annotated[int, typer.Option(min=2500, help="The length of the long run.")] = 10_000,
    law: Annotated[Path | None, typer.Option(help="A home to copy, in place of a pull.")] = None,
) -> None:
    """Acknowledgements, isolation, kills, memory and a cold start, in a throwaway home."""
    with tempfile.TemporaryDirectory() as scratch, closing(LoopbackSlack()) as slack:
        folder = Path(scratch)
        environment = _environment(folder)
        if law:
            shutil.copytree(law, folder / "home")
        elif subprocess.call([*MUNSHI, "pull"], env=environment, cwd=folder, stdout=sys.stderr):
            print("The public packs could not be had: these figures are for the built-in sample.")
        ask = Questions(_load_the_sample_lender(folder))
        senders = [Member(slack, is_admin=True) for _ in range(SENDERS)]
        start = partial(BotProcess, slack, environment, folder / "log")
        for http in (False, True):
            with closing(start(http=http)) as bot:
                bot.wait_for_log("prepared")
                _send(senders[:1], ask.mixed, 60)  # loads every part
                _burst("HTTP" if http else "Socket Mode", senders, ask)
                if http:
                    _flood(senders, ask)
                    _long_run(KilledBot(slack, bot, start), senders, ask, questions, folder)
        _cold_start(environment, folder)


def _home(folder: Path) -> Home:
    return Home(HomeSettings(home=folder / "home", database_url=None))


def _load_the_sample_lender(folder: Path) -> tuple[str, ...]:
    """Gives the ids of its loans."""
    with closing(_home(folder)) as home:
        assistant = Assistant(home)
        assistant.library.pull_sample()
        assistant.library.derive("loans", no_progress)
        book = assistant.backends.loans.book()
        assert book is not None
        return tuple(map(str, book.values("loan_id")))


def _recorded(folder: Path) -> Counter[str]:
    """Audit entries, those that were no refusal, those that were decisions, and the decisions."""
    statements = {
        "audited": "SELECT COUNT(*) FROM audit",
        "in_full": "SELECT COUNT(*) FROM audit WHERE outcome = 'answered'",
        "decided": "SELECT COUNT(*) FROM audit WHERE route = 'predict' AND outcome = 'answered'",
        "decisions": "SELECT COUNT(*) FROM decisions",
    }
    with closing(_home(folder)) as home, home.db.read() as connection:
        return Counter({name: connection.scalar(sa.text(sql)) for name, sql in statements.items()})


def _environment(folder: Path) -> dict[str, str]:
    """Only the downloads and the encoder are shared with the user's own set-up."""
    own = Home()
    shared = ("MUNSHI_ENCODER", "MUNSHI_OFFLINE")
    kept = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(shared) or not name.startswith(("MUNSHI_", "SLACK_", "PINECONE_"))
    }
    mirror = own.settings.data_mirror
    return kept | {
        "MUNSHI_HOME": str(folder / "home"),
        "MUNSHI_CACHE_DIR": str(own.cache.resolve()),
        "MUNSHI_DATA_MIRROR": str(mirror.expanduser().resolve()) if mirror else "",
    }


def _start(senders: Sequence[Member], question: Callable[[], str], count: int) -> list[Sent]:
    work = [(senders[n % len(senders)], question()) for n in range(count)]
    with ThreadPoolExecutor(len(senders)) as pool:
        return list(pool.map(lambda job: job[0].say(job[1]), work))


def _send(senders: Sequence[Member], question: Callable[[], str], count: int) -> list[Sent]:
    sent = _start(senders, question, count)
    for each in sent:
        each.wait(300)
    return sent


def _answered(sent: Sequence[Sent]) -> int:
    """A failure or a busy notice has no line that shows the reading."""
    return sum(len(s.answers()) == 1 and s.wait().blocks[0]["type"] == "context" for s in sent)


def _burst(transport: str, senders: Sequence[Member], ask: Questions) -> None:
    alone = statistics.median(_send(senders[:1], ask.loan, 1)[0].ack_seconds for _ in range(20))
    sent = _send(senders, ask.mixed, BURST)
    p99 = statistics.quantiles([each.ack_seconds for each in sent], n=100)[98]
    seconds = max(each.wait().changed_at for each in sent) - min(each.at for each in sent)
    print(
        f"{transport}, {BURST} questions from {SENDERS} senders: acknowledgement p99 "
        f"{p99 * 1000:,.0f} ms ({p99 / alone:.0f} times one alone, {alone * 1000:.1f} ms); "
        f"{_answered(sent)} answered once, in {seconds:.1f} s",
        flush=True,
    )


def _flood(senders: Sequence[Member], ask: Questions) -> None:
    def loan_seconds() -> float:
        sent = [_send(senders[:1], ask.loan, 1)[0] for _ in range(20)]
        return float(statistics.median(each.wait().changed_at - each.at for each in sent))

    alone = loan_seconds()
    legal = _start(senders, ask.legal, BURST)
    behind = loan_seconds()
    waiting = sum(not each.answers() for each in legal)
    legal_seconds = statistics.median(each.wait(300).changed_at - each.at for each in legal)
    print(
        f"A loan question behind {BURST} legal ones: median {behind * 1000:,.0f} ms "
        f"({behind / alone:.1f} times one alone, {alone * 1000:,.0f} ms). The legal ones took "
        f"{legal_seconds:.1f} s, and {waiting} were still waiting after the last loan answer",
        flush=True,
    )


def _long_run(
    bot: KilledBot, senders: Sequence[Member], ask: Questions, count: int, folder: Path
) -> None:
    """The kills fall in the first half, so that the second shows one process's memory."""
    rounds, before = count // _ROUND, _recorded(folder)
    killed_in = {rounds * n // (2 * KILLS) for n in range(KILLS)}
    sent: list[Sent] = []
    megabytes = []
    try:
        for number in range(rounds):
            kill = threading.Timer(random.Random(number).uniform(0.3, 2.5), bot.kill_and_restart)
            if number in killed_in:
                kill.start()
            sent += _send(senders, ask.mixed, _ROUND)
            if number in killed_in:
                kill.join()
            process = psutil.Process(bot.bot.process.pid)
            family = (process, *process.children(recursive=True))
            megabytes.append(sum(member.memory_info().rss for member in family) / 2**20)
    finally:
        bot.bot.close()
    recorded = _recorded(folder) - before
    p99 = statistics.quantiles(bot.ack_seconds, n=100)[98]
    last_life = megabytes[rounds // 2 :]
    thirds = [last_life[(len(last_life) - 1) * n // 3] for n in range(4)]
    print(
        f"{len(sent):,} questions across {bot.kills} kills: {_answered(sent):,} answered once, "
        f"{sum(len(each.answers()) > 1 for each in sent)} twice; {bot.retried} events sent again; "
        f"{recorded['audited']:,} audited, {recorded['in_full']:,} of them no refusal; "
        f"{recorded['decisions']:,} decisions stored for "
        f"{recorded['decided']:,} made; acknowledgement p99 {p99 * 1000:,.0f} ms\n"
        f"Memory through the second half: {', '.join(f'{each:,.0f}' for each in thirds)} MB "
        f"(last over first {thirds[-1] / thirds[0]:.2f}); highest {max(megabytes):,.0f} MB",
        flush=True,
    )


def _cold_start(environment: dict[str, str], folder: Path) -> None:
    def seconds(*command: str) -> float:
        runs = []
        for _ in range(5):
            started = time.perf_counter()
            subprocess.run(command, env=environment, cwd=folder, check=True, capture_output=True)
            runs.append(time.perf_counter() - started)
        return statistics.median(runs)

    baseline = seconds(sys.executable, "-c", "import pandas")
    for question in ("loan count by product", "PAR30 by branch"):
        cold = seconds(*MUNSHI, "ask", question)
        print(
            f"Cold `munshi ask {question}`: {cold:.2f} s "
            f"({cold / baseline:.1f} times starting Python and importing pandas, {baseline:.2f} s)"
        )
