"""The phones of English, and the alphabets in which corpora write them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

Alphabet = Literal["mocha", "arpabet", "ipa"]
Manner = Literal["vowel", "stop", "fricative", "approximant", "nasal"]
Kind = Manner | Literal["diphthong", "affricate", "pause"]

MANNERS: tuple[Manner, ...] = get_args(Manner)


@dataclass(frozen=True)
class Phone:
    ipa: str
    kind: Kind
    voiced: bool


PAUSE = Phone("", "pause", voiced=False)
_PAUSES = ("", "sil", "breath", "sp", "spn", "pau", "h#", "#", "<sil>", "+spn+", "+nsn+")
_VOICELESS = ("p", "t", "k", "f", "θ", "s", "ʃ", "h", "tʃ")

# IPA/MOCHA/ARPAbet, with nothing where an alphabet lacks the phone.
_SPELLINGS: dict[Kind, str] = {
    "vowel": "iː/ii/iy i/iy/ ɪ/i/ih ɛ/e/eh æ/a/ae ɑː/aa/aa ɒ/o/ ɔː/oo/ao ʊ/u/uh uː/uu/uw "
    "ʌ/uh/ah ə/@/ax ɜː/@@/ ɝ//er",
    "diphthong": "eɪ/ei/ey aɪ/ai/ay ɔɪ/oi/oy əʊ/ou/ oʊ//ow aʊ/ow/aw ɪə/i@/ ɛə/eir/",
    "stop": "p/p/p b/b/b t/t/t d/d/d k/k/k ɡ/g/g",
    "affricate": "tʃ/ch/ch dʒ/jh/jh",
    "fricative": "f/f/f v/v/v θ/th/th ð/dh/dh s/s/s z/z/z ʃ/sh/sh ʒ/zh/zh h/h/hh",
    "nasal": "m/m/m n/n/n ŋ/ng/ng",
    "approximant": "l/l/l ɹ/r/r w/w/w j/y/y",
}
_ROWS = [(kind, row.split("/")) for kind, rows in _SPELLINGS.items() for row in rows.split()]

PHONES = {ipa: Phone(ipa, kind, ipa not in _VOICELESS) for kind, (ipa, _, _) in _ROWS}
ALPHABETS: dict[Alphabet, dict[str, Phone]] = {
    "mocha": {label: PHONES[ipa] for _, (ipa, label, _) in _ROWS if label},
    "arpabet": {label: PHONES[ipa] for _, (ipa, _, label) in _ROWS if label} | {"ah0": PHONES["ə"]},
    "ipa": PHONES | {"g": PHONES["ɡ"], "r": PHONES["ɹ"]},
}


def phone(label: str, alphabet: Alphabet | None) -> Phone | None:
    """What `label` means in `alphabet`, or None. ARPAbet's stress digits are understood."""
    label = label.strip().lower()
    if label in _PAUSES:
        return PAUSE
    known = ALPHABETS[alphabet] if alphabet else {}
    return known.get(label) or known.get(label.rstrip("012"))


def alphabet_of(labels: Iterable[str]) -> Alphabet | None:
    """The alphabet that explains most of `labels`; None unless it explains four in five.

    Pass a whole corpus's labels: `uh`, `ow` and `iy` are in two alphabets, as different sounds.
    """
    spoken = [label for label in labels if phone(label, None) is not PAUSE]
    # ARPAbet is usually written in capitals, which settles a tie.
    order: list[Alphabet] = ["arpabet"] if "".join(spoken).isupper() else []
    known = {
        alphabet: sum(phone(label, alphabet) is not None for label in spoken)
        for alphabet in (*order, *ALPHABETS)
    }
    best = max(known, key=known.__getitem__)
    return best if known[best] >= 0.8 * len(spoken) else None
