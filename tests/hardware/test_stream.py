"""Streams served on loopback by the tests themselves. Each picture's grey says which one it is."""

import base64
import queue
import re
import socket
import socketserver
import struct
import threading
import traceback
from contextlib import closing, suppress
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from companion.cli import main
from companion.service.feed import CameraFeed
from hardware import stream
from hardware.camera import Frame
from hardware.cameras import is_stream_address, open_camera, without_password
from hardware.errors import CameraError

PATIENCE = 30
LOGIN = "ada:S3cret"
UNPACED = 1e9


def jpeg(grey, size=(64, 48)):
    return cv2.imencode(".jpg", np.full((size[1], size[0], 3), grey, np.uint8))[1].tobytes()


def part(picture):
    return b"--cut\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(picture), picture)


class CameraApp(socketserver.ThreadingTCPServer):
    """Speaks MJPEG over HTTP, and RTSP. Sends what is put in `outbox`, and hangs up at None."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Visit)
        self.outbox = queue.Queue()
        self.filler = None
        """Sent while the outbox is empty."""

    def address(self, scheme="http", login=LOGIN, path="Video"):
        return f"{scheme}://{login}@127.0.0.1:{self.server_address[1]}/{path}"


class Visit(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            while request := b"".join(iter(lambda: self.rfile.readline().lstrip(b"\r\n"), b"")).decode():
                if self.answer(request):
                    self.send_video()
                    return

    def answer(self, request):
        method, path, protocol = request.split()[:3]
        headers, body, status = re.findall(r"CSeq: \d+", request), "", "200 OK"
        if base64.b64encode(LOGIN.encode()).decode() not in request:
            status, headers = "401 Unauthorized", [*headers, 'WWW-Authenticate: Basic realm="app"']
        elif "/Video" not in path:
            headers, body = [*headers, "Content-Type: text/html"], "<html>The app's own page</html>"
        elif method == "GET":
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=cut\r\n\r\n")
            return True
        elif method == "DESCRIBE":
            body = "v=0\r\ns=app\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:1\r\n"
        elif method == "SETUP":
            headers += ["Session: 1", "Transport: RTP/AVP/TCP;unicast;interleaved=0-1"]
        lines = [f"{protocol} {status}", *headers, f"Content-Length: {len(body)}", "", body]
        self.wfile.write("\r\n".join(lines).encode())
        return method == "PLAY"

    def send_video(self):
        while True:
            try:
                data = self.server.outbox.get(timeout=0.01)
            except queue.Empty:
                data = self.server.filler or b""
            if data is None:
                return
            self.wfile.write(data)


def h264_over_rtp(greys):
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = 64, 48, "yuv420p", Fraction(1, 15)
    encoder.options = {"tune": "zerolatency", "x264-params": "keyint=8:scenecut=0:threads=1"}
    sent, count = b"", 0
    for number, grey in enumerate(greys):
        picture = av.VideoFrame.from_ndarray(np.full((48, 64, 3), grey, np.uint8), "bgr24").reformat(
            format="yuv420p"
        )
        picture.pts = number
        for packet in encoder.encode(picture):
            units = re.split(b"\0?\0\0\1", bytes(packet))[1:]
            for unit in units:
                count += 1
                header = struct.pack(">BBHII", 0x80, 96 | (unit is units[-1]) << 7, count, number * 6000, 1)
                sent += struct.pack(">cBH", b"$", 0, len(header + unit)) + header + unit
    return sent


@pytest.fixture
def app():
    with CameraApp() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.outbox.put(None)
        server.shutdown()


def greys_until(camera, wanted):
    seen = []
    while not seen or abs(seen[-1] - wanted) > 4:
        seen.append(camera.capture().image.mean())
    return seen


def when_read(camera, is_newest):
    """Waits for the reader's thread without capturing, as a table that is busy would."""
    with camera._news:
        assert camera._news.wait_for(lambda: is_newest(camera._waiting), PATIENCE)


def test_a_busy_table_gets_the_newest_picture_and_none_that_it_missed(app):
    app.filler = part(jpeg(10))
    with closing(open_camera(app.address("HTTP"), fps=UNPACED)) as camera:
        first = camera.capture()
        app.filler = None
        app.outbox.put(b"".join(part(jpeg(grey)) for grey in range(20, 200)) + 9 * part(jpeg(250)))
        when_read(camera, lambda waiting: waiting == [jpeg(250)])
        second = camera.capture()
    assert (first.image.mean(), second.image.mean()) == pytest.approx((10, 250), abs=2)
    assert second.time > first.time


def test_h264_over_rtsp_skips_to_the_last_key_frame(app):
    app.outbox.put(h264_over_rtp([*range(0, 160, 2), 200, 210, 220, 230, 240, 240]))
    with closing(open_camera(app.address("rtsp"), fps=UNPACED)) as camera:
        seen = greys_until(camera, 240)
        assert (seen == sorted(seen), len(camera._waiting) <= 8) == (True, True)


@pytest.mark.parametrize(("sent", "given"), [((1920, 1080), (720, 1280, 3)), ((1080, 1920), (1280, 720, 3))])
def test_a_large_picture_is_shrunk(app, sent, given):
    app.filler = part(jpeg(90, sent))
    with closing(open_camera(app.address())) as camera:
        assert camera.capture().image.shape == given


def test_the_feed_says_that_the_stream_dropped_and_takes_it_up_again(app):
    delivered = []
    feed = CameraFeed(lambda: open_camera(app.address(), fps=UNPACED), delivered.append)
    app.filler = part(jpeg(10))
    assert feed.step() is None
    app.outbox.put(None)
    while not feed.step():
        pass
    app.filler = part(jpeg(200))
    assert feed.step() is None
    feed.stop()
    feed.run()
    assert "has stopped sending" in str(delivered[-2])
    assert isinstance(delivered[-1], Frame) and delivered[-1].image.mean() > 190


def test_a_stalled_stream_is_an_error_rather_than_a_hang_or_an_old_picture(app, monkeypatch):
    app.filler = part(jpeg(10))
    with closing(open_camera(app.address(), fps=UNPACED)) as camera:
        app.filler = None
        monkeypatch.setattr(stream, "CAPTURE_SECONDS", 0.05)
        with pytest.raises(CameraError, match="stopped sending"):
            greys_until(camera, 99)


@pytest.mark.parametrize("spoiled", [lambda: jpeg(90, (2400, 1800)), lambda: jpeg(90, (640, 480))[:2000]])
def test_a_huge_or_torn_picture_is_never_given(app, monkeypatch, spoiled):
    app.filler = part(spoiled())
    with closing(open_camera(app.address(), fps=UNPACED)) as camera:
        monkeypatch.setattr(stream, "DAMAGE_SECONDS", 0)
        with pytest.raises(CameraError, match="damaged or too large"):
            camera.capture()


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
@pytest.mark.parametrize(
    ("mistake", "words"), [({"login": "ben:S3cret"}, "refuses"), ({"path": "?p=S3cret"}, "no MJPEG")]
)
def test_a_mistake_is_named_and_the_password_is_not(app, caplog, capfd, scheme, mistake, words):
    address = app.address(scheme, **mistake)
    caplog.set_level(0)
    with pytest.raises(CameraError, match=words) as raised:
        open_camera(address)
    assert "S3cret" not in "".join([*traceback.format_exception(raised.value), caplog.text, *capfd.readouterr()])


def test_an_app_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(stream, "OPEN_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as mute, pytest.raises(CameraError, match="does not answer"):
        open_camera(f"http://127.0.0.1:{mute.getsockname()[1]}/")


@pytest.mark.parametrize("text", ["file:///etc/hostname", "concat:a|b", "http://", "http://a b", "usb:1"])
def test_only_http_and_rtsp_are_addresses(text):
    assert not is_stream_address(text)


def test_a_password_is_hidden_however_it_is_typed(capsys):
    assert without_password("rtsp://ada:p@ss/w?rd@phone:8554/live?pwd=x") == "rtsp://phone:8554/live"
    with pytest.raises(SystemExit):
        main(["play", "dotto", "--camera", "rstp://ada:S3cret@phone/"])
    assert "'rstp://phone/' is not a camera" in capsys.readouterr().err
