"""Runs a coding agent against a model that follows a script, and prints what the model was sent.

    unshare --user --map-root-user --net python scripted_model.py STEPS COMMAND...

STEPS is a JSON list. A string is said, and [tool, arguments] is called. The network namespace has
only the loopback, so the agent can reach nothing but this model, which is on PORT.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8765
SET_INTERFACE_FLAGS, UP = 0x8914, 1
USAGE = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}


def anthropic(step, call):
    if isinstance(step, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    else:
        block = {"type": "tool_use", "id": call, "name": step[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
    message = {"id": call, "role": "assistant", "model": "scripted", "content": [], "usage": USAGE}
    reason = "end_turn" if isinstance(step, str) else "tool_use"
    return [
        {"type": "message_start", "message": {"type": "message", **message}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": USAGE},
        {"type": "message_stop"},
    ]


def responses(step, call):
    if isinstance(step, str):
        content = [{"type": "output_text", "text": step}]
        item = {"type": "message", "role": "assistant", "id": call, "content": content}
    elif isinstance(step[1], str):
        item = {"type": "custom_tool_call", "call_id": call, "name": step[0], "input": step[1]}
    else:
        arguments = json.dumps(step[1])
        item = {"type": "function_call", "call_id": call, "name": step[0], "arguments": arguments}
    return [
        {"type": "response.created", "response": {"id": call}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call, "usage": USAGE}},
    ]


def completions(step, call):
    if isinstance(step, str):
        delta, reason = {"content": step}, "stop"
    else:
        function = {"name": step[0], "arguments": json.dumps(step[1])}
        calls = [{"index": 0, "id": call, "type": "function", "function": function}]
        delta, reason = {"tool_calls": calls}, "tool_calls"
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
    return [{"id": call, "object": "chat.completion.chunk", "model": "m", "choices": [choice]}]


def gemini(step, call):
    is_said = isinstance(step, str)
    part = {"text": step} if is_said else {"functionCall": {"name": step[0], "args": step[1]}}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


PROTOCOLS = {
    "/messages": anthropic,
    "/responses": responses,
    "/completions": completions,
    ":streamGenerateContent": gemini,
}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        protocol = next((each for end, each in PROTOCOLS.items() if path.endswith(end)), None)
        if protocol is None:
            return self.send_error(404)
        step = "Done."
        if body.get("tools"):  # the others ask for titles and the like
            requests.append(body)
            step = steps.pop(0) if steps else step
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol(step, f"call_{len(requests)}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None


if __name__ == "__main__":
    steps, requests = json.loads(sys.argv[1]), []
    fcntl.ioctl(socket.socket(), SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    subprocess.run(sys.argv[2:], stdin=subprocess.DEVNULL, stdout=sys.stderr, timeout=240)
    print(json.dumps(requests))
