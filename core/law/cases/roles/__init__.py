"""The rhetorical role of each sentence of a judgment."""

from core.law.cases.roles.labeller import RoleLabeller

__all__ = ["RoleLabeller"]
