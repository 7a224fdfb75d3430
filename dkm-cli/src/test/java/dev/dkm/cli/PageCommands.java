package dev.dkm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs commands as the manual writes them, on files in one folder. */
record PageCommands(Path folder, StringWriter err) {

  /** Returns what a command printed, once it has ended with a status. */
  String run(String command, int status) {
    StringWriter out = new StringWriter();
    assertThat(
            Main.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.of(command.replace("'", "").split(" "))
                    .skip(1)
                    .map(
                        word ->
                            word.matches("\\w+\\.(csv|dkm|html)")
                                ? folder.resolve(word).toString()
                                : word)
                    .toArray(String[]::new)))
        .as("%s%n%s", command, err)
        .isEqualTo(status);
    return out.toString();
  }
}
