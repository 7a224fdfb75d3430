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
import java.util.Optional;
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
 * @param opaque whether a last band that passes for alpha is some other measurement
 * @param pages how many pictures or frames it has
 * @param page the one that is read
 */
record ImageFile(
    Path path,
    Shape shape,
    int orientation,
    boolean unusual,
    boolean deep,
    boolean opaque,
    int pages,
    int page) {
  /** TIFF's tag for what further bands are. */
  private static final int EXTRA_SAMPLES = 338;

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
          Optional<ExifIFD0Directory> tags = tags(path);
          int turn =
              tags.map(own -> own.getInteger(ExifIFD0Directory.TAG_ORIENTATION))
                  .filter(value -> value >= 1 && value <= 8)
                  .orElse(1);
          boolean opaque =
              reader.getFormatName().matches("(?i)tiff?")
                  && tags.map(own -> own.getIntArray(EXTRA_SAMPLES))
                      .map(kinds -> kinds.length > 0 && kinds[0] == 0)
                      .orElse(true);
          int channels = Pixels.isGrey(model) ? 1 : 3;
          return new ImageFile(
              path,
              turn > 4
                  ? Shape.image(width, height, channels)
                  : Shape.image(height, width, channels),
              turn,
              turn > 1 || model.hasAlpha(),
              Pixels.isDeep(model),
              opaque,
              pages(reader),
              0);
        });
  }

  boolean isAnimation() {
    return !Source.name(path).matches(".*\\.tiff?");
  }

  ImageFile at(int other) {
    return new ImageFile(path, shape, orientation, unusual, deep, opaque, pages, other);
  }

  /** Smaller pictures after the first are its previews. */
  private static int pages(ImageReader reader) throws IOException {
    int count =
        reader.getFormatName().matches("(?i)tiff?|gif|webp") ? reader.getNumImages(true) : 1;
    return count > 1
            && reader.getFormatName().matches("(?i)tiff?")
            && reader.getWidth(1) < reader.getWidth(0)
            && reader.getHeight(1) < reader.getHeight(0)
        ? 1
        : Math.max(1, count);
  }

  Images.Image read(String label, Shape target, boolean stretch) {
    BufferedImage image =
        open(
            path,
            reader -> {
              ImageReadParam thinning = reader.getDefaultReadParam();
              thinning.setSourceSubsampling(
                  (reader.getWidth(page) - 1) / LONGEST_DECODED_SIDE + 1,
                  (reader.getHeight(page) - 1) / LONGEST_DECODED_SIDE + 1,
                  0,
                  0);
              reader.addIIOReadWarningListener(
                  (source, warning) -> {
                    // The JPEG decoder fills a cut-off image with grey, and only warns.
                    if (warning.matches("(?is).*(truncated|premature).*")) {
                      throw new IllegalStateException("it is cut short");
                    }
                  });
              return reader.read(page, thinning);
            });
    Shape upright =
        orientation > 4
            ? Shape.image(image.getWidth(), image.getHeight(), shape.columns())
            : Shape.image(image.getHeight(), image.getWidth(), shape.columns());
    byte[] pixels = new byte[upright.size()];
    float[] fine = new float[deep ? pixels.length : 0];
    Pixels source = new Pixels(image, upright.columns(), opaque);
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
    return new Images(
            upright,
            List.of(
                new Images.Image(
                    pages > 1 && !isAnimation() ? path + "#" + (page + 1) : path.toString(),
                    label,
                    pixels,
                    fine)))
        .convert(target, stretch)
        .get(0);
  }

  private static Optional<ExifIFD0Directory> tags(Path path) throws IOException {
    try {
      return Optional.ofNullable(
          ImageMetadataReader.readMetadata(path.toFile())
              .getFirstDirectoryOfType(ExifIFD0Directory.class));
    } catch (ImageProcessingException unreadableMetadata) {
      return Optional.empty();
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
          reader.setInput(in, false, true);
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
