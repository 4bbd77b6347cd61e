package org.ndcl.internal.format.image;

/**
 * The heatmap's colour map: a helix in Björn Ottosson's Oklab space, where equal distances look
 * equal. A helix has constant speed and rises steadily, so the map is uniform both in colour and in
 * grey. This one stays inside sRGB.
 */
public final class ColourMap {
  private static final double FIRST_LIGHTNESS = 0.29;
  private static final double LAST_LIGHTNESS = 0.92;
  private static final double FIRST_ANGLE = Math.toRadians(288);
  private static final double LAST_ANGLE = Math.toRadians(125);
  private static final double CENTRE_A = 0.045;
  private static final double CENTRE_B = 0.05;
  private static final double RADIUS = 0.147;

  private ColourMap() {}

  /** The colour {@code 0xRRGGBB} at a fraction of the way from the darkest to the lightest. */
  public static int rgb(double fraction) {
    double lightness = FIRST_LIGHTNESS + fraction * (LAST_LIGHTNESS - FIRST_LIGHTNESS);
    double angle = FIRST_ANGLE + fraction * (LAST_ANGLE - FIRST_ANGLE);
    return fromOklab(
        lightness,
        CENTRE_A + RADIUS * StrictMath.cos(angle),
        CENTRE_B + RADIUS * StrictMath.sin(angle));
  }

  /** Converts Oklab to sRGB, through the long, medium and short cone responses (LMS). */
  private static int fromOklab(double lightness, double a, double b) {
    double l = cube(lightness + 0.3963377774 * a + 0.2158037573 * b);
    double m = cube(lightness - 0.1055613458 * a - 0.0638541728 * b);
    double s = cube(lightness - 0.0894841775 * a - 1.2914855480 * b);
    int red = encode(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s);
    int green = encode(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s);
    int blue = encode(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
    return (red << 16) | (green << 8) | blue;
  }

  private static double cube(double x) {
    return x * x * x;
  }

  /** The transfer function of sRGB, to 8 bits. */
  private static int encode(double linear) {
    double encoded =
        linear <= 0.0031308 ? 12.92 * linear : 1.055 * StrictMath.pow(linear, 1 / 2.4) - 0.055;
    return (int) Math.round(255 * encoded);
  }
}
