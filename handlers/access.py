"""Access control: who may use each area, and where its answers may be shown."""

from core.errors import MunshiError
from core.query import Query
from handlers.delivery.directory import Directory, Person
from handlers.request import Request
from handlers.settings import Permission, SlackSettings

NAMES: dict[Permission, str] = {
    "loans": "loan data",
    "accounts": "single loan accounts",
    "credit": "credit decisions",
    "law": "statutes and cases",
    "admin": "administration",
}
_CONFIDENTIAL: tuple[Permission, ...] = ("loans", "accounts", "credit", "admin")


class Refused(MunshiError):
    """The request is not allowed. The message tells the person why."""

    def __init__(self, message: str, *, outcome: str = "refused") -> None:
        super().__init__(message)
        self.outcome = outcome


def is_personal(query: Query) -> bool:
    """Whether its answer shows single loans, and so is for the asker's eyes only."""
    return "accounts" in query.areas


class AccessControl:
    def __init__(self, settings: SlackSettings, directory: Directory) -> None:
        self._settings = settings
        self._directory = directory

    def admit(self, request: Request) -> Person:
        """Whether this person may use Munshi at all."""
        me = self._directory.me
        if request.external is not None:
            self._directory.note_external(request.conversation, external=request.external)
        # In an Enterprise Grid another workspace may be a sister, which only a lookup can tell.
        foreign = not me.enterprise and me.team and request.team not in (None, me.team)
        person = Person(request.user, outsider=True) if foreign else None
        person = person or self._directory.person(request.user)
        if person is None:
            raise Refused("I could not check your account with Slack. Please try again shortly.")
        if person.deactivated:
            raise Refused("This account has been deactivated.")
        if person.outsider and not self._settings.allow_external:
            raise Refused("Sorry, I am not available to people from other organisations.")
        if person.guest and not self._settings.allow_guests:
            raise Refused("Sorry, I am not available to guest accounts.")
        return person

    def require(self, person: Person, request: Request, permission: Permission) -> None:
        """Whether they may use this area, with the result going where the request sends it."""
        name, listed = NAMES[permission], self._settings.listed(permission)
        if not self._is_listed(person, request, permission):
            raise Refused(
                f"Sorry, you do not have access to {name} here. "
                "Whoever runs Munshi for your team can grant it."
            )
        if request.delivery == "direct" or request.in_direct_message:
            if person.outsider and permission in _CONFIDENTIAL:
                raise Refused(f"Sorry, I do not share {name} with other organisations.")
            return
        seen_by_others = request.seen_by_others
        if seen_by_others and permission == "accounts":
            raise Refused(f"Sorry, I show {name} only to the person who asks.")
        channels = {each for each in listed if each.startswith(("C", "G"))}
        if seen_by_others and channels and request.conversation not in channels:
            raise Refused(
                f"Sorry, this channel does not have access to {name}. Ask me in a direct message."
            )
        if permission in _CONFIDENTIAL:
            external = person.outsider or self._directory.is_external(request.conversation)
            if external or request.external:
                raise Refused(
                    f"Sorry, I do not post {name} in channels shared with other organisations. "
                    "Ask me in a direct message."
                )
            if external is None and seen_by_others:
                raise Refused(
                    "I could not check whether other organisations are in this conversation, so "
                    f"I will not post {name} here. Invite me to it, or ask in a direct message."
                )

    def _is_listed(self, person: Person, request: Request, permission: Permission) -> bool:
        listed = self._settings.listed(permission)
        if not listed:
            return permission != "admin" or (person.admin and not person.outsider)
        if person.id in listed or request.conversation in listed:
            return True
        groups = (each for each in sorted(listed) if each.startswith("S"))
        return any(person.id in (self._directory.members(group) or ()) for group in groups)
