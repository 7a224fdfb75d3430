package dev.dkm.core.internal.plugin;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.NumericalException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.DataReader;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.InducingSelector;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.Splitter;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.network.trace.Catalogue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Every plugin's factories, by kind and id, and its options. */
@Singleton
public final class Registry implements Catalogue {
  private static final List<Class<?>> KINDS =
      List.of(
          Kernel.class,
          ColumnKernel.class,
          Likelihood.class,
          InputLayer.class,
          Layer.class,
          Recipe.class,
          Learner.class,
          ColumnKind.class,
          DataKind.class,
          TableRule.class,
          Splitter.class,
          Adviser.class,
          InducingSelector.class,
          Optimiser.class,
          Augmentation.class,
          DataReader.class);
  private static final Pattern ID = Pattern.compile("[a-z0-9]+(-[a-z0-9]+)*");

  private final Map<Class<?>, Map<String, Entry>> entries;
  private final List<Option<?>> options;

  /** The values that factories find in {@link Settings#option}. */
  private final Map<String, Object> values;

  /** Where what is made is recorded. */
  private final Usage used;

  /** Trains a model, for an adviser. The classes that do so lie above this one. */
  private final BiFunction<Dataset, Options, Model> trainer;

  private record Entry(Listing offer, Function<Settings, ?> factory) {}

  @Inject
  public Registry(Set<Plugin> plugins) {
    this(
        new LinkedHashMap<>(),
        new ArrayList<>(Option.builtIn()),
        Map.of(),
        new Usage(),
        (rows, given) -> {
          throw new InputException("This model cannot train again here; load it with Dkm.load.");
        });
    KINDS.forEach(kind -> entries.put(kind, new TreeMap<>()));
    Map<String, String> owners = new HashMap<>();
    options.forEach(option -> owners.put(option.name(), "dkm"));
    plugins.forEach(plugin -> register(plugin, owners));
  }

  private Registry(
      Map<Class<?>, Map<String, Entry>> entries,
      List<Option<?>> options,
      Map<String, Object> values,
      Usage used,
      BiFunction<Dataset, Options, Model> trainer) {
    this.trainer = trainer;
    this.used = used;
    this.entries = entries;
    this.options = options;
    this.values = values;
  }

  /** The same factories, seeing these values of the options. */
  public Registry with(Map<String, Object> optionValues) {
    return new Registry(entries, options, optionValues, new Usage(), trainer);
  }

  /**
   * The same factories and values, recording what each extension, and every one nested in it, uses.
   */
  public Registry recording(Usage into) {
    return new Registry(entries, options, values, into, trainer);
  }

  public Registry trainingBy(BiFunction<Dataset, Options, Model> own) {
    return new Registry(entries, options, values, used, own);
  }

  public Model fit(Dataset rows, Options given) {
    return trainer.apply(rows, given);
  }

  /** The first answer that an adviser gives. */
  public <T> T ask(Function<Adviser, Optional<T>> question) {
    return blaming(
        () ->
            all(Adviser.class).values().stream()
                .sorted(Comparator.comparingInt(adviser -> -adviser.priority()))
                .map(question)
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow(
                    () ->
                        new InputException(
                            "No plugin answers that; put dkm-advice and dkm-series on the class"
                                + " path.")));
  }

  /** The values that factories see. */
  public Options values() {
    return Options.of(values, options);
  }

  /** Each extension of a kind with its default settings, by id. */
  public <T> Map<String, T> all(Class<T> kind) {
    return Maps.toMap(ids(kind), id -> create(kind, Spec.of(id)));
  }

  /** The built-in options, then the plugins'. */
  public List<Option<?>> options() {
    return List.copyOf(options);
  }

  /** All extensions, by kind and then by id. */
  public List<Listing> offers() {
    return entries.values().stream()
        .flatMap(ids -> ids.values().stream())
        .map(Entry::offer)
        .toList();
  }

  @Override
  public Set<String> ids(Class<?> kind) {
    return Graphs.at(entries, kind).keySet();
  }

  @Override
  public <T> T create(Class<T> kind, Spec spec) {
    Made made = make(kind, spec);
    return kind.cast(
        made.givens.isEmpty()
            ? made.extension
            : GivenKernels.applied(made.givens, made.extension, kind));
  }

  @Override
  public Map<String, Given> givens(Spec likelihood) {
    return make(Likelihood.class, likelihood).givens;
  }

  /** Does some work. If a third party's plugin throws in it, the exception names the plugin. */
  public <T> T blaming(Supplier<T> work) {
    try {
      return work.get();
    } catch (InputException | NumericalException | CancellationException e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      Optional<String> culprit =
          Blame.of(
              e,
              entries.values().stream()
                  .flatMap(ids -> ids.values().stream())
                  .collect(
                      Collectors.toMap(
                          Entry::offer,
                          entry -> entry.factory().getClass().getNestHost(),
                          (a, b) -> a,
                          LinkedHashMap::new)));
      if (culprit.isEmpty()) {
        throw e;
      }
      throw new IllegalStateException(culprit.get(), e);
    }
  }

  private record Made(Object extension, Map<String, Given> givens) {}

  private Made make(Class<?> kind, Spec spec) {
    Entry entry = Graphs.at(entries, kind).get(spec.id());
    if (entry == null) {
      throw new InputException(
          "There is no %s '%s'; add its plugin with --plugin JAR, or use one of %s.",
          name(kind), spec.id(), String.join(", ", ids(kind)));
    }
    used.sources().put(entry.offer().key(), entry.offer().source());
    SpecSettings settings = new SpecSettings(spec, this, values, used);
    try {
      Object made =
          Objects.requireNonNull(
              kind.cast(entry.factory().apply(settings)), "its factory gave null");
      return new Made(
          made,
          settings.unread(
              made instanceof Kernel
                  || made instanceof ColumnKernel
                  || made instanceof ScalarLikelihood));
    } catch (InputException e) {
      throw e.at("In " + name(kind) + " '" + spec.id() + "'");
    }
  }

  private void register(Plugin plugin, Map<String, String> owners) {
    String source = PluginLoader.source(plugin.getClass());
    try {
      if (plugin.apiVersion() < 1 || plugin.apiVersion() > Plugin.API_VERSION) {
        throw new InputException(
            "It was built for API version %d and this dkm has version %d; upgrade dkm, or rebuild"
                + " the plugin against this dkm-api.",
            plugin.apiVersion(), Plugin.API_VERSION);
      }
      plugin.register(
          new Extensions() {
            @Override
            public <T> void add(
                Class<T> kind, String id, String summary, Function<Settings, ? extends T> factory) {
              put(new Entry(new Listing(kind, id, summary, source), factory));
            }

            @Override
            public void add(Option<?> option) {
              String owner = owners.putIfAbsent(option.name(), source);
              if (owner != null) {
                throw new InputException(
                    "The option %s is also declared by %s; remove one of the two, or rename it.",
                    option, owner);
              }
              options.add(option);
            }
          });
    } catch (InputException e) {
      throw e.at("Plugin " + source);
    } catch (RuntimeException | LinkageError e) {
      throw PluginLoader.failed(source, e);
    }
  }

  private void put(Entry entry) {
    Listing offer = entry.offer();
    Map<String, Entry> ids = entries.get(offer.kind());
    if (ids == null || !ID.matcher(offer.id()).matches()) {
      throw new InputException(
          "It offers '%s' as a %s; use a lower-case id with hyphens, and one of the kinds %s.",
          offer.id(),
          offer.kind().getSimpleName(),
          KINDS.stream().map(Class::getSimpleName).toList());
    }
    Entry earlier = ids.putIfAbsent(offer.id(), entry);
    if (earlier != null) {
      throw new InputException(
          "The %s '%s' is also offered by %s; remove one of the two, or change its id.",
          name(offer.kind()), offer.id(), earlier.offer().source());
    }
  }

  private static String name(Class<?> kind) {
    return kind.getSimpleName().replaceAll("(?<=.)([A-Z])", " $1").toLowerCase(Locale.ROOT);
  }

  /** The one that some options ask for. */
  public Optional<Splitter> splitter(Options given) {
    return all(Splitter.class).values().stream()
        .filter(splitter -> splitter.takes(given))
        .findFirst();
  }
}
