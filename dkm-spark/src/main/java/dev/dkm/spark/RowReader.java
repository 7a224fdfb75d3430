package dev.dkm.spark;

import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Function2;

/** Reads the cells of rows in Spark's own binary form. */
final class RowReader {
  private final DataType[] types;
  private final List<Function2<SpecializedGetters, Object, Object>> stored;
  private final List<Function1<Object, Object>> values;

  RowReader(List<DataType> types) {
    this.types = types.toArray(DataType[]::new);
    stored = types.stream().map(type -> InternalRow.getAccessor(type, true)).toList();
    values = types.stream().map(CatalystTypeConverters::createToScalaConverter).toList();
  }

  Row row(UnsafeRow row) {
    @Nullable Object[] cells = new Object[types.length];
    for (int at = 0; at < cells.length; at++) {
      cells[at] = cell(row, at);
    }
    return RowFactory.create(cells);
  }

  @Nullable Object cell(UnsafeRow row, int at) {
    if (row.isNullAt(at)) {
      return null;
    }
    return types[at] instanceof DoubleType
        ? (Object) row.getDouble(at)
        : values.get(at).apply(stored.get(at).apply(row, at));
  }

  /** As {@link Field#isGap}, without making the cell. */
  boolean isGap(UnsafeRow row, int at) {
    return row.isNullAt(at)
        || (types[at] instanceof DoubleType && Double.isNaN(row.getDouble(at)))
        || (types[at] instanceof FloatType && Float.isNaN(row.getFloat(at)));
  }
}
