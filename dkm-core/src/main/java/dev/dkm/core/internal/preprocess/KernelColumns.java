package dev.dkm.core.internal.preprocess;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Spec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What the options' kernel asks of a table's columns.
 *
 * @param used those that it is on
 * @param named those of them that it names in full, which are kept even if they look like ids
 * @param categories those that it takes for categories
 */
record KernelColumns(Set<String> used, Set<String> named, Set<String> categories) {
  static KernelColumns of(Options options, List<String> inputs) {
    KernelColumns columns = new KernelColumns(new HashSet<>(), new HashSet<>(), new HashSet<>());
    List<Spec> factors =
        options.get(Option.KERNEL).filter(ColumnNames::areIn).stream()
            .flatMap(ColumnNames::factors)
            .toList();
    for (Spec factor : factors) {
      String written = ColumnNames.of(factor);
      List<String> names = ColumnNames.select(written, inputs);
      columns.used.addAll(names);
      if (!written.endsWith(ColumnNames.ALL)) {
        columns.named.addAll(names);
      }
      if (ColumnNames.kernel(factor).id().equals("category") && !written.equals(ColumnNames.ALL)) {
        columns.categories.addAll(names);
      }
    }
    List<String> whole =
        options.get(Option.PRECOMPUTED).orElse(false)
            ? inputs
            : options.get(Option.TIME_COLUMN).stream().toList();
    columns.used.addAll(whole);
    columns.named.addAll(whole);
    return columns;
  }
}
