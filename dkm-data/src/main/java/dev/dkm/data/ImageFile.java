package dev.dkm.data;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import dev.dkm.api.InputException;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Shape;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/**
 * An image file whose header has been read.
 *
 * @param shape when upright
 * @param orientation as EXIF numbers it
 * @param unusual whether it is turned, or has alpha
 * @param deep whether a value has more than 8 bits
 */
record ImageFile(Path path, Shape shape, int orientation, boolean unusual, boolean deep) {
  static final Set<String> TYPES =
      Set.of(
          "png", "jpg", "jpeg", "jfif", "tif", "tiff", "bmp", "gif", "webp", "pbm", "pgm", "ppm",
          "pnm");

  private static final long MOST_PIXELS = 250_000_000;

  /**
   * Deflate packs at most 1,032 bytes into one, and a pixel takes at least a bit. TIFF and WebP can
   * pack more.
   */
  private static final int MOST_PIXELS_PER_BYTE = 8 * 1032;

  /** Larger images are thinned while they are decoded. */
  private static final int LONGEST_DECODED_SIDE = 1024;

  private interface Use<T> {
    T apply(ImageReader reader) throws IOException;
  }

  static ImageFile probe(Path path) {
    return open(
        path,
        reader -> {
          int width = reader.getWidth(0);
          int height = reader.getHeight(0);
          if ((long) width * height
              > Math.min(
                  MOST_PIXELS,
                  reader.getFormatName().matches("(?i)tiff?|webp")
                      ? MOST_PIXELS
                      : Files.size(path) * MOST_PIXELS_PER_BYTE)) {
            throw new IOException(
                "its header claims "
                    + width
                    + "x"
                    + height
                    + " pixels, more than the file or the limit of 250 million allows");
          }
          ColorModel model = reader.getImageTypes(0).next().getColorModel();
          int turn = orientation(path);
          int channels = Pixels.isGrey(model) ? 1 : 3;
          return new ImageFile(
              path,
              turn > 4
                  ? Shape.image(width, height, channels)
                  : Shape.image(height, width, channels),
              turn,
              turn > 1 || model.hasAlpha(),
              Pixels.isDeep(model));
        });
  }

  Images.Image read(String label, Shape target) {
    BufferedImage image =
        open(
            path,
            reader -> {
              ImageReadParam thinning = reader.getDefaultReadParam();
              thinning.setSourceSubsampling(
                  (reader.getWidth(0) - 1) / LONGEST_DECODED_SIDE + 1,
                  (reader.getHeight(0) - 1) / LONGEST_DECODED_SIDE + 1,
                  0,
                  0);
              reader.addIIOReadWarningListener(
                  (source, warning) -> {
                    // The JPEG decoder fills a cut-off image with grey, and only warns.
                    if (warning.matches("(?is).*(truncated|premature).*")) {
                      throw new IllegalStateException("it is cut short");
                    }
                  });
              return reader.read(0, thinning);
            });
    Shape upright =
        orientation > 4
            ? Shape.image(image.getWidth(), image.getHeight(), shape.columns())
            : Shape.image(image.getHeight(), image.getWidth(), shape.columns());
    byte[] pixels = new byte[upright.size()];
    float[] fine = new float[deep ? pixels.length : 0];
    Pixels source = new Pixels(image, upright.columns());
    for (int y = 0, at = 0; y < upright.height(); y++) {
      for (int x = 0; x < upright.width(); x++, at += upright.columns()) {
        int across = orientation > 4 ? y : x;
        int down = orientation > 4 ? x : y;
        source.copy(
            "2378".indexOf('0' + orientation) >= 0 ? image.getWidth() - 1 - across : across,
            "3467".indexOf('0' + orientation) >= 0 ? image.getHeight() - 1 - down : down,
            pixels,
            fine,
            at);
      }
    }
    for (float value : fine) {
      if (!Float.isFinite(value)) {
        throw new InputException(
            "The image %s holds the value %s; fill such pixels in, or remove it.", path, value);
      }
    }
    return new Images(upright, List.of(new Images.Image(path.toString(), label, pixels, fine)))
        .convert(target)
        .get(0);
  }

  private static int orientation(Path path) throws IOException {
    try {
      ExifIFD0Directory exif =
          ImageMetadataReader.readMetadata(path.toFile())
              .getFirstDirectoryOfType(ExifIFD0Directory.class);
      Integer value = exif == null ? null : exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION);
      return value == null || value < 1 || value > 8 ? 1 : value;
    } catch (ImageProcessingException unreadableMetadata) {
      return 1;
    }
  }

  private static <T> T open(Path path, Use<T> use) {
    try (ImageInputStream in = new FileImageInputStream(path.toFile())) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (!readers.hasNext()) {
        throw new IOException("it is no image of a type that dkm reads");
      }
      ImageReader reader = readers.next();
      try {
        reader.setInput(in, false, true);
        // TwelveMonkeys clips floating-point TIFFs to black and white, and the JDK's reader does
        // not.
        if (reader.getFormatName().equalsIgnoreCase("tiff")
            && readers.hasNext()
            && Pixels.isFloating(reader.getImageTypes(0).next().getColorModel())) {
          reader.dispose();
          reader = readers.next();
          in.seek(0);
          reader.setInput(in, true, true);
        }
        return use.apply(reader);
      } finally {
        reader.dispose();
      }
    } catch (IOException | RuntimeException e) { // The JDK's decoders throw either.
      throw new InputException(
          "The image %s cannot be read (%s); replace or remove it.",
          path, Objects.requireNonNullElse(e.getMessage(), "it is cut short"));
    }
  }
}
