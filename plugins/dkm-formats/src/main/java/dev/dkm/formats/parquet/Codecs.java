package dev.dkm.formats.parquet;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;

/** Unpacks pages in plain Java, which needs no temporary file for a native library. */
final class Codecs {
  private Codecs() {}

  static byte[] unpack(CompressionCodec codec, byte[] packed, int size) throws IOException {
    if (size > Runtime.getRuntime().maxMemory() / 4) {
      throw new IOException("a page claims " + size + " bytes, more than fits in memory");
    }
    return size == 0
        ? new byte[0]
        : switch (codec) {
          case UNCOMPRESSED -> packed;
          case SNAPPY -> whole(new SnappyDecompressor(), packed, size);
          case ZSTD -> whole(new ZstdDecompressor(), packed, size);
          case LZ4_RAW -> whole(new Lz4Decompressor(), packed, size);
          case GZIP -> read(new GZIPInputStream(new ByteArrayInputStream(packed)), size);
          case BROTLI -> read(new BrotliInputStream(new ByteArrayInputStream(packed)), size);
          case LZ4 -> framed(new Lz4Decompressor(), packed, size);
          case LZO -> framed(new LzoDecompressor(), packed, size);
        };
  }

  private static byte[] read(InputStream stream, int size) throws IOException {
    try (stream) {
      return stream.readNBytes(size);
    }
  }

  private static byte[] whole(Decompressor codec, byte[] packed, int size) {
    byte[] bytes = new byte[size];
    codec.decompress(packed, 0, packed.length, bytes, 0, size);
    return bytes;
  }

  /**
   * Hadoop writes a run's length, and then each of its blocks with its packed length. Other writers
   * give one bare block the same name.
   */
  private static byte[] framed(Decompressor codec, byte[] packed, int size) {
    ByteBuffer in = ByteBuffer.wrap(packed);
    if (packed.length < 2 * Integer.BYTES
        || Integer.compareUnsigned(in.getInt(0), size) > 0
        || Integer.compareUnsigned(in.getInt(Integer.BYTES), packed.length) > 0) {
      return whole(codec, packed, size);
    }
    byte[] bytes = new byte[size];
    for (int done = 0; done < size; ) {
      for (int end = done + in.getInt(); done < end; ) {
        int length = in.getInt();
        done += codec.decompress(packed, in.position(), length, bytes, done, size - done);
        in.position(in.position() + length);
      }
    }
    return bytes;
  }
}
