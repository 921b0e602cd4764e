"""A strict stand-in for an OpenAI-compatible server, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jsonschema

KEY, MODEL = "sk-test-key", "small-model"
_FIELDS = {"model", "messages", "temperature", "max_tokens", "response_format"}
_BLANK = {"about": "book", "figures": [], "by": [], "where": [], "period": "", "order": ""}
_BLANK |= {"top": 0, "law_question": ""}


def _require_strict(schema):
    """OpenAI's strict mode: every object is closed, and requires all that it has."""
    if schema["type"] == "object":
        assert schema["additionalProperties"] is False
        assert schema["required"] == list(schema["properties"])
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        _require_strict(inner)


class ChatServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.faults = [], []
        self.released = threading.Event()
        self.fills(about="other")

    def fills(self, **form):
        """As constrained decoding would, it can only give what the request's schema allows."""
        where = [
            dict(zip(("column", "test", "value"), it, strict=True)) for it in form.pop("where", ())
        ]

        def reply(schema):
            jsonschema.validate(filled := _BLANK | form | {"where": where}, schema)
            return 200, _completion(json.dumps(filled))

        self.reply = reply

    def says(self, content):
        self.reply = lambda _: (200, _completion(content))

    def fails(self, status, body=b"{}"):
        self.reply = lambda _: (status, body)

    def hangs(self):
        self.reply = lambda _: (self.released.wait(60), (500, b""))[1]

    def take(self, path, headers, request):
        self.requests.append(request)
        if headers["Authorization"] != f"Bearer {KEY}":
            return 401, b'{"error": {"code": "invalid_api_key"}}'
        if path != "/v1/chat/completions" or request["model"] != MODEL:
            return 404, b'{"error": {"code": "model_not_found"}}'
        assert headers["Content-Type"] == "application/json"
        assert request.keys() <= _FIELDS
        roles = [message["role"] for message in request["messages"]]
        assert roles == ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]
        assert request["response_format"]["type"] == "json_schema"
        schema = request["response_format"]["json_schema"]["schema"]
        jsonschema.Draft202012Validator.check_schema(schema)
        _require_strict(schema)
        for example in request["messages"][2::2]:
            jsonschema.validate(json.loads(example["content"]), schema)
        return self.reply(schema)


def _completion(content):
    choice = {"index": 0, "message": {"role": "assistant", "content": content}}
    return json.dumps({"choices": [choice | {"finish_reason": "stop"}]}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            status, body = self.server.take(self.path, self.headers, request)
        except (AssertionError, jsonschema.ValidationError, jsonschema.SchemaError) as fault:
            self.server.faults.append(fault)
            status, body = 400, b"{}"
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def chat_server(monkeypatch):
    """With the settings that name it."""
    with ChatServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for name, value in {"URL": server.url, "MODEL": MODEL, "KEY": KEY}.items():
            monkeypatch.setenv(f"MUNSHI_READER_{name}", value)
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()
    assert not server.faults
