"""Slack's rules for blocks, which the loopback Slack applies to everything it is sent."""

from tests.support.loopback_slack.block_rules import faults, text_of, view_faults, walk

__all__ = ["faults", "text_of", "view_faults", "walk"]
