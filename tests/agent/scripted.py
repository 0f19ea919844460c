"""A stand-in for Ollama's HTTP API, whose model follows a script."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Call(NamedTuple):
    """A tool call, given in whichever way the request asks for."""

    name: str
    arguments: dict


class Failure(NamedTuple):
    status: int
    error: str


class CutOff(str):
    pass


def call(name, **arguments):
    return Call(name, arguments)


def send(event, **data):
    return Call("swc_transition", {"event": event, **({"data": data} if data else {})})


def offered(request):
    """Map the name of each tool that a request offers to the schema of its arguments."""
    if "format" in request:
        branches = [each["properties"] for each in request["format"]["anyOf"]]
        return {each["name"]["const"]: each["arguments"] for each in branches}
    return {each["function"]["name"]: each["function"]["parameters"] for each in request["tools"]}


class ScriptedOllama(ThreadingHTTPServer):
    """`script` is a list of replies, or a function from a request to its reply. Bytes are a whole body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests = [], []
        self.shown = {"capabilities": ["completion", "tools"], "model_info": {"x.context_length": 32768}}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)

    def told(self, index):
        """Return what the model was told between its last reply and this request."""
        messages = self.requests[index]["messages"]
        start = max((at for at, each in enumerate(messages) if each["role"] == "assistant"), default=0)
        return "\n".join(each["content"] for each in messages[start + 1 :])

    def answer(self, request):
        self.requests.append(request)
        if callable(self.script):
            return self.script(request)
        return self.script.pop(0) if self.script else Failure(400, "the script has ended")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            self._write(200, self.server.shown)
        elif isinstance(reply := self.server.answer(request), Failure):
            self._write(reply.status, {"error": reply.error})
        elif isinstance(reply, bytes):
            self._send(200, reply)
        else:
            reason = "length" if isinstance(reply, CutOff) else "stop"
            end = {"done": True, "done_reason": reason, "prompt_eval_count": 100, "eval_count": 10}
            self._write(200, {"message": _message(reply, request)}, {"message": _message("", request), **end})

    def _write(self, status, *parts):
        self._send(status, "".join(f"{json.dumps(part)}\n" for part in parts).encode())

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def _message(reply, request):
    if isinstance(reply, str):
        return {"role": "assistant", "content": reply}
    if "format" in request:
        return {"role": "assistant", "content": json.dumps(reply._asdict())}
    calls = reply if isinstance(reply, list) else [reply]
    return {
        "role": "assistant",
        "content": "",
        "tool_calls": [{"function": each._asdict()} for each in calls],
    }
