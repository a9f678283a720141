"""One turn of a model, as the stream of events that each maker's API sends: a call, or else a last word."""

import json
import uuid
from collections.abc import Callable
from typing import NamedTuple

from .home import Json

LAST_WORD = "Finished."


class Call(NamedTuple):
    tool: str
    arguments: Json


class Dialect(NamedTuple):
    endpoint: str
    # A request repeats the conversation, with this once for each call that has had its answer.
    result_marker: str
    turn: Callable[[Call | None], list[Json]]


def new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex}"


def anthropic_turn(call: Call | None) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": LAST_WORD}
    if call:
        block = {"type": "tool_use", "id": new_id("toolu"), "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    return [
        {"type": "message_start", "message": {"id": new_id("msg"), "type": "message", "role": "assistant",
                                              "model": "scripted", "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"},
         "usage": usage},
        {"type": "message_stop"},
    ]


def code_mode_turn(call: Call | None) -> list[Json]:
    """OpenAI's Responses API as Codex uses it by default: the model calls tools from JavaScript."""
    item: Json = {"type": "message", "role": "assistant",
                  "content": [{"type": "output_text", "text": LAST_WORD}]}
    if call:
        code = f"const result = await tools.{call.tool}({json.dumps(call.arguments)});\ntext(result);"
        item = {"type": "custom_tool_call", "call_id": new_id("call"), "name": "exec", "input": code}
    response = {"id": new_id("resp")}
    return [{"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response}]


def gemini_turn(call: Call | None) -> list[Json]:
    part: Json = {"text": LAST_WORD}
    if call:
        part = {"functionCall": {"name": call.tool, "args": call.arguments}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


ANTHROPIC = Dialect("/messages", '"tool_result"', anthropic_turn)
CODE_MODE = Dialect("/responses", '"custom_tool_call_output"', code_mode_turn)
GEMINI = Dialect(":streamGenerateContent", '"functionResponse"', gemini_turn)
