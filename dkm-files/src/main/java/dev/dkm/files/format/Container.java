package dev.dkm.files.format;

import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.dkm.api.InputException;
import dev.dkm.api.math.Matrix;
import dev.dkm.files.AtomicFile;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * The file that models and checkpoints share: a JSON header and named matrices, with a version and
 * a checksum. docs/files.md gives the layout.
 */
public record Container<H>(H header, Map<String, Matrix> matrices) {

  private static final int PREAMBLE = 8 + Integer.BYTES + Long.BYTES;

  /** As {@link AtomicFile#write(Path, List, AtomicFile.Contents)}. */
  public void write(Path path, List<Path> sources, FileType<H> type) {
    AtomicFile.write(path, sources, out -> write(out, type));
  }

  public void write(OutputStream stream, FileType<H> type) throws IOException {
    byte[] json = Headers.write(header);
    long length = PREAMBLE + 3L * Integer.BYTES + json.length;
    for (Map.Entry<String, Matrix> entry : matrices.entrySet()) {
      length +=
          3L * Integer.BYTES
              + 1
              + utf8(entry.getKey()).length
              + Layout.of(entry.getValue()).bytes(entry.getValue());
    }
    CheckedOutputStream checked = new CheckedOutputStream(stream, new CRC32C());
    DataOutputStream out = new DataOutputStream(checked);
    out.write(utf8(type.magic()));
    out.writeInt(Headers.VERSION);
    out.writeLong(length);
    writeBytes(out, json);
    out.writeInt(matrices.size());
    for (Map.Entry<String, Matrix> entry : new TreeMap<>(matrices).entrySet()) {
      Matrix matrix = entry.getValue();
      Layout layout = Layout.of(matrix);
      writeBytes(out, utf8(entry.getKey()));
      out.writeInt(matrix.rows());
      out.writeInt(matrix.columns());
      out.writeByte(layout.ordinal());
      layout.write(matrix, out);
    }
    out.writeInt((int) checked.getChecksum().getValue());
  }

  public static <H> Container<H> read(Path path, FileType<H> type) {
    try (InputStream in = Files.newInputStream(path)) {
      return read(in, path.toString(), type);
    } catch (IOException e) {
      throw new InputException(
          "Cannot read the %s %s: %s; check the path.",
          type.noun(),
          path,
          e instanceof NoSuchFileException
              ? "there is no such file"
              : Files.isDirectory(path) ? "it is a folder" : e.toString());
    }
  }

  /** Reads no more than the stream holds, whatever its header claims. */
  public static <H> Container<H> read(InputStream in, String name, FileType<H> type)
      throws IOException {
    byte[] preamble = in.readNBytes(PREAMBLE);
    String magic =
        new String(preamble, 0, Math.min(8, preamble.length), StandardCharsets.ISO_8859_1);
    if (!type.magic().startsWith(magic)) {
      throw new InputException(
          "%s is not a dkm %s; %s.",
          name,
          type.noun(),
          magic.equals(FileType.RUN.magic())
              ? "it is a checkpoint, so finish its run with dkm resume"
              : "give a file that dkm train wrote");
    }
    if (preamble.length < PREAMBLE) {
      throw cutShort(name);
    }
    int version = ByteBuffer.wrap(preamble).getInt(8);
    long rest = ByteBuffer.wrap(preamble).getLong(12) - PREAMBLE;
    if (version > Headers.VERSION) {
      throw new InputException(
          "%s has format version %d and this dkm reads up to %d; upgrade dkm.",
          name, version, Headers.VERSION);
    }
    if (version < 1 || rest < Integer.BYTES || rest > Integer.MAX_VALUE - 64) {
      throw damaged(name, "its header is impossible");
    }
    ByteBuffer body = ByteBuffer.wrap(in.readNBytes((int) rest));
    if (body.limit() < rest) {
      throw cutShort(name);
    }
    int end = body.limit() - Integer.BYTES;
    CRC32C checksum = new CRC32C();
    checksum.update(preamble);
    checksum.update(body.array(), 0, end);
    if ((int) checksum.getValue() != body.getInt(end) || in.read() >= 0) {
      throw damaged(name, "its checksum does not match");
    }
    try {
      return parse(body.limit(end), type, version);
    } catch (UnrecognizedPropertyException e) {
      throw new InputException(
          "%s has the field '%s', which this dkm does not know; upgrade dkm.",
          name, e.getPropertyName());
    } catch (IOException | BufferUnderflowException | InputException e) {
      throw damaged(name, "its contents do not follow the format");
    }
  }

  public static InputException damaged(String name, String reason) {
    return new InputException(
        "%s is damaged: %s; restore it from a copy, or train again.", name, reason);
  }

  private static <H> Container<H> parse(ByteBuffer body, FileType<H> type, int version)
      throws IOException {
    H header = Headers.read(readBytes(body), type, version);
    Map<String, Matrix> matrices = new TreeMap<>();
    for (int count = body.getInt(); count > 0; count--) {
      String name = new String(readBytes(body), StandardCharsets.UTF_8);
      int rows = body.getInt();
      int columns = body.getInt();
      int layout = body.get();
      if (rows < 0
          || columns < 0
          || rows > body.limit()
          || layout < 0
          || layout >= Layout.values().length) {
        throw new EOFException();
      }
      matrices.put(name, Layout.values()[layout].read(rows, columns, body));
    }
    if (body.hasRemaining()) {
      throw new EOFException();
    }
    return new Container<>(header, matrices);
  }

  private static InputException cutShort(String name) {
    return new InputException("%s is cut short; copy it again, or train again.", name);
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(ByteBuffer body) throws EOFException {
    int length = body.getInt();
    if (length < 0 || length > body.remaining()) {
      throw new EOFException();
    }
    byte[] bytes = new byte[length];
    body.get(bytes);
    return bytes;
  }
}
