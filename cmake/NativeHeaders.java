import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/**
 * Writes what C must know of the Java sources: the constants marked SharedWithC, and the native
 * methods. Its arguments are the folder to write to, and then the sources.
 */
final class NativeHeaders extends TreeScanner<Void, Void> {
  private static final Map<String, String> PRIMITIVES =
      Map.of("void", "V", "boolean", "Z", "byte", "B", "int", "I", "long", "J", "double", "D");
  private static final Map<String, String> JDK_CLASSES =
      Map.of("String", "java/lang/String", "ByteBuffer", "java/nio/ByteBuffer");

  private final StringBuilder constants = new StringBuilder();
  private final StringBuilder prototypes = new StringBuilder("#include \"jni/shim.h\"\n");
  private final StringBuilder table = new StringBuilder("#define NATIVE_METHODS");

  public static void main(String[] args) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var sources =
        compiler
            .getStandardFileManager(null, null, StandardCharsets.UTF_8)
            .getJavaFileObjects(Arrays.copyOfRange(args, 1, args.length));
    NativeHeaders headers = new NativeHeaders();
    for (CompilationUnitTree source :
        ((JavacTask) compiler.getTask(null, null, null, null, null, sources)).parse()) {
      headers.scan(source, null);
    }
    write(Path.of(args[0], "java_constants.h"), headers.constants);
    write(Path.of(args[0], "java_methods.h"), headers.prototypes.append(headers.table));
  }

  /** An unchanged file keeps its time, so that nothing is rebuilt for it. */
  private static void write(Path file, CharSequence body) throws IOException {
    String text = "// Written by cmake/NativeHeaders.java.\n#pragma once\n" + body + "\n";
    if (!Files.exists(file) || !Files.readString(file).equals(text)) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
    }
  }

  @Override
  public Void visitClass(ClassTree type, Void unused) {
    for (AnnotationTree annotation : type.getModifiers().getAnnotations()) {
      if (annotation.getAnnotationType().toString().equals("SharedWithC")) {
        addConstants(type.getMembers(), settingsOf(annotation));
      }
    }
    return super.visitClass(type, unused);
  }

  private static Map<String, Object> settingsOf(AnnotationTree annotation) {
    Map<String, Object> settings = new HashMap<>();
    for (Tree argument : annotation.getArguments()) {
      AssignmentTree setting = (AssignmentTree) argument;
      settings.put(
          setting.getVariable().toString(), ((LiteralTree) setting.getExpression()).getValue());
    }
    return settings;
  }

  private void addConstants(List<? extends Tree> members, Map<String, Object> settings) {
    constants.append("\ntypedef enum {\n");
    for (Tree member : members) {
      if (member instanceof VariableTree field) {
        String name = settings.get("prefix").toString() + field.getName();
        if (field.getInitializer() instanceof NewClassTree) {
          constants.append("  %s,\n".formatted(name));
        } else if (field.getInitializer() instanceof LiteralTree value) {
          constants.append("  %s = %s,\n".formatted(name, value));
        }
      }
    }
    constants.append("} %s;\n".formatted(settings.get("type")));
  }

  @Override
  public Void visitMethod(MethodTree method, Void unused) {
    if (method.getModifiers().getFlags().contains(Modifier.NATIVE)) {
      addMethod(method);
    }
    return null;
  }

  private void addMethod(MethodTree method) {
    String result = method.getReturnType().toString();
    StringBuilder signature = new StringBuilder();
    StringBuilder parameters = new StringBuilder("JNIEnv *env, jclass type");
    StringBuilder arguments = new StringBuilder("env, type");
    int count = 0;
    for (VariableTree parameter : method.getParameters()) {
      String type = parameter.getType().toString();
      signature.append(descriptor(type));
      parameters.append(", %s p%d".formatted(inC(type), count));
      arguments.append(", p").append(count++);
    }
    String call = "native_%s(%s)".formatted(method.getName(), arguments);
    String body =
        result.equals("void")
            ? "if (shim_has_stack(env)) " + call
            : "return shim_has_stack(env) ? " + call + " : 0";
    prototypes.append(
        "%s native_%s(%s);\nstatic inline %1$s enter_%2$s(%3$s) { %4$s; }\n"
            .formatted(inC(result), method.getName(), parameters, body));
    table.append(
        " \\\n  {\"%s\", \"(%s)%s\", (void *)enter_%1$s},"
            .formatted(method.getName(), signature, descriptor(result)));
  }

  private static String inC(String type) {
    if (type.endsWith("[]")) {
      String element = type.substring(0, type.length() - 2);
      return "j" + (PRIMITIVES.containsKey(element) ? element : "object") + "Array";
    }
    if (PRIMITIVES.containsKey(type)) {
      return type.equals("void") ? type : "j" + type;
    }
    return type.equals("String") ? "jstring" : "jobject";
  }

  private static String descriptor(String type) {
    if (type.endsWith("[]")) {
      return "[" + descriptor(type.substring(0, type.length() - 2));
    }
    return PRIMITIVES.getOrDefault(
        type, "L" + JDK_CLASSES.getOrDefault(type, "io/github/cufft4j/" + type) + ";");
  }
}
