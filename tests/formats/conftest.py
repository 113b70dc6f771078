"""Small files in each format, written without artviz's own writers."""

import numpy as np
import pytest
from scipy.io import savemat


@pytest.fixture(scope="session")
def est_bytes():
    def make(values, names, order="01", flags=1, times=None, **changes):
        """`order` is EST's ByteOrder, or None for ASCII."""
        times = np.arange(len(values)) / 500 if times is None else times
        rows = np.column_stack([times, np.broadcast_to(flags, len(values)), values])
        fields = {"DataType": "binary", "ByteOrder": order} if order else {"DataType": "ascii"}
        fields |= {"NumFrames": len(values), "NumChannels": len(names), "BreaksPresent": "true"}
        fields |= {f"Channel_{index}": name for index, name in enumerate(names)} | changes
        lines = ["EST_File Track", *(f"{key} {value}" for key, value in fields.items())]
        header = "\n".join([*lines, "EST_Header_End\n"]).encode()
        if order:
            return header + rows.astype("<f4" if order == "01" else ">f4").tobytes()
        return header + "".join(" ".join(map(str, row)) + "\n" for row in rows.tolist()).encode()

    return make


@pytest.fixture(scope="session")
def pos_bytes():
    def make(positions, rate=None):
        """From (frames, sensors, 3); with a `rate` it is an AG501 file, without an AG500 one."""
        rows = np.pad(positions, ((0, 0), (0, 0), (0, 4)), constant_values=9).astype("<f4")
        header = f"AG50xDATA_V003\n00000128\nNumberOfChannels={rows.shape[1]}\n"
        header += f"SamplingFrequencyHz={rate}\n"
        return (header.encode().ljust(128, b"\0") if rate else b"") + rows.tobytes()

    return make


@pytest.fixture(scope="session")
def ndi_text():
    def make(positions, states):
        """From (frames, sensors, 3) and (frames, sensors), at 200 Hz."""
        headings = ["CH", "Frame", "State", "Q0", "Qx", "Qy", "Qz", "Tx", "Ty", "Tz", " "]
        rows = [["Wav Time", *headings * positions.shape[1]]]
        for frame, sensors in enumerate(positions):
            rows.append([frame / 200])
            for position, state in zip(sensors, states[frame], strict=True):
                rows[-1] += ["CH", frame, state, 1, 0, 0, 0, *position, " "]
        return "".join("\t".join(map(str, row)) + "\r\n" for row in rows)

    return make


@pytest.fixture(scope="session")
def save_mview():
    def save(path, signals, sentence="", phones=(), compress=False):
        """`signals` are (name, rate, signal), and `phones` (label, [start, end])."""
        labels = np.array(list(phones), [("LABEL", object), ("OFFS", object)])
        fields = [(name, object) for name in ("NAME", "SRATE", "SIGNAL", "SENTENCE", "PHONES")]
        entries = np.array([(*signal, sentence, labels) for signal in signals], fields)
        savemat(path, {"other": 1.5, "take": entries}, do_compression=compress)
        return path

    return save
