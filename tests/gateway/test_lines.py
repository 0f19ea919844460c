"""Messages that are cut up, too long or unreadable."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swc_runtime.gateway import lines
from swc_runtime.gateway.lines import LONGEST_LINE, Lines
from swc_runtime.gateway.wire import UnreadableAnswer, Wire


@given(st.lists(st.text("a\n\r", max_size=6).map(str.encode)))
def test_lines_are_the_same_however_they_arrive(pieces):
    taken = []
    cutter = Lines(lambda line, is_whole: taken.append((line, is_whole)))
    for piece in pieces:
        cutter.feed(piece)
    assert taken == [(line + b"\n", True) for line in b"".join(pieces).split(b"\n")[:-1]]


def test_the_limit_is_exact():
    taken = []
    cutter = Lines(lambda line, is_whole: taken.append((len(line), is_whole)))
    for size in (LONGEST_LINE, LONGEST_LINE + 1, 1):
        cutter.feed(b"x" * size)
        cutter.feed(b"\n")
    assert taken == [(LONGEST_LINE + 1, True), (2048, False), (2, True)]


@pytest.mark.parametrize(
    "order", ["id method params", "method params jsonrpc id", "method params id jsonrpc"]
)
async def test_a_request_that_is_too_long_is_refused_once_under_its_id(monkeypatch, order):
    monkeypatch.setattr(lines, "LONGEST_LINE", 5000)
    fields = {"jsonrpc": "2.0", "id": 71, "method": "tools/call", "params": {"text": "é" * 9000, "id": 3}}
    line, sent = json.dumps({key: fields[key] for key in order.split()}).encode() + b"\r\n", []
    wire = Wire(sent.append)
    for start in range(0, len(line), 700):
        wire.feed(line[start : start + 700])
    (answer,) = map(json.loads, sent)
    assert (answer["id"], answer["error"]["message"]) == (71, "The message is larger than 64 MiB.")


@pytest.mark.parametrize(
    ("value", "fault"),
    [("x" * 6000, "larger"), (json.loads("[" * 210 + "]" * 210), "nested")],
    ids=["size", "depth"],
)
async def test_an_answer_past_a_limit_fails_only_its_request(monkeypatch, value, fault):
    monkeypatch.setattr(lines, "LONGEST_LINE", 5000)
    wire = Wire(lambda _: None)
    first, second = (asyncio.create_task(wire.send_raw_request("tools/call", {})) for _ in range(2))
    await asyncio.sleep(0)
    for key, text in ((1, value), (2, "short")):
        wire.feed(json.dumps({"result": {"text": text}, "id": key}).encode() + b"\n")
    with pytest.raises(UnreadableAnswer, match=fault):
        await first
    assert await second == {"text": "short"}


@pytest.mark.parametrize(
    ("line", "key"),
    [
        (rb'{"id": 4, "method": "m", "params": {"text": "\ud83d"}}', 4),
        (rb'{"method": "m", "params": {"text": "\ud83d"}, "id": "four"}', "four"),
        (b'{"id": 4, "method": "\xff"}', 4),
        (b'{"id": 4, "method": "m", "params": ' + b"[" * 100_000, 4),
        (b"Hello", None),
    ],
    ids=["id first", "id last", "not UTF-8", "nesting", "text"],
)
async def test_an_unreadable_request_is_refused_under_its_id(line, key):
    sent = []
    Wire(sent.append).feed(line + b"\n")
    assert [(each["id"], each["error"]["code"]) for each in map(json.loads, sent)] == [(key, -32700)]
