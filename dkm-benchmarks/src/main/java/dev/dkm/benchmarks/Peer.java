package dev.dkm.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The Python side of a comparison. */
final class Peer {
  @CommandLine.Option(
      names = "--python",
      paramLabel = "PYTHON",
      description =
          "A Python that has PyTorch and NumPy, or the benchmark's CatBoost, BoTorch or"
              + " statsforecast; without it only dkm runs.")
  @Nullable String python;

  boolean isPresent() {
    return python != null;
  }

  /** Runs one of the module's own scripts. */
  JsonNode run(String name, List<?> arguments) throws IOException {
    Path script = Files.createTempFile("dkm-peer", ".py");
    try (InputStream in = Objects.requireNonNull(Peer.class.getResourceAsStream(name + ".py"))) {
      Files.copy(in, script, StandardCopyOption.REPLACE_EXISTING);
      return run(script, arguments);
    } finally {
      Files.delete(script);
    }
  }

  /** Runs any script that prints one JSON object. */
  JsonNode run(Path script, List<?> arguments) throws IOException {
    List<String> command =
        Stream.concat(
                Stream.of(Objects.requireNonNullElse(python, "python3"), "-B", script),
                arguments.stream())
            .map(String::valueOf)
            .toList();
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    return new ObjectMapper().readTree(process.getInputStream().readAllBytes());
  }
}
