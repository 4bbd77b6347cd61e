package org.ndcl.internal.format.npy;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.ndcl.NdArray;
import org.ndcl.internal.format.Input;
import org.ndcl.internal.format.NamedArrays;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.text.Quoted;

/** Reads the entries of an {@code .npz} file, checking each declared size against the file's. */
public final class NpzReader {
  /**
   * The charset that the zip format, and so Python, assumes for a name that is not marked as UTF-8.
   */
  private static final Charset UNMARKED_NAMES = Charset.forName("IBM437");

  /** Deflate spends at least two bits on a run of 258 bytes. */
  private static final int MAX_DEFLATE_RATIO = 1032;

  private static final int BUFFER_BYTES = 64 << 10;

  private final ZipFile zip;
  private final Options options;
  private final NamedArrays arrays = new NamedArrays();
  private final Map<String, String> refusals = new LinkedHashMap<>();
  private long unclaimedBytes;
  private boolean sawNpy;

  private NpzReader(ZipFile zip, long fileBytes, Options options) {
    this.zip = zip;
    this.unclaimedBytes = fileBytes;
    this.options = options;
  }

  public static Map<String, NdArray> read(Input input, Options options) throws IOException {
    try (ZipFile zip = open(input)) {
      NpzReader reader = new NpzReader(zip, input.size(), options);
      try (NamedArrays arrays = reader.arrays) {
        reader.readEntries();
        return new NpzArrays(input.name(), arrays.take(), reader.refusals);
      }
    }
  }

  /** The names of the entries that {@link #read} would leave out. It reads only their headers. */
  static List<String> unsupportedEntries(Path path) throws IOException {
    List<String> names = new ArrayList<>();
    boolean hasNpy = false;
    try (Input input = Input.of(path);
        ZipFile zip = open(input)) {
      for (ZipEntry entry : files(zip)) {
        try (InputStream content = new BufferedInputStream(zip.getInputStream(entry))) {
          requireNpy(content);
          hasNpy = true;
          StoredHeader.read(Channels.newChannel(content), entry.getSize());
        } catch (UnsupportedContentException unsupported) {
          names.add(arrayName(entry));
        }
      }
    }
    // A zip archive of other files does not load at all.
    return hasNpy ? names : List.of();
  }

  static ZipFile open(Input input) throws IOException {
    if (StoredHeader.hasSignature(input.stream())) {
      throw new IOException("it is a .npy file, which holds one array; load it with Npy.load");
    }
    Path path = input.localFile();
    try {
      ZipEnd.checkDirectorySize(path);
      return new ZipFile(path.toFile(), UNMARKED_NAMES);
    } catch (ZipException | EOFException | IllegalArgumentException fault) {
      throw unreadable(fault);
    }
  }

  /**
   * Lists the entries that are no folders. {@code ZipFile} throws an unchecked exception for a name
   * or a comment that is not valid UTF-8.
   */
  private static List<? extends ZipEntry> files(ZipFile zip) throws IOException {
    try {
      return zip.stream().filter(entry -> !entry.isDirectory()).toList();
    } catch (IllegalArgumentException fault) {
      throw unreadable(fault);
    }
  }

  private static IOException unreadable(Exception fault) {
    return new IOException(
        ("it is not an .npz file, or is damaged or truncated (" + fault.getMessage() + ")")
            + "; copy it again, or save it with numpy.savez",
        fault);
  }

  private void readEntries() throws IOException {
    for (ZipEntry entry : files(zip)) {
      try {
        readEntry(entry);
      } catch (ZipException | EOFException undecodable) {
        throw inEntry(entry, damaged(String.valueOf(undecodable.getMessage())));
      } catch (IOException fault) {
        throw inEntry(entry, fault);
      }
    }
    if (!sawNpy && !refusals.isEmpty()) {
      throw new IOException("it is a zip archive with no .npy file in it; use numpy.savez");
    }
  }

  private void readEntry(ZipEntry entry) throws IOException {
    String name = arrayName(entry);
    if (arrays.has(name) || refusals.containsKey(name)) {
      throw new IOException("an earlier entry has the same name; save each array once");
    }
    claimBytes(entry);
    CRC32 crc = new CRC32();
    try (InputStream content =
        new BufferedInputStream(
            new CheckedInputStream(zip.getInputStream(entry), crc), BUFFER_BYTES)) {
      try {
        requireNpy(content);
        sawNpy = true;
        arrays.add(name, NpyStream.read(Channels.newChannel(content), entry.getSize(), options));
      } catch (UnsupportedContentException unsupported) {
        refusals.put(name, inEntry(entry, unsupported).getMessage());
      }
      // The CRC covers the rest too, and tells an unsupported type from a damaged header.
      content.transferTo(OutputStream.nullOutputStream());
    }
    if (crc.getValue() != entry.getCrc()) {
      throw damaged("its CRC is %08x in place of %08x".formatted(crc.getValue(), entry.getCrc()));
    }
  }

  /**
   * Checks that an entry is a {@code .npy} file: by its content and not its name, as NumPy does.
   */
  private static void requireNpy(InputStream content) throws IOException {
    content.mark(BUFFER_BYTES);
    if (!StoredHeader.hasSignature(content)) {
      throw new UnsupportedContentException("it is not a .npy file; read it with java.util.zip");
    }
    content.reset();
  }

  /**
   * Checks an entry's declared sizes against the bytes left in the file. The {@code .npy} header is
   * checked against the entry's size, so that size must be checked first.
   */
  private void claimBytes(ZipEntry entry) throws IOException {
    long stored = entry.getCompressedSize();
    if (stored < 0 || stored > unclaimedBytes) {
      throw damaged("it claims " + stored + " bytes, but only " + unclaimedBytes + " are left");
    }
    unclaimedBytes -= stored;
    long most = entry.getMethod() == ZipEntry.STORED ? stored : stored * MAX_DEFLATE_RATIO;
    if (entry.getSize() < 0 || entry.getSize() > most) {
      throw damaged("its " + stored + " bytes cannot hold the " + entry.getSize() + " it claims");
    }
  }

  private static String arrayName(ZipEntry entry) {
    String name = entry.getName();
    return name.endsWith(NpzWriter.SUFFIX)
        ? name.substring(0, name.length() - NpzWriter.SUFFIX.length())
        : name;
  }

  private static IOException damaged(String fault) {
    return new IOException("it is damaged: " + fault + "; copy or save the file again");
  }

  private static IOException inEntry(ZipEntry entry, IOException fault) {
    return new IOException(
        "entry " + Quoted.text(arrayName(entry)) + ": " + fault.getMessage(), fault);
  }
}
