"""Makes the synthetic demo speaker with VocalTractLab: `python -m tools.demo_speaker`."""
