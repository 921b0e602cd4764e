"""The real bot, joined to the loopback Slack by either transport."""

import threading
import time
from contextlib import ExitStack, closing, contextmanager
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from slack_bolt.adapter.wsgi import SlackRequestHandler

from handlers.app import SlackBot
from handlers.intake.socket_mode import SocketConnection
from handlers.settings import SlackSettings
from tests.support.loopback_slack import workspace
from tests.support.loopback_slack.member import Member
from tests.support.loopback_slack.server import LoopbackSlack


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 128


class _Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


class Office(LoopbackSlack):
    """A loopback Slack in which whatever a member does returns once the bots are idle."""

    def __init__(self):
        super().__init__()
        self.bots = []
        self.observed = []
        self.settle = self.idle
        self._exits = ExitStack()

    @property
    def bot(self):
        return self.bots[-1]

    def member(self, **profile):
        return Member(self, **profile)

    def hire(self, assistant, transport="http", **settings):
        """Start a bot. Over HTTP, the latest one gets the requests."""
        bot = SlackBot(
            assistant,
            SlackSettings(
                bot_token=workspace.BOT_TOKEN,
                signing_secret=workspace.SIGNING_SECRET,
                slack_api_url=f"{self.url}/api/",
                **settings,
            ),
            observe=lambda *seen: self.observed.append(seen),
        )
        self.bots.append(bot)
        bot.start()
        self._exits.callback(bot.stop, timeout=0)
        if transport == "socket":
            self.connection = SocketConnection(bot.app, bot.services.web, workspace.APP_TOKEN)
            # Closing waits out the client's own timers, which no test needs to sit through.
            self._exits.callback(threading.Thread(target=self.connection.close, daemon=True).start)
            self.connection.open()
            self.socket.wait_for_app()
        else:
            server = make_server("127.0.0.1", 0, SlackRequestHandler(bot.app), _Server, _Quiet)
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            self._exits.callback(server.server_close)
            self._exits.callback(server.shutdown)
            self.events_url = f"http://127.0.0.1:{server.server_port}/slack/events"
            self.use_http(self.events_url)
        return bot

    def idle(self, timeout=300):
        deadline = time.monotonic() + timeout
        while any(bot.pending() for bot in self.bots):
            assert time.monotonic() < deadline, "the bot did not finish"
            time.sleep(0.005)

    @contextmanager
    def at_once(self):
        """Inside, members do not wait for the bot."""
        self.settle = lambda: None
        try:
            yield
        finally:
            self.settle = self.idle
        self.idle()

    def close(self):
        self._exits.close()
        super().close()


@contextmanager
def office(assistant=None, transport="http", **settings):
    with closing(Office()) as slack:
        if assistant:
            slack.hire(assistant, transport, **settings)
        yield slack
        assert not slack.api.bad_blocks
