import static org.ndcl.core.DType.FLOAT32;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.ndcl.Autodiff;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Optimizer;
import org.ndcl.Scope;
import org.ndcl.Special;
import org.ndcl.core.Shape;
import org.ndcl.io.Figure;
import org.ndcl.io.Plot;

/**
 * Trains a small network with Adam to tell three spiral arms apart. It is then right for over 98%
 * of new points. Its answers are drawn to the PNG file that the argument names, or else to {@code
 * spirals.png}.
 */
public final class Spirals {
  private static final int ARMS = 3;
  private static final int WIDTH = 32;
  private static final int BATCH = 96;
  private static final int STEPS = 400;

  private Spirals() {}

  record Layer(NdArray weights, NdArray bias) {
    static Layer of(int inputs, int outputs, Generator random) {
      NdArray weights =
          random.normal(0, Math.sqrt(2.0 / inputs), Shape.of(inputs, outputs), FLOAT32);
      return new Layer(weights, Nd.zeros(outputs, FLOAT32));
    }

    NdArray apply(NdArray x) {
      return x.matmul(weights).add(bias);
    }
  }

  /** Points in the plane, one to a row, and the arm of each. */
  record Sample(NdArray points, NdArray arms) {}

  public static void main(String[] args) throws IOException {
    Generator random = Generator.of(1);
    List<Layer> network = train(random);
    Sample unseen = sample(3000, random);
    System.out.printf(
        Locale.ROOT, "It is right for %.1f%% of new points.%n", 100 * accuracy(network, unseen));

    Path picture = Path.of(args.length > 0 ? args[0] : "spirals.png");
    draw(picture, network, unseen);
    System.out.println("Its answers: " + picture);
  }

  static List<Layer> train(Generator random) {
    List<Layer> network =
        List.of(
            Layer.of(2, WIDTH, random),
            Layer.of(WIDTH, WIDTH, random),
            Layer.of(WIDTH, ARMS, random));
    Optimizer<List<Layer>> adam = Optimizer.adam(network, 0.01);
    for (int step = 0; step < STEPS; step++) {
      try (Scope scope = Nd.scope()) {
        Sample batch = sample(BATCH, random);
        adam.step(Autodiff.grad(layers -> crossEntropy(layers, batch), network));
      }
    }
    return network;
  }

  static NdArray crossEntropy(List<Layer> network, Sample batch) {
    NdArray logProbabilities = Special.logSoftmax(scores(network, batch.points()), 1);
    return Nd.takeAlongAxis(logProbabilities, batch.arms().get(":, None"), 1).mean().negative();
  }

  static NdArray scores(List<Layer> network, NdArray points) {
    NdArray x = network.get(0).apply(points);
    for (Layer layer : network.subList(1, network.size())) {
      x = layer.apply(x.maximum(0));
    }
    return x;
  }

  static double accuracy(List<Layer> network, Sample sample) {
    return scores(network, sample.points()).argmax(1).equal(sample.arms()).mean().getDouble();
  }

  /** Each arm makes one turn. */
  static Sample sample(int count, Generator random) {
    NdArray arms = Nd.arange(count).remainder(ARMS);
    NdArray radius = random.uniform(0.1, 1, Shape.of(count));
    NdArray angle = radius.add(arms.divide(ARMS)).multiply(2 * Math.PI);
    NdArray points = Nd.stack(List.of(angle.cos(), angle.sin()), 1).multiply(radius.get(":, None"));
    return new Sample(points.add(random.normal(0, 0.04, points.shape())).astype(FLOAT32), arms);
  }

  static void draw(Path picture, List<Layer> network, Sample sample) throws IOException {
    NdArray answers = scores(network, sample.points()).argmax(1);
    NdArray x = sample.points().get(":, 0");
    NdArray y = sample.points().get(":, 1");
    NdArray isRight = answers.equal(sample.arms());
    NdArray first = isRight.logicalAnd(answers.equal(0));
    Figure figure = Plot.scatter(x.get(first), y.get(first));
    for (int arm = 1; arm < ARMS; arm++) {
      NdArray chosen = isRight.logicalAnd(answers.equal(arm));
      figure.scatter(x.get(chosen), y.get(chosen));
    }
    figure
        .scatter(x.get(isRight.logicalNot()), y.get(isRight.logicalNot()))
        .named("arm 0", "arm 1", "arm 2", "wrong")
        .title("The network's answers for new points")
        .size(720, 640)
        .save(picture);
  }
}
