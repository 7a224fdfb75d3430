package dev.dkm.engine.internal.compute;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.I2D;
import static org.objectweb.asm.Opcodes.I2F;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IF_ICMPLT;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V1_5;

import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes a {@link Consumer} of one method on the Vector API, as a hidden class. Values are locals,
 * known by number.
 *
 * <p>The JIT keeps vectors in registers only if it inlines every call on them. So the method calls
 * nothing else, and a vector from outside a loop's body is never the receiver of a call, whose
 * class the JIT must know. Loops run at least once, since a branch that the JIT has not seen taken
 * would make it discard the code.
 */
final class VectorCode {
  static {
    // A class that loads later would make the JIT discard code that assumed it did not exist.
    for (VectorSpecies<?> species :
        List.of(
            FloatVector.SPECIES_PREFERRED,
            DoubleVector.SPECIES_PREFERRED,
            IntVector.SPECIES_PREFERRED,
            LongVector.SPECIES_PREFERRED)) {
      Objects.requireNonNull(species.zero());
      Objects.requireNonNull(species.maskAll(true));
    }
  }

  private static final String VECTOR = Type.getDescriptor(Vector.class);
  private static final String SPECIES = Type.getDescriptor(VectorSpecies.class);
  private static final String MASK = Type.getDescriptor(VectorMask.class);
  private static final int ARGUMENTS = 1;

  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
  private final MethodVisitor code;
  private final String arguments;
  private final boolean wide;
  private final Type element;
  private final Type vector;
  private int locals = ARGUMENTS + 1;

  VectorCode(String name, Class<?> argumentType, int bytes) {
    arguments = Type.getInternalName(argumentType);
    wide = bytes == Double.BYTES;
    element = wide ? Type.DOUBLE_TYPE : Type.FLOAT_TYPE;
    vector = Type.getType(wide ? DoubleVector.class : FloatVector.class);
    String object = Type.getInternalName(Object.class);
    // This version of the class file needs no stack maps, which are slow to work out.
    writer.visit(
        V1_5,
        ACC_FINAL,
        Type.getInternalName(VectorCode.class) + name + element,
        null,
        object,
        new String[] {Type.getInternalName(Consumer.class)});
    MethodVisitor constructor = writer.visitMethod(0, "<init>", "()V", null, null);
    constructor.visitVarInsn(ALOAD, 0);
    constructor.visitMethodInsn(INVOKESPECIAL, object, "<init>", "()V", false);
    constructor.visitInsn(RETURN);
    constructor.visitMaxs(0, 0);
    code = writer.visitMethod(ACC_PUBLIC, "accept", "(Ljava/lang/Object;)V", null, null);
    code.visitVarInsn(ALOAD, ARGUMENTS);
    code.visitTypeInsn(CHECKCAST, arguments);
    code.visitVarInsn(ASTORE, ARGUMENTS);
  }

  @SuppressWarnings("unchecked") // The class takes the type that the constructor was given.
  <T> Consumer<T> define() {
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
    try {
      return (Consumer<T>)
          MethodHandles.lookup()
              .defineHiddenClass(writer.toByteArray(), true)
              .lookupClass()
              .getDeclaredConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Could not define generated code", e);
    }
  }

  int intField(String name) {
    field(name, int.class);
    return keep(ISTORE);
  }

  int tableField(String name) {
    field(name, int[].class);
    return keep(ASTORE);
  }

  int arrayField(String name) {
    field(name, Object.class);
    return keepArray();
  }

  /** One of the arrays in a field. */
  int arrayField(String name, int index) {
    field(name, Object[].class);
    code.visitLdcInsn(index);
    code.visitInsn(AALOAD);
    return keepArray();
  }

  int integer(int value) {
    code.visitLdcInsn(value);
    return keep(ISTORE);
  }

  /** {@code IADD}, {@code ISUB}, {@code IMUL} or {@code IAND}. */
  int integer(int opcode, int a, int b) {
    code.visitVarInsn(ILOAD, a);
    code.visitVarInsn(ILOAD, b);
    code.visitInsn(opcode);
    return keep(ISTORE);
  }

  int plus(int a, int b) {
    return integer(IADD, a, b);
  }

  int entry(int table, int index) {
    code.visitVarInsn(ALOAD, table);
    code.visitVarInsn(ILOAD, index);
    code.visitInsn(IALOAD);
    return keep(ISTORE);
  }

  void advance(int counter, int step) {
    code.visitVarInsn(ILOAD, plus(counter, step));
    code.visitVarInsn(ISTORE, counter);
  }

  /** Gives a vector's local another's value. */
  void set(int local, int value) {
    code.visitVarInsn(ALOAD, value);
    code.visitVarInsn(ASTORE, local);
  }

  /** Runs the body, and again for as long as a counter that it is given stays below the end. */
  void repeat(int first, int end, int step, IntConsumer body) {
    int counter = plus(first, integer(0));
    Label top = new Label();
    code.visitLabel(top);
    body.accept(counter);
    advance(counter, step);
    code.visitVarInsn(ILOAD, counter);
    code.visitVarInsn(ILOAD, end);
    code.visitJumpInsn(IF_ICMPLT, top);
  }

  int constant(double value) {
    species();
    code.visitLdcInsn(wide ? (Object) value : (Object) (float) value);
    return broadcast();
  }

  /** Keeps one element of an array, for {@link #spread}. */
  int scalar(int array, int index) {
    code.visitVarInsn(ALOAD, array);
    code.visitVarInsn(ILOAD, index);
    code.visitInsn(element.getOpcode(IALOAD));
    int local = keep(element.getOpcode(ISTORE));
    locals += element.getSize() - 1;
    return local;
  }

  /** A scalar in every lane. */
  int spread(int scalar) {
    species();
    code.visitVarInsn(element.getOpcode(ILOAD), scalar);
    return broadcast();
  }

  /** An integer in every lane. */
  int spreadInteger(int integer) {
    species();
    code.visitVarInsn(ILOAD, integer);
    code.visitInsn(wide ? I2D : I2F);
    return broadcast();
  }

  int load(int array, int index) {
    species();
    code.visitVarInsn(ALOAD, array);
    code.visitVarInsn(ILOAD, index);
    code.visitMethodInsn(
        INVOKESTATIC,
        vector.getInternalName(),
        "fromArray",
        "(" + SPECIES + "[" + element + "I)" + vector,
        false);
    return keep(ASTORE);
  }

  void store(int value, int array, int index) {
    code.visitVarInsn(ALOAD, value);
    code.visitVarInsn(ALOAD, array);
    code.visitVarInsn(ILOAD, index);
    invoke(vector, "intoArray", "([" + element + "I)V");
  }

  /**
   * A method that takes vectors and gives one, such as {@code fma}; the first vector receives it.
   */
  int call(String method, int... vectors) {
    push(vectors);
    invoke(vector, method, "(" + VECTOR.repeat(vectors.length - 1) + ")" + vector);
    return keep(ASTORE);
  }

  /** The mask of {@code lt} or {@code eq}. */
  int compare(String method, int a, int b) {
    push(a, b);
    invoke(vector, method, "(" + VECTOR + ")" + MASK);
    return keep(ASTORE);
  }

  int select(int mask, int then, int otherwise) {
    push(otherwise, then, mask);
    invoke(vector, "blend", "(" + VECTOR + MASK + ")" + vector);
    return keep(ASTORE);
  }

  /** {@link Code#POWER} or {@link Code#EXPONENT}. */
  int shift(Code operation, int value) {
    Type bits = Type.getType(wide ? LongVector.class : IntVector.class);
    String scalar = wide ? "J" : "I";
    String binary = Type.getDescriptor(VectorOperators.Binary.class);
    push(value);
    invoke(vector, wide ? "reinterpretAsLongs" : "reinterpretAsInts", "()" + bits);
    code.visitFieldInsn(
        GETSTATIC,
        Type.getInternalName(VectorOperators.class),
        operation == Code.POWER ? "LSHL" : "LSHR",
        binary);
    code.visitLdcInsn(wide ? (Object) 52L : (Object) 23);
    invoke(bits, "lanewise", "(" + binary + scalar + ")" + bits);
    if (operation == Code.EXPONENT) {
      code.visitLdcInsn(
          wide ? (Object) Double.doubleToLongBits(0x1p52) : (Object) Float.floatToIntBits(0x1p23f));
      invoke(bits, "or", "(" + scalar + ")" + bits);
    }
    invoke(bits, wide ? "reinterpretAsDoubles" : "reinterpretAsFloats", "()" + vector);
    return keep(ASTORE);
  }

  private int broadcast() {
    code.visitMethodInsn(
        INVOKESTATIC,
        vector.getInternalName(),
        "broadcast",
        "(" + SPECIES + element + ")" + vector,
        false);
    return keep(ASTORE);
  }

  private void species() {
    code.visitFieldInsn(
        GETSTATIC,
        vector.getInternalName(),
        "SPECIES_" + Processor.VECTOR_BYTES * Byte.SIZE,
        SPECIES);
  }

  private void field(String name, Class<?> type) {
    code.visitVarInsn(ALOAD, ARGUMENTS);
    code.visitFieldInsn(GETFIELD, arguments, name, Type.getDescriptor(type));
  }

  private void push(int... values) {
    for (int value : values) {
      code.visitVarInsn(ALOAD, value);
    }
  }

  private void invoke(Type owner, String method, String descriptor) {
    code.visitMethodInsn(INVOKEVIRTUAL, owner.getInternalName(), method, descriptor, false);
  }

  private int keepArray() {
    code.visitTypeInsn(CHECKCAST, "[" + element);
    return keep(ASTORE);
  }

  private int keep(int opcode) {
    code.visitVarInsn(opcode, locals);
    return locals++;
  }
}
