package dev.dkm.data;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import dev.dkm.api.InputException;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Shape;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/**
 * A PNG or JPEG file whose header has been read.
 *
 * @param shape when upright
 * @param orientation as EXIF numbers it
 * @param unusual whether it is turned, or has alpha or 16 bits
 */
record ImageFile(Path path, Shape shape, int orientation, boolean unusual) {
  private static final long MOST_PIXELS = 250_000_000;

  /** Deflate packs at most 1,032 bytes into one, and a pixel takes at least a bit. */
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
              > Math.min(MOST_PIXELS, Files.size(path) * MOST_PIXELS_PER_BYTE)) {
            throw new IOException(
                "its header claims "
                    + width
                    + "x"
                    + height
                    + " pixels, more than the file or the limit of 250 million allows");
          }
          ColorModel model = reader.getImageTypes(0).next().getColorModel();
          int turn = orientation(path);
          int channels = isGrey(model) ? 1 : 3;
          return new ImageFile(
              path,
              turn > 4
                  ? Shape.image(width, height, channels)
                  : Shape.image(height, width, channels),
              turn,
              turn > 1 || model.hasAlpha() || model.getComponentSize(0) > 8);
        });
  }

  byte[] pixels(Shape target) {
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
    for (int y = 0, at = 0; y < upright.height(); y++) {
      for (int x = 0; x < upright.width(); x++) {
        int across = orientation > 4 ? y : x;
        int down = orientation > 4 ? x : y;
        int argb =
            argb(
                image,
                "2378".indexOf('0' + orientation) >= 0 ? image.getWidth() - 1 - across : across,
                "3467".indexOf('0' + orientation) >= 0 ? image.getHeight() - 1 - down : down);
        int alpha = argb >>> 24;
        for (int c = upright.columns() - 1; c >= 0; c--) {
          pixels[at++] = (byte) (((argb >> (8 * c)) & 255) * alpha / 255 + 255 - alpha);
        } // On white.
      }
    }
    return new Images(upright, List.of(new Images.Image(path.toString(), "", pixels)))
        .convert(target)
        .get(0)
        .pixels();
  }

  /** getRGB would brighten grey images, whose values it takes to be linear. */
  private static int argb(BufferedImage image, int x, int y) {
    ColorModel model = image.getColorModel();
    if (model.getColorSpace().getType() != ColorSpace.TYPE_GRAY) {
      return image.getRGB(x, y);
    }
    int shift = model.getComponentSize(0) - 8;
    return (model.hasAlpha() ? image.getRaster().getSample(x, y, 1) >> shift : 255) << 24
        | (image.getRaster().getSample(x, y, 0) >> shift) * 0x010101;
  }

  private static boolean isGrey(ColorModel model) {
    if (model instanceof IndexColorModel palette) {
      return IntStream.range(0, palette.getMapSize())
          .allMatch(
              i ->
                  palette.getRed(i) == palette.getGreen(i)
                      && palette.getRed(i) == palette.getBlue(i));
    }
    return model.getColorSpace().getType() == ColorSpace.TYPE_GRAY;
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
        throw new IOException("it is neither PNG nor JPEG");
      }
      ImageReader reader = readers.next();
      try {
        reader.setInput(in, true, true);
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
