"""A Pinecone on loopback that enforces the documented limits, and shows writes late."""

import json
import re
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import numpy as np

KEY = "pcsk_loopback"
READS_BEFORE_A_WRITE_SHOWS = 2


class RefusalError(Exception):
    def __init__(self, status, message):
        self.status, self.message = status, message


def require(condition, message, status=400):
    if not condition:
        raise RefusalError(status, message)


class LoopbackPinecone:
    def __init__(self):
        self.indexes = {}
        self.upsert_statuses = []
        """What to answer to the next upserts: an HTTP status, or None to accept."""
        self.refused = []
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _handler(self):
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                url, headers = urlsplit(self.path), {}
                try:
                    require(self.headers.get("Api-Key") == KEY, "bad key", 401)
                    require(len(raw) <= 2_000_000, "request over 2 MB")
                    body = json.loads(raw) if raw else parse_qs(url.query)
                    with service._lock:
                        status, reply = 200, service._route(self.command, url.path, body, headers)
                except RefusalError as error:
                    status = error.status
                    reply = {"error": {"code": "REFUSED", "message": error.message}}
                    service.refused.append(status)
                self.send_response(status)
                for name, value in {"Content-Type": "application/json", **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            do_POST = do_GET

            def log_message(self, *_):
                pass

        return Handler

    def _route(self, method, path, body, headers):
        if (method, path) == ("POST", "/indexes"):
            require(re.fullmatch("[a-z0-9-]{1,45}", body["name"]), "bad name")
            require(body["name"] not in self.indexes, "exists", 409)
            self.indexes[body["name"]] = Index(body, f"{self.url}/data/{body['name']}")
            return self.indexes[body["name"]].describe()
        found = re.fullmatch(r"/(indexes|data)/([^/]+)/?(.*)", path)
        require(found and found[2] in self.indexes, "not found", 404)
        index = self.indexes[found[2]]
        if found[1] == "indexes":
            return index.describe()
        require(index.ready, "not ready", 412)
        operation = found[3].removeprefix("vectors/")
        if operation == "upsert" and self.upsert_statuses:
            status = self.upsert_statuses.pop(0)
            require(status is None, "injected", status)
        reply = getattr(index, operation)(body)
        if operation == "upsert":
            headers["x-pinecone-request-lsn"] = index.committed
        elif operation == "query":
            headers["x-pinecone-max-indexed-lsn"] = index.committed - len(index.pending)
        return reply


class Index:
    def __init__(self, created, host):
        self.created, self.host = created, host
        self.dimension = created["schema"]["fields"]["_values"]["dimension"]
        self.namespaces = defaultdict(dict)
        self.pending, self.committed = [], 0
        self._described = self._reads = 0

    @property
    def ready(self):
        return self._described > 2

    def describe(self):
        self._described += 1
        status = {"ready": self.ready, "state": "Ready" if self.ready else "Initializing"}
        return self.created | {
            "host": self.host,
            "status": status,
            "deletion_protection": "disabled",
        }

    def describe_index_stats(self, _):
        return {"dimension": self.dimension, "metric": "cosine"}

    def upsert(self, body):
        records = body["vectors"]
        require(1 <= len(records) <= 1000, "1 to 1,000 records")
        for record in records:
            require(record["id"].isascii() and len(record["id"]) <= 512, "bad id")
            require(len(record["values"]) == self.dimension, "wrong dimension")
            require(any(record["values"]), "all zeros")
            fields = record.setdefault("metadata", {})
            require(len(json.dumps(fields, ensure_ascii=False).encode()) <= 40_000, "over 40 KB")
            require(all(isinstance(v, str | int | float | list) for v in fields.values()), "null")
            fields |= {name: float(v) for name, v in fields.items() if type(v) is int}
        stored = self.namespaces[body["namespace"]]
        self._write(lambda: stored.update({record["id"]: record for record in records}))
        return {"upsertedCount": len(records)}

    def delete(self, body):
        require(body["namespace"] in self.namespaces, "no such namespace", 404)
        require(len(body.get("ids", [])) <= 1000, "over 1,000 ids")
        stored = self.namespaces[body["namespace"]]

        def apply():
            doomed = body.get("ids") or [i for i, r in stored.items() if matches(r, body["filter"])]
            for id_ in doomed:
                stored.pop(id_, None)

        self._write(apply)
        return {}

    def query(self, body):
        require(1 <= body["topK"] <= 10_000, "top_k")
        require(len(body["vector"]) == self.dimension, "wrong dimension")
        vector = np.array(body["vector"]) / np.linalg.norm(body["vector"])
        scored = [
            {"id": r["id"], "score": float(vector @ r["values"] / np.linalg.norm(r["values"]))}
            | ({"metadata": r["metadata"]} if body.get("includeMetadata") else {})
            for r in self._read(body["namespace"]).values()
            if matches(r, body.get("filter", {}))
        ]
        return {"matches": sorted(scored, key=lambda match: -match["score"])[: body["topK"]]}

    def fetch(self, query):
        require(len(query["ids"]) <= 1000, "over 1,000 ids")
        stored = self._read(query["namespace"][0])
        return {"vectors": {id_: stored[id_] for id_ in query["ids"] if id_ in stored}}

    def list(self, query):
        ids = sorted(self._read(query["namespace"][0]))
        start = int(query.get("paginationToken", ["0"])[0])
        more = {"pagination": {"next": str(start + 100)}} if start + 100 < len(ids) else {}
        return {"vectors": [{"id": id_} for id_ in ids[start : start + 100]]} | more

    def _write(self, change):
        self.pending.append(change)
        self.committed += 1
        self._reads = 0

    def _read(self, namespace):
        self._reads += 1
        while self.pending and self._reads > READS_BEFORE_A_WRITE_SHOWS:
            self.pending.pop(0)()
        return self.namespaces.get(namespace, {})


def matches(record, conditions):
    for field, condition in conditions.items():
        value = record["metadata"].get(field)
        for operator, operand in condition.items():
            require(operator in ("$eq", "$ne", "$in"), f"unknown operator {operator}")
            require(operand != [], "$in needs values")
            found = value in operand if operator == "$in" else value == operand
            if found == (operator == "$ne"):
                return False
    return True
