package dev.dkm.graph;

import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.learner.Learner;

/** Graph layers and learners, for a table whose rows are linked. ServiceLoader finds this class. */
public final class GraphPlugin implements Plugin {
  /** A table of links: two ids, and perhaps a weight. */
  public static final Option<String> EDGES =
      Option.path(
              "edges", "FILE", "Links between the rows: two ids in each line, and then any weight.")
          .about(OptionTopic.READING);

  /** The column that has the ids which the links use. */
  public static final Option<String> ID_COLUMN =
      Option.text("idColumn", "NAME", "The column of the ids that --edges uses. Default: id.")
          .about(OptionTopic.READING);

  /** Whether a link leads from its first id to its second. */
  public static final Option<Boolean> DIRECTED =
      Option.flag("directed", "Each link leads from its first id to its second.")
          .about(OptionTopic.READING);

  /**
   * A table with links that are in memory, as {@link #EDGES} gives it for a file. It reads {@link
   * #ID_COLUMN} and {@link #DIRECTED}, which training must get too.
   */
  public static Table link(Table nodes, Table edges, Options options) {
    return new EdgeList(nodes, options).linked(edges);
  }

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(EDGES);
    extensions.add(ID_COLUMN);
    extensions.add(DIRECTED);
    extensions.add(
        DataKind.class,
        "linked",
        "A table whose rows are the nodes of a graph",
        settings -> new LinkedKind());
    extensions.add(
        InputLayer.class,
        GraphInput.ID,
        "The nodes' features, mixed over their links (inducing, smoothed, own, centre, directed)",
        GraphInput::new);
    extensions.add(
        Layer.class,
        GraphLayer.ID,
        "A Gram layer, mixed over the links (nu, inducing, own, centre, remainder, directed)",
        GraphLayer::new);
    extensions.add(
        Learner.class,
        GraphLearner.DKM,
        "A DKM of graph layers, for links that join unlike rows too",
        GraphLearner.of(GraphLearner.DKM));
    extensions.add(
        Learner.class,
        GraphLearner.GP,
        "A GP on features that are smoothed over the links, for links that join like rows",
        GraphLearner.of(GraphLearner.GP));
    extensions.add(
        Learner.class,
        NeighboursLearner.ID,
        "Boosted trees on each node's degree and its neighbours' means (directed)",
        settings -> new NeighboursLearner(settings.flag("directed", false)));
  }
}
