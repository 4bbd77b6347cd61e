package org.ndcl.grad.tables;

import java.util.List;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Signal;
import org.ndcl.core.Axes;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.Trend;
import org.ndcl.grad.GradientTable;

final class FilterTable extends GradientTable {
  private static final double[][] SOS = {{0.5, 0.2, 0.1, 1, -0.4, 0.3}, {1, 0.7, 0, 1, 0.2, 0}};

  @Override
  protected void list() {
    takesNoArray("Signal.butter");
    differentiable(
        "Signal.sosfilt",
        x ->
            List.of(
                Signal.sosfilt(SOS, x),
                Signal.sosfilt(SOS, complex(x), 0),
                Signal.sosfilt(sections(x), x, 0)),
        4,
        3);
    differentiable(
        "Signal.sosfiltfilt",
        x -> List.of(Signal.sosfiltfilt(SOS, x), Signal.sosfiltfilt(sections(x), x)),
        16);
    differentiable(
        "Signal.lfilter",
        x ->
            List.of(
                Signal.lfilter(SOS[0], new double[] {2, -1}, x),
                Signal.lfilter(SOS[0], 2, x, 0),
                Signal.lfilter(x.ravel(), x.get(0, 0), x),
                Signal.lfilter(x.get(0), x.get("1, :2").add(new double[] {2, 0}), complex(x))),
        2,
        4);
    differentiable(
        "Signal.fftconvolve",
        x ->
            List.of(
                Signal.fftconvolve(x, x.get(":2, 1:")),
                Signal.fftconvolve(complex(x), x.get(":1, :2"), ConvolveMode.SAME, Axes.of(1))),
        4,
        3);
    differentiable(
        "Signal.detrend", x -> List.of(Signal.detrend(x), Signal.detrend(x, 0, Trend.CONSTANT)));
    differentiable(
        "Signal.welch Signal.spectrogram",
        x -> List.of(Signal.welch(x, 2, 4), Signal.spectrogram(complex(x), 2, 3, 1)),
        2,
        7);
    constant("Signal.findPeaks", Signal::findPeaks, 9);
  }

  /** Two stable sections. */
  private static NdArray sections(NdArray x) {
    NdArray sos = Nd.ones(2, 6);
    sos.at(":, :3").set(x.ravel().get(":6").reshape(2, 3));
    sos.at(":, 4:").set(x.ravel().get("6:10").reshape(2, 2).subtract(0.5));
    return sos;
  }
}
