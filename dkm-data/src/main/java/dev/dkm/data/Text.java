package dev.dkm.data;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyReader;
import org.mozilla.universalchardet.UniversalDetector;

/** A source's characters. */
record Text(Source source, Charset charset) {
  private static final int LONGEST_ROW = 1 << 22;

  /**
   * The detector takes a lone letter of UTF-8 for Thai or Russian, and cannot tell code pages apart
   * by a table's few accents. So only its answers of Unicode count, and any other is left to a
   * strict decoder.
   */
  static Text of(Source source, Options options, Listener listener) throws IOException {
    if (options.hasAny(Option.ENCODING)) {
      return new Text(source, Charset.forName(options.get(Option.ENCODING).orElseThrow()));
    }
    try (InputStream in = source.open();
        InputStream again = source.open()) {
      String found = String.valueOf(UniversalDetector.detectCharset(in));
      if (found.matches("UTF.*|US-ASCII")) {
        return new Text(source, Charset.forName(found));
      }
      IOUtils.consume(new InputStreamReader(again, StandardCharsets.UTF_8.newDecoder()));
      return new Text(source, StandardCharsets.UTF_8);
    } catch (CharacterCodingException notUtf8) {
      listener.note(
          source.name()
              + " is not UTF-8, so it is read as Windows-1252 (--encoding changes that).");
      return new Text(source, Charset.forName("windows-1252"));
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
