<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <module name="BeforeExecutionExclusionFileFilter">
    <property name="fileNamePattern" value="generated-sources"/>
  </module>
  <module name="JavadocPackage"/>
  <module name="SuppressionSingleFilter">
    <property name="checks" value="JavadocPackage"/>
    <property name="files" value="[\\/]test[\\/]"/>
  </module>
  <!-- The released constants cannot move to another class. -->
  <module name="SuppressionSingleFilter">
    <property name="checks" value="FileLength"/>
    <property name="files" value="[\\/]api[\\/]Option\.java"/>
  </module>
  <module name="FileLength">
    <property name="max" value="500"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="OneTopLevelClass"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="MissingJavadocType"/>
    <module name="IllegalImport">
      <property name="illegalClasses" value="java.io.ObjectInputStream, java.io.ObjectOutputStream"/>
    </module>
    <module name="RegexpSinglelineJava">
      <property name="format" value="Nd4j\.linalg\(|\.level3\(\)|SameDiff"/>
      <property name="message" value="This part of ND4J gives wrong results; see docs/architecture.md."/>
      <property name="ignoreComments" value="true"/>
    </module>
    <module name="RegexpSinglelineJava">
      <property name="format" value="reduceLanes\(|VectorOperators\.(EXP|LOG|ACOS|POW)"/>
      <property name="message" value="Its bits change when the JIT compiles it; see docs/architecture.md."/>
      <property name="ignoreComments" value="true"/>
    </module>
  </module>
</module>
