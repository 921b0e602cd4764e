import shutil
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from handlers.delivery.client import SlackClient, SlackUnavailable
from handlers.intake.socket_mode import PAUSES, check_handshake
from handlers.settings import SlackSettings
from tests.handlers.asking import BY_GRADE, has_table
from tests.support.loopback_slack import workspace
from tests.support.servers import eventually


class Forbidding(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(403)


@contextmanager
def forbidding_server(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Forbidding) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def assert_both_name(slack, address, fault):
    """The fault is named whether the Web API or the WebSocket meets it."""

    def client(url):
        return SlackClient(SlackSettings(bot_token=workspace.BOT_TOKEN, slack_api_url=url))

    with pytest.raises(SlackUnavailable, match=fault):
        client(f"https://{address}/api/").once("auth.test")
    slack.api.socket_url = f"wss://{address}/link"
    with pytest.raises(SlackUnavailable, match=fault):
        check_handshake(client(f"{slack.url}/api/"), workspace.APP_TOKEN)


def test_a_blocked_socket_is_retried_after_pauses_and_comes_back(
    empty_slack, assistant, monkeypatch
):
    slack = empty_slack
    slack.hire(assistant, "socket")
    connection, pauses, go_on = slack.connection, [], threading.Semaphore(0)
    assert connection.is_up

    def pause(seconds):
        pauses.append(seconds)
        return not go_on.acquire(timeout=60)

    monkeypatch.setattr(connection._closed, "wait", pause)
    slack.socket.blocked = True
    slack.socket.drop()
    go_on.release(len(PAUSES))
    eventually(lambda: len(pauses) > len(PAUSES))
    assert pauses == [*PAUSES, 60] and not connection.is_up
    assert slack.calls["apps.connections.open"] == 1 + len(PAUSES)
    slack.socket.blocked = False
    go_on.release()
    eventually(lambda: connection.is_up)
    slack.socket.wait_for_app()
    assert has_table(slack.member().say(BY_GRADE).reply)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_an_untrusted_certificate_is_named(empty_slack, tmp_path):
    pem = tmp_path / "self-signed.pem"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=proxy"]
    subprocess.run([*make, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with forbidding_server(tls) as address:
        assert_both_name(empty_slack, address, "certificate could not be verified")


def test_a_proxy_that_refuses_is_named(empty_slack, monkeypatch):
    with forbidding_server() as address:
        monkeypatch.setenv("https_proxy", f"http://{address}")
        monkeypatch.setenv("no_proxy", "none.invalid")
        monkeypatch.setattr("slack_sdk.web.base_client.load_http_proxy_from_env", lambda _: None)
        monkeypatch.setattr("urllib.request._opener", None)
        assert_both_name(empty_slack, address, "proxy refused")
