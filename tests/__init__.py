"""A package, since the VocalTractLab wheel installs a `tests` that would hide this folder."""
