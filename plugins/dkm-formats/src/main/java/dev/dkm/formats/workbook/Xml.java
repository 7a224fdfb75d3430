package dev.dkm.formats.workbook;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * One XML entry of an archive, read element by element. Namespaces are passed over, so strict
 * workbooks read as others do.
 */
final class Xml implements Closeable {
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final InputStream in;
  private final XMLStreamReader reader;

  Xml(ZipFile zip, String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw new Book.Damaged(new IOException("it lacks " + name));
    }
    in = zip.getInputStream(entry);
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    try {
      reader = factory.createXMLStreamReader(in);
    } catch (XMLStreamException e) {
      in.close();
      throw new Book.Damaged(e);
    }
  }

  /** Moves to the next element inside one of a name, or with an empty name inside the file. */
  boolean next(String within) throws IOException {
    try {
      while (reader.hasNext()) {
        int event = reader.next();
        if (event == XMLStreamConstants.START_ELEMENT) {
          return true;
        }
        if (event == XMLStreamConstants.END_ELEMENT && name().equals(within)) {
          return false;
        }
      }
      return false;
    } catch (XMLStreamException e) {
      throw new Book.Damaged(e);
    }
  }

  String name() {
    return reader.getLocalName();
  }

  /** Empty if the element lacks it. */
  String attribute(String name) {
    return Objects.requireNonNullElse(reader.getAttributeValue(null, name), "");
  }

  String text() throws IOException {
    try {
      return reader.getElementText();
    } catch (XMLStreamException e) {
      throw new Book.Damaged(e);
    }
  }

  /** The runs of text in this element, without their phonetic guides. */
  String richText() throws IOException {
    String whole = name();
    StringBuilder text = new StringBuilder();
    boolean guide = false;
    while (next(whole)) {
      guide |= name().equals("rPh");
      if (name().equals("t") && !guide) {
        text.append(text());
      }
    }
    return ESCAPE
        .matcher(text)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
