"""Slack's rules for blocks, which the loopback Slack applies to everything it is sent."""

from bot.measure.loopback_slack.block_rules import faults, text_of, view_faults, walk

__all__ = ["faults", "text_of", "view_faults", "walk"]
