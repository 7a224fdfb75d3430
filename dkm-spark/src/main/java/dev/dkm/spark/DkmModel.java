package dev.dkm.spark;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Iterators;
import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Cells;
import dev.dkm.core.distributed.Host;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serial;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A model that scores DataFrames, wherever it was trained. A saved stage holds the usual file, as
 * model.dkm.
 */
public final class DkmModel extends org.apache.spark.ml.Model<DkmModel>
    implements DkmParams<DkmModel>, MLWritable {
  @Serial private static final long serialVersionUID = 1;
  private static final String FILE = "model.dkm";
  private static final int ROWS_AT_ONCE = 256;

  /** Keyed by the identity of a broadcast's bytes, which live as long as the broadcast. */
  private static final LoadingCache<byte[], Model> MODELS =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(bytes -> Host.load(bytes, 1)));

  private final String uid;
  private byte[] file = {};

  /** For Spark's readers, which then fill the model in. */
  public DkmModel(String uid) {
    this.uid = uid;
    Columns.setDefaults(this);
  }

  /** Wraps a model that was trained or loaded on one machine. */
  public static DkmModel of(Model model) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      model.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    DkmModel stage = new DkmModel(Identifiable.randomUID("dkmModel"));
    stage.file = bytes.toByteArray();
    stage.set(
        stage.textLabels(),
        model.info().classes().stream()
            .anyMatch(label -> Double.isNaN(Cells.number(label, false))));
    return stage;
  }

  /** The reader of saved models. */
  public static MLReader<DkmModel> read() {
    return new DefaultParamsReader<>() {
      @Override
      public DkmModel load(String folder) {
        DkmModel stage = super.load(folder);
        Path path = new Path(folder, FILE);
        try (InputStream in = path.getFileSystem(sc().hadoopConfiguration()).open(path)) {
          stage.file = in.readAllBytes();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        return stage;
      }
    };
  }

  /** The model for one machine; its {@code save} writes the file that {@code dkm predict} reads. */
  public Model model() {
    return Host.load(file, Runtime.getRuntime().availableProcessors());
  }

  /**
   * Whether a classifier's predictions are text; otherwise they are numbers, as Spark's evaluators
   * need.
   */
  public BooleanParam textLabels() {
    return new BooleanParam(this, "textLabels", "whether predicted classes are text");
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public DkmModel copy(ParamMap extra) {
    DkmModel copy = new DkmModel(uid);
    copy.file = file;
    return copyValues(copy, extra).setParent(parent());
  }

  @Override
  public MLWriter write() {
    return new DefaultParamsWriter(this) {
      @Override
      public void saveImpl(String folder) {
        super.saveImpl(folder);
        Path path = new Path(folder, FILE);
        try (OutputStream out = path.getFileSystem(sc().hadoopConfiguration()).create(path)) {
          out.write(file);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }

  @Override
  public StructType transformSchema(StructType schema) {
    ModelInfo info = MODELS.getUnchecked(file).info();
    layout(schema);
    return Columns.withOutputs(
        schema, this, info.task(), (Boolean) getOrDefault(textLabels()), info.targets());
  }

  @Override
  public Dataset<Row> transform(Dataset<?> frame) {
    StructType schema = transformSchema(frame.schema());
    Layout layout = layout(frame.schema());
    boolean text = (Boolean) getOrDefault(textLabels());
    Broadcast<byte[]> shared =
        JavaSparkContext.fromSparkContext(frame.sparkSession().sparkContext()).broadcast(file);
    MapPartitionsFunction<Row, Row> score =
        part ->
            Iterators.concat(
                Iterators.transform(
                    Iterators.partition(part, ROWS_AT_ONCE),
                    rows -> score(MODELS.getUnchecked(shared.value()), layout, text, rows)));
    return frame.toDF().mapPartitions(score, Encoders.row(schema));
  }

  private Layout layout(StructType schema) {
    Model model = MODELS.getUnchecked(file);
    ModelInfo info = model.info();
    return Layout.of(
            schema,
            this,
            info.inputs(),
            info.imageShape()
                .map(shape -> List.of(shape.width(), shape.height(), shape.columns()))
                .orElse(List.of()))
        .withSides(
            schema,
            Host.sideColumns(model).stream()
                .filter(List.of(schema.fieldNames())::contains)
                .toList());
  }

  private static Iterator<Row> score(Model model, Layout layout, boolean text, List<Row> rows) {
    Predictions predictions = model.predict(layout.read(rows, null), Driver.LOGGING);
    return IntStream.range(0, rows.size())
        .mapToObj(
            row -> {
              List<Object> cells =
                  new ArrayList<>(CollectionConverters.asJava(rows.get(row).toSeq()));
              if (model.info().task() == Task.CLASSIFICATION) {
                cells.add(
                    text
                        ? predictions.label(row)
                        : (Object) Cells.number(predictions.label(row), false));
                cells.add(Vectors.dense(predictions.probabilities(row)));
              } else {
                for (int target = 0; target < model.info().targets().size(); target++) {
                  Estimate estimate = predictions.estimate(row, target);
                  cells.addAll(List.of(estimate.mean(), estimate.sd()));
                }
              }
              return RowFactory.create(cells.toArray());
            })
        .iterator();
  }
}
