package dev.dkm.spark.example;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Images;
import dev.dkm.core.Dkm;
import dev.dkm.spark.DkmClassifier;
import dev.dkm.spark.DkmModel;
import dev.dkm.spark.DkmRegressor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** An example job: trains on a CSV file or a folder of images, and saves the model. */
public final class TrainJob {
  private static final int TYPED_LINES = 10_000;

  private TrainJob() {}

  /** Takes DATA, MODEL and a config file, which for a table names the target. */
  public static void main(String[] args) {
    if (args.length != 3) {
      throw new InputException("Give three arguments: DATA MODEL CONFIG.json.");
    }
    Options options = Dkm.create().readOptions(Path.of(args[2]));
    SparkSession spark = SparkSession.builder().appName("dkm").getOrCreate();
    try {
      DkmModel model =
          Files.isDirectory(Path.of(args[0]))
              ? images(spark, Path.of(args[0]), options)
              : table(spark, args[0], options);
      model.model().save(Path.of(args[1]));
    } finally {
      spark.stop();
    }
  }

  private static DkmModel table(SparkSession spark, String path, Options options) {
    String target = options.get(Option.TARGET).orElse(List.of("label")).get(0);
    Dataset<Row> rows = csv(spark, path);
    return new DkmRegressor()
        .setInputCols(rows.drop(target).columns())
        .setLabelCol(target)
        .setOptions(options)
        .fit(rows);
  }

  /**
   * The first lines settle the types, which spares a reading of the whole file. A later cell of
   * another type is an error.
   */
  private static Dataset<Row> csv(SparkSession spark, String path) {
    Dataset<String> head =
        spark.createDataset(spark.read().textFile(path).takeAsList(TYPED_LINES), Encoders.STRING());
    StructType schema = new StructType();
    for (StructField field :
        spark
            .read()
            .option("header", true)
            .option("inferSchema", true)
            .csv(head)
            .schema()
            .fields()) {
      schema =
          schema.add(
              field.name(),
              field.dataType().equals(DataTypes.IntegerType)
                  ? DataTypes.DoubleType
                  : field.dataType());
    }
    return spark.read().option("header", true).option("mode", "FAILFAST").schema(schema).csv(path);
  }

  /**
   * Benchmark folders fit on the driver. Your own images would come from Spark's image source, or
   * Parquet.
   */
  private static DkmModel images(SparkSession spark, Path folder, Options options) {
    Images images = (Images) Dkm.create().read(folder);
    List<Row> rows =
        IntStream.range(0, images.rows())
            .mapToObj(images::get)
            .map(image -> RowFactory.create(image.pixels(), image.label()))
            .toList();
    return new DkmClassifier()
        .setImageSize(images.shape().width(), images.shape().height(), images.shape().columns())
        .setOptions(options)
        .fit(spark.createDataFrame(rows, StructType.fromDDL("features binary, label string")));
  }
}
