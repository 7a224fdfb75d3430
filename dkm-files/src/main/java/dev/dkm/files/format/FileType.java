package dev.dkm.files.format;

/**
 * A kind of file.
 *
 * @param magic its first eight bytes
 * @param noun what messages call it
 */
public record FileType<H>(String magic, String noun, Class<H> header) {
  public static final FileType<ModelFile> MODEL =
      new FileType<>("DKMMODEL", "model", ModelFile.class);
  public static final FileType<RunFile> RUN =
      new FileType<>("DKMCHECK", "checkpoint", RunFile.class);
  public static final FileType<MemberFile> MEMBER =
      new FileType<>(RUN.magic, RUN.noun, MemberFile.class);
}
