"""Everything that the release tests import from the project. Only this file follows a move."""

from tests.support.bot_process import BotProcess
from tests.support.cli import munshi
from tests.support.loopback_slack.member import Member
from tests.support.loopback_slack.server import LoopbackSlack

__all__ = ["BotProcess", "LoopbackSlack", "Member", "munshi"]
