"""A lender's database for the tests: tables in PostgreSQL, and a Trino that reads them."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
import pandas as pd
import psycopg
import pytest
import sqlalchemy as sa
from psycopg import sql
from pytest import approx

from tests.support.bot_process import free_port
from tests.support.servers import eventually

PASSWORD = "s3cret-pa55"
_TYPES = {"M": "date", "f": "double precision", "i": "bigint", "b": "boolean"}


class LenderDatabase:
    """It sorts text as people do, and its `analyst` needs a password and may write."""

    def __init__(self, server):
        self.server = server
        with psycopg.connect(server.url, autocommit=True) as admin:
            admin.execute(
                "CREATE DATABASE lms TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-IN'"
            )
            admin.execute(f"CREATE ROLE analyst LOGIN PASSWORD '{PASSWORD}'")
            rules = Path(admin.execute("SHOW hba_file").fetchone()[0])
            rules.write_text("host all analyst 127.0.0.1/32 scram-sha-256\n" + rules.read_text())
            admin.execute("SELECT pg_reload_conf()")
            self._log = rules.parent.parent / "log"
        self._admin = server.url.rpartition("/")[0] + "/lms"
        self.url = self._admin.replace("munshi@", f"analyst:{PASSWORD}@")
        self.execute("ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO analyst")
        self.execute("ALTER ROLE analyst SET log_statement = 'all'")

    def connect(self):
        return psycopg.connect(self._admin, autocommit=True)

    def execute(self, statement):
        with self.connect() as connection:
            connection.execute(statement)

    def create(self, table, frame, **types):
        kinds = {name: types.get(name) or _TYPES.get(frame[name].dtype.kind) for name in frame}
        columns = (sql.Identifier(n) + sql.SQL(f" {kind or 'text'}") for n, kind in kinds.items())
        made = sql.SQL("DROP TABLE IF EXISTS {0} CASCADE; CREATE TABLE {0} ({1})")
        self.execute(made.format(sql.Identifier(table), sql.SQL(", ").join(columns)))
        self.insert(table, frame)

    def insert(self, table, frame):
        copying = sql.SQL("COPY {} FROM STDIN (FORMAT csv)").format(sql.Identifier(table))
        with self.connect() as connection:
            with connection.cursor().copy(copying) as copy:
                copy.write(frame.to_csv(index=False, header=False))
            connection.execute("ANALYZE")

    @contextmanager
    def statements(self):
        """Yields a function that gives what the server has logged of the analyst's since."""
        start = self._log.stat().st_size
        yield lambda: self._log.read_bytes()[start:].decode()


@contextmanager
def trino_over(database):
    """One Trino node, which reads plain rows from PostgreSQL and does all the rest itself."""
    if not (launcher := shutil.which("trino-server")):
        pytest.skip("needs trino-server on the PATH, as from conda-forge")
    prefix, port, url = Path(launcher).parents[1], free_port(), sa.make_url(database.url)
    server = prefix / "opt/trino-server"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "plugin").mkdir()
        (folder / "plugin/postgresql").symlink_to(server / "plugin/postgresql")
        (folder / "etc/catalog").mkdir(parents=True)
        files = {
            "node.properties": "node.environment=test\nnode.id=test\nnode.bind-ip=127.0.0.1\n"
            f"node.internal-address=127.0.0.1\nplugin.dir={folder}/plugin",
            "jvm.config": "-Xmx3G\n-XX:TieredStopAtLevel=1\n-XX:+UseSerialGC\n"
            "-XX:ReservedCodeCacheSize=256M\n-Djdk.attach.allowAttachSelf=true",
            "config.properties": f"coordinator=true\nhttp-server.http.port={port}\n"
            f"discovery.uri=http://127.0.0.1:{port}\ntask.concurrency=2",
            "catalog/lms.properties": "connector.name=postgresql\n"
            f"connection-url=jdbc:postgresql://127.0.0.1:{url.port}/lms\n"
            f"connection-user=analyst\nconnection-password={PASSWORD}\n"
            "aggregation-pushdown.enabled=false\ntopn-pushdown.enabled=false",
        }
        for file, text in files.items():
            (folder / "etc" / file).write_text(text + "\n")
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                [
                    server / "bin/launcher",
                    "run",
                    "--etc-dir",
                    folder / "etc",
                    "--data-dir",
                    folder / "data",
                ],
                stdout=log,
                stderr=log,
                env=os.environ | {"PATH": f"{prefix}/bin:{os.environ['PATH']}"},
            )

        def ready():
            assert process.poll() is None, (folder / "log").read_text()[-3_000:]
            try:
                return not httpx.get(f"http://127.0.0.1:{port}/v1/info").json()["starting"]
            except (httpx.HTTPError, ValueError):
                return False

        try:
            eventually(ready, seconds=600)
            yield f"trino://munshi@127.0.0.1:{port}/lms/public"
        finally:
            process.kill()
            process.wait()


def typed_like_a_database(frame):
    """Whole numbers that have blanks, as a bigint column holds them."""
    whole = [n for n in frame.select_dtypes("float") if (frame[n].dropna() % 1 == 0).all()]
    return frame.astype(dict.fromkeys(whole, pd.Int64Dtype()))


def close_to(value):
    """For `==` between two answers' data, with floats that differ by the order of their sums."""
    if isinstance(value, dict):
        return {key: close_to(it) for key, it in value.items()}
    if isinstance(value, list | tuple):
        return [close_to(it) for it in value]
    return approx(value, rel=1e-9, abs=1e-9) if isinstance(value, float) else value
