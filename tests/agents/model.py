"""A model that asks for a fixed list of calls, one a turn, and keeps all that it is told."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .dialects import Call, Dialect


class Model(ThreadingHTTPServer):
    def __init__(self, dialect: Dialect, script: list[Call]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.dialect = dialect
        self.script = script
        self.requests: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def next_call(self, request: str) -> Call | None:
        """Goes by the request alone, so that neither a retry nor a request for a title uses up a call."""
        answered = request.count(self.dialect.result_marker)
        offers_tools = self.script[0].tool in request and '"tools"' in request
        return self.script[answered] if offers_tools and answered < len(self.script) else None

    def heard(self, text: str) -> bool:
        return any(text in request for request in self.requests)

    def finished(self) -> bool:
        return any(request.count(self.dialect.result_marker) == len(self.script) for request in self.requests)


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append(request)
        if not self.path.partition("?")[0].endswith(self.server.dialect.endpoint):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in self.server.dialect.turn(self.server.next_call(request)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: object) -> None:
        """Silent, so that the output is one line a check."""
