package dev.dkm.spark;

import com.google.common.collect.Iterators;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Appends columns to a DataFrame, a batch of rows at a time. */
final class Batches {
  private Batches() {}

  /** Gives each row's new cells. */
  interface Scorer extends Serializable {
    List<Stream<Object>> apply(List<Row> rows);
  }

  /** The scorer sees only some of the columns. */
  static Dataset<Row> appended(
      Dataset<?> frame, List<StructField> read, StructType added, int size, Scorer scorer) {
    Dataset<Row> own = frame.toDF();
    StructType schema = own.schema();
    int[] places = read.stream().mapToInt(field -> schema.fieldIndex(field.name())).toArray();
    MapPartitionsFunction<Row, Row> score =
        part ->
            Iterators.concat(
                Iterators.transform(
                    Iterators.partition(part, size),
                    batch ->
                        Streams.zip(
                                batch.stream(),
                                scorer
                                    .apply(
                                        batch.stream()
                                            .map(
                                                row ->
                                                    RowFactory.create(
                                                        IntStream.of(places)
                                                            .mapToObj(row::get)
                                                            .toArray()))
                                            .toList())
                                    .stream(),
                                (row, more) ->
                                    RowFactory.create(
                                        Stream.concat(
                                                IntStream.range(0, row.size()).mapToObj(row::get),
                                                more)
                                            .toArray()))
                            .iterator()));
    StructField[] all = ObjectArrays.concat(schema.fields(), added.fields(), StructField.class);
    return identified(own.mapPartitions(score, Encoders.row(new StructType(all))), own, all);
  }

  /**
   * Mapping makes new columns without metadata, which {@code frame.col} and a table's alias would
   * no longer find. Spark would renumber them again in a projection, so they are named where they
   * are made.
   */
  private static Dataset<Row> identified(
      Dataset<Row> mapped, Dataset<Row> frame, StructField[] fields) {
    SerializeFromObject plan = (SerializeFromObject) mapped.queryExecution().analyzed();
    List<Attribute> old = CollectionConverters.asJava(frame.queryExecution().analyzed().output());
    List<NamedExpression> columns =
        IntStream.range(0, fields.length)
            .<NamedExpression>mapToObj(
                i -> {
                  Alias made = (Alias) plan.serializer().apply(i);
                  NamedExpression known = i < old.size() ? old.get(i) : made;
                  return new Alias(
                      made.child(),
                      known.name(),
                      known.exprId(),
                      known.qualifier(),
                      scala.Option.apply(fields[i].metadata()),
                      made.nonInheritableMetadataKeys());
                })
            .toList();
    return org.apache.spark.sql.classic.Dataset.ofRows(
        mapped.queryExecution().sparkSession(),
        new SerializeFromObject(CollectionConverters.asScala(columns).toSeq(), plan.child()));
  }
}
