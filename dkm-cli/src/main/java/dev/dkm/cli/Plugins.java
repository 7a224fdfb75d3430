package dev.dkm.cli;

import dev.dkm.core.Dkm;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "plugins", description = "Lists the kernels, layers and other extensions.")
final class Plugins extends Action {
  @Override
  void run(Dkm dkm, Console console) {
    Summary.print(
        out(),
        dkm.extensions().stream()
            .map(
                extension ->
                    List.of(
                        extension.kind().getSimpleName(),
                        extension.id(),
                        extension.source(),
                        extension.summary()))
            .toList());
  }
}
