import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.UINT16;
import static org.ndcl.core.DType.UINT8;

import java.io.IOException;
import java.nio.file.Path;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.core.Shape;
import org.ndcl.io.Images;

/**
 * Finds the bright regions of a photograph, prints the largest, and saves it without its noise and
 * with each region in a colour. The arguments name a PNG or JPEG file, and the picture. With none,
 * it makes a photograph of noisy discs.
 */
public final class Regions {
  private static final double SIGMA = 3;
  private static final int NARROWEST = 5;
  private static final int[][] TINTS = {
    {127, 30, 30}, {20, 110, 30}, {20, 60, 127}, {127, 100, 0}, {100, 20, 120}, {0, 110, 120}
  };

  private Regions() {}

  public static void main(String[] args) throws IOException {
    NdArray grey = args.length > 0 ? toGrey(Images.load(Path.of(args[0]))) : discs();
    NdArray smooth = Ndimage.gaussianFilter(grey, SIGMA);
    Ndimage.Labels regions = find(smooth);
    System.out.println(regions.count() + " regions");

    NdArray labels = regions.labels();
    NdArray areas = Nd.bincount(labels.ravel()).get("1:");
    for (long index : Nd.argsort(areas.negative()).get(":5").toLongArray()) {
      System.out.println("region " + (index + 1) + ": " + areas.getLong(index) + " pixels");
    }
    Images.save(Path.of(args.length > 1 ? args[1] : "regions.png"), paint(smooth, labels));
  }

  /** Returns the brightness, from 0 to 255. */
  static NdArray toGrey(NdArray photo) {
    NdArray colours = photo.get(photo.shape(2) < 3 ? "..., :1" : "..., :3");
    return colours.astype(FLOAT64).mean(2).divide(photo.dtype() == UINT16 ? 257 : 1);
  }

  /** Labels what is well above the mean and not too narrow. */
  static Ndimage.Labels find(NdArray smooth) {
    double level = smooth.mean().getDouble() + Math.max(smooth.std().getDouble(), 1);
    NdArray cores = Ndimage.minimumFilter(smooth.greater(level), NARROWEST);
    return Ndimage.label(Ndimage.maximumFilter(cores, NARROWEST));
  }

  /** Returns the photograph at half its brightness, with a tint added to each region. */
  static NdArray paint(NdArray grey, NdArray labels) {
    NdArray palette = Nd.zeros(Shape.of(TINTS.length + 1, 3), UINT8);
    palette.at("1:").set(Nd.asarray(TINTS, UINT8));
    NdArray choices = Nd.where(labels.greater(0), labels.remainder(TINTS.length).add(1), 0);
    return palette.get(choices).add(grey.divide(2).astype(UINT8).get("..., None"));
  }

  /** Returns three rows of four discs, which grow from the first to the last, under noise. */
  static NdArray discs() {
    NdArray y = Nd.arange(480).get(":, None");
    NdArray x = Nd.arange(640);
    NdArray radius = y.floorDivide(160).multiply(4).add(x.floorDivide(160)).multiply(4).add(12);
    NdArray distance = Nd.hypot(y.remainder(160).subtract(80), x.remainder(160).subtract(80));
    NdArray noise = Generator.of(1).standardNormal(distance.shape()).multiply(25);
    return Nd.where(distance.less(radius), 180.0, 70.0).add(noise).clip(0, 255);
  }
}
