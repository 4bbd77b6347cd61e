"""The twin of `examples/Ecg.java`. It takes a .npz file with one vector, and a picture's name."""

import sys

import numpy as np
from matplotlib.figure import Figure
from scipy import signal

RATE = 360
SHOWN = 10 * RATE


def band(ecg: np.ndarray, low: float, high: float) -> np.ndarray:
    return signal.sosfiltfilt(signal.butter(2, [low, high], "bandpass", fs=RATE, output="sos"), ecg)


def main(file: str, picture: str) -> None:
    (samples,) = np.load(file).values()
    ecg = samples.astype(np.float32)
    spikes = abs(band(ecg, 5, 20))
    beats, _ = signal.find_peaks(spikes, height=2 * spikes.mean(), distance=0.3 * RATE)
    frequencies, power = signal.welch(ecg, RATE, nperseg=4 * RATE)

    seconds = ecg.size / RATE
    hum = frequencies[np.where(frequencies > 45, power, 0).argmax()]
    print(
        f"{beats.size} beats in {seconds:.0f} s, or {60 * beats.size / seconds:.1f} a minute. "
        f"Above 45 Hz, the spectrum peaks at {hum:.2f} Hz."
    )

    clean = band(ecg, 0.5, 40)[:SHOWN]
    shown = beats[beats < SHOWN]
    figure = Figure(figsize=(9, 7), layout="constrained")
    trace, spectrum = figure.subplots(2)
    trace.plot(np.arange(clean.size) / RATE, clean)
    trace.scatter(shown / RATE, clean[shown], color="C1")
    trace.set(xlabel="time (s)", ylabel="0.5 to 40 Hz", title="Beats")
    spectrum.semilogy(frequencies, power)
    spectrum.set(xlabel="frequency (Hz)", ylabel="power per Hz", title="Spectrum")
    figure.savefig(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
