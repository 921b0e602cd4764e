"""`bench load`: a real bot under a burst, a legal flood and a long run, on loopback."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Annotated

import psutil
import typer

from core.storage.home import Home
from tests.support.bot_process import MUNSHI, BotProcess
from tests.support.loopback_slack.member import Member, Sent
from tests.support.loopback_slack.server import LoopbackSlack

SENDERS = 50
BURST = 300
_ROUND = 250
_STATES = ("Texas", "California", "New York", "Florida", "Ohio", "Georgia")
_GROUPS = ("grade", "term", "purpose", "year", "home ownership", "income band")
_TOPICS = (
    "cheque dishonour",
    "liability of a guarantor",
    "criminal breach of trust",
    "auction of secured assets",
    "acknowledgment of debt",
    "forgery of documents",
    "anticipatory bail",
)


class Questions:
    """Seeded and varied, so that no cache can answer for the work."""

    def __init__(self) -> None:
        self._random = random.Random(0)

    def loan(self) -> str:
        pick, amount = self._random.choice, self._random.randrange(2000, 20_000)
        slices = ("", f" in {pick(_STATES)}", f" for loans over {amount}")
        return f"default rate by {pick(_GROUPS)}{pick(slices)}"

    def credit(self) -> str:
        amount, income = self._random.randrange(2000, 30_000), self._random.randrange(30, 150)
        return f"score a loan of {amount}, grade {self._random.choice('ABCDE')}, income {income}k"

    def legal(self) -> str:
        topic, other = self._random.sample(_TOPICS, 2)
        facts = f"The bank alleges {topic} over Rs. {self._random.randrange(10**6)}, and {other}."
        kinds = (
            f"what does the law say about {topic}",
            f"what is the penalty for {topic}",
            f"judgments on {topic}",
            f"cases similar to: {facts}",
            f"likely outcome of: {facts}",
        )
        return self._random.choice(kinds)

    def mixed(self) -> str:
        return self._random.choices((self.loan, self.credit, self.legal), (5, 2, 3))[0]()


def bench(
    questions: Annotated[int, typer.Option(min=1000, help="The length of the long run.")] = 10_000,
) -> None:
    """Acknowledgements, isolation, memory and a cold start, in a throwaway home."""
    with tempfile.TemporaryDirectory() as scratch, closing(LoopbackSlack()) as slack:
        folder = Path(scratch)
        environment = _environment(folder)
        if subprocess.call([*MUNSHI, "pull"], env=environment, cwd=folder, stdout=sys.stderr):
            print("The public packs could not be had: these figures are for the built-in sample.")
        senders, ask = [Member(slack) for _ in range(SENDERS)], Questions()
        for http in (False, True):
            with closing(BotProcess(slack, environment, folder / "log", http=http)) as bot:
                bot.wait_for_log("prepared")
                _send(senders[:1], ask.mixed, 40)  # loads every part
                _burst("HTTP" if http else "Socket Mode", senders, ask)
                if http:
                    _flood(senders, ask)
                    _long_run(bot, senders, ask, questions)
        _cold_start(environment, folder)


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


def _long_run(bot: BotProcess, senders: Sequence[Member], ask: Questions, count: int) -> None:
    process, megabytes, answered = psutil.Process(bot.process.pid), [], 0
    for _ in range(count // _ROUND):
        answered += _answered(_send(senders, ask.mixed, _ROUND))
        family = (process, *process.children(recursive=True))
        megabytes.append(sum(member.memory_info().rss for member in family) / 2**20)
    quarters = [megabytes[len(megabytes) * n // 4 - 1] for n in (1, 2, 3, 4)]
    print(
        f"Memory at each quarter of {count:,} questions ({answered:,} answered): "
        f"{', '.join(f'{each:,.0f}' for each in quarters)} MB "
        f"(last over first {quarters[-1] / quarters[0]:.2f}); highest {max(megabytes):,.0f} MB",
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
    for question in ("default rate by grade", "default rate by grade in Texas over 10k"):
        cold = seconds(*MUNSHI, "ask", question)
        print(
            f"Cold `munshi ask {question}`: {cold:.2f} s "
            f"({cold / baseline:.1f} times starting Python and importing pandas, {baseline:.2f} s)"
        )
