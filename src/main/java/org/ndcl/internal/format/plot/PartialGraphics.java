package org.ndcl.internal.format.plot;

import java.awt.Color;
import java.awt.Composite;
import java.awt.Font;
import java.awt.FontMetrics;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.GraphicsConfiguration;
import java.awt.Image;
import java.awt.Paint;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.font.GlyphVector;
import java.awt.geom.AffineTransform;
import java.awt.image.BufferedImage;
import java.awt.image.BufferedImageOp;
import java.awt.image.ImageObserver;
import java.awt.image.RenderedImage;
import java.awt.image.renderable.RenderableImage;
import java.text.AttributedCharacterIterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The methods of {@link Graphics2D} that a {@link Canvas} has no use for. XChart draws text as
 * outlines and a frame has no data to clip, so fonts, hints and clips are ignored. It never calls
 * the rest.
 */
@SuppressWarnings("checkstyle:ParameterNumber") // The JDK sets these signatures.
abstract class PartialGraphics extends Graphics2D {
  @Override
  public void dispose() {}

  @Override
  public @Nullable Shape getClip() {
    return null;
  }

  @Override
  public Object getRenderingHint(RenderingHints.Key a) {
    return RenderingHints.VALUE_ANTIALIAS_ON;
  }

  @Override
  public void setClip(Shape a) {}

  @Override
  public void setClip(int a, int b, int c, int d) {
    throw unused();
  }

  @Override
  public void setFont(Font a) {}

  @Override
  public void setRenderingHint(RenderingHints.Key a, Object b) {}

  @Override
  public void addRenderingHints(Map<?, ?> a) {
    throw unused();
  }

  @Override
  public void clearRect(int a, int b, int c, int d) {
    throw unused();
  }

  @Override
  public void clip(Shape a) {
    throw unused();
  }

  @Override
  public void clipRect(int a, int b, int c, int d) {
    throw unused();
  }

  @Override
  public void copyArea(int a, int b, int c, int d, int e, int f) {
    throw unused();
  }

  @Override
  public Graphics create() {
    throw unused();
  }

  @Override
  public void drawArc(int a, int b, int c, int d, int e, int f) {
    throw unused();
  }

  @Override
  public void drawGlyphVector(GlyphVector a, float b, float c) {
    throw unused();
  }

  @Override
  public boolean drawImage(Image a, AffineTransform b, ImageObserver c) {
    throw unused();
  }

  @Override
  public void drawImage(BufferedImage a, BufferedImageOp b, int c, int d) {
    throw unused();
  }

  @Override
  public boolean drawImage(Image a, int b, int c, ImageObserver d) {
    throw unused();
  }

  @Override
  public boolean drawImage(Image a, int b, int c, int d, int e, ImageObserver f) {
    throw unused();
  }

  @Override
  public boolean drawImage(Image a, int b, int c, Color d, ImageObserver e) {
    throw unused();
  }

  @Override
  public boolean drawImage(Image a, int b, int c, int d, int e, Color f, ImageObserver g) {
    throw unused();
  }

  @Override
  public boolean drawImage(
      Image a, int b, int c, int d, int e, int f, int g, int h, int i, ImageObserver j) {
    throw unused();
  }

  @Override
  public boolean drawImage(
      Image a, int b, int c, int d, int e, int f, int g, int h, int i, Color j, ImageObserver k) {
    throw unused();
  }

  @Override
  public void drawLine(int a, int b, int c, int d) {
    throw unused();
  }

  @Override
  public void drawOval(int a, int b, int c, int d) {
    throw unused();
  }

  @Override
  public void drawPolygon(int[] a, int[] b, int c) {
    throw unused();
  }

  @Override
  public void drawPolyline(int[] a, int[] b, int c) {
    throw unused();
  }

  @Override
  public void drawRenderableImage(RenderableImage a, AffineTransform b) {
    throw unused();
  }

  @Override
  public void drawRenderedImage(RenderedImage a, AffineTransform b) {
    throw unused();
  }

  @Override
  public void drawRoundRect(int a, int b, int c, int d, int e, int f) {
    throw unused();
  }

  @Override
  public void drawString(String a, int b, int c) {
    throw unused();
  }

  @Override
  public void drawString(String a, float b, float c) {
    throw unused();
  }

  @Override
  public void drawString(AttributedCharacterIterator a, int b, int c) {
    throw unused();
  }

  @Override
  public void drawString(AttributedCharacterIterator a, float b, float c) {
    throw unused();
  }

  @Override
  public void fillArc(int a, int b, int c, int d, int e, int f) {
    throw unused();
  }

  @Override
  public void fillOval(int a, int b, int c, int d) {
    throw unused();
  }

  @Override
  public void fillPolygon(int[] a, int[] b, int c) {
    throw unused();
  }

  @Override
  public void fillRect(int a, int b, int c, int d) {
    throw unused();
  }

  @Override
  public void fillRoundRect(int a, int b, int c, int d, int e, int f) {
    throw unused();
  }

  @Override
  public Color getBackground() {
    throw unused();
  }

  @Override
  public Rectangle getClipBounds() {
    throw unused();
  }

  @Override
  public Color getColor() {
    throw unused();
  }

  @Override
  public Composite getComposite() {
    throw unused();
  }

  @Override
  public GraphicsConfiguration getDeviceConfiguration() {
    throw unused();
  }

  @Override
  public Font getFont() {
    throw unused();
  }

  @Override
  public FontMetrics getFontMetrics(Font a) {
    throw unused();
  }

  @Override
  public Paint getPaint() {
    throw unused();
  }

  @Override
  public RenderingHints getRenderingHints() {
    throw unused();
  }

  @Override
  public Stroke getStroke() {
    throw unused();
  }

  @Override
  public boolean hit(Rectangle a, Shape b, boolean c) {
    throw unused();
  }

  @Override
  public void rotate(double a) {
    throw unused();
  }

  @Override
  public void rotate(double a, double b, double c) {
    throw unused();
  }

  @Override
  public void scale(double a, double b) {
    throw unused();
  }

  @Override
  public void setBackground(Color a) {
    throw unused();
  }

  @Override
  public void setComposite(Composite a) {
    throw unused();
  }

  @Override
  public void setPaintMode() {
    throw unused();
  }

  @Override
  public void setRenderingHints(Map<?, ?> a) {
    throw unused();
  }

  @Override
  public void setXORMode(Color a) {
    throw unused();
  }

  @Override
  public void shear(double a, double b) {
    throw unused();
  }

  @Override
  public void translate(int a, int b) {
    throw unused();
  }

  @Override
  public void translate(double a, double b) {
    throw unused();
  }

  private static AssertionError unused() {
    return new AssertionError("a figure's frame needs only fill and draw");
  }
}
