"""Everything that the release tests import from the project. Only this file follows a move."""

from bot.measure.bot_process import BotProcess
from bot.measure.loopback_slack.member import Member
from bot.measure.loopback_slack.server import LoopbackSlack
from tests.support.cli import munshi

__all__ = ["BotProcess", "LoopbackSlack", "Member", "munshi"]
