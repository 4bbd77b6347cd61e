package org.ndcl.internal.format.plot;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Paint;
import java.awt.Rectangle;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.font.FontRenderContext;
import java.awt.geom.AffineTransform;
import java.awt.geom.PathIterator;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;

/**
 * The picture that XChart paints on. {@link BufferedImage#createGraphics} would connect to the
 * display, and fail if that is gone. Only a setting for the whole JVM prevents that, and it would
 * take the application's windows away.
 */
final class Canvas extends PartialGraphics {
  static final FontRenderContext TEXT = new FontRenderContext(null, true, true);

  private static final double FLATNESS = 0.05;

  final BufferedImage image;

  private final int[] pixels;
  private final int width;
  private final Rectangle bounds;
  private final AffineTransform transform = new AffineTransform();
  private Color colour = Color.BLACK;
  private double lineWidth = 1;

  Canvas(int width, int height) {
    this.width = width;
    bounds = new Rectangle(width, height);
    image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    pixels = ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
  }

  /** Paints over a pixel, if the picture has it. */
  void blend(int x, int y, int rgb, double opacity) {
    if (x >= 0 && x < width && y >= 0 && y < bounds.height) {
      int weight = (int) (opacity * 256 + 0.5);
      int old = pixels[y * width + x];
      int redAndBlue = (rgb & 0xff00ff) * weight + (old & 0xff00ff) * (256 - weight);
      int green = (rgb & 0xff00) * weight + (old & 0xff00) * (256 - weight);
      pixels[y * width + x] = ((redAndBlue & 0xff00ff00) | (green & 0xff0000)) >>> 8;
    }
  }

  /** The whole pixels that stand for a rectangle, so that its edges are sharp. */
  Rectangle pixelsOf(Rectangle2D rectangle) {
    double zoom = transform.getScaleX();
    double x = rectangle.getX() * zoom + transform.getTranslateX();
    double y = rectangle.getY() * zoom + transform.getTranslateY();
    return new Rectangle(
        (int) Math.round(x),
        (int) Math.round(y),
        length(x, rectangle.getWidth() * zoom),
        length(y, rectangle.getHeight() * zoom));
  }

  /** Thin lines of one width stay equal wherever they lie. */
  private static int length(double start, double exact) {
    return (int) (exact < 8 ? Math.round(exact) : Math.round(start + exact) - Math.round(start));
  }

  @Override
  public void fill(Shape shape) {
    if (shape instanceof Rectangle2D rectangle) {
      Rectangle box = pixelsOf(rectangle).intersection(bounds);
      for (int y = box.y; y < box.y + box.height && box.width > 0; y++) {
        pixels[y * width + box.x] = colour.getRGB() & 0xffffff;
        repeatFirst(y * width + box.x, box.width);
      }
      return;
    }
    Shape placed = transform.createTransformedShape(shape);
    Rectangle box = placed.getBounds();
    if (box.intersects(bounds)) {
      Outline outline = new Outline(box);
      forEachEdge(placed, outline);
      outline.paint(this, colour.getRGB());
    }
  }

  /** Copies a pixel along its row, which is quick before the JIT has compiled any loop. */
  private void repeatFirst(int start, int count) {
    for (int done = 1; done < count; done *= 2) {
      System.arraycopy(pixels, start, pixels, start + done, Math.min(done, count - done));
    }
  }

  /** Draws a shape whose edges are all level or upright, as those of axes and legends are. */
  @Override
  public void draw(Shape shape) {
    forEachEdge(
        shape,
        (x0, y0, x1, y1) ->
            fill(
                new Rectangle2D.Double(
                    Math.min(x0, x1) - lineWidth / 2,
                    Math.min(y0, y1) - lineWidth / 2,
                    Math.abs(x1 - x0) + lineWidth,
                    Math.abs(y1 - y0) + lineWidth)));
  }

  interface EdgeConsumer {
    void accept(double x0, double y0, double x1, double y1);
  }

  private static void forEachEdge(Shape shape, EdgeConsumer consumer) {
    double[] point = new double[6];
    double[] start = new double[2];
    for (PathIterator path = shape.getPathIterator(null, FLATNESS); !path.isDone(); path.next()) {
      double x = point[0];
      double y = point[1];
      switch (path.currentSegment(point)) {
        case PathIterator.SEG_MOVETO -> System.arraycopy(point, 0, start, 0, 2);
        case PathIterator.SEG_CLOSE -> consumer.accept(x, y, start[0], start[1]);
        default -> consumer.accept(x, y, point[0], point[1]);
      }
    }
  }

  @Override
  public void setColor(Color next) {
    colour = next;
  }

  @Override
  public void setPaint(Paint paint) {
    colour = (Color) paint;
  }

  @Override
  public void setStroke(Stroke stroke) {
    lineWidth = ((BasicStroke) stroke).getLineWidth();
  }

  @Override
  public AffineTransform getTransform() {
    return new AffineTransform(transform);
  }

  @Override
  public void setTransform(AffineTransform next) {
    transform.setTransform(next);
  }

  @Override
  public void transform(AffineTransform further) {
    transform.concatenate(further);
  }

  @Override
  public FontRenderContext getFontRenderContext() {
    return TEXT;
  }
}
