package dev.dkm.engine.internal.compute;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a {@code double} that stays one when the build derives a class's float32 twin. */
@Target(ElementType.TYPE_USE)
@interface Wide {}
