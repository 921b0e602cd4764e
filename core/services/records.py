"""What is kept about the people who use Munshi, with its retention and erasure."""

from datetime import datetime

from core.law.review.storage import SharedDocuments
from core.loans.model.offer import sweep_offers
from core.recovery.matters.store import Matters
from core.schedules.store import Schedules
from core.services.backends import Backends
from core.storage.antecedents import Antecedents
from core.storage.audit import Audit
from core.storage.conversations import Conversations
from core.storage.feedback import Feedback
from core.storage.inbox import Inbox
from core.storage.readings import ConfirmedReadings
from core.storage.scratch import ScratchFolders
from core.storage.synonyms import ConfirmedSynonyms


class UserRecords:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._db = db = backends.home.db
        self.inbox = Inbox(db)
        self.audit = Audit(db)
        self.feedback = Feedback(db)
        self.antecedents = Antecedents(db)
        self.synonyms = ConfirmedSynonyms(db)
        self.readings = ConfirmedReadings(db)
        self.incoming = ScratchFolders(backends.home.path / "incoming")
        """Where files from Slack are kept while they are read."""

    def purge(self, before: datetime) -> dict[str, int]:
        """Delete the records older than `before`, except decisions, and count them by kind."""
        self.incoming.sweep()
        sweep_offers(self._backends.home)
        return {
            "requests": self.inbox.purge(before),
            "audit entries": self.audit.purge(before),
            "threads and buttons": Conversations(self._db).purge(before),
            "documents": SharedDocuments(self._db).purge(before),
            "finished matters": Matters(self._db).purge(before),
        }

    def purge_decisions(self, before: datetime) -> int:
        return self._backends.credit.purge(before)

    def erase_user(self, user: str) -> dict[str, int]:
        """Delete all that is kept about one person, and count it by kind. Safe to repeat."""
        self.incoming.sweep()
        sweep_offers(self._backends.home, user=user)
        counts = {
            "requests": self.inbox.erase_user(user),
            "votes": self.feedback.erase_user(user),
            "synonyms": self.synonyms.erase_user(user),
            "confirmed readings": self.readings.erase_user(user),
            "audit entries": self.audit.erase_user(user),
            "threads and buttons": Conversations(self._db).erase_user(user),
            "decisions": self._backends.credit.erase_user(user),
            "schedules": Schedules(self._db).erase_user(user),
            "matters": Matters(self._db).erase_user(user),
            "uploads": self._backends.cases.erase_user(user),
            "documents": SharedDocuments(self._db).erase_user(user),
        }
        self._db.clear_log()
        return counts


def list_counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{kind}: {count:,}" for kind, count in counts.items())
