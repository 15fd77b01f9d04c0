"""A browser's stream is gzipped, and can be read message by message."""

import gzip
import zlib

import pytest

from jousting_site.compression import compressing_streams

BROWSER = {b"accept": b"text/event-stream", b"accept-encoding": b"gzip, deflate"}
MESSAGES = [b"event: ping\ndata: \n\n", b"data: " + b"<p>A ride</p>" * 500 + b"\n\n", b"event: ping\ndata: \n\n", b""]


def answer(asked, content_type=b"text/event-stream"):
    """The headers and the bodies that reach a client."""
    sent = []

    async def site(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", content_type)]})
        for body in MESSAGES:
            await send({"type": "http.response.body", "body": body, "more_body": bool(body)})

    async def send(message):
        sent.append(message)

    # Nothing here waits, and a browser test may have left its event loop running on this thread.
    with pytest.raises(StopIteration):
        compressing_streams(site)({"headers": list(asked.items())}, None, send).send(None)
    return dict(sent[0]["headers"]), [message["body"] for message in sent[1:]]


def test_each_message_can_be_read_as_it_arrives_and_the_whole_is_sound():
    headers, bodies = answer(BROWSER)
    unzip = zlib.decompressobj(wbits=31)
    assert headers[b"content-encoding"] == b"gzip"
    assert [unzip.decompress(body) for body in bodies] == MESSAGES
    assert gzip.decompress(b"".join(bodies)) == b"".join(MESSAGES)
    assert len(bodies[1]) < len(MESSAGES[1]) / 10


@pytest.mark.parametrize(
    ("asked", "content_type"), [(BROWSER | {b"accept-encoding": b""}, b"text/event-stream"), (BROWSER, b"text/html")]
)
def test_a_client_without_gzip_and_an_answer_that_is_no_stream_are_left_alone(asked, content_type):
    assert answer(asked, content_type) == ({b"content-type": content_type}, MESSAGES)
