"""A private PulseAudio server, in which whatever is played is what the microphone hears."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

# ALSA is PortAudio's way to the server. This leaves it no other, so no real device is touched.
_ALSA = "pcm.default { type pulse }\nctl.default { type pulse }\n"


class AudioServer:
    def __init__(self, folder):
        self.folder = folder
        self._players = []

    def start(self):
        socket = self.folder / "socket"
        modules = [
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
            "module-null-sink sink_name=room rate=44100 channels=1 norewinds=1",
        ]
        private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(self.folder))
        private |= dict.fromkeys(
            ("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"), "disabled:"
        )
        self._server = subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no"]
            + [f"--load={module}" for module in modules],
            env=os.environ | private,
            stderr=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + 30
        choose = ["pactl", "set-default-source", "room.monitor"]
        while subprocess.run(choose, stderr=subprocess.DEVNULL).returncode:
            assert self._server.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)

    def say(self, path):
        """Start playing a sound file into the room. `.wait()` on the result waits for its end."""
        self._players.append(subprocess.Popen(["paplay", "--latency-msec=500", path]))
        return self._players[-1]

    def listeners(self):
        """How many programs have the microphone open."""
        return len(
            subprocess.check_output(["pactl", "list", "short", "source-outputs"]).splitlines()
        )

    def unplug(self):
        """Make microphone and loudspeaker vanish, until `start`."""
        for process in (*self._players, self._server):
            process.kill()
            process.wait()


@contextmanager
def private_server():
    # A socket's path must be short, which pytest's own folders are not.
    with tempfile.TemporaryDirectory(prefix="pulse") as name, pytest.MonkeyPatch.context() as patch:
        folder = Path(name)
        (folder / "alsa.conf").write_text(_ALSA)
        patch.setenv("ALSA_CONFIG_PATH", str(folder / "alsa.conf"))
        patch.setenv("PULSE_SERVER", f"unix:{folder / 'socket'}")
        patch.setenv("PULSE_COOKIE", str(folder / "cookie"))
        server = AudioServer(folder)
        try:
            server.start()
            yield server
        finally:
            server.unplug()
