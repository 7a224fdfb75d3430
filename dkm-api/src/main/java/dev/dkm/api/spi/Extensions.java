package dev.dkm.api.spi;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.Splitter;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.api.spi.learner.Learner;
import java.util.function.Function;

/** Where a plugin offers its factories. */
public interface Extensions {
  /**
   * Offers a factory.
   *
   * @param kind {@link Kernel}, {@link ColumnKernel}, {@link Likelihood}, {@link Learner}, {@link
   *     ColumnKind}, {@link DataKind}, {@link TableRule}, {@link Splitter}, {@link Adviser}, {@link
   *     InputLayer}, {@link Layer}, {@link Recipe}, {@link InducingSelector}, {@link Optimiser},
   *     {@link Augmentation} or {@link DataReader}
   * @param id lower-case words joined by hyphens. Model files hold it, so it must never change
   * @param summary one line for {@code dkm plugins}
   * @param factory reads all of its settings at once, and must work with none given
   */
  <T> void add(Class<T> kind, String id, String summary, Function<Settings, ? extends T> factory);

  /**
   * Offers an option, which then has a flag and a config key. A recipe, a learner and a reader find
   * its value in their {@link Options}, and any factory in {@link Settings#option}.
   */
  void add(Option<?> option);
}
