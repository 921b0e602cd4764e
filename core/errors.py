"""The errors whose messages are written for users. Anything else is a bug."""


class MunshiError(Exception):
    """Munshi cannot do what was asked, and the message says why."""


class InputError(MunshiError):
    """A file, question or setting is at fault. The message names it."""


class UnavailableError(MunshiError):
    """Something Munshi depends on is away: a store, the database, a model or a data pack."""
