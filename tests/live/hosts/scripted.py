"""A model that follows a script, behind the three APIs that the hosts speak.

A prompt that holds `PLAY:name` is answered with that script's next step. A step is text, a `Use` of a tool,
or a function that is run at that moment and gives one of those.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingUnixStreamServer
from typing import NamedTuple


class Use(NamedTuple):
    """A tool call. Text as `input` makes it one of Codex's freeform calls."""

    tool: str
    input: dict | str
    namespace: str | None = None


class Exchange(NamedTuple):
    script: str
    step: object
    request: dict

    @property
    def call_id(self):
        return self.request["call_id"]


class ScriptedModel(ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, path):
        super().__init__(path, _Handler)
        self.scripts, self.exchanges = {}, []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def play(self, name, *steps):
        """Add a script, and return the prompt that selects it."""
        self.scripts[name] = iter(steps)
        return f"PLAY:{name}"

    def request_for(self, step):
        """Return the request that was answered with `step`."""
        return next(each.request for each in self.exchanges if each.step is step)

    def result_of(self, step):
        """Return all that the host added to the conversation between `step` and the model's next turn."""
        index = next(i for i, each in enumerate(self.exchanges) if each.step is step)
        made = self.exchanges[index]
        following = next(each for each in self.exchanges[index + 1 :] if each.script == made.script)
        items = [json.dumps(item, ensure_ascii=False) for item in _items(following.request)]
        call = next(i for i, item in enumerate(items) if made.call_id in item)
        return "\n".join(items[call + 1 :])

    def last_result(self):
        """Return, to a step that is a function, what the host has just said."""
        return json.dumps(_items(self._latest)[-1])

    def answer(self, request):
        said = [item for item in _items(request) if item.get("role") == "user" or "author" in item]
        names = re.findall(r"PLAY:(\w+)", json.dumps(said))
        system = json.dumps(_items(request)[:1]) + json.dumps(request.get("system", ""))
        request["call_id"] = f"toolu_{len(self.exchanges):04}x"
        if not names or "title generator" in system or "CHECKPOINT COMPACTION" in json.dumps(said[-1:]):
            return f"An aside. PLAY:{names[-1]}" if names else "An aside."
        self._latest = request
        step = next(self.scripts[names[-1]], "Done.")
        step = step() if callable(step) else step
        self.exchanges.append(Exchange(names[-1], step, request))
        return step


def tool_names(request):
    return {tool.get("function", tool).get("name") for tool in request.get("tools", ())}


def _items(request):
    return request.get("messages") or request["input"]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/healthy" else 404)
        self.end_headers()

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        speak = _APIS.get(self.path.partition("?")[0])
        if speak is None:
            self.do_GET()
            return
        request = json.loads(body)
        events = speak(self.server.answer(request), request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def _anthropic(step, request):
    tokens = {"input_tokens": 5, "output_tokens": 5}
    if isinstance(step, Use):
        opening = {"type": "tool_use", "id": request["call_id"], "name": step.tool, "input": {}}
        rest, ending = {"type": "input_json_delta", "partial_json": json.dumps(step.input)}, "tool_use"
    else:
        opening, rest, ending = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    head = {
        "id": f"msg_{len(_items(request))}",
        "role": "assistant",
        "model": request["model"],
        "content": [],
    }
    return [
        {"type": "message_start", "message": {**head, "type": "message", "usage": tokens}},
        {"type": "content_block_start", "index": 0, "content_block": opening},
        {"type": "content_block_delta", "index": 0, "delta": rest},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": ending}, "usage": tokens},
        {"type": "message_stop"},
    ]


def _responses(step, request):
    if not isinstance(step, Use):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    else:
        item = {"name": step.tool, "call_id": request["call_id"], "namespace": step.namespace}
        if isinstance(step.input, str):
            item |= {"type": "custom_tool_call", "input": step.input}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(step.input)}
    response = {"id": f"resp_{len(_items(request))}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _chat(step, request):
    if isinstance(step, Use):
        function = {"name": step.tool, "arguments": json.dumps(step.input)}
        call = {"index": 0, "id": request["call_id"], "type": "function", "function": function}
        delta, ending = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, ending = {"content": step}, "stop"
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": ending}
    return [{"id": "chat", "object": "chat.completion.chunk", "model": request["model"], "choices": [choice]}]


_APIS = {"/v1/messages": _anthropic, "/v1/responses": _responses, "/v1/chat/completions": _chat}
