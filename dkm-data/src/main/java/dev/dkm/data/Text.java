package dev.dkm.data;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyReader;
import org.mozilla.universalchardet.UniversalDetector;

/** A source's characters. */
record Text(Source source, Charset charset) {
  private static final int LONGEST_ROW = 1 << 22;
  private static final int CONVINCING = 6;

  /**
   * A table's few accents cannot tell one code page from another, so of the detector's answers only
   * Unicode counts.
   */
  static Text of(Source source, Options options, Listener listener) throws IOException {
    if (options.hasAny(Option.ENCODING)) {
      return new Text(source, Charset.forName(options.get(Option.ENCODING).orElseThrow()));
    }
    String found = detected(source, 1);
    // A few letters of UTF-8 pass for another encoding until they have been seen often enough.
    found = found.matches("UTF.*|US-ASCII") ? found : detected(source, CONVINCING);
    if (found.matches("UTF.*|US-ASCII")) {
      return new Text(source, Charset.forName(found));
    }
    listener.note(
        source.name() + " is not UTF-8, so it is read as Windows-1252 (--encoding changes that).");
    return new Text(source, Charset.forName("windows-1252"));
  }

  private static String detected(Source source, int times) throws IOException {
    List<InputStream> copies = new ArrayList<>();
    while (copies.size() < times) {
      copies.add(source.open());
    }
    try (InputStream in = new SequenceInputStream(Collections.enumeration(copies))) {
      return String.valueOf(UniversalDetector.detectCharset(in));
    }
  }

  RowLimiter open() throws IOException {
    return new RowLimiter(
        new InputStreamReader(
            BOMInputStream.builder()
                .setInputStream(source.open())
                .setByteOrderMarks(
                    ByteOrderMark.UTF_8,
                    ByteOrderMark.UTF_32LE,
                    ByteOrderMark.UTF_32BE,
                    ByteOrderMark.UTF_16LE,
                    ByteOrderMark.UTF_16BE)
                .get(),
            charset.newDecoder().onUnmappableCharacter(CodingErrorAction.REPLACE)));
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

    @Override
    protected void handleIOException(IOException e) throws IOException {
      throw e instanceof CharacterCodingException
          ? new IOException(
              "not all of its bytes are in one encoding, which --encoding can name", e)
          : e;
    }
  }
}
