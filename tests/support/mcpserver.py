"""An MCP server for what the reference servers do not do. It appends what it reads to its argument.

A file answers/METHOD is sent as the answer to that method, with the request's id in place of ID.
"""

import json
import os
import sys

PAGES = {None: (["read_note", "drop_all"], ""), "": (["drop_table"], "last"), "last": (["pay"], None)}
BIG = b'{"jsonrpc":"2.0", "id":%s,"result":{"content":[{"type":"text","text":"%s"}]}}\n'


def send(**message):
    os.write(1, json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")


def text(words):
    return {"content": [{"type": "text", "text": words}]}


def call(key, params):
    name = params["name"]
    if name == "big":
        line = BIG % (json.dumps(key).encode(), "aé€".encode() * 2**20)
        at, size = 0, 1
        while at < len(line):
            at += os.write(1, line[at:at + size])
            size = size * 7 % 9973
    elif name == "die":
        print("last words", file=sys.stderr, flush=True)
        os._exit(3)
    elif name == "roots":
        send(id=key, method="roots/list")
    elif name == "confirm" and "inputResponses" not in params:
        send(id=key, result={"resultType": "input_required", "requestState": "s"})
    elif name == "job":
        send(id=key, result={"task": {"taskId": "t1", "status": "working"}})
    elif name == "unknown":
        send(id=key, error={"code": -32602, "message": "no such tool"})
    elif name != "hang":
        send(id=key, result=text(name) | {"isError": name == "fail"})


with open(sys.argv[1], "ab", buffering=0) as log:
    for line in sys.stdin.buffer:
        log.write(line)
        try:
            message = json.loads(line)
            key, method, params = message["id"], message["method"], message.get("params", {})
        except (ValueError, KeyError, TypeError):
            continue
        if os.path.isfile(f"answers/{method}"):
            with open(f"answers/{method}", "rb") as answer:
                os.write(1, answer.read().replace(b"ID", json.dumps(key).encode()))
        elif method == "tools/list":
            names, cursor = PAGES[params.get("cursor")]
            more = {} if cursor is None else {"nextCursor": cursor}
            send(id=key, result={"tools": [{"name": name} for name in names], "ttlMs": 5} | more)
        elif method == "tools/call":
            call(key, params)
        else:
            send(id=key, result=text(method))
