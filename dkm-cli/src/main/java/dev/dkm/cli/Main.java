package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.NumericalException;
import dev.dkm.files.format.Headers;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.apache.commons.io.output.ProxyOutputStream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The {@code dkm} command. */
@Command(
    name = "dkm",
    description = "Trains and uses deep kernel machines.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    sortOptions = false,
    usageHelpWidth = 100)
public final class Main {
  private static final int WRONG_INPUT = 2;

  private static final List<Class<?>> COMMANDS =
      List.of(
          Demo.class,
          Train.class,
          Predict.class,
          ForecastSeries.class,
          Evaluate.class,
          Explain.class,
          Sample.class,
          Suggest.class,
          UpdateModel.class,
          Embed.class,
          GramMatrix.class,
          Compare.class,
          Inspect.class,
          Info.class,
          Report.class,
          Resume.class,
          Plugins.class,
          PluginCommands.class,
          AutoComplete.GenerateCompletion.class);

  private Main() {}

  /** Runs a command, and exits with 0 if it is done, 2 if its input is wrong and 1 otherwise. */
  public static void main(String[] arguments) {
    System.setProperty("java.awt.headless", "true");
    // Neither Groovy nor these types is among our flags, and looking for them takes a while.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time|net)\\..*");
    // Jackson takes a while to load, and another core is idle.
    Thread loading = new Thread(Headers::warmUp);
    loading.setDaemon(true);
    loading.start();
    // System.out would hide a full disk or a closed pipe.
    PrintWriter out =
        new PrintWriter(
            new ProxyOutputStream(new FileOutputStream(FileDescriptor.out)) {
              @Override
              protected void handleIOException(IOException e) throws IOException {
                // A pipe's reader may leave when it has seen enough.
                if (String.valueOf(e.getMessage()).matches("(?i).*pipe.*")) {
                  System.exit(0);
                }
                throw e;
              }
            },
            false,
            StandardCharsets.UTF_8);
    System.exit(run(out, new PrintWriter(System.err, true, StandardCharsets.UTF_8), arguments));
  }

  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine line = withCommands(arguments).setOut(out).setErr(err).setExpandAtFiles(false);
    line.getCommandSpec().version("dkm " + version());

    line.setParameterExceptionHandler(
        (error, given) -> {
          CommandSpec command = error.getCommandLine().getCommandSpec();
          if (arguments.length == 0) {
            line.usage(err);
            return WRONG_INPUT;
          }
          List<String> near =
              error instanceof CommandLine.UnmatchedArgumentException unmatched
                  ? unmatched.getSuggestions()
                  : List.of();
          err.println(
              "Error: "
                  + error.getMessage()
                  + "; "
                  + (near.isEmpty() ? "" : "try " + String.join(" or ", near) + ", or ")
                  + "see "
                  + command.qualifiedName()
                  + " --help.");
          return WRONG_INPUT;
        });
    line.setExecutionExceptionHandler((error, command, parsed) -> explain(error, err, arguments));
    int status;
    try {
      prepare(line, arguments);
      status = line.execute(arguments);
    } catch (InputException
        | InvalidPathException
        | OutOfMemoryError
        | LinkageError
        | StackOverflowError e) {
      status = explain(e, err, arguments);
    }
    if (out.checkError() && status != WRONG_INPUT) {
      err.println("Error: Could not write to standard output.");
      status = 1;
    }
    err.flush();
    return status;
  }

  /** Reading a command's annotations is slow, so one that is named comes alone. */
  private static CommandLine withCommands(String[] arguments) {
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                command ->
                    Action.class.isAssignableFrom(command)
                        && arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
            .toList();
    CommandLine line = new CommandLine(new Main());
    (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
    return line;
  }

  /** Only the command that is run needs its flags; shell completion needs them all. */
  private static void prepare(CommandLine line, String[] arguments) {
    String name = arguments.length == 0 ? "" : arguments[0];
    line.getSubcommands()
        .forEach(
            (command, sub) -> {
              if ((command.equals(name) || name.equals("generate-completion"))
                  && sub.getCommand() instanceof Action action) {
                action.prepare(arguments);
              }
            });
  }

  static String version() {
    return resource("version.txt").strip();
  }

  static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Main.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int explain(Throwable error, PrintWriter err, String[] arguments) {
    if (List.of(arguments).contains("--debug")) {
      error.printStackTrace(err);
    }
    if (error instanceof OutOfMemoryError) {
      err.println(
          "Error: Java ran out of memory; lower --inducing, --scale, --threads or --limit, or raise"
              + " -Xmx in DKM_JAVA_OPTS.");
    } else if (error instanceof InputException
        || error instanceof NumericalException
        || error instanceof UncheckedIOException
        || error instanceof InvalidPathException) {
      err.println("Error: " + error.getMessage());
    } else if (error instanceof IllegalStateException && error.getCause() != null) {
      err.println("Error: " + error.getMessage());
    } else if (!(error instanceof CancellationException)) {
      err.println("Error: " + error + "; --debug shows where it happened.");
    }
    return error instanceof InputException || error instanceof InvalidPathException
        ? WRONG_INPUT
        : 1;
  }
}
