package org.ndcl.benchmarks;

import static org.ndcl.core.DType.INT16;
import static org.ndcl.core.DType.UINT16;
import static org.ndcl.core.DType.UINT8;

import org.ndcl.Fft;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.PadMode;

/** The programs of {@code programs/signals.py}, line by line. */
final class Signals {
  private Signals() {}

  static NdArray soliton() {
    int n = 1024;
    double length = 40;
    double dt = 0.001;
    NdArray x = Nd.linspace(-length / 2, length / 2, n, false);
    NdArray k = Fft.fftfreq(n, length / n).multiply(2 * Math.PI);
    NdArray dispersion = k.pow(2).multiply(new Complex(0, -0.5 * dt)).exp();
    NdArray psi = Nd.divide(2, x.cosh()).multiply(x.multiply(new Complex(0, 1)).exp());
    for (int step = 0; step < 1000; step++) {
      psi = psi.multiply(psi.abs().pow(2).multiply(new Complex(0, dt)).exp());
      psi = Fft.ifft(dispersion.multiply(Fft.fft(psi)));
    }
    return psi;
  }

  static NdArray kalman(NdArray observations) {
    NdArray f = Nd.eye(4).add(Nd.eye(4, 4, 2).multiply(0.1));
    NdArray h = Nd.eye(2, 4);
    NdArray q = Nd.eye(4).multiply(0.01);
    NdArray r = Nd.eye(2).multiply(0.5);
    NdArray x = Nd.zeros(4);
    NdArray p = Nd.eye(4);
    NdArray track = Nd.zeros(observations.shape(0), 4);
    for (int t = 0; t < observations.shape(0); t++) {
      x = f.matmul(x);
      p = f.matmul(p).matmul(f.transpose()).add(q);
      NdArray gain =
          p.matmul(h.transpose()).matmul(Linalg.inv(h.matmul(p).matmul(h.transpose()).add(r)));
      x = x.add(gain.matmul(observations.get(t).subtract(h.matmul(x))));
      p = Nd.eye(4).subtract(gain.matmul(h)).matmul(p);
      track.at(t).set(x);
    }
    return track;
  }

  static NdArray edges(NdArray frames) {
    NdArray marked = Nd.zeros(frames.shape(0), frames.shape(1), frames.shape(2), UINT8);
    for (int t = 0; t < frames.shape(0); t++) {
      NdArray rgb = frames.get(t).astype(UINT16);
      NdArray grey =
          rgb.get("..., 0")
              .multiply(77)
              .add(rgb.get("..., 1").multiply(150))
              .add(rgb.get("..., 2").multiply(29))
              .bitwiseRightShift(8)
              .astype(UINT8);
      NdArray below = Nd.cumulativeSum(Nd.bincount(grey.ravel(), null, 256));
      NdArray levels = below.multiply(255).floorDivide(grey.size()).astype(UINT8);
      NdArray even = levels.get(grey);
      NdArray p = Nd.pad(even, 1, PadMode.EDGE).astype(INT16);
      NdArray across = p.get(":, 2:").subtract(p.get(":, :-2"));
      NdArray down = p.get("2:").subtract(p.get(":-2"));
      NdArray gx = across.get(":-2").add(across.get("1:-1").multiply(2)).add(across.get("2:"));
      NdArray gy = down.get(":, :-2").add(down.get(":, 1:-1").multiply(2)).add(down.get(":, 2:"));
      NdArray strength = gx.abs().add(gy.abs()).floorDivide(4).clip(0, 255).astype(UINT8);
      marked.at(t).set(Nd.where(strength.greater(128), 255, even.floorDivide(2)));
    }
    return marked;
  }
}
