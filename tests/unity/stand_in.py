"""Stands in for Unity Catalog 0.6.0. Like it, it believes the client and reads no storage."""

import contextlib
import http.server
import json
import re
import threading
import urllib.parse
import uuid
from dataclasses import dataclass, field

API = "/api/2.1/unity-catalog"
SCHEMA = "/delta/v1/catalogs/([^/]+)/schemas/([^/]+)"
ERRORS = {
    400: ("BadRequestException", "INVALID_ARGUMENT"),
    401: ("NotAuthorizedException", "UNAUTHENTICATED"),
    403: ("PermissionDeniedException", "PERMISSION_DENIED"),
    404: ("NoSuchTableException", "TABLE_NOT_FOUND"),
    409: ("CommitVersionConflictException", "ALREADY_EXISTS"),
}
UNSET_IN_A_COLUMN = dict.fromkeys(
    ("comment", "partition_index", "type_interval_type", "type_precision", "type_scale")
)


class Refused(Exception):
    pass


def require(condition, status, message):
    if not condition:
        raise Refused(status, message)


def respell(commit, old, new):
    return {key.replace(old, new): value for key, value in commit.items()}


@dataclass
class Table:
    id: str
    location: str
    kind: str = "MANAGED"
    properties: dict = field(default_factory=dict)
    columns: list = field(default_factory=list)
    latest: int = 0
    commits: list = field(default_factory=list)
    format: str = "DELTA"

    def update(self, commit, published, knows_replays):
        if commit and knows_replays and commit in self.commits:
            return
        if commit:
            # Its first commit may have any number.
            taken = commit["version"] <= self.latest
            require(not taken, 409, "Commit version already accepted")
            require(commit["version"] == self.latest + 1 or not self.latest, 400, "Not the next")
            self.latest = commit["version"]
            self.commits.insert(0, commit)
        self.commits = [each for each in self.commits if each["version"] > (published or 0)]


class Catalog:
    """With `rights`, a token maps to "read" or "write", and any other is turned away."""

    def __init__(self, root):
        self.root, self.url, self.rights = root, "", None
        self.tables, self.staging, self.requests = {}, {}, []
        self.lock = threading.Lock()
        self.on_request = lambda: None
        self.connections = 0
        # The real one answers a commit that it still holds with success, not with a conflict.
        self.knows_replays = False
        # Given a staging table's id, what the Delta API requires and suggests of it.
        self.terms = lambda table_id: {}
        # Given a request's method and body, it has the catalog act on it and then hang up.
        self.loses_reply = lambda method, text: False
        # While it says so, the catalog hangs up on each request unread, as during a restart.
        self.is_down = lambda: False

    def answer(self, method, target, headers, text):
        self.requests.append((method, target, headers, text))
        self.on_request()
        path, _, query = target.removeprefix(API).partition("?")
        try:
            if self.rights is not None:
                right = self.rights.get(headers.get("Authorization", "").removeprefix("Bearer "))
                require(right, 401, "No valid token")
                require(method == "GET" or right == "write", 403, "Access denied")
            body = json.loads(text) if text else dict(urllib.parse.parse_qsl(query))
            for route, handler in ROUTES.items():
                if match := re.fullmatch(route, f"{method} {path}"):
                    with self.lock:
                        return 200, handler(self, body, *match.groups())
            raise Refused(404, "No such route")
        except Refused as refusal:
            status, message = refusal.args
            kind, code = ERRORS[status]
            if path.startswith("/delta/v1"):
                return status, {"error": {"message": message, "type": kind, "code": status}}
            return status, {"error_code": code, "message": message}

    def find(self, *name):
        require(name in self.tables, 404, f"Table not found: {'.'.join(name)}")
        return self.tables[name]

    def by_id(self, body):
        found = [each for each in self.tables.values() if each.id == body["table_id"]]
        require(found, 404, "Table not found")
        return found[0]

    def stage(self, body, *_):
        table_id = str(uuid.uuid4())
        self.staging[table_id] = location = f"{self.root}/{table_id}"
        staged = {"table-id": table_id, "table-type": "MANAGED", "location": location}
        return staged | self.terms(table_id)

    def old_stage(self, body):
        staged = self.stage(body)
        return body | {"id": staged["table-id"], "staging_location": staged["location"]}

    def credentials(self, _, table_id):
        require(table_id in self.staging, 404, "Staging table not found")
        return {"storage-credentials": [{"prefix": self.staging[table_id], "config": {}}]}

    def add(self, name, location, kind, properties, columns):
        require(name not in self.tables, 409, "Table already exists")
        table_id = str(uuid.uuid4())
        if kind == "MANAGED":
            table_id = location.rpartition("/")[2]
            require(table_id in self.staging, 404, "Staging table not found")
            location = self.staging.pop(table_id)
        self.tables[name] = Table(table_id, location, kind, dict(properties or {}), columns)

    def create(self, body, *schema):
        require(body["name"], 400, "Table name is required")
        name, columns = (*schema, body["name"]), body["columns"]["fields"]
        features = body.get("protocol", {}).get("writer-features") or []
        properties = {f"delta.feature.{each}": "supported" for each in features}
        properties |= body.get("properties") or {}
        self.add(name, body["location"], body["table-type"], properties, columns)
        return self.load(None, *name)

    def old_create(self, body):
        require(body["name"], 400, "Name cannot be empty")
        name = body["catalog_name"], body["schema_name"], body["name"]
        location, kind = body["storage_location"], body["table_type"]
        self.add(name, location, kind, body.get("properties"), body.get("columns", []))
        self.tables[name].format = body.get("data_source_format", "DELTA")
        return self.old_load(None, *name)

    def load(self, _, *name):
        table = self.find(*name)
        metadata = {
            "table-type": table.kind,
            "table-uuid": table.id,
            "location": table.location,
            "columns": {"type": "struct", "fields": table.columns},
            "partition-columns": [],
            "properties": table.properties,
        }
        if any("type_json" in each for each in table.columns):
            metadata["columns"]["fields"] = [json.loads(c["type_json"]) for c in table.columns]
        return {
            "metadata": metadata,
            "commits": table.commits,
            "latest-table-version": table.latest,
        }

    def old_load(self, _, *name):
        table = self.find(*name)
        names = dict(zip(("catalog_name", "schema_name", "name"), name, strict=True))
        place = {"table_type": table.kind, "storage_location": table.location}
        columns = [UNSET_IN_A_COLUMN | each for each in table.columns if "type_json" in each]
        content = {"columns": columns, "properties": table.properties}
        return names | place | content | {"table_id": table.id, "data_source_format": table.format}

    def update(self, body, *name):
        table = self.find(*name)
        require(body["updates"], 400, "At least one update is required")
        updates = {each["action"]: each for each in body["updates"]}
        table.update(
            updates.get("add-commit", {}).get("commit"),
            updates.get("set-latest-backfilled-version", {}).get("latest-published-version"),
            self.knows_replays,
        )
        table.properties |= updates.get("set-properties", {}).get("updates", {})
        if "set-columns" in updates:
            table.columns = updates["set-columns"]["columns"]["fields"]
        return self.load(None, *name)

    def old_commit(self, body):
        table = self.by_id(body)
        require({"commit_info", "latest_backfilled_version"} & set(body), 400, "Nothing to do")
        commit = respell(body.get("commit_info", {}), "_", "-")
        table.update(commit, body.get("latest_backfilled_version"), self.knows_replays)
        metadata = body.get("metadata") or {}
        if metadata.get("properties"):
            table.properties = metadata["properties"]["properties"]
        return "200 OK"

    def old_commits(self, body):
        table = self.by_id(body)
        wanted = range(body.get("start_version", 0), body.get("end_version", table.latest) + 1)
        commits = [respell(c, "-", "_") for c in table.commits if c["version"] in wanted]
        return {"commits": commits, "latest_table_version": table.latest}

    def rename(self, body, *name):
        self.find(*name)
        require(body["new-name"], 400, "New table name is required")
        self.tables[*name[:2], body["new-name"]] = self.tables.pop(name)
        return {}

    def drop(self, _, *name):
        self.find(*name)
        del self.tables[name]
        return {}

    def listing(self, query, kind):
        above = tuple(query[key] for key in ("catalog_name", "schema_name") if key in query)
        names = sorted({n[: len(above) + 1] for n in self.tables if n[: len(above)] == above})
        # One item to a page, so that every search needs them.
        at = int(query.get("page_token", 0))
        page = [
            self.old_load(None, *name) if kind == "tables" else {"name": name[-1]}
            for name in names[at : at + 1]
        ]
        return {kind: page, "next_page_token": str(at + 1) if at + 1 < len(names) else None}


ROUTES = {
    "GET /(catalogs|schemas|tables)": Catalog.listing,
    "(?:POST|PATCH) /(?:catalogs|schemas)(?:/.*)?": lambda _, body: body,
    r"GET /schemas/(\w+)\.(\w+)": lambda _, __, c, s: {"name": s, "catalog_name": c},
    f"POST {SCHEMA}/staging-tables": Catalog.stage,
    "GET /delta/v1/staging-tables/([^/]+)/credentials": Catalog.credentials,
    f"POST {SCHEMA}/tables": Catalog.create,
    f"GET {SCHEMA}/tables/([^/]+)": Catalog.load,
    f"POST {SCHEMA}/tables/([^/]+)": Catalog.update,
    f"POST {SCHEMA}/tables/([^/]+)/rename": Catalog.rename,
    f"DELETE {SCHEMA}/tables/([^/]+)": Catalog.drop,
    r"DELETE /tables/(\w+)\.(\w+)\.(\w+)": Catalog.drop,
    "(?:GET|DELETE) /(?:catalogs|schemas)/.*": lambda *_: {},
    "POST /iceberg/v1/.*": lambda _, body: body,
    "POST /staging-tables": Catalog.old_stage,
    "POST /tables": Catalog.old_create,
    r"GET /tables/(\w+)\.(\w+)\.(\w+)": Catalog.old_load,
    "GET /delta/preview/commits": Catalog.old_commits,
    "POST /delta/preview/commits": Catalog.old_commit,
}


@contextlib.contextmanager
def running_catalog(root):
    """Serves on loopback. Managed tables lie below the URI `root`."""
    catalog = Catalog(root)

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def setup(self):
            super().setup()
            catalog.connections += 1

        def serve(self):
            text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if catalog.is_down():
                self.close_connection = True
                return
            status, reply = catalog.answer(self.command, self.path, self.headers, text)
            if catalog.loses_reply(self.command, text):
                self.close_connection = True
                return
            body = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        catalog.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield catalog
        finally:
            server.shutdown()
