package dev.dkm.graph;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The usual trees on a wider table: each node's features and degree, and their means one and two
 * links away.
 */
record NeighboursLearner(boolean directed) implements Learner {
  static final String ID = "neighbours";
  private static final String TREES = "boosting";
  private static final String BASIS = "basis";
  private static final String MODEL = "model";
  private static final String WEIGHT = "weight";

  /** Trees gain nothing from the smaller components. */
  private static final int COMPONENTS = 16;

  private static final int FEWEST_ROWS = 100;

  @Override
  public List<Offer> offer(Problem problem) {
    Schema schema = problem.schema();
    if (problem.rows().graph().isEmpty()
        || problem.purpose() == Problem.Purpose.NOISE
        || !problem.ids(Learner.class).contains(TREES)
        || !problem.create(Likelihood.class, problem.likelihood()).isUsualFor(schema)) {
      return List.of();
    }
    boolean wanted =
        problem.summary().rows() >= FEWEST_ROWS && !problem.options().hasAny(Option.NOISE_COLUMN);
    return List.of(
        Offer.of(
            Candidate.of(
                Spec.of(ID)
                    .with("directed", problem.options().get(GraphPlugin.DIRECTED).orElse(false))),
            wanted ? Offer.WORTH_TRYING + 1 : Offer.IF_NAMED));
  }

  @Override
  public Map<String, Matrix> fit(LearnerContext context, Job job) {
    Rows rows = job.rows();
    Graph graph = rows.graph().orElseThrow();
    Schema schema = context.schema();
    Matrix basis = NodeFeatures.of(graph).basis(context::compute);
    Table table = table(widened(graph, basis, context), rows);
    boolean classes = schema.task() == Task.CLASSIFICATION;
    List<String> targets =
        IntStream.range(0, schema.targets().size()).mapToObj(target -> "y" + target).toList();
    Options options =
        Options.target(targets.toArray(String[]::new))
            .with(Option.TASK, schema.task())
            .with(Option.MODEL, TREES)
            .with(Option.FOLDS, 1)
            .with(Option.SEED, (int) (job.seed() & Integer.MAX_VALUE))
            .with(Option.NUMERIC, table.columns().stream().map(Column::name).toList())
            .with(Option.SKIP_RULES, List.copyOf(context.ids(TableRule.class)));
    for (int t = 0; t < targets.size(); t++) {
      int target = t;
      double[] y =
          IntStream.range(0, rows.size()).mapToDouble(row -> rows.target(row, target)).toArray();
      if (classes && Arrays.stream(y).distinct().count() < 2) {
        return Map.of(BASIS, basis);
      }
      table = table.with(Column.of(targets.get(t), y));
    }
    double[] weights = IntStream.range(0, rows.size()).mapToDouble(rows::weight).toArray();
    if (Arrays.stream(weights).anyMatch(weight -> weight != 1)) {
      table = table.with(Column.of(WEIGHT, weights));
      options = options.with(Option.WEIGHT_COLUMN, WEIGHT);
    }
    return Map.of(BASIS, basis, MODEL, job.trainInner(table, options));
  }

  @Override
  public Predictor load(LearnerContext context, Map<String, Matrix> weights) {
    Matrix basis = Objects.requireNonNull(weights.get(BASIS));
    int outputs = context.schema().outputs();
    if (!weights.containsKey(MODEL)) {
      return rows -> Marginals.ofClasses(Matrix.filled(rows.size(), outputs, 1.0 / outputs));
    }
    Model model = context.open(weights.get(MODEL));
    Cache<SparseMatrix, Matrix> known = CacheBuilder.newBuilder().weakKeys().build();
    return rows -> {
      Graph graph = rows.graph().orElseThrow();
      Predictions made =
          model.predict(
              table(
                  known
                      .asMap()
                      .computeIfAbsent(graph.links(), links -> widened(graph, basis, context)),
                  rows));
      if (context.schema().task() == Task.REGRESSION) {
        return Marginals.gaussian(
            Matrix.of(rows.size(), outputs, (i, j) -> made.estimate(i, j).mean()),
            Matrix.filled(rows.size(), outputs, 0),
            IntStream.range(0, outputs)
                .mapToDouble(j -> rows.size() == 0 ? 1 : Math.pow(made.estimate(0, j).sd(), 2))
                .toArray());
      }
      // A fold may lack a rare class.
      int[] places = model.info().classes().stream().mapToInt(Integer::parseInt).toArray();
      double[][] all = new double[rows.size()][outputs];
      for (int row = 0; row < all.length; row++) {
        double[] p = made.probabilities(row);
        for (int c = 0; c < p.length; c++) {
          all[row][places[c]] = p[c];
        }
      }
      return Marginals.ofClasses(Matrix.of(all.length, outputs, (i, j) -> all[i][j]));
    };
  }

  private Matrix widened(Graph graph, Matrix basis, LearnerContext context) {
    Matrix own =
        NodeFeatures.beside(
            NodeFeatures.of(graph).under(basis, COMPONENTS, context::compute),
            NodeFeatures.degrees(graph, directed));
    Matrix all = own;
    for (SparseMatrix side : Averages.sides(graph.links(), directed)) {
      SparseMatrix mean = Averages.mean(side);
      Matrix near = context.compute(Matrices.product(mean, Expr.of(own)));
      all =
          NodeFeatures.beside(
              all,
              NodeFeatures.beside(near, context.compute(Matrices.product(mean, Expr.of(near)))));
    }
    return all;
  }

  /** Rounded, so that the order of a sum's terms moves no node across a threshold. */
  private static Table table(Matrix all, Rows rows) {
    int[] nodes = IntStream.range(0, rows.size()).map(rows::node).toArray();
    return Table.of(
        IntStream.range(0, all.columns())
            .mapToObj(
                j ->
                    Column.of(
                        "x" + j,
                        IntStream.of(nodes)
                            .mapToDouble(node -> Math.rint(0x1p20 * all.get(node, j)) * 0x1p-20)
                            .toArray()))
            .toList());
  }
}
