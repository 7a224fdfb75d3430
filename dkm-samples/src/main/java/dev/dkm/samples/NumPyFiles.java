package dev.dkm.samples;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes arrays as NumPy does. */
public final class NumPyFiles {
  private NumPyFiles() {}

  public static byte[] npy(String type, boolean columnMajor, String shape, byte[] data) {
    byte[] header =
        ("{'descr': '"
                + type
                + "', 'fortran_order': "
                + (columnMajor ? "True" : "False")
                + ", 'shape': ("
                + shape
                + "), }\n")
            .getBytes(StandardCharsets.ISO_8859_1);
    return ByteBuffer.allocate(10 + header.length + data.length)
        .put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1))
        .put((byte) header.length)
        .put((byte) 0)
        .put(header)
        .put(data)
        .array();
  }

  public static Path zip(Path file, Map<String, byte[]> arrays) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, byte[]> array : arrays.entrySet()) {
        out.putNextEntry(new ZipEntry(array.getKey() + ".npy"));
        out.write(array.getValue());
      }
    }
    return file;
  }
}
