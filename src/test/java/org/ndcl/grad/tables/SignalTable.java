package org.ndcl.grad.tables;

import java.util.List;
import java.util.stream.Stream;
import org.ndcl.Fft;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.FftNorm;
import org.ndcl.core.Shape;
import org.ndcl.grad.GradientTable;

final class SignalTable extends GradientTable {
  @Override
  protected void list() {
    differentiable(
        "convolve",
        x ->
            Stream.of(ConvolveMode.values())
                .map(
                    mode ->
                        List.of(
                            Nd.convolve(x.get(":6"), x.get("6:"), mode),
                            Nd.convolve(complex(x).get(":2"), complex(x.sin()), mode),
                            Nd.convolve(x.get(0), x, mode)))
                .toList(),
        10);
    along(
        "Fft.fft",
        (x, n, norm) -> List.of(Fft.fft(x, n, 1, norm), Fft.fft(complex(x), n, 1, norm)));
    along("Fft.ifft", (x, n, norm) -> Fft.ifft(complex(x), n, 1, norm));
    along("Fft.rfft", (x, n, norm) -> Fft.rfft(x, n, 1, norm));
    along("Fft.irfft", (x, n, norm) -> Fft.irfft(complex(x), n, 1, norm));
    along("Fft.hfft", (x, n, norm) -> Fft.hfft(complex(x), n, 1, norm));
    along("Fft.ihfft", (x, n, norm) -> Fft.ihfft(x, n, 1, norm));
    differentiable(
        "Fft.fft2 Fft.ifft2 Fft.fftn Fft.ifftn",
        x -> List.of(Fft.fft2(x), Fft.ifft2(x), Fft.fftn(x, Shape.of(2, 5)), Fft.ifftn(x)));
    differentiable(
        "Fft.rfft2 Fft.irfft2 Fft.rfftn Fft.irfftn",
        x ->
            List.of(
                Fft.rfft2(x).abs(), Fft.irfft2(x), Fft.rfftn(x), Fft.irfftn(x, Shape.of(2, 5))));
    differentiable(
        "Fft.fftshift Fft.ifftshift", x -> List.of(Fft.fftshift(x), Fft.ifftshift(x, 0)));
    takesNoArray("Fft.fftfreq Fft.rfftfreq");
  }

  private interface Transform {
    Object of(NdArray x, long n, FftNorm norm);
  }

  /** With even and odd lengths that cut and pad, and with each scaling. */
  private void along(String name, Transform f) {
    differentiable(
        name,
        x ->
            List.of(
                f.of(x, 4, FftNorm.BACKWARD),
                f.of(x, 3, FftNorm.ORTHO),
                f.of(x, 9, FftNorm.FORWARD),
                f.of(x, 1, FftNorm.BACKWARD)),
        2,
        4);
  }
}
