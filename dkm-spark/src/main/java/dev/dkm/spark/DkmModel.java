package dev.dkm.spark;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Cells;
import dev.dkm.spark.internal.Host;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serial;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;

/**
 * A model that scores DataFrames, wherever it was trained. A saved stage holds the usual file, as
 * model.dkm.
 */
public final class DkmModel extends org.apache.spark.ml.Model<DkmModel>
    implements DkmParams<DkmModel>, MLWritable {
  @Serial private static final long serialVersionUID = 1;
  private static final String FILE = "model.dkm";

  /** A batch of rows to score, and the most that their inputs may take. */
  private static final int BATCH_ROWS = 4096;

  private static final int BATCH_BYTES = 1 << 24;

  /** Keyed by the identity of a broadcast's bytes, which live as long as the broadcast. */
  private static final LoadingCache<byte[], Model> MODELS =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(bytes -> Host.load(bytes, 1)));

  /** A warning for each batch would flood the log. */
  private static final Listener WARNINGS =
      new Listener() {
        private final AtomicLong count = new AtomicLong();

        @Override
        public void warning(String message) {
          if (Long.bitCount(count.incrementAndGet()) == 1) {
            LoggerFactory.getLogger(DkmModel.class).warn(message);
          }
        }
      };

  private final String uid;
  private byte[] file = {};

  /** For Spark's readers, which then fill the model in. */
  public DkmModel(String uid) {
    this.uid = uid;
    Columns.setDefaults(this);
    // A stage that the first release saved keeps its columns; later ones save another default.
    setDefault(rawPredictionCol(), "");
    setDefault(declaredClasses(), 0);
  }

  /** Wraps a model that was trained or loaded on one machine. */
  public static DkmModel of(Model model) {
    return of(Identifiable.randomUID("dkmModel"), model);
  }

  static DkmModel of(String uid, Model model) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      model.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    DkmModel stage = new DkmModel(uid);
    Columns.setDefaults(stage);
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

  /** How many classes the label's metadata counted; the vectors have at least so many entries. */
  public IntParam declaredClasses() {
    return new IntParam(this, "declaredClasses", "classes in the label's metadata");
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
    Layout.of(schema, this, MODELS.getUnchecked(file));
    return outputs(schema).appendedTo(schema);
  }

  @Override
  public Dataset<Row> transform(Dataset<?> frame) {
    Layout layout = Layout.of(frame.schema(), this, MODELS.getUnchecked(file));
    Outputs outputs = outputs(frame.schema());
    // Refuses a name that is taken.
    outputs.appendedTo(frame.schema());
    if (outputs.columns().isEmpty()) {
      return frame.toDF();
    }
    Broadcast<byte[]> shared =
        JavaSparkContext.fromSparkContext(frame.sparkSession().sparkContext()).broadcast(file);
    return Batches.appended(
        frame,
        layout.sources(),
        outputs.appendedTo(new StructType()),
        (int) Math.max(1, Math.min(BATCH_ROWS, BATCH_BYTES / layout.inputs().bytes())),
        rows -> {
          Predictions made =
              MODELS.getUnchecked(shared.value()).predict(layout.read(rows), WARNINGS);
          return IntStream.range(0, rows.size())
              .mapToObj(row -> outputs.values(made, row))
              .toList();
        });
  }

  private Outputs outputs(StructType schema) {
    ModelInfo info = MODELS.getUnchecked(file).info();
    return info.task() == Task.REGRESSION
        ? Outputs.ofRegression(this, info.targets())
        : Outputs.ofClasses(
            schema,
            this,
            (Boolean) getOrDefault(textLabels()),
            info.classes(),
            (Integer) getOrDefault(declaredClasses()));
  }
}
