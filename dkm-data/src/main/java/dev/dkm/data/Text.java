package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyReader;

/** A source's characters. */
record Text(Source source, Charset charset) {
  private static final int LONGEST_ROW = 1 << 22;

  /** Takes the option, a byte order mark, UTF-8 if it is valid, or else Windows-1252. */
  static Text of(Source source, Options options, Listener listener) throws IOException {
    Optional<String> given = options.get(Option.ENCODING);
    if (given.isPresent()) {
      return new Text(source, Charset.forName(given.get()));
    }
    try (BOMInputStream in = withoutMark(source)) {
      if (in.hasBOM()) {
        return new Text(source, Charset.forName(in.getBOMCharsetName()));
      }
      byte[] start = in.readNBytes(1024);
      if (IntStream.range(0, start.length).anyMatch(i -> start[i] == 0)) {
        throw new InputException(
            "%s is not a text table; save it as CSV or, if it is UTF-16, give --encoding UTF-16LE.",
            source.name());
      }
    }
    try (Reader in = new InputStreamReader(source.open(), StandardCharsets.UTF_8.newDecoder())) {
      in.transferTo(Writer.nullWriter());
      return new Text(source, StandardCharsets.UTF_8);
    } catch (CharacterCodingException e) {
      listener.note(
          source.name()
              + " is not UTF-8, so it is read as Windows-1252 (--encoding changes that).");
      return new Text(source, Charset.forName("windows-1252"));
    }
  }

  RowLimiter open() throws IOException {
    return new RowLimiter(new InputStreamReader(withoutMark(source), charset));
  }

  private static BOMInputStream withoutMark(Source source) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(source.open())
        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
        .get();
  }

  /** Fails when a row runs on without end, as it does after a stray quote. */
  static final class RowLimiter extends ProxyReader {
    private long sinceRow;

    private RowLimiter(Reader in) {
      super(in);
    }

    void rowEnded() {
      sinceRow = 0;
    }

    @Override
    protected void afterRead(int count) throws IOException {
      sinceRow += Math.max(0, count);
      if (sinceRow > LONGEST_ROW) {
        throw new IOException("a row is over the limit of 4 million characters");
      }
    }
  }
}
