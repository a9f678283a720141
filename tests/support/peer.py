"""The other end of the service's connections: a treasury agent, an AgentField's policy routes,
and an OpenTelemetry collector.

It prints its port, and appends each request to the file that its argument names.
"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

AGENTFIELD_FIELDS = ("name", "description", "caller_tags", "target_tags", "allow_functions", "deny_functions",
                     "constraints", "action", "priority")
policies = {}
refused = set()


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body, *headers):
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def serve(self):
        text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(text) if text else None
        with open(sys.argv[1], "a") as log:
            request = {"method": self.command, "path": self.path, "headers": dict(self.headers), "body": body}
            log.write(json.dumps(request) + "\n")
        if self.path.endswith("/v1/logs"):
            return self.collector(self.path.split("/")[1])
        (self.agentfield if self.path.startswith("/api/") else self.treasury)(self.path.split("/")[-1], body)

    do_GET = do_POST = do_PUT = do_DELETE = serve

    def treasury(self, function, body):
        if function == "slow":
            time.sleep(30)
        elif function == "garbage":
            self.wfile.write(b"not http\r\n\r\n")
        elif function == "large":
            self.answer(200, "x" * 8_000_000)
        elif function == "moved":
            self.answer(307, {}, ("Location", "/reasoners/pay"))
        elif function.startswith("status_"):
            self.answer(int(function[7:]), {"detail": function})
        else:
            self.answer(200, {"did": function, "with": body})

    def collector(self, manner):
        """Under /once_503 it answers 503 the first time."""
        if manner.startswith("once_") and manner not in refused:
            refused.add(manner)
            return self.answer(int(manner[5:]), {"message": "not now"})
        self.answer(200, {})

    def agentfield(self, last, body):
        if last == "health":
            return self.answer(200, {"status": "healthy"})
        if self.headers.get("X-Admin-Token") != "sesame":
            return self.answer(403, {"error": "forbidden", "message": "admin token required"})
        if self.command == "GET":
            listed = sorted(policies.values(), key=lambda policy: (-policy["priority"], -policy["id"]))
            return self.answer(200, {"policies": listed or None, "total": len(listed)})
        key = max(policies, default=0) + 1 if self.command == "POST" else int(last)
        if self.command == "DELETE":
            return self.answer(200, {"success": bool(policies.pop(key))})
        policies[key] = {"id": key, "enabled": True} | {field: body.get(field) for field in AGENTFIELD_FIELDS}
        self.answer(201 if self.command == "POST" else 200, policies[key])

    def log_message(self, *arguments):
        pass


ThreadingHTTPServer.request_queue_size = 64
server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
