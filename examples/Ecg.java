import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Signal;
import org.ndcl.core.Band;
import org.ndcl.core.DType;
import org.ndcl.core.Peaks;
import org.ndcl.io.Figure;
import org.ndcl.io.Images;
import org.ndcl.io.Npy;
import org.ndcl.io.Npz;
import org.ndcl.io.Plot;

/**
 * Finds the beats of an electrocardiogram, and draws its first ten seconds above its spectrum. The
 * first argument names a .npy or .npz file with one vector of 360 samples a second, as in the
 * MIT-BIH Arrhythmia Database. The second names the picture. With no file, it simulates a minute.
 */
public final class Ecg {
  private static final int RATE = 360;
  private static final int SHOWN = 10 * RATE;

  private Ecg() {}

  public static void main(String[] args) throws IOException {
    NdArray ecg = args.length > 0 ? load(Path.of(args[0])) : simulate(60, 72);
    NdArray beats = beats(ecg);
    Signal.Spectrum spectrum = Signal.welch(ecg, RATE, 4 * RATE);
    System.out.println(summary(ecg, beats, spectrum));
    draw(Path.of(args.length > 1 ? args[1] : "ecg.png"), ecg, beats, spectrum);
  }

  /** Returns the sample at which each beat is strongest. */
  static NdArray beats(NdArray ecg) {
    // This band holds a beat's sharp spike, but not its slow waves, the drift or the mains hum.
    NdArray spikes = Signal.sosfiltfilt(Signal.butter(2, Band.bandpass(5, 20), RATE), ecg).abs();
    double height = 2 * spikes.mean().getDouble();
    return Signal.findPeaks(spikes, Peaks.DEFAULT.height(height).distance(0.3 * RATE));
  }

  static String summary(NdArray ecg, NdArray beats, Signal.Spectrum spectrum) {
    double seconds = (double) ecg.size() / RATE;
    NdArray highPower = Nd.where(spectrum.frequencies().greater(45), spectrum.power(), 0);
    return String.format(
        Locale.ROOT,
        "%d beats in %.0f s, or %.1f a minute. Above 45 Hz, the spectrum peaks at %.2f Hz.",
        beats.size(),
        seconds,
        60 * beats.size() / seconds,
        spectrum.frequencies().getDouble(highPower.argmax().getLong()));
  }

  static void draw(Path picture, NdArray ecg, NdArray beats, Signal.Spectrum spectrum)
      throws IOException {
    NdArray sos = Signal.butter(2, Band.bandpass(0.5, 40), RATE);
    NdArray clean = Signal.sosfiltfilt(sos, ecg).get(":" + SHOWN);
    NdArray shown = beats.get(beats.less(SHOWN));
    Figure trace =
        Plot.line(Nd.arange(clean.size()).divide(RATE), clean)
            .scatter(shown.divide(RATE), clean.get(shown))
            .labels("time (s)", "0.5 to 40 Hz")
            .title("Beats");
    Figure power =
        Plot.line(spectrum.frequencies(), spectrum.power())
            .logY()
            .labels("frequency (Hz)", "power per Hz")
            .title("Spectrum");
    Images.save(picture, Nd.vstack(List.of(pixels(trace), pixels(power))));
  }

  /** Returns spikes that are each followed by a slow wave, with drift, 50 Hz hum and noise. */
  static NdArray simulate(int seconds, double beatsPerMinute) {
    NdArray t = Nd.arange(seconds * RATE).divide(RATE);
    NdArray phase = t.remainder(60 / beatsPerMinute);
    return bump(phase, 0.25, 0.012)
        .add(bump(phase, 0.5, 0.05).multiply(0.3))
        .add(t.multiply(2 * Math.PI * 0.2).sin().multiply(0.5))
        .add(t.multiply(2 * Math.PI * 50).sin().multiply(0.1))
        .add(Generator.of(0).normal(0, 0.02, t.shape()));
  }

  private static NdArray bump(NdArray t, double centre, double width) {
    return t.subtract(centre).divide(width).square().negative().exp();
  }

  private static NdArray load(Path file) throws IOException {
    List<NdArray> arrays =
        file.toString().endsWith(".npz")
            ? List.copyOf(Npz.load(file).values())
            : List.of(Npy.load(file));
    if (arrays.size() != 1 || arrays.get(0).ndim() != 1) {
      throw new IOException(file + " must hold one vector of samples");
    }
    NdArray ecg = arrays.get(0).astype(DType.FLOAT32);
    if (ecg.size() < RATE || !(ecg.std().getDouble() > 0)) {
      throw new IOException(file + " must hold a second or more of finite samples that vary");
    }
    return ecg;
  }

  private static NdArray pixels(Figure figure) {
    return Images.from(figure.size(900, 350).toBufferedImage());
  }
}
